//! Address arithmetic: constant offsets move to the outside, where an access takes them for free,
//! and where neighbouring accesses are seen to share a base.

use ptx_isel_tables::{Flag, Op, Type};
use smallvec::{SmallVec, smallvec};

use super::Legalizer;
use crate::ir::{Build, Inst, Span, Value};

/// How many operations of an index are looked through.
const MAX_DEPTH: u32 = 6;

/// An index, as a sum.
struct Split {
    /// Each is an extension, perhaps scaled, so that one `mad.wide` adds it to the address.
    terms: SmallVec<[Value; 2]>,
    constant: i64,
}

impl Split {
    fn whole(index: Value) -> Split {
        Split { terms: smallvec![index], constant: 0 }
    }

    fn plus(self, constant: i64) -> Split {
        Split { constant: self.constant.wrapping_add(constant), ..self }
    }

    fn map(mut self, mut change: impl FnMut(Value) -> Value) -> Split {
        self.terms.iter_mut().for_each(|term| *term = change(*term));
        self
    }
}

impl Legalizer<'_> {
    pub(super) fn pointer_add(&mut self, value: Value) -> Value {
        let (ty, base, offset) =
            (self.func[value].ty, self.func.arg(value, 0), self.func.arg(value, 1));
        self.func[value].op = Op::Add;
        // Even without optimisation constants are summed, as a `.param` variable cannot be indexed.
        if ty.is_vector() || !self.cx.optimize && self.func[offset].op != Op::Const {
            return self.lower(value);
        }
        let (root, first) = self.func.base_and_offset(base);
        let Split { terms, constant } = match self.func.signed(offset) {
            Some(constant) => Split { terms: SmallVec::new(), constant },
            None => self.split_index(offset, ty, None, MAX_DEPTH).unwrap_or(Split::whole(offset)),
        };
        // A symbol cannot be added to.
        let root = if !terms.is_empty() && self.func[root].op == Op::Symbol {
            self.symbol_in_register(root)
        } else {
            root
        };
        if root == base && (terms.is_empty() || terms[..] == [offset]) {
            return self.lower(value);
        }
        let varying = terms.into_iter().fold(root, |sum, term| self.binary(Op::Add, sum, term));
        self.binary_int(Op::Add, varying, first.wrapping_add(constant).into())
    }

    /// One move, at the function's entry, serves every address. From sm_90 on, each move of a
    /// shared variable's address is three machine instructions.
    fn symbol_in_register(&mut self, symbol: Value) -> Value {
        let inst = self.func[symbol];
        let copy = || self.func.create(Inst::new(Op::Copy, inst.ty), &[symbol]);
        *self.symbol_copies.entry((inst.data, inst.ty)).or_insert_with(copy)
    }

    /// Puts those moves before the rest of the entry block.
    pub(super) fn schedule_symbol_copies(&mut self) {
        let (start, func) = (self.func.code.len(), &mut *self.func);
        if !self.symbol_copies.is_empty() {
            let entry = func.order[0];
            for &copy in self.symbol_copies.values() {
                func[copy].origin.location = func.location;
                func.schedule(copy);
            }
            func.code.extend_from_within(func[entry].code.range());
            func[entry].code = Span::new(start..func.code.len());
        }
    }

    /// Whether the bounds of its operands keep a sum or a product from reaching the sign bit.
    fn stays_small(&self, value: Value) -> bool {
        let (func, inst) = (&*self.func, &self.func[value]);
        let operand = |index| func.largest(func.arg(value, index));
        let result = || match inst.op {
            Op::Add => operand(1)?.checked_add(operand(0)?),
            Op::Mul => operand(1)?.checked_mul(operand(0)?),
            Op::Shl => 1u64.checked_shl(operand(1)?.try_into().ok()?)?.checked_mul(operand(0)?),
            _ => None,
        };
        result().is_some_and(|result| result <= inst.ty.mask() >> 1)
    }

    /// Rewrites `extend(index)` as values of the type `ty` plus a constant, if it has a constant.
    fn split_index(
        &mut self,
        index: Value,
        ty: Type,
        extend: Option<Op>,
        depth: u32,
    ) -> Option<Split> {
        let (inst, depth) = (self.func[index], depth.checked_sub(1)?);
        // An extension can move inwards past an operation that does not wrap in its sense.
        let commutes = match extend {
            None => true,
            Some(Op::Sext) if inst.flags.has(Flag::Nsw) => true,
            Some(Op::Zext) if inst.flags.has(Flag::Nuw) => true,
            Some(_) => self.stays_small(index),
        };
        let constant = |this: &Self, value: Value| match extend {
            Some(Op::Zext) => this.func[value].bits().map(|bits| bits as i64),
            _ => this.func.signed(value),
        };
        match (inst.op, self.func.args(index)) {
            (Op::Sext | Op::Zext, &[narrow])
                if extend.is_none() && self.func[narrow].ty.bits() >= 16 =>
            {
                self.split_index(narrow, ty, Some(inst.op), depth).or_else(|| {
                    let is_also_signed = inst.flags.has(Flag::Nneg);
                    is_also_signed.then(|| self.split_index(narrow, ty, Some(Op::Sext), depth))?
                })
            }
            (Op::Trunc, &[wide]) if extend.is_none() && self.func[wide].ty == Type::I64 => {
                let split = self.split_index(wide, Type::I64, None, depth)?;
                Some(split.map(|term| self.cast(Op::Trunc, term, ty)))
            }
            (Op::Add | Op::Or, &[a, b])
                if inst.op == Op::Add && commutes || inst.flags.has(Flag::Disjoint) =>
            {
                let whole = |this: &mut Self, part| {
                    Split::whole(extend.map_or(part, |op| this.cast(op, part, ty)))
                };
                if let Some(outer) = constant(self, b) {
                    // Only a constant is worth taking a narrow sum apart for, and here is one.
                    let is_sum =
                        matches!(self.func.args(a), &[_, y] if constant(self, y).is_none());
                    let split = (extend.is_none() || !is_sum)
                        .then(|| self.split_index(a, ty, extend, depth));
                    return Some(split.flatten().unwrap_or_else(|| whole(self, a)).plus(outer));
                }
                // An unrolled loop reads `row + (i + 1)`, `row + (i + 2)` and so on. The part
                // without a constant goes first, as it seldom changes in the loop.
                let (mut first, second) =
                    match [a, b].map(|part| self.split_index(part, ty, extend, depth)) {
                        [None, None] => return None,
                        [Some(x), None] => (whole(self, b), x),
                        [None, Some(y)] => (whole(self, a), y),
                        [Some(x), Some(y)] => (x, y),
                    };
                first.terms.extend(second.terms);
                if extend.is_none() {
                    let sum = first.terms.drain(..).reduce(|x, y| self.binary(Op::Add, x, y));
                    first.terms.extend(sum);
                }
                Some(first.plus(second.constant))
            }
            (Op::Shl | Op::Mul, &[a, by]) if commutes => {
                let by = constant(self, by)?;
                let factor = if inst.op == Op::Shl {
                    1i64.checked_shl(u32::try_from(by).ok()?)?
                } else {
                    by
                };
                let split = self.split_index(a, ty, extend, depth)?;
                let constant = split.constant.wrapping_mul(factor);
                Some(Split {
                    constant,
                    ..split.map(|term| self.binary_int(inst.op, term, by.into()))
                })
            }
            _ => None,
        }
    }
}
