//! Definitions, references, hovers and completions. `‸` marks the cursor.

use std::path::Path;

use ptx_isel_dsl::{Cursor, Hover, Place, Review, Symbols};

use crate::with_roots;

const TEXT: &str = r#"table Round { none ""; rz; }
table Number(ty) { none (i32); s64 (i64); }
def broken = (;
/// Twice as much.
def twice(x) = add(x, x);
/// Adds.
inst SUM(a: N.ty, rnd: Round = none) -> (d: N.ty) for N in Number {
    asm "sum{.$rnd}.$N $d, $a";
    match abs(a) with rnd: rz;
    intrinsic my.sum.$N;
    requires hasSM80;
}
pattern not(a: i32) => SUM(a, rnd: none);
expand ctpop(a: i8) => twice(a);
"#;

/// Puts `marked` in place of the text that it is without its cursor, or else after all of it.
fn ask<T>(marked: &str, question: impl FnOnce(&Symbols, Cursor<'_>, &str) -> T) -> T {
    let plain = marked.replace('‸', "");
    let text = match TEXT.contains(&plain) {
        true => TEXT.replacen(&plain, marked, 1),
        false => format!("{TEXT}{marked}"),
    };
    let before = text.split('‸').next().unwrap();
    let line = before.matches('\n').count() as u32;
    let utf16 = before.rsplit('\n').next().unwrap().encode_utf16().count() as u32;
    let text = text.replace('‸', "");
    let cursor = Cursor { path: Path::new("test.isa"), line, utf16 };
    question(&with_roots(&text, Symbols::of), cursor, &text)
}

fn brief(places: Vec<Place>) -> String {
    let one = |Place { path, start, .. }: Place| {
        let file = if path.ends_with("test.isa") { "" } else { "base " };
        format!("{file}{}:{}", start.line + 1, start.column + 1)
    };
    places.into_iter().map(one).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_name_leads_to_its_declaration() {
    for (marked, expected) in [
        ("=> S‸UM", "7:6"),
        ("=> twice‸(", "5:5"),
        ("‸hasSM80", "base 6:11"),
        ("$‸a\"", "7:10"),
        ("abs(‸a)", "7:10"),
        ("with ‸rnd", "7:19"),
        ("(a, ‸rnd:", "7:19"),
        ("SUM(‸a, rnd: n", "13:13"),
        ("sum.$‸N;", "7:55"),
        ("N.‸ty", "2:14"),
        ("rnd: ‸none", "1:15"),
        ("def a = ‸none;", "1:15, 2:20"),
        ("def a = Number.‸none;", "2:20"),
        ("def a = ‸broken;", "3:5"),
        ("def a = [\"𝒳é\", ‸twice(1)];", "5:5"),
        ("=> twice(a)‸;", ""),
        ("‸ctpop", ""),
    ] {
        assert_eq!(ask(marked, |all, at, _| brief(all.definitions(at))), expected, "{marked}");
    }
}

#[test]
fn references_follow_scopes() {
    let references = |marked, own| ask(marked, |all, at, _| brief(all.references(at, own)));
    assert_eq!(references("SUM(‸a: N", true), "7:10, 8:29, 9:15");
    assert_eq!(references("SUM(‸a: N", false), "8:29, 9:15");
    assert_eq!(references("Round { ‸none", false), "7:32, 13:36");
    assert_eq!(references("‸hasSM80", true), "base 6:11, 11:14");
}

fn hover(marked: &str) -> Hover {
    ask(marked, |all, at, text| all.hover(at, [&with_roots(text, Review::of)].into_iter())).unwrap()
}

#[test]
fn hovers_expand_families_despite_errors_elsewhere() {
    let inst = hover("=> ‸SUM");
    assert_eq!(inst.source, "inst SUM(a: N.ty, rnd: Round = none) -> (d: N.ty) for N in Number");
    assert_eq!(inst.doc, "Adds.");
    assert!(inst.expansion.contains("sum{.rz}.s64 d, a"), "{}", inst.expansion);
    assert_eq!(hover("my.‸sum").expansion, "my.sum.none\nmy.sum.s64");
    assert_eq!(hover("=> ‸twice").source, "def twice(x) = add(x, x);");
    assert_eq!(hover("{.$‸rnd}").source, "rnd: Round = none");
    assert_eq!(hover("‸N.ty").source, "for N in Number");
    assert_eq!(hover("rnd: ‸rz").source, "table Round { rz; }");
    assert_eq!(hover("‸add(x").source, "add(T, T) -> T");
}

#[test]
fn completions_suit_the_place_even_in_unfinished_text() {
    let names = |marked: &str| -> Vec<String> {
        ask(marked, |all, at, _| all.completions(at).into_iter().map(|one| one.name).collect())
    };
    let inst =
        |rest: &str| format!("inst NEW(value: i32) -> (dest: i32) for K in Number {{\n{rest}");
    for (marked, first) in [
        ("pat‸".into(), "inst pattern"),
        (inst("    ‸"), "asm intrinsic match"),
        (inst("    asm \"new $dest, $‸"), "value dest K"),
        (inst("    asm \"new.${K.‸"), "ty"),
        (inst("    effects reads, ‸"), "none reads writes"),
        (inst("    requires has‸\n}"), "hasSM80 if"),
        ("predicate p = mode.‸".into(), "flush_f32"),
        ("def r = Round.‸".into(), "none rz"),
        (
            "pattern sub(left, right) => ‸".into(),
            "left right hasSM80 Round Number broken twice SUM",
        ),
    ] {
        let found = names(&marked).join(" ");
        assert!(found.starts_with(first), "{first}: {found}");
    }
    for marked in ["// a ‸", "def s = \"text ‸", "expand llvm.nvvm.‸"] {
        assert_eq!(names(marked), [""; 0], "{marked}");
    }
}
