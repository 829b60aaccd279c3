//! Generic operations on the right side of a rule.

use ptx_isel_tables::layout::Phase;
use ptx_isel_tables::{BinaryOp, Family, Flag, Flags, Op, Slot, Type, UnaryOp};

use super::fit::{check_arity, check_family, fixed_type, too_many_attrs};
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{Cx, Emission, Env, Given, Pending, Value, number, row_in};
use crate::model::{Arg, Operation, Step};
use crate::source::Span;
use crate::syntax::Call;
use crate::term::Term;

/// What is known of an operation's type variables.
#[derive(Default)]
pub struct OpTypes {
    t: Option<Term>,
    u: Option<Term>,
    pub result: Option<Term>,
}

impl OpTypes {
    fn of(&self, slot: Slot) -> Option<Term> {
        match slot {
            Slot::T => self.t.clone(),
            Slot::U => self.u.clone(),
            fixed => fixed_type(fixed).map(Term::from),
        }
    }

    fn learn(&mut self, slot: Slot, ty: impl FnOnce() -> Option<Term>) {
        match slot {
            Slot::T if self.t.is_none() => self.t = ty(),
            Slot::U if self.u.is_none() => self.u = ty(),
            _ => {}
        }
    }
}

/// The integer type whose width is that of `ty`, multiplied or divided by `by`.
fn scaled(ty: &Term, op: BinaryOp, by: i128) -> Term {
    let bits = ty.clone().unary(UnaryOp::Bits);
    if by == 1 { bits } else { bits.binary(op, Term::Int(by)) }.unary(UnaryOp::IntType)
}

