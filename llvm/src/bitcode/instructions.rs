//! The records of instructions other than calls.
//!
//! Operands are made in the order that LLVM's text lists them, whatever their order here, so that
//! both forms of a function give the same IR.

use ptx_isel_runtime::Result;
use ptx_isel_tables::{Op, Ordering, Scope, Type};
use smallvec::SmallVec;

use super::body::{Reader, Use};
use super::operators::{self, fast_math};
use super::record::{Record, lookup, optional_alignment, signed};
use super::values::Slot;
use crate::translate::body::{Access, Operand, scope};
use crate::translate::constant::Operator;
use crate::translate::types::{Ty, address_space};

const BINARY: u32 = 2;
const CAST: u32 = 3;
const EXTRACT_ELEMENT: u32 = 6;
const INSERT_ELEMENT: u32 = 7;
const SHUFFLE: u32 = 8;
const RETURN: u32 = 10;
const BRANCH: u32 = 11;
const SWITCH: u32 = 12;
const INVOKE: u32 = 13;
const UNREACHABLE: u32 = 15;
const PHI: u32 = 16;
const ALLOCA: u32 = 19;
const LOAD: u32 = 20;
const VA_ARG: u32 = 23;
const EXTRACT_VALUE: u32 = 26;
const INSERT_VALUE: u32 = 27;
const COMPARE: u32 = 28;
const SELECT: u32 = 29;
const INDIRECT_BRANCH: u32 = 31;
const CALL: u32 = 34;
const FENCE: u32 = 36;
/// Until LLVM 13.
const UNTYPED_ATOMIC_RMW: u32 = 38;
const RESUME: u32 = 39;
const ATOMIC_LOAD: u32 = 41;
const ELEMENT_POINTER: u32 = 43;
const STORE: u32 = 44;
const ATOMIC_STORE: u32 = 45;
const COMPARE_EXCHANGE: u32 = 46;
const LANDING_PAD: u32 = 47;
const CLEANUP_RETURN: u32 = 48;
const CATCH_SWITCH: u32 = 52;
const UNARY: u32 = 56;
const CALL_BRANCH: u32 = 57;
const FREEZE: u32 = 58;
const ATOMIC_RMW: u32 = 59;

impl Reader<'_, '_> {
    #[inline]
    pub(super) fn instruction(&mut self, mut record: Record<'_>) -> Result<Operand> {
        self.builder().begin_instruction(record.offset(), record.code == PHI)?;
        let (record, done) = (&mut record, |()| Operand::VOID);
        match record.code {
            BINARY => {
                let (a, b) = self.two_of_a_type(record)?;
                let (op, flags) = operators::binary(record.field()?, a.ty, record.get(0))?;
                self.builder().binary(op, flags, a, b)
            }
            CAST => {
                let (value, to) = (self.typed_value(record)?, self.ty(record)?);
                let (cast, flags) = operators::cast(record.field()?, record.get(0))?;
                self.builder().cast(cast, flags, value, to)
            }
            COMPARE => {
                let (a, b) = self.two_of_a_type(record)?;
                match operators::comparison(record.field()?)? {
                    Operator::Icmp(cmp) => self.builder().icmp(cmp, a, b),
                    Operator::Fcmp(cmp) => self.builder().fcmp(cmp, fast_math(record.get(0)), a, b),
                    _ => bail!("expected a predicate"),
                }
            }
            SELECT => {
                let (a, b) = (self.typed_use(record)?, record.field()?);
                let (test, a) = (self.typed_value(record)?, self.operand(a)?);
                let b = self.value(b, a.ty)?;
                self.builder().select(fast_math(record.get(0)), [test, a, b])
            }
            ELEMENT_POINTER => {
                let flags = operators::element_pointer_flags(record.field()?);
                let (source, base) = (self.ty(record)?, self.typed_value(record)?);
                let mut indices = SmallVec::<[_; 8]>::new();
                while !record.fields.is_empty() {
                    indices.push(self.typed_value(record)?);
                }
                self.builder().element_pointer(source, flags, base, &indices)
            }
            LOAD | ATOMIC_LOAD => {
                let (pointer, ty) = (self.typed_value(record)?, self.ty(record)?);
                let access = self.access(record, record.code == ATOMIC_LOAD)?;
                self.builder().load(ty, pointer, access)
            }
            STORE | ATOMIC_STORE => {
                let (pointer, value) = (self.typed_use(record)?, self.typed_value(record)?);
                let pointer = self.operand(pointer)?;
                let access = self.access(record, record.code == ATOMIC_STORE)?;
                self.builder().store(value, pointer, access).map(done)
            }
            BRANCH => self.branch(record).map(done),
            PHI => self.phi(record),
            CALL => self.call(record),
            _ => self.rare_instruction(record),
        }
    }

