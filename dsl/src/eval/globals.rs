//! The names that a description declares. Each is worked out when it is first used, so their
//! order does not matter, and an extension pays only for what it uses of its base.

use std::rc::Rc;

use ptx_isel_tables::{Attr, Op, Setting, Sm, Type, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Env, Row, Table, Ty, Value, mismatch};
use crate::diagnostic::{Diagnostic, Result};
use crate::elaborate::Sequence;
use crate::model::{Form, Model, Piece};
use crate::source::{Sources, Span};
use crate::syntax::{self, Def, Expr, Ident, Item};
use crate::targets::Predicate;
use crate::term::{Leaf, Term};

/// The state of one description's elaboration.
pub struct Cx<'a> {
    pub sources: &'a Sources,
    pub model: Model,
    /// The right side of the rule being elaborated.
    pub sequence: Sequence,
    /// The overloads of each intrinsic, as indices into the model's.
    pub intrinsics: FxHashMap<Rc<str>, Vec<usize>>,
    pub insts: FxHashMap<Rc<str>, Option<Rc<[Rc<Form>]>>>,
    pub kinds: Vec<Rc<str>>,
    errors: &'a mut Vec<Diagnostic>,
    items: FxHashMap<Rc<str>, &'a Item>,
    row_names: FxHashSet<Rc<str>>,
    attr_tables: Vec<Rc<Table>>,
    /// Predicates and tables; `None` for one that has an error.
    values: FxHashMap<Rc<str>, Option<Value>>,
    /// The declarations being worked out, outermost first.
    in_progress: Vec<Rc<str>>,
    expecting: Expecting,
}

/// What an unknown name was probably meant to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expecting {
    Name,
    Type,
    Predicate,
    Operand,
    Variable,
}

const MAX_DEF_DEPTH: usize = 32;

impl<'a> Cx<'a> {
    pub fn new(
        sources: &'a Sources,
        items: impl Iterator<Item = &'a Item>,
        errors: &'a mut Vec<Diagnostic>,
    ) -> Cx<'a> {
        let attr_values = Attr::ALL.iter().flat_map(|attr| attr.values());
        let mut cx = Cx {
            sources,
            model: Model::default(),
            sequence: Sequence::default(),
            intrinsics: FxHashMap::default(),
            insts: FxHashMap::default(),
            kinds: Vec::new(),
            errors,
            items: FxHashMap::default(),
            row_names: attr_values.chain(Op::NAMES).map(|&name| name.into()).collect(),
            attr_tables: Attr::ALL.iter().map(|&attr| Rc::new(Table::of_attr(attr))).collect(),
            values: FxHashMap::default(),
            in_progress: Vec::new(),
            expecting: Expecting::Name,
        };
        items.for_each(|item| cx.declare(item));
        cx
    }

    fn declare(&mut self, item: &'a Item) {
        if let Item::Table(table) = item {
            let entries = table.rows.iter().flat_map(|row| &row.entries);
            self.row_names.extend(entries.map(|(name, _)| name.text.clone()));
        }
        let Some(name) = item.name() else { return };
        if let Some(first) = self.items.get(&name.text).and_then(|item| item.name()) {
            self.report(duplicate(name, first));
        } else if Op::from_name(&name.text).is_some() || Type::from_name(&name.text).is_some() {
            self.report(Diagnostic::new(name.span, format!("`{}` is a built-in name", name.text)));
        } else {
            self.items.insert(name.text.clone(), item);
        }
    }

    pub fn report(&mut self, error: Diagnostic) {
        if !error.is_already_reported() {
            self.errors.push(error);
        }
    }

    /// Reports an error, so that work on the rest can go on.
    pub fn reported<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    /// Fails on the second of two equal names.
    pub fn distinct<'n>(names: impl Iterator<Item = &'n Ident>) -> Result<()> {
        let mut seen = FxHashMap::default();
        for name in names.filter(|name| &*name.text != "_") {
            if let Some(first) = seen.insert(&name.text, name) {
                return Err(duplicate(name, first));
            }
        }
        Ok(())
    }

    pub fn expecting<T>(&mut self, what: Expecting, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.expecting, what);
        let result = work(self);
        self.expecting = outer;
        result
    }

    pub fn item(&self, name: &str) -> Option<&'a Item> {
        self.items.get(name).copied()
    }

    pub fn declared(&self, wanted: impl Fn(&Item) -> bool) -> impl Iterator<Item = &str> {
        self.items.iter().filter(move |(_, item)| wanted(item)).map(|(name, _)| &**name)
    }

    pub fn attr_table(&self, attr: Attr) -> Rc<Table> {
        self.attr_tables[attr as usize].clone()
    }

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

    fn predicate(&mut self, name: &Ident, test: &Expr) -> Result<Value> {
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

    fn table(&mut self, table: &syntax::Table) -> Result<Value> {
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

    pub fn text(&mut self, expr: &Expr, env: &mut Env) -> Result<Rc<[Piece]>> {
        match self.expecting(Expecting::Operand, |cx| cx.eval(expr, env))? {
            Value::Text(pieces) => Ok(pieces),
            other => mismatch(expr.span, "a string", &other),
        }
    }

    pub fn known_text(&mut self, expr: &Expr, env: &mut Env) -> Result<String> {
        Self::plain_text(&self.text(expr, env)?, expr.span)
    }

    pub fn plain_text(pieces: &[Piece], span: Span) -> Result<String> {
        match pieces {
            [] => Ok(String::new()),
            [Piece::Text(text)] => Ok(text.clone()),
            _ => {
                Err(Diagnostic::new(span, "this text must not depend on the program or the target"))
            }
        }
    }
}

fn duplicate(name: &Ident, first: &Ident) -> Diagnostic {
    Diagnostic::new(name.span, format!("`{}` is declared twice", name.text))
        .related(first.span, "first declared here")
}
