//! Finds a pure operation that the open block has computed already.
//!
//! `ptxas` would find it too. Doing it here gives neighbouring accesses one base, and `ptxas` less
//! to read. The table is a cache: a collision only loses a chance.

use ptx_isel_tables::{Op, Word};
use rustc_hash::FxHashSet;

use super::Legalizer;
use crate::ir::{Build, Function, Value};

const SLOTS: usize = 1 << 10;

pub struct Recent {
    /// Positions in the function's code, counted from `start` and plus one.
    slots: Box<[usize; SLOTS]>,
    /// Each function's positions come after all earlier ones, which saves clearing the table.
    start: usize,
    end: usize,
}

impl Default for Recent {
    fn default() -> Self {
        Recent { slots: Box::new([0; SLOTS]), start: 0, end: 0 }
    }
}

impl Recent {
    pub fn forget(&mut self) {
        self.start = self.end;
    }

    /// An equal instruction in the open block. If there is none, `value` must be scheduled next.
    #[inline]
    pub fn find_or_add(&mut self, func: &Function, value: Value) -> Option<Value> {
        let (inst, args) = (&func[value], func.args(value));
        let mix = |hash: u32, word: u32| (hash.rotate_left(5) ^ word).wrapping_mul(0x9E37_79B9);
        let key = |arg: Value| {
            if func[arg].is_floating() { func[arg].attrs.to_word() ^ func[arg].data } else { arg.0 }
        };
        let hash =
            args.iter().fold(mix(inst.op as u32, inst.data), |hash, &arg| mix(hash, key(arg)));
        let slot = &mut self.slots[(hash >> (u32::BITS - SLOTS.ilog2())) as usize];
        if *slot > self.start + func.open_block_start() as usize {
            let earlier = func.code[*slot - self.start - 1];
            let other = &func[earlier];
            if (other.op, other.ty, other.attrs, other.data, other.flags)
                == (inst.op, inst.ty, inst.attrs, inst.data, inst.flags)
                && func.args(earlier).len() == args.len()
                && func.args(earlier).iter().zip(args).all(|(&a, &b)| func.same(a, b))
            {
                return Some(earlier);
            }
        }
        self.end = self.start + func.code.len() + 1;
        *slot = self.end;
        None
    }
}

/// The remainders whose blocks also divide the same operands, before or after.
pub fn paired_remainders(func: &Function) -> FxHashSet<Value> {
    let (mut quotients, mut remainders) = (FxHashSet::default(), Vec::new());
    for &block in &func.order {
        for &value in func.code(block) {
            match (func[value].op, func.args(value)) {
                (op @ (Op::Udiv | Op::Sdiv), &[a, b]) => _ = quotients.insert((block, op, a, b)),
                (op @ (Op::Urem | Op::Srem), &[a, b]) if func[value].ty.fits_register() => {
                    remainders.push((value, (block, division_for(op), a, b)))
                }
                _ => {}
            }
        }
    }
    remainders.into_iter().filter(|(_, key)| quotients.contains(key)).map(|it| it.0).collect()
}

fn division_for(remainder: Op) -> Op {
    if remainder == Op::Urem { Op::Udiv } else { Op::Sdiv }
}

impl Legalizer<'_> {
    /// A remainder as `a - a / b * b`, if the quotient is needed anyway.
    #[inline]
    pub(super) fn remainder_from_quotient(&mut self, value: Value) -> Option<Value> {
        let op = self.func[value].op;
        (matches!(op, Op::Urem | Op::Srem) && self.paired_remainders.contains(&value)).then(|| {
            let [a, b] = [0, 1].map(|index| self.func.arg(value, index));
            let quotient = self.binary(division_for(op), a, b);
            let product = self.binary(Op::Mul, quotient, b);
            self.binary(Op::Sub, a, product)
        })
    }
}
