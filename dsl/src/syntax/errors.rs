//! Syntax errors: what to say, and where to go on.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::{Ident, Item, Lowering, Token};
use crate::diagnostic::{Diagnostic, either, nearest};

const ITEM_KEYWORDS: [&str; 12] = [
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

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn first_word(text: &str) -> &str {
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

impl Lowering {
    /// Reports an error in the item that `text` begins with, and gives the item's length.
    pub(super) fn recover(&mut self, text: &str, error: &Error<Token>) -> usize {
        let start = trivia(text);
        let keyword = first_word(&text[start..]);
        self.error = Some(if ITEM_KEYWORDS.contains(&keyword) || keyword.is_empty() {
            self.explain(text, start, error)
        } else {
            let span = self.range(start, start + keyword.len());
            Diagnostic::unknown(span, "unknown kind of declaration", keyword, ITEM_KEYWORDS)
        });
        let mut lines = text[start..].match_indices('\n').map(|(at, _)| start + at + 1);
        lines.find(|&line| keyword_meant(first_word(&text[line..])).is_some()).unwrap_or(text.len())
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

    fn explain(&self, text: &str, start: usize, error: &Error<Token>) -> Diagnostic {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let at = at.max(start);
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
        let token = match (first_word(&text[at..]), text[at..].chars().next()) {
            ("", Some(c)) => &text[at..at + c.len_utf8()],
            (word, _) => word,
        };
        let found = match token {
            "" => "the end of the file".to_owned(),
            "\n" | "\r" => "the end of the line".to_owned(),
            token => format!("`{token}`"),
        };
        // A missing semicolon belongs to the line that lacks it, not to the one after.
        let before = code_end(&text[..at]);
        if expected.contains(&"`;`") && (token.is_empty() || text[before..at].contains('\n')) {
            return Diagnostic::new(
                self.range(before, before),
                format!("expected `;` before {found}"),
            );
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
        expr | unary | primary | reference | integer | sum | arg | alternative => "an expression",
        decimal => "a version such as `6.2`",
        template | string | path => "a string",
        dotted | name_text => "an intrinsic's name",
        asm | intrinsic | matches | computes | effects | unknown => "a clause",
        inst | rule | rule_kind => "a declaration",
        _ => return None,
    })
}
