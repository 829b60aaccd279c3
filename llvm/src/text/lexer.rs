//! A cursor over the text. The grammar always knows what may come next, so there are no tokens:
//! each method takes one piece and the white space after it.

use std::borrow::Cow;
use std::fmt;

use memchr::{memchr, memchr3, memmem, memrchr2};
use ptx_isel_runtime::{Error, Result};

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

static IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
        byte += 1;
    }
    table
};

/// It always rests on the first byte of something other than white space or a comment.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    input: &'a [u8],
    position: usize,
}

/// Moving.
impl<'a> Lexer<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
        let start = if input.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let mut lexer = Lexer { input, position: 0 };
        lexer.advance(start);
        lexer
    }

    /// The same text from an offset that [`Lexer::offset`] has given.
    pub fn at(self, offset: u32) -> Self {
        Lexer { position: offset as usize, ..self }
    }

    #[inline]
    pub fn offset(&self) -> u32 {
        self.position as u32
    }

    pub fn is_at_end(&self) -> bool {
        self.position >= self.input.len()
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.input[self.position..]
    }

    /// The next byte, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline]
    pub fn peek_at(&self, distance: usize) -> u8 {
        self.input.get(self.position + distance).copied().unwrap_or(0)
    }

    /// Takes `length` bytes.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.position += length;
        self.position += usize::from(self.peek() == b' ');
        if matches!(self.peek(), 0..=b' ' | b';' | b'/') {
            self.skip_space();
        }
    }

    fn skip_space(&mut self) {
        loop {
            let rest = self.rest();
            self.position += match rest {
                [b' ', b' ', b' ', b' ', b' ', b' ', b' ', b' ', ..] => 8,
                [b' ' | b'\n' | b'\r' | b'\t', ..] => 1,
                [b';', ..] => memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', comment @ ..] => match memmem::find(comment, b"*/") {
                    Some(length) => length + 4,
                    None => return,
                },
                _ => return,
            };
        }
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
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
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
    #[inline]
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
        let rest = self.input.get(self.position + distance..).unwrap_or_default();
        &rest[..rest.iter().position(|&byte| !IS_WORD[usize::from(byte)]).unwrap_or(rest.len())]
    }

    /// The keyword that comes next, without taking it; empty if there is none, or it is a label.
    #[inline]
    pub fn keyword(&self) -> &'a [u8] {
        let word = self.word_at(0);
        if self.peek_at(word.len()) == b':' { &[] } else { word }
    }

    /// Takes the next keyword if `meaning` knows it.
    #[inline]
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

    #[inline]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let found = self.rest().starts_with(keyword.as_bytes()) && {
            let after = self.peek_at(keyword.len());
            !IS_WORD[usize::from(after)] && after != b':'
        };
        if found {
            self.advance(keyword.len());
        }
        found
    }

    #[inline]
    pub fn expect_keyword(&mut self, keyword: &str) -> Result<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.expected_text(keyword.as_bytes())) }
    }
}

/// Numbers, strings and names.
impl<'a> Lexer<'a> {
    /// The value and the length of the digits that come after `distance` bytes.
    #[inline]
    pub fn digits_at(&self, distance: usize) -> Option<(u64, usize)> {
        let (mut number, mut length) = (0u64, 0);
        while let digit @ b'0'..=b'9' = self.peek_at(distance + length) {
            number = number.checked_mul(10)?.checked_add((digit - b'0').into())?;
            length += 1;
        }
        (length > 0).then_some((number, length))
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
    #[inline]
    pub fn name(&mut self) -> Result<Name<'a>> {
        self.position += 1;
        self.bare_name()
    }

