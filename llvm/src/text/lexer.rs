//! A cursor over the text. The grammar always knows what may come next, so there are no tokens:
//! each method takes one piece and the white space after it.

use std::borrow::Cow;
use std::fmt;

use memchr::{memchr, memchr2};
use ptx_isel_runtime::{Error, Result};

use super::scan::{digits, is_word, skip_space, starts_piece, word_length};
use crate::translate::{Text, show};

/// What follows a sigil such as `%`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name<'a> {
    Number(u32),
    Text(Text<'a>),
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Number(number) => number.fmt(f),
            Name::Text(text) => f.write_str(&show(text)),
        }
    }
}

/// It always rests on the first byte of something other than white space or a comment.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    input: &'a [u8],
    /// The end of `input`.
    rest: &'a [u8],
}

/// Moving.
impl<'a> Lexer<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        let text = input.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(input);
        Lexer { input, rest: skip_space(text) }
    }

    /// The same text from an offset that [`Lexer::offset`] has given.
    pub fn at(self, offset: u32) -> Self {
        Lexer { rest: &self.input[offset as usize..], ..self }
    }

    #[inline]
    pub fn offset(&self) -> u32 {
        (self.input.len() - self.rest.len()) as u32
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The next byte, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline]
    pub fn peek_at(&self, distance: usize) -> u8 {
        self.rest.get(distance).copied().unwrap_or(0)
    }

    /// Takes `length` bytes.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        self.rest = match &self.rest[length..] {
            [b' ', rest @ ..] if starts_piece(rest) => rest,
            rest if starts_piece(rest) => rest,
            rest => skip_space(rest),
        };
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let sigil = usize::from(matches!(self.peek(), b'%' | b'@' | b'!' | b'#'));
        let first = self.rest().utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let length = (sigil + self.word_at(sigil).len()).max(first.map_or(1, char::len_utf8));
        let message = match self.rest().get(..length) {
            Some(found) => format!("expected {what}, found `{}`", show(found)),
            None => format!("expected {what}, found the end of the file"),
        };
        Error::new(message).at(self.offset())
    }
}

/// Punctuation and words.
impl<'a> Lexer<'a> {
    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_text(&[byte])) }
    }

    #[cold]
    fn expected_text(&self, text: &[u8]) -> Error {
        self.expected(&format!("`{}`", show(text)))
    }

    /// Steps through a list that ends with `close`, and says whether another item follows.
    #[inline]
    pub fn next_item(&mut self, is_first: bool, close: u8) -> Result<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_first || self.eat(b',') {
            Ok(true)
        } else {
            Err(self.expected(&format!("`,` or `{}`", char::from(close))))
        }
    }

    /// Takes a comma, unless metadata follows it.
    #[inline(always)]
    pub fn eat_operand_comma(&mut self) -> bool {
        let mut after = *self;
        let found = after.eat(b',') && after.peek() != b'!';
        if found {
            *self = after;
        }
        found
    }

    #[inline]
    pub fn word_at(&self, distance: usize) -> &'a [u8] {
        let rest = self.rest.get(distance..).unwrap_or_default();
        &rest[..word_length(rest)]
    }

    #[inline(always)]
    pub fn is_word_at(&self, distance: usize) -> bool {
        is_word(self.peek_at(distance))
    }

    /// The keyword that comes next, without taking it; empty if there is none, or it is a label.
    #[inline]
    pub fn keyword(&self) -> &'a [u8] {
        let word = self.word_at(0);
        if self.peek_at(word.len()) == b':' { &[] } else { word }
    }

    /// Takes the next keyword if `meaning` knows it.
    #[inline(always)]
    pub fn eat_known<T>(&mut self, meaning: impl FnOnce(&'a [u8]) -> Option<T>) -> Option<T> {
        let word = self.keyword();
        let known = meaning(word)?;
        self.advance(word.len());
        Some(known)
    }

    /// Takes the name of one of the IR's enumerators, which are spelt as in LLVM.
    pub fn enumerator<T>(&mut self, what: &str, from_name: fn(&str) -> Option<T>) -> Result<T> {
        self.eat_known(|word| from_name(std::str::from_utf8(word).ok()?))
            .ok_or_else(|| self.expected(what))
    }

    #[inline(always)]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let found = self.rest().starts_with(keyword.as_bytes()) && {
            let after = self.peek_at(keyword.len());
            !is_word(after) && after != b':'
        };
        if found {
            self.advance(keyword.len());
        }
        found
    }

    #[inline(always)]
    pub fn expect_keyword(&mut self, keyword: &str) -> Result<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.expected_text(keyword.as_bytes())) }
    }
}