    #[inline(never)]
    fn rare_instruction(&mut self, record: &mut Record<'_>) -> Result<Operand> {
        let done = |()| Operand::VOID;
        match record.code {
            UNARY => {
                let value = self.typed_value(record)?;
                ensure!(record.field()? == 0, "expected `fneg`");
                self.builder().unary(Op::Fneg, fast_math(record.get(0)), value)
            }
            FREEZE => self.typed_value(record).map(|value| self.builder().freeze(value)),
            EXTRACT_VALUE => {
                let aggregate = self.typed_value(record)?;
                self.builder().extract_value(aggregate, record.fields)
            }
            INSERT_VALUE => {
                let (aggregate, member) = (self.typed_value(record)?, self.typed_value(record)?);
                self.builder().insert_value(aggregate, member, record.fields)
            }
            EXTRACT_ELEMENT => {
                let (vector, index) = (self.typed_value(record)?, self.typed_value(record)?);
                self.builder().extract_element(vector, index)
            }
            INSERT_ELEMENT => {
                let vector = self.typed_value(record)?;
                let lane = self.value(record.field()?, vector.ty.with_lanes(0))?;
                let index = self.typed_value(record)?;
                self.builder().insert_element([vector, lane, index])
            }
            SHUFFLE => {
                let (a, b) = self.two_of_a_type(record)?;
                let mask = self.constant(self.absolute(record.field()?).into())?;
                self.builder().shuffle(a, b, &mask)
            }
            ALLOCA => self.alloca(record),
            ATOMIC_RMW | UNTYPED_ATOMIC_RMW => self.atomic_rmw(record),
            COMPARE_EXCHANGE => self.compare_exchange(record),
            FENCE => {
                let (ordering, scope) = self.atomicity(record)?;
                self.builder().fence(ordering, scope).map(done)
            }
            VA_ARG => {
                let pointer = self.ty(record)?;
                let (list, ty) = (self.value(record.field()?, pointer)?, self.ty(record)?);
                self.builder().va_arg(list, ty)
            }
            RETURN => {
                let is_void = record.fields.is_empty();
                let result = if is_void { Operand::VOID } else { self.typed_value(record)? };
                self.builder().ret(result).map(done)
            }
            SWITCH => self.switch(record).map(done),
            UNREACHABLE => self.builder().unreachable().map(done),
            INVOKE => self.invoke(record),
            LANDING_PAD => self.ty(record).and_then(|ty| self.builder().undef(ty)),
            // Only a landing pad leads here, and nothing leads to one.
            RESUME => self.typed_value(record).and_then(|_| self.builder().unreachable()).map(done),
            INDIRECT_BRANCH => bail!("PTX cannot express `indirectbr`"),
            CALL_BRANCH => bail!("PTX cannot express `callbr`"),
            CLEANUP_RETURN..=CATCH_SWITCH => bail!("PTX cannot express catch and cleanup pads"),
            code => bail!("an instruction has the unknown code {code}"),
        }
    }

    #[inline(always)]
    fn two_of_a_type(&mut self, record: &mut Record<'_>) -> Result<(Operand, Operand)> {
        let first = self.typed_value(record)?;
        Ok((first, self.value(record.field()?, first.ty)?))
    }
}

