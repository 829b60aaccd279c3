//! Templates: strings and intrinsic names with values spliced in.

use std::rc::Rc;

use super::{Cx, Env, Ty, Value, mismatch};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::Piece;
use crate::source::Span;
use crate::syntax::{Expr, Part};
use crate::term::{Leaf, Term};

/// Text grows by many small parts, so it starts with this much room.
const TYPICAL_TEXT: usize = 56;

impl Cx<'_> {
    pub(super) fn template(&mut self, parts: &[Part], env: &mut Env) -> Result<Vec<Piece>> {
        Ok(self.splice(parts, env)?.0)
    }

    pub fn text(&mut self, expr: &Expr, env: &mut Env) -> Result<Rc<[Piece]>> {
        match self.eval(expr, env)? {
            Value::Text(pieces) => Ok(pieces),
            other => mismatch(expr.span, "a string", &other),
        }
    }

    pub fn known_text(&mut self, expr: &Expr, env: &mut Env) -> Result<String> {
        Self::plain_text(&self.text(expr, env)?, expr.span)
    }

    pub fn plain_text(pieces: &[Piece], span: Span) -> Result<String> {
        match pieces {
            [] => Ok(String::new()),
            [Piece::Text(text)] => Ok(text.clone()),
            _ => {
                Err(Diagnostic::new(span, "this text must not depend on the program or the target"))
            }
        }
    }

    /// Gives the pieces, and the condition that no spliced value is empty.
    fn splice(&mut self, parts: &[Part], env: &mut Env) -> Result<(Vec<Piece>, Term)> {
        let (mut pieces, mut complete) = (Vec::new(), Term::TRUE);
        for part in parts {
            match part {
                Part::Text(text) => push_text(&mut pieces, text),
                Part::Splice { value: expr, bare } => {
                    let value = self.eval(expr, env)?;
                    complete = complete.and(is_present(&value));
                    print(&value, *bare, expr.span, &mut pieces)?;
                }
                Part::Optional { condition: Some(condition), parts } => {
                    let test = self.truth(condition, env)?;
                    if !test.is_false() {
                        push(&mut pieces, Piece::If(test, self.template(parts, env)?));
                    }
                }
                Part::Optional { condition: None, parts } => {
                    let (inner, test) = self.splice(parts, env)?;
                    push(&mut pieces, optional(test, inner));
                }
            }
        }
        Ok((pieces, complete))
    }
}

/// `{.$modifier}` is so common that it becomes one look-up.
fn optional(test: Term, pieces: Vec<Piece>) -> Piece {
    match &pieces[..] {
        [Piece::Text(before), Piece::Choice(index, texts)] if !test.is_false() => {
            let joined =
                |text: &String| if text.is_empty() { String::new() } else { before.clone() + text };
            Piece::Choice(index.clone(), texts.iter().map(joined).collect())
        }
        _ => Piece::If(test, pieces),
    }
}

fn is_present(value: &Value) -> Term {
    match value {
        Value::Nothing => Term::FALSE,
        Value::List(items) if items.is_empty() => Term::FALSE,
        Value::Row(table, index) => table.look_up(index, |row| (!row.spelling.is_empty()).into()),
        Value::Symbols(index) => Term::Leaf(Leaf::Operand(*index)).negated().negated(),
        Value::Text(pieces) => prints_something(pieces),
        _ => Term::TRUE,
    }
}

fn prints_something(pieces: &[Piece]) -> Term {
    pieces.iter().fold(Term::FALSE, |any, piece| {
        any.or(match piece {
            Piece::If(test, inner) => test.clone().and(prints_something(inner)),
            Piece::Choice(index, texts) => {
                index.clone().map(texts.iter().map(|text| (!text.is_empty()).into()).collect())
            }
            _ => Term::TRUE,
        })
    })
}

pub(super) fn print(value: &Value, bare: bool, span: Span, out: &mut Vec<Piece>) -> Result<()> {
    let braces = if bare { ["", ""] } else { ["{", "}"] };
    match value {
        Value::Nothing => {}
        Value::Int(term) | Value::Bool(term) => push(out, Piece::Number(term.clone())),
        Value::Text(pieces) => pieces.iter().for_each(|piece| push(out, piece.clone())),
        Value::Row(table, Term::Int(row)) => push_text(out, &table.rows[*row as usize].spelling),
        Value::Row(table, index) => {
            let texts = table.rows.iter().map(|row| row.spelling.clone()).collect();
            out.push(Piece::Choice(index.clone(), texts));
        }
        Value::Name(_) | Value::Type(Ty::Value(Term::Int(_))) => push_text(out, &value.to_string()),
        Value::Operand(index) => out.push(Piece::Operands { first: *index, count: 1 }),
        Value::Symbols(index) => {
            push_text(out, braces[0]);
            out.push(Piece::Operands { first: *index, count: 1 });
            push_text(out, braces[1]);
        }
        Value::List(items) => {
            push_text(out, braces[0]);
            for (at, item) in items.iter().enumerate() {
                if let (Value::Operand(next), Some(Piece::Operands { first, count })) =
                    (item, out.last_mut())
                    && at > 0
                    && *next == *first + *count
                {
                    *count += 1;
                    continue;
                }
                push_text(out, if at > 0 { ", " } else { "" });
                print(item, false, span, out)?;
            }
            push_text(out, braces[1]);
        }
        other => return mismatch(span, "something that can be printed", other),
    }
    Ok(())
}

fn push_text(out: &mut Vec<Piece>, text: &str) {
    match out.last_mut() {
        Some(Piece::Text(last)) => last.push_str(text),
        _ if text.is_empty() => {}
        _ => out.push(Piece::Text(String::with_capacity(TYPICAL_TEXT) + text)),
    }
}

/// Appends a piece, as text if it is known.
pub(super) fn push(out: &mut Vec<Piece>, piece: Piece) {
    match piece {
        Piece::Text(text) => push_text(out, &text),
        Piece::Number(Term::Int(number)) => push_text(out, &number.to_string()),
        Piece::Choice(Term::Int(index), texts) => {
            push_text(out, texts.get(index as usize).map_or("", |text| text));
        }
        Piece::If(test, inner) if test.is_false() || inner.is_empty() => {}
        Piece::If(Term::Int(_), inner) => inner.into_iter().for_each(|piece| push(out, piece)),
        piece => out.push(piece),
    }
}

/// Visits the number of every operand that a text prints or depends on.
pub fn walk_text(pieces: &[Piece], visit: &mut dyn FnMut(u32)) {
    for piece in pieces {
        match piece {
            Piece::Text(_) => {}
            Piece::Operands { first, count } => (*first..first + count).for_each(&mut *visit),
            Piece::Choice(term, _) | Piece::Number(term) | Piece::If(term, _) => {
                term.walk(&mut |part| {
                    if let Term::Leaf(Leaf::Operand(index)) = part {
                        visit(*index);
                    }
                });
            }
        }
        if let Piece::If(_, inner) = piece {
            walk_text(inner, visit);
        }
    }
}
