//! Tables, and their rows and columns.

use std::rc::Rc;

use ptx_isel_tables::Setting;

use super::{Cx, Env, Row, Table, Value, mismatch, mode};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::syntax::{self, Expr, Ident};
use crate::term::{Leaf, Term};

impl Cx<'_> {
    pub(super) fn table(&mut self, table: &syntax::Table) -> Result<Value> {
        Self::distinct(table.columns.iter())?;
        Self::distinct(table.row_names())?;
        let env = &mut Env::default();
        let mut rows = Vec::new();
        for line in &table.rows {
            if line.cells.len() != table.columns.len() {
                let (cells, columns) = (line.cells.len(), table.columns.len());
                return Err(Diagnostic::new(
                    line.span,
                    format!("expected {}, found {cells}", counted(columns, "cell")),
                ));
            }
            let (cells, needs) =
                (self.eval_all(&line.cells, env)?, self.requirements(&line.requires, env)?);
            let row =
                |name, spelling| Row { name, spelling, cells: cells.clone(), needs: needs.clone() };
            if line.entries.is_empty() {
                rows.push(row("".into(), String::new()));
            }
            for (name, spelling) in &line.entries {
                let spelling = match spelling {
                    Some(spelling) => self.known_text(spelling, env)?,
                    None => name.text.to_string(),
                };
                rows.push(row(name.text.clone(), spelling));
            }
        }
        let columns = table.columns.iter().map(|column| column.text.clone()).collect();
        Ok(Value::Table(Rc::new(Table { name: table.name.text.clone(), columns, rows })))
    }

    /// `mode.name`, `Table.row` or `row.column`
    pub(super) fn member(&mut self, object: &Expr, member: &Ident, env: &mut Env) -> Result<Value> {
        if object.as_name().is_some_and(|name| &**name == "mode" && env.get(name).is_none()) {
            return Ok(Value::Bool(Term::Leaf(Leaf::Setting(Setting::Mode, mode(member)? as u32))));
        }
        let (table, index) = match self.eval(object, env)? {
            Value::Row(table, index) => (table, index),
            Value::Table(table) => {
                let names = table.rows.iter().map(|row| &row.name);
                let unknown = || Diagnostic::no_row(member.span, &table.name, &member.text, names);
                let row = table.position(&member.text).ok_or_else(unknown)?;
                return Ok(Value::Row(table, Term::Int(row as i128)));
            }
            other => return mismatch(object.span, "a row of a table", &other),
        };
        let column = column(&table.name, table.columns.iter(), member)?;
        if let Some(row) = index.known() {
            return Ok(table.rows[row as usize].cells[column].clone());
        }
        let mut cells = table.rows.iter().map(|row| row.cells[column].clone()).enumerate().rev();
        let last = cells.next().map_or(Value::Nothing, |(_, cell)| cell);
        cells.try_fold(last, |rest, (row, cell)| {
            self.choose(index.clone().equals(Term::Int(row as i128)), cell, rest, member.span)
        })
    }
}

/// The position of a column in a table.
pub fn column<'c>(
    table: &str,
    columns: impl Iterator<Item = &'c Rc<str>> + Clone,
    name: &Ident,
) -> Result<usize> {
    columns.clone().position(|column| *column == name.text).ok_or_else(|| {
        Diagnostic::unknown(name.span, &format!("`{table}` has no column"), &name.text, columns)
    })
}