/// Control flow.
impl Reader<'_, '_> {
    fn branch(&mut self, record: &mut Record<'_>) -> Result<()> {
        if let &[target] = record.fields {
            let target = self.block(target)?;
            return self.builder().jump(target);
        }
        let [then, otherwise, test] = record.array()?;
        let test = self.value(test, Ty::BOOL)?;
        let (then, otherwise) = (self.block(then)?, self.block(otherwise)?);
        self.builder().branch(test, then, otherwise)
    }

    fn switch(&mut self, record: &mut Record<'_>) -> Result<()> {
        let ty = self.ty(record)?;
        let (value, default) = (self.value(record.field()?, ty)?, self.block(record.field()?)?);
        let mut cases = Vec::new();
        while let Some(case) = record.optional() {
            cases.push((self.constant(case)?, self.block(record.field()?)?));
        }
        self.builder().switch(value, default, &cases)
    }

    fn phi(&mut self, record: &mut Record<'_>) -> Result<Operand> {
        let ty = self.ty(record)?;
        let result = self.builder().phi(ty)?;
        // A field that is left over has the flags.
        for &[value, source] in record.fields.as_chunks().0 {
            let (value, source) = (self.value(signed(value) as u64, ty)?, self.block(source)?);
            self.builder().phi_entry(value, source)?;
        }
        Ok(result)
    }
}

/// Memory.
impl Reader<'_, '_> {
    fn alloca(&mut self, record: &mut Record<'_>) -> Result<Operand> {
        const NAMES_ITS_TYPE: u64 = 1 << 6;
        let (ty, count_type) = (self.ty(record)?, self.ty(record)?);
        let [count, packed] = record.array()?;
        ensure!(packed & NAMES_ITS_TYPE != 0, "{}", super::TOO_OLD);
        let align = optional_alignment(packed & 31 | (packed >> 8 & 7) << 5)?;
        let space = record.optional().map_or(self.source.stack_space, address_space);
        let count = match self.slot(count as u32) {
            Some(Slot::Scalar(Ty::Value(Type::I32), 1)) => None,
            _ => Some(self.operand(Use { number: count as u32, ty: Some(count_type) })?),
        };
        self.builder().alloca(ty, count, align, space)
    }

    fn atomic_rmw(&mut self, record: &mut Record<'_>) -> Result<Operand> {
        let pointer = self.typed_value(record)?;
        let value = match record.code {
            ATOMIC_RMW => self.typed_use(record)?,
            _ => Use { number: self.absolute(record.field()?), ty: None },
        };
        let (value, update) = (self.operand(value)?, operators::update(record.field()?)?);
        let (volatile, atomic) = (record.field()? != 0, Some(self.atomicity(record)?));
        let access = Access { volatile, atomic, align: optional_alignment(record.get(0))? };
        self.builder().atomic_rmw(update, [pointer, value], access)
    }

    fn compare_exchange(&mut self, record: &mut Record<'_>) -> Result<Operand> {
        let (pointer, (expected, new)) = (self.typed_value(record)?, self.two_of_a_type(record)?);
        let (volatile, atomic) = (record.field()? != 0, Some(self.atomicity(record)?));
        let [failure, _is_weak] = record.array()?;
        let access = Access { volatile, atomic, align: optional_alignment(record.get(0))? };
        let failure = operators::ordering(failure)?;
        self.builder().compare_exchange([pointer, expected, new], access, failure)
    }

    /// What follows the operands of a load or a store.
    #[inline]
    fn access(&self, record: &mut Record<'_>, is_atomic: bool) -> Result<Access> {
        let [align, volatile] = record.array()?;
        let atomic = if is_atomic { Some(self.atomicity(record)?) } else { None };
        Ok(Access { volatile: volatile != 0, atomic, align: optional_alignment(align)? })
    }

    fn atomicity(&self, record: &mut Record<'_>) -> Result<(Ordering, Scope)> {
        let [ordering, number] = record.array()?;
        let name = lookup(&self.source.scope_names, number, "scope")?;
        Ok((operators::ordering(ordering)?, scope(name)?))
    }
}
