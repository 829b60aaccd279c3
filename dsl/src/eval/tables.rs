//! Tables, and their rows and columns.

use std::cell::OnceCell;
use std::rc::Rc;

use ptx_isel_tables::{Attr, Setting};

use super::{Cx, Env, Value, mismatch, mode};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::syntax::{self, Expr, Ident};
use crate::term::{Leaf, Term};

pub struct Table {
    pub name: Rc<str>,
    pub columns: Vec<Rc<str>>,
    pub rows: Vec<Row>,
    needs: OnceCell<Vec<(u32, Rc<[i32]>)>>,
}

pub struct Row {
    /// Empty for a row that has only cells.
    pub name: Rc<str>,
    pub spelling: String,
    pub cells: Vec<Value>,
    /// Predicates.
    pub needs: Vec<u32>,
}

impl Table {
    pub fn new(name: Rc<str>, columns: Vec<Rc<str>>, rows: Vec<Row>) -> Table {
        Table { name, columns, rows, needs: OnceCell::new() }
    }

    /// Each predicate that some row needs, with a 1 for the rows that do.
    pub fn needs(&self) -> &[(u32, Rc<[i32]>)] {
        self.needs.get_or_init(|| {
            let mut needs: Vec<(u32, Rc<[i32]>)> = Vec::new();
            for &predicate in self.rows.iter().flat_map(|row| &row.needs) {
                if !needs.iter().any(|need| need.0 == predicate) {
                    let rows = self.rows.iter().map(|row| row.needs.contains(&predicate).into());
                    needs.push((predicate, rows.collect()));
                }
            }
            needs
        })
    }

    /// A table that has nothing but the given names.
    pub fn of_names(names: impl Iterator<Item = Rc<str>>) -> Table {
        let mut table = Table::new("".into(), Vec::new(), Vec::new());
        for name in names {
            if table.position(&name).is_none() {
                let spelling = name.to_string();
                table.rows.push(Row { name, spelling, cells: Vec::new(), needs: Vec::new() });
            }
        }
        table
    }

    /// The values of an attribute, as a table.
    pub fn of_attr(attr: Attr) -> Table {
        let names = attr.values().iter().map(|&name| name.into());
        Table { name: attr.name().into(), ..Table::of_names(names) }
    }

    pub fn values(table: &Rc<Table>) -> impl Iterator<Item = Value> {
        (0..table.rows.len()).map(|row| Value::Row(table.clone(), Term::Int(row as i128)))
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.rows.iter().position(|row| *row.name == *name)
    }

    /// Some number for the row that `index` picks.
    pub fn look_up(&self, index: &Term, number: impl Fn(&Row) -> i32) -> Term {
        if let Some(index) = index.known() {
            return Term::Int(number(&self.rows[index as usize]).into());
        }
        pick(index, self.rows.iter().map(number).collect())
    }
}

/// The number at `index`, which is in range.
pub fn pick(index: &Term, numbers: Rc<[i32]>) -> Term {
    match numbers.first() {
        Some(&first) if numbers.iter().all(|&n| n == first) => Term::Int(first.into()),
        _ if numbers.iter().copied().eq(0..numbers.len() as i32) => index.clone(),
        _ => index.clone().map(numbers),
    }
}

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
        Ok(Value::Table(Rc::new(Table::new(table.name.text.clone(), columns, rows))))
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
