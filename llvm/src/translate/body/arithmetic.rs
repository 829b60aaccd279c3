//! Arithmetic, comparisons and conversions.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, Inst, Values};
use ptx_isel_tables::{Attr, Family, Flags, FloatCmp, IntCmp, Op};

use super::{Builder, Operand, inst};
use crate::translate::constant::Cast;
use crate::translate::types::Ty;

impl Builder<'_, '_> {
    #[inline]
    pub(super) fn require_family(&self, family: Family, ty: Ty) -> Result<()> {
        match family {
            Family::Int => self.require(ty.has_ints(), "an integer or a vector of integers", ty),
            Family::Float => self.require(ty.has_floats(), "a float or a vector of floats", ty),
            Family::Any => self.require(ty.is_leaf(), "a scalar or a vector", ty),
        }
    }

    pub fn unary(&mut self, op: Op, flags: Flags, a: Operand) -> Result<Operand> {
        self.require_family(op.signature().t, a.ty)?;
        Ok(self.emit(inst(op).flags(flags), a.ty, &[a.value]))
    }

    #[inline]
    pub fn binary(&mut self, op: Op, flags: Flags, a: Operand, b: Operand) -> Result<Operand> {
        self.require_family(op.signature().t, a.ty)?;
        self.types.expect(b.ty, a.ty)?;
        Ok(self.emit(inst(op).flags(flags), a.ty, &[a.value, b.value]))
    }

    pub fn icmp(&mut self, cmp: IntCmp, a: Operand, b: Operand) -> Result<Operand> {
        self.require(a.ty.is_leaf() && !a.ty.has_floats(), "integers or pointers", a.ty)?;
        self.compare(inst(Op::Icmp).attr(Attr::IntCmp, cmp), a, b)
    }

    pub fn fcmp(&mut self, cmp: FloatCmp, flags: Flags, a: Operand, b: Operand) -> Result<Operand> {
        self.require_family(Family::Float, a.ty)?;
        self.compare(inst(Op::Fcmp).attr(Attr::FloatCmp, cmp).flags(flags), a, b)
    }

    pub(super) fn compare(&mut self, test: Inst, a: Operand, b: Operand) -> Result<Operand> {
        self.types.expect(b.ty, a.ty)?;
        Ok(self.emit(test, Ty::BOOL.with_lanes(a.ty.lanes()), &[a.value, b.value]))
    }

    pub fn select(&mut self, flags: Flags, [test, a, b]: [Operand; 3]) -> Result<Operand> {
        self.types.expect(b.ty, a.ty)?;
        if test.ty != Ty::BOOL {
            self.types.expect(test.ty, Ty::BOOL.with_lanes(a.ty.lanes()))?;
        }
        let pairs = self.leaves(a).into_iter().zip(self.leaves(b));
        let select = |(a, b)| {
            let select = Inst::new(Op::Select, self.func.ty(a)).flags(flags);
            self.func.emit(select, &[test.value, a, b])
        };
        let leaves: Values = pairs.map(select).collect();
        Ok(self.gather(a.ty, &leaves))
    }

    pub fn freeze(&mut self, a: Operand) -> Operand {
        let leaves = self.leaves(a).into_iter();
        let leaves: Values = leaves.map(|leaf| self.func.unary(Op::Freeze, leaf)).collect();
        self.gather(a.ty, &leaves)
    }

    pub fn cast(&mut self, cast: Cast, flags: Flags, a: Operand, to: Ty) -> Result<Operand> {
        let (from, target) = (self.types.lower(a.ty), self.types.lower(to));
        let same_shape = from.lanes() == target.lanes();
        let value = match (cast, a.ty, to) {
            (Cast::Number(op), Ty::Value(_), Ty::Value(_)) if same_shape && goes(op, a.ty, to) => {
                self.func.emit(Inst::new(op, target).flags(flags), &[a.value])
            }
            (Cast::Bits, Ty::Value(_), Ty::Value(_)) if from.bits() == target.bits() => {
                self.func.cast(Op::Bitcast, a.value, target)
            }
            (Cast::Bits, Ty::Pointer { space, .. }, Ty::Pointer { space: other, .. })
                if space == other && from.bits() == target.bits() =>
            {
                self.func.cast(Op::Bitcast, a.value, target)
            }
            (Cast::PointerToInt, Ty::Pointer { .. }, _) if same_shape && to.has_ints() => {
                self.func.resize(a.value, target, Op::Zext)
            }
            (Cast::IntToPointer, _, Ty::Pointer { .. }) if same_shape && a.ty.has_ints() => {
                let resized = self.func.resize(a.value, target, Op::Zext);
                self.func.unary(Op::Copy, resized)
            }
            (Cast::AddressSpace, Ty::Pointer { .. }, Ty::Pointer { .. }) if a.ty == to => a.value,
            (Cast::AddressSpace, Ty::Pointer { space, .. }, Ty::Pointer { space: other, .. })
                if same_shape =>
            {
                let generic = self.func.generic_address(a.value, space);
                self.func.specific_address(generic, other, target.element())
            }
            _ => {
                let [from, to] = [a.ty, to].map(|ty| self.types.describe(ty));
                bail!("this conversion cannot go from `{from}` to `{to}`");
            }
        };
        Ok(Operand { ty: to, value })
    }
}

/// Whether a numeric conversion exists between two types of one shape.
fn goes(op: Op, from: Ty, to: Ty) -> bool {
    let (Ty::Value(a), Ty::Value(b), signature) = (from, to, op.signature()) else { return false };
    from.has_ints() == (signature.t == Family::Int)
        && to.has_ints() == (signature.u == Family::Int)
        && match op {
            Op::Trunc | Op::Fptrunc => b.bits() < a.bits(),
            Op::Zext | Op::Sext | Op::Fpext => b.bits() > a.bits(),
            _ => true,
        }
}