    #[inline]
    pub fn bare_name(&mut self) -> Result<Name<'a>> {
        if let Some((number, length)) = self.digits_at(0)
            && !IS_WORD[usize::from(self.peek_at(length))]
        {
            let number = number.try_into().map_err(|_| self.expected("a smaller number"))?;
            self.advance(length);
            return Ok(Name::Number(number));
        }
        let word = self.word_at(0);
        if word.is_empty() {
            return match self.peek() {
                b'"' => self.string().map(Name::Text),
                _ => Err(self.expected("a name")),
            };
        }
        self.advance(word.len());
        Ok(Name::Text(word.into()))
    }

    /// Whether a name and a colon come next.
    pub fn is_at_label(&self) -> bool {
        let mut after = *self;
        after.bare_name().is_ok() && after.peek() == b':'
    }
}

/// Skipping.
impl Lexer<'_> {
    /// Skips a string, a word, a bracketed group or one other byte.
    pub fn skip_piece(&mut self) -> Result<()> {
        match self.peek() {
            b'"' => self.raw_string().map(drop),
            b'(' | b'[' | b'{' => self.skip_group(),
            _ if self.is_at_end() => Err(self.expected("more")),
            _ => {
                self.advance(self.word_at(0).len().max(1));
                Ok(())
            }
        }
    }

    /// Skips from an opening bracket to just after its partner, at the speed of `memchr`.
    pub fn skip_group(&mut self) -> Result<()> {
        let (open, close) = match self.peek() {
            b'[' => (b'[', b']'),
            b'{' => (b'{', b'}'),
            b'(' => (b'(', b')'),
            _ => return Err(self.expected("`(`")),
        };
        let (start, mut depth, mut bracket) = (self.offset(), 0usize, self.position);
        loop {
            if bracket < self.position {
                let Some(distance) = memchr3(open, close, b'"', self.rest()) else {
                    let [open, close] = [open, close].map(char::from);
                    return Err(
                        Error::new(format!("expected a `{close}` for this `{open}`")).at(start)
                    );
                };
                bracket = self.position + distance;
            }
            // No string and no block comment starts in `before`, so a `;` there starts a comment.
            let before = &self.input[self.position..bracket];
            let before = &before[..memchr(b'/', before).unwrap_or(before.len())];
            if let Some(last) = memrchr2(b';', b'\n', before).filter(|&last| before[last] == b';') {
                self.advance(last);
                continue;
            }
            self.advance(before.len());
            match self.peek() {
                _ if self.position > bracket => {}
                b'"' => drop(self.raw_string()?),
                byte => {
                    depth = depth + usize::from(byte == open) - usize::from(byte == close);
                    self.advance(1);
                    if depth == 0 {
                        return Ok(());
                    }
                }
            }
        }
    }
}

/// Decodes `\\` and `\XX`, and the line ends of a string that spans lines.
fn unescape(raw: &[u8]) -> Text<'_> {
    if memchr::memchr2(b'\\', b'\r', raw).is_none() {
        return Cow::Borrowed(raw);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let (mut decoded, mut rest) = (Vec::with_capacity(raw.len()), raw);
    loop {
        let (byte, length) = match *rest {
            [] => return Cow::Owned(decoded),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\\', high, low, ..] => match digit(high).zip(digit(low)) {
                Some((high, low)) => (high << 4 | low, 3),
                None => (b'\\', 1),
            },
            [byte, ..] => (byte, 1),
        };
        decoded.push(byte);
        rest = &rest[length..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_group(text: &str) -> Option<&str> {
        let mut lexer = Lexer::new(text.as_bytes());
        lexer.skip_group().ok().map(|()| &text[lexer.offset() as usize..])
    }

    #[test]
    fn brackets_in_strings_and_comments_do_not_count() {
        for body in [
            "{ ret void }",
            "{ ret {i32, {i8}} undef }",
            "{ asm \"}; {{\" \n}",
            "{ a ; } \" {\r\n b }",
            "{ a ; one ; two }\n; }\n}",
            "{ a /* } ; \" */ }",
            "{ a ; /* b / c }\n}",
            "{ a /* ; */}",
        ] {
            assert_eq!(after_group(&format!("{body} next }}")), Some("next }"), "{body}");
        }
        assert_eq!(after_group("{ ; }"), None);
        assert_eq!(after_group("{ \" }"), None);
    }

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
