//! Syntax errors: what to say, and where to go on.

use std::ops::Range;

use pest::Parser as _;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::{Grammar, Ident, Item, Lowering, Token};
use crate::diagnostic::{Diagnostic, either, nearest};

pub const ITEM_KEYWORDS: [&str; 12] = [
    "inst",
    "pattern",
    "combine",
    "expand",
    "upgrade",
    "predicate",
    "table",
    "def",
    "operand",
    "target",
    "ptx",
    "include",
];

const EXPRESSION: &str = "an expression";

/// Each error after the first in an item costs another parse of it.
const MAX_ERRORS_IN_ITEM: usize = 8;

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn first_word(text: &str) -> &str {
    text.split(|c| !is_word(c)).next().unwrap_or_default()
}

/// The kind of declaration that a word names, or nearly names.
fn keyword_meant(word: &str) -> Option<String> {
    if ITEM_KEYWORDS.contains(&word) { Some(word.into()) } else { nearest(word, ITEM_KEYWORDS) }
}

/// The length of the space and the comments that `text` begins with.
fn trivia(text: &str) -> usize {
    let mut rest = text.trim_start();
    while rest.starts_with("//") {
        rest = rest[rest.find('\n').unwrap_or(rest.len())..].trim_start();
    }
    text.len() - rest.len()
}

/// The length of `text` without the space and the comments that it ends with.
pub(super) fn code_end(text: &str) -> usize {
    let mut code = text.trim_end();
    loop {
        let line = code.rfind('\n').map_or(0, |at| at + 1);
        let is_outside_string =
            |at: &usize| code[line..line + at].matches('"').count().is_multiple_of(2);
        match code[line..].match_indices("//").map(|found| found.0).find(is_outside_string) {
            Some(at) => code = code[..line + at].trim_end(),
            None => return code.len(),
        }
    }
}

