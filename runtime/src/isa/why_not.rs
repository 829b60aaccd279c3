//! Says why a given rule does not fire.
//!
//! The matcher never sees most rules, as its trees have ruled them out. So whenever any rule takes
//! an operation, those that were asked about are tried on it too, one test at a time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path as FilePath;

use ptx_isel_tables::layout::{Check, Form, Node, Phase, Rule, Test, Tree};
use ptx_isel_tables::{Class, Expr, Op, Query, Ref, Type, Word};
use rustc_hash::FxHashMap;

use super::{Layer, Match, Rules, Subject};
use crate::{Error, Result};

/// What one rule made of one operation, for [`Options::why_not`](crate::Options).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Where the description has the rule, as `file:line`.
    pub rule: String,
    /// As in a [`Firing`](super::Firing).
    pub operation: String,
    /// As in a [`Firing`](super::Firing).
    pub offset: Option<u32>,
    /// Why the rule did not fire; `None` if it did.
    pub reason: Option<String>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Verdict { rule, operation, .. } = self;
        match &self.reason {
            Some(reason) => write!(f, "{rule} does not fire on {operation}: {reason}"),
            None => write!(f, "{rule} fires on {operation}"),
        }
    }
}

/// The rules that were asked about.
pub struct Question {
    /// By their layer and their tree.
    rules: FxHashMap<(u32, u32), Vec<Ref<Rule>>>,
    /// Uses are not counted before selection, so there `once` gets the benefit of the doubt.
    all_used_once: RefCell<Vec<u8>>,
}

/// What became of an operation.
#[derive(Clone, Copy)]
pub(super) enum Fate<'a> {
    Taken(Phase, Match<'a>),
    /// It is an inner operation of this pattern.
    Folded(Match<'a>),
    Failed,
}

/// The first thing that keeps a rule from applying.
pub(super) enum Obstacle<'a> {
    /// A test, and how many passed before it.
    Shape(usize, Test),
    Condition(Check),
    /// The predicates that do not hold.
    Target(Vec<&'a str>),
}

impl Question {
    /// `asked` is `file:line`, where the end of the path will do, or an instruction's name.
    #[cold]
    pub(super) fn new(all: &Rules<'_>, asked: &str) -> Result<Question> {
        let place = |text| -> Option<(&FilePath, usize)> {
            let (file, line) = str::rsplit_once(text, ':')?;
            Some((FilePath::new(file.trim_start_matches("./")), line.parse().ok()?))
        };
        let (mut rules, mut nearest) = (FxHashMap::<_, Vec<_>>::default(), None);
        for layer in &all.layers {
            let tables = layer.tables;
            let forms = layer.forms_in(layer.roots());
            let kinds = forms.iter().flat_map(|&form| all.slots(form)).filter_map(|it| it.0.kind);
            let trees: BTreeMap<_, _> =
                layer.roots().chain(kinds).map(|tree| (tree.to_word(), tree)).collect();
            for (key, tree) in trees {
                for rule in layer.rules_in([tree]) {
                    let origin = tables.str(tables.get(rule).origin);
                    let distance = place(asked).zip(place(origin)).and_then(|(wanted, found)| {
                        found.0.ends_with(wanted.0).then_some(found.1.abs_diff(wanted.1))
                    });
                    nearest = nearest.into_iter().chain(distance.map(|far| (far, origin))).min();
                    let is_named = |form| tables.str(tables.get::<Form>(form).name) == asked;
                    if distance == Some(0) || layer.forms_of(rule).any(is_named) {
                        rules.entry((layer.index, key)).or_default().push(rule);
                    }
                }
            }
        }
        if rules.is_empty() {
            let help = match nearest {
                Some((_, origin)) => format!("the nearest rule is at {origin}"),
                None => "name a rule as `integer.isa:12`, or an instruction as `MAD`".into(),
            };
            return Err(Error::new(format!("`{asked}` names no rule")).with_help(help));
        }
        Ok(Question { rules, all_used_once: RefCell::default() })
    }
}

impl Obstacle<'_> {
    /// Of a family's rows, the one that gets furthest is the one that was meant.
    fn progress(obstacle: Option<&Self>) -> (u8, isize) {
        match obstacle {
            Some(Obstacle::Shape(passed, _)) => (0, *passed as isize),
            Some(Obstacle::Condition(_)) => (1, 0),
            Some(Obstacle::Target(unmet)) => (2, -(unmet.len() as isize)),
            None => (3, 0),
        }
    }
}

