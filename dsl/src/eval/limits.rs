//! Bounds on evaluation. The language has no recursion, but a few lines that each double the
//! last would otherwise exhaust time, memory or the stack.

use super::{Cx, Ty, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Piece, Source};
use crate::source::Span;
use crate::term::Term;

/// The most items in a list or a range that is spelt out.
pub const MAX_LIST: i128 = 4096;
/// How deep expressions may be nested, counting those of the `def`s that they use.
pub const MAX_DEPTH: usize = 200;
/// The most expressions that one may evaluate.
const MAX_STEPS: usize = 1_000_000;
/// The most items, operators and bytes of text in one value.
const MAX_SIZE: usize = 10_000;

/// How far the evaluation of one outermost expression has come.
#[derive(Default)]
pub struct Effort {
    depth: usize,
    steps: usize,
}

impl Cx<'_> {
    /// Counts the start of an expression's evaluation, which [`Cx::leave`] ends.
    pub(super) fn enter(&mut self, span: Span) -> Result<()> {
        let Effort { depth, steps } = &mut self.effort;
        *steps = if *depth == 0 { 0 } else { *steps + 1 };
        if *depth == MAX_DEPTH {
            return Err(too_deep(span));
        }
        if *steps > MAX_STEPS {
            return Err(Diagnostic::new(span, format!("evaluation takes over {MAX_STEPS} steps")));
        }
        *depth += 1;
        Ok(())
    }

    pub(super) fn leave(&mut self) {
        self.effort.depth -= 1;
    }
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("expressions are nested more than {MAX_DEPTH} deep"))
}

/// Passes a value on if it is small enough to be used many times over.
pub fn bounded(value: Value, span: Span) -> Result<Value> {
    match Budget(MAX_SIZE).value(&value) {
        true => Ok(value),
        false => Err(Diagnostic::new(span, format!("this value has over {MAX_SIZE} parts"))),
    }
}

/// Each method says whether its argument fits in what is left.
struct Budget(usize);

impl Budget {
    fn take(&mut self, size: usize) -> bool {
        self.0 = self.0.saturating_sub(size);
        self.0 > 0
    }

    fn value(&mut self, value: &Value) -> bool {
        match value {
            Value::Int(term) | Value::Bool(term) | Value::Row(_, term) => self.term(term),
            Value::Type(Ty::Value(term)) => self.term(term),
            Value::Program(arg) => match &arg.source {
                Source::Const(term) => self.term(term) && self.term(&arg.ty),
                _ => self.term(&arg.ty),
            },
            Value::List(items) => self.take(1) && items.iter().all(|item| self.value(item)),
            Value::Text(pieces) => self.pieces(pieces),
            _ => self.take(1),
        }
    }

    fn term(&mut self, term: &Term) -> bool {
        self.take(1)
            && match term {
                Term::Int(_) | Term::Leaf(_) => true,
                Term::Unary(_, a) | Term::Map(a, _) => self.term(a),
                Term::Binary(_, a, b) => self.term(a) && self.term(b),
                Term::If(test, a, b) => self.term(test) && self.term(a) && self.term(b),
            }
    }

    fn pieces(&mut self, pieces: &[Piece]) -> bool {
        pieces.iter().all(|piece| match piece {
            Piece::Text(text) => self.take(text.len()),
            Piece::Operands { .. } => self.take(1),
            Piece::Choice(term, _) | Piece::Number(term) => self.term(term),
            Piece::If(test, inner) => self.term(test) && self.pieces(inner),
        })
    }
}
