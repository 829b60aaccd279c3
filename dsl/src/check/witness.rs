//! Looks for an input and a target on which a condition holds.
//!
//! Attributes, flags and targets are tried exhaustively. Constants and open types are sampled,
//! so a search among those can find a witness but cannot rule one out.

use ptx_isel_tables::{Query, Target, Type, Word};

use crate::model::{Test, sample_types};
use crate::targets::Targets;
use crate::term::{Leaf, Term};

/// How many partial assignments one search may try.
const BUDGET: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Found(Target),
    Impossible,
    Unknown,
}

pub fn search(targets: &Targets, tests: &[Test], condition: &Term) -> Verdict {
    let mut constants = vec![0, 1, -1, 2, 3, 5, -2, 8, 31, 32, 64, 255, 256, 1 << 31, -1 << 31];
    condition.walk(&mut |part| {
        if let Term::Int(number) = part {
            constants.extend([*number, number.wrapping_sub(1), number.wrapping_add(1)]);
        }
    });
    constants.sort_unstable();
    constants.dedup();
    let mut search = Search { targets, tests, constants, budget: BUDGET, is_exhaustive: true };
    match search.assign(condition) {
        Some(target) => Verdict::Found(target),
        None if search.is_exhaustive => Verdict::Impossible,
        None => Verdict::Unknown,
    }
}

struct Search<'a> {
    targets: &'a Targets,
    tests: &'a [Test],
    constants: Vec<i128>,
    budget: usize,
    is_exhaustive: bool,
}

impl Search<'_> {
    fn assign(&mut self, condition: &Term) -> Option<Target> {
        let Some(leaf) = condition.leaves().into_iter().find(|leaf| !leaf.is_about_target()) else {
            return if condition.is_false() { None } else { self.targets.lowest(condition) };
        };
        for value in self.values(leaf) {
            if self.budget == 0 {
                self.is_exhaustive = false;
                return None;
            }
            self.budget -= 1;
            // A constant has one value, whichever way it is read.
            let replace = |other| match (leaf, other) {
                (Leaf::Query(Query::Signed | Query::Unsigned, a), Leaf::Query(query, b))
                    if a == b =>
                {
                    match query {
                        Query::Signed => Some(Term::Int(value)),
                        Query::Unsigned if value < 0 => {
                            Some(Term::Int(value & i128::from(u32::MAX)))
                        }
                        Query::Unsigned => Some(Term::Int(value)),
                        _ => None,
                    }
                }
                _ => (leaf == other).then_some(Term::Int(value)),
            };
            if let Some(target) = self.assign(&condition.substitute(&replace)) {
                return Some(target);
            }
        }
        None
    }

    /// The values to try for a leaf, which all pass the tests.
    fn values(&mut self, leaf: Leaf) -> Vec<i128> {
        let Leaf::Query(query, path) = leaf else { return vec![0, 1] };
        let tests = self.tests;
        let passes = |query, answer: i128| {
            let relevant = tests.iter().filter(|test| (test.query, test.path) == (query, path));
            relevant
                .clone()
                .all(|test| test.answers.iter().any(|&allowed| i128::from(allowed) == answer))
        };
        let (query, candidates): (_, Vec<i128>) = match query {
            Query::Flag(_) | Query::Once => (query, vec![0, 1]),
            Query::Attr(attr) if attr.values().is_empty() => {
                (query, (0..32).map(|log| 1 << log).collect())
            }
            Query::Attr(attr) => (query, (0..attr.values().len() as i128).collect()),
            Query::Type => {
                self.is_exhaustive = false;
                let fits = |ty: &Type| passes(Query::Class, ty.class() as i128);
                (query, sample_types().filter(fits).map(|ty| ty.to_word().into()).collect())
            }
            _ => {
                self.is_exhaustive = false;
                (Query::Signed, self.constants.clone())
            }
        };
        candidates.into_iter().filter(|&value| passes(query, value)).collect()
    }
}
