//! What kind of name belongs at the cursor.
//!
//! The declaration that is being typed seldom parses, so this goes by its words.

use crate::syntax::{ITEM_KEYWORDS, first_word, is_word};

pub enum Wanted<'t> {
    Nothing,
    Declaration,
    Clause,
    Variable,
    /// What can follow this name and a dot.
    Member(&'t str),
    Effect,
    Requirement,
    Anything,
}

pub struct Context<'t> {
    pub wanted: Wanted<'t>,
    /// Those of the declaration, but for the word at the cursor.
    pub tokens: Vec<&'t str>,
}

impl<'t> Context<'t> {
    pub fn at(text: &'t str, cursor: usize) -> Self {
        let word_start = text[..cursor].trim_end_matches(is_word).len();
        let word_end = word_start + first_word(&text[word_start..]).len();
        let begins_item = |&line: &usize| ITEM_KEYWORDS.contains(&first_word(&text[line..]));
        let mut above = text[..word_start].rmatch_indices('\n').map(|(at, _)| at + 1);
        let mut below = text[word_end..].match_indices('\n').map(|(at, _)| word_end + at + 1);
        let start = above.find(begins_item).unwrap_or(0);
        let end = below.find(begins_item).unwrap_or(text.len());

        let before = &text[start..word_start];
        let (mut tokens, ending) = tokenize(before);
        let wanted = wanted(before, &tokens, ending);
        // From inside a string, the rest of the line would be read inside out.
        let skipped = match ending {
            Ending::Code => 0,
            _ => text[word_end..end].find('\n').unwrap_or(end - word_end),
        };
        tokens.extend(tokenize(&text[word_end + skipped..end]).0);
        Context { wanted, tokens }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Code,
    String,
    Comment,
}

/// The words and the marks of some text, and what it ends in. A string is the one token `"`.
fn tokenize(text: &str) -> (Vec<&str>, Ending) {
    let (mut tokens, mut ending) = (Vec::new(), Ending::Code);
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (token, after) = rest.split_at(first_word(rest).len().max(first.len_utf8()));
        match (ending, first) {
            (_, '\n') | (Ending::String, '"') => ending = Ending::Code,
            (Ending::Code, '/') if after.starts_with('/') => ending = Ending::Comment,
            (Ending::Code, _) if !first.is_whitespace() => {
                tokens.push(token);
                ending = if first == '"' { Ending::String } else { Ending::Code };
            }
            _ => {}
        }
        rest = after;
    }
    (tokens, ending)
}

fn wanted<'t>(before: &'t str, tokens: &[&str], ending: Ending) -> Wanted<'t> {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let in_splice = line.rsplit('}').next().is_some_and(|unclosed| unclosed.contains("${"));
    match ending {
        Ending::Comment => return Wanted::Nothing,
        _ if line.ends_with('$') || line.ends_with("$*") => return Wanted::Variable,
        Ending::String if !in_splice && line.ends_with('{') => return Wanted::Variable,
        Ending::String if !in_splice => return Wanted::Nothing,
        _ => {}
    }
    if let Some(object) = line.strip_suffix('.').filter(|object| !object.ends_with('.')) {
        let (rest, name) = object.split_at(object.trim_end_matches(is_word).len());
        // Those are parts of an intrinsic's name.
        return if rest.ends_with(['$', '.']) { Wanted::Nothing } else { Wanted::Member(name) };
    }
    if in_splice {
        return Wanted::Anything;
    }
    let count = |marks: [&str; 3]| tokens.iter().filter(|token| marks.contains(token)).count();
    let depth = count(["(", "[", "{"]).saturating_sub(count([")", "]", "}"]));
    let is_boundary = |token: &&&str| {
        matches!(**token, "requires" | "effects" | "if" | "priority" | ";" | "=" | "(" | "{")
    };
    match (tokens, depth) {
        ([], _) | ([.., ";"], 0) => Wanted::Declaration,
        ([.., "}"], 0) if line.is_empty() => Wanted::Declaration,
        (["inst", .., ";" | "{"], 1) => Wanted::Clause,
        ([.., "intrinsic"] | ["inst" | "def" | "table" | "operand" | "predicate"], _) => {
            Wanted::Nothing
        }
        _ => match tokens.iter().rfind(is_boundary) {
            Some(&"effects") => Wanted::Effect,
            Some(&"requires") => Wanted::Requirement,
            _ => Wanted::Anything,
        },
    }
}
