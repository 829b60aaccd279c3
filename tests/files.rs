//! File tests: each `.ll` file under `tests/files` holds its flags, its input and what `ptx-llc`
//! should print or what that should compute. `BLESS=1 cargo test --test files` rewrites what it
//! should print. See docs/testing.md.

mod run_lines;
mod support;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use ptx_device::{Gpu, Machine};
use ptx_isel_dsl::{Description, Root};

/// Everything from this line on is what blessing writes.
const EXPECTED: &str = "; ---- expected ----\n";
/// How many failed run lines are shown for each set of flags.
const MOST_SHOWN: usize = 8;

struct Run {
    flags: String,
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

fn main() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (root, ptxas, gpu) =
        (project.join("tests/files"), support::find_ptxas(), support::chosen_gpu());
    let mut paths = test_files(&project.join("examples"));
    paths.retain(|path| run_lines::find(&read(path)).next().is_some());
    paths.extend(test_files(&root));
    let all = paths.clone();
    let mut trials = vec![Trial::test("rule coverage", move || every_rule_fires(&all))];
    for path in paths {
        let name =
            path.strip_prefix(&root).or(path.strip_prefix(project)).unwrap().display().to_string();
        let (ptxas, file) = (ptxas.clone(), path.clone());
        let text = read(&path);
        let has_run_lines = run_lines::find(&text).next().is_some();
        if has_run_lines || text.contains("\n; .version ") {
            let is_missing = ptxas.is_none();
            let trial = Trial::test(format!("{name} (ptxas)"), move || {
                assembles(&file, &ptxas.ok_or("no ptxas")?)
            });
            trials.push(trial.with_ignored_flag(is_missing));
        }
        if has_run_lines {
            let file = path.clone();
            trials.push(Trial::test(format!("{name} (run)"), move || {
                computes_what_is_expected(&Machine::Simulator, &file, runs(&file, &[])?)
            }));
            let suits = |gpu: &Gpu| flag_lines(&text).any(|flags| support::suits(gpu, flags));
            let (gpu, file) = (gpu.clone().filter(suits), path.clone());
            let is_missing = gpu.is_none();
            let trial = Trial::test(format!("{name} (gpu)"), move || {
                let (gpu, mut runs) = (gpu.ok_or("no GPU for these targets")?, runs(&file, &[])?);
                runs.retain(|run| support::suits(&gpu, &run.flags));
                computes_what_is_expected(&Machine::Gpu(gpu), &file, runs)
            });
            trials.push(trial.with_ignored_flag(is_missing));
        }
        if !has_run_lines || text.contains(EXPECTED) {
            trials.push(Trial::test(name, move || prints_what_is_expected(&path)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn test_files(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    let within = |path: PathBuf| if path.is_dir() { test_files(&path) } else { vec![path] };
    entries
        .into_iter()
        .flat_map(within)
        .filter(|path| path.extension().is_some_and(|e| e == "ll" || e == "mir"))
        .collect()
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn flag_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.strip_prefix("; flags:"))
}

/// Runs the real binary once for each `; flags:` line.
fn runs(path: &Path, more_flags: &[&str]) -> Result<Vec<Run>, Failed> {
    let run = |flags: &str| {
        let output = support::ptx_llc()
            .current_dir(path.parent().unwrap())
            .arg(path.file_name().unwrap())
            .args(["-o", "-"])
            .args(flags.split_whitespace())
            .args(more_flags)
            .output()?;
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
        // A crash can never be blessed.
        match output.status.code() {
            status @ Some(0..=2) if !stderr.contains("internal error") => {
                Ok(Run { flags: flags.trim().into(), status, stdout, stderr })
            }
            _ => Err(format!("ptx-llc crashed with {}:\n{stderr}", output.status).into()),
        }
    };
    let runs: Result<Vec<_>, Failed> = flag_lines(&read(path)).map(run).collect();
    runs.and_then(|runs| if runs.is_empty() { Err("no `; flags:` line".into()) } else { Ok(runs) })
}

fn prints_what_is_expected(path: &Path) -> Result<(), Failed> {
    let mut actual = String::new();
    for Run { flags, status, stdout, stderr } in runs(path, &[])? {
        actual += &format!(";\n; $ ptx-llc {flags}\n");
        // A test of a pass is about its dump, not about what later passes make of it.
        let shown = if flags.contains("print-after") { stderr } else { stderr + &stdout };
        for line in shown.lines().filter(|line| !line.is_empty()) {
            actual += &format!("; {}\n", line.replace('\t', "    "));
        }
        if let Some(status @ 1..) = status {
            actual += &format!("; (exit status {status})\n");
        }
    }
    let text = read(path);
    let (input, expected) = text.split_once(EXPECTED).unwrap_or((&text, ""));
    if actual == expected {
        return Ok(());
    }
    if env::var_os("BLESS").is_some() {
        return Ok(fs::write(path, format!("{}\n\n{EXPECTED}{actual}", input.trim_end()))?);
    }
    let same = expected.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
    let excerpt = |text: &str| text.lines().skip(same).take(8).collect::<Vec<_>>().join("\n");
    let line = input.lines().count() + 2 + same;
    Err(format!(
        "{}:{line}: expected\n{}\nbut found\n{}\nIf that is right, run again with BLESS=1.",
        path.display(),
        excerpt(expected),
        excerpt(&actual)
    )
    .into())
}

fn computes_what_is_expected(machine: &Machine, path: &Path, runs: Vec<Run>) -> Result<(), Failed> {
    let (text, mut report) = (read(path), String::new());
    for Run { flags, status, stdout, stderr } in runs {
        let failures = if status == Some(0) {
            run_lines::check(machine, &text, &stdout)
        } else {
            vec![stderr]
        };
        if !failures.is_empty() {
            let first = failures[..failures.len().min(MOST_SHOWN)].join("\n");
            report += &format!("{} {flags}: {} failed\n{first}\n", path.display(), failures.len());
        }
    }
    if report.is_empty() { Ok(()) } else { Err(report.into()) }
}

/// The kernels that make the calls of run lines are included, since a GPU needs them.
fn assembles(path: &Path, ptxas: &Path) -> Result<(), Failed> {
    let text = read(path);
    for run in runs(path, &[])?.into_iter().filter(|run| run.status == Some(0)) {
        let ptx = match run_lines::find(&text).next() {
            Some(_) => run_lines::Runnable::new(&text, &run.stdout)?.ptx,
            None => run.stdout,
        };
        support::assemble(ptxas, &ptx)?;
    }
    Ok(())
}

/// `intrinsic` clauses are left out: `ptx-isa test` tries the instructions that they name.
fn every_rule_fires(paths: &[PathBuf]) -> Result<(), Failed> {
    let mut fired = HashSet::new();
    for path in paths {
        for run in runs(path, &["--trace-rules"])? {
            let rules = run.stderr.lines().filter_map(|line| line.rsplit(' ').next());
            fired.extend(rules.map(str::to_owned));
        }
    }
    let root = Root { path: Path::new(ptx_isel_isa::ROOT), read: &ptx_isel_isa::read };
    let rules = Description::compile(root, None)?.declared_rules();
    let idle = rules.iter().filter(|(place, _)| !fired.contains(place));
    let idle: Vec<_> = idle.map(|(place, left_side)| format!("{place}: {left_side}")).collect();
    let summary = format!("{} of {} rules fire in no file test", idle.len(), rules.len());
    if idle.is_empty() { Ok(()) } else { Err(format!("{summary}:\n{}", idle.join("\n")).into()) }
}
