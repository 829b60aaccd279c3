//! Finds the programs to run.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

pub fn cargo() -> Command {
    Command::new(env!("CARGO"))
}

/// The environment variable that overrides a program: `LLVM_AS` for `llvm-as`.
fn variable(program: &str) -> String {
    program.to_uppercase().replace('-', "_")
}

/// One of the project's programs: the one that its variable names, or else a release build, which
/// goes beside the benchmark's `scratch` folder, `target/tmp/NAME`.
pub fn own_program(name: &str, scratch: &Path) -> Result<PathBuf> {
    if let Some(path) = env::var_os(variable(name)) {
        return Ok(path.into());
    }
    let target = scratch.ancestors().nth(2).ok_or("there is no target folder")?;
    let build = ["build", "--release", "--bin", name, "--target-dir"];
    if !cargo().args(build).arg(target).status()?.success() {
        return Err(format!("{name} does not build").into());
    }
    Ok(target.join("release").join(name).with_extension(env::consts::EXE_EXTENSION))
}

/// Another project's program: the one that its variable names, or the one on the path. If it does
/// not run, this says what is `lost`.
pub fn tool(name: &str, lost: &str) -> Option<PathBuf> {
    let path = env::var_os(variable(name)).map_or_else(|| name.into(), PathBuf::from);
    let Err(error) = Command::new(&path).arg("--version").output() else { return Some(path) };
    let (path, variable) = (path.display(), variable(name));
    println!("Cannot run `{path}` ({error}), so {lost}. Put it on the path, or set ${variable}.");
    None
}
