//! A partial evaluator: it computes what a family's row decides, and leaves a [`Term`] for what
//! the program or the target decides.

mod builtins;
mod context;
mod globals;
mod limits;
mod operators;
mod predicates;
mod tables;
mod template;
mod value;

use std::rc::Rc;

use ptx_isel_tables::layout::Accepts;
use ptx_isel_tables::{Query, Type, UnaryOp};

pub use builtins::{builtin_functions, builtin_value, flag, mode};
pub use context::Cx;
pub use limits::{MAX_DEPTH, too_deep};
use limits::{MAX_LIST, bounded};
pub use operators::{equal, required_row_in, row_in, version};
pub use tables::{Table, column, pick};
pub use template::walk_text;
pub use value::*;

use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Arg, Source};
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, Marker, Names, Statement};
use crate::term::Term;

pub fn mismatch<T>(span: Span, expected: &str, found: &Value) -> Result<T> {
    Err(Diagnostic::new(span, format!("expected {expected}, found {}", found.sort())))
}

impl Cx<'_> {
    pub fn eval(&mut self, expr: &Expr, env: &mut Env) -> Result<Value> {
        self.enter(expr.span)?;
        let value = self.value(expr, env);
        self.leave();
        value
    }

    fn value(&mut self, expr: &Expr, env: &mut Env) -> Result<Value> {
        let span = expr.span;
        Ok(match &expr.kind {
            ExprKind::Int(number) => Value::int(*number),
            ExprKind::Decimal(number) => Value::Decimal(*number),
            ExprKind::Name(name) => match env.get(name) {
                Some(value) => value.clone(),
                None => self.global(name, span)?,
            },
            ExprKind::Template(parts) => Value::Text(self.template(parts, env)?.into()),
            ExprKind::Call(call) => self.call(call, span, env)?,
            ExprKind::Member(object, member) => self.member(object, member, env)?,
            ExprKind::Index(list, index) => {
                let (items, at) = (self.items(list, env)?, self.known_int(index, env)?);
                let item = usize::try_from(at).ok().and_then(|at| items.get(at));
                let error = || format!("a list of {} has no item {at}", items.len());
                item.cloned().ok_or_else(|| Diagnostic::new(span, error()))?
            }
            ExprKind::Unary(UnaryOp::Not, test) => Value::Bool(self.truth(test, env)?.negated()),
            ExprKind::Unary(op, operand) => match (op, self.eval(operand, env)?) {
                (UnaryOp::Negate, Value::Decimal(number)) => Value::Decimal(-number),
                (_, value) => Value::Int(number(&value, operand.span)?.unary(*op)),
            },
            ExprKind::Marked(marker, operand) => self.marked(*marker, operand, span, env)?,
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, env)?,
            ExprKind::List(items) => Value::List(self.eval_all(items, env)?.into()),
            ExprKind::Repeat(item, count) => self.repeat(item, count, env)?,
            ExprKind::If(test, then, otherwise) => {
                let test = self.truth(test, env)?;
                let mut arm = |arm: Option<&Expr>, dead: bool| match arm {
                    Some(arm) if !dead => self.eval(arm, env),
                    _ => Ok(Value::Nothing),
                };
                let then = arm(Some(then), test.is_false())?;
                let otherwise = arm(otherwise.as_deref(), test.is_true())?;
                self.choose(test, then, otherwise, span)?
            }
            ExprKind::Block(statements, value) => {
                let outer = env.0.len();
                for statement in statements {
                    self.statement(statement, env)?;
                }
                let value = value.as_ref().map(|value| self.eval(value, env)).transpose()?;
                env.0.truncate(outer);
                value.unwrap_or(Value::Nothing)
            }
            ExprKind::Guarded { predicate, negated, inst } => {
                self.guarded(predicate, *negated, inst, env)?
            }
        })
    }

    pub fn eval_all(&mut self, exprs: &[Expr], env: &mut Env) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.eval(expr, env)?);
        }
        Ok(values)
    }

    pub fn truth(&mut self, expr: &Expr, env: &mut Env) -> Result<Term> {
        match self.eval(expr, env)? {
            Value::Bool(test) => Ok(test),
            Value::Program(Arg { source: Source::Matched { path, constant: true }, ty })
                if ty == Type::I1.into() =>
            {
                Ok(Term::query(Query::Unsigned, path))
            }
            other => mismatch(expr.span, "a truth value", &other),
        }
    }

    /// The condition of an optional `if`.
    pub fn condition(&mut self, expr: Option<&Expr>, env: &mut Env) -> Result<Term> {
        expr.map_or(Ok(Term::TRUE), |expr| self.truth(expr, env))
    }

    pub fn known_int(&mut self, expr: &Expr, env: &mut Env) -> Result<i128> {
        let value = self.eval(expr, env)?;
        let message = "this number must not depend on the program or the target";
        number(&value, expr.span)?.known().ok_or_else(|| Diagnostic::new(expr.span, message))
    }

    /// The items of a list, a range or a table.
    pub fn items(&mut self, expr: &Expr, env: &mut Env) -> Result<Rc<[Value]>> {
        items(&self.eval(expr, env)?, expr.span)
    }

    pub fn shape(&mut self, expr: &Expr, env: &mut Env) -> Result<Shape> {
        let value = self.eval(expr, env)?;
        shape(&value, expr.span)
    }

    fn marked(
        &mut self,
        marker: Marker,
        operand: &Expr,
        span: Span,
        env: &mut Env,
    ) -> Result<Value> {
        let accepts = match marker {
            Marker::Reg => Accepts::Register,
            Marker::Imm => Accepts::Immediate,
            Marker::InOut => Accepts::InOut,
            Marker::Once | Marker::Const => {
                return Err(Diagnostic::new(span, "`once` and `const` belong in a pattern"));
            }
        };
        Ok(Value::Shape(Rc::new(Shape { accepts, ..self.shape(operand, env)? })))
    }

    fn repeat(&mut self, item: &Expr, count: &Expr, env: &mut Env) -> Result<Value> {
        let (value, len) = (self.eval(item, env)?, self.known_int(count, env)?);
        let within_limit = |len: i128| match len {
            0..=MAX_LIST => Ok(len as u32),
            _ => Err(Diagnostic::new(count.span, format!("a list cannot have {len} items"))),
        };
        let len = within_limit(len)?;
        if matches!(value, Value::Type(_) | Value::Shape(_)) || is_any(&value) {
            let element = shape(&value, item.span)?;
            let count = Count::List(within_limit((element.len() * len).into())?);
            return Ok(Value::Shape(Rc::new(Shape { count, ..element })));
        }
        bounded(Value::List(vec![value; len as usize].into()), item.span)
    }

    /// Gives the parts of a tuple, or the cells of a row, their names.
    pub fn bind_names(&self, names: &Names, value: Value, env: &mut Env) -> Result<()> {
        let names = match names {
            Names::Tuple(names) => names,
            Names::One(name) => {
                env.bind(&name.text, value);
                return Ok(());
            }
        };
        let parts = match &value {
            Value::List(items) => &items[..],
            Value::Row(table, Term::Int(index)) => &table.rows[*index as usize].cells[..],
            other => std::slice::from_ref(other),
        };
        if let Some(first) = names.first().filter(|_| parts.len() != names.len()) {
            let message = format!("expected {} values, found {}", names.len(), parts.len());
            return Err(Diagnostic::new(first.span.to(names[names.len() - 1].span), message));
        }
        for (name, part) in names.iter().zip(parts) {
            env.bind(&name.text, part.clone());
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement, env: &mut Env) -> Result<()> {
        match statement {
            Statement::Do(expr) => match self.eval(expr, env)? {
                Value::Nothing => Ok(()),
                Value::Pending(pending) => self.emit(&pending, None).map(drop),
                other => mismatch(expr.span, "an operation or an instruction", &other),
            },
            Statement::Let { names, ty, value: expr } => {
                let ty = ty.as_ref().map(|ty| self.value_type(ty, env)).transpose()?;
                let value = match (self.eval(expr, env)?, ty) {
                    (value, Some(ty)) => Value::Program(self.arg(&value, Some(&ty), expr.span)?),
                    (Value::Pending(pending), _) if !pending.can_wait() => {
                        self.emit(&pending, None)?
                    }
                    (value, _) => value,
                };
                self.bind_names(names, bounded(value, expr.span)?, env)
            }
        }
    }

    /// The type of a value of the program.
    pub fn value_type(&mut self, expr: &Expr, env: &mut Env) -> Result<Term> {
        match self.shape(expr, env)? {
            Shape { ty: Ty::Value(ty), count: Count::One, .. } => Ok(ty),
            _ => Err(Diagnostic::new(expr.span, "expected the type of one value, such as `i32`")),
        }
    }
}

