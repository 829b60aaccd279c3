//! Runs `ptx-isa` as an author would.

mod support;

use std::path::Path;
use std::process::Command;

use serde_json::json;

use self::support::folder;

const TINY: &str = r#"
ptx 6.0, 7.0;
target sm_70 since 6.0;
target sm_80 since 7.0;
predicate hasSM80 = sm >= 80;
table Round { none ""; rn; rz; rm; rp requires hasSM80; }

/// Adds two numbers.
inst SUM(a: T, b: T, rnd: Round = none) -> (d: T) for T in [f32, f64] where rnd != rm {
    asm "add{.$rnd}.$T $d, $a, $b";
    match fadd(a, b);
    intrinsic tiny.sum.$rnd.$T if rnd == rp;
    effects none;
    requires hasSM80 if T == f64;
}
"#;

const EXTENSION: &str = r#"
/// Adds a number to itself.
inst DOUBLE(a: i32) -> (d: i32) { asm "add.s32 $d, $a, $a"; intrinsic my.double; requires hasSM70; }
"#;

/// What a run prints: its results if it succeeds, and its errors if it exits with 1.
fn run(folder: impl AsRef<Path>, args: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ptx-isa"));
    let output = command.args(args).current_dir(&folder).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    match output.status.code() {
        Some(0) if errors.is_empty() => Ok(out),
        Some(1) if out.is_empty() => Err(errors),
        status => panic!("status {status:?}\n{out}{errors}"),
    }
}

#[test]
fn the_embedded_description_passes_outside_a_checkout() {
    assert!(run(folder(&[]), &["check"]).unwrap().starts_with("ok"));
}

#[test]
fn a_checkout_is_read_from_disk() {
    let checkout = folder(&[
        ("isa/ptx/ptx.isa", "include \"tiny.isa\";\ninclude \"broken.isa\";"),
        ("isa/ptx/tiny.isa", TINY),
        ("isa/ptx/broken.isa", "predicate newer = hasSM81;"),
    ]);
    let errors = run(&checkout, &["check"]).unwrap_err();
    assert!(errors.contains("isa/ptx/broken.isa:1:19"), "{errors}");
    assert!(errors.contains("did you mean `hasSM80`?"), "{errors}");
    // Naming a built-in file, from any folder, checks the description that it is part of.
    assert_eq!(run(checkout.path().join("isa"), &["check", "ptx/tiny.isa"]), Err(errors));
}

#[test]
fn a_file_extends_the_builtin_description_unless_it_has_its_own_targets() {
    let alone = format!("{TINY}{EXTENSION}");
    let folder = folder(&[("extension.isa", EXTENSION), ("alone.isa", &alone)]);
    assert!(run(&folder, &["check", "extension.isa"]).is_ok());
    let errors = run(&folder, &["check", "alone.isa"]).unwrap_err();
    assert!(errors.starts_with("error: unknown predicate `hasSM70`"), "{errors}");
}

#[test]
fn a_missing_file_is_an_error() {
    let errors = run(folder(&[]), &["check", "absent.isa"]).unwrap_err();
    assert!(errors.starts_with("error: there is no file `absent.isa`"), "{errors}");
}

#[test]
fn show_lists_the_forms_of_an_instruction() {
    let expected = "\
inst SUM has 2 forms
  source     tiny.isa:9
  doc        Adds two numbers.

SUM with T = f32
  operands   (a: f32, b: f32, rnd: Round = none) -> (d: f32)
  asm        add{.rn|.rz|.rp}.f32 d, a, b
  where      rnd != rm
  effects    none
  requires   hasSM80 if rnd in [rp]
  lowest     sm_70 with PTX 6.0
  intrinsic  tiny.sum.rp.f32(f32, f32) -> f32
  pattern    fadd(a, b)  (tiny.isa:11)

SUM with T = f64
  operands   (a: f64, b: f64, rnd: Round = none) -> (d: f64)
  asm        add{.rn|.rz|.rp}.f64 d, a, b
  where      rnd != rm
  effects    none
  requires   hasSM80
  lowest     sm_80 with PTX 7.0
  intrinsic  tiny.sum.rp.f64(f64, f64) -> f64
  pattern    fadd(a, b)  (tiny.isa:11)
";
    assert_eq!(run(folder(&[("tiny.isa", TINY)]), &["show", "SUM", "tiny.isa"]).unwrap(), expected);
}

