//! Finds `expand` rules that lead back to what they expand.
//!
//! A rule may well use its own operation on another type, so this follows operations together
//! with their types, from a sample of starting points.

use ptx_isel_tables::layout::Phase;
use ptx_isel_tables::{Attr, Family, Op, Path, Query, Slot, Type, Word};
use rustc_hash::FxHashSet;

use super::RankedRules;
use crate::diagnostic::Diagnostic;
use crate::model::{Model, Rule, RuleRoot, Step, sample_types};
use crate::term::{Leaf, Term};

/// A longer chain ends in an error when it is used; following it here would only cost stack.
const MAX_CHAIN: usize = 100;

/// An operation on operands of which only the types are known.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    op: Op,
    /// The result's, then the operands'.
    types: Vec<Type>,
    attrs: Vec<(Attr, i128)>,
}

impl State {
    fn answer(&self, query: Query, path: Path) -> Option<i128> {
        let mut steps = path.steps();
        let ty = match (steps.next(), steps.next()) {
            (None, _) => self.types[0],
            (Some(index), None) => *self.types.get(index + 1)?,
            _ => return None,
        };
        match query {
            Query::Type => Some(ty.to_word().into()),
            Query::Class => Some(ty.class() as i128),
            Query::Op => Some(Op::Param as i128),
            Query::Flag(_) => Some(0),
            Query::ArgCount => Some(self.types.len() as i128 - 1),
            Query::ResultCount => Some(1),
            Query::Attr(wanted) => {
                self.attrs.iter().find(|(attr, _)| *attr == wanted).map(|found| found.1)
            }
            _ => None,
        }
    }

    fn settle(&self, term: &Term) -> Term {
        term.substitute(&|leaf| match leaf {
            Leaf::Query(query, path) => self.answer(query, path).map(Term::Int),
            _ => None,
        })
    }
}

struct Walk<'a> {
    model: &'a Model,
    ranked: &'a RankedRules,
    seen: FxHashSet<State>,
    chain: Vec<(State, &'a Rule)>,
    errors: &'a mut Vec<Diagnostic>,
}

pub fn check(model: &Model, ranked: &RankedRules, errors: &mut Vec<Diagnostic>) {
    let mut walk = Walk { model, ranked, seen: FxHashSet::default(), chain: Vec::new(), errors };
    for &(phase, root) in ranked.keys() {
        if let (Phase::Expand, RuleRoot::Op(op)) = (phase, root) {
            starting_points(op).into_iter().for_each(|state| walk.visit(state));
        }
    }
}

fn starting_points(op: Op) -> Vec<State> {
    let signature = op.signature();
    let slots = || std::iter::once(signature.result).chain(signature.params.iter().copied());
    let samples = |slot, family: Family| -> Vec<Type> {
        let count = if slots().any(|other| other == slot) { usize::MAX } else { 1 };
        sample_types().filter(|&ty| family.contains(ty)).take(count).collect()
    };
    let (ts, us) = (samples(Slot::T, signature.t), samples(Slot::U, signature.u));
    let mut states = Vec::new();
    for t in ts {
        for &u in &us {
            let is_valid = match op {
                Op::Trunc | Op::Fptrunc => u.bits() < t.bits(),
                Op::Zext | Op::Sext | Op::Anyext | Op::Fpext => u.bits() > t.bits(),
                Op::Bitcast => u.bits() == t.bits(),
                _ => true,
            };
            let ty = |slot| match slot {
                Slot::T => t,
                Slot::U => u,
                Slot::Bool => Type::I1,
                Slot::I32 => Type::I32,
                _ => Type::I64,
            };
            states.extend(is_valid.then(|| State {
                op,
                types: slots().map(ty).collect(),
                attrs: Vec::new(),
            }));
        }
    }
    states
}

impl<'a> Walk<'a> {
    fn visit(&mut self, state: State) {
        if let Some(start) = self.chain.iter().position(|(other, _)| *other == state) {
            return self.report(start);
        }
        if self.chain.len() == MAX_CHAIN || !self.seen.insert(state.clone()) {
            return;
        }
        let Some(rule) = self.certain_rule(&state) else { return };
        self.chain.push((state.clone(), rule));
        for step in &rule.steps {
            let Step::Op { operation, ty, args } = step else { continue };
            let types = [ty].into_iter().chain(args.iter().map(|arg| &arg.ty));
            let types: Option<Vec<_>> = types.map(|ty| state.settle(ty).known_type()).collect();
            let attrs = operation
                .attrs
                .iter()
                .filter_map(|(attr, value)| Some((*attr, state.settle(value).known()?)));
            if let Some(types) = types {
                self.visit(State { op: operation.op, types, attrs: attrs.collect() });
            }
        }
        self.chain.pop();
    }

    /// The rule that expands a state, if the types decide that.
    fn certain_rule(&self, state: &State) -> Option<&'a Rule> {
        'variants: for variant in self.ranked.get(&(Phase::Expand, RuleRoot::Op(state.op)))? {
            let rule = &self.model.rules[variant.rule];
            let mut is_certain = true;
            for test in &variant.tests {
                match state.answer(test.query, test.path) {
                    Some(answer) if !test.answers.contains(&(answer as i32)) => continue 'variants,
                    answer => is_certain &= answer.is_some(),
                }
            }
            for check in &rule.conditions.checks {
                match state.settle(&check.test).known() {
                    Some(0) => continue 'variants,
                    truth => is_certain &= truth.is_some(),
                }
            }
            return is_certain.then_some(rule);
        }
        None
    }

    fn report(&mut self, start: usize) {
        let cycle = &self.chain[start..];
        let needs =
            cycle.iter().fold(Term::TRUE, |all, (_, rule)| all.and(rule.conditions.target()));
        if !self.model.targets.is_satisfiable(&needs) {
            return;
        }
        let states = cycle
            .iter()
            .chain(&cycle[..1])
            .map(|(state, _)| format!("{}<{}>", state.op.name(), state.types[0]));
        let note = states.collect::<Vec<_>>().join(" -> ");
        let mut spans: Vec<_> = cycle.iter().map(|(_, rule)| rule.span).collect();
        spans.sort();
        spans.dedup();
        let error = Diagnostic::new(spans[0], "this expansion never ends").note(note);
        self.errors.push(
            spans[1..]
                .iter()
                .fold(error, |error, &span| error.related(span, "it goes through this rule")),
        );
    }
}
