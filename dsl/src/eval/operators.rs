//! Infix operators, and choices whose condition is not yet known.

use std::rc::Rc;

use ptx_isel_tables::BinaryOp;
use ptx_isel_tables::layout::Accepts;

use super::{Cx, Domain, Env, Shape, Table, Ty, Value, bounded, items, mismatch, number, template};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::Piece;
use crate::source::Span;
use crate::syntax::{Expr, Infix};
use crate::term::Term;

impl Cx<'_> {
    pub(super) fn binary(
        &mut self,
        op: Infix,
        left: &Expr,
        right: &Expr,
        env: &mut Env,
    ) -> Result<Value> {
        use BinaryOp::*;
        if let Infix::Op(op @ (And | Or)) = op {
            let a = self.truth(left, env)?;
            let decided = if op == And { a.is_false() } else { a.is_true() };
            return Ok(Value::Bool(if decided {
                a
            } else {
                a.binary(op, self.truth(right, env)?)
            }));
        }
        let span = left.span.to(right.span);
        let (a, b) = (self.eval(left, env)?, self.eval(right, env)?);
        let known = |value: &Value, span| {
            let message = "the bounds of a range must not depend on the program or the target";
            number(value, span)?.known().ok_or_else(|| Diagnostic::new(span, message))
        };
        Ok(match (op, &a) {
            (Infix::Op(Eq), _) => Value::Bool(equal(&a, &b, span)?),
            (Infix::Op(Ne), _) => Value::Bool(equal(&a, &b, span)?.negated()),
            (Infix::Op(op @ (Lt | Le | Gt | Ge)), Value::Version(ptx)) => {
                Value::Bool(ptx.clone().binary(op, Term::Int(version(&b, right.span)?.into())))
            }
            (Infix::Op(op), _) => {
                let term = number(&a, left.span)?.binary(op, number(&b, right.span)?);
                if matches!(op, Lt | Le | Gt | Ge) { Value::Bool(term) } else { Value::Int(term) }
            }
            (Infix::In, Value::Shape(shape)) if shape.accepts == Accepts::Immediate => {
                Value::Shape(Rc::new(Shape {
                    domain: Domain::Within(b.into()),
                    ..(**shape).clone()
                }))
            }
            (Infix::In, Value::Type(ty)) if matches!(b, Value::Range(..)) => {
                Value::Shape(Rc::new(Shape {
                    domain: Domain::Within(b.into()),
                    ..Shape::of(ty.clone())
                }))
            }
            (Infix::In, _) => Value::Bool(self.contains(&b, &a, span)?),
            (Infix::Concat, _) => {
                let (first, second) = (items(&a, left.span)?, items(&b, right.span)?);
                bounded(Value::List(first.iter().chain(second.iter()).cloned().collect()), span)?
            }
            (Infix::Range { inclusive }, _) => {
                let end = known(&b, right.span)?.saturating_add(inclusive.into());
                Value::Range(known(&a, left.span)?, end, 1)
            }
            (Infix::Step, &Value::Range(start, end, _)) => match known(&b, right.span)? {
                step @ 1..=0xFFFF_FFFF => Value::Range(start, end, step),
                _ => return Err(Diagnostic::new(right.span, "a step is from 1 to 2^32 - 1")),
            },
            (Infix::Step, other) => return mismatch(left.span, "a range", other),
        })
    }

    pub fn contains(&self, set: &Value, value: &Value, span: Span) -> Result<Term> {
        if let &Value::Range(start, end, step) = set {
            let (n, int) = (number(value, span)?, Term::Int);
            let within = n
                .clone()
                .binary(BinaryOp::Ge, int(start))
                .and(n.clone().binary(BinaryOp::Lt, int(end)));
            let rest = n.binary(BinaryOp::Sub, int(start)).binary(BinaryOp::Rem, int(step));
            return Ok(if step == 1 { within } else { within.and(rest.equals(int(0))) });
        }
        let members = items(set, span)?;
        if let Value::Row(table, index) = value
            && let Some(names) = members.iter().map(Value::name).collect::<Option<Vec<_>>>()
        {
            return Ok(table.look_up(index, |row| names.contains(&row.name).into()));
        }
        members.iter().try_fold(Term::FALSE, |any, member| Ok(any.or(equal(value, member, span)?)))
    }

    /// `if test { then } else { otherwise }`
    pub(super) fn choose(
        &self,
        test: Term,
        then: Value,
        otherwise: Value,
        span: Span,
    ) -> Result<Value> {
        if let Some(truth) = test.known() {
            return Ok(if truth != 0 { then } else { otherwise });
        }
        if let (Some(a), Some(b)) = (then.number(), otherwise.number()) {
            return Ok(Value::Int(test.choose(a, b)));
        }
        Ok(match (then, otherwise) {
            (Value::Bool(a), Value::Bool(b)) => Value::Bool(test.choose(a, b)),
            (Value::Type(Ty::Value(a)), Value::Type(Ty::Value(b))) => {
                Value::Type(Ty::Value(test.choose(a, b)))
            }
            (a @ (Value::Name(_) | Value::Row(..)), b @ (Value::Name(_) | Value::Row(..))) => {
                let table = Rc::new(Table::of_names(possible_names(&a).chain(possible_names(&b))));
                let index = |value| row_in(&table, value, span).map(|(index, _)| index);
                Value::Row(table.clone(), test.choose(index(&a)?, index(&b)?))
            }
            (a @ Value::Text(_), b @ (Value::Text(_) | Value::Nothing)) => {
                let mut pieces = Vec::new();
                for (test, value) in [(test.clone(), a), (test.negated(), b)] {
                    let mut arm = Vec::new();
                    template::print(&value, false, span, &mut arm)?;
                    template::push(&mut pieces, Piece::If(test, arm));
                }
                Value::Text(pieces.into())
            }
            (a, b) => {
                let message =
                    format!("cannot choose between {} and {} while compiling", a.sort(), b.sort());
                return Err(Diagnostic::new(span, message)
                    .note("the condition depends on the program or the target")
                    .help("write a rule for each case"));
            }
        })
    }
}

