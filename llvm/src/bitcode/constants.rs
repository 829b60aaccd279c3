//! Decodes a constant, with those that it is made of.

use ptx_isel_runtime::{Error, Result};
use ptx_isel_tables::Type;

use super::budget::Budget;
use super::operators;
use super::record::{Record, signed, text};
use super::types::TypeTable;
use super::values::{Slot, Values};
use crate::limits::MAX_NESTING;
use crate::translate::body::Callee;
use crate::translate::constant::{Constant, Form, Operator};
use crate::translate::types::{Members, Ty, Types};

/// The kinds of record. Where LLVM changed a layout, it took a new code.
pub mod code {
    pub const SET_TYPE: u32 = 1;
    pub const NULL: u32 = 2;
    pub const UNDEF: u32 = 3;
    pub const INTEGER: u32 = 4;
    pub const WIDE_INTEGER: u32 = 5;
    pub const FLOAT: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const STRING: u32 = 8;
    pub const C_STRING: u32 = 9;
    pub const BINARY: u32 = 10;
    pub const CAST: u32 = 11;
    pub const PLAIN_GEP: u32 = 12;
    pub const SELECT: u32 = 13;
    pub const EXTRACT_ELEMENT: u32 = 14;
    pub const INSERT_ELEMENT: u32 = 15;
    pub const SHUFFLE: u32 = 16;
    pub const COMPARE: u32 = 17;
    pub const RESIZING_SHUFFLE: u32 = 19;
    pub const INBOUNDS_GEP: u32 = 20;
    pub const BLOCK_ADDRESS: u32 = 21;
    pub const DATA: u32 = 22;
    pub const ASM_WITH_DIALECT: u32 = 23;
    pub const GEP_WITH_MARKED_INDEX: u32 = 24;
    pub const UNARY: u32 = 25;
    pub const POISON: u32 = 26;
    pub const DSO_LOCAL_EQUIVALENT: u32 = 27;
    pub const ASM_WITH_UNWIND: u32 = 28;
    pub const NO_CFI: u32 = 29;
    pub const ASM_WITH_TYPE: u32 = 30;
    pub const GEP_WITH_RANGE: u32 = 31;
    pub const GEP: u32 = 32;
}

pub struct Decoder<'d> {
    pub table: &'d TypeTable,
    pub types: &'d Types,
    /// Those of the module, and those of the function if there is one.
    pub values: &'d [&'d Values],
    pub budget: &'d mut Budget,
}

