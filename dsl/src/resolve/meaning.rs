//! What each name stands for, as far as that can be told without evaluating anything.

use super::Resolver;
use crate::source::Span;
use crate::syntax::{Arg, Expr, ExprKind, Inst, Item, Table};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// What the name at this place declares.
    Declared(Span),
    /// A row of any table that has one of this name.
    Row,
    /// A column of any table that has one of this name.
    Column,
    /// A type, an operation or a function of the language.
    BuiltIn,
}

impl Resolver<'_> {
    fn declared(&self, name: &str) -> Option<Span> {
        let item = || Some(self.declarations.item(name).and_then(Item::name)?.span);
        self.variable(name).map(|variable| variable.declared).or_else(item)
    }

    pub(super) fn note(&mut self, name: &str, span: Span, otherwise: Meaning) {
        self.meanings.push((span, self.declared(name).map_or(otherwise, Meaning::Declared)));
    }

    pub(super) fn note_row(&mut self, table: &Table, name: &str, span: Span) {
        let row = table.row_names().find(|row| *row.text == *name);
        self.meanings.extend(row.map(|row| (span, Meaning::Declared(row.span))));
    }

    /// A name, or a list of names, where rows of `table` are expected.
    pub(super) fn note_rows(&mut self, table: Option<&Table>, expr: &Expr) {
        match (table, &expr.kind) {
            (_, ExprKind::List(items)) => items.iter().for_each(|item| self.note_rows(table, item)),
            (Some(table), ExprKind::Name(name)) if self.declared(name).is_none() => {
                self.note_row(table, name, expr.span);
            }
            _ => {}
        }
    }

    /// Values for the inputs of an instruction, by position or by name.
    pub(super) fn note_operands(&mut self, inst: &Inst, args: &[Arg]) {
        for (at, arg) in args.iter().enumerate() {
            let field = match &arg.name {
                Some(name) => inst.inputs.iter().find(|field| field.name.text == name.text),
                None => inst.inputs.get(at),
            };
            let Some(field) = field else { continue };
            let operand = Meaning::Declared(field.name.span);
            self.meanings.extend(arg.name.iter().map(|name| (name.span, operand)));
            self.note_rows(field.shape.as_name().and_then(|name| self.table(name)), &arg.value);
        }
    }
}