fn possible_names(value: &Value) -> impl Iterator<Item = Rc<str>> {
    let names: Vec<_> = match (value.name(), value) {
        (None, Value::Row(table, _)) => table.rows.iter().map(|row| row.name.clone()).collect(),
        (name, _) => name.into_iter().collect(),
    };
    names.into_iter()
}

/// The number of a version such as `6.2`.
pub fn version(value: &Value, span: Span) -> Result<u32> {
    match value {
        Value::Decimal(number @ 1.0..1000.0)
            if ((number * 10.0).round() - number * 10.0).abs() < 1e-9 =>
        {
            Ok((number * 10.0).round() as u32)
        }
        _ => Err(Diagnostic::new(span, "expected a PTX version such as `6.2`")),
    }
}

/// The row of `table` that has the same name as `value`, and the condition that there is one.
pub fn row_in(table: &Rc<Table>, value: &Value, span: Span) -> Result<(Term, Term)> {
    match (value, value.name()) {
        (Value::Row(own, index), _) if Rc::ptr_eq(own, table) => Ok((index.clone(), Term::TRUE)),
        (Value::Row(own, index), _) => {
            let position = |name: &str| table.position(name).map_or(-1, |at| at as i32);
            let exists = own.look_up(index, |row| (position(&row.name) >= 0).into());
            Ok((own.look_up(index, |row| position(&row.name)), exists))
        }
        (_, Some(name)) => match table.position(&name) {
            Some(index) => Ok((Term::Int(index as i128), Term::TRUE)),
            None => {
                let rows = table.rows.iter().map(|row| &row.name);
                Err(Diagnostic::no_row(span, &table.name, &name, rows))
            }
        },
        (other, None) => mismatch(span, &format!("a row of `{}`", table.name), other),
    }
}

/// Like [`row_in`], where a row that is known not to exist is a mistake.
pub fn required_row_in(table: &Rc<Table>, value: &Value, span: Span) -> Result<Term> {
    match row_in(table, value, span)? {
        (_, exists) if exists.is_false() => {
            let rows = table.rows.iter().map(|row| &row.name);
            Err(Diagnostic::no_row(span, &table.name, &value.to_string(), rows))
        }
        (index, _) => Ok(index),
    }
}

/// Rows, names and types are equal if their names are.
pub fn equal(a: &Value, b: &Value, span: Span) -> Result<Term> {
    if let (Some(a), Some(b)) = (a.number(), b.number()) {
        return Ok(a.equals(b));
    }
    Ok(match (a, b) {
        (Value::Bool(a), Value::Bool(b))
        | (Value::Type(Ty::Value(a)), Value::Type(Ty::Value(b))) => a.clone().equals(b.clone()),
        (Value::Version(ptx), other) => ptx.clone().equals(Term::Int(version(other, span)?.into())),
        (Value::Text(a), Value::Text(b)) => Term::Int((a == b).into()),
        (Value::List(a), Value::List(b)) if a.len() != b.len() => Term::FALSE,
        (Value::List(a), Value::List(b)) => a
            .iter()
            .zip(b.iter())
            .try_fold(Term::TRUE, |all, (a, b)| Ok(all.and(equal(a, b, span)?)))?,
        _ => match (a.name(), b.name(), a, b) {
            (Some(a), Some(b), ..) => Term::Int((a == b).into()),
            (_, Some(name), Value::Row(table, index), _)
            | (Some(name), _, _, Value::Row(table, index)) => {
                table.look_up(index, |row| (row.name == name).into())
            }
            (.., Value::Row(table, index), Value::Row(..)) => {
                index.clone().equals(row_in(table, b, span)?.0)
            }
            _ => {
                let message = format!("cannot compare {} with {}", a.sort(), b.sort());
                return Err(Diagnostic::new(span, message));
            }
        },
    })
}
