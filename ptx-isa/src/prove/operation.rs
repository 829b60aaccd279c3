//! One generic operation on values that may be poison.

use std::cell::Cell;

use ptx_isel_semantics::{Bits, Float, Operation, Outcome};
use ptx_isel_tables::float::fraction_bits;
use ptx_isel_tables::{Attrs, Effects, Flag, Op, Slot, Space, Type};

use super::Gap;
use super::formula::{Graph, Role, Unknown};

#[derive(Clone, Copy)]
pub struct Value<'g> {
    pub ty: Type,
    pub bits: Unknown<'g>,
    /// A bit for each lane. No operation traps on a GPU, so undefined behaviour is poison too.
    pub poison: Unknown<'g>,
}

impl<'g> Value<'g> {
    pub fn defined(ty: Type, bits: Unknown<'g>) -> Value<'g> {
        Value { ty, bits, poison: bits.constant(ty.lanes().max(1), 0) }
    }

    /// One lane of a vector, or a scalar itself.
    pub fn lane(self, index: u32) -> Value<'g> {
        let (ty, index) = (self.ty.element(), if self.ty.is_vector() { index } else { 0 });
        let bits = self.bits.slice(index * ty.bits(), ty.bits());
        Value { ty, bits, poison: self.poison.slice(index, 1) }
    }

    /// Other bits, which are poison if any of these are.
    pub fn derived(self, ty: Type, bits: Unknown<'g>) -> Value<'g> {
        let any = self.poison.is(0).not().resize(ty.lanes().max(1), true);
        Value { ty, bits, poison: if ty == self.ty { self.poison } else { any } }
    }
}

/// Whether an operation can have these types.
pub fn fits(op: Op, args: &[Type], to: Type) -> bool {
    let signature = op.signature();
    let in_family = |slot, ty| match slot {
        Some(Slot::T) => signature.t.contains(ty),
        Some(Slot::U) => signature.u.contains(ty),
        _ => true,
    };
    let Some(&from) = args.first() else { return true };
    let (before, after) = (from.bits(), to.bits());
    let is_address = |ty| matches!(ty, Type::I32 | Type::I64);
    (0..).zip(args).all(|(index, &ty)| in_family(signature.param(index), ty))
        && in_family(Some(signature.result), to)
        && (!op.is_lanewise() || op == Op::Select || from.lanes() == to.lanes())
        && match op {
            Op::Trunc | Op::Fptrunc => after < before || from == to,
            Op::Zext | Op::Sext | Op::Anyext | Op::Fpext => after > before || from == to,
            Op::Bitcast => after == before,
            Op::Bswap => to.element().bits().is_multiple_of(16),
            Op::Scmp | Op::Ucmp => to.element() != Type::I1,
            Op::Join => after == 2 * before,
            Op::High | Op::Split => before == 2 * after,
            Op::Build => to == from.vector(args.len() as u32) && !from.is_vector(),
            Op::Extract => from.is_vector() && to == from.element(),
            Op::Insert => from.is_vector() && args[1] == from.element(),
            Op::ToGeneric => is_address(from) && to == Type::I64,
            Op::FromGeneric => from == Type::I64 && is_address(to),
            _ => true,
        }
}

/// Applies operations, and notes what freedom they leave.
pub struct Machine<'g> {
    pub graph: &'g Graph,
    /// The operations so far have been those of a left side.
    pub is_left: Cell<bool>,
    /// One of those gives a NaN whose bits are open.
    pub has_open_nan: Cell<bool>,
    /// One of those gives a last digit that is open.
    pub has_open_digit: Cell<bool>,
    /// What is known of the state spaces that have been named.
    pub facts: Cell<Unknown<'g>>,
}

/// An operation, without its operands. Each flag comes with whether it is set.
pub struct Call<'g> {
    pub op: Op,
    pub attrs: Attrs,
    pub flags: Vec<(Flag, Unknown<'g>)>,
    pub to: Type,
}

