//! Predicates, and the requirements that name them.

use super::{Cx, Env, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::{Expr, Ident};
use crate::targets::Predicate;
use crate::term::{Leaf, Term};

impl Cx<'_> {
    pub(super) fn predicate(
        &mut self,
        name: &Ident,
        test: &Expr,
        is_strict: bool,
    ) -> Result<Value> {
        let term = self.truth(test, &mut Env::default())?;
        if !self.model.targets.is_satisfiable(&term) {
            let message = format!("no target can meet the predicate `{}`", name.text);
            return Err(Diagnostic::new(test.span, message)
                .note("it is false for every declared `target` and `ptx` version"));
        }
        let predicate = Predicate { name: name.text.clone(), test: term, is_strict };
        Ok(Value::Bool(Term::Leaf(Leaf::Predicate(self.add_predicate(predicate)))))
    }

    fn add_predicate(&mut self, predicate: Predicate) -> u32 {
        self.model.targets.predicates.push(predicate);
        self.model.targets.predicates.len() as u32 - 1
    }

    /// The predicates in a `requires`. An expression becomes a predicate named by its text.
    pub fn requirements(&mut self, exprs: &[Expr], env: &mut Env) -> Result<Vec<u32>> {
        let mut predicates = Vec::new();
        for expr in exprs {
            match self.truth(expr, env)? {
                Term::Leaf(Leaf::Predicate(index)) => predicates.push(index),
                test if test.is_true() => {}
                test if test.leaves().iter().all(|leaf| leaf.is_about_target()) => {
                    let known = self
                        .model
                        .targets
                        .predicates
                        .iter()
                        .position(|p| p.test == test && !p.is_strict);
                    let name = || self.sources.quote(expr.span).into();
                    predicates.push(match known {
                        Some(index) => index as u32,
                        None => {
                            self.add_predicate(Predicate { name: name(), test, is_strict: false })
                        }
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
}
