//! The right side of a rule: a sequence of steps, each typed when it is first used.

use std::rc::Rc;

use ptx_isel_tables::layout::Phase;
use ptx_isel_tables::{Effects, Family, Type};

use super::fit::float_bits;
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::eval::{Cx, Emission, Env, Given, MAX_DEPTH, Pending, Value, mismatch, too_deep};
use crate::model::{Arg, Conditions, Source, Step};
use crate::source::Span;
use crate::syntax::{Call, Expr};
use crate::term::Term;

#[derive(Default)]
pub struct Sequence {
    /// `None` until an `upgrade`'s first step shows whether it selects or expands.
    pub phase: Option<Phase>,
    pub steps: Vec<Step>,
    pub conditions: Conditions,
    pub effects: Effects,
    pub families: Vec<(Term, Family)>,
    /// The carry that the last instruction to set one gave.
    pub carry: Option<Source>,
    pub temps: u32,
    /// It emits a form that has an error.
    pub is_broken: bool,
}

impl Sequence {
    pub fn new_temp(&mut self, ty: Term) -> Value {
        self.temps += 1;
        Value::Program(Arg { source: Source::Temp(self.temps - 1), ty })
    }
}

impl Pending {
    /// Whether it is a pure operation with one result, whose place in the sequence is free.
    pub fn can_wait(&self) -> bool {
        matches!(&self.what, Emission::Op { operation, .. }
            if operation.op.effects() == Effects::NONE && operation.op.signature().results == Some(1))
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Pending(pending) => pending.depth,
        Value::List(items) => items.iter().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

pub fn type_name(ty: &Term) -> String {
    ty.known_type().map_or("a type that the pattern leaves open".into(), |ty| format!("`{ty}`"))
}

impl Cx<'_> {
    pub(super) fn pending(
        &mut self,
        what: Emission,
        call: &Call,
        span: Span,
        env: &mut Env,
    ) -> Result<Value> {
        let mut args = Vec::new();
        for arg in &call.args {
            let name = arg.name.clone();
            args.push(Given { name, value: self.eval(&arg.value, env)?, span: arg.value.span });
        }
        let depth = 1 + args.iter().map(|arg| depth(&arg.value)).max().unwrap_or(0);
        if depth > MAX_DEPTH {
            return Err(too_deep(span));
        }
        Ok(Value::Pending(Rc::new(Pending {
            span,
            what,
            args,
            guard: None,
            depth,
            emitted: None.into(),
        })))
    }

    /// `@p INST(...)`
    pub fn guarded(
        &mut self,
        predicate: &Expr,
        negated: bool,
        inst: &Expr,
        env: &mut Env,
    ) -> Result<Value> {
        let guard = Given { name: None, value: self.eval(predicate, env)?, span: predicate.span };
        match self.eval(inst, env)? {
            Value::Pending(pending) if matches!(pending.what, Emission::Inst { .. }) => {
                let guard = Some((guard, negated));
                Ok(Value::Pending(Rc::new(Pending { guard, ..Rc::unwrap_or_clone(pending) })))
            }
            _ => Err(Diagnostic::new(inst.span, "only an instruction can have a guard")),
        }
    }

    /// Appends the steps of an operation or an instruction, once, and gives its results.
    pub fn emit(&mut self, pending: &Pending, expected: Option<&Term>) -> Result<Value> {
        if let Some(results) = pending.emitted.borrow().clone() {
            return Ok(results);
        }
        let results = match &pending.what {
            Emission::Op { operation, ty } => {
                self.emit_op(operation, ty.as_ref().or(expected), pending)?
            }
            Emission::Inst { name, row } => self.emit_inst(name, row, pending, expected)?,
        };
        pending.emitted.replace(Some(results.clone()));
        Ok(results)
    }

    /// The type that a value has wherever it is used.
    pub fn inferred_type(&mut self, value: &Value) -> Option<Term> {
        match value {
            Value::Program(arg) => Some(arg.ty.clone()),
            Value::Pending(pending) => match (pending.emitted.borrow().as_ref(), &pending.what) {
                (Some(results), _) => self.inferred_type(results),
                (None, Emission::Op { operation, ty }) => {
                    self.op_types(operation.op, ty.as_ref(), &pending.args).result
                }
                (None, Emission::Inst { name, row }) => self.inst_type(name, row, pending),
            },
            _ => None,
        }
    }

    /// A value as an argument of a step. A number, or a constant integer of the program, takes
    /// whichever type is expected.
    pub fn arg(&mut self, value: &Value, expected: Option<&Term>, span: Span) -> Result<Arg> {
        let constant = |value: Term| match expected {
            Some(ty) => Ok(Arg { source: Source::Const(value), ty: ty.clone() }),
            None => Err(Diagnostic::new(span, "cannot tell the type of this number")
                .help("give it one, as in `let n: i32 = 1;`")),
        };
        let is_int = |ty: &Term| ty.known_type().is_none_or(Type::is_int);
        let wants_float =
            expected.and_then(Term::known_type).is_some_and(|ty| ty.element().is_float());
        match (value, expected) {
            (Value::Pending(pending), _) => {
                let result = self.emit(pending, expected)?;
                self.arg(&result, expected, span)
            }
            (Value::Program(arg), Some(ty)) if arg.ty != *ty => match value.number() {
                Some(number) if is_int(&arg.ty) && is_int(ty) => constant(number),
                _ => {
                    let message = format!(
                        "the types do not fit: expected {}, found {}",
                        type_name(ty),
                        type_name(&arg.ty)
                    );
                    Err(Diagnostic::new(span, message))
                }
            },
            (Value::Program(arg), _) => Ok(arg.clone()),
            (Value::Int(_), Some(ty)) if wants_float => Err(Diagnostic::new(
                span,
                format!("the types do not fit: expected {}, found an integer", type_name(ty)),
            )
            .help("write a decimal number such as `1.0`, or `bitcast` its bits")),
            (Value::Int(number), _) => constant(number.clone()),
            (Value::Bool(truth), _) if expected.is_none_or(|ty| *ty == Type::I1.into()) => {
                Ok(Arg { source: Source::Const(truth.clone()), ty: Type::I1.into() })
            }
            (Value::Decimal(number), _) => {
                constant(Term::Int(float_bits(*number, expected.and_then(Term::known_type), span)?))
            }
            (Value::Name(name), _) => {
                Err(Diagnostic::new(span, format!("unbound variable `{name}`")))
            }
            (other, _) => mismatch(span, "a value of the program", other),
        }
    }

    /// The value of a right side, as a replacement for results of the given types.
    pub(super) fn results(
        &mut self,
        value: &Value,
        types: &[Term],
        span: Span,
    ) -> Result<Vec<Arg>> {
        let mut values = Vec::with_capacity(types.len());
        self.flatten(value, types, &mut values)?;
        // An instruction may give more than the operation that it stands for, as an exchange does
        // for a store.
        if values.len() != types.len() && !(types.is_empty() && matches!(value, Value::Pending(_)))
        {
            let message = format!(
                "the pattern has {}, but this gives {}",
                counted(types.len(), "result"),
                values.len()
            );
            return Err(Diagnostic::new(span, message));
        }
        let mut results = Vec::with_capacity(types.len());
        for (value, ty) in values.iter().zip(types) {
            results.push(self.arg(value, Some(ty), span)?);
        }
        Ok(results)
    }

    fn flatten(&mut self, value: &Value, types: &[Term], out: &mut Vec<Value>) -> Result<()> {
        match value {
            Value::Nothing => {}
            Value::List(items) => {
                items.iter().try_for_each(|item| self.flatten(item, types, out))?
            }
            Value::Pending(pending) => {
                let results = self.emit(pending, types.get(out.len()))?;
                self.flatten(&results, types, out)?;
            }
            single => out.push(single.clone()),
        }
        Ok(())
    }
}
