//! Holds docs/instructions.md to the description.

mod support;

use std::fs;
use std::path::Path;

use ptx_isel_dsl::{Description, Root};

const PAGE: &str = include_str!("../docs/instructions.md");

fn isa_file(name: &str) -> String {
    let path = Path::new(ptx_isel_isa::ROOT).with_file_name(name);
    ptx_isel_isa::read(&path).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The files that the root includes.
fn isa_files() -> Vec<String> {
    isa_file("ptx.isa").split('"').skip(1).step_by(2).map(str::to_owned).collect()
}

/// The two cells of each row of the table under a heading.
fn table(heading: &str) -> Vec<(&'static str, &'static str)> {
    let lines = PAGE.lines().skip_while(|line| *line != heading);
    let rows = lines.skip_while(|line| !line.starts_with("| ---")).skip(1);
    let rows: Vec<_> = rows.map_while(|row| row.strip_prefix("| ")?.split_once(" | ")).collect();
    assert!(!rows.is_empty(), "no table under {heading}");
    rows
}

fn quoted(cell: &str) -> Vec<&str> {
    cell.split('`').skip(1).step_by(2).collect()
}

/// The `asm` of each form in a file, with its choices as `ptx-isa show` prints them.
fn templates(description: &Description, file: &str) -> Vec<String> {
    let text = isa_file(file);
    let names = text.lines().filter_map(|line| line.strip_prefix("inst ")?.split('(').next());
    let pages: String = names.map(|name| description.show(name).unwrap()).collect();
    pages.lines().filter_map(|line| Some(line.strip_prefix("  asm ")?.trim().into())).collect()
}

/// Whether some choice among the `(a|b)` and the optional `{a|b}` begins with the mnemonic.
fn spells(template: &str, mnemonic: &str) -> bool {
    let Some(group) = template.strip_prefix(['(', '{']) else {
        return match mnemonic.chars().next() {
            None => template.is_empty() || template.starts_with(['.', ':', ' ']),
            Some(first) => template.starts_with(first) && spells(&template[1..], &mnemonic[1..]),
        };
    };
    let (mut choices, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, character) in group.char_indices() {
        match character {
            '|' | ')' | '}' if depth == 0 => {
                choices.push(&group[start..at]);
                start = at + 1;
                if character != '|' {
                    break;
                }
            }
            '(' | '{' => depth += 1,
            ')' | '}' => depth -= 1,
            _ => {}
        }
    }
    choices.extend(template.starts_with('{').then_some(""));
    choices.iter().any(|choice| spells(&format!("{choice}{}", &group[start..]), mnemonic))
}

#[test]
fn a_mnemonic_is_matched_whole() {
    assert!(spells("(min|max){.ftz}.f32 d, a, b", "max"));
    assert!(spells("ld{.global|.shared{::cta}}.nc d, [a]", "ld.global.nc"));
    assert!(!spells("addc.u32 d, a, b", "add"));
    assert!(!spells("(min|max).f32 d, a, b", "min.s32"));
}

#[test]
fn each_file_describes_the_instructions_listed_for_it_and_no_others() {
    let root = Root { path: Path::new(ptx_isel_isa::ROOT), read: &ptx_isel_isa::read };
    let description = Description::compile(root, None).unwrap();
    let mut unlisted = isa_files();
    for (mnemonics, link) in table("## Where each instruction is described") {
        let file = link.split(['[', ']']).nth(1).unwrap();
        assert!(link.contains(&format!("(../isa/ptx/{file})")), "{link} leads elsewhere");
        unlisted.retain(|other| other != file);
        let (mnemonics, templates) = (quoted(mnemonics), templates(&description, file));
        for mnemonic in &mnemonics {
            let is_described = templates.iter().any(|template| spells(template, mnemonic));
            assert!(is_described, "{file} does not describe `{mnemonic}`");
        }
        for template in &templates {
            let is_listed = mnemonics.iter().any(|mnemonic| spells(template, mnemonic));
            assert!(is_listed, "the row of {file} lacks `{template}`");
        }
    }
    unlisted.retain(|file| !templates(&description, file).is_empty());
    assert_eq!(unlisted, [""; 0], "these files have no row");
}

#[test]
fn constants_are_listed_in_the_order_of_their_rows() {
    let text: String = isa_files().iter().map(|file| isa_file(file)).collect();
    for (name, values) in table("### Constants") {
        let mut tables = text.split("\ntable ");
        let table = tables.find(|it| it.split([' ', '(']).next() == Some(quoted(name)[0])).unwrap();
        let lines = table.split(['{', '}']).nth(1).unwrap().split(';');
        let entries = lines.flat_map(|line| line.split("requires").next().unwrap().split(','));
        let rows: Vec<_> = entries.filter_map(|entry| entry.split_whitespace().next()).collect();
        assert_eq!(quoted(values), rows, "in {name}");
    }
}

#[test]
fn the_examples_compile() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("example.ll");
    for example in PAGE.split("```llvm").skip(1) {
        fs::write(&path, example.split("```").next().unwrap()).unwrap();
        let output = support::ptx_llc().arg(&path).args(["-mcpu=sm_90a", "-o", "-"]).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(!String::from_utf8_lossy(&output.stdout).contains(".extern"), "{example}");
    }
}
