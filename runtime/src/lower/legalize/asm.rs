//! Inline assembly: each operand is converted to the register that its constraint names.

use ptx_isel_tables::{Op, Type};
use smallvec::SmallVec;

use super::Legalizer;
use crate::ir::{Build, Value, Values};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    Output(Type),
    Input(Type),
    /// An input that is in the same register as this output.
    Tied(usize),
    Immediate,
    /// A register that holds an address, whichever its width.
    Address,
}

/// The constraints on the operands, without the clobbers.
pub fn constraints(text: &[u8]) -> impl Iterator<Item = Result<Constraint>> {
    let operands =
        text.split(|&byte| byte == b',').filter(|code| !code.is_empty() && code[0] != b'~');
    operands.map(|code| {
        let letters = &code[code.iter().take_while(|byte| b"=&%*".contains(byte)).count()..];
        let register = letters.iter().find_map(|letter| match letter {
            b'b' => Some(Type::I1),
            b'c' | b'h' => Some(Type::I16),
            b'r' => Some(Type::I32),
            b'f' => Some(Type::F32),
            b'l' | b'N' => Some(Type::I64),
            b'd' => Some(Type::F64),
            b'q' => Some(Type::B128),
            _ => None,
        });
        let tied = || str::from_utf8(letters).ok()?.parse().ok().map(Constraint::Tied);
        let is_direct = !code.contains(&b'*');
        match (register, letters) {
            (_, b"m") => Some(Constraint::Address),
            (Some(ty), _) if is_direct && code[0] == b'=' => Some(Constraint::Output(ty)),
            (Some(ty), _) if is_direct => Some(Constraint::Input(ty)),
            (_, b"n" | b"i" | b"s" | b"E" | b"F") => Some(Constraint::Immediate),
            _ => tied(),
        }
        .ok_or_else(|| {
            Error::new(format!("unknown constraint `{}` in inline assembly", code.escape_ascii()))
                .with_help("the constraints are b, c, h, r, f, l, d, q, n, i, m, and the number of an output")
        })
    })
}

impl Legalizer<'_> {
    pub(super) fn inline_asm(&mut self, value: Value) -> Value {
        self.convert_operands(value).unwrap_or_else(|error| self.fail(value, error))
    }

    fn convert_operands(&mut self, value: Value) -> Result<Value> {
        let inst = self.func[value];
        let all: SmallVec<[_; 16]> =
            constraints(&self.func.asms[inst.data as usize].constraints).collect::<Result<_>>()?;
        let output = |constraint: &Constraint| {
            if let Constraint::Output(ty) = constraint { Some(*ty) } else { None }
        };
        let outputs: SmallVec<[Type; 16]> = all.iter().filter_map(output).collect();
        let inputs = all.iter().filter(|constraint| output(constraint).is_none());
        if (outputs.len(), inputs.clone().count())
            != (self.func.result_count(value), self.func.args(value).len())
        {
            return Err(Error::new(
                "the constraints of this inline assembly do not match its operands",
            ));
        }

        let mut args = Values::from(self.func.args(value));
        for (arg, &constraint) in args.iter_mut().zip(inputs) {
            *arg = match constraint {
                Constraint::Input(ty) => self.convert(*arg, ty)?,
                Constraint::Tied(number) => match all.get(number).and_then(output) {
                    Some(ty) => self.convert(*arg, ty)?,
                    None => {
                        return Err(Error::new(format!(
                            "operand {number} of this inline assembly is not an output"
                        )));
                    }
                },
                Constraint::Immediate if !matches!(self.func[*arg].op, Op::Const | Op::Symbol) => {
                    return Err(Error::new(
                        "an operand with the constraint `n` or `i` must be a constant",
                    ));
                }
                Constraint::Address if !self.is_register(self.func[*arg].ty) => {
                    return Err(Error::new(
                        "an operand with the constraint `m` must be an address",
                    ));
                }
                _ => *arg,
            };
        }
        let new = self.func.create_many(inst, &args, &outputs);
        self.keep(new);
        let results = self.func.results(new).zip(self.func.results(value));
        let results: Values = results
            .map(|(new, old)| self.convert(new, self.func[old].ty))
            .collect::<Result<_>>()?;
        Ok(self.tuple(&results))
    }

    fn convert(&mut self, value: Value, ty: Type) -> Result<Value> {
        let own = self.func[value].ty;
        if own == Type::B128 || ty == Type::B128 {
            self.cx.unit.require("a 128-bit operand of inline assembly", 83, 70)?;
        }
        if own.bits() == ty.bits() {
            return Ok(self.cast(Op::Bitcast, value, ty));
        }
        if own.bits().max(ty.bits()) > 64 {
            return Err(Error::new(format!(
                "inline assembly cannot hold a {own} in a register for {ty}, or the reverse"
            )));
        }
        let bits = self.cast(Op::Bitcast, value, own.as_int());
        let resized = self.resize(bits, ty.as_int(), Op::Zext);
        Ok(self.cast(Op::Bitcast, resized, ty))
    }
}
