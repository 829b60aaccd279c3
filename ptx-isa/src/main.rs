//! The authoring tool for `.isa` files. It does not use the macro, so it builds and runs while a
//! description is broken.

mod layers;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use self::layers::Layers;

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
    /// Lists the forms of an instruction, or what an intrinsic becomes
    Show {
        /// Such as `MAD` or `llvm.nvvm.membar.gl`
        name: String,
        /// As for `check`
        file: Option<PathBuf>,
    },
}

/// The text of a result, or of errors.
type Outcome = Result<String, String>;

fn check(file: Option<&Path>) -> Outcome {
    let description = Layers::of(file).compile_top()?;
    Ok(format!("ok: {} bytes of tables\n", description.tables().len()))
}

fn show(name: &str, file: Option<&Path>) -> Outcome {
    let layers = Layers::of(file);
    let unknown = match layers.compile_top()?.show(name) {
        Ok(page) => return Ok(page),
        Err(unknown) => unknown,
    };
    let unknown = match layers.compile_base()?.map(|base| base.show(name)) {
        Some(Ok(page)) => return Ok(page),
        Some(Err(in_base)) if unknown.nearest.is_none() => in_base,
        _ => unknown,
    };
    Err(format!("error: {unknown}\n"))
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check { file } => check(file.as_deref()),
        Command::Show { name, file } => show(&name, file.as_deref()),
    };
    // `print!` would panic when a pager closes the pipe.
    match outcome.map(|text| io::stdout().write_all(text.as_bytes())) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Ok(Err(error)) => eprintln!("error: {error}"),
        Err(errors) => eprint!("{errors}"),
    }
    ExitCode::FAILURE
}