/// Numbers, strings and names.
impl<'a> Lexer<'a> {
    /// The value and the length of the digits that come after `distance` bytes.
    #[inline(always)]
    pub fn digits_at(&self, distance: usize) -> Option<(u64, usize)> {
        digits(self.rest.get(distance..)?)
    }

    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        let (number, length) = self.digits_at(0).ok_or_else(|| self.expected("a number"))?;
        self.advance(length);
        Ok(number)
    }

    pub fn parenthesized_number(&mut self) -> Result<u64> {
        self.expect(b'(')?;
        let number = self.number()?;
        self.expect(b')')?;
        Ok(number)
    }

    /// What is between the next two quotes, undecoded.
    pub fn raw_string(&mut self) -> Result<&'a [u8]> {
        let [b'"', rest @ ..] = self.rest() else { return Err(self.expected("a string")) };
        let Some(length) = memchr(b'"', rest) else {
            return Err(Error::new("expected a `\"` to end this string").at(self.offset()));
        };
        self.advance(length + 2);
        Ok(&rest[..length])
    }

    pub fn string(&mut self) -> Result<Text<'a>> {
        self.raw_string().map(unescape)
    }

    /// Takes a sigil, which the caller has seen, and the name after it.
    #[inline(always)]
    pub fn name(&mut self) -> Result<Name<'a>> {
        self.rest = self.rest.get(1..).unwrap_or_default();
        self.bare_name()
    }

    #[inline(always)]
    pub fn bare_name(&mut self) -> Result<Name<'a>> {
        match self.eat_numeric_name(0) {
            Some(number) => Ok(Name::Number(number)),
            None => self.textual_name().map(Name::Text),
        }
    }

    /// Takes a sigil of `distance` bytes and the name after it, if that is a number.
    #[inline(always)]
    pub fn eat_numeric_name(&mut self, distance: usize) -> Option<u32> {
        let (number, length) = self.digits_at(distance)?;
        let number =
            number.try_into().ok().filter(|_| !is_word(self.peek_at(distance + length)))?;
        self.advance(distance + length);
        Some(number)
    }

    fn textual_name(&mut self) -> Result<Text<'a>> {
        match self.word_at(0) {
            [] if self.peek() == b'"' => self.string(),
            [] => Err(self.expected("a name")),
            word => {
                self.advance(word.len());
                Ok(word.into())
            }
        }
    }

    /// Whether a name and a colon come next.
    pub fn is_at_label(&self) -> bool {
        let mut after = *self;
        after.bare_name().is_ok() && after.peek() == b':'
    }
}

/// Decodes `\\` and `\XX`, and the line ends of a string that spans lines.
fn unescape(raw: &[u8]) -> Text<'_> {
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let (mut decoded, mut rest) = (Vec::new(), raw);
    while let Some(plain) = memchr2(b'\\', b'\r', rest) {
        let (byte, length) = match rest[plain..] {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\\', high, low, ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                (high << 4 | low, 3)
            }
            _ => (rest[plain], 1),
        };
        decoded.reserve(rest.len());
        decoded.extend_from_slice(&rest[..plain]);
        decoded.push(byte);
        rest = &rest[plain + length..];
    }
    if decoded.is_empty() {
        return Cow::Borrowed(raw);
    }
    decoded.extend_from_slice(rest);
    Cow::Owned(decoded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_numbers_words_or_strings() {
        let mut lexer = Lexer::new("\u{FEFF}%12 %1a %\"12\" %\"a\\5C\\\\\\zé\"".as_bytes());
        assert_eq!(lexer.name(), Ok(Name::Number(12)));
        for text in ["1a", "12", "a\\\\\\zé"] {
            assert_eq!(lexer.name(), Ok(Name::Text(text.as_bytes().into())));
        }
        assert!(lexer.is_at_end());
    }
}
