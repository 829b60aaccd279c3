//! Runs `ptx-isa test`. The tests that need the real `ptxas` are ignored without it.

#[macro_use]
mod harness;
mod support;

use std::process::Command;

use libtest_mimic::Arguments;
use tempfile::TempDir;

use self::harness::Run;
use self::support::folder;

const MISSING: &str = "cannot find `ptxas`";

fn main() {
    let is_missing = test("").errors.contains(MISSING);
    let with_ptxas = tests![
        a_right_description_passes,
        a_wrong_suffix_is_located,
        a_predicate_that_is_too_low_is_located,
        a_predicate_that_is_too_strict_is_a_warning,
        a_removed_instruction_needs_an_upper_bound,
        one_bad_combination_of_modifiers_is_found,
        a_syntax_error_hides_no_other_error,
        literals_are_tried_within_their_range,
        unknown_targets_are_counted,
    ];
    let mut trials = Vec::from(with_ptxas.map(|trial| trial.with_ignored_flag(is_missing)));
    trials.extend(tests![a_missing_assembler_is_explained]);
    #[cfg(unix)]
    trials.extend(tests![a_silent_failure_is_bisected]);
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// Tests a description with targets of its own. `instructions` begins on line 2.
fn test_with(instructions: &str, prepare: impl FnOnce(&mut Command, &TempDir)) -> Run {
    let targets = "ptx 6.0, 6.1, 6.2, 6.3, 6.4, 7.0; target sm_30, sm_70 since 6.0; \
        target sm_75 since 6.3; target sm_80 since 7.0;";
    let folder = folder(&[("my.isa", &format!("{targets}\n{instructions}"))]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_ptx-isa"));
    prepare(command.args(["test", "my.isa"]).current_dir(&folder), &folder);
    Run::of(&mut command)
}

fn test(instructions: &str) -> Run {
    test_with(instructions, |_, _| {})
}

fn activemask(suffix: &str, version: &str) -> String {
    format!(
        r#"inst MASK() -> (d: i32) {{ asm "activemask.{suffix} $d"; requires ptx >= {version}; }}"#
    )
}

fn a_right_description_passes() {
    let run = test(&activemask("b32", "6.2"));
    run.expect(0, &["of 1 form, 0 errors, 0 warnings"]);
    assert_eq!(run.errors, "");
}

fn a_wrong_suffix_is_located() {
    let good = r#"inst NOT(a: i32) -> (d: i32) { asm "not.b32 $d, $a"; }"#;
    test(&format!("{good}\n{}", activemask("b64", "6.2"))).expect(
        1,
        &["error: ptxas refuses `MASK`", "my.isa:3:6", "activemask.b64 %r1;", "1 error,"],
    );
}

fn a_predicate_that_is_too_low_is_located() {
    let texts = ["my.isa:2:6", "requires PTX ISA .version 6.2", "refused on sm_30 with PTX 6.1"];
    test(&activemask("b32", "6.1")).expect(1, &texts);
}

fn a_predicate_that_is_too_strict_is_a_warning() {
    let warning = "warning: `ptx >= 6.3` may be too strict for `MASK`";
    test(&activemask("b32", "6.3"))
        .expect(0, &[warning, "my.isa:2:6", "accepted on sm_30 with PTX 6.2", "1 warning"]);
    test(r#"inst NOT(a: i32) -> (d: i32) { asm "not.b32 $d, $a"; requires sm >= 80; }"#)
        .expect(0, &["accepted on sm_75 with PTX 7.0"]);

    // Only what the strict predicate itself rules out goes without a warning.
    let with_strict = |others| {
        format!(
            r#"predicate isAmpere = sm >= 80 strict;
            inst NOT(a: i32) -> (d: i32) {{ asm "not.b32 $d, $a"; requires isAmpere{others}; }}"#
        )
    };
    test(&with_strict("")).expect(0, &["0 warnings"]);
    test(&with_strict(", sm >= 76")).expect(0, &["accepted on sm_75", "1 warning"]);
}

fn a_removed_instruction_needs_an_upper_bound() {
    let vote = |clause| {
        format!(r#"inst ALL(p: i1) -> (d: i1) {{ asm "vote.all.pred $d, $p"; {clause} }}"#)
    };
    test(&vote("")).expect(1, &["refused on sm_80 with PTX 7.0"]);
    test(&vote("requires sm < 70;")).expect(0, &["0 errors"]);
}

fn one_bad_combination_of_modifiers_is_found() {
    let divide = |filter| {
        format!(
            r#"table How {{ rn; rz; approx; }}
            inst DIV(a: T, how: How, ftz: imm i1) -> (d: T) for T in [f32, f64] where {filter} {{
                asm "div.$how{{ftz? .ftz}}.$T $d, $a, $a";
            }}"#
        )
    };
    test(&divide("T == f32 || !ftz")).expect(1, &["with T = f64", "div.approx.f64", "1 error,"]);
    test(&divide("T == f32 || !ftz && how != approx")).expect(0, &["of 2 forms, 0 errors"]);
}

fn a_syntax_error_hides_no_other_error() {
    let broken = r#"inst NOT(a: i32) -> (d: i32) { asm "not.b32 $d $a"; }"#;
    test(&format!("{broken}\n{}", activemask("b64", "6.2")))
        .expect(1, &["ptxas refuses `NOT`", "ptxas refuses `MASK`"]);
}

fn literals_are_tried_within_their_range() {
    let extract =
        |ty| format!(r#"inst BFE(a: i32, n: {ty}) -> (d: i32) {{ asm "bfe.u32 $d, $a, 0, $n"; }}"#);
    test(&extract("i32")).expect(1, &["bfe.u32 %r2, %r1, 0, -1;"]);
    test(&extract("i32 in 0..=256")).expect(1, &["bfe.u32 %r2, %r1, 0, 256;"]);
    test(&extract("i32 in 0..256")).expect(0, &["0 errors"]);
    test(&extract("reg i32")).expect(0, &["0 errors"]);
}

fn unknown_targets_are_counted() {
    test(r#"ptx 99.0; inst FUTURE() { asm "future"; requires ptx >= 99.0; }"#)
        .expect(0, &["this ptxas cannot judge 1 form,"]);
}

fn a_missing_assembler_is_explained() {
    let run = test_with("", |command, folder| {
        command.env_remove("PTXAS").env_remove("CUDA_HOME").env("PATH", folder.path());
    });
    run.expect(1, &[MISSING, "pip install"]);
}

/// The stand-in for `ptxas` is found under `CUDA_HOME`, and dies on any module with `crash.13`.
#[cfg(unix)]
fn a_silent_failure_is_bisected() {
    use std::fs;
    use std::os::unix::fs::symlink;

    let run = test_with(r#"inst OP() for n in 0..40 { asm "crash.$n"; }"#, |command, folder| {
        let bin = folder.path().join("bin");
        fs::create_dir(&bin).unwrap();
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/silent_ptxas.sh");
        symlink(script, bin.join("ptxas")).unwrap();
        command.env_remove("PTXAS").env("PATH", folder.path()).env("CUDA_HOME", folder.path());
    });
    run.expect(1, &["fails without a message", "my.isa:2:6", "with n = 13", "1 error,"]);
    assert_eq!(run.errors.matches("with n = ").count(), run.errors.matches("with n = 13").count());
}
