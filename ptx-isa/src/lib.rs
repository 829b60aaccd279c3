//! The authoring tool for `.isa` files. It does not use the macro, so it builds and runs while a
//! description is broken.

mod batch;
mod check;
mod doc;
mod dump;
mod fmt;
mod layers;
mod list;
mod lsp;
mod prove;
mod ptxas;
mod workspace;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use self::layers::Layers;
use self::ptxas::Ptxas;

/// Checks, explains and tests ptx-isel's `.isa` files without a build.
///
/// Inside a checkout the built-in description is read from `isa/ptx`; elsewhere it is the one
/// that this program was built with.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Reports every mistake in a description, and what is doubtful
    Check(check::Options),
    /// Rewrites files in the canonical layout
    Fmt(fmt::Options),
    /// Serves an editor, on standard input and output
    Lsp,
    /// Lists the forms of an instruction, or what an intrinsic becomes
    Show {
        /// Such as `MAD` or `llvm.nvvm.membar.gl`
        name: String,
        /// As for `check`
        file: Option<PathBuf>,
    },
    /// Lists the instructions or the intrinsics that a target has
    List(list::Options),
    /// Writes out every form, intrinsic and rule, for `diff` or for other tools
    Dump(dump::Options),
    /// Writes a reference in HTML
    Doc(doc::Options),
    /// Has `ptxas` assemble every form of every instruction
    Test {
        /// As for `check`; of the built-in description, only this file's instructions are tested
        file: Option<PathBuf>,
        /// The assembler [default: `$PTXAS`, then `ptxas` on the path or in `$CUDA_HOME/bin`]
        #[arg(long, value_name = "PATH")]
        ptxas: Option<PathBuf>,
    },
    /// Has `z3` prove that each rule's right side computes what its left side does
    Prove(prove::Options),
}

/// The text of a result, or of errors.
type Outcome = Result<String, String>;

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

fn test(file: Option<&Path>, ptxas: Option<PathBuf>) -> Outcome {
    let layers = Layers::of(file);
    let description = layers.compile_top()?;
    let ptxas = Ptxas::find(ptxas, &description.targets())?;
    let plan = description.plan_trials(layers.part(), &|target| ptxas.knows(target));
    let verdicts = batch::judge(&ptxas, &plan.trials)?;
    let report = description.report(&plan, &verdicts);
    eprint!("{}", report.findings);
    if report.passed {
        Ok(format!("ok: {}\n", report.summary))
    } else {
        Err(format!("failed: {}\n", report.summary))
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let outcome = match Command::parse_from(std::env::args_os().map(list::with_two_dashes)) {
        Command::Check(options) => check::run(&options),
        Command::Fmt(options) => fmt::run(&options),
        Command::Lsp => lsp::run(),
        Command::Show { name, file } => show(&name, file.as_deref()),
        Command::List(options) => list::run(&options),
        Command::Dump(options) => dump::run(&options),
        Command::Doc(options) => doc::run(&options),
        Command::Test { file, ptxas } => test(file.as_deref(), ptxas),
        Command::Prove(options) => prove::run(&options),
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
