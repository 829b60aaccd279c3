//! Evaluates constants to the bytes and the addresses that initialise a variable.

use ptx_isel_runtime::ir::{Address, Initializer, Relocation};
use ptx_isel_runtime::{Error, Result};
use ptx_isel_tables::{Op, Space, Type};

use super::constant::{Cast, Constant, Form, Operator};
use super::module::Context;
use super::types::{Step, Ty, Types};
use crate::limits::MAX_INITIALIZER_BYTES;

/// A scalar that is known when the module is loaded.
#[derive(Clone, Copy)]
enum Scalar {
    /// Zero-extended from its type, which has at most 64 bits.
    Number(u64),
    /// The low `bits` of an address, zero-extended.
    Address { address: Address, bits: u32, is_variable: bool },
}

pub struct Initializers<'m> {
    context: &'m Context<'m>,
    types: &'m Types,
    /// How many more bytes the module may spell out.
    budget: u64,
    current: Initializer,
}

impl<'m> Initializers<'m> {
    pub fn new(context: &'m Context<'m>, types: &'m Types) -> Self {
        Initializers { context, types, budget: MAX_INITIALIZER_BYTES, current: Default::default() }
    }

    pub fn evaluate(&mut self, constant: &Constant<'_>) -> Result<Option<Initializer>> {
        if matches!(constant.form, Form::Undef) {
            return Ok(None);
        }
        self.write(constant, 0)?;
        self.budget -= self.current.bytes.len() as u64;
        Ok(Some(std::mem::take(&mut self.current)))
    }

    /// Positions are in bits, as the lanes of a vector are packed.
    fn write(&mut self, constant: &Constant<'_>, position: u64) -> Result<()> {
        let (ty, leaf) = (constant.ty, self.types.lower(constant.ty));
        match &constant.form {
            Form::Zero | Form::Undef => {}
            Form::List(_) | Form::Splat(_) if leaf.is_vector() => {
                for lane in 0..leaf.lanes() {
                    let offset = lane * leaf.element().bits();
                    self.write(constant.lane(lane), position + u64::from(offset))?;
                }
            }
            Form::List(members) => {
                for (index, member) in (0..).zip(members) {
                    self.write(member, position + 8 * self.types.member(ty, index)?.offset)?;
                }
            }
            Form::String(bytes) => self.write_bytes(bytes, position / 8)?,
            &Form::Bits(bits) => {
                let extension = std::iter::repeat(((bits as i64) >> 63) as u64);
                self.write_words(std::iter::once(bits).chain(extension), leaf, position)?;
            }
            Form::Words(words) => self.write_words(words.iter().copied(), leaf, position)?,
            Form::Expression(Operator::Cast(Cast::Bits), operands)
                if matches!(ty, Ty::Value(_)) =>
            {
                let same_size = self.types.lower(operands[0].ty).bits() == leaf.bits();
                ensure!(same_size, "expected `bitcast` to keep the size");
                self.write(&operands[0], position)?;
            }
            _ => match self.fold(constant)? {
                Scalar::Number(number) => self.write_words([number], leaf, position)?,
                Scalar::Address { address, bits, .. } => {
                    let whole = bits.is_multiple_of(8) && position.is_multiple_of(8);
                    ensure!(whole, "an address in an initialiser must fill whole bytes");
                    let relocation = Relocation { offset: position / 8, size: bits / 8, address };
                    self.current.relocations.push(relocation);
                }
            },
        }
        Ok(())
    }

    fn write_words(
        &mut self,
        words: impl IntoIterator<Item = u64>,
        ty: Type,
        position: u64,
    ) -> Result<()> {
        for (done, word) in (0..ty.bits()).step_by(64).zip(words) {
            let word = u128::from(word & Type::int(ty.bits() - done).mask());
            let start = position + u64::from(done);
            self.write_bytes(&(word << (start % 8)).to_le_bytes(), start / 8)?;
        }
        Ok(())
    }

    fn write_bytes(&mut self, bytes: &[u8], offset: u64) -> Result<()> {
        let Some(last) = bytes.iter().rposition(|&byte| byte != 0) else { return Ok(()) };
        let end = offset + last as u64 + 1;
        ensure!(end <= self.budget, "initialisers may have at most {MAX_INITIALIZER_BYTES} bytes");
        let written = &mut self.current.bytes;
        written.resize(written.len().max(end as usize), 0);
        for (target, byte) in written[offset as usize..].iter_mut().zip(bytes) {
            *target |= byte;
        }
        Ok(())
    }

