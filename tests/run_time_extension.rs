//! `ptx-llc --isa`.

mod support;

use std::fs;
use std::path::Path;

use ptx_isel_dsl::{Description, Root};

const TARGETS: &str =
    "ptx 10.0;\ntarget sm_990, sm_990a since 10.0;\npredicate hasSM990 = sm >= 990;";
const TELEPORT: &str = "\
inst TELEPORT(a: i32) -> (d: i32) {
    asm \"teleport.b32 $d, $a\";
    intrinsic future.teleport;
    requires hasSM990, hasPTX80;
}";
const KERNEL: &str = "declare i32 @future.teleport(i32)
define i32 @f(i32 %x) {\n  %y = call i32 @future.teleport(i32 %x)\n  ret i32 %y\n}";
const SUM: &str = "define i32 @f(i32 %x, i32 %w) {\n  %y = add i32 %x, %w\n  ret i32 %y\n}";

/// The output, or the exit status and the errors.
fn run(files: &[(&str, &str)], args: &str) -> Result<String, (i32, String)> {
    let folder = tempfile::tempdir().unwrap();
    let given =
        [("targets.isa", TARGETS), ("new.isa", TELEPORT), ("in.ll", KERNEL), ("sum.ll", SUM)];
    for (name, text) in given.iter().chain(files) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = support::ptx_llc();
    let output = command.current_dir(&folder).arg("-o=-").args(args.split(' ')).output().unwrap();
    match output.status.code().unwrap() {
        0 => Ok(String::from_utf8(output.stdout).unwrap()),
        status => Err((status, String::from_utf8(output.stderr).unwrap())),
    }
}

#[test]
fn adds_targets_versions_and_instructions() {
    let ptx =
        run(&[], "in.ll -mcpu=sm_990a -mattr=+ptx100 --isa targets.isa --isa=new.isa").unwrap();
    assert!(ptx.starts_with(".version 10.0\n.target sm_990a\n"), "{ptx}");
    assert!(ptx.contains("teleport.b32 %r2, %r1;"), "{ptx}");
    assert_eq!(run(&[], "in.ll -mcpu=sm_990").unwrap_err().0, 2);

    let list = run(&[], "-mcpu=help --isa=targets.isa").unwrap();
    assert!(list.contains("sm_990a  - From PTX 10.0.") && list.contains("ptx100 "), "{list}");
}

#[test]
fn a_file_that_two_include_counts_once() {
    let both = format!("\u{FEFF}include \"targets.isa\";\n{TELEPORT}").replace('\n', "\r\n");
    let files = [("a.isa", "include \"targets.isa\";"), ("b.isa", &both)];
    assert!(
        run(&files, "in.ll -mcpu=sm_990 --isa=a.isa --isa=b.isa").unwrap().contains("teleport")
    );
}

#[test]
fn the_last_file_replaces_earlier_rules() {
    let sum = |name| {
        format!(
            "inst {name}(a: i32, b: i32) -> (d: i32) {{ asm \"{name} $d, $a, $b\"; match add(a, b); }}"
        )
    };
    let files = [("a.isa", &*sum("FIRST")), ("b.isa", &*sum("SECOND"))];
    assert!(run(&files, "sum.ll").unwrap().contains("add.s32"));
    assert!(run(&files, "sum.ll --isa=a.isa").unwrap().contains("FIRST %r3"));
    assert!(run(&files, "sum.ll --isa=a.isa --isa=b.isa").unwrap().contains("SECOND %r3"));
}

fn builtin() -> Root<'static> {
    Root { path: Path::new(ptx_isel_isa::ROOT), read: &ptx_isel_isa::read }
}

#[test]
fn mistakes_are_reported_as_by_the_whole_front_end() {
    let text = "pattern add(a: i32, b) requires hasSm90 => ADDD(a, b);\ninst TRAP() { asm \"x\"; }";
    let root = Root { path: Path::new("bad.isa"), read: &|_| Ok(text.into()) };
    let expected = Description::compile(root, Some(builtin())).err().unwrap().to_string();
    for part in ["did you mean `hasSM90`?", "did you mean `ADD`?", "`TRAP` is declared twice"] {
        assert!(expected.contains(part), "{expected}");
    }
    assert_eq!(run(&[("bad.isa", text)], "sum.ll --isa=bad.isa"), Err((1, expected)));
}

#[test]
fn bad_files_are_refused() {
    let (status, errors) = run(&[], "sum.ll --isa=absent.isa").unwrap_err();
    assert!(status == 1 && errors.contains("there is no file `absent.isa`"), "{errors}");
    let (status, errors) = run(&[], "sum.ll --isa=targets.isa -o targets.isa").unwrap_err();
    assert!(status == 2 && errors.contains("would overwrite"), "{errors}");
    let (status, errors) =
        run(&[], &format!("sum.ll{}", " --isa=targets.isa".repeat(64))).unwrap_err();
    assert!(status == 1 && errors.contains("63 extensions at most"), "{errors}");
}

/// Between them, the built-in rules use most of the built-in names.
#[test]
fn parsing_only_what_is_used_gives_the_same_tables() {
    let reads = std::cell::Cell::new(0);
    let read = |path: &Path| {
        reads.set(reads.get() + usize::from(path == builtin().path));
        ptx_isel_isa::read(path)
    };
    for name in ["memory", "convert", "control", "rules/wide", "rules/upgrade"] {
        let text = ptx_isel_isa::read(Path::new(&format!("isa/ptx/{name}.isa"))).unwrap();
        let mut is_rule = false;
        let rules = text.split_inclusive('\n').filter(|line| {
            if line.starts_with(char::is_alphabetic) {
                is_rule = ["pattern", "combine", "expand", "upgrade"]
                    .iter()
                    .any(|it| line.starts_with(it));
            }
            is_rule
        });
        let rules: String = rules.collect();
        assert!(!rules.is_empty(), "{name}");
        let root = Root { path: Path::new("copy.isa"), read: &|_| Ok(rules.clone()) };
        let lazy = Description::extend(Root { read: &read, ..builtin() }, &[], root).unwrap();
        assert_eq!(reads.replace(0), 1, "{name} had to be compiled again");
        assert!(lazy.tables() == Description::compile(root, Some(builtin())).unwrap().tables());
    }
}
