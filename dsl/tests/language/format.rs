//! The canonical layout.

use std::fs;
use std::path::Path;

use ptx_isel_dsl::Root;

/// Has every construct, on one line and broken.
const SAMPLE: &str = include_str!("formatted.isa");

fn format(text: &str) -> String {
    let once = ptx_isel_dsl::format(Path::new("test.isa"), text).unwrap_or_else(|errors| {
        panic!("{errors}\nin:\n{text}");
    });
    let twice = ptx_isel_dsl::format(Path::new("test.isa"), &once).unwrap();
    assert_eq!(once, twice, "from:\n{text}");
    once
}

fn refusal(text: &str) -> String {
    ptx_isel_dsl::format(Path::new("test.isa"), text).unwrap_err().to_string()
}

/// Where a line can end: at a space outside strings, comments and intrinsics' names, unless that
/// follows a marker.
fn gaps(text: &str) -> Vec<usize> {
    let is_gap = |&at: &usize| {
        let line = text[..at].rsplit('\n').next().unwrap();
        let word = line.rsplit([' ', '(', '[']).next().unwrap();
        line.matches('"').count().is_multiple_of(2)
            && !line.contains("//")
            && !word.ends_with('?')
            && !["reg", "imm", "inout", "once", "const"].contains(&word)
    };
    text.match_indices([' ', '\n']).map(|found| found.0).filter(is_gap).collect()
}

#[test]
fn the_sample_is_formatted() {
    assert_eq!(format(SAMPLE), SAMPLE);
    assert!(SAMPLE.lines().all(|line| line.chars().count() <= 100));
}

#[test]
fn space_and_line_ends_make_no_difference() {
    let mut scattered = SAMPLE.to_owned();
    for at in gaps(SAMPLE).into_iter().rev() {
        let is_between_words =
            !SAMPLE[..at].ends_with([' ', '\n']) && SAMPLE[at..].starts_with(' ');
        if is_between_words && !SAMPLE[at..].starts_with(" //") {
            scattered.insert_str(at, " \t\n");
        }
    }
    let joined = |line: &str| match line.contains("//") || line.is_empty() {
        true => format!("{}{line}\n", if line.trim().starts_with("//") { "\u{1}" } else { "" }),
        false => format!("{} \u{2}", line.trim()),
    };
    let crammed: String = SAMPLE.lines().map(joined).collect();
    let crammed = crammed.replace("\u{2}\u{1}", "\n").replace("\u{2}\n", "\n\n");
    for text in [
        scattered,
        crammed.replace(['\u{1}', '\u{2}'], ""),
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace("    ", "\t"),
        SAMPLE.replace("\n\n", "\n \n\n\n"),
        format!("\u{FEFF}\n\n{}", SAMPLE.trim_end()),
    ] {
        assert_eq!(format(&text), SAMPLE);
    }
}

#[test]
fn optional_marks_are_settled() {
    let text = "def f(a,b)={g(a,b,)};def l=[1,2,];expand not(a)=>{xor(a,- 1)};table T{a;b;}";
    let expected = "\
def f(a, b) = { g(a, b) }
def l = [1, 2];
expand not(a) => { xor(a, -1) }
table T { a; b; }
";
    assert_eq!(format(text), expected);
    assert_eq!(format(" \n\n"), "");
    assert_eq!(format("// only this  "), "// only this\n");
}

#[test]
fn a_comment_survives_anywhere() {
    for item in SAMPLE.replace("\n\n ", "\n ").split("\n\n") {
        let before_marks = item.match_indices([';', ',', ')']).map(|found| found.0);
        let in_code = |&at: &usize| gaps(&format!("{} ", &item[..at])).last() == Some(&at);
        for at in gaps(item).into_iter().chain(before_marks.filter(in_code)) {
            for comment in [" // né\n", "\n// né\n\n"] {
                let text = format!("{}{comment}{}", &item[..at], &item[at..]);
                let result = format(&text);
                assert_eq!(result.matches("//").count(), text.matches("//").count(), "{result}");
                assert!(result.contains("// né\n"), "{result}");
            }
        }
    }
}

#[test]
fn what_cannot_be_kept_is_refused() {
    assert!(refusal("def a = 1;\ndef b = ;").contains("test.isa:2:9"));
    assert!(refusal("inst A() { asm \"a\"; efects none; }").contains("unknown clause `efects`"));
    // On one line, `const` would mark `strict`.
    let message = refusal("def a = 1;\npredicate p = s == const\nstrict;");
    assert!(message.contains("read differently") && message.contains("test.isa:2:1"), "{message}");
}

#[test]
fn the_builtin_description_keeps_its_tables() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../isa/ptx/ptx.isa");
    // Tables record lines, so each layout is squeezed onto one.
    let tables = |change: fn(&str) -> String| {
        let read = |path: &Path| {
            let text = change(&fs::read_to_string(path)?);
            let code = text.lines().map(|line| line.split("//").next().unwrap());
            Ok(code.collect::<Vec<_>>().join("\t"))
        };
        ptx_isel_dsl::Description::compile(Root { path: &root, read: &read }, None)
            .unwrap()
            .tables()
    };
    let untidy = |text: &str| text.replace("\n    ", "\n\t\t");
    assert!(tables(untidy) == tables(format));
}
