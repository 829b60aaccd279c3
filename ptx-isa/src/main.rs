//! The authoring tool for `.isa` files. It does not use the macro, so it builds and runs while a
//! description is broken.

mod load;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Checks and explains ptx-isel's `.isa` files without a build.
///
/// Inside a checkout the built-in description is read from `isa/ptx`; elsewhere it is the one
/// that this program was built with.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Reports every mistake in a description
    Check {
        /// An extension, a built-in file, or a description with targets of its own
        /// [default: the built-in description]
        file: Option<PathBuf>,
    },
}

fn main() -> ExitCode {
    let Command::Check { file } = Command::parse();
    match load::load(file.as_deref()) {
        Ok(description) => {
            println!("ok: {} bytes of tables", description.tables().len());
            ExitCode::SUCCESS
        }
        Err(errors) => {
            eprint!("{errors}");
            ExitCode::FAILURE
        }
    }
}
