use crate::{errors, shown};

/// What an expression prints as.
fn value(expr: &str) -> String {
    let text = format!(
        "table Size(bytes) {{ small \"s\" (1); big, huge (8); }}
         def twice(n) = 2 * n;
         inst X() {{ asm \"${{{expr}}}\"; }}"
    );
    shown(&text, "X", "asm").concat()
}

#[test]
fn expressions() {
    for (expr, expected) in [
        ("1 + 2 * 3 << 1", "14"),
        ("0xF0 | 0b11 ^ 1", "242"),
        ("-7 / 2", "-3"),
        ("1<2 && 3>2", "1"),
        ("twice(bits(v2f16))", "64"),
        ("len(0..=16 step 8)", "3"),
        ("12 in 0..=16 step 8", "0"),
        ("([1, 2] ++ [3])[2]", "3"),
        ("[7; 2]", "{7, 7}"),
        ("Size.small", "s"),
        ("Size.huge.bytes", "8"),
        ("int(2 * bits(element(v4i8)))", "i16"),
        ("if is_pow2(6) { 1 } else if log2(8) == 3 { 2 } else { 3 }", "2"),
        ("{ let (a, b) = (5, 3); a - b }", "2"),
    ] {
        assert_eq!(value(expr), expected, "{expr}");
    }
}

#[test]
fn a_family_has_a_form_for_each_row_that_passes() {
    let text = r#"inst X(a: [T; n]) for T in [i32, i64], n in [2, 4] where n * bits(T) <= 128
        { asm "x.v$n.$T $a"; }"#;
    let expected = ["x.v2.i32 {a0, a1}", "x.v4.i32 {a0, a1, a2, a3}", "x.v2.i64 {a0, a1}"];
    assert_eq!(shown(text, "X", "asm"), expected);
}

#[test]
fn optional_parts_depend_on_operands_rows_and_the_target() {
    let text = r#"inst X(sat: imm i1, a: i32, b: if two { i32 }) for two in [false, true]
        { asm "x{hasSM80? .aligned}{sat? .sat} {{$a{, $b}}}"; }"#;
    assert_eq!(shown(text, "X", "asm"), ["x{.aligned}{.sat} {a}", "x{.aligned}{.sat} {a, b}"]);
}

#[test]
fn a_signature_leaves_out_what_is_spelt_set_or_defaulted() {
    let text = r#"
        table Mode { up; down; }
        table Space { generic ""; shared; }
        inst X(m: Mode, s: Space, p: ptr(s), n: imm i32, ftz: imm i1 = false, k: i32) -> (d: f32) {
            asm "x.$m{.$s}{ftz? .ftz} $d, $p, $n, $k";
            intrinsic my.x.$m with k: 0;
        }"#;
    let expected = ["my.x.up(ptr, const i32) -> f32", "my.x.down(ptr, const i32) -> f32"];
    assert_eq!(shown(text, "X", "intrinsic"), expected);
    assert_eq!(
        shown(text, "my.x.down", "gives"),
        ["x.down{.shared} d, p, n, k with s: space, p: $0, n: $1, ftz: 0, k: 0"]
    );
}

#[test]
fn effects_are_the_worst_unless_declared_or_matched() {
    let effects = |clauses| {
        let text = format!("inst X(a: i32) -> (d: i32) {{ asm \"x $d, $a\"; {clauses} }}");
        shown(&text, "X", "effects").concat()
    };
    assert_eq!(effects("intrinsic my.x;"), "reads, writes, convergent");
    assert_eq!(effects("intrinsic my.x; effects reads;"), "reads");
    assert_eq!(effects("match abs(a);"), "none");
}

#[test]
fn a_rule_inherits_the_requirements_of_what_it_emits() {
    let text = r#"
        inst X(a: i32) -> (d: i32) { asm "x $d, $a"; requires sm_90a; }
        pattern my.twice(a: i32) -> i32 => X(X(a));"#;
    assert_eq!(shown(text, "my.twice", "lowest"), ["sm_90a with PTX 8.0"]);
}

#[test]
fn an_operand_may_share_its_name_with_an_operation() {
    let text = r#"table Round { rn; rz; }
        inst X(round: Round) { asm "x.$round"; intrinsic my.x.$round if round == rz; }"#;
    assert_eq!(shown(text, "X", "intrinsic"), ["my.x.rz()"]);
}

#[test]
fn only_rules_of_equal_rank_that_overlap_tie() {
    let ties = |a: &str, b: &str| {
        let text = format!(
            "inst X(a: i32) -> (d: i32) {{ asm \"x $d, $a\"; }}
             pattern {a} => X(a); pattern {b} => X(a);"
        );
        errors(&text) == ["two patterns match the same input with equal rank"]
    };
    assert!(ties("add(a: i32, 1)", "add(1, a: i32)"));
    assert!(ties("shl(a: i32, const n) if n < 8", "shl(a: i32, const n) if n > 4"));
    assert!(!ties("shl(a: i32, const n) if n < 8", "shl(a: i32, const n) if n >= 8"));
    assert!(!ties("add(a: i32, 1)", "add(a: i32, _)"));
    assert!(!ties("abs(a: i32)", "abs(a: i32) requires hasSM80"));
}

#[test]
fn a_row_stands_only_for_a_row_of_the_same_name() {
    let text = r#"table Near { global; here; } table Far { global; }
        inst X(p: ptr(s)) for s in Near { asm "x $p"; }
        inst Y() for s: Far in Near { asm "y.$s"; }"#;
    assert_eq!(errors(text), ["`space` has no row `here`", "`Far` has no row `here`"]);
}

#[test]
fn constants_and_lanes_must_fit_their_types() {
    let expected = [
        "the types do not fit: `i8` cannot hold 256",
        "the types do not fit: `build` cannot turn `i32` into `i32`",
    ];
    let text = "combine or(a: i8, 255) => a; combine or(a: i8, 256) => a;
        combine abs(a: i32) => build(a, a);";
    assert_eq!(errors(text), expected);
}

#[test]
fn a_carry_cannot_outlive_the_next() {
    let text = r#"
        inst OUT(a: i32) -> (d: i32, _c: carry) { asm "out $d, $a"; }
        inst IN(a: i32, _c: carry) -> (d: i32) { asm "in $d, $a"; }
        pattern abs(a: i32) => { let (b, first) = OUT(a); let (c, _) = OUT(b); IN(c, first) }"#;
    assert_eq!(errors(text), ["this carry has been overwritten by a later one"]);
}

#[test]
fn a_range_limits_the_constants_of_an_operand_that_takes_registers() {
    let wait = r#"inst WAIT(id: i32 in 0..16) { asm "wait $id"; }"#;
    let with = |id| errors(&format!("{wait} pattern llvm.wait(id: i32) => WAIT({id});"));
    assert!(with("id").is_empty() && with("15").is_empty());
    assert_eq!(with("16").len(), 1);
}

#[test]
fn a_name_in_strings_spells_only_the_modifiers_that_go_together() {
    let text = r#"inst X(bulk: imm i1, read: imm i1) where bulk || !read {
        asm "x{bulk? .bulk}{read? .read}";
        intrinsic "my.x{bulk? .bulk}" "{read? .read}";
    }"#;
    assert_eq!(shown(text, "X", "intrinsic"), ["my.x()", "my.x.bulk()", "my.x.bulk.read()"]);
}

#[test]
fn what_an_instruction_computes_is_checked_like_a_right_side() {
    let with = |clause| {
        errors(&format!(
            r#"inst X(a: i32, b: i16) -> (d: i32) {{ asm "x $d, $a, $b"; {clause}; }}"#
        ))
    };
    assert!(with("computes add(a, zext(b))").is_empty());
    assert_eq!(with("computes add(a, b)"), ["the types do not fit: expected `i32`, found `i16`"]);
    assert_eq!(with("computes (a, a)"), ["the pattern has 1 result, but this gives 2"]);
    assert_eq!(with("computes add(a, c)").len(), 1);
}