impl Cx<'_> {
    pub fn pending_op(&mut self, op: Op, call: &Call, span: Span, env: &mut Env) -> Result<Value> {
        let mut operation =
            Operation { op, attrs: Vec::new(), flags: Flags::NONE, inherits: false };
        let (mut attrs, mut ty) = (op.signature().attrs.iter(), None);
        for item in &call.angles {
            let free_name = item.as_name().filter(|name| env.get(name).is_none());
            if free_name.is_some_and(|name| &**name == "inherit") {
                operation.inherits = true;
            } else if let Some(flag) = free_name.and_then(|name| Flag::from_name(name)) {
                operation.flags = operation.flags | flag;
            } else if let Some(&attr) = attrs.next() {
                let value = self.eval(item, env)?;
                let table = self.attr_table(attr);
                let (value, exists) = match table.rows.is_empty() {
                    true => (number(&value, item.span)?, Term::TRUE),
                    false => row_in(&table, &value, item.span)?,
                };
                self.sequence.conditions.check(exists, item.span);
                operation.attrs.push((attr, value));
            } else if op.signature().attrs.is_empty() {
                ty = Some(self.value_type(item, env)?);
            } else {
                return Err(too_many_attrs(op, item.span));
            }
        }
        if let Some(missing) = attrs.next() {
            let message = format!("`{}` needs its attribute `{}`", op.name(), missing.name());
            return Err(Diagnostic::new(call.callee.span, message));
        }
        check_arity(op, call.args.len(), call.callee.span)?;
        self.pending(Emission::Op { operation, ty }, call, span, env)
    }

    pub(super) fn op_types(&mut self, op: Op, result: Option<&Term>, args: &[Given]) -> OpTypes {
        let signature = op.signature();
        let mut types = OpTypes::default();
        // A constant adapts to the other operands, so they are asked first.
        for constants in [false, true] {
            for (index, arg) in args.iter().enumerate() {
                if let Some(slot) =
                    signature.param(index).filter(|_| arg.value.number().is_some() == constants)
                {
                    types.learn(slot, || self.inferred_type(&arg.value));
                }
            }
            types.learn(signature.result, || result.cloned());
        }
        let (t, u) = (types.t.clone(), types.u.clone());
        let known = |ty: &Option<Term>| ty.as_ref().and_then(Term::known_type);
        types.learn(Slot::U, || match op {
            Op::Extract | Op::Insert => known(&t).map(|vector| vector.element().into()),
            Op::Build => known(&t).map(|lane| lane.vector(args.len() as u32).into()),
            Op::Join => t.as_ref().map(|half| scaled(half, BinaryOp::Mul, 2)),
            Op::High | Op::Split => t.as_ref().map(|whole| scaled(whole, BinaryOp::Div, 2)),
            _ => None,
        });
        let is_literal = matches!(args, [Given { value: Value::Int(_), .. }]);
        types.learn(Slot::T, || match op {
            Op::Build => known(&u).map(|vector| vector.element().into()),
            Op::Join => u.as_ref().map(|whole| scaled(whole, BinaryOp::Div, 2)),
            Op::Bitcast if is_literal => u.as_ref().map(|ty| scaled(ty, BinaryOp::Mul, 1)),
            _ => None,
        });
        types.result = types.of(signature.result);
        types
    }

    pub(super) fn emit_op(
        &mut self,
        operation: &Operation,
        result: Option<&Term>,
        pending: &Pending,
    ) -> Result<Value> {
        let (op, span) = (operation.op, pending.span);
        let signature = op.signature();
        let types = self.op_types(op, result, &pending.args);
        let Some(ty) = types.result.clone() else {
            return Err(Diagnostic::new(
                span,
                format!("cannot tell the type of this `{}`", op.name()),
            )
            .help(format!("give it one, as in `let x: i32 = {}(...);`", op.name())));
        };
        let mut args = Vec::new();
        for (given, slot) in
            pending.args.iter().zip((0..).filter_map(|index| signature.param(index)))
        {
            let arg = self.arg(&given.value, types.of(slot).as_ref(), given.span)?;
            self.in_family(&arg.ty, slot, op, given.span)?;
            args.push(arg);
        }
        self.in_family(&ty, signature.result, op, span)?;

        if op == Op::Bitcast && self.sequence.phase.is_none_or(|phase| phase == Phase::Select) {
            let register_bits =
                |ty: &Term| ty.known_type().map(|ty| if ty == Type::I8 { 16 } else { ty.bits() });
            let source = args.remove(0);
            if register_bits(&source.ty) == register_bits(&ty) && self.sequence.phase.is_some() {
                return Ok(Value::Program(Arg { ty, ..source }));
            }
            args.push(source);
        }
        if *self.sequence.phase.get_or_insert(Phase::Expand) == Phase::Select {
            return Err(Diagnostic::new(
                span,
                format!("`{}` is an operation, not an instruction", op.name()),
            )
            .note("a `pattern` gives instructions; `expand` and `combine` give operations"));
        }
        check_widths(op, &args, &ty, span)?;
        self.sequence.effects = self.sequence.effects | op.effects();
        self.sequence.steps.push(Step::Op { operation: operation.clone(), ty: ty.clone(), args });
        let mut results: Vec<_> = (0..signature.results.unwrap_or(1))
            .map(|_| self.sequence.new_temp(ty.clone()))
            .collect();
        Ok(if results.len() > 1 {
            Value::List(results.into())
        } else {
            results.pop().unwrap_or(Value::Nothing)
        })
    }

    fn in_family(&self, ty: &Term, slot: Slot, op: Op, span: Span) -> Result<()> {
        let wanted = match slot {
            Slot::T => op.signature().t,
            Slot::U => op.signature().u,
            Slot::Address => Family::Int,
            _ => Family::Any,
        };
        let matched =
            self.sequence.families.iter().find(|(other, _)| other == ty).map(|found| found.1);
        let example = match (ty, matched) {
            (Term::Int(_), _) => ty.known_type(),
            (Term::Unary(UnaryOp::IntType, _), _) | (_, Some(Family::Int)) => Some(Type::I32),
            (_, Some(Family::Float)) => Some(Type::F32),
            _ => None,
        };
        example.map_or(Ok(()), |ty| check_family(ty, wanted, span))
    }
}

fn check_widths(op: Op, args: &[Arg], to: &Term, span: Span) -> Result<()> {
    let from = args.first().and_then(|arg| arg.ty.known_type());
    let (Some(from), Some(to)) = (from, to.known_type()) else {
        return Ok(());
    };
    let fits = match op {
        Op::Trunc | Op::Fptrunc => to.bits() < from.bits() || to == from,
        Op::Fpext => to.bits() > from.bits() || to == from,
        Op::Bitcast => to.bits() == from.bits(),
        Op::Build => to.is_vector() && to.bits() == args.len() as u32 * from.bits(),
        Op::Extract => from.is_vector() && to == from.element(),
        Op::Join => to.bits() == 2 * from.bits(),
        Op::High | Op::Split => 2 * to.bits() == from.bits(),
        _ => true,
    };
    let message =
        || format!("the types do not fit: `{}` cannot turn `{from}` into `{to}`", op.name());
    if fits { Ok(()) } else { Err(Diagnostic::new(span, message())) }
}
