//! Input that would exhaust the stack, memory or time gets one error instead.

use crate::errors;

/// `first`, then `line` with `THIS` and `LAST` numbered from 1.
fn chain(first: &str, line: &str, count: usize) -> String {
    let numbered =
        |n: usize| line.replace("THIS", &format!("x{n}")).replace("LAST", &format!("x{}", n - 1));
    first.to_owned() + &(1..=count).map(numbered).collect::<String>()
}

fn assert_refused(text: &str, expected: &str) {
    let errors = errors(text);
    assert!(matches!(&errors[..], [only] if only.contains(expected)), "{errors:?}");
}

#[test]
fn deep_syntax() {
    for count in [300, 20_000] {
        for (open, close) in
            [("(", ")"), ("[", "]"), ("!", ""), ("if true {1} else ", ""), ("1 + ", "")]
        {
            let text = format!("def x = {}{{1}}{};", open.repeat(count), close.repeat(count));
            assert_refused(&text, "deep");
        }
        assert_refused(
            &format!("def x = \"{}{}\";", "{.".repeat(count), "}".repeat(count)),
            "deep",
        );
    }
}

#[test]
fn unfinished_nests_are_not_parsed_in_every_possible_way() {
    for open in ["if (", "a<(", "f(", "\"{ {"] {
        assert_refused(&format!("def x = {};", open.repeat(40)), "expected");
    }
}

#[test]
fn values_that_double() {
    for (first, double) in [
        ("[1]", "LAST ++ LAST"),
        ("[1]", "[LAST, LAST]"),
        ("sm", "LAST + LAST"),
        ("\"a\"", "\"$LAST$LAST\""),
    ] {
        let lets = chain(&format!("let x0 = {first};"), &format!("let THIS = {double};"), 60);
        assert_refused(&format!("table T(a) {{ ({{ {lets} x60 }}); }}"), "this value has over");
    }
}

#[test]
fn long_chains() {
    let lets = chain("let x0 = a;", "let THIS = not(LAST);", 1000);
    assert_refused(&format!("combine abs(a) => {{ {lets} x1000 }}"), "nested more than");
    let defs = chain("def x0 = 1;", &format!("def THIS = {}LAST;\n", "-".repeat(100)), 30);
    assert_refused(&format!("{defs} table T(a) {{ (x30); }}"), "nested more than");
}

#[test]
fn definitions_in_terms_of_themselves() {
    assert_refused("def f(n) = f(n); table T(a) { (f(1)); }", "in terms of itself");
    assert_refused("predicate p = !p;", "in terms of itself");
    assert_refused(
        "operand K: K() { a => \"$a\"; } inst X(a: K()) { asm \"$a\"; }",
        "in terms of itself",
    );
}

#[test]
fn a_tie_is_found_among_thousands_of_rules_on_one_operation() {
    let rule = |n: usize| format!("combine udiv(a: i32, {}) => udiv(lshr(a, 1), {n});\n", 2 * n);
    let rules: String = (1..3000).chain([1]).map(rule).collect();
    assert_refused(&rules, "equal rank");
}
