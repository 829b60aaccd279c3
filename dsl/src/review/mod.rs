//! Everything that is wrong or doubtful in a description, as data.

mod suffix;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, tidy};
use crate::elaborate::Declarations;
use crate::place::Place;
use crate::resolve::{self, Meaning};
use crate::syntax::{Ident, Item};
use crate::{Description, Root};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub severity: Severity,
    pub message: String,
    /// `None` if the root file cannot be read.
    pub place: Option<Place>,
    /// Other places that explain it, each with a label.
    pub related: Vec<(Place, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// All of this as text, with the source lines.
    pub rendered: String,
}

/// The errors in a description or, if it has none, its warnings.
pub struct Review {
    /// In the order of the text.
    pub findings: Vec<Finding>,
    /// If there are errors, it lacks the declarations that have them.
    pub(crate) description: Description,
}

impl Review {
    /// Takes what [`Description::compile`] takes. The base gets no warnings.
    pub fn of(root: Root<'_>, base: Option<Root<'_>>) -> Review {
        let mut found = Vec::new();
        let description = Description::attempt(root, base, &mut found);
        let severity = if found.is_empty() { Severity::Warning } else { Severity::Error };
        if severity == Severity::Warning {
            found.extend(unused_predicates(&description.items));
            found.extend(undocumented(&description));
            found.extend(
                description
                    .model
                    .forms
                    .iter()
                    .filter_map(|form| suffix::contradiction(form, &description)),
            );
        }
        tidy(&mut found);
        let findings = found.iter().map(|one| one.finding(&description.sources, severity));
        Review { findings: findings.collect(), description }
    }
}

fn unused_predicates(items: &[Item]) -> Vec<Diagnostic> {
    let is_candidate = |item: &&Item| matches!(item, Item::Predicate { .. });
    let declarations = Declarations::new(items.iter(), &mut Vec::new());
    let mut used = FxHashSet::default();
    for (_, meaning) in resolve::meanings(&declarations, items) {
        if let Meaning::Declared(declared) = meaning {
            used.insert(declared);
        }
    }
    let names = items.iter().filter(is_candidate).filter_map(Item::name);
    let unused = names.filter(|name| !used.contains(&name.span) && !name.text.starts_with('_'));
    let warn = |name: &Ident| {
        Diagnostic::new(name.span, format!("the predicate `{}` is never used", name.text))
            .help(format!("remove it, or name it `_{}` to keep it", name.text))
    };
    unused.map(warn).collect()
}

fn undocumented(description: &Description) -> impl Iterator<Item = Diagnostic> {
    let names = description.insts().map(|inst| &inst.name);
    names.filter(|name| description.sources.doc_comment(name.span).is_empty()).map(|name| {
        Diagnostic::new(name.span, format!("`{}` has no doc comment", name.text))
            .help("say what it does in a `///` line just above it")
    })
}