impl Rules<'_> {
    pub(super) fn obstacle<'r>(
        &self,
        layer: &Layer<'r>,
        rule: Ref<Rule>,
        subject: Subject<'_>,
    ) -> Option<Obstacle<'r>> {
        let (tables, rule) = (layer.tables, layer.tables.get(rule));
        let fails = |(_, test): &(usize, Test)| {
            let answer = subject.answer(test.query, subject.at(test.path));
            tables.iter(test.answers).all(|wanted| i128::from(wanted as i32) != answer)
        };
        if let Some((passed, test)) = tables.iter(rule.tests).enumerate().find(fails) {
            return Some(Obstacle::Shape(passed, test));
        }
        let is_false = |check: &Check| self.eval(layer, check.test, subject) == 0;
        if let Some(check) = tables.iter(rule.checks).find(is_false) {
            return Some(Obstacle::Condition(check));
        }
        let unmet = tables.iter(rule.needs).filter(|&need| !self.is_met(layer, need, subject));
        let name = |index| tables.str(tables.item(tables.header().predicates, index).name);
        let names: Vec<_> = unmet.map(|need| name(need.predicate as usize)).collect();
        (!names.is_empty()).then_some(Obstacle::Target(names))
    }

    /// Tries the rules in question on an operation, or with `kind` on an operand of that kind.
    pub(super) fn give_verdicts(&self, subject: Subject<'_>, fate: Fate<'_>, kind: Tree) {
        let Some(tracer) = &self.tracer else { return };
        let Some(question) = &tracer.question else { return };
        let mut all_used_once = question.all_used_once.borrow_mut();
        all_used_once.resize(subject.func.value_count(), 1);
        let offset = tracer.offset(subject.func[subject.root].origin.offset);

        let judge = |phase, layer: &Layer<'_>, tree: Ref<Node>| {
            let uses = match (phase, subject.uses) {
                (Phase::Select, []) => &all_used_once[..],
                (Phase::Select, counted) => counted,
                _ => &[],
            };
            let subject = Subject { uses, ..subject };
            let mut families = BTreeMap::<_, Vec<_>>::new();
            for &rule in question.rules.get(&(layer.index, tree.to_word())).into_iter().flatten() {
                let origin = layer.tables.str(layer.tables.get(rule).origin);
                families.entry(origin).or_default().push(self.obstacle(layer, rule, subject));
            }
            for (rule, obstacles) in families {
                let reason = match self.nearest_miss(layer, subject, &obstacles) {
                    None => displaced(phase, rule, layer, fate),
                    reason => reason,
                };
                let (rule, operation) = (rule.into(), self.describe(subject));
                tracer.trace.borrow_mut().verdicts.push(Verdict {
                    rule,
                    operation,
                    offset,
                    reason,
                });
            }
        };
        if let (Some(kind), Fate::Taken(phase, found)) = (kind, fate) {
            return judge(phase, found.layer, kind);
        }
        for phase in [Phase::Combine, Phase::Expand, Phase::Select] {
            self.trees(phase, subject, |layer, tree| {
                judge(phase, layer, tree);
                None::<()>
            });
        }
    }

    /// Words the obstacle of the row that gets furthest, unless some row has none.
    fn nearest_miss(
        &self,
        layer: &Layer<'_>,
        subject: Subject<'_>,
        rows: &[Option<Obstacle<'_>>],
    ) -> Option<String> {
        let tables = layer.tables;
        // The first in the order of the operands, so that commuted rows do not confuse.
        let key = |row: &&Option<_>| match row {
            Some(Obstacle::Shape(_, test)) => {
                (Obstacle::progress(row.as_ref()), !test.path.to_word())
            }
            _ => (Obstacle::progress(row.as_ref()), 0),
        };
        Some(match rows.iter().max_by_key(key)?.as_ref()? {
            &Obstacle::Shape(passed, test) => {
                let same = rows.iter().filter_map(|row| match row {
                    Some(Obstacle::Shape(count, other))
                        if (*count, other.path, other.query) == (passed, test.path, test.query) =>
                    {
                        Some(tables.iter(other.answers))
                    }
                    _ => None,
                });
                let mut wanted: Vec<_> = same.flatten().collect();
                wanted.sort_unstable();
                wanted.dedup();
                mismatch(test, &wanted, subject)
            }
            Obstacle::Condition(check) => {
                let text = tables.str(check.text);
                match tables.get(check.test) {
                    Expr::Same { .. } => format!("`{text}` would stand for two values"),
                    Expr::Query { query: Query::Once, .. } => {
                        format!("`{text}` has another use, or is in another block")
                    }
                    _ => format!("`{text}` does not hold"),
                }
            }
            Obstacle::Target(unmet) => {
                let (sm, ptx) = (self.target.sm, self.target.ptx);
                format!("it needs {}, which {sm} with PTX {ptx} does not meet", unmet.join(" and "))
            }
        })
    }
}