    fn fold(&self, constant: &Constant<'_>) -> Result<Scalar> {
        let ty = self.types.lower(constant.ty);
        let scalar = match &constant.form {
            _ if !ty.is_int() => return Err(unsupported()),
            Form::Zero | Form::Undef => Scalar::Number(0),
            &Form::Bits(bits) => Scalar::Number(bits),
            &Form::Global(id) => {
                let declared = self.context.entity(id).space;
                self.types.expect(Ty::pointer(declared), constant.ty)?;
                let (global, home) = self.context.address(id)?;
                let is_variable = home.is_some();
                let generic = is_variable && declared == Space::Generic;
                let address = Address { global, addend: 0, generic };
                Scalar::Address { address, bits: ty.bits(), is_variable }
            }
            Form::Expression(operator, operands) => match (*operator, &operands[..]) {
                (Operator::Cast(cast), [operand]) => self.fold_cast(cast, operand, constant.ty)?,
                (Operator::Binary(op, _), [a, b]) => binary(op, self.fold(a)?, self.fold(b)?, ty)?,
                (Operator::ElementPointer(element), [base, indices @ ..]) => {
                    let offset = Scalar::Number(self.offset(element, indices)?);
                    binary(Op::Add, self.fold(base)?, offset, ty)?
                }
                _ => return Err(unsupported()),
            },
            _ => return Err(unsupported()),
        };
        match scalar {
            Scalar::Number(_) if ty.bits() > 64 => Err(unsupported()),
            Scalar::Number(number) => Ok(Scalar::Number(number & ty.mask())),
            address => Ok(address),
        }
    }

    fn fold_cast(&self, cast: Cast, operand: &Constant<'_>, to: Ty) -> Result<Scalar> {
        let (from, width) = (self.types.lower(operand.ty), self.types.lower(to).bits());
        let keeps_low_bits = !matches!(cast, Cast::Number(op) if op != Op::Trunc && op != Op::Zext);
        match self.fold(operand)? {
            Scalar::Number(number) if cast == Cast::Number(Op::Sext) => {
                Ok(Scalar::Number(from.sign_extend(number) as u64))
            }
            Scalar::Address { address, bits, is_variable }
                if cast == Cast::AddressSpace && bits == from.bits() =>
            {
                let generic = is_variable && to == Ty::pointer(Space::Generic);
                Ok(Scalar::Address {
                    address: Address { generic, ..address },
                    bits: width,
                    is_variable,
                })
            }
            Scalar::Address { address, bits, is_variable } if keeps_low_bits => {
                Ok(Scalar::Address { address, bits: bits.min(width), is_variable })
            }
            Scalar::Number(number) if keeps_low_bits => Ok(Scalar::Number(number)),
            _ => Err(unsupported()),
        }
    }

    fn offset(&self, element: Ty, indices: &[Constant<'_>]) -> Result<u64> {
        let (mut offset, mut inside) = (0u64, None);
        for index in indices {
            let Scalar::Number(bits) = self.fold(index)? else { return Err(unsupported()) };
            let index = self.types.lower(index.ty).sign_extend(bits) as u64;
            let (ty, distance) = match Step::new(self.types, element, inside)? {
                Step::Stride(ty, stride) => (ty, stride.wrapping_mul(index)),
                Step::Field(structure) => {
                    self.types.member(structure, index).map(|field| (field.ty, field.offset))?
                }
            };
            (offset, inside) = (offset.wrapping_add(distance), Some(ty));
        }
        Ok(offset)
    }
}

fn binary(op: Op, a: Scalar, b: Scalar, ty: Type) -> Result<Scalar> {
    use Scalar::Number;
    Ok(match (op, a, b) {
        (Op::Add, Number(a), Number(b)) => Number(a.wrapping_add(b)),
        (Op::Sub, Number(a), Number(b)) => Number(a.wrapping_sub(b)),
        (Op::Mul, Number(a), Number(b)) => Number(a.wrapping_mul(b)),
        (Op::And, Number(a), Number(b)) => Number(a & b),
        (Op::Or, Number(a), Number(b)) => Number(a | b),
        (Op::Xor, Number(a), Number(b)) => Number(a ^ b),
        (Op::Shl, Number(a), Number(b)) => Number(a.wrapping_shl(b as u32)),
        (Op::Lshr, Number(a), Number(b)) => Number(a.wrapping_shr(b as u32)),
        (Op::Add, Number(_), _) => binary(op, b, a, ty)?,
        (Op::Sub, _, Number(b)) => binary(Op::Add, a, Number(b.wrapping_neg()), ty)?,
        (Op::Add, Scalar::Address { address, bits, is_variable }, Number(b))
            if bits == ty.bits() =>
        {
            let address =
                Address { addend: address.addend.wrapping_add(ty.sign_extend(b)), ..address };
            Scalar::Address { address, bits, is_variable }
        }
        (
            Op::Sub,
            Scalar::Address { address: a, bits, .. },
            Scalar::Address { address: b, bits: b_bits, .. },
        ) if (a.global, a.generic, bits, bits) == (b.global, b.generic, b_bits, ty.bits()) => {
            Number(a.addend.wrapping_sub(b.addend) as u64)
        }
        _ => return Err(unsupported()),
    })
}

fn unsupported() -> Error {
    Error::new("PTX cannot express this initialiser: expected numbers, or addresses plus numbers")
}
