//! `computes` clauses, which say in generic operations what an instruction gives.

use ptx_isel_tables::layout::{Accepts, Phase};
use ptx_isel_tables::{Path, Query, Type};

use super::Sequence;
use super::family::MAX_ROWS;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{Cx, Domain, Env, Value};
use crate::model::{Arg, Form, Meaning, Operand, Source};
use crate::syntax::{Clause, Expr, Inst};
use crate::term::{Leaf, Term};

fn path(operand: u32) -> Path {
    Path::ROOT.child(operand as usize).unwrap_or(Path::ROOT)
}

fn type_of(operand: &Operand) -> Term {
    match operand.shape.ty.register() {
        Some(Type::CARRY) => Type::I1.into(),
        ty => ty.map_or(Term::query(Query::Type, path(operand.first)), Term::from),
    }
}

fn value_of(input: &Operand) -> Value {
    let constant = input.shape.accepts == Accepts::Immediate;
    input.shape.gather(|offset| {
        let path = path(input.first + offset);
        match &input.shape.domain {
            Domain::Rows(table) => Value::Row(table.clone(), Term::query(Query::Unsigned, path)),
            _ => Value::Program(Arg {
                source: Source::Matched { path, constant },
                ty: type_of(input),
            }),
        }
    })
}

impl Cx<'_> {
    pub(super) fn meanings(&mut self, inst: &Inst, form: &Form) {
        for clause in &inst.clauses {
            let Clause::Computes { result, condition } = clause else { continue };
            // Forms are expanded on first use, which may be in the middle of a rule.
            let outer = std::mem::take(&mut self.sequence);
            let done = self.computes(form, result, condition.as_ref());
            self.reported(done.map_err(|error| error.note(form.row.to_string())));
            self.sequence = outer;
        }
    }

    /// Adds a meaning for each value of the modifiers that `result` names, so that it can branch
    /// on them.
    fn computes(&mut self, form: &Form, result: &Expr, condition: Option<&Expr>) -> Result<()> {
        let mut env = form.row.clone();
        form.inputs.iter().for_each(|input| env.bind(&input.name.text, value_of(input)));
        let checks = form.conditions.checks.iter().map(|check| check.test.clone());
        let allowed = checks.fold(Term::TRUE, Term::and).substitute(&|leaf| match leaf {
            Leaf::Operand(index) => Some(Term::query(Query::Unsigned, path(index))),
            _ => None,
        });
        let condition = self.condition(condition, &mut env)?;

        // Each row has its variables, its test of the modifiers, and what is left to rule it out.
        let mut rows: Vec<(Env, Term, Term)> =
            vec![(env, condition.clone(), condition.and(allowed))];
        for input in &form.inputs {
            let is_named = input.shape.accepts == Accepts::Immediate
                && input.shape.len() == 1
                && result.mentions(&|name| *name == *input.name.text);
            let Some(values) = is_named.then(|| input.shape.finite_values()).flatten() else {
                continue;
            };
            let query = if matches!(values[..], [Value::Int(_), ..]) {
                Query::Signed
            } else {
                Query::Unsigned
            };
            let given = Leaf::Query(query, path(input.first));
            let narrow = |(env, test, possible): &(Env, Term, Term), value: &Value| {
                let (Value::Row(_, known) | Value::Bool(known) | Value::Int(known)) = value else {
                    return None;
                };
                let possible = possible.substitute(&|leaf| (leaf == given).then(|| known.clone()));
                (!possible.is_false()).then(|| {
                    let mut env = env.clone();
                    env.bind(&input.name.text, value.clone());
                    (env, test.clone().and(Term::Leaf(given).equals(known.clone())), possible)
                })
            };
            let longer = rows.iter().flat_map(|row| values.iter().filter_map(|v| narrow(row, v)));
            rows = longer.take(MAX_ROWS + 1).collect();
            if rows.len() > MAX_ROWS {
                return Err(Diagnostic::new(
                    result.span,
                    format!("this has over {MAX_ROWS} cases"),
                ));
            }
        }

        let each = |result| std::iter::repeat_n(type_of(result), result.shape.len() as usize);
        let types: Vec<_> = form.results().flat_map(each).collect();
        for (mut env, condition, _) in rows.into_iter().filter(|row| !row.2.is_false()) {
            self.sequence = Sequence { phase: Some(Phase::Expand), ..Sequence::default() };
            let value = self.eval(result, &mut env)?;
            let results = self.results(&value, &types, result.span)?;
            let steps = std::mem::take(&mut self.sequence.steps);
            self.model.meanings.push(Meaning { form: form.index, condition, steps, results });
        }
        Ok(())
    }
}