pub fn number(value: &Value, span: Span) -> Result<Term> {
    match (value.number(), value) {
        (Some(term), _) => Ok(term),
        (None, Value::Program(_) | Value::Pending(_)) => {
            Err(Diagnostic::new(span, "this value is not known while compiling")
                .help("match it with `const`, or compute with operations such as `add(a, b)`"))
        }
        (None, other) => mismatch(span, "an integer", other),
    }
}

pub fn items(value: &Value, span: Span) -> Result<Rc<[Value]>> {
    Ok(match value {
        Value::List(items) => items.clone(),
        Value::Nothing => Rc::default(),
        &Value::Range(start, end, step) if end.saturating_sub(start) / step <= MAX_LIST => {
            (start..end).step_by(step as usize).map(Value::int).collect()
        }
        Value::Range(..) => {
            return Err(Diagnostic::new(span, format!("this range has over {MAX_LIST} items")));
        }
        Value::Table(table) => Table::values(table).collect(),
        other => return mismatch(span, "a list, a range or a table", other),
    })
}

/// `any` is a type only where one is expected, so that a table can have a row of that name.
fn is_any(value: &Value) -> bool {
    matches!(value, Value::Name(name) if &**name == "any")
}

pub fn shape(value: &Value, span: Span) -> Result<Shape> {
    let simple = |ty: Type| Shape::of(Ty::Value(ty.into()));
    Ok(match value {
        Value::Shape(shape) => (**shape).clone(),
        Value::Type(ty) => Shape::of(ty.clone()),
        Value::Nothing => Shape { count: Count::Absent, ..simple(Type::I32) },
        Value::Table(table) => Shape {
            accepts: Accepts::Immediate,
            domain: Domain::Rows(table.clone()),
            ..simple(Type::I32)
        },
        Value::List(items) if matches!(&items[..], [only] if only.name().as_deref() == Some("symbol")) => {
            Shape { accepts: Accepts::Symbols, ..simple(Type::SYMBOL) }
        }
        _ if is_any(value) => Shape::of(Ty::Any),
        other => return mismatch(span, "a type", other),
    })
}
