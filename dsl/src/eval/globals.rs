//! The names that a description declares. Each is worked out when it is first used, so their
//! order does not matter, and an extension pays only for what it uses of its base.

use std::rc::Rc;

use ptx_isel_tables::{Setting, Sm, Type, Word};

use super::{Cx, Env, Expecting, Ty, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;
use crate::syntax::{Def, Ident, Item};
use crate::term::{Leaf, Term};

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
            cx.eval(&def.body, env).map_err(|error| match error.is_already_reported() {
                true => error,
                false => error.related(used_at, format!("in this use of `{}`", def.name.text)),
            })
        })
    }

    /// The value of a name that is not a variable.
    pub fn global(&mut self, name: &Rc<str>, span: Span, env: &Env) -> Result<Value> {
        let setting = |setting, argument| Term::Leaf(Leaf::Setting(setting, argument));
        if let Some(ty) = Type::from_name(name) {
            return Ok(ty.into());
        }
        Ok(match (&**name, self.item(name)) {
            (_, Some(Item::Def(def @ Def { params: None, .. }))) => {
                self.apply(def, span, &mut Env::default())?
            }
            (_, Some(Item::Predicate { name, test })) => {
                self.once(name, span, |cx| cx.predicate(name, test))?
            }
            (_, Some(Item::Table(table))) => self.once(&table.name, span, |cx| cx.table(table))?,
            (_, Some(Item::Broken(_))) => return Err(Diagnostic::already_reported()),
            (_, Some(Item::Inst(_))) => Value::Name(name.clone()),
            ("true", _) => Value::Bool(Term::TRUE),
            ("false", _) => Value::Bool(Term::FALSE),
            ("any", _) if self.expecting == Expecting::Type => Value::Type(Ty::Any),
            ("ptx", _) => Value::Version(setting(Setting::Ptx, 0)),
            ("sm", _) => Value::Int(setting(Setting::Sm, 0)),
            _ if self.row_names.contains(name) => Value::Name(name.clone()),
            (_, Some(_)) => return Err(Diagnostic::new(span, format!("`{name}` needs arguments"))),
            _ => match Sm::from_name(name) {
                Some(sm) => Value::Bool(setting(Setting::Includes, sm.to_word())),
                None => return Err(self.unknown(name, span, env)),
            },
        })
    }

    fn unknown(&self, name: &str, span: Span, env: &Env) -> Diagnostic {
        let variables = env.0.iter().map(|(name, _)| name.to_string());
        let declared = |wanted: fn(&Item) -> bool| self.declared(wanted).map(str::to_owned);
        let (what, known): (_, Vec<String>) = match self.expecting {
            Expecting::Predicate => (
                "unknown predicate",
                declared(|item| matches!(item, Item::Predicate { .. })).collect(),
            ),
            Expecting::Type => {
                let tables = declared(|item| matches!(item, Item::Table(_)));
                let types = Type::REGISTERS.iter().map(Type::to_string);
                ("unknown type", types.chain(tables).chain(variables).collect())
            }
            Expecting::Operand => ("unknown operand", variables.collect()),
            Expecting::Variable => ("unbound variable", variables.collect()),
            Expecting::Name => {
                let rows = self.row_names.iter().map(|name| name.to_string());
                let types = Type::REGISTERS.iter().map(Type::to_string);
                (
                    "unknown name",
                    variables.chain(declared(|_| true)).chain(rows).chain(types).collect(),
                )
            }
        };
        Diagnostic::unknown(span, what, name, known)
    }

    fn once(
        &mut self,
        name: &Ident,
        used_at: Span,
        work: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        if !self.values.contains_key(&name.text) {
            let value = self.within(name, used_at, |cx| cx.expecting(Expecting::Name, work));
            let value = self.reported(value);
            self.values.insert(name.text.clone(), value);
        }
        self.values[&name.text].clone().ok_or_else(Diagnostic::already_reported)
    }
}