#[test]
fn show_says_what_an_intrinsic_becomes() {
    let expected = "\
intrinsic tiny.sum.rp.f32(f32, f32) -> f32
  effects    none

inst SUM with T = f32, rnd = rp
  source     tiny.isa:12
  doc        Adds two numbers.
  gives      add.rp.f32 d, a, b with a: $0, b: $1
  requires   hasSM80
  lowest     sm_80 with PTX 7.0
";
    let page = run(folder(&[("tiny.isa", TINY)]), &["show", "tiny.sum.rp.f32", "tiny.isa"]);
    assert_eq!(page.unwrap(), expected);
}

#[test]
fn show_looks_through_an_extension_to_its_base() {
    let folder = folder(&[("extension.isa", EXTENSION)]);
    assert!(
        run(&folder, &["show", "TRAP", "extension.isa"]).unwrap().contains("asm        trap\n")
    );
}

#[test]
fn show_suggests_the_nearest_name() {
    assert_eq!(
        run(folder(&[("tiny.isa", TINY)]), &["show", "sum", "tiny.isa"]).unwrap_err(),
        "error: no instruction or intrinsic is called `sum`; did you mean `SUM`?\n"
    );
}

#[test]
fn show_takes_an_intrinsic_as_a_call_spells_it() {
    let rule = "expand my.twice(a: i32) -> i32 => { let half = lshr(a, 1); add<nuw>(half, a) }";
    let page = run(folder(&[("my.isa", rule)]), &["show", "my.twice.i32", "my.isa"]).unwrap();
    let steps = "  gives      t0 = lshr($0, 1) -> i32\n             add<nuw>(t0, $0) -> i32\n";
    assert!(page.starts_with("intrinsic my.twice(i32) -> i32\n") && page.contains(steps), "{page}");
}

fn list(flags: &[&str]) -> Result<String, String> {
    run(folder(&[("tiny.isa", TINY)]), &[&["list", "tiny.isa"], flags].concat())
}

#[test]
fn list_gives_what_a_target_has() {
    assert_eq!(list(&[]).unwrap(), "SUM  sm_70 PTX 6.0  2 forms  Adds two numbers.\n");
    assert_eq!(list(&["-mcpu=sm_70"]).unwrap(), "SUM  PTX 6.0  1 form  Adds two numbers.\n");
    let older = list(&["-mcpu", "sm_70", "-mattr=+ptx70", "--forms"]).unwrap();
    assert_eq!(older, "SUM  PTX 7.0  add{.rn|.rz}.f32 d, a, b\n");
    let newer = list(&["--mcpu=sm_80", "--forms"]).unwrap();
    assert!(newer.contains("add{.rn|.rz|.rp}.f32") && newer.contains(".f64"), "{newer}");
    assert_eq!(list(&["-mattr=+ptx60", "--intrinsics"]).unwrap(), "");
    let intrinsics = list(&["-mcpu=sm_80", "--intrinsics"]).unwrap();
    assert!(intrinsics.starts_with("PTX 7.0  tiny.sum.rp.f32(f32, f32) -> f32\n"), "{intrinsics}");
}

#[test]
fn list_refuses_a_target_that_does_not_exist() {
    let unknown = "error: unknown processor `sm_81`; there are sm_70, sm_80\n";
    assert_eq!(list(&["-mcpu=sm_81"]).unwrap_err(), unknown);
    assert_eq!(list(&["-mattr=+ptx61"]).unwrap_err(), "error: unknown PTX version 6.1\n");
    assert!(list(&["-mcpu=sm_80", "-mattr=+ptx60"]).unwrap_err().contains("does not know sm_80"));
}

