//! The numbering of values: globals and the module's constants, then a function's parameters,
//! constants and instructions.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::GlobalId;
use ptx_isel_tables::Type;

use super::constants::code;
use super::record::{Records, signed};
use super::stream::Cursor;
use super::types::TypeTable;
use crate::limits::MAX_NESTING;
use crate::translate::body::Operand;
use crate::translate::metadata::Item;
use crate::translate::types::Ty;

/// What a value's number stands for.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    /// A parameter or a result, or the placeholder of one that is yet to come.
    Local(Operand),
    /// A constant as in [`Form::Bits`](crate::translate::constant::Form).
    Scalar(Ty, u64),
    Global(Ty, GlobalId),
    /// Any other constant, by its place in [`Values::records`]. It is decoded at each use.
    Encoded(Ty, usize),
    /// It is yet to be used or defined.
    Vacant,
}

/// The values of a module, or those that a function adds.
#[derive(Debug, Default)]
pub struct Values {
    /// The number of the first slot.
    pub first: u32,
    pub slots: Vec<Slot>,
    pub records: Records,
}

impl Values {
    pub fn end(&self) -> u32 {
        self.first + self.slots.len() as u32
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<&Slot> {
        self.slots.get(number.wrapping_sub(self.first) as usize)
    }

    /// A constant as an operand of metadata.
    pub fn item(&self, mut number: u32) -> Item<'static> {
        for _ in 0..MAX_NESTING {
            let record = match self.get(number) {
                Some(&Slot::Global(_, id)) => return Item::Global(id),
                Some(&Slot::Scalar(Ty::Value(ty), bits)) if ty.is_int() => {
                    return Item::Int(bits as i64);
                }
                Some(&Slot::Encoded(_, index)) => self.records.get(index),
                _ => break,
            };
            match (record.code, record.fields) {
                (code::WIDE_INTEGER, &[low, ..]) => return Item::Int(signed(low)),
                (code::CAST, &[_, _, operand]) => number = operand as u32,
                _ => break,
            }
        }
        Item::Other
    }

    /// Adds a block of constants.
    pub fn read(&mut self, mut cursor: Cursor<'_>, types: &TypeTable) -> Result<()> {
        let mut ty = Ty::Value(Type::I32);
        while cursor.next_record(&mut self.records)? {
            let record = self.records.last();
            let bits = match (record.code, ty, record.fields) {
                (code::SET_TYPE, _, &[number]) => {
                    ty = types.get(number).map_err(|error| error.at(record.offset()))?;
                    self.records.pop();
                    continue;
                }
                (code::NULL, ..) if ty.is_leaf() && ty.lanes() == 0 => 0,
                (code::INTEGER, Ty::BOOL, &[field]) => signed(field) as u64 & 1,
                (code::INTEGER, Ty::Value(ty), &[field]) if ty.is_int() => signed(field) as u64,
                (code::FLOAT, Ty::Value(ty), &[bits]) if ty.is_float() && ty.bits() <= 64 => bits,
                _ => {
                    self.slots.push(Slot::Encoded(ty, self.records.len() - 1));
                    continue;
                }
            };
            self.slots.push(Slot::Scalar(ty, bits));
            self.records.pop();
        }
        Ok(())
    }
}
