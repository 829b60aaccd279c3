//! Which bits of an integer are certainly 0.

use ptx_isel_tables::Op;

use super::{Function, Value};

/// How far back the analysis looks. The bound keeps each question cheap.
const DEPTH: u32 = 4;

impl Function {
    /// A mask within the value's width; 0 for any type but an integer of up to 64 bits.
    pub fn known_zeros(&self, value: Value) -> u64 {
        let ty = self[value].ty;
        if ty.is_int() && ty.bits() <= 64 {
            !self.possible_ones(value, DEPTH) & ty.mask()
        } else {
            0
        }
    }

    fn possible_ones(&self, value: Value, depth: u32) -> u64 {
        let (inst, all) = (&self[value], self[value].ty.mask());
        if depth == 0 || inst.op == Op::Const {
            return inst.bits().unwrap_or(all);
        }
        let arg = |index| self.possible_ones(self.arg(value, index), depth - 1);
        let count =
            || self[self.arg(value, 1)].bits().filter(|&count| count < inst.ty.bits().into());
        let up_to = |largest: u64| u64::MAX.unbounded_shr(largest.leading_zeros());
        all & match inst.op {
            Op::Zext | Op::Trunc => arg(0),
            Op::And => arg(0) & arg(1),
            Op::Or | Op::Xor => arg(0) | arg(1),
            Op::Select => arg(1) | arg(2),
            Op::Shl => count().map_or(all, |count| arg(0) << count),
            Op::Lshr => count().map_or_else(|| up_to(arg(0)), |count| arg(0) >> count),
            Op::Umin => up_to(arg(0).min(arg(1))),
            Op::Ctpop | Op::Ctlz | Op::Cttz => up_to(inst.ty.bits().into()),
            _ => all,
        }
    }
}
