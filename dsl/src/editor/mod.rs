//! What an editor asks about names. It needs only parsing and name resolution, so it is quick, and
//! it works in the declarations that have no syntax error whatever the others have.

mod complete;
mod context;
mod hover;

use std::collections::BTreeMap;
use std::path::Path;

pub use self::complete::Completion;
pub use self::hover::Hover;
use crate::elaborate::Declarations;
use crate::place::Place;
use crate::resolve::{self, Meaning};
use crate::source::{Root, Sources, Span, normalize};
use crate::syntax::{Ident, Item, Table};

/// A place between two characters.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// As the description spells it.
    pub path: &'a Path,
    /// As in [`crate::Position`].
    pub line: u32,
    pub utf16: u32,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Instruction,
    Predicate,
    Constant,
    Function,
    Table,
    Row,
    Column,
    /// Of the language, or a declared kind of operand.
    Type,
    Operation,
    Variable,
    Keyword,
}

/// A declaration.
pub struct Symbol {
    pub name: String,
    pub kind: Kind,
    /// Of its name.
    pub place: Place,
}

/// The names in a description and in its base.
pub struct Symbols {
    sources: Sources,
    items: Vec<Item>,
    meanings: BTreeMap<Span, Meaning>,
}

impl Symbols {
    /// Takes what [`crate::Description::compile`] takes.
    pub fn of(root: Root<'_>, base: Option<Root<'_>>) -> Symbols {
        let (mut sources, ignored) = (Sources::default(), &mut Vec::new());
        let roots = base.into_iter().chain([root]);
        let items: Vec<_> = roots.flat_map(|root| sources.load(root, ignored)).collect();
        let used = resolve::meanings(&Declarations::new(items.iter(), ignored), &items);
        let in_tables = tables(&items).flat_map(|table| table.row_names().chain(&table.columns));
        let declared = items.iter().filter_map(Item::name).chain(in_tables);
        let declared = declared.map(|name| (name.span, Meaning::Declared(name.span)));
        let mut meanings = BTreeMap::new();
        meanings.extend(used.into_iter().chain(declared));
        Symbols { sources, items, meanings }
    }

    /// The paths of its files, as it spells them.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.files().iter().rev().map(|file| &*file.path)
    }

    /// Where the name at the cursor is declared, or the file that an `include` there names. A
    /// row's name can have several declarations.
    pub fn definitions(&self, cursor: Cursor<'_>) -> Vec<Place> {
        let Some(at) = self.locate(cursor) else { return Vec::new() };
        let spans = match self.name_at(at) {
            Some((span, meaning)) => self.declarations(span, meaning),
            None => self.included(at).into_iter().collect(),
        };
        spans.into_iter().map(|span| self.sources.place(span)).collect()
    }

    /// Every name that may mean what the one at the cursor does.
    pub fn references(&self, cursor: Cursor<'_>, with_declaration: bool) -> Vec<Place> {
        let Some((span, meaning)) = self.locate(cursor).and_then(|at| self.name_at(at)) else {
            return Vec::new();
        };
        let declared = self.declarations(span, meaning);
        let is_same = |other: Span, theirs: Meaning| match declared.is_empty() {
            true => !matches!(theirs, Meaning::Declared(_)),
            false => self.declarations(other, theirs).iter().any(|one| declared.contains(one)),
        };
        let uses = self.meanings.iter().filter(|&(&other, &theirs)| {
            self.text(other) == self.text(span)
                && is_same(other, theirs)
                && (with_declaration || !declared.contains(&other))
        });
        uses.map(|(&span, _)| self.sources.place(span)).collect()
    }

    /// What one file declares, in order.
    pub fn declared_in(&self, path: &Path) -> Vec<Symbol> {
        let symbol = |item: &Item| {
            let name = item.name().filter(|name| self.sources.file(name.span).path == path)?;
            let place = self.sources.place(name.span);
            Some(Symbol { name: name.text.to_string(), kind: self.kind(item), place })
        };
        self.items.iter().filter_map(symbol).collect()
    }

    fn kind(&self, item: &Item) -> Kind {
        match item {
            Item::Inst(_) => Kind::Instruction,
            Item::Predicate { .. } => Kind::Predicate,
            Item::Def(def) if def.params.is_some() => Kind::Function,
            Item::Table(_) => Kind::Table,
            Item::Operand(_) => Kind::Type,
            Item::Broken { name, .. } => match self.line(name.span).split(' ').next() {
                Some("inst") => Kind::Instruction,
                Some("predicate") => Kind::Predicate,
                Some("table") => Kind::Table,
                _ => Kind::Constant,
            },
            _ => Kind::Constant,
        }
    }

    /// An empty span at the cursor.
    fn locate(&self, cursor: Cursor<'_>) -> Option<Span> {
        let file = self.file_named(cursor.path)?;
        let at = self.sources.files()[file as usize].offset(cursor.line, cursor.utf16) as u32;
        Some(Span { file, start: at, end: at })
    }

    fn file_named(&self, path: &Path) -> Option<u32> {
        self.sources.files().iter().rposition(|file| file.path == path).map(|at| at as u32)
    }

    /// The name that `at` is in or just after.
    fn name_at(&self, at: Span) -> Option<(Span, Meaning)> {
        let (&span, &meaning) = self.meanings.range(..=Span { end: u32::MAX, ..at }).next_back()?;
        (span.file == at.file && at.start <= span.end).then_some((span, meaning))
    }

    fn declarations(&self, span: Span, meaning: Meaning) -> Vec<Span> {
        let named = |name: &Ident| (*name.text == *self.text(span)).then_some(name.span);
        let tables = tables(&self.items);
        match meaning {
            Meaning::Declared(declared) => vec![declared],
            Meaning::Row => tables.flat_map(Table::row_names).filter_map(named).collect(),
            Meaning::Column => tables.flat_map(|table| &table.columns).filter_map(named).collect(),
            Meaning::BuiltIn => Vec::new(),
        }
    }

    fn included(&self, at: Span) -> Option<Span> {
        let name = self.line(at).strip_prefix("include")?.split('"').nth(1)?;
        let file = self.file_named(&normalize(&self.sources.file(at).path.with_file_name(name)))?;
        Some(Span { file, start: 0, end: 0 })
    }

    fn text(&self, span: Span) -> &str {
        &self.sources.file(span).text[span.range()]
    }

    /// The text from the start of a span's line to the end of the file.
    fn lines_from(&self, span: Span) -> &str {
        let file = self.sources.file(span);
        &file.text[file.line_start(file.position(span.start).line)..]
    }

    /// The line that a span begins in, without its indentation.
    fn line(&self, span: Span) -> &str {
        self.lines_from(span).lines().next().unwrap_or_default().trim()
    }
}

fn tables(items: &[Item]) -> impl Iterator<Item = &Table> {
    items.iter().filter_map(|item| match item {
        Item::Table(table) => Some(table),
        _ => None,
    })
}
