//! Valid modules from `llvm-stress`. Each must compile to PTX that `ptxas` accepts.
//! `SEEDS=0..300 cargo test --test stress` runs more of them. See docs/testing.md.

mod support;

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};

const QUICK_SEEDS: Range<u64> = 0..6;
/// About how many instructions a module has.
const SIZES: [usize; 3] = [30, 150, 600];
const TARGETS: [&str; 5] = ["sm_35", "sm_61", "sm_80", "sm_90", "sm_100"];

fn main() {
    let tools = support::find_tool("LLVM_STRESS", "llvm-stress").zip(support::find_ptxas());
    let trial = |seed| {
        let (tools, is_missing) = (tools.clone(), tools.is_none());
        let trial = Trial::test(format!("seed {seed}"), move || {
            let (generator, ptxas) = tools.ok_or("no llvm-stress, or no ptxas")?;
            test(seed, &generator, &ptxas)
        });
        trial.with_ignored_flag(is_missing)
    };
    let trials = support::seeds(QUICK_SEEDS).map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn test(seed: u64, generator: &Path, ptxas: &Path) -> Result<(), Failed> {
    let turn = seed as usize;
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("stress_{seed}.ll"));
    let generated = Command::new(generator)
        .arg(format!("--seed={seed}"))
        .arg(format!("--size={}", SIZES[turn % SIZES.len()]))
        .arg("-o")
        .arg(&path)
        .status()?;
    if !generated.success() {
        return Err(format!("llvm-stress failed with {generated}").into());
    }
    for (ahead, level) in [(0, "-O2"), (1, "-O0")] {
        let flags = [&format!("-mcpu={}", TARGETS[(turn + ahead) % TARGETS.len()]), level];
        let output = support::ptx_llc().arg(&path).args(["-o", "-"]).args(flags).output()?;
        let [ptx, message] =
            [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
        let outcome = match output.status.success() {
            true => support::assemble(ptxas, &ptx),
            false => Err(message.into()),
        };
        outcome.map_err(|error| format!("{} {}\n{error}", path.display(), flags.join(" ")))?;
    }
    Ok(fs::remove_file(path)?)
}
