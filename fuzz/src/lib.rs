//! What the fuzz targets share. See docs/testing.md.

mod words;

use ptx_isel::{Compiler, Error, Mode, Options, Pass, Ptx, ReadOptions, Report};

pub use words::mutate;

const PROCESSORS: [&str; 5] = ["sm_100a", "sm_35", "sm_90a", "sm_61", "sm_80"];

/// The options come from the input's length, so that any module is a seed as it is.
pub fn compiler(input: &[u8]) -> Compiler {
    let one_in = |period| input.len().is_multiple_of(period);
    let target = PROCESSORS[input.len() % PROCESSORS.len()].parse().unwrap();
    let mut options = Options { optimize: !one_in(3), ..Options::default() };
    options.modes = options.modes.with(Mode::Contract, one_in(2)).with(Mode::FlushF32, one_in(7));
    if one_in(13) {
        options.print_after = Pass::ALL.to_vec();
    }
    let reading = ReadOptions { short_pointers: one_in(11), ..ReadOptions::default() };
    Compiler::new(target).with_options(options).with_read_options(reading)
}

/// Compiles a module. It must give PTX, or an error that says where the input is at fault.
pub fn compile(compiler: &Compiler, input: &[u8]) {
    match compiler.compile(input) {
        Ok(ptx) => check_output(&ptx),
        Err(error) => check_error(&error, input),
    }
}

fn check_output(ptx: &Ptx) {
    assert!(ptx.to_string().starts_with(".version "));
}

fn check_error(error: &Error, input: &[u8]) {
    let report = Report { error, name: "input", input }.to_string();
    assert!(!error.message().starts_with("internal error"), "{report}");
    assert!(error.offset().is_some_and(|offset| offset as usize <= input.len()), "{report}");
}
