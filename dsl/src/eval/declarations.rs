//! The values of predicates and tables.

use std::rc::Rc;

use super::{Cx, Env, Expecting, Row, Table, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::{self, Expr, Ident};
use crate::targets::Predicate;
use crate::term::{Leaf, Term};

impl Cx<'_> {
    pub(super) fn predicate(&mut self, name: &Ident, test: &Expr) -> Result<Value> {
        let term =
            self.expecting(Expecting::Predicate, |cx| cx.truth(test, &mut Env::default()))?;
        if !self.model.targets.is_satisfiable(&term) {
            let message = format!("no target can meet the predicate `{}`", name.text);
            return Err(Diagnostic::new(test.span, message)
                .note("it is false for every declared `target` and `ptx` version"));
        }
        Ok(Value::Bool(Term::Leaf(Leaf::Predicate(self.add_predicate(name.text.clone(), term)))))
    }

    fn add_predicate(&mut self, name: Rc<str>, test: Term) -> u32 {
        self.model.targets.predicates.push(Predicate { name, test });
        self.model.targets.predicates.len() as u32 - 1
    }

    /// The predicates in a `requires`. An expression becomes a predicate named by its text.
    pub fn requirements(&mut self, exprs: &[Expr], env: &mut Env) -> Result<Vec<u32>> {
        let mut predicates = Vec::new();
        for expr in exprs {
            match self.expecting(Expecting::Predicate, |cx| cx.truth(expr, env))? {
                Term::Leaf(Leaf::Predicate(index)) => predicates.push(index),
                test if test.is_true() => {}
                test if test.leaves().iter().all(|leaf| leaf.is_about_target()) => {
                    let known = self.model.targets.predicates.iter().position(|p| p.test == test);
                    let name = || self.sources.quote(expr.span).into();
                    predicates.push(match known {
                        Some(index) => index as u32,
                        None => self.add_predicate(name(), test),
                    });
                }
                _ => {
                    return Err(Diagnostic::new(
                        expr.span,
                        "a requirement can depend only on the target",
                    )
                    .help("write `requires PREDICATE if CONDITION`"));
                }
            }
        }
        Ok(predicates)
    }

    pub(super) fn table(&mut self, table: &syntax::Table) -> Result<Value> {
        Self::distinct(table.columns.iter())?;
        Self::distinct(table.rows.iter().flat_map(|row| &row.entries).map(|(name, _)| name))?;
        let env = &mut Env::default();
        let mut rows = Vec::new();
        for line in &table.rows {
            if line.cells.len() != table.columns.len() {
                let (cells, columns) = (line.cells.len(), table.columns.len());
                return Err(Diagnostic::new(
                    line.span,
                    format!("{cells} cells in a table of {columns} columns"),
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
}