const COMPARISONS: &str = r#"
table Test(cmp) { lt (slt); gt (sgt); }
table Width(ty) { s32 (i32); }
inst SET(test: Test, a: W.ty, b: W.ty) -> (p: i1) for W in Width {
    asm "setp.$test.$W $p, $a, $b";
    effects none;
}
pattern icmp<(t.cmp)>(a: i32, b) for t in Test => SET(t, a, b);
"#;

/// The lines of the dump that an edit takes out, and those that it puts in.
fn dump_changes(edit: impl Fn(&str) -> String) -> [Vec<String>; 2] {
    let text = format!("{TINY}{COMPARISONS}");
    let dump = |text: &str| run(folder(&[("tiny.isa", text)]), &["dump", "tiny.isa"]).unwrap();
    let (old, new) = (dump(&text), dump(&edit(&text)));
    [(&old, &new), (&new, &old)].map(|(one, other)| {
        one.lines().filter(|&line| other.lines().all(|it| it != line)).map(Into::into).collect()
    })
}

#[test]
fn a_dump_changes_with_the_meaning_and_not_with_the_text() {
    let reworded = |_: &str| format!("// Moved.\n{COMPARISONS}{}", TINY.replace("Adds", "Sums"));
    assert_eq!(dump_changes(reworded), [[""; 0]; 2]);

    let [gone, added] =
        dump_changes(|text| text.replace("{ s32 (i32);", "{ s16 (i16); s32 (i32);"));
    assert_eq!(gone, [""; 0]);
    let form = "inst SET setp.(lt|gt).s16 p, a, b | operands (test: Test, a: i16, b: i16) -> (p: i1) \
        | effects none";
    assert_eq!(added, [form]);

    let [gone, added] = dump_changes(|text| text.replace("(sgt)", "(sge)"));
    assert_eq!(gone, ["pattern icmp<cmp = sgt>(a: i32, b: i32) -> i1 => setp.gt.s32 p, a, b"]);
    assert_eq!(added, ["pattern icmp<cmp = sge>(a: i32, b: i32) -> i1 => setp.gt.s32 p, a, b"]);

    // A new first row renumbers the others, but their rules stay as they are.
    let [gone, added] = dump_changes(|text| text.replace("{ lt (slt);", "{ eq (eq); lt (slt);"));
    assert!(gone.iter().all(|line| line.starts_with("inst SET")), "{gone:?}");
    assert_eq!((gone.len(), added.len()), (1, 2), "{added:?}");
}

#[test]
fn a_dump_can_be_json() {
    let text = run(folder(&[("tiny.isa", TINY)]), &["dump", "--json", "tiny.isa"]).unwrap();
    let all: serde_json::Value = serde_json::from_str(&text).unwrap();
    let (sum, first) = (&all["instructions"][0], &all["instructions"][0]["forms"][0]);
    assert_eq!((&sum["name"], &sum["source"]), (&json!("SUM"), &json!("tiny.isa:9")));
    assert_eq!(first["inputs"][2], json!({ "name": "rnd", "type": "Round = none" }));
    let targets = |requires: &serde_json::Value| {
        &all["availabilities"][requires["availability"].as_u64().unwrap() as usize]
    };
    assert_eq!(*targets(&first["requires"]), json!({ "sm_70": ["6.0", "7.0"], "sm_80": ["7.0"] }));
    assert_eq!(*targets(&first["requires_if"][0]["requires"]), json!({ "sm_80": ["7.0"] }));
    assert_eq!(
        all["intrinsics"][1]["rules"][0]["right"],
        json!(["add.rp.f64 d, a, b with a: $0, b: $1"])
    );
    assert_eq!(all["predicates"], json!({ "hasSM80": "sm >= 80" }));
}
