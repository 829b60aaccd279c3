//! Ranks the rules, and finds those that tie, never fire or expand for ever.

mod cycles;
mod overlap;
mod rivals;
mod witness;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ptx_isel_tables::layout::Phase;
use ptx_isel_tables::{Path, Word};

use crate::diagnostic::Diagnostic;
use crate::model::{Model, Rule, RuleRoot, Test};
use crate::term::{Leaf, Term};

/// The most commutative operations in one pattern whose operands are tried both ways.
const MAX_COMMUTED: usize = 6;

/// A rule, with the operands of some of its commutative operations exchanged.
pub struct Variant {
    /// An index into the model's rules.
    pub rule: usize,
    exchanged: Vec<Path>,
    /// From the root down.
    pub tests: Vec<Test>,
}

/// The variants of each tree, best first.
pub type RankedRules = BTreeMap<(Phase, RuleRoot), Vec<Variant>>;

pub fn check(model: &Model, errors: &mut Vec<Diagnostic>) -> RankedRules {
    let mut order: Vec<_> = (0..model.rules.len()).collect();
    order.sort_by_cached_key(|&index| {
        let rule = &model.rules[index];
        let share = model.targets.share(&rule.conditions.target());
        (Reverse((rule.priority, rule.pattern.specificity)), share)
    });
    let mut ranked = RankedRules::new();
    for index in order {
        let rule = &model.rules[index];
        ranked.entry((rule.phase, rule.root)).or_default().extend(variants(index, rule));
    }
    overlap::check(model, &ranked, errors);
    cycles::check(model, &ranked, errors);
    ranked
}

fn variants(index: usize, rule: &Rule) -> Vec<Variant> {
    let commutative = &rule.pattern.commutative[..rule.pattern.commutative.len().min(MAX_COMMUTED)];
    let mut variants: Vec<Variant> = Vec::new();
    for choice in 0..1 << commutative.len() {
        let chosen = commutative.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 != 0);
        let mut variant = Variant {
            rule: index,
            exchanged: chosen.map(|(_, &path)| path).collect(),
            tests: Vec::new(),
        };
        let moved = |test: &Test| Test { path: variant.path(test.path), ..test.clone() };
        let mut tests: Vec<_> = rule.pattern.tests.iter().map(moved).collect();
        tests.sort_by_key(|test| (test.path.to_word().swap_bytes(), test.query));
        variant.tests = tests;
        let checks = |variant: &Variant| -> Vec<Term> {
            rule.conditions.checks.iter().map(|check| variant.term(&check.test)).collect()
        };
        if !variants
            .iter()
            .any(|other| other.tests == variant.tests && checks(other) == checks(&variant))
        {
            variants.push(variant);
        }
    }
    variants
}

impl Variant {
    /// Where this variant finds the value that the rule has at `path`.
    pub fn path(&self, path: Path) -> Path {
        if self.exchanged.is_empty() {
            return path;
        }
        let (mut written, mut found) = (Path::ROOT, Path::ROOT);
        for step in path.steps() {
            let taken = if step < 2 && self.exchanged.contains(&written) { 1 - step } else { step };
            (written, found) =
                written.child(step).zip(found.child(taken)).unwrap_or((written, found));
        }
        found
    }

    pub fn leaf(&self, leaf: Leaf) -> Leaf {
        match leaf {
            Leaf::Query(query, path) => Leaf::Query(query, self.path(path)),
            Leaf::Same(a, b) => {
                Leaf::Same(self.path(a).min(self.path(b)), self.path(a).max(self.path(b)))
            }
            other => other,
        }
    }

    pub fn term(&self, term: &Term) -> Term {
        term.substitute(&|leaf| Some(Term::Leaf(self.leaf(leaf))))
    }
}
