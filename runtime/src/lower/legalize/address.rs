//! Address arithmetic: constant offsets move to the outside, where an access takes them for free,
//! and where neighbouring accesses are seen to share a base.

use ptx_isel_tables::{Flag, Op, Type};

use super::Legalizer;
use crate::ir::{Build, Inst, Span, Value};

/// How many operations of an index are looked through.
const MAX_DEPTH: u32 = 6;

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
        let (index, second) = match self.func.signed(offset) {
            Some(constant) => (None, constant),
            None => self
                .split_index(offset, ty, None, MAX_DEPTH)
                .map_or((Some(offset), 0), |(rest, constant)| (Some(rest), constant)),
        };
        // A symbol cannot be added to.
        let root = if index.is_some() && self.func[root].op == Op::Symbol {
            self.symbol_in_register(root)
        } else {
            root
        };
        if root == base && index.is_none_or(|index| index == offset) {
            return self.lower(value);
        }
        let varying = index.map_or(root, |index| self.binary(Op::Add, root, index));
        self.binary_int(Op::Add, varying, first.wrapping_add(second).into())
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

    /// Rewrites `extend(index)` as a value of the type `ty` plus a constant, if there is one.
    fn split_index(
        &mut self,
        index: Value,
        ty: Type,
        extend: Option<Op>,
        depth: u32,
    ) -> Option<(Value, i64)> {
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
                let (rest, constant) = self.split_index(wide, Type::I64, None, depth)?;
                Some((self.cast(Op::Trunc, rest, ty), constant))
            }
            (Op::Add | Op::Or, &[a, b])
                if inst.op == Op::Add && commutes || inst.flags.has(Flag::Disjoint) =>
            {
                if let Some(outer) = constant(self, b) {
                    let split = self.split_index(a, ty, extend, depth);
                    let (rest, inner) =
                        split.unwrap_or_else(|| (extend.map_or(a, |op| self.cast(op, a, ty)), 0));
                    return Some((rest, inner.wrapping_add(outer)));
                }
                // Under an extension, this would turn one narrow addition into two wide ones.
                let [x, y] = [a, b].map(|part| {
                    extend.is_none().then(|| self.split_index(part, ty, None, depth))?
                });
                x.or(y)?;
                let ((a, first), (b, second)) = (x.unwrap_or((a, 0)), y.unwrap_or((b, 0)));
                Some((self.binary(Op::Add, a, b), first.wrapping_add(second)))
            }
            (Op::Shl | Op::Mul, &[a, by]) if commutes => {
                let by = constant(self, by)?;
                let factor = if inst.op == Op::Shl {
                    1i64.checked_shl(u32::try_from(by).ok()?)?
                } else {
                    by
                };
                let (rest, constant) = self.split_index(a, ty, extend, depth)?;
                Some((self.binary_int(inst.op, rest, by.into()), constant.wrapping_mul(factor)))
            }
            _ => None,
        }
    }
}
