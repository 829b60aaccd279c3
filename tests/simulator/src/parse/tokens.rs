//! PTX text as a stream of words and punctuation.

use crate::Result;

pub struct Tokens<'a> {
    /// Each token and its line, the last first.
    reversed: Vec<(&'a str, usize)>,
    /// The line of the token that was taken last.
    pub line: usize,
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_$%.".contains(c)
}

/// The length of the token, comment or space that `text` starts with.
fn first_length(text: &str) -> usize {
    let through = |start: usize, end: &str| {
        text[start..].find(end).map_or(text.len(), |at| start + at + end.len())
    };
    match text.as_bytes() {
        [b'/', b'/', ..] => through(2, "\n"),
        [b'/', b'*', ..] => through(2, "*/"),
        [b'"', ..] => through(1, "\""),
        _ if text.starts_with(is_in_word) => {
            let mut rest = text.trim_start_matches(is_in_word);
            while let Some(more) = rest.strip_prefix("::") {
                rest = more.trim_start_matches(is_in_word);
            }
            text.len() - rest.len()
        }
        _ => text.chars().next().map_or(0, char::len_utf8),
    }
}

impl<'a> Tokens<'a> {
    pub fn new(mut text: &'a str) -> Tokens<'a> {
        let (mut reversed, mut line) = (Vec::new(), 1);
        while !text.is_empty() {
            let token;
            (token, text) = text.split_at(first_length(text));
            if !(token.trim().is_empty() || token.starts_with("//") || token.starts_with("/*")) {
                reversed.push((token, line));
            }
            line += token.matches('\n').count();
        }
        reversed.reverse();
        Tokens { reversed, line: 1 }
    }

    /// The next token, which is empty at the end.
    pub fn peek(&self) -> &'a str {
        self.reversed.last().map_or("", |&(token, _)| token)
    }

    pub fn take(&mut self) -> Result<&'a str> {
        let token;
        (token, self.line) = self.reversed.pop().ok_or("the text ends too soon")?;
        Ok(token)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.take().is_ok()
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        match self.take()? {
            found if found == token => Ok(()),
            found => Err(format!("expected `{token}` but found `{found}`")),
        }
    }

    pub fn count(&mut self) -> Result<usize> {
        let token = self.take()?;
        token.parse().map_err(|_| format!("expected a count but found `{token}`"))
    }

    pub fn skip_through(&mut self, end: &str) -> Result<()> {
        while self.take()? != end {}
        Ok(())
    }

    pub fn skip_line(&mut self) {
        while self.reversed.pop_if(|(_, line)| *line == self.line).is_some() {}
    }
}
