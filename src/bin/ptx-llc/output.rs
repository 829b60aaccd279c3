//! Writes the PTX so that a failure leaves no partial file, and any old file as it was.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{fmt, io, process};

use ptx_isel::Ptx;

pub enum Output {
    File(PathBuf),
    Stdout,
    Nowhere,
}

impl Output {
    pub fn write(&self, ptx: &Ptx) -> io::Result<()> {
        match self {
            Output::Nowhere => Ok(()),
            Output::Stdout => {
                ptx.write_to(io::BufWriter::with_capacity(1 << 16, io::stdout().lock()))
            }
            Output::File(path) => match fs::symlink_metadata(path) {
                Err(_) => create(path, ptx),
                Ok(old) if old.is_file() && old.len() > 0 => replace(path, &old, ptx),
                // A device, a pipe, a link, or an empty file that the caller may be holding open.
                Ok(_) => ptx.write_to(File::create(path)?),
            },
        }
    }
}

fn create(path: &Path, ptx: &Ptx) -> io::Result<()> {
    ptx.write_to(File::create_new(path)?).inspect_err(|_| drop(fs::remove_file(path)))
}

fn replace(path: &Path, old: &fs::Metadata, ptx: &Ptx) -> io::Result<()> {
    let draft = path.with_added_extension(format!("{}.tmp", process::id()));
    create(&draft, ptx)?;
    let moved =
        fs::set_permissions(&draft, old.permissions()).and_then(|()| fs::rename(&draft, path));
    moved.inspect_err(|_| drop(fs::remove_file(&draft)))
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Output::File(path) => write!(f, "`{}`", path.display()),
            _ => f.write_str("the output"),
        }
    }
}
