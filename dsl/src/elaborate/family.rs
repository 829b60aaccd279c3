//! The rows of a `for`.

use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{Cx, Env, Value, mismatch, required_row_in};
use crate::syntax::{Binding, Expr};
use crate::term::Term;

/// The most combinations that one `for` may try.
pub const MAX_ROWS: usize = 100_000;

/// A combination of a family's variables.
#[derive(Clone, Default)]
pub struct FamilyRow {
    pub env: Env,
    /// The predicates of the table rows that it is made of.
    pub needs: Vec<u32>,
}

impl Cx<'_> {
    /// The combinations that pass the filters. Each filter is applied as soon as its variables
    /// have values, which keeps the work in proportion to what passes.
    pub(super) fn rows(
        &mut self,
        bindings: &[Binding],
        filters: &[&Expr],
    ) -> Result<Vec<FamilyRow>> {
        Self::distinct(bindings.iter().flat_map(|binding| binding.names.all()))?;
        let depth_of = |filter: &Expr| {
            let binds = |binding: &Binding| {
                filter
                    .mentions(&|name| binding.names.all().iter().any(|bound| *bound.text == *name))
            };
            bindings.iter().rposition(binds).map_or(0, |last| last + 1)
        };
        let mut rows = vec![FamilyRow::default()];
        for depth in 0..=bindings.len() {
            if let Some(binding) = bindings[..depth].last() {
                rows = self.multiply(rows, binding)?;
            }
            for filter in filters.iter().filter(|filter| depth_of(filter) == depth) {
                rows = self.filter(rows, filter)?;
                if rows.is_empty() {
                    return Err(Diagnostic::new(filter.span, "this condition leaves no form"));
                }
            }
        }
        Ok(rows)
    }

    fn filter(&mut self, rows: Vec<FamilyRow>, filter: &Expr) -> Result<Vec<FamilyRow>> {
        let mut kept = Vec::new();
        for mut row in rows {
            match self
                .truth(filter, &mut row.env)
                .map_err(|error| error.note(row.env.to_string()))?
            {
                Term::Int(0) => {}
                Term::Int(_) => kept.push(row),
                _ => {
                    return Err(Diagnostic::new(
                        filter.span,
                        "`where` cannot depend on the target",
                    )
                    .help("use `requires`"));
                }
            }
        }
        Ok(kept)
    }

    fn multiply(&mut self, rows: Vec<FamilyRow>, binding: &Binding) -> Result<Vec<FamilyRow>> {
        let span = binding.values.span;
        let table = match &binding.table {
            None => None,
            Some(name) => match self.global(&name.text, name.span)? {
                Value::Table(table) => Some(table),
                other => return mismatch(name.span, "a table", &other),
            },
        };
        let mut longer = Vec::new();
        for mut row in rows {
            let values = self.items(&binding.values, &mut row.env);
            for value in values.map_err(|error| error.note(row.env.to_string()))?.iter() {
                let value = match &table {
                    Some(table) => Value::Row(table.clone(), required_row_in(table, value, span)?),
                    None => value.clone(),
                };
                let mut next = row.clone();
                if let Value::Row(table, Term::Int(index)) = &value {
                    next.needs.extend(&table.rows[*index as usize].needs);
                }
                self.bind_names(&binding.names, value, &mut next.env)?;
                longer.push(next);
            }
            if longer.len() > MAX_ROWS {
                return Err(Diagnostic::new(span, format!("this family has over {MAX_ROWS} rows")));
            }
        }
        if longer.is_empty() {
            return Err(Diagnostic::new(span, "this is empty, which leaves no form"));
        }
        Ok(longer)
    }
}