impl<'d> Decoder<'d> {
    pub fn constant(&mut self, number: u64) -> Result<Constant<'static>> {
        self.nested(number, 0)
    }

    /// The assembly that a callee stands for, if it does.
    pub fn asm(&mut self, number: u64) -> Result<Option<Callee<'static>>> {
        let Some((values, Slot::Encoded(_, index))) = self.slot(number) else { return Ok(None) };
        let mut record = values.records.get(index);
        match record.code {
            code::ASM_WITH_TYPE => record.field().map(drop)?,
            code::ASM_WITH_DIALECT | code::ASM_WITH_UNWIND => {}
            _ => return Ok(None),
        }
        self.budget.spend_text(record.fields.len())?;
        let has_side_effects = record.field()? & 1 != 0;
        let (template, constraints) =
            (record.counted_text()?.into(), record.counted_text()?.into());
        Ok(Some(Callee::Asm { template, constraints, has_side_effects }))
    }

    fn slot(&self, number: u64) -> Option<(&'d Values, Slot)> {
        let number = number.try_into().ok()?;
        self.values.iter().find_map(|&values| Some((values, *values.get(number)?)))
    }

    fn nested(&mut self, number: u64, depth: u32) -> Result<Constant<'static>> {
        ensure!(depth <= MAX_NESTING, "constants may nest at most {MAX_NESTING} deep");
        match self.slot(number) {
            Some((_, Slot::Scalar(ty, bits))) => Ok(Constant { ty, form: Form::Bits(bits) }),
            Some((_, Slot::Global(ty, id))) => Ok(Constant { ty, form: Form::Global(id) }),
            Some((values, Slot::Encoded(ty, index))) => {
                let record = values.records.get(index);
                let form = self.form(ty, record, depth + 1);
                Ok(Constant { ty, form: form.map_err(|error| error.at(record.offset()))? })
            }
            _ => bail!("expected the value {number} to be a constant"),
        }
    }

    fn typed(&mut self, number: u64, ty: Ty, depth: u32) -> Result<Constant<'static>> {
        let constant = self.nested(number, depth)?;
        self.types.expect(constant.ty, ty).map(|()| constant)
    }

    fn form(&mut self, ty: Ty, mut record: Record<'_>, depth: u32) -> Result<Form<'static>> {
        match record.code {
            code::NULL => Ok(Form::Zero),
            code::UNDEF | code::POISON => Ok(Form::Undef),
            code::INTEGER | code::WIDE_INTEGER | code::FLOAT => self.number(ty, record),
            code::STRING | code::C_STRING | code::DATA => self.data(ty, record),
            code::AGGREGATE => {
                self.expect_length(ty, record.fields.len())?;
                self.budget.spend(record.fields.len())?;
                let members = (0..).zip(record.fields).map(|(index, &number)| {
                    let member = if ty.is_leaf() {
                        ty.with_lanes(0)
                    } else {
                        self.types.member(ty, index)?.ty
                    };
                    self.typed(number, member, depth)
                });
                members.collect::<Result<_>>().map(Form::List)
            }
            code::DSO_LOCAL_EQUIVALENT | code::NO_CFI => {
                let [_, global] = record.array()?;
                Ok(self.typed(global, ty, depth)?.form)
            }
            code::BLOCK_ADDRESS => bail!("PTX cannot take the address of a block"),
            _ => self.expression(ty, record, depth),
        }
    }

    fn mismatch(&self, ty: Ty) -> Error {
        Error::new(format!("expected a constant of the type `{}`", self.types.describe(ty)))
    }

    fn expect_length(&self, ty: Ty, length: usize) -> Result<()> {
        let has_members = ty.lanes() > 0 || self.types.members(ty).is_some();
        let fits = has_members && self.types.length(ty) == length as u64;
        if fits { Ok(()) } else { Err(self.mismatch(ty)) }
    }

    /// A number with the type of a vector stands for all its lanes.
    fn number(&mut self, ty: Ty, record: Record<'_>) -> Result<Form<'static>> {
        let Ty::Value(scalar) = ty.with_lanes(0) else { return Err(self.mismatch(ty)) };
        let length = scalar.bits().div_ceil(64) as usize;
        self.budget.spend_text(8 * length)?;
        let form = match (record.code, record.fields) {
            (code::INTEGER, &[field]) if scalar.is_int() => Form::Bits(signed(field) as u64),
            (code::WIDE_INTEGER, _) if scalar.is_int() => {
                let words = (0..length).map(|at| signed(record.get(at)) as u64);
                Form::from_words(words.collect(), scalar)
            }
            (code::FLOAT, &[low, high]) if scalar == Type::F128 => Form::Words(vec![low, high]),
            (code::FLOAT, &[bits]) if scalar.is_float() && length == 1 => Form::Bits(bits),
            _ => return Err(self.mismatch(ty)),
        };
        Ok(match ty.lanes() {
            0 => form,
            _ => Form::Splat(Constant { ty: Ty::Value(scalar), form }.into()),
        })
    }

    /// An array or a vector whose elements are the fields.
    fn data(&mut self, ty: Ty, record: Record<'_>) -> Result<Form<'static>> {
        let length = record.fields.len() + usize::from(record.code == code::C_STRING);
        self.expect_length(ty, length)?;
        let element = match self.types.members(ty) {
            Some(Members::Array { element: Ty::Value(Type::I8), .. }) => {
                self.budget.spend_text(length)?;
                let mut bytes = text(record.fields);
                bytes.resize(length, 0);
                return Ok(Form::String(bytes.into()));
            }
            Some(&Members::Array { element, .. }) => element,
            _ => ty.with_lanes(0),
        };
        if !matches!(element, Ty::Value(scalar) if !scalar.is_vector() && scalar.bits() <= 64) {
            return Err(self.mismatch(ty));
        }
        self.budget.spend(length)?;
        let member = |at| Constant { ty: element, form: Form::Bits(record.get(at)) };
        if ty.is_leaf() && (1..length).all(|at| record.get(at) == record.get(0)) {
            return Ok(Form::Splat(member(0).into()));
        }
        Ok(Form::List((0..length).map(member).collect()))
    }

    fn expression(&mut self, ty: Ty, mut record: Record<'_>, depth: u32) -> Result<Form<'static>> {
        // Operands know their types, so the fields that repeat them are passed over.
        let (operator, operands) = match (record.code, record.fields) {
            (code::CAST, &[cast, _, a]) => (Operator::Cast(operators::cast(cast, 0)?.0), vec![a]),
            (code::UNARY, &[0, a, ..]) => (Operator::Fneg, vec![a]),
            (code::BINARY, &[op, a, b, ..]) => {
                let (op, flags) = operators::binary(op, ty, record.get(3))?;
                (Operator::Binary(op, flags), vec![a, b])
            }
            (code::COMPARE, &[_, a, b, cmp]) => (operators::comparison(cmp)?, vec![a, b]),
            (code::SELECT, &[test, a, b]) => (Operator::Select, vec![test, a, b]),
            (code::EXTRACT_ELEMENT, &[_, a, _, at]) => (Operator::ExtractElement, vec![a, at]),
            (code::INSERT_ELEMENT, &[a, b, _, at]) => (Operator::InsertElement, vec![a, b, at]),
            (code::SHUFFLE, &[a, b, mask]) | (code::RESIZING_SHUFFLE, &[_, a, b, mask]) => {
                (Operator::Shuffle, vec![a, b, mask])
            }
            (code::PLAIN_GEP | code::INBOUNDS_GEP, &[source, ..]) => {
                self.element_pointer(source, &record.fields[1..])?
            }
            (code::GEP | code::GEP_WITH_MARKED_INDEX, &[source, _flags, ..]) => {
                self.element_pointer(source, &record.fields[2..])?
            }
            (code::GEP_WITH_RANGE, _) => {
                let [source, _flags, bits] = record.array()?;
                record.skip_range(bits)?;
                self.element_pointer(source, record.fields)?
            }
            (code, _) => {
                bail!("a constant has the unknown code {code}, or the wrong fields for it")
            }
        };
        self.budget.spend(operands.len())?;
        let operands = operands.into_iter().map(|number| self.nested(number, depth));
        Ok(Form::Expression(operator, operands.collect::<Result<_>>()?))
    }

    fn element_pointer(&self, source: u64, operands: &[u64]) -> Result<(Operator, Vec<u64>)> {
        let (pairs @ [_, ..], []) = operands.as_chunks() else {
            bail!("expected a type and a value for each operand of `getelementptr`");
        };
        let operands = pairs.iter().map(|&[_, value]| value).collect();
        Ok((Operator::ElementPointer(self.table.get(source)?), operands))
    }
}
