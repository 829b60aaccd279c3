//! Atomic updates that have no instruction, and those of the stack, where `atom` is undefined.

use ptx_isel_tables::{Attr, Attrs, Flag, IntCmp, Op, Ordering, Rmw, Scope, Space, Type};
use smallvec::smallvec;

use super::Legalizer;
use super::memory::check_atomic;
use crate::Error;
use crate::ir::{Build, Inst, Value, Values};

/// Where a value lies within the word that a compare-and-swap works on.
#[derive(Clone, Copy)]
struct Field {
    address: Value,
    word: Type,
    /// In bits; `None` if the value is the whole word.
    shift: Option<Value>,
}

impl Legalizer<'_> {
    /// Settles the ordering and the scope that an atomic access really needs.
    #[inline]
    pub(super) fn settle_atomic(&mut self, value: Value) {
        let inst = &mut self.func[value];
        if inst.op == Op::AtomicRmw && self.cx.unit.options.relaxed_atomicrmw {
            *inst = inst.attr(Attr::Ordering, Ordering::Relaxed).attr(Attr::Scope, Scope::Gpu);
        } else if inst.flags.has(Flag::Mmio) {
            // Anything in the system may be watching a volatile access.
            *inst = inst.attr(Attr::Scope, Scope::Sys);
        }
    }

    /// An update of memory that is, or may be, the thread's own.
    pub(super) fn private_atomic(&mut self, value: Value) -> Option<Value> {
        let (inst, args) = (self.func[value], Values::from(self.func.args(value)));
        if let Err(error) = check_atomic(inst.ty, inst.attrs.align()) {
            return Some(self.fail(value, error));
        }
        match inst.attrs.space() {
            Space::Local => Some(self.plain_update(inst, &args)),
            Space::Const | Space::Param => {
                Some(self.fail(value, Error::new("an atomic update of read-only memory")))
            }
            Space::Generic if self.may_see_stack => {
                let is_local = self.emit(
                    Inst::new(Op::InSpace, Type::I1).attr(Attr::Space, Space::Local),
                    &args[..1],
                );
                self.may_see_stack = false;
                let old = self.if_else(
                    is_local,
                    |this| smallvec![this.plain_update(inst, &args)],
                    |this| smallvec![this.emit(inst, &args)],
                );
                self.may_see_stack = true;
                Some(old[0])
            }
            _ => None,
        }
    }

    fn plain_update(&mut self, inst: Inst, args: &[Value]) -> Value {
        let access = Attrs::access(inst.attrs.space(), inst.attrs.align());
        let old = self.load(inst.ty, args[0], access);
        let new = self.updated(inst, old, &args[1..]);
        self.store(args[0], new, access);
        old
    }

    /// What an update writes over `old`.
    fn updated(&mut self, inst: Inst, old: Value, operands: &[Value]) -> Value {
        let b = operands[0];
        if inst.op == Op::CmpXchg {
            let is_expected = self.icmp(IntCmp::Eq, old, b);
            return self.select(is_expected, operands[1], old);
        }
        let op = match inst.attrs.get(Attr::Rmw) {
            Rmw::Xchg => return b,
            Rmw::Nand => {
                let both = self.binary(Op::And, old, b);
                return self.unary(Op::Not, both);
            }
            Rmw::UincWrap => {
                let (wraps, zero, next) = (
                    self.icmp(IntCmp::Uge, old, b),
                    self.int(inst.ty, 0),
                    self.binary_int(Op::Add, old, 1),
                );
                return self.select(wraps, zero, next);
            }
            // 0 wraps round to the largest number, which is no less than `b`.
            Rmw::UdecWrap => {
                let previous = self.binary_int(Op::Add, old, -1);
                return self.binary(Op::Umin, previous, b);
            }
            Rmw::UsubCond => return self.subtract_if_fits(old, b).1,
            Rmw::UsubSat => Op::UsubSat,
            Rmw::Add => Op::Add,
            Rmw::Sub => Op::Sub,
            Rmw::And => Op::And,
            Rmw::Or => Op::Or,
            Rmw::Xor => Op::Xor,
            Rmw::Max => Op::Smax,
            Rmw::Min => Op::Smin,
            Rmw::Umax => Op::Umax,
            Rmw::Umin => Op::Umin,
            Rmw::Fadd => Op::Fadd,
            Rmw::Fsub => Op::Fsub,
            Rmw::Fmax => Op::Maxnum,
            Rmw::Fmin => Op::Minnum,
            Rmw::Fmaximum => Op::Maximum,
            Rmw::Fminimum => Op::Minimum,
        };
        self.binary(op, old, b)
    }

    pub(super) fn emulate_atomic(&mut self, value: Value) -> Option<Value> {
        let (inst, args) = (self.func[value], Values::from(self.func.args(value)));
        let is_exchange = inst.op == Op::CmpXchg || inst.attrs.get::<Rmw>(Attr::Rmw) == Rmw::Xchg;
        if is_exchange && inst.ty.bits() == 128 && inst.ty != Type::B128 {
            let operands =
                args[1..].iter().map(|&operand| self.cast(Op::Bitcast, operand, Type::B128));
            let args: Values = std::iter::once(args[0]).chain(operands).collect();
            let old = self.emit(inst.typed(Type::B128), &args);
            return Some(self.cast(Op::Bitcast, old, inst.ty));
        }
        if inst.ty == Type::B128 || inst.op == Op::CmpXchg && inst.ty.bits() >= 32 {
            return None;
        }

        let field = self.field_in_word(args[0], inst.ty, inst.attrs.align());
        let attrs = inst.attrs.with(Attr::Align, field.word.bytes());
        if let (Op::AtomicRmw, rmw @ (Rmw::And | Rmw::Or | Rmw::Xor), Some(_)) =
            (inst.op, attrs.get(Attr::Rmw), field.shift)
        {
            // These can update the whole word, with an operand that leaves the rest of it alone.
            let neutral = self.int(field.word, if rmw == Rmw::And { -1 } else { 0 });
            let operand = self.write_field(field, neutral, args[1]);
            let old = self.emit(inst.typed(field.word).attrs(attrs), &[field.address, operand]);
            return Some(self.read_field(field, old, inst.ty));
        }

        // Any first guess is right, since the exchange checks it; a good one saves a round.
        let guess =
            self.load(field.word, field.address, Attrs::access(attrs.space(), attrs.align()));
        let seen = self.repeat(&[guess], |this, state| {
            let old = this.read_field(field, state[0], inst.ty);
            let new = this.updated(inst, old, &args[1..]);
            let word = this.write_field(field, state[0], new);
            let exchange = Inst::new(Op::CmpXchg, field.word).attrs(attrs);
            let seen = this.emit(exchange, &[field.address, state[0], word]);
            (this.icmp(IntCmp::Ne, seen, state[0]), smallvec![seen])
        });
        Some(self.read_field(field, seen[0], inst.ty))
    }

    fn field_in_word(&mut self, address: Value, ty: Type, align: u32) -> Field {
        if ty.bits() >= 32 {
            return Field { address, word: ty.as_int(), shift: None };
        }
        if align >= 4 {
            return Field { address, word: Type::I32, shift: Some(self.int(Type::I32, 0)) };
        }
        let low = self.resize(address, Type::I32, Op::Zext);
        let byte = self.binary_int(Op::And, low, 3);
        Field {
            address: self.binary_int(Op::And, address, -4),
            word: Type::I32,
            shift: Some(self.binary_int(Op::Shl, byte, 3)),
        }
    }

    fn read_field(&mut self, field: Field, word: Value, ty: Type) -> Value {
        let shifted = field.shift.map_or(word, |shift| self.binary(Op::Lshr, word, shift));
        let bits = self.cast(Op::Trunc, shifted, ty.as_int());
        self.cast(Op::Bitcast, bits, ty)
    }

    fn write_field(&mut self, field: Field, word: Value, value: Value) -> Value {
        let ty = self.func[value].ty.as_int();
        let bits = self.cast(Op::Bitcast, value, ty);
        let Some(shift) = field.shift else { return bits };
        let (mask, bits) =
            (self.int(field.word, ty.mask().into()), self.cast(Op::Zext, bits, field.word));
        let [mask, bits] = [mask, bits].map(|low| self.binary(Op::Shl, low, shift));
        let others = self.unary(Op::Not, mask);
        let kept = self.binary(Op::And, word, others);
        self.binary(Op::Or, kept, bits)
    }
}
