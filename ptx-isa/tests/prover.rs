//! Runs `ptx-isa prove`. The tests that need `z3` are ignored without it.

#[macro_use]
mod harness;
mod support;

use std::process::Command;

use libtest_mimic::Arguments;

use self::harness::Run;
use self::support::folder;

const MISSING: &str = "install z3";

fn main() {
    let is_missing = prove("", &[]).errors.contains(MISSING);
    let with_z3 = tests![
        a_wrong_rule_is_located,
        the_solver_finds_what_tests_would_miss,
        conditions_and_computed_constants_count,
        the_right_side_may_not_add_poison,
        undefined_bits_may_be_anything,
        a_rule_must_hold_at_every_width,
        instructions_mean_what_they_match_or_compute,
        an_extension_knows_the_built_in_instructions,
        two_rules_for_an_intrinsic_must_agree,
        floats_keep_their_zeros_and_nans,
        tests_take_over_where_the_solver_gives_up,
        what_is_not_proved_is_listed,
    ];
    let mut trials = Vec::from(with_z3.map(|trial| trial.with_ignored_flag(is_missing)));
    trials.extend(tests![a_missing_solver_is_explained]);
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn prove_file(text: &str, options: &[&str]) -> Run {
    let folder = folder(&[("my.isa", text)]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_ptx-isa"));
    Run::of(command.current_dir(folder.path()).args(["prove", "my.isa"]).args(options))
}

/// Proves a description with targets of its own. `rules` begins on line 2.
fn prove(rules: &str, options: &[&str]) -> Run {
    prove_file(&format!("ptx 6.0; target sm_70, sm_80 since 6.0;\n{rules}"), options)
}

/// The rule, which has one `#`, is proved with `right` in that place and refuted with `wrong`.
#[track_caller]
fn only_with(rule: &str, right: &str, wrong: &str) -> Run {
    prove(&rule.replace('#', right), &[]).expect(0, &[" proved, 0 tested only, 0 neither"]);
    let run = prove(&rule.replace('#', wrong), &[]);
    run.expect(1, &["this rule is wrong", "failed: 1 wrong"]);
    run
}

fn a_wrong_rule_is_located() {
    only_with("combine sub(a: i8, const c) => add(a, #c);", "-", "~")
        .expect(1, &["my.isa:2:9", "a: i8 = ", "c: i8 = ", "expected ", "the right side gives "]);
}

fn the_solver_finds_what_tests_would_miss() {
    prove("combine icmp<eq>(xor(a: i64, 0x12345), 0x7654321) => false;", &[])
        .expect(1, &["a: i64 = 124018788 (0x7646064)", "expected true"]);
}

fn conditions_and_computed_constants_count() {
    only_with("combine udiv(a, const c) if # => lshr(a, log2(c));", "is_pow2(c)", "c > 0");
    only_with("combine mul(a: i32, const c) if is_pow2(c) => shl(a, #(c));", "log2", "count_ones");
    only_with("combine ashr(a: i32, n) if known_zeros(a) >> # & 1 == 1 => lshr(a, n);", "31", "30");
    only_with("combine and(a: i16, const c) if # == 0xFFFF => a;", "unsigned(c)", "c & 0xFFFF | 1");
}

fn the_right_side_may_not_add_poison() {
    only_with("combine icmp<slt>(add#(a: i32, 1), a) => false;", "<nsw>", "<nuw>");
    only_with("combine shl<nsw>(a: i32, 1) => add<#>(a, a);", "nsw", "nuw");
    only_with("combine mul(a: i8, -128) => shl#(a, 7);", "", "<inherit>").expect(1, &["has(nsw)"]);
    let rotate = "expand fshl(a: i32, a, n) => or(shl(a, and(n, 31)), lshr(a, #));";
    only_with(rotate, "and(sub(0, n), 31)", "sub(32, and(n, 31))")
        .expect(1, &["gives an undefined result"]);
}

fn undefined_bits_may_be_anything() {
    only_with("expand lshr(a: i8, n) => trunc(lshr(#<i16>(a), zext(n)));", "zext", "anyext");
    only_with("combine #<T>(trunc(a: T)) => a;", "anyext", "zext");
}

fn a_rule_must_hold_at_every_width() {
    let rule = "combine fshl(a, _, const n) if n & bits(a) - 1 == 0 && n >= 0 && # => a;";
    only_with(rule, "bits(a) in [8, 32]", "true").expect(1, &["for i3"]);
    only_with("combine not(a) if bits(a) == 40 => sub(#, a);", "-1", "0").expect(1, &["for i40"]);
}

const INSTRUCTIONS: &str = r#"
    inst ADD(a: i32, b: i32) -> (d: i32) { asm "add $d, $a, $b"; match add(a, b); }
    inst NOT(a: i32) -> (d: i32) { asm "not $d, $a"; match not(a); }
    inst SHL(a: i32, n: i32, clamps: imm i1) -> (d: i32) {
        asm "shl{clamps? .clamp} $d, $a, $n";
        computes if clamps { select(icmp<ult>(n, 32), shl(a, n), 0) } else { shl(a, and(n, 31)) };
        effects none;
    }"#;

fn instructions_mean_what_they_match_or_compute() {
    let with = |rule| format!("{INSTRUCTIONS} {rule}");
    only_with(&with("pattern sub(a: i32, b) => ADD(a, ADD(NOT(b), #));"), "1", "0");
    only_with(&with("pattern shl(a: i32, and(n, 31)) => SHL(a, n, #);"), "false", "true");
    let matching = r#"inst X(a: i32) -> (d: i32) { asm "x $d, $a"; computes not(a); match #; }"#;
    only_with(matching, "sub(-1, a)", "sub(0, a)");
}

fn an_extension_knows_the_built_in_instructions() {
    let rules = "
        pattern and(lshr(a: i32, const n), 255) if n >= 0 && n < 32 => BFE<u, i32>(a, n, 8);
        pattern xor(and(a: i32, b), c) => LOP3(a, b, c, 0xF0 & 0xCC ^ 0xAA);
        pattern zext<i32>(icmp<ult>(a: i32, b)) => SELP<i32>(SETP(ult, a, b), 1, 0);
        pattern zext<i32>(trunc<i8>(a: i32)) => bitcast<i32>(PRMT(a, 0, 0x4440));
        pattern zext<i32>(a: i8) => CVT<u32, u16>(bitcast<i16>(a));";
    prove_file(rules, &[]).expect(1, &["my.isa:6:", "1 wrong, 4 proved, 0 tested only, 0 neither"]);
}

fn two_rules_for_an_intrinsic_must_agree() {
    let rules = r#"
        inst X(a: i32) -> (d: i32) {
            asm "x $d, $a"; intrinsic my.x; computes not(a); effects none; requires sm_80;
        }
        expand my.x(a: i32) -> i32 => sub(#, a);"#;
    only_with(rules, "-1", "0").expect(1, &["argument 1: i32 = "]);
}

fn floats_keep_their_zeros_and_nans() {
    only_with("combine fadd(a: f16, #) => a;", "-0.0", "0.0")
        .expect(1, &["a: f16 = -0.0 (0x8000)"]);
    only_with("combine fadd#(a: f16, 0.0) => a;", "<nsz>", "<ninf>");
    only_with("combine fcmp<#>(a: f32, a) => true;", "ueq", "oeq").expect(1, &["a: f32 = NaN"]);
}

fn tests_take_over_where_the_solver_gives_up() {
    let with = |rule: &str| prove(rule, &["--effort", "1000", "--list"]);
    with("combine udiv(a: i32, 3) => lshr(umulh(a, 0xAAAA_AAAB), 1);")
        .expect(0, &["my.isa:2: tested only: the solver cannot finish", "0 proved, 1 tested only"]);
    with("combine udiv(a: i32, 3) => umulh(a, 0x5555_5556);").expect(1, &["1 wrong"]);
    with("expand fma(a: f16, b, c) => fptrunc(fadd(fpext<f32>(fmul(a, b)), fpext<f32>(c)));")
        .expect(1, &["1 wrong"]);
}

fn what_is_not_proved_is_listed() {
    let rules = r#"inst X(a: i32) -> (d: i32) { asm "x $d, $a"; effects none; }
        pattern abs(a: i32) => X(a);
        expand my.x(a: i32) -> i32 => a;
        expand debugtrap() => trap();
        combine fdiv<arcp>(a: f32, b) => fmul(a, fdiv(1.0, b));"#;
    let listed = [
        "my.isa:3: neither: nothing says what `X` computes",
        "my.isa:4: neither: it is all that says what its intrinsic means",
        "my.isa:5: neither: it concerns memory, control",
        "my.isa:6: neither: it applies only where a result may be approximate",
        "ok: 0 proved, 0 tested only, 4 neither",
    ];
    prove(rules, &["--list"]).expect(0, &listed);
}

fn a_missing_solver_is_explained() {
    prove("", &["--z3", "absent/z3"]).expect(1, &["cannot run `absent/z3`", MISSING]);
}
