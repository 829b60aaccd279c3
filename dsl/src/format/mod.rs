//! The one layout of `.isa` files.

mod layout;
mod page;

use std::path::Path;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::elaborate::unknown_clause;
use crate::source::{Sources, Span};
use crate::syntax::{Clause, Item, Node, Token, parse_concrete};

/// Lays out the text of one file. The result depends only on its tokens, its comments and its
/// empty lines. `path` is for the messages about syntax errors.
pub fn format(path: &Path, text: &str) -> Result<String, Diagnostics> {
    let (mut sources, mut errors) = (Sources::default(), Vec::new());
    for item in sources.add(path, text, &mut errors) {
        let Item::Inst(inst) = item else { continue };
        // The grammar passes over the text of these without reading it.
        errors.extend(inst.clauses.iter().filter_map(|clause| match clause {
            Clause::Unknown(name) => Some(unknown_clause(name)),
            _ => None,
        }));
    }
    if errors.is_empty() {
        match lay_out(&sources.files()[0].text) {
            Ok(text) => return Ok(text),
            Err(error) => errors.push(error),
        }
    }
    Err(Diagnostics::new(sources, errors))
}

/// Reads the result back, since space can matter: `const` before a word is a marker, unless the
/// word is on the next line.
fn lay_out(text: &str) -> Result<String, Diagnostic> {
    let before = parse_concrete(text).unwrap_or_default();
    let result = layout::file(&before).print();
    let after = parse_concrete(&result).unwrap_or_default();
    let is_kept = |at: usize| after.get(at).is_some_and(|item| is_same(&before[at], item));
    let Some(changed) = (0..before.len()).find(|&at| !is_kept(at)) else { return Ok(result) };
    let changed = match after.is_empty() {
        true => before.iter().position(|item| !reads_back(item)).unwrap_or(changed),
        false => changed,
    };
    let start = before[changed].start as u32;
    let message = "this declaration would be read differently after formatting";
    Err(Diagnostic::new(Span { file: 0, start, end: start }, message)
        .help("put brackets around a name that is also a keyword"))
}

fn reads_back(item: &Node<'_>) -> bool {
    parse_concrete(&layout::node(item).print()).is_some()
}

fn is_same(a: &Node<'_>, b: &Node<'_>) -> bool {
    // Elsewhere a semicolon is required, or means nothing.
    let is_same_child = |(x, y): (&Node<'_>, &Node<'_>)| {
        is_same(x, y) && (x.has_semicolon == y.has_semicolon || !a.is(Token::block))
    };
    (a.token, a.text, a.children.len()) == (b.token, b.text, b.children.len())
        && a.comments().eq(b.comments())
        && a.children.iter().zip(&b.children).all(is_same_child)
}
