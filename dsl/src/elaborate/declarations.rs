//! The names that a description and its base declare.

use std::rc::Rc;

use ptx_isel_tables::{Attr, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::eval::builtin_value;
use crate::syntax::Item;

pub struct Declarations<'a> {
    items: FxHashMap<&'a str, &'a Item>,
    /// Of every table and attribute, with the operations and `any`: the names that stand for
    /// themselves until something says which table is meant.
    row_names: FxHashSet<Rc<str>>,
    lack_a_file: bool,
}

impl<'a> Declarations<'a> {
    pub fn new(items: impl Iterator<Item = &'a Item>, errors: &mut Vec<Diagnostic>) -> Self {
        let builtin =
            Attr::ALL.iter().flat_map(|attr| attr.values()).chain(Op::NAMES).chain(&["any"]);
        let mut declarations = Declarations {
            items: FxHashMap::default(),
            row_names: builtin.map(|&name| name.into()).collect(),
            lack_a_file: false,
        };
        errors.extend(items.filter_map(|item| declarations.declare(item)));
        declarations
    }

    fn declare(&mut self, item: &'a Item) -> Option<Diagnostic> {
        match item {
            Item::Table(table) => {
                self.row_names.extend(table.row_names().map(|row| row.text.clone()))
            }
            Item::Broken { rows, .. } => self.row_names.extend(rows.iter().cloned()),
            Item::Include(_) => self.lack_a_file = true,
            _ => {}
        }
        let name = item.name()?;
        if let Some(first) = self.item(&name.text).and_then(Item::name) {
            return Some(Diagnostic::duplicate(name, first));
        }
        if Op::from_name(&name.text).is_some() || builtin_value(&name.text).is_some() {
            return Some(Diagnostic::new(name.span, format!("`{}` is a built-in name", name.text)));
        }
        self.items.insert(&name.text, item);
        None
    }

    pub fn item(&self, name: &str) -> Option<&'a Item> {
        self.items.get(name).copied()
    }

    pub fn names(&self, wanted: fn(&Item) -> bool) -> impl Iterator<Item = &str> {
        self.items.iter().filter(move |(_, item)| wanted(item)).map(|(name, _)| &**name)
    }

    pub fn is_row_name(&self, name: &str) -> bool {
        self.row_names.contains(name)
    }

    pub fn row_names(&self) -> impl Iterator<Item = &str> {
        self.row_names.iter().map(|name| &**name)
    }

    /// Whether an included file could not be read.
    pub fn lack_a_file(&self) -> bool {
        self.lack_a_file
    }
}
