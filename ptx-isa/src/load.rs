//! Works out which description a command line means, and compiles it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use ptx_isel_dsl::{Description, Diagnostics, Root};

/// The repository that the current directory is in.
fn checkout() -> Option<PathBuf> {
    let current = env::current_dir().ok()?;
    current.ancestors().find(|folder| folder.join(ptx_isel_isa::ROOT).is_file()).map(Into::into)
}

/// `file` extends the built-in description, unless it is part of that or replaces it.
pub fn load(file: Option<&Path>) -> Result<Description, Diagnostics> {
    let checkout = checkout();
    let read_builtin = |path: &Path| match &checkout {
        Some(checkout) => fs::read_to_string(checkout.join(path)),
        None => ptx_isel_isa::read(path),
    };
    let builtin = Root { path: Path::new(ptx_isel_isa::ROOT), read: &read_builtin };
    let Some(path) = file else { return Description::compile(builtin, None) };

    let given = Root { path, read: &|path| fs::read_to_string(path) };
    let (ours, theirs) = (builtin.outline(), given.outline());
    let is_given = |file: &PathBuf| {
        checkout.as_ref().is_some_and(|checkout| is_same_file(&checkout.join(file), path))
    };
    if ours.files.iter().any(is_given) {
        Description::compile(builtin, None)
    } else if theirs.processors.iter().any(|name| ours.processors.contains(name)) {
        // An extension may add processors, but it cannot declare the built-in ones again.
        Description::compile(given, None)
    } else {
        Description::compile(given, Some(builtin))
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
