//! What several test programs share.

#![allow(dead_code, reason = "each test program uses its own part of this")]

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use ptx_device::{Gpu, Machine};

pub fn ptx_llc() -> Command {
    Command::new(env!("CARGO_BIN_EXE_ptx-llc"))
}

/// NVIDIA's assembler: `$PTXAS`, or the one on the path.
pub fn find_ptxas() -> Option<PathBuf> {
    find_tool("PTXAS", "ptxas")
}

/// The program that an environment variable names, or the one on the path.
pub fn find_tool(variable: &str, name: &str) -> Option<PathBuf> {
    let on_path = || {
        let name = Path::new(name).with_extension(env::consts::EXE_EXTENSION);
        env::split_paths(&env::var_os("PATH")?)
            .map(|folder| folder.join(&name))
            .find(|path| path.is_file())
    };
    env::var_os(variable).map(PathBuf::from).or_else(on_path)
}

/// The seeds that `$SEEDS` asks for, or else the usual ones.
pub fn seeds(usual: Range<u64>) -> Range<u64> {
    env::var("SEEDS").map_or(usual, |range| {
        let bounds = range.split_once("..").map(|(start, end)| (start.parse(), end.parse()));
        let Some((Ok(start), Ok(end))) = bounds else { panic!("SEEDS must look like 0..1000") };
        start..end
    })
}

/// Has `ptxas` assemble a module for its own target, or for sm_50 if that is older.
pub fn assemble(ptxas: &Path, ptx: &str) -> Result<(), String> {
    let target = ptx.lines().find_map(|line| line.strip_prefix(".target ")).ok_or("no .target")?;
    let target = target.split(',').next().unwrap_or_default();
    let is_old = target.parse::<ptx_isel::Target>().is_ok_and(|sm| sm.number() < 50);
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    fs::write(folder.path().join("in.ptx"), ptx).map_err(|error| error.to_string())?;
    let output = Command::new(ptxas)
        .args(["-c", "-arch", if is_old { "sm_50" } else { target }, "in.ptx", "-o", "out.cubin"])
        .current_dir(&folder)
        .output()
        .map_err(|error| format!("cannot run {}: {error}", ptxas.display()))?;
    match output.status.success() {
        true => Ok(()),
        false => {
            Err(format!("ptxas refuses the output:\n{}", String::from_utf8_lossy(&output.stderr)))
        }
    }
}

/// The GPU that `$PTX_GPU` asks for. If there is none, asking for it fails the test program.
pub fn chosen_gpu() -> Option<Gpu> {
    match Machine::chosen().unwrap_or_else(|error| panic!("{error}")) {
        Machine::Gpu(gpu) => Some(gpu),
        Machine::Simulator => None,
    }
}

/// Whether a GPU runs what `ptx-llc` makes with these flags.
pub fn suits(gpu: &Gpu, flags: &str) -> bool {
    flags.split_whitespace().filter_map(|flag| flag.strip_prefix("-mcpu=")).all(|sm| gpu.runs(sm))
}
