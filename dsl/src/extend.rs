//! Compiles an extension without parsing all of its base.
//!
//! Parsing the built-in description takes many times longer than compiling a typical extension.
//! In the canonical layout each declaration begins a line, so a base can be cut into them unparsed.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::Description;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{Root, Sources, Span};
use crate::syntax::{self, ITEM_KEYWORDS, Item, first_word, is_word};

impl Description {
    /// As [`Description::compile`], for a base that is known to have no errors. `root` can also
    /// use the names of the extensions `between` them, and does not include their files again.
    pub fn extend(
        base: Root<'_>,
        between: &[Root<'_>],
        root: Root<'_>,
    ) -> Result<Description, Diagnostics> {
        let attempt = |is_lazy: bool| {
            let (mut sources, mut errors) = (Sources::default(), Vec::new());
            let mut skimmed = Skimmed::default();
            let mut inherited = match is_lazy {
                true => sources
                    .load_more(base, &mut errors, &mut |text, file, _| skimmed.skim(text, file)),
                false => sources.load(base, &mut errors),
            };
            let base_files = sources.files().len();
            let mut own = sources.load(*between.first().unwrap_or(&root), &mut errors);
            for &next in between.iter().chain([&root]).skip(1) {
                inherited.append(&mut own);
                own = sources.load_more(next, &mut errors, &mut syntax::parse);
            }
            inherited.splice(..0, skimmed.parse_used(&sources, base_files, &mut errors));
            let description = Description::of(sources, &inherited, own, &mut errors);
            match errors.is_empty() {
                true => Ok(description),
                false => Err(Diagnostics::new(description.sources, errors)),
            }
        };
        // A message may suggest any name of the base.
        attempt(true).or_else(|_| attempt(false))
    }
}

/// The declarations of a base, as text. Its rules are of no use to an extension.
#[derive(Default)]
struct Skimmed {
    targets: Vec<Span>,
    named: FxHashMap<String, Span>,
    /// A row's name stands for itself if any table has it. This has the shortest that does.
    rows: FxHashMap<String, Span>,
}

impl Skimmed {
    /// Notes a file's declarations, and gives its includes.
    fn skim(&mut self, text: &str, file: u32) -> Vec<Item> {
        let lines = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let starts = lines.filter(|&at| ITEM_KEYWORDS.contains(&first_word(&text[at..])));
        let bounds: Vec<_> = starts.chain([text.len()]).collect();
        let mut includes = Vec::new();
        for (&start, &end) in bounds.iter().zip(&bounds[1..]) {
            let span = Span { file, start: start as u32, end: end as u32 };
            let mut words = words(&text[start..end]);
            match (words.next(), words.next()) {
                (Some("include"), _) => {
                    includes.extend(syntax::parse_from(&text[..end], start, file, &mut Vec::new()))
                }
                (Some("ptx" | "target"), _) => self.targets.push(span),
                (Some("table"), Some(name)) => {
                    self.named.insert(name.into(), span);
                    for row in row_names(&text[start..end]) {
                        let known = self.rows.entry(row.into()).or_insert(span);
                        *known = std::cmp::min_by_key(*known, span, |table| table.range().len());
                    }
                }
                (Some("inst" | "predicate" | "def" | "operand"), Some(name)) => {
                    self.named.insert(name.into(), span);
                }
                _ => {}
            }
        }
        includes
    }

    /// Parses what the files from `first` on mention, and what that mentions in turn.
    fn parse_used(
        mut self,
        sources: &Sources,
        first: usize,
        errors: &mut Vec<Diagnostic>,
    ) -> Vec<Item> {
        let text = |span: Span| &sources.file(span).text[span.range()];
        let mut used = BTreeSet::from_iter(self.targets);
        let mut pending: Vec<_> = sources.files()[first..].iter().map(|file| &*file.text).collect();
        while let Some(user) = pending.pop() {
            let mentioned =
                words(user).flat_map(|word| [self.named.remove(word), self.rows.remove(word)]);
            pending.extend(mentioned.flatten().filter(|&span| used.insert(span)).map(text));
        }
        let parse = |span: Span| {
            let text = &sources.file(span).text[..span.end as usize];
            syntax::parse_from(text, span.start as usize, span.file, errors)
        };
        used.into_iter().flat_map(parse).collect()
    }
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_start().starts_with("//"))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    code_lines(text).flat_map(|line| line.split(|c| !is_word(c))).filter(|word| !word.is_empty())
}

/// In each row, the words that begin its entries, which end at its cells or its requirements.
fn row_names(table: &str) -> impl Iterator<Item = &str> {
    let rows =
        code_lines(table.split_once('{').unwrap_or_default().1).flat_map(|line| line.split(';'));
    let entries = rows.filter_map(|row| row.split('(').next()?.split(" requires ").next());
    entries.flat_map(|entries| entries.split(',')).map(|entry| first_word(entry.trim_start()))
}
