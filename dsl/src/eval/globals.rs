//! The names that a description declares. Each is worked out when it is first used, so their
//! order does not matter, and an extension pays only for what it uses of its base.

use std::rc::Rc;

use super::{Cx, Env, Value, builtin_value};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;
use crate::syntax::{Def, Ident, Item};

const MAX_DEF_DEPTH: usize = 32;

impl Cx<'_> {
    /// Works on a declaration, unless that is already under way.
    pub fn within<T>(
        &mut self,
        name: &Ident,
        used_at: Span,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.in_progress.contains(&name.text) {
            return Err(Diagnostic::new(
                used_at,
                format!("`{}` is defined in terms of itself", name.text),
            ));
        }
        if self.in_progress.len() == MAX_DEF_DEPTH {
            let message = format!("definitions are nested more than {MAX_DEF_DEPTH} deep");
            return Err(Diagnostic::new(used_at, message));
        }
        self.in_progress.push(name.text.clone());
        let result = work(self);
        self.in_progress.pop();
        result
    }

    pub(super) fn apply(&mut self, def: &Def, used_at: Span, env: &mut Env) -> Result<Value> {
        self.within(&def.name, used_at, |cx| {
            let value = cx.eval(&def.body, env);
            value.map_err(|error| {
                error.related(used_at, format!("in this use of `{}`", def.name.text))
            })
        })
    }

    /// The value of a name that is not a variable.
    pub fn global(&mut self, name: &Rc<str>, span: Span) -> Result<Value> {
        Ok(match self.item(name) {
            Some(Item::Def(def @ Def { params: None, .. })) => {
                self.apply(def, span, &mut Env::default())?
            }
            Some(Item::Predicate { name, test, is_strict }) => {
                self.once(name, span, |cx| cx.predicate(name, test, *is_strict))?
            }
            Some(Item::Table(table)) => self.once(&table.name, span, |cx| cx.table(table))?,
            Some(Item::Broken { .. }) => return Err(Diagnostic::already_reported()),
            Some(Item::Inst(_)) => Value::Name(name.clone()),
            item => match builtin_value(name) {
                Some(value) => value,
                None if self.declarations.is_row_name(name) => Value::Name(name.clone()),
                None if item.is_some() => {
                    return Err(Diagnostic::new(span, format!("`{name}` needs arguments")));
                }
                None => return Err(Diagnostic::new(span, format!("`{name}` has no value here"))),
            },
        })
    }

    fn once(
        &mut self,
        name: &Ident,
        used_at: Span,
        work: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        if !self.values.contains_key(&name.text) {
            let value = self.within(name, used_at, work);
            let value = self.reported(value);
            self.values.insert(name.text.clone(), value);
        }
        self.values[&name.text].clone().ok_or_else(Diagnostic::already_reported)
    }
}
