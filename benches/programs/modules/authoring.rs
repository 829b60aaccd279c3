//! Times what someone does while editing a description.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use ptx_benchmarks::{Result, Usage, cargo, measure, tool};

use crate::EXTENSION;

fn print_heading(title: &str) {
    println!("\n{title:<41}{:>9}{:>9}{:>9}", "CPU ms", "wall ms", "MB");
}

fn print_row(name: &str, Usage { cpu, wall, memory }: Usage) {
    println!("{name:<41}{:>9.1}{:>9.1}{memory:>9.1}", cpu * 1e3, wall * 1e3);
}

/// `test` and `prove` take minutes on the built-in description, so they get the extension.
pub fn time_commands(ptx_isa: &Path, ptxas: Option<&Path>, runs: u32) {
    let z3 = tool("z3", "`ptx-isa prove` is left out");
    print_heading("ptx-isa");
    let time = |name: &str, arguments: &[&str], tool: Option<&Path>| match measure(
        Command::new(ptx_isa).args(arguments).args(tool),
        None,
        runs,
    ) {
        Ok(usage) => print_row(name, usage),
        Err(error) => println!("{name} is left out: {error}"),
    };
    time("check", &["check"], None);
    time("fmt --check", &["fmt", "--check"], None);
    time("show SHFL", &["show", "SHFL"], None);
    time("check, an extension", &["check", EXTENSION], None);
    if ptxas.is_some() {
        time("test, an extension", &["test", EXTENSION, "--ptxas"], ptxas);
    }
    if z3.is_some() {
        time("prove, an extension", &["prove", EXTENSION, "--z3"], z3.as_deref());
    }
}

/// Builds a copy of the checkout, then adds an instruction to it and builds it again.
pub fn time_rebuild(runs: u32) -> Result<()> {
    let copy = tempfile::tempdir()?;
    copy_sources(Path::new("."), copy.path())?;
    let mut build = cargo();
    build.args(["build", "--target-dir", "target"]).current_dir(&copy);
    print_heading("cargo build");
    print_row("from nothing", measure(&mut build, None, 1)?);
    let mut edit_and_build = |number| {
        let mut file =
            OpenOptions::new().append(true).open(copy.path().join("isa/ptx/warp.isa"))?;
        writeln!(
            file,
            "inst ADDED_{number}() {{ asm \"pmevent 1\"; intrinsic added.n{number}; }}"
        )?;
        measure(&mut build, None, 1)
    };
    let mut best = edit_and_build(0)?;
    for number in 1..runs {
        best = best.min(edit_and_build(number)?);
    }
    print_row("after an edit to an .isa file", best);
    Ok(())
}

/// Leaves out hidden files and what builds have made.
fn copy_sources(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (name, kind) = (entry.file_name(), entry.file_type()?);
        if name.as_encoded_bytes().starts_with(b".") || name == "target" || name == "node_modules" {
            continue;
        } else if kind.is_dir() {
            copy_sources(&entry.path(), &to.join(name))?;
        } else if kind.is_file() {
            fs::copy(entry.path(), to.join(name))?;
        }
    }
    Ok(())
}
