//! Finds rules that tie, and rules that can never fire.

use std::collections::BTreeMap;

use super::rivals::Rivals;
use super::witness::{Verdict, search};
use super::{RankedRules, Variant};
use crate::diagnostic::Diagnostic;
use crate::model::{Model, Rule, RuleRoot, Test};
use crate::source::Span;

/// Why one variant never fires.
enum Dead {
    Impossible,
    ShadowedBy(Span),
}

pub fn check(model: &Model, ranked: &RankedRules, errors: &mut Vec<Diagnostic>) {
    // A declaration is dead if all its variants are; `None` once one is found alive.
    let mut declarations: BTreeMap<Span, Option<Dead>> =
        model.dead_patterns.iter().map(|&span| (span, Some(Dead::Impossible))).collect();
    for variants in ranked.values() {
        let mut rivals = Rivals::default();
        for (position, variant) in variants.iter().enumerate() {
            let rule = &model.rules[variant.rule];
            let earlier: Vec<_> =
                rivals.of(&variant.tests).iter().map(|&at| &variants[at]).collect();
            rivals.insert(&variant.tests, position);
            let rank = |rule: &Rule| (rule.priority, rule.pattern.specificity);
            let mut equals = earlier
                .iter()
                .rev()
                .take_while(|other| rank(&model.rules[other.rule]) == rank(rule));
            let tie = equals.find_map(|other| tie(model, other, variant));
            if !matches!(declarations.get(&rule.span), Some(None)) {
                let death = if tie.is_some() { None } else { death(model, &earlier, variant) };
                declarations.insert(rule.span, death);
            }
            errors.extend(tie);
        }
    }
    for (span, death) in declarations {
        let error = Diagnostic::new(span, "this pattern can never fire");
        errors.extend(death.map(|death| match death {
            Dead::Impossible => {
                error.note("no input and no target meets its conditions and those of what it emits")
            }
            Dead::ShadowedBy(other) => {
                error.related(other, "this ranks higher and matches all that it does")
            }
        }));
    }
}

/// The tests of both, unless no input passes them all.
fn intersect(a: &[Test], b: &[Test]) -> Option<Vec<Test>> {
    for test in a {
        for other in b {
            if test.path == other.path
                && test.query == other.query
                && !test.answers.iter().any(|x| other.answers.contains(x))
            {
                return None;
            }
        }
    }
    Some([a, b].concat())
}

fn tie(model: &Model, a: &Variant, b: &Variant) -> Option<Diagnostic> {
    let tests = intersect(&a.tests, &b.tests).filter(|_| a.rule != b.rule)?;
    let (first, second) = (&model.rules[a.rule], &model.rules[b.rule]);
    let (needs_a, needs_b) = (first.conditions.target(), second.conditions.target());
    // The one that needs more of the target wins.
    if model.targets.implies(&needs_a, &needs_b) != model.targets.implies(&needs_b, &needs_a) {
        return None;
    }
    let both = a.term(&first.conditions.all()).and(b.term(&second.conditions.all()));
    let Verdict::Found(target) = search(&model.targets, &tests, &both) else { return None };
    let (first, second) = if first.span <= second.span { (first, second) } else { (second, first) };
    let message = match second.root {
        RuleRoot::Intrinsic(index) => {
            format!("two rules implement `{}` with equal rank", model.intrinsics[index].name)
        }
        _ => "two patterns match the same input with equal rank".into(),
    };
    let error = Diagnostic::new(second.span, message);
    let error = match first.span == second.span {
        true => error.note(format!("once {}", first.row)).note(format!("and once {}", second.row)),
        false => error
            .related(first.span, format!("the other one {}", first.row).trim_end())
            .note(second.row.to_string()),
    };
    Some(
        error
            .note(format!("both apply on {} with PTX {}", target.sm, target.ptx))
            .help("remove one, narrow one, or put `priority 1` on the better one"),
    )
}

fn death(model: &Model, earlier: &[&Variant], variant: &Variant) -> Option<Dead> {
    let rule = &model.rules[variant.rule];
    let own = variant.term(&rule.conditions.all());
    if !rule.conditions.checks.is_empty()
        && search(&model.targets, &variant.tests, &own) == Verdict::Impossible
    {
        return Some(Dead::Impossible);
    }
    let is_passed = |test: &Test| {
        let narrower = |own: &Test| own.answers.iter().all(|answer| test.answers.contains(answer));
        variant
            .tests
            .iter()
            .any(|own| (own.path, own.query) == (test.path, test.query) && narrower(own))
    };
    let shadows = |other: &&Variant| {
        let theirs = || other.term(&model.rules[other.rule].conditions.all());
        other.rule != variant.rule
            && other.tests.iter().all(is_passed)
            && (theirs() == own
                || search(&model.targets, &variant.tests, &own.clone().and(theirs().negated()))
                    == Verdict::Impossible)
    };
    earlier
        .iter()
        .copied()
        .find(shadows)
        .map(|other| Dead::ShadowedBy(model.rules[other.rule].span))
}
