//! Whether a name is known, and what to say if it is not.

use ptx_isel_tables::{Op, Type};

use super::{Meaning, Resolver};
use crate::diagnostic::{Diagnostic, nearest};
use crate::eval::{builtin_functions, builtin_value};
use crate::source::Span;
use crate::syntax::{Ident, Item};

/// What a name is likely to be, judging by where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Any,
    Type,
    Table,
    Predicate,
    Operand,
    Variable,
}

impl Resolver<'_> {
    pub(super) fn name(&mut self, name: &str, span: Span, role: Role) {
        let otherwise = if builtin_value(name).is_some() { Meaning::BuiltIn } else { Meaning::Row };
        self.note(name, span, otherwise);
        let declarations = self.declarations;
        let can_be_row = match role {
            Role::Table | Role::Predicate => false,
            Role::Type => name == "any",
            _ => true,
        };
        let is_known = self.variable(name).is_some()
            || declarations.item(name).is_some()
            || builtin_value(name).is_some()
            || can_be_row && declarations.is_row_name(name);
        if !is_known {
            self.unknown(name, span, role);
        }
    }

    pub(super) fn unknown(&mut self, name: &str, span: Span, role: Role) {
        let (what, mut known) = self.candidates(role);
        let bits = ["s", "u", "b", "int", "uint"]
            .iter()
            .find_map(|kind| name.strip_prefix(kind)?.parse::<u8>().ok());
        if let (Role::Type, Some(bits)) = (role, bits) {
            let help = format!("write `i{bits}`: signs belong to instructions, not to types");
            return self.errors.push(Diagnostic::new(span, format!("{what} `{name}`")).help(help));
        }
        if role == Role::Variable && nearest(name, &known).is_none() {
            let (what, others) = self.candidates(Role::Any);
            if name.len() > 2 && nearest(name, &others).is_some() {
                return self.report(span, what, name, others);
            }
        }
        known.retain(|name| name != "_");
        self.report(span, what, name, known);
    }

    /// How to word an unknown name, and what it may have been meant to be.
    fn candidates(&self, role: Role) -> (&'static str, Vec<String>) {
        let variables = self.scope.iter().map(|variable| variable.name.to_string());
        let declared =
            |wanted: fn(&Item) -> bool| self.declarations.names(wanted).map(String::from);
        let types = Type::REGISTERS.iter().map(Type::to_string);
        match role {
            Role::Operand => ("unknown operand", variables.collect()),
            Role::Variable => ("unbound variable", variables.collect()),
            Role::Table => {
                ("unknown table", declared(|item| matches!(item, Item::Table(_))).collect())
            }
            Role::Predicate => {
                let predicates = declared(|item| matches!(item, Item::Predicate { .. }));
                ("unknown predicate", predicates.chain(["ptx".into(), "sm".into()]).collect())
            }
            Role::Type => {
                let tables = declared(|item| matches!(item, Item::Table(_)));
                ("unknown type", types.chain(tables).chain(variables).collect())
            }
            Role::Any => {
                let rows = self.declarations.row_names().map(String::from);
                let words = ["true", "false"].map(String::from);
                let all = variables.chain(declared(|_| true)).chain(rows).chain(types).chain(words);
                ("unknown name", all.collect())
            }
        }
    }

    /// What a call names. In a pattern that can only be an operation.
    pub(super) fn callee(&mut self, callee: &Ident, in_pattern: bool) {
        let (name, declarations) = (&*callee.text, self.declarations);
        self.note(name, callee.span, Meaning::BuiltIn);
        let is_function = || builtin_functions().any(|function| function == name);
        if self.variable(name).is_some()
            || Op::from_name(name).is_some_and(|op| !op.is_internal())
            || declarations.item(name).is_some()
            || !in_pattern && is_function()
        {
            return;
        }
        let mut known: Vec<_> =
            Op::ALL.iter().filter(|op| !op.is_internal()).map(|op| op.name()).collect();
        known.extend(self.scope.iter().map(|variable| &*variable.name));
        if !in_pattern {
            known.extend(builtin_functions().collect::<Vec<_>>());
            known.extend(
                declarations
                    .names(|item| matches!(item, Item::Inst(_) | Item::Def(_) | Item::Operand(_))),
            );
        }
        let what = match in_pattern {
            true => "unknown operation",
            false if name.contains(char::is_lowercase) => "unknown operation or function",
            false => "unknown instruction",
        };
        let known = known.into_iter().map(String::from).collect();
        self.report(callee.span, what, name, known);
    }

    fn report(&mut self, span: Span, what: &str, name: &str, known: Vec<String>) {
        // Unless it looks like a slip, the name is probably in the file that is missing.
        let is_excused = self.declarations.lack_a_file() && nearest(name, &known).is_none();
        let error = Diagnostic::unknown(span, what, name, known);
        self.errors.push(if is_excused { error.silenced() } else { error });
    }
}
