//! What elaboration knows and has found so far: the declarations, the model and the errors.

use std::rc::Rc;

use ptx_isel_tables::{Attr, Op, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Table, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::elaborate::Sequence;
use crate::model::{Form, Model};
use crate::source::Sources;
use crate::syntax::{Ident, Item};

/// The state of one description's elaboration.
pub struct Cx<'a> {
    pub sources: &'a Sources,
    pub model: Model,
    /// The right side of the rule being elaborated.
    pub sequence: Sequence,
    /// The overloads of each intrinsic, as indices into the model's.
    pub intrinsics: FxHashMap<Rc<str>, Vec<usize>>,
    pub insts: FxHashMap<Rc<str>, Option<Rc<[Rc<Form>]>>>,
    errors: &'a mut Vec<Diagnostic>,
    items: FxHashMap<Rc<str>, &'a Item>,
    pub(super) row_names: FxHashSet<Rc<str>>,
    attr_tables: Vec<Rc<Table>>,
    /// Predicates and tables; `None` for one that has an error.
    pub(super) values: FxHashMap<Rc<str>, Option<Value>>,
    /// The declarations being worked out, outermost first.
    pub(super) in_progress: Vec<Rc<str>>,
    pub(super) expecting: Expecting,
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
}

fn duplicate(name: &Ident, first: &Ident) -> Diagnostic {
    Diagnostic::new(name.span, format!("`{}` is declared twice", name.text))
        .related(first.span, "first declared here")
}
