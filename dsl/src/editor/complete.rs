//! The names that can stand at the cursor.

use ptx_isel_tables::{Attr, Flag, Mode, Op, Type};
use rustc_hash::FxHashSet;

use super::context::{Context, Wanted};
use super::{Cursor, Kind, Symbols, tables};
use crate::elaborate::{CLAUSES, effect_names};
use crate::eval::builtin_functions;
use crate::syntax::{ITEM_KEYWORDS, Ident, Item, Table};

const KEYWORDS: [&str; 17] = [
    "for", "in", "where", "with", "if", "else", "requires", "priority", "let", "reg", "imm",
    "inout", "once", "const", "step", "true", "false",
];

#[derive(Debug)]
pub struct Completion {
    pub name: String,
    pub kind: Kind,
    /// The first line of its declaration, or the table that it is in.
    pub detail: String,
    pub doc: String,
}

fn plain<'n>(kind: Kind, names: impl IntoIterator<Item = &'n str>) -> Vec<Completion> {
    let completion =
        |name: &str| Completion { name: name.into(), kind, detail: "".into(), doc: "".into() };
    names.into_iter().map(completion).collect()
}

fn parts<'t>(kind: Kind, table: &Table, names: impl Iterator<Item = &'t Ident>) -> Vec<Completion> {
    let mut completions = plain(kind, names.map(|name| &*name.text));
    completions.iter_mut().for_each(|one| one.detail = table.name.text.to_string());
    completions
}

fn rows(table: &Table) -> Vec<Completion> {
    parts(Kind::Row, table, table.row_names())
}

fn columns(table: &Table) -> Vec<Completion> {
    parts(Kind::Column, table, table.columns.iter())
}

impl Symbols {
    /// Those that are most likely come first. The editor filters them by what has been typed.
    pub fn completions(&self, cursor: Cursor<'_>) -> Vec<Completion> {
        let Some(at) = self.locate(cursor) else { return Vec::new() };
        let Context { wanted, tokens } = Context::at(&self.sources.file(at).text, at.range().start);
        let mut completions = match wanted {
            Wanted::Nothing => Vec::new(),
            Wanted::Declaration => plain(Kind::Keyword, ITEM_KEYWORDS),
            Wanted::Clause => plain(Kind::Keyword, CLAUSES),
            Wanted::Variable => self.variables(&tokens),
            Wanted::Member(object) => self.members(object, &tokens),
            Wanted::Effect => plain(Kind::Keyword, effect_names().chain(["if"])),
            Wanted::Requirement => {
                let mut predicates = self.declared(|kind| kind == Kind::Predicate);
                predicates.extend(plain(Kind::Keyword, ["if", "priority", "ptx", "sm", "mode"]));
                predicates
            }
            Wanted::Anything => self.variables(&tokens).into_iter().chain(self.globals()).collect(),
        };
        let mut seen = FxHashSet::default();
        completions.retain(|completion| seen.insert(completion.name.clone()));
        completions
    }

    /// What can follow `object.`.
    fn members(&self, object: &str, tokens: &[&str]) -> Vec<Completion> {
        let table = |name: &str| tables(&self.items).find(|table| *table.name.text == *name);
        let typed = tokens.windows(3).find_map(|three| match three {
            [variable, ":" | "in", name] if *variable == object => table(name),
            _ => None,
        });
        match (typed, table(object)) {
            (Some(table), _) => columns(table),
            (_, Some(table)) => rows(table),
            _ if object == "mode" => plain(Kind::Constant, Mode::NAMES.iter().copied()),
            _ if self.variables(tokens).iter().any(|variable| variable.name == object) => {
                tables(&self.items).flat_map(columns).collect()
            }
            _ => Vec::new(),
        }
    }

    fn declared(&self, wanted: impl Fn(Kind) -> bool) -> Vec<Completion> {
        let completion = |item: &Item| {
            let (name, kind) = (item.name()?, self.kind(item));
            wanted(kind).then(|| Completion {
                name: name.text.to_string(),
                kind,
                detail: self.line(name.span).trim_end_matches(['{', ' ']).to_owned(),
                doc: self.sources.doc_comment(name.span).join("\n"),
            })
        };
        self.items.iter().filter_map(completion).collect()
    }

    /// Every name that is not a variable.
    fn globals(&self) -> Vec<Completion> {
        let operations = Op::ALL.iter().filter(|op| !op.is_internal()).map(|op| op.name());
        let functions = builtin_functions().filter(|name| name.starts_with(char::is_alphabetic));
        let types: Vec<_> = Type::REGISTERS.iter().map(Type::to_string).collect();
        let attributes = Attr::ALL.iter().flat_map(|attr| attr.values()).chain(Flag::NAMES);
        let mut all = self.declared(|_| true);
        all.extend(plain(Kind::Operation, operations));
        all.extend(plain(Kind::Function, functions));
        all.extend(plain(Kind::Type, types.iter().map(String::as_str)));
        all.extend(plain(Kind::Keyword, KEYWORDS));
        all.extend(tables(&self.items).flat_map(rows));
        all.extend(plain(Kind::Constant, attributes.copied()));
        all
    }

    /// The words that are given a type or values, and those that mean nothing elsewhere.
    fn variables(&self, tokens: &[&str]) -> Vec<Completion> {
        let globals = self.globals();
        let reserved = ITEM_KEYWORDS.into_iter().chain(CLAUSES).chain(effect_names());
        let known: FxHashSet<_> =
            globals.iter().map(|one| &*one.name).chain(reserved.map(|word| word as &str)).collect();
        let names = tokens.windows(3).filter_map(|three| {
            let [before, word, after] = three else { return None };
            let is_bound = *after == ":" || *after == "in" && *before != ":";
            let is_new = !known.contains(word) && *before != "." && !matches!(*after, "." | "(");
            (word.starts_with(char::is_alphabetic) && (is_bound || is_new)).then_some(*word)
        });
        plain(Kind::Variable, names)
    }
}
