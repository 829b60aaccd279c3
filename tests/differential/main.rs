//! Random programs, compiled for several targets, run, and compared with an evaluator.
//! `SEEDS=0..1000 cargo test --test differential` runs more of them. See docs/testing.md.

mod evaluate;
mod generate;
mod operations;
mod print;
mod program;
mod random;
#[path = "../run_lines/mod.rs"]
mod run_lines;
mod shrink;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::ops::Range;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use ptx_device::Machine;

use self::program::Program;

const QUICK_SEEDS: Range<u64> = 0..24;
/// The first has almost no half-precision or packed instructions, and the last has all.
const TARGETS: [&str; 5] = [
    "-mcpu=sm_35",
    "-mcpu=sm_61 -mattr=+ptx63",
    "-mcpu=sm_80 -nvptx-short-ptr",
    "-mcpu=sm_90",
    "-mcpu=sm_100 -mattr=+ptx88",
];

fn main() {
    let (ptxas, gpu, mut trials) = (support::find_ptxas(), support::chosen_gpu(), Vec::new());
    for seed in support::seeds(QUICK_SEEDS) {
        let target = |ahead| TARGETS[(seed as usize + ahead) % TARGETS.len()];
        let settings = [(0, "-O2"), (1, "-O0"), (3, "-O2")];
        let settings = settings.map(|(ahead, level)| format!("{} {level}", target(ahead)));
        let (assembler, flags) = (ptxas.clone(), settings[0].clone());
        let assembles = Trial::test(format!("seed {seed} (ptxas)"), move || {
            let ptxas = assembler.ok_or("no ptxas")?;
            test(seed, &[flags], |_, ptx| support::assemble(&ptxas, ptx))
        });
        trials.push(assembles.with_ignored_flag(ptxas.is_none()));

        let suits = |flags: &&String| gpu.as_ref().is_some_and(|gpu| support::suits(gpu, flags));
        let (suited, gpu): (Vec<_>, _) =
            (settings.iter().filter(suits).cloned().collect(), gpu.clone());
        let is_unsuited = suited.is_empty();
        let on_gpu = Trial::test(format!("seed {seed} (gpu)"), move || {
            let gpu = gpu.filter(|_| !is_unsuited).ok_or("no GPU for these targets")?;
            agrees(&Machine::Gpu(gpu), seed, &suited)
        });
        trials.push(on_gpu.with_ignored_flag(is_unsuited));
        trials.push(Trial::test(format!("seed {seed} (run)"), move || {
            agrees(&Machine::Simulator, seed, &settings)
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn agrees(machine: &Machine, seed: u64, settings: &[String]) -> Result<(), Failed> {
    test(seed, settings, |source, ptx| {
        run_lines::check(machine, source, ptx).into_iter().next().map_or(Ok(()), Err)
    })
}

/// Compiles a program with each set of flags, and has `check` look at the source and the PTX.
fn test(
    seed: u64,
    settings: &[String],
    check: impl Fn(&str, &str) -> Result<(), String>,
) -> Result<(), Failed> {
    let program = generate::program(seed);
    for flags in settings {
        // The source, and what is wrong with its PTX.
        let failure = |program: &Program| {
            let source = print::file_test(program, flags);
            let error = compile(&source, flags).and_then(|ptx| check(&source, &ptx)).err()?;
            Some((source, error))
        };
        if let Some((source, error)) = shrink::smallest_failure(&program, failure) {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed_{seed}.ll"));
            fs::write(&path, source)?;
            return Err(format!("{} {flags}\n{error}", path.display()).into());
        }
    }
    Ok(())
}

fn compile(source: &str, flags: &str) -> Result<String, String> {
    let output = tempfile::NamedTempFile::new().and_then(|file| {
        fs::write(&file, source)?;
        support::ptx_llc().arg(file.path()).args(["-o", "-"]).args(flags.split(' ')).output()
    });
    let output = output.map_err(|error| error.to_string())?;
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