/// Why a rule that fits an operation did not get it, unless it did.
fn displaced(phase: Phase, rule: &str, layer: &Layer<'_>, fate: Fate<'_>) -> Option<String> {
    let untried = || Some("optimisation is off, or a pass after `legalize` made it".into());
    let (Fate::Taken(_, found) | Fate::Folded(found)) = fate else { return untried() };
    let other = found.layer.tables.str(found.layer.tables.get(found.rule).origin);
    Some(match (phase, fate) {
        (_, Fate::Taken(taken, _)) if taken == phase && found.layer.index != layer.index => {
            format!("{other}, of a later extension, comes first")
        }
        (_, Fate::Taken(taken, _)) if taken == phase && other == rule => return None,
        (_, Fate::Taken(taken, _)) if taken == phase => format!("{other} outranks it"),
        (Phase::Combine, _) => return untried(),
        (_, Fate::Taken(Phase::Combine, _)) => format!("the combine at {other} rewrites it first"),
        (_, Fate::Taken(Phase::Expand, _)) => {
            format!("no pattern takes the operation by itself, so {other} expands it first")
        }
        (Phase::Expand, _) => format!("the pattern at {other} takes it, so it is not expanded"),
        _ => format!("the pattern at {other} folds it into its user"),
    })
}

/// Words a test that failed, such as `operand 2 is a constant, not a mul`.
fn mismatch(test: Test, wanted: &[u32], subject: Subject<'_>) -> String {
    let mut steps: Vec<_> = test.path.steps().map(|step| format!("operand {}", step + 1)).collect();
    steps.reverse();
    let place = if steps.is_empty() { "the operation".into() } else { steps.join(" of ") };
    let spell = |answer: i128| match test.query {
        Query::Op => match Op::from_word(answer as u32) {
            Op::Const => "a constant".into(),
            Op::Param => "a phi".into(),
            op => format!("`{}`", op.name()),
        },
        Query::Class => Class::from_word(answer as u32).name().into(),
        Query::Type => Type::from_word(answer as u32).to_string(),
        Query::Attr(attr) if let Some(name) = attr.values().get(answer as usize) => {
            name.to_string()
        }
        _ => answer.to_string(),
    };
    let value = subject.at(test.path);
    let found = spell(subject.answer(test.query, value));
    let wanted: Vec<_> = wanted.iter().map(|&answer| spell((answer as i32).into())).collect();
    let wanted = wanted.join(" or ");
    match test.query {
        Query::Class | Query::Type => {
            format!("the type of {place} is {}, not {wanted}", subject.func[value].ty)
        }
        Query::Attr(attr) => format!("the {} of {place} is {found}, not {wanted}", attr.name()),
        Query::Flag(flag) => format!("{place} lacks the flag `{}`", flag.name()),
        Query::ArgCount => format!("the number of operands of {place} is {found}, not {wanted}"),
        Query::ResultCount => format!("the number of results is {found}, not {wanted}"),
        _ => format!("{place} is {found}, not {wanted}"),
    }
}