fn position(error: &Error<Token>) -> usize {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    at
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// The lines after the one that `at` is in, as offsets.
fn later_lines(text: &str, at: usize) -> impl Iterator<Item = usize> {
    text[at..].match_indices('\n').map(move |(newline, _)| at + newline + 1)
}

/// Where the item after the one at `start` begins: at a keyword that is indented no further.
fn next_item(text: &str, start: usize) -> usize {
    let depth = indentation(&text[line_start(text, start)..]);
    let begins_item = |&line: &usize| {
        let indent = indentation(&text[line..]);
        indent <= depth && keyword_meant(first_word(&text[line + indent..])).is_some()
    };
    later_lines(text, start).find(begins_item).unwrap_or(text.len())
}

/// The lines of the clause, row or statement at `at`, judging by indentation. `None` unless the
/// item is likely to be well formed without them.
fn statement_at(item: &str, at: usize) -> Option<Range<usize>> {
    let mut start = line_start(item, at);
    loop {
        let code = &item[..code_end(&item[..start])];
        match code.chars().next_back()? {
            ';' | '{' => break,
            _ => start = line_start(item, code.len()),
        }
    }
    let depth = indentation(&item[start..]);
    let is_next = |&line: &usize| {
        let indent = indentation(&item[line..]);
        indent < depth || indent == depth && !item[line + indent..].starts_with([')', ']', '}'])
    };
    let end = later_lines(item, at).find(is_next)?;
    let count = |brace| item[start..end].matches(brace).count();
    (depth > 0 && count('{') == count('}')).then_some(start..end)
}

impl Lowering {
    /// Reports the errors in the item that `text` begins with, and gives the item's length.
    pub(super) fn recover(
        &self,
        text: &str,
        error: &Error<Token>,
        errors: &mut Vec<Diagnostic>,
    ) -> usize {
        let start = trivia(text);
        let (keyword, len) = (first_word(&text[start..]), next_item(text, start));
        if !ITEM_KEYWORDS.contains(&keyword) && !keyword.is_empty() {
            let span = self.range(start, start + keyword.len());
            let what = "unknown kind of declaration";
            errors.push(Diagnostic::unknown(span, what, keyword, ITEM_KEYWORDS));
            return len;
        }
        // An item that lacks its `}` would otherwise fail somewhere inside the next one.
        let mut item = text[..len].to_owned();
        let alone = (position(error) > len).then(|| Grammar::parse(Token::item, &item).err());
        let mut error = alone.flatten().unwrap_or_else(|| error.clone());
        for _ in 0..MAX_ERRORS_IN_ITEM {
            let found = self.explain(text, start, len, &error);
            let at = found.span().map_or(start, |span| span.start as usize - self.offset);
            errors.push(found);
            let is_inside = at < code_end(&item);
            let Some(lines) = is_inside.then(|| statement_at(&item, at)).flatten() else { break };
            item.replace_range(lines.clone(), &format!("{}\n", " ".repeat(lines.len() - 1)));
            match Grammar::parse(Token::item, &item) {
                Err(next) if (lines.end..len).contains(&position(&next)) => error = next,
                _ => break,
            }
        }
        len
    }

    /// What can be saved of an item with an error: the names that it seems to declare.
    pub(super) fn salvage(&self, item: &str) -> Option<Item> {
        let start = trivia(item);
        let written = first_word(&item[start..]);
        let at = start + written.len() + trivia(&item[start + written.len()..]);
        let name = first_word(&item[at..]);
        let rows = match keyword_meant(written)?.as_str() {
            "table" => item.split(|c| !is_word(c)).map(Into::into).collect(),
            "inst" | "predicate" | "def" | "operand" => Vec::new(),
            _ => return None,
        };
        let name = Ident { text: name.into(), span: self.range(at, at + name.len()) };
        (!name.text.is_empty()).then_some(Item::Broken { name, rows })
    }

    /// The item is `text[start..end]`.
    fn explain(&self, text: &str, start: usize, end: usize, error: &Error<Token>) -> Diagnostic {
        let at = position(error).max(start);
        // pest has no other error of its own than that it is running out of stack.
        let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
            let keyword = self.range(start, start + first_word(&text[start..]).len());
            return Diagnostic::new(keyword, "this declaration is nested too deeply");
        };
        let mut expected = Vec::new();
        for description in positives.iter().filter_map(|&token| describe(token)) {
            if !expected.contains(&description) {
                expected.push(description);
            }
        }
        if expected.contains(&EXPRESSION) {
            let kinds = [Token::name, Token::decimal, Token::string].map(describe);
            expected.retain(|&one| !kinds.contains(&Some(one)));
        }
        let token = match (first_word(&text[at..]), text[at..].chars().next()) {
            ("", Some(c)) => &text[at..at + c.len_utf8()],
            (word, _) => word,
        };
        let found = match token {
            "" => "the end of the file".to_owned(),
            "\n" | "\r" => "the end of the line".to_owned(),
            token => format!("`{token}`"),
        };
        // A missing `;` or `}` belongs to the line that lacks it, not to the one after.
        let before = code_end(&text[..at]);
        let is_late = token.is_empty() || text[before..at].contains('\n');
        for (mark, is_missing) in [("`;`", is_late), ("`}`", is_late && at == end)] {
            if is_missing && expected.contains(&mark) {
                let message = format!("expected {mark} before {found}");
                return Diagnostic::new(self.range(before, before), message);
            }
        }
        let message = match expected.is_empty() {
            true => format!("unexpected {found}"),
            false => format!("expected {}, found {found}", either(&expected)),
        };
        Diagnostic::new(self.range(at, at + token.trim_end().len()), message)
    }
}

/// `None` for what is always optional, which would only be noise.
fn describe(token: Token) -> Option<&'static str> {
    use Token::*;
    Some(match token {
        semicolon => "`;`",
        colon => "`:`",
        equals => "`=`",
        arrow => "`=>`",
        open => "`{`",
        close => "`}`",
        end_paren => "`)`",
        end_list => "`]`",
        end_quote => "a closing quote",
        name | field | entry | binding | row => "a name",
        fields => "a list of operands",
        expr | unary | primary | reference | integer | sum | arg | alternative => EXPRESSION,
        decimal => "a version such as `6.2`",
        template | string | path => "a string",
        dotted | name_text => "an intrinsic's name",
        asm | intrinsic | matches | computes | effects | unknown => "a clause",
        inst | rule | rule_kind => "a declaration",
        _ => return None,
    })
}
