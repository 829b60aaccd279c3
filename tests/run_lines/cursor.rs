//! Reads a line from left to right.

use ptx_simulator::Result;

#[derive(Clone, Copy)]
pub struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Cursor<'a> {
        Cursor(text.trim_start())
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.0.strip_prefix(text).map(|rest| *self = Cursor::new(rest)).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(format!("expected `{text}` at `{}`", self.0)) }
    }

    pub fn expect_end(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(format!("`{}` is left over", self.0)) }
    }

    /// A name or a number, or nothing if punctuation is next.
    pub fn word(&mut self) -> &'a str {
        let rest = self.0.trim_start_matches(|c: char| c.is_alphanumeric() || "_$%.+-".contains(c));
        let word = &self.0[..self.0.len() - rest.len()];
        *self = Cursor::new(rest);
        word
    }

    pub fn count(&mut self) -> Result<usize> {
        let word = self.word();
        word.parse().map_err(|_| format!("expected a count at `{word}{}`", self.0))
    }

    /// The text before the next comma or closing parenthesis that is not nested.
    pub fn item(&mut self) -> &'a str {
        let mut depth = 0;
        let end = self.0.find(|c| {
            depth += i32::from("(<[{".contains(c)) - i32::from(")>]}".contains(c));
            depth < 0 || depth == 0 && c == ','
        });
        let item;
        (item, self.0) = self.0.split_at(end.unwrap_or(self.0.len()));
        item
    }
}
