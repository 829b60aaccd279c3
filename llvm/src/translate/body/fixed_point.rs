//! Fixed-point and carry-less arithmetic, in terms of integer operations.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, Value};
use ptx_isel_tables::{Family, IntCmp, Op};

use super::{Builder, Operand, inst};
use crate::translate::types::Types;

impl Builder<'_, '_> {
    /// Computes in twice the width, where nothing overflows.
    pub(super) fn fixed_point(
        &mut self,
        op: Op,
        extend: Op,
        saturates: bool,
        [a, b, scale]: [Operand; 3],
    ) -> Result<Operand> {
        self.require_family(Family::Int, a.ty)?;
        self.types.expect(b.ty, a.ty)?;
        let bits = u64::from(self.types.lower(a.ty).element().bits());
        let Some(scale) = self.known_int(scale).filter(|&scale| scale <= bits) else {
            bail!("expected a constant scale of at most {bits}");
        };
        let wide = self.types.lower(Types::int(2 * bits)?).vector(a.ty.lanes());
        let signed = extend == Op::Sext;
        let [x, y] = [a, b].map(|factor| self.func.cast(extend, factor.value, wide));
        let scale = self.uniform(wide, scale);
        let mut value = if op == Op::Mul {
            let product = self.func.binary(Op::Mul, x, y);
            self.func.binary(if signed { Op::Ashr } else { Op::Lshr }, product, scale)
        } else {
            let scaled = self.func.binary(Op::Shl, x, scale);
            if signed { self.floored_quotient(scaled, y) } else { self.func.binary(op, scaled, y) }
        };
        if saturates {
            let (ones, spare) =
                (self.uniform(wide, u64::MAX), self.uniform(wide, bits + u64::from(signed)));
            let largest = self.func.binary(Op::Lshr, ones, spare);
            value = self.func.binary(if signed { Op::Smin } else { Op::Umin }, value, largest);
            if signed {
                let smallest = self.func.binary(Op::Xor, largest, ones);
                value = self.func.binary(Op::Smax, value, smallest);
            }
        }
        Ok(self.emit(inst(Op::Trunc), a.ty, &[value]))
    }

    /// LLVM leaves the direction open. Products round down, and so do llc's quotients.
    fn floored_quotient(&mut self, a: Value, b: Value) -> Value {
        let (ty, quotient) = (self.func[a].ty, self.func.binary(Op::Sdiv, a, b));
        let (zero, func) = (self.uniform(ty, 0), &mut *self.func);
        let (product, signs) = (func.binary(Op::Mul, quotient, b), func.binary(Op::Xor, a, b));
        let (is_inexact, is_negative) =
            (func.icmp(IntCmp::Ne, product, a), func.icmp(IntCmp::Slt, signs, zero));
        let was_raised = func.binary(Op::And, is_inexact, is_negative);
        let correction = func.cast(Op::Zext, was_raised, ty);
        func.binary(Op::Sub, quotient, correction)
    }

    /// A product by one bit has no carries.
    pub(super) fn carryless_product(&mut self, [a, b]: [Operand; 2]) -> Result<Operand> {
        self.require_family(Family::Int, a.ty)?;
        self.types.expect(b.ty, a.ty)?;
        let ty = self.types.lower(a.ty);
        let (mut value, one) = (self.uniform(ty, 0), self.uniform(ty, 1));
        for position in 0..ty.element().bits() {
            self.check_size()?;
            let position = self.uniform(ty, position.into());
            let mask = self.func.binary(Op::Shl, one, position);
            let bit = self.func.binary(Op::And, b.value, mask);
            let term = self.func.binary(Op::Mul, a.value, bit);
            value = self.func.binary(Op::Xor, value, term);
        }
        Ok(Operand { ty: a.ty, value })
    }
}
