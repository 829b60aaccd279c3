//! `ptx-llc`: compiles LLVM IR to PTX, and takes llc's command line.

mod flags;
mod heap;
mod output;
mod settings;

use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::{env, fs};

use ptx_isel::{Report, TraceReport};
use settings::{Request, Settings};

const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;

fn main() -> ExitCode {
    let (message, status) = match flags::parse(env::args_os().skip(1)).and_then(Settings::request) {
        Ok(Request::Compile(job)) => match compile(&job) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(message) => (message, BAD_INPUT),
        },
        Ok(Request::Print(text)) => {
            // A reader that has seen enough, such as `head`, is no failure.
            let _ = io::stdout().write_all(text.as_bytes());
            return ExitCode::SUCCESS;
        }
        Ok(Request::Refuse(message)) => (message, BAD_INPUT),
        Err(message) => (format!("ptx-llc: error: {message}\n"), BAD_USAGE),
    };
    let _ = io::stderr().write_all(message.as_bytes());
    ExitCode::from(status)
}

fn compile(job: &settings::Job) -> Result<(), String> {
    let name = job.input.as_ref().map_or("<stdin>".into(), |path| path.to_string_lossy());
    let files = job.input.iter().chain(&job.libraries);
    heap::prepare_for(files.filter_map(|path| fs::metadata(path).ok()).map(|it| it.len()).sum());
    let input = match &job.input {
        Some(path) => fs::read(path),
        None => {
            let mut input = Vec::new();
            io::stdin().read_to_end(&mut input).map(|_| input)
        }
    };
    let unreadable = |name: &str, error| format!("ptx-llc: error: cannot read `{name}`: {error}\n");
    let input = input.map_err(|error| unreadable(&name, error))?;
    let mut compiler = job.compiler.clone();
    for path in &job.libraries {
        let name = path.to_string_lossy();
        let library = fs::read(path).map_err(|error| unreadable(&name, error))?;
        compiler = compiler.with_library(name, library);
    }
    let ptx = compiler.compile(&input);
    let ptx =
        ptx.map_err(|error| Report { error: &error, name: &name, input: &input }.to_string())?;
    let ptx = ptx.explained(&name, &input);
    let trace = TraceReport { ptx: &ptx, name: &name, input: (&input).into() };
    let _ = io::stderr().write_all(format!("{}{trace}", ptx.dumps()).as_bytes());
    job.output
        .write(&ptx)
        .map_err(|error| format!("ptx-llc: error: cannot write {}: {error}\n", job.output))
}
