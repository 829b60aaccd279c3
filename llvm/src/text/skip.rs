//! Passes over text without parsing it.

use memchr::{memchr, memchr2, memchr3, memrchr3};
use ptx_isel_runtime::{Error, Result};

use super::lexer::Lexer;

impl Lexer<'_> {
    /// Skips a string, a word, a bracketed group or one other byte.
    pub fn skip_piece(&mut self) -> Result<()> {
        match self.peek() {
            b'"' => self.raw_string().map(drop),
            b'(' | b'[' | b'{' => self.skip_group(),
            b'/' => Err(self.stray_slash()),
            _ if self.is_at_end() => Err(self.expected("more")),
            _ => {
                self.advance(self.word_at(0).len().max(1));
                Ok(())
            }
        }
    }

    #[cold]
    fn stray_slash(&self) -> Error {
        Error::new("expected a comment from `/*` to `*/`").at(self.offset())
    }

    /// Skips from an opening bracket to just after its partner, at the speed of `memchr`.
    pub fn skip_group(&mut self) -> Result<()> {
        let (open, close) = match self.peek() {
            b'[' => (b'[', b']'),
            b'{' => (b'{', b'}'),
            b'(' => (b'(', b')'),
            _ => return Err(self.expected("`(`")),
        };
        // Most metadata nodes hold no group, no string and no comment.
        let inside = &self.rest()[1..];
        if open == b'('
            && let Some(end) =
                memchr3(open, close, b'"', inside).filter(|&end| inside[end] == close)
            && memchr2(b';', b'/', &inside[..end]).is_none()
        {
            self.advance(end + 2);
            return Ok(());
        }
        let (start, mut depth, mut bracket) = (self.offset(), 0usize, self.offset());
        loop {
            if bracket < self.offset() {
                let Some(distance) = memchr3(open, close, b'"', self.rest()) else {
                    let [open, close] = [open, close].map(char::from);
                    return Err(
                        Error::new(format!("expected a `{close}` for this `{open}`")).at(start)
                    );
                };
                bracket = self.offset() + distance as u32;
            }
            // No string and no block comment starts in `before`, so a `;` there starts a comment.
            let before = &self.rest()[..(bracket - self.offset()) as usize];
            let before = &before[..memchr(b'/', before).unwrap_or(before.len())];
            if let Some(last) =
                memrchr3(b';', b'\n', b'\r', before).filter(|&last| before[last] == b';')
            {
                self.advance(last);
                continue;
            }
            self.advance(before.len());
            match self.peek() {
                _ if self.offset() > bracket => {}
                b'"' => drop(self.raw_string()?),
                b'/' => return Err(self.stray_slash()),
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
            "{ a ; }\r b }",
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
}
