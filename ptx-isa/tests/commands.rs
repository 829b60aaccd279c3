//! Runs `ptx-isa` as an author would.

mod support;

use std::path::Path;
use std::process::Command;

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
  gives      add.rp.f32 d, a, b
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
