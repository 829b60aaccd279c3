//! Merges ranked patterns into a decision tree, which asks no question twice.

use std::collections::BTreeMap;

use ptx_isel_tables::layout::{self, Case, Node, Tree};
use ptx_isel_tables::{Class, Query, Ref, Writer};
use rustc_hash::FxHashMap;

use crate::model::Test;

pub struct Candidate<'a> {
    /// In an order in which they can be made.
    pub tests: &'a [Test],
    pub rule: Ref<layout::Rule>,
    /// It applies whenever its tests pass.
    pub is_unconditional: bool,
}

/// The candidates still in the running, best first, each with the tests that it has yet to pass.
type Remaining = Vec<(usize, Vec<usize>)>;

/// The tree finds the first of `candidates` that applies.
pub fn build(candidates: &[Candidate<'_>], writer: &mut Writer) -> Tree {
    let all =
        candidates.iter().enumerate().map(|(at, c)| (at, (0..c.tests.len()).collect())).collect();
    Builder { candidates, writer, built: FxHashMap::default() }.node(all)
}

struct Builder<'a> {
    candidates: &'a [Candidate<'a>],
    writer: &'a mut Writer,
    built: FxHashMap<Remaining, Tree>,
}

impl Builder<'_> {
    fn node(&mut self, mut remaining: Remaining) -> Tree {
        let is_certain = |(at, tests): &(usize, Vec<usize>)| {
            tests.is_empty() && self.candidates[*at].is_unconditional
        };
        if let Some(certain) = remaining.iter().position(is_certain) {
            remaining.truncate(certain + 1);
        }
        // Candidates that have passed their tests are tried in turn. This loops rather than
        // recurses, as any number of rules may differ only in their conditions.
        let passed = remaining.iter().take_while(|(_, tests)| tests.is_empty()).count();
        let undecided = remaining.split_off(passed);
        let mut tree = match self.built.get(&undecided) {
            Some(&tree) => tree,
            None => self.switch(undecided),
        };
        for (at, _) in remaining.into_iter().rev() {
            let Candidate { rule, is_unconditional, .. } = self.candidates[at];
            let node = if is_unconditional {
                Node::Accept { rule }
            } else {
                Node::Try { rule, otherwise: tree }
            };
            tree = Some(self.writer.add(node));
        }
        tree
    }

    /// Asks the next question of the best candidate, on behalf of all that ask it.
    fn switch(&mut self, remaining: Remaining) -> Tree {
        let candidates = self.candidates;
        let (best, tests) = remaining.first()?;
        let Test { path, query, .. } = candidates[*best].tests[tests[0]];
        let mut by_answer = BTreeMap::<i32, Remaining>::new();
        let mut indifferent = Remaining::new();
        for (at, tests) in &remaining {
            let test = |&test: &usize| &candidates[*at].tests[test];
            let asks = |test: &Test| test.path == path && test.query == query;
            let rest = || (*at, tests.iter().filter(|it| !asks(test(it))).copied().collect());
            let mut asked = tests.iter().map(test).filter(|test| asks(test));
            let Some(first) = asked.next() else {
                indifferent.push(rest());
                continue;
            };
            for answer in &first.answers {
                if asked.clone().all(|other| other.answers.contains(answer)) {
                    by_answer.entry(*answer).or_default().push(rest());
                }
            }
        }
        let otherwise = self.node(indifferent.clone());
        let cases = by_answer.into_iter().map(|(answer, mut next)| {
            next.extend_from_slice(&indifferent);
            next.sort_by_key(|(at, _)| *at);
            next.dedup_by_key(|(at, _)| *at);
            Case { answer: answer as u32, next: self.node(next) }
        });
        let cases: Vec<_> = cases.filter(|case| case.next != otherwise).collect();
        let node = if query == Query::Class {
            let mut next = vec![otherwise; Class::ALL.len()];
            cases.iter().for_each(|case| next[case.answer as usize] = case.next);
            Node::ByClass { path, next: self.writer.list(&next) }
        } else {
            Node::Switch { query, path, cases: self.writer.list(&cases), otherwise }
        };
        let tree = Some(self.writer.add(node));
        self.built.insert(remaining, tree);
        tree
    }
}
