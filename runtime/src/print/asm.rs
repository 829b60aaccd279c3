//! Inline assembly, with its operands filled in.

use super::function::Body;
use super::text::put;
use crate::machine::Operand;
use crate::{Error, Result};

impl Body<'_> {
    pub(super) fn inline_asm(&mut self, index: u32, operands: &[Operand]) -> Result<()> {
        let mut rest = &self.func.asms[index as usize].template[..];
        self.asm_count += 1;
        put!(self.out, "\t");
        while let Some(dollar) = rest.iter().position(|&byte| byte == b'$') {
            put!(self.out, &rest[..dollar]);
            let after = &rest[dollar + 1..];
            let digits = after.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let closing = || after.iter().position(|&byte| byte == b'}');
            let len = match after.first() {
                Some(b'0'..=b'9') => self.reference(&after[..digits], operands).map(|()| digits)?,
                Some(b'{') if let Some(end) = closing() => {
                    self.reference(&after[1..end], operands).map(|()| end + 1)?
                }
                Some(b'$') => {
                    put!(self.out, "$");
                    1
                }
                // LLVM's spellings of the characters that delimit dialects elsewhere.
                Some(escaped @ (b'(' | b')' | b'|')) => {
                    put!(
                        self.out,
                        if *escaped == b'(' {
                            "{"
                        } else if *escaped == b')' {
                            "}"
                        } else {
                            "|"
                        }
                    );
                    1
                }
                _ => {
                    return Err(Error::new("a stray `$` in inline assembly")
                        .with_help("write `$$` for a dollar sign"));
                }
            };
            rest = &after[len..];
        }
        put!(self.out, rest, "\n");
        Ok(())
    }

    /// `0`, `0:r` or `:uid`
    fn reference(&mut self, text: &[u8], operands: &[Operand]) -> Result<()> {
        let invalid = || {
            Error::new(format!(
                "`${{{}}}` names no operand of this inline assembly",
                text.escape_ascii()
            ))
        };
        let (number, modifier) =
            text.split_at(text.iter().position(|&byte| byte == b':').unwrap_or(text.len()));
        let at = str::from_utf8(number)
            .ok()
            .and_then(|number| number.parse().ok())
            .filter(|&at| at < operands.len());
        match (at, modifier) {
            (None, b":uid") => put!(self.out, self.cx.id.0, "_", self.asm_count),
            (None, b":comment") => put!(self.out, "//"),
            (None, b":private") => put!(self.out, "$L__"),
            (Some(at), b"" | b":r" | b":c" | b":a") => self.operand(operands, at),
            (Some(at), b":n") if let Some(number) = operands[at].immediate() => {
                put!(self.out, number.wrapping_neg());
            }
            _ => return Err(invalid()),
        }
        Ok(())
    }
}
