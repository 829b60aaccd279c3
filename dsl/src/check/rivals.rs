//! Finds the patterns that can match the same input as another, without trying every pair.

use ptx_isel_tables::{Path, Query};
use rustc_hash::FxHashMap;

use crate::model::Test;

/// Conditions can only be compared in pairs. So of the patterns with the very same tests, only the
/// latest so many count as rivals, which keeps the time linear.
const MAX_ALIKE: usize = 64;

/// Numbered patterns, in a trie of their tests.
#[derive(Default)]
pub struct Rivals<'a> {
    /// Those that have no more tests.
    patterns: Vec<usize>,
    questions: Vec<Question<'a>>,
}

struct Question<'a> {
    about: (Path, Query),
    /// For each list of answers that some pattern accepts.
    next: Vec<(&'a [i32], Rivals<'a>)>,
    /// For each answer, the entries of `next` that accept it.
    accepting: FxHashMap<i32, Vec<usize>>,
}

impl<'a> Rivals<'a> {
    /// Numbers must rise.
    pub fn insert(&mut self, tests: &'a [Test], number: usize) {
        tests.iter().fold(self, Rivals::after).patterns.push(number);
    }

    fn after(&mut self, test: &'a Test) -> &mut Rivals<'a> {
        let about = (test.path, test.query);
        let known = self.questions.iter().position(|question| question.about == about);
        let Question { next, accepting, .. } = match known {
            Some(at) => &mut self.questions[at],
            None => {
                let (next, accepting) = Default::default();
                self.questions.push_mut(Question { about, next, accepting })
            }
        };
        let alike = test.answers.first().and_then(|answer| accepting.get(answer));
        let known = alike.into_iter().flatten().copied().find(|&at| next[at].0 == test.answers);
        let at = known.unwrap_or_else(|| {
            test.answers.iter().for_each(|&it| accepting.entry(it).or_default().push(next.len()));
            next.push((&test.answers, Rivals::default()));
            next.len() - 1
        });
        &mut next[at].1
    }

    /// In order, the patterns that `tests` do not rule out at a glance.
    pub fn of(&self, tests: &[Test]) -> Vec<usize> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(Rivals { patterns, questions }) = pending.pop() {
            found.extend_from_slice(&patterns[patterns.len().saturating_sub(MAX_ALIKE)..]);
            for Question { about, next, accepting } in questions {
                let Some(test) = tests.iter().find(|test| (test.path, test.query) == *about) else {
                    pending.extend(next.iter().map(|(_, rivals)| rivals));
                    continue;
                };
                let entries = test.answers.iter().filter_map(|answer| accepting.get(answer));
                let mut entries: Vec<_> = entries.flatten().collect();
                entries.sort_unstable();
                entries.dedup();
                pending.extend(entries.into_iter().map(|&at| &next[at].1));
            }
        }
        found.sort_unstable();
        found
    }
}
