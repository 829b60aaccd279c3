//! How a file is saved makes no difference.

use crate::{compile, shown};

const TEXT: &str = r#"table Round { none ""; rz; }

/// Adds.
inst SUM(a: T, b: T, rnd: Round = none) -> (d: T) // The family follows.
    for T in [f32, f64]
{
    asm "add{.$rnd}.$T"
        " $d, $a, $b";
    match fadd(a, b) if has(nsz)
        || has(afn) // A comment after a condition.
        requires sm >= 80
            && ptx >= 8.0;
}
"#;

fn variants(text: &str) -> [String; 5] {
    [
        text.replace('\n', "\r"),
        text.replace('\n', "\r\n"),
        format!("\u{FEFF}{text}"),
        text.replace("    ", "\t"),
        text.replace("The family follows", "Größe → 大小").replace("A comment", "Ein Einschub ✓"),
    ]
}

#[test]
fn the_tables_are_the_same() {
    let expected = compile(TEXT).unwrap().tables();
    for text in variants(TEXT) {
        assert_eq!(compile(&text).unwrap().tables(), expected, "{text:?}");
        assert_eq!(shown(&text, "SUM", "doc"), ["Adds."]);
    }
}

#[test]
fn errors_are_the_same() {
    let broken = TEXT.replace("rz; }", "rz }").replace("= none)", "= nome)") + "def x = 1\n";
    let places = |text: &str| -> Vec<String> {
        let errors = compile(text).err().unwrap();
        errors.messages().map(|message| message.lines().take(2).collect()).collect()
    };
    assert_eq!(places(&broken).len(), 3);
    for text in variants(&broken) {
        assert_eq!(places(&text), places(&broken), "{text:?}");
    }
}
