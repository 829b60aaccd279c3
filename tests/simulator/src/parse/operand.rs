//! Reads operands and the elements of initialisers.

use super::Parser;
use crate::Result;
use crate::float::Format;
use crate::program::Operand;

impl<'a> Parser<'a> {
    pub(super) fn operands(&mut self, end: &str) -> Result<Vec<Operand<'a>>> {
        self.separated(end, Self::operand)
    }

    pub(super) fn operand(&mut self) -> Result<Operand<'a>> {
        let first = self.term()?;
        if self.tokens.eat("|") {
            return Ok(Operand::List(vec![first, self.term()?]));
        }
        if !self.tokens.eat("+") && self.tokens.peek() != "-" {
            return Ok(first);
        }
        match self.term()? {
            Operand::Integer(offset) => Ok(Operand::Offset(first.into(), offset as i64)),
            _ => Err("an offset must be an integer".into()),
        }
    }

    fn term(&mut self) -> Result<Operand<'a>> {
        Ok(match self.tokens.take()? {
            "_" => Operand::Sink,
            "!" => Operand::Not(self.term()?.into()),
            "{" => Operand::List(self.operands("}")?),
            "(" => Operand::List(self.operands(")")?),
            "[" => Operand::Memory(self.enclosed("]")?),
            "generic" if self.tokens.eat("(") => Operand::Generic(self.enclosed(")")?),
            "-" => match self.term()? {
                Operand::Integer(value) => Operand::Integer(-value),
                Operand::Float(format, bits) => Operand::Float(format, bits ^ format.sign_bit()),
                _ => return Err("only a number can be negated".into()),
            },
            word if word.starts_with(|c: char| c.is_ascii_digit()) => match number(word) {
                Some(Operand::Integer(mask)) if self.tokens.eat("(") => {
                    Operand::Masked(mask as u64, self.enclosed(")")?)
                }
                number => number.ok_or_else(|| format!("`{word}` is not a number"))?,
            },
            name => self.named(name),
        })
    }

    fn enclosed(&mut self, end: &str) -> Result<Box<Operand<'a>>> {
        let operand = self.operand()?;
        self.tokens.expect(end).map(|()| operand.into())
    }

    fn named(&self, name: &'a str) -> Operand<'a> {
        let in_function = self.scopes.iter().rev().find_map(|scope| scope.get(name));
        match in_function.or_else(|| self.program.names.get(name)) {
            Some(meaning) => meaning.clone(),
            None if name.starts_with('%') || name == "WARP_SZ" => Operand::Special(name),
            None => Operand::Forward(name),
        }
    }
}

fn number(word: &str) -> Option<Operand<'static>> {
    let digits = |text: &str, radix| u64::from_str_radix(text.trim_end_matches('U'), radix).ok();
    let integer = |text, radix| Some(Operand::Integer(digits(text, radix)?.into()));
    let float = |format, text| Some(Operand::Float(format, digits(text, 16)?.into()));
    match word.split_at_checked(2) {
        Some(("0x" | "0X", rest)) => integer(rest, 16),
        Some(("0b" | "0B", rest)) => integer(rest, 2),
        Some(("0f" | "0F", rest)) if rest.len() == 8 => float(Format::Single, rest),
        Some(("0d" | "0D", rest)) if rest.len() == 16 => float(Format::Double, rest),
        _ if word.contains('.') => {
            Some(Operand::Float(Format::Double, word.parse::<f64>().ok()?.to_bits().into()))
        }
        _ => integer(word, if word.starts_with('0') { 8 } else { 10 }),
    }
}
