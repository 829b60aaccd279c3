//! The `.isa` language: from text to checked tables.
//!
//! The macros and `ptx-isa` share this one path:
//!
//! 1. `source` follows the includes, and `syntax` parses each file.
//! 2. `resolve` reports the names that nothing declares.
//! 3. `elaborate` expands families into forms and rules. It uses `eval`, a partial evaluator
//!    that leaves a `term` wherever a value depends on the program or the target.
//! 4. `check` ranks the rules and finds ties, dead rules and cycles.
//! 5. `tree` merges the patterns into decision trees, and `encode` writes the tables.
//! 6. `interface` groups the intrinsics into functions for the builder.
//!
//! For `ptx-isa`, `show` explains a form and `trial` writes uses of it for `ptxas` to judge.
//! `review` adds warnings to the errors, `format` lays a file out, and `editor` answers an
//! editor's questions about names; those three need the feature `editor`.

#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

mod check;
mod diagnostic;
#[cfg(feature = "editor")]
mod editor;
mod elaborate;
mod encode;
mod eval;
mod extend;
#[cfg(feature = "editor")]
mod format;
pub mod interface;
pub mod model;
#[cfg(feature = "editor")]
mod place;
mod resolve;
#[cfg(feature = "editor")]
mod review;
mod show;
mod source;
mod syntax;
mod targets;
pub mod term;
mod tree;
mod trial;

use std::path::PathBuf;

pub use diagnostic::Diagnostics;
#[cfg(feature = "editor")]
pub use editor::{Completion, Cursor, Hover, Kind, Symbol, Symbols};
#[cfg(feature = "editor")]
pub use format::format;
#[cfg(feature = "editor")]
pub use place::{Place, Position};
#[cfg(feature = "editor")]
pub use review::{Finding, Review, Severity};
pub use show::{UnknownName, catalog};
pub use source::{Outline, Root};
use syntax::{Clause, Item};
pub use trial::{Kernel, Plan, Report, Trial, Verdict};

/// A description that has passed every check.
pub struct Description {
    sources: source::Sources,
    /// Those of its own files, without the base's.
    items: Vec<Item>,
    model: model::Model,
    rules: check::RankedRules,
}

impl Description {
    /// Compiles the file `root`. If there is a `base`, the file extends it: it can use the base's
    /// names, and its tables are a layer to put on top of the base's.
    pub fn compile(root: Root<'_>, base: Option<Root<'_>>) -> Result<Description, Diagnostics> {
        let mut errors = Vec::new();
        let description = Description::attempt(root, base, &mut errors);
        if errors.is_empty() {
            Ok(description)
        } else {
            Err(Diagnostics::new(description.sources, errors))
        }
    }

    /// Compiles as much as has no errors.
    fn attempt(
        root: Root<'_>,
        base: Option<Root<'_>>,
        errors: &mut Vec<diagnostic::Diagnostic>,
    ) -> Description {
        let mut sources = source::Sources::default();
        let inherited = base.map(|base| sources.load(base, errors)).unwrap_or_default();
        let own = sources.load(root, errors);
        Description::of(sources, &inherited, own, errors)
    }

    fn of(
        sources: source::Sources,
        inherited: &[Item],
        own: Vec<Item>,
        errors: &mut Vec<diagnostic::Diagnostic>,
    ) -> Description {
        let model = elaborate::elaborate(&sources, inherited, &own, errors);
        let rules = check::check(&model, errors);
        Description { sources, items: own, model, rules }
    }

    /// The bytes of a `ptx_isel_tables::Tables`.
    pub fn tables(&self) -> Vec<u8> {
        self.tables_and_interface().0
    }

    /// The tables, and the Rust functions that call their intrinsics.
    pub fn tables_and_interface(&self) -> (Vec<u8>, interface::Interface) {
        let interface = interface::Interface::new(&self.model, &self.items, &self.sources);
        (encode::encode(&self.model, &self.rules, &self.sources, &interface), interface)
    }

    /// The place, as `file:line`, and the left side of each `combine`, `expand`, `upgrade`,
    /// `pattern`, `match` clause and alternative of a kind of operand. A family counts once.
    pub fn declared_rules(&self) -> Vec<(String, String)> {
        let matched = |clause: &Clause| match clause {
            Clause::Match { pattern, .. } => Some(pattern.span),
            _ => None,
        };
        let spans = self.items.iter().flat_map(|item| match item {
            Item::Rule(rule) => vec![rule.span],
            Item::Inst(inst) => inst.clauses.iter().filter_map(matched).collect(),
            Item::Operand(kind) => kind.alternatives.iter().map(|one| one.pattern.span).collect(),
            _ => Vec::new(),
        });
        spans.map(|span| (self.sources.origin(span), self.sources.quote(span))).collect()
    }

    /// Its rules and forms, with their families expanded.
    pub fn model(&self) -> &model::Model {
        &self.model
    }

    /// The file that a rule is in, and its line there.
    pub fn origin(&self, rule: &model::Rule) -> (&std::path::Path, usize) {
        let file = self.sources.file(rule.span);
        (&file.path, file.text[..rule.span.start as usize].matches('\n').count() + 1)
    }

    /// An error that points at a rule's left side.
    pub fn blame(&self, rule: &model::Rule, message: &str, notes: &[String]) -> String {
        let error = diagnostic::Diagnostic::new(rule.span, message).note(rule.row.to_string());
        let error = notes.iter().fold(error, diagnostic::Diagnostic::note);
        error.render(&self.sources, annotate_snippets::Level::ERROR)
    }

    /// The root file and all that it includes, without the base's.
    pub fn files(&self) -> Vec<PathBuf> {
        self.sources.last_root_files()
    }
}
