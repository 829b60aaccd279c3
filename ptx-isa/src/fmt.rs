//! `ptx-isa fmt`: rewrites files in the canonical layout.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use ptx_isel_dsl::Root;
use tempfile::NamedTempFile;

use crate::Outcome;
use crate::layers::{checkout_around, read_file};

#[derive(clap::Args)]
pub struct Options {
    /// Includes are not followed [default: every file of the checkout's built-in description]
    files: Vec<PathBuf>,
    /// Changes nothing, and exits with 1 if a file is not formatted
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Outcome {
    let files = if options.files.is_empty() { builtin_files()? } else { options.files.clone() };
    let failures = files.iter().filter_map(|path| format_file(path, options.check).err());
    let errors: String = failures.collect();
    if errors.is_empty() { Ok(String::new()) } else { Err(errors) }
}

fn builtin_files() -> Result<Vec<PathBuf>, String> {
    let current = env::current_dir().unwrap_or_default();
    let checkout = checkout_around(&current)
        .ok_or("error: outside a checkout of ptx-isel, name the files to format\n")?;
    let root = checkout.join(ptx_isel_isa::ROOT);
    let files = Root { path: &root, read: &read_file }.outline().files;
    Ok(files.iter().map(|path| path.strip_prefix(&current).unwrap_or(path).into()).collect())
}

fn format_file(path: &Path, only_check: bool) -> Result<(), String> {
    let failure = |verb, error| format!("error: cannot {verb} `{}`: {error}\n", path.display());
    let text = read_file(path).map_err(|error| failure("read", error))?;
    let formatted = ptx_isel_dsl::format(path, &text).map_err(|errors| errors.to_string())?;
    if formatted == text {
        Ok(())
    } else if only_check {
        let pairs = text.split_inclusive('\n').zip(formatted.split_inclusive('\n'));
        let line = pairs.take_while(|(old, new)| old == new).count() + 1;
        Err(format!("error: {}:{line} is not formatted; run `ptx-isa fmt`\n", path.display()))
    } else {
        replace(path, &formatted).map_err(|error| failure("write", error))
    }
}

/// Whatever happens, the file has all of its old text or all of the new. A link stays a link.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
