//! What the benchmarks share: finding programs, measuring them, and writing their inputs.
//!
//! Linux counts a parent's peak memory as its child's too. So the benchmarks stay small, and
//! stream every large file.

mod programs;
mod usage;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fmt};

pub use programs::{cargo, own_program, tool};
pub use usage::{Usage, measure};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs a benchmark in the root of the checkout, and gives it an empty folder.
pub fn run(scratch: PathBuf, benchmark: impl FnOnce(&Path) -> Result<()>) -> ExitCode {
    let prepare_and_run = || {
        env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
        if scratch.exists() {
            fs::remove_dir_all(&scratch)?;
        }
        fs::create_dir_all(&scratch)?;
        benchmark(&scratch)
    };
    let Err(error) = prepare_and_run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

/// A file for `write!`, which keeps its first error until the end.
pub struct Text {
    file: BufWriter<File>,
    outcome: std::io::Result<()>,
}

impl Text {
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        if self.outcome.is_ok() {
            self.outcome = self.file.write_fmt(text);
        }
    }

    pub fn save(path: &Path, write: impl FnOnce(&mut Text)) -> Result<()> {
        let mut text = Text { file: BufWriter::new(File::create(path)?), outcome: Ok(()) };
        write(&mut text);
        text.outcome?;
        Ok(text.file.flush()?)
    }
}
