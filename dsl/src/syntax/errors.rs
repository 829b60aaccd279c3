//! Syntax errors: what to say, and where to go on.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::{Ident, Lowering, Token};
use crate::diagnostic::Diagnostic;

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

/// Parsing and evaluation recurse, so this bounds the stack that they need.
pub const MAX_NESTING: usize = 32;

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn first_word(text: &str) -> &str {
    text.split(|c| !is_word(c)).next().unwrap_or_default()
}

/// The length of the space and the comments that `text` begins with.
fn trivia(text: &str) -> usize {
    let mut rest = text.trim_start();
    while rest.starts_with("//") {
        rest = rest[rest.find('\n').unwrap_or(rest.len())..].trim_start();
    }
    text.len() - rest.len()
}

pub(super) fn nested_too_deep(text: &str, lowering: &Lowering<'_>) -> Option<Diagnostic> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0usize);
    while at < bytes.len() {
        match bytes[at] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'/' if text[at..].starts_with("//") => at += trivia(&text[at..]) - 1,
            _ => {}
        }
        if depth > MAX_NESTING {
            let message = format!("brackets are nested more than {MAX_NESTING} deep");
            return Some(Diagnostic::new(lowering.range(at, at + 1), message));
        }
        at += 1;
    }
    None
}

impl Lowering<'_> {
    /// Reports an error in the item that `text` begins with. Gives the name that the item
    /// declares, if any, and where the next item begins.
    pub(super) fn recover(&mut self, text: &str, error: &Error<Token>) -> (Option<Ident>, usize) {
        let start = trivia(text);
        let keyword = first_word(&text[start..]);
        let after_keyword = start + keyword.len();
        let diagnostic = if ITEM_KEYWORDS.contains(&keyword) || keyword.is_empty() {
            self.explain(text, start, error)
        } else {
            let span = self.range(start, after_keyword);
            Diagnostic::unknown(span, "unknown kind of declaration", keyword, ITEM_KEYWORDS)
        };
        self.errors.push(diagnostic);

        let at = after_keyword + trivia(&text[after_keyword..]);
        let name = first_word(&text[at..]);
        let declares = matches!(keyword, "inst" | "predicate" | "table" | "def" | "operand");
        let name =
            declares.then(|| Ident { text: name.into(), span: self.range(at, at + name.len()) });
        let mut lines = text[start..].match_indices('\n').map(|(at, _)| start + at + 1);
        let next = lines.find(|&line| ITEM_KEYWORDS.contains(&first_word(&text[line..])));
        (name, next.unwrap_or(text.len()))
    }

    fn explain(&self, text: &str, start: usize, error: &Error<Token>) -> Diagnostic {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let at = at.max(start);
        let mut expected = Vec::new();
        if let ErrorVariant::ParsingError { positives, .. } = &error.variant {
            for description in positives.iter().filter_map(|&token| describe(token)) {
                if !expected.contains(&description) {
                    expected.push(description);
                }
            }
        }
        let token = match (first_word(&text[at..]), text[at..].chars().next()) {
            ("", Some(c)) => &text[at..at + c.len_utf8()],
            (word, _) => word,
        };
        let found = match token {
            "" => "the end of the file".to_owned(),
            "\n" | "\r" => "the end of the line".to_owned(),
            token => format!("`{}`", token.escape_default().to_string().replace("\\\"", "\"")),
        };
        let message = match expected.split_last() {
            None => format!("unexpected {found}"),
            Some((only, [])) => format!("expected {only}, found {found}"),
            Some((last, rest)) => format!("expected {} or {last}, found {found}", rest.join(", ")),
        };
        // A missing semicolon belongs to the line that lacks it, not to the one after.
        let before = text[..at].trim_end().len();
        if expected.contains(&"`;`") && text[before..at].contains('\n') {
            return Diagnostic::new(self.range(before, before), message);
        }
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
        asm | intrinsic | matches | effects | unknown => "a clause",
        inst | rule | rule_kind => "a declaration",
        _ => return None,
    })
}
