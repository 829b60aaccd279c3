//! Replays docs/tutorial.md in a copy of the checkout.
//!
//! A `diff` block edits, and an `isa` or `llvm` block makes, the file that was named last before
//! it. A `console` block is run, and `...` in its output stands for any text.

#[macro_use]
#[allow(dead_code, reason = "this program has its own way to check a run")]
mod harness;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::Arguments;

const PTX_ISA: &str = "cargo run -q -p ptx-isa -- ";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("empty.isa"), "ptx 6.0; target sm_70 since 6.0;").unwrap();
    let (_, probe) = run(folder.path(), &format!("{PTX_ISA}test empty.isa"));
    let [compiling, assembling] =
        tests![the_kernel_compiles_both_ways, ptxas_finds_the_last_mistake];
    let trials =
        vec![compiling, assembling.with_ignored_flag(probe.contains("cannot find `ptxas`"))];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn is_assembling(command: &str) -> bool {
    command.starts_with(&format!("{PTX_ISA}test"))
}

/// The copy's build folder is kept, so only the first run compiles the dependencies.
fn the_kernel_compiles_both_ways() {
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tutorial");
    for entry in fs::read_dir(&copy).into_iter().flatten() {
        let path = entry.unwrap().path();
        match path.is_dir() {
            _ if path.ends_with("target") => {}
            true => fs::remove_dir_all(path).unwrap(),
            false => fs::remove_file(path).unwrap(),
        }
    }
    copy_sources(&checkout(), &copy);
    let commands = replay(&copy, |command| !is_assembling(command));
    for part in ["cargo build", "--isa", " check "] {
        assert!(commands.iter().any(|command| command.contains(part)), "{commands:?}");
    }
}

fn ptxas_finds_the_last_mistake() {
    let copy = tempfile::tempdir().unwrap();
    copy_sources(&checkout().join("isa"), &copy.path().join("isa"));
    assert_eq!(replay(copy.path(), is_assembling).len(), 2);
}

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Keeps the files' times, which is what cargo goes by.
fn copy_sources(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let (from, name) = entry.map(|entry| (entry.path(), entry.file_name())).unwrap();
        let (to, metadata) = (to.join(&name), fs::symlink_metadata(&from).unwrap());
        let is_foreign = [".git", "node_modules", "target"].iter().any(|other| name == *other);
        if metadata.is_dir() && !is_foreign && !from.join("CACHEDIR.TAG").exists() {
            copy_sources(&from, &to);
        } else if metadata.is_file() {
            fs::write(&to, fs::read(&from).unwrap()).unwrap();
            let file = File::options().write(true).open(to).unwrap();
            file.set_modified(metadata.modified().unwrap()).unwrap();
        }
    }
}

/// Makes every edit, and runs the commands that are wanted. Gives those.
fn replay(copy: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let read = |path: &Path| fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let page = read(&checkout().join("docs/tutorial.md"));
    let mut commands = Vec::new();
    for [prose, block] in page.split("```").collect::<Vec<_>>().as_chunks().0 {
        let is_file = |word: &&str| word.ends_with(".isa") || word.ends_with(".ll");
        let file = || copy.join(prose.rsplit('`').find(is_file).expect(prose));
        match block.split_once('\n').unwrap() {
            ("isa" | "llvm", text) => fs::write(file(), text).unwrap(),
            ("diff", lines) => {
                let without = |mark| -> String {
                    let kept = lines.split_inclusive('\n').filter(|line| !line.starts_with(mark));
                    kept.map(|line| &line[1..]).collect()
                };
                let (text, old) = (read(&file()), without('+'));
                assert!(text.contains(&old), "{} lacks:\n{old}", file().display());
                fs::write(file(), text.replacen(&old, &without('-'), 1)).unwrap();
            }
            ("console", session) => {
                for exchange in format!("\n{session}").split("\n$ ").skip(1) {
                    let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
                    if is_wanted(command) {
                        let (status, output) = run(copy, command);
                        assert!(matches(&output, expected), "`{command}` printed:\n{output}");
                        assert_eq!(status, Some(expected.contains("error: ").into()), "{command}");
                        commands.push(command.to_owned());
                    }
                }
            }
            (language, _) => panic!("cannot replay a block of `{language}`"),
        }
    }
    commands
}

/// `ptx-isa` reads the checkout that it is run in, so the one that is already built will do.
fn run(folder: &Path, line: &str) -> (Option<i32>, String) {
    let (program, args) = match (line.strip_prefix(PTX_ISA), line.split_once(' ').unwrap()) {
        (Some(args), _) => (env!("CARGO_BIN_EXE_ptx-isa").into(), args),
        (_, ("cargo", args)) => (env!("CARGO").into(), args),
        (_, ("mv", args)) => {
            let (from, to) = args.split_once(' ').unwrap();
            fs::rename(folder.join(from), folder.join(to)).unwrap();
            return (Some(0), String::new());
        }
        (_, (program, args)) => (folder.join(program), args),
    };
    let mut command = Command::new::<PathBuf>(program);
    command.env("CARGO_TARGET_DIR", folder.join("target")).env("CARGO_NET_OFFLINE", "true");
    let output = command.args(args.split(' ')).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

fn matches(output: &str, expected: &str) -> bool {
    let mut parts = expected.split("...").map(str::trim);
    let first = output.trim().strip_prefix(parts.next().unwrap_or_default());
    let rest = parts.try_fold(first, |rest, part| {
        Some(if part.is_empty() { rest.map(|_| "") } else { Some(rest?.split_once(part)?.1) })
    });
    rest.flatten() == Some("")
}
