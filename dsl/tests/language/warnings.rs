//! What is legal but probably not meant.

use crate::findings;

#[test]
fn a_predicate_that_nothing_names_is_reported() {
    let text = r#"predicate idle = sm >= 90;
predicate _kept = sm >= 90;
predicate inner = ptx >= 8.0;
predicate outer = inner && hasSM80;
predicate hidden = sm >= 80;
def f(hidden) = hidden;
table T { row requires outer; }
"#;
    let expected =
        ["1: the predicate `idle` is never used", "5: the predicate `hidden` is never used"];
    assert_eq!(findings(text), expected);
}

#[test]
fn an_instruction_needs_a_doc_comment_just_above_it() {
    let text = r#"/// Documented.
inst A() { asm "a"; }
// Only a comment.
inst B() { asm "b"; }
/// Too far away.

inst C() { asm "c"; }
"#;
    assert_eq!(findings(text), ["4: `B` has no doc comment", "7: `C` has no doc comment"]);
}

#[test]
fn errors_come_first() {
    assert_eq!(findings("predicate idle = sm >= 90;\ndef a = b;"), ["2: unknown name `b`"]);
}

fn wrong_suffix(signature: &str, asm: &str) -> Option<String> {
    let text = format!("table Sign {{ s; u; }}\n/// Doc.\ninst X{signature} {{ asm \"{asm}\"; }}");
    let found = findings(&text).pop()?;
    assert!(found.ends_with("fits none of the operands"), "{found}");
    found.split('`').nth(1).map(Into::into)
}

#[test]
fn a_suffix_that_contradicts_the_operands_is_reported() {
    for (signature, asm, suffix) in [
        ("() -> (d: i64)", "activemask.b32 $d", ".b32"),
        ("(a: i32) -> (d: i32)", "neg.s64 $d, $a", ".s64"),
        ("(a: i32) -> (d: i32)", "neg.s16 $d, $a", ".s16"),
        ("(a: i32) -> (d: i32)", "neg.f32 $d, $a", ".f32"),
        ("(a: f32) -> (d: f32)", "neg.s32 $d, $a", ".s32"),
        ("(a: f64) -> (d: f64)", "neg.ftz.f32 $d, $a", ".f32"),
        ("(a: f32) -> (d: i32)", "cvt.rzi.s32.f64 $d, $a", ".f64"),
        ("(a: T) -> (d: T) for T in [i32, i64]", "not.b32 $d, $a", ".b32"),
        ("(S: Sign, a: i64) -> (d: i64)", "max.${S}32 $d, $a, $a", ".s32"),
        ("(a: ptr(global)) -> (d: i32)", "ld.global.u64 $d, [$a]", ".u64"),
    ] {
        assert_eq!(wrong_suffix(signature, asm).as_deref(), Some(suffix), "{asm}");
    }
}

#[test]
fn what_ptx_allows_is_not() {
    for (signature, asm) in [
        ("(a: f32) -> (d: f32)", "mov.b32 $d, $a"),
        ("(a: i32) -> (d: i64)", "mul.wide.s32 $d, $a, $a"),
        ("(a: i64) -> (d: i32)", "popc.b64 $d, $a"),
        ("(a: f64) -> (p: i1)", "testp.finite.f64 $p, $a"),
        ("(a: i8) -> (d: i8)", "add.s16 $d, $a, $a"),
        ("(a: i32) -> (d: f32)", "cvt.rn.f32.s16 $d, $a"),
        ("(a: ptr(global)) -> (d: i64)", "ld.global.s32 $d, [$a]"),
        ("(a: ptr(shared), n: i32)", "mbarrier.init.shared.b64 [$a], $n"),
        ("(a: reg i32) -> (d: i32)", "movmatrix.sync.aligned.m8n8.trans.b16 $d, $a"),
    ] {
        assert_eq!(wrong_suffix(signature, asm), None, "{asm}");
    }
}
