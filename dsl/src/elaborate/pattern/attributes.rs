//! The part of a pattern in angle brackets.

use std::rc::Rc;

use ptx_isel_tables::layout::Accepts;
use ptx_isel_tables::{Attr, Flag, Op, Path, Query};

use super::{Binder, Walker};
use crate::diagnostic::{Diagnostic, Result};
use crate::elaborate::fit::too_many_attrs;
use crate::eval::{Value, row_in};
use crate::syntax::{Expr, Ident};
use crate::term::Term;

impl Walker<'_, '_> {
    /// Handles `op<...>`: flags, and then attributes in order or the type of the result.
    pub(super) fn angles(
        &mut self,
        op: Op,
        angles: &[Expr],
        path: Path,
        result: usize,
    ) -> Result<()> {
        let mut attrs = op.signature().attrs.iter();
        for item in angles {
            let free_name = item.as_name().filter(|name| self.env.get(name).is_none());
            if let Some(flag) = free_name.and_then(|name| Flag::from_name(name)) {
                self.test(path, Query::Flag(flag), vec![1]);
            } else if let Some(&attr) = attrs.next() {
                self.attribute(attr, item, free_name, path)?;
            } else if op.signature().attrs.is_empty() {
                self.annotate(result, item)?;
            } else {
                return Err(too_many_attrs(op, item.span));
            }
        }
        Ok(())
    }

    fn attribute(
        &mut self,
        attr: Attr,
        item: &Expr,
        free_name: Option<&Rc<str>>,
        path: Path,
    ) -> Result<()> {
        let (table, query) = (self.cx.attr_table(attr), Query::Attr(attr));
        if let Some(name) = free_name.filter(|name| table.position(name).is_none()) {
            let is_modifier =
                self.operand(name).is_some_and(|o| o.shape.accepts == Accepts::Immediate);
            if &**name == "_" {
                return Ok(());
            }
            if !is_modifier && !(self.context.uses)(name) {
                return Err(Diagnostic::unknown(
                    item.span,
                    &format!("unknown {}", attr.name()),
                    name,
                    attr.values(),
                )
                .note(
                    "a new name here binds the attribute, but nothing uses this one; `_` skips it",
                ));
            }
            let term = Term::query(query, path);
            let value =
                if table.rows.is_empty() { Value::Int(term) } else { Value::Row(table, term) };
            self.binders.push((Ident { text: name.clone(), span: item.span }, Binder::Attr(value)));
            return Ok(());
        }
        let value = self.cx.eval(item, self.env)?;
        let choices = if let Value::List(choices) = &value {
            &choices[..]
        } else {
            std::slice::from_ref(&value)
        };
        let mut answers = Vec::new();
        for choice in choices {
            let index = match choice {
                Value::Int(number) if table.rows.is_empty() => number.clone(),
                _ => row_in(&table, choice, item.span)?.0,
            };
            match index.known().filter(|&index| index >= 0) {
                Some(index) => answers.push(index as i32),
                None => {
                    return Err(Diagnostic::new(
                        item.span,
                        format!("`{choice}` is no {}", attr.name()),
                    ));
                }
            }
        }
        self.test(path, query, answers);
        Ok(())
    }
}
