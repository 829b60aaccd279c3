//! The language reference stays true.

use std::path::Path;

use ptx_isel_dsl::{Description, Root};
use ptx_isel_tables::{Attr, Flag, Mode, Op};

const REFERENCE: &str = include_str!("../../../docs/language.md");

#[test]
fn its_examples_compile() {
    let examples: String =
        REFERENCE.split("```").filter_map(|block| block.strip_prefix("isa")).collect();
    let root = Root { path: Path::new("language.md"), read: &|_| Ok(examples.clone()) };
    assert!(Description::compile(root, None).unwrap().show("my.add.rz.ftz.f32").is_ok());
}

#[test]
fn it_lists_every_operation_attribute_flag_and_mode() {
    let ops = Op::ALL.iter().filter(|op| !op.is_internal()).map(|op| op.name());
    let values =
        Attr::ALL.iter().flat_map(|attr| attr.values()).chain(Flag::NAMES).chain(Mode::NAMES);
    for name in ops.chain(values.copied()) {
        let is_listed =
            ['`', '(', '<'].iter().any(|end| REFERENCE.contains(&format!("`{name}{end}")));
        assert!(is_listed, "docs/language.md lacks `{name}`");
    }
}
