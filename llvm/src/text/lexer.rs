//! A cursor over the text. The grammar always knows what may come next, so there are no tokens:
//! each method takes one piece and the white space after it.

use std::borrow::Cow;
use std::fmt;

use memchr::{memchr, memchr2, memmem};
use ptx_isel_runtime::{Error, Result};
use wide::u8x16;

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

const WORD: u8 = 1;
/// White space, or what may start a comment.
const SPACE: u8 = 2;

static CLASSES: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | b'-' => WORD,
            b' ' | b'\n' | b'\r' | b'\t' | b';' | b'/' => SPACE,
            _ => 0,
        };
        byte += 1;
    }
    table
};

#[inline(always)]
fn is_word(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == WORD
}

/// Looks at 16 bytes at once, which spares the branch that ends each word being mispredicted.
#[inline(always)]
fn word_length(text: &[u8]) -> usize {
    let mut length = 0;
    while let Some(&chunk) = text[length..].first_chunk::<16>() {
        let (bytes, all) = (u8x16::from_array(chunk), u8x16::splat);
        let within = |bytes: u8x16, first: u8, last: u8| {
            let distance = bytes - all(first);
            distance.min(all(last - first)).simd_eq(distance)
        };
        let words = within(bytes | all(0x20), b'a', b'z')
            | within(bytes, b'0', b'9')
            | within(bytes, b'-', b'.')
            | bytes.simd_eq(all(b'_'))
            | bytes.simd_eq(all(b'$'));
        let run = words.to_bitmask().trailing_ones() as usize;
        length += run;
        if run < 16 {
            return length;
        }
    }
    length + text[length..].iter().take_while(|&&byte| is_word(byte)).count()
}

/// The value and the length of up to seven digits, by arithmetic on all eight bytes at once.
#[inline(always)]
fn short_number(chunk: [u8; 8]) -> Option<(u64, usize)> {
    const EACH: u64 = u64::MAX / 0xFF;
    let digits = u64::from_le_bytes(chunk) ^ (EACH * b'0' as u64);
    let others = (digits | digits.wrapping_add(EACH * 6)) & (EACH * 0xF0);
    let length = others.trailing_zeros() / 8;
    if !(1..8).contains(&length) {
        return None;
    }
    let ones = digits << (64 - 8 * length);
    let pairs = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, length as usize))
}

#[inline(always)]
fn starts_piece(text: &[u8]) -> bool {
    text.first().is_some_and(|&byte| CLASSES[usize::from(byte)] != SPACE)
}

/// The end of a line and the indentation of the next, as LLVM prints them, is the quick case.
#[inline(never)]
fn skip_space(text: &[u8]) -> &[u8] {
    match text {
        [b'\n', b' ', b' ', rest @ ..] if starts_piece(rest) => rest,
        _ => skip_any_space(text),
    }
}

#[inline(never)]
fn skip_any_space(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            _ if let Some(rest) = text.strip_prefix(b"        ") => rest,
            [b' ' | b'\n' | b'\r' | b'\t', rest @ ..] => rest,
            [b';', ..] => &text[memchr2(b'\n', b'\r', text).unwrap_or(text.len())..],
            [b'/', b'*', rest @ ..] if let Some(end) = memmem::find(rest, b"*/") => {
                &rest[end + 2..]
            }
            _ => return text,
        };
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
        let text =
            self.rest.get(distance..).filter(|it| it.first().is_some_and(u8::is_ascii_digit))?;
        text.first_chunk().and_then(|&chunk| short_number(chunk)).or_else(|| long_number(text))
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

#[inline(never)]
fn long_number(text: &[u8]) -> Option<(u64, usize)> {
    let mut digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.try_fold((0u64, 0), |(number, length), digit| {
        Some((number.checked_mul(10)?.checked_add((digit - b'0').into())?, length + 1))
    })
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
    fn words_and_numbers_end_where_a_byte_at_a_time_would_end_them() {
        for (length, last) in (0..40).flat_map(|length| (0..=255).map(move |last| (length, last))) {
            let text = [&b"9081726354".repeat(4)[..length], &[last], &[b' '; 20]].concat();
            assert_eq!(word_length(&text), length + usize::from(is_word(last)));
            let end = length + usize::from(last.is_ascii_digit());
            let number = str::from_utf8(&text[..end]).unwrap().parse().ok();
            assert_eq!(Lexer { input: &text, rest: &text }.digits_at(0), number.zip(Some(end)));
        }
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
