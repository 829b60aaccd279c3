//! Loads and stores of any type and alignment, as the widest accesses that are legal.

use ptx_isel_tables::{Op, Type};
use smallvec::SmallVec;

use super::Legalizer;
use super::reinterpret::{Piece, Pieces};
use crate::Error;
use crate::ir::{Build, Inst, Value, Values};
use crate::optimize::is_legal_access;

/// The most elements and the most bytes that any vector access has.
const MAX_ELEMENTS: u32 = 8;
const MAX_BYTES: u32 = 32;

impl Legalizer<'_> {
    fn accessed_type(&self, access: Value) -> Type {
        self.func[if self.func[access].op == Op::Store { self.func.arg(access, 1) } else { access }]
            .ty
    }

    /// An access of a register type that has no pattern: a predicate, or an under-aligned one.
    pub(super) fn misfit_access(&mut self, value: Value) -> Option<Value> {
        let ty = self.accessed_type(value);
        (ty == Type::I1 || self.func[value].attrs.align() < ty.bytes()).then(|| self.access(value))
    }

    pub(super) fn access(&mut self, value: Value) -> Value {
        let (inst, address, ty) =
            (self.func[value], self.func.arg(value, 0), self.accessed_type(value));
        let size = ty.bytes();
        let is_atomic = inst.attrs.ordering().is_atomic();
        if is_atomic && let Err(error) = check_atomic(ty, inst.attrs.align()) {
            return self.fail(value, error);
        }
        let natural = match size {
            _ if !is_atomic => self.natural_unit(ty),
            16 => Type::B128,
            _ => Type::int(8 * size),
        };
        let mut pieces =
            if inst.op == Op::Store { self.pieces(self.func.arg(value, 1)) } else { Pieces::new() };
        let mut offset = 0;
        while offset < size {
            let attrs = inst.attrs.at_offset(offset.into());
            let room = attrs.align().min(1 << (size - offset).ilog2());
            let unit = if natural.bytes() <= room { natural } else { Type::int(8 * room.min(8)) };
            let count = self.widest(inst.attrs(attrs), unit, room);
            let (at, starts) = (
                self.offset(address, offset.into()),
                (0..count).map(|index| 8 * offset + index * unit.bits()),
            );
            if inst.op == Op::Store {
                let values = starts.map(|start| self.gather(&pieces, start, unit.bits(), unit));
                let args: Values = std::iter::once(at).chain(values).collect();
                self.emit(inst.attrs(attrs), &args);
            } else {
                let types: SmallVec<[Type; 8]> = smallvec::smallvec![unit; count as usize];
                let values = self.emit_many(inst.attrs(attrs), &[at], &types);
                if unit == Type::B128 {
                    return self.cast(Op::Bitcast, values[0], ty);
                }
                pieces.extend(values.iter().zip(starts).map(|(&value, start)| Piece {
                    value,
                    start,
                    len: unit.bits(),
                }));
            }
            offset += count * unit.bytes();
        }
        if inst.op == Op::Store { self.tuple(&[]) } else { self.gather(&pieces, 0, ty.bits(), ty) }
    }

    /// The register type that a value mostly consists of.
    fn natural_unit(&self, ty: Type) -> Type {
        let mut unit = ty;
        while let Some((part, _)) = self.layout(unit) {
            unit = part;
        }
        let lanes_fill_registers =
            ty.element().bits().is_power_of_two() && ty.element().bits() >= 8;
        if lanes_fill_registers && unit != Type::B128 { unit } else { Type::I64 }
    }

    /// How many elements one access can move, within `room` aligned bytes.
    fn widest(&mut self, access: Inst, unit: Type, room: u32) -> u32 {
        let mut count = (room.min(MAX_BYTES) / unit.bytes()).min(MAX_ELEMENTS);
        while count > 1 && !is_legal_access(self.cx, self.func, access, unit, count as usize) {
            count /= 2;
        }
        count
    }
}

/// An atomic access cannot be split.
pub(super) fn check_atomic(ty: Type, align: u32) -> Result<(), Error> {
    let size = ty.bytes();
    if !size.is_power_of_two() || size > 16 {
        Err(Error::new(format!("PTX has no atomic access of {size} bytes")))
    } else if align < size {
        Err(Error::new(format!(
            "an atomic access of {size} bytes must be aligned to {size}, not {align}"
        )))
    } else {
        Ok(())
    }
}
