//! Compiles small descriptions, each with targets of its own, and looks at what comes out.

mod editor;
mod features;
mod format;
mod limits;
mod recovery;
mod reference;
mod text;
mod tree;
mod warnings;

use std::io;
use std::path::Path;

use ptx_isel_dsl::{Description, Diagnostics, Finding, Review, Root};

const TARGETS: &str = "
ptx 6.0, 7.0, 8.0;
target sm_70 since 6.0;
target sm_80 since 7.0;
target sm_90, sm_90a since 8.0;
predicate hasSM80 = sm >= 80;
";

/// Gives `work` the file `test.isa`, which has `text`, on top of [`TARGETS`].
fn with_roots<T>(text: &str, work: fn(Root<'_>, Option<Root<'_>>) -> T) -> T {
    let read = |path: &Path| -> io::Result<String> {
        Ok(if path.ends_with("targets.isa") { TARGETS } else { text }.to_owned())
    };
    let root = |path| Root { path: Path::new(path), read: &read };
    work(root("test.isa"), Some(root("targets.isa")))
}

fn compile(text: &str) -> Result<Description, Diagnostics> {
    with_roots(text, Description::compile)
}

/// The line and the message of each error or warning.
fn findings(text: &str) -> Vec<String> {
    let brief = |one: Finding| format!("{}: {}", one.place.unwrap().start.line + 1, one.message);
    with_roots(text, Review::of).findings.into_iter().map(brief).collect()
}

/// The first line of each error.
fn errors(text: &str) -> Vec<String> {
    let first_line = |message: String| message.lines().next().unwrap().to_owned();
    compile(text).err().map_or(Vec::new(), |errors| errors.messages().map(first_line).collect())
}

/// The values of one field on the page that `ptx-isa show` prints for `name`.
fn shown(text: &str, name: &str, field: &str) -> Vec<String> {
    let page = compile(text).unwrap().show(name).unwrap();
    let mut label = "";
    let mut values = Vec::new();
    for line in page.lines().filter(|line| line.starts_with("  ")) {
        let (start, value) = line.split_at(13);
        label = if start.trim().is_empty() { label } else { start.trim() };
        values.extend((label == field).then(|| value.to_owned()));
    }
    values
}
