//! What elaboration knows and has found so far.

use std::rc::Rc;

use ptx_isel_tables::Attr;
use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::Effort;
use super::{Table, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::elaborate::{Declarations, LazyForms, Sequence};
use crate::model::{Forms, Model};
use crate::source::{Sources, Span};
use crate::syntax::{Ident, Item};

/// The state of one description's elaboration.
pub struct Cx<'a> {
    pub sources: &'a Sources,
    pub model: Model,
    /// The right side of the rule being elaborated.
    pub sequence: Sequence,
    /// The overloads of each intrinsic, as indices into the model's.
    pub intrinsics: FxHashMap<Rc<str>, Vec<usize>>,
    pub insts: FxHashMap<Rc<str>, Option<Forms>>,
    pub inherited_insts: FxHashMap<Rc<str>, LazyForms>,
    /// What the files before this one declare belongs to the base.
    pub first_own_file: u32,
    pub(super) declarations: &'a Declarations<'a>,
    /// Predicates and tables; `None` for one that has an error.
    pub(super) values: FxHashMap<Rc<str>, Option<Value>>,
    /// The declarations being worked out, outermost first.
    pub(super) in_progress: Vec<Rc<str>>,
    pub(super) effort: Effort,
    errors: &'a mut Vec<Diagnostic>,
    /// The places of the errors found before elaboration, which it will stumble over again.
    explained: FxHashSet<Span>,
    attr_tables: Vec<Rc<Table>>,
}

impl<'a> Cx<'a> {
    pub fn new(
        sources: &'a Sources,
        declarations: &'a Declarations<'a>,
        errors: &'a mut Vec<Diagnostic>,
    ) -> Cx<'a> {
        Cx {
            sources,
            model: Model::default(),
            sequence: Sequence::default(),
            intrinsics: FxHashMap::default(),
            insts: FxHashMap::default(),
            inherited_insts: FxHashMap::default(),
            first_own_file: 0,
            declarations,
            values: FxHashMap::default(),
            in_progress: Vec::new(),
            effort: Effort::default(),
            explained: errors.iter().filter_map(Diagnostic::span).collect(),
            errors,
            attr_tables: Attr::ALL.iter().map(|&attr| Rc::new(Table::of_attr(attr))).collect(),
        }
    }

    pub fn report(&mut self, error: Diagnostic) {
        if !error.is_already_reported()
            && !error.span().is_some_and(|span| self.explained.contains(&span))
        {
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
                return Err(Diagnostic::duplicate(name, first));
            }
        }
        Ok(())
    }

    pub fn item(&self, name: &str) -> Option<&'a Item> {
        self.declarations.item(name)
    }

    pub fn attr_table(&self, attr: Attr) -> Rc<Table> {
        self.attr_tables[attr as usize].clone()
    }
}