impl<'g> Machine<'g> {
    pub fn new(graph: &'g Graph) -> Machine<'g> {
        Machine {
            graph,
            is_left: true.into(),
            has_open_nan: false.into(),
            has_open_digit: false.into(),
            facts: graph.truth(true).into(),
        }
    }

    /// Several results are side by side.
    pub fn apply(&self, call: &Call<'g>, args: &[Value<'g>]) -> Result<Value<'g>, Gap> {
        if call.op.effects() != Effects::NONE {
            return Err(Gap::Effects);
        }
        let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
        if !fits(call.op, &types, call.to) {
            let (op, from, to) = (call.op.name(), types[0], call.to);
            return Err(Gap::IllTyped(format!("`{op}` cannot turn `{from}` into `{to}`")));
        }
        if call.op == Op::Build {
            let lanes = args[1..].iter().fold(args[0].poison, |lower, it| it.poison.concat(&lower));
            return Ok(Value { poison: lanes, ..self.on_lane(call, call.to, args)? });
        }
        if !call.op.is_lanewise() || !call.to.is_vector() {
            return self.on_lane(call, call.to, args);
        }
        let lane = |index| {
            let args: Vec<_> = args.iter().map(|arg| arg.lane(index)).collect();
            self.on_lane(call, call.to.element(), &args)
        };
        (1..call.to.lanes()).try_fold(lane(0)?, |lower, index| {
            let Value { bits, poison, .. } = lane(index)?;
            Ok(Value {
                ty: call.to,
                bits: bits.concat(&lower.bits),
                poison: poison.concat(&lower.poison),
            })
        })
    }

    fn on_lane(&self, call: &Call<'g>, to: Type, args: &[Value<'g>]) -> Result<Value<'g>, Gap> {
        let (op, first) = (call.op, args[0]);
        let operation = Operation { op, attrs: call.attrs, from: first.ty, to };
        let bits: Vec<_> = args.iter().map(|arg| arg.bits).collect();
        let Outcome { value, undefined } = match op {
            Op::Anyext => self.in_register(first.bits, to.bits()).into(),
            Op::Freeze => first.poison.select(&self.graph.junk(to.bits()), &first.bits).into(),
            Op::ToGeneric | Op::FromGeneric | Op::InSpace => self.on_address(operation, first.bits),
            _ => operation.apply(&bits).ok_or_else(|| {
                Gap::NoMeaning(format!("`{}` of `{}` has no exact meaning", op.name(), first.ty))
            })?,
        };
        let broken =
            call.flags.iter().filter(|(_, is_set)| !is_set.is_surely(0)).filter_map(
                |(flag, is_set)| Some(operation.breaks(*flag, &bits, &value)?.and(is_set)),
            );
        let poison =
            broken.chain(undefined).fold(self.passed_on(op, args), |any, one| any.or(&one));
        let moves_bits =
            matches!(op, Op::Fneg | Op::Fabs | Op::Copysign | Op::Bitcast | Op::Select)
                || matches!(op, Op::Copy | Op::Freeze | Op::Extract | Op::Join);
        let bits =
            if to.is_float() && !moves_bits { self.with_any_nan(value, operation) } else { value };
        Ok(Value { ty: to, bits, poison: poison.resize(to.lanes().max(1), true) })
    }

    /// The poison that a result takes from its operands.
    fn passed_on(&self, op: Op, args: &[Value<'g>]) -> Unknown<'g> {
        let any =
            args.iter().fold(self.graph.truth(false), |any, arg| any.or(&arg.poison.is(0).not()));
        match (op, args) {
            // These do not follow poison lane by lane, so each side is taken at its worst.
            (Op::Extract | Op::Insert | Op::Bitcast, _) if self.is_left.get() => {
                self.graph.truth(false)
            }
            (Op::Freeze, _) => self.graph.truth(false),
            (Op::Select, [test, a, b]) => test.poison.or(&test.bits.select(&a.poison, &b.poison)),
            // Selects become these, so one operand that decides the result hides the other.
            (Op::And | Op::Or, [a, b]) if a.ty == Type::I1 => {
                let decides =
                    |arg: &Value<'g>| arg.poison.not().and(&arg.bits.is((op == Op::Or).into()));
                any.and(&decides(a).or(&decides(b)).not())
            }
            _ => any,
        }
    }

    /// The low bits of a register of this width, whose others may be anything.
    pub fn in_register(&self, bits: Unknown<'g>, width: u32) -> Unknown<'g> {
        match width.saturating_sub(bits.width()) {
            0 => bits.slice(0, width),
            spare => self.graph.junk(spare).concat(&bits),
        }
    }

    /// Lets a NaN that arithmetic gives be any quiet one.
    fn with_any_nan(&self, value: Unknown<'g>, operation: Operation) -> Unknown<'g> {
        if self.is_left.get() {
            self.has_open_nan.set(true);
            self.has_open_digit.set(self.has_open_digit.get() || operation.is_from_library());
        }
        let ty = operation.to;
        let below_sign = value.sign_mask().not();
        let quiet = below_sign.and(&value.like(-1 << (fraction_bits(ty) - 1)));
        let nan =
            self.graph.input_as(Role::Junk, format!("nan {}", value.id), ty.as_int()).or(&quiet);
        Float::new(&value, ty).is_nan().select(&nan, &value)
    }

    /// A state space is a window of the generic addresses, of any place and size.
    fn on_address(&self, operation: Operation, a: Unknown<'g>) -> Outcome<Unknown<'g>> {
        let window = |space: Space| {
            let input = |part| self.graph.input(&format!("{part} of {}", space.name()), Type::I64);
            (input("start"), input("end"))
        };
        let space = operation.attrs.space();
        let (start, end) = window(space);
        let apart = [Space::Global, Space::Shared, Space::Local];
        for other in apart.into_iter().filter(|&other| other != space && apart.contains(&space)) {
            let (other_start, other_end) = window(other);
            let overlap = other_start.ult(&end).and(&start.ult(&other_end));
            self.facts.set(self.facts.get().and(&overlap.not()));
        }
        let generic =
            if operation.op == Op::ToGeneric { start.add(&a.resize(64, false)) } else { a };
        let is_outside = generic.ult(&start).or(&generic.ult(&end).not());
        match operation.op {
            Op::InSpace => is_outside.not().into(),
            Op::ToGeneric => Outcome { value: generic, undefined: Some(is_outside) },
            _ => {
                let offset = a.sub(&start);
                let value = offset.slice(0, operation.to.bits());
                let is_cut = value.resize(64, false).differs(&offset);
                Outcome { value, undefined: Some(is_outside.or(&is_cut)) }
            }
        }
    }
}
