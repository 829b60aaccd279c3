//! One syntax error hides no other, and causes none.

use crate::findings;

#[test]
fn each_clause_row_and_statement_is_reported() {
    let text = r#"inst A(a: i32) -> (d: i32) {
    asm "a $d, $a"
    intrinsic my.a;
    match add(a,
        , a);
    requires hasSM80 &&;
}
table T {
    one (;
    two;
    three "3;
}
def f(x) = {
    let y = x +;
    let = y;
    y
}
pattern not(a: i32) => A(b);
"#;
    let expected = [
        "2: expected `;` before `intrinsic`",
        "5: expected `)` or an expression, found `,`",
        "6: expected an expression, found `;`",
        "9: expected an expression, found `;`",
        "11: expected a closing quote, found the end of the line",
        "14: expected an expression, found `;`",
        "15: expected a name or `;`, found `=`",
        "18: unbound variable `b`",
    ];
    assert_eq!(findings(text), expected);
}

#[test]
fn a_missing_brace_is_reported_where_it_belongs() {
    let text = r#"inst A() {
    asm "a";

/// The next.
inst B() {
    asm "b";
    effects nnoe;
}
"#;
    assert_eq!(findings(text), ["2: expected `}` before `inst`", "7: unknown effect `nnoe`"]);
}

#[test]
fn declarations_may_be_indented() {
    let text = "  def a = ;\n  def b = (;\n  def c = d;\n";
    assert_eq!(findings(text).iter().map(|one| &one[..1]).collect::<Vec<_>>(), ["1", "2", "3"]);
}
