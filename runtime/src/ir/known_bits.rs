//! What is certain about an integer: which bits are 0, and how large it can be.

use ptx_isel_tables::{Flag, Op};

use super::{Function, Value};

/// How far back the analysis looks. The bound keeps each question cheap.
const DEPTH: u32 = 4;

#[derive(Clone, Copy)]
struct Bounds {
    /// The bits that may be 1.
    ones: u64,
    /// As an unsigned number.
    largest: u64,
}

impl Bounds {
    /// Each of the two facts narrows the other.
    fn new(ones: u64, largest: u64) -> Bounds {
        let ones = ones & u64::MAX.unbounded_shr(largest.leading_zeros());
        Bounds { ones, largest: largest.min(ones) }
    }
}

impl Function {
    /// A mask within the value's width; 0 for any type but an integer of up to 64 bits.
    pub fn known_zeros(&self, value: Value) -> u64 {
        self.bounds(value).map_or(0, |bounds| !bounds.ones & self[value].ty.mask())
    }

    /// A bound on an integer of up to 64 bits, read as unsigned.
    pub fn largest(&self, value: Value) -> Option<u64> {
        self.bounds(value).map(|bounds| bounds.largest)
    }

    fn bounds(&self, value: Value) -> Option<Bounds> {
        self[value].ty.is_int().then(|| self.bounds_within(value, DEPTH))?
    }

    fn bounds_within(&self, value: Value, depth: u32) -> Option<Bounds> {
        let (inst, all) = (&self[value], self[value].ty.mask());
        let unknown = Bounds { ones: all, largest: all };
        match inst.bits() {
            _ if inst.ty.bits() > 64 => return None,
            Some(bits) => return Some(Bounds { ones: bits, largest: bits }),
            None if depth == 0 && inst.op != Op::AtMost => return Some(unknown),
            None => {}
        }
        let arg = |index| {
            let bounds = self.bounds_within(self.arg(value, index), depth.saturating_sub(1));
            bounds.unwrap_or(Bounds { ones: u64::MAX, largest: u64::MAX })
        };
        let constant = || self[self.arg(value, 1)].bits();
        let count = || constant().filter(|&count| count < inst.ty.bits().into());
        // A result that may wrap has no bound, but keeps its low zeros.
        let exact = |largest: Option<u64>, zeros: u32| {
            (u64::MAX.unbounded_shl(zeros), largest.filter(|&it| it <= all).unwrap_or(all))
        };
        let (ones, largest) = match inst.op {
            Op::AtMost => (all, constant().unwrap_or(all)),
            Op::Zext | Op::Trunc | Op::Sext => {
                let (a, sign) = (arg(0), self[self.arg(value, 0)].ty.mask() >> 1);
                match inst.op {
                    Op::Zext if inst.flags.has(Flag::Nneg) => (a.ones, a.largest.min(sign)),
                    Op::Sext if a.largest > sign => (a.ones | !sign, all),
                    _ => (a.ones, a.largest),
                }
            }
            Op::And => {
                let [a, b] = [0, 1].map(arg);
                (a.ones & b.ones, a.largest.min(b.largest))
            }
            Op::Or | Op::Xor => (arg(0).ones | arg(1).ones, all),
            Op::Select => {
                let [a, b] = [1, 2].map(arg);
                (a.ones | b.ones, a.largest.max(b.largest))
            }
            Op::Add => {
                let [a, b] = [0, 1].map(arg);
                exact(a.largest.checked_add(b.largest), (a.ones | b.ones).trailing_zeros())
            }
            Op::Mul => {
                let [a, b] = [0, 1].map(arg);
                let zeros = a.ones.trailing_zeros() + b.ones.trailing_zeros();
                exact(a.largest.checked_mul(b.largest), zeros)
            }
            Op::Shl if let Some(count) = count() => {
                let a = arg(0);
                (a.ones << count, exact(a.largest.checked_mul(1 << count), 0).1)
            }
            Op::Lshr => {
                let a = arg(0);
                count().map_or((all, a.largest), |count| (a.ones >> count, a.largest >> count))
            }
            Op::Urem if let Some(divisor @ 1..) = constant() => (all, divisor - 1),
            Op::Umin => (all, arg(0).largest.min(arg(1).largest)),
            Op::Ctpop | Op::Ctlz | Op::Cttz => (all, inst.ty.bits().into()),
            _ => return Some(unknown),
        };
        Some(Bounds::new(ones & all, largest))
    }
}
