//! Reasoning about the targets on which a condition holds.

use std::cell::RefCell;
use std::rc::Rc;

use ptx_isel_tables::layout::Processor;
use ptx_isel_tables::{BinaryOp, Mode, Modes, Setting, Target, UnaryOp, Version, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::term::{Leaf, Term};

pub struct Predicate {
    pub name: Rc<str>,
    /// It refers only to earlier predicates.
    pub test: Term,
    /// Whether it is known to ask for more than some `ptxas` does.
    pub is_strict: bool,
}

/// For each processor, a bit for each version.
type Worlds = Rc<[u128]>;

#[derive(Default)]
pub struct Targets {
    /// Both in order, and complete before the first question is asked.
    pub processors: Vec<Processor>,
    pub versions: Vec<Version>,
    pub predicates: Vec<Predicate>,
    worlds: RefCell<FxHashMap<(Term, Modes), Worlds>>,
    shares: RefCell<FxHashMap<Term, u64>>,
}

impl Targets {
    pub const MAX_VERSIONS: usize = u128::BITS as usize;

    /// How many combinations of processor, version and modes meet a condition.
    pub fn share(&self, condition: &Term) -> u64 {
        if let Some(&share) = self.shares.borrow().get(condition) {
            return share;
        }
        let settings = self.mode_settings(condition);
        let mut share = 0;
        for &modes in &settings {
            for versions in self.worlds(condition, modes).iter() {
                share += u64::from(versions.count_ones());
            }
        }
        share *= (1 << Mode::ALL.len()) / settings.len() as u64;
        self.shares.borrow_mut().insert(condition.clone(), share);
        share
    }

    pub fn is_satisfiable(&self, condition: &Term) -> bool {
        self.share(condition) > 0
    }

    pub fn implies(&self, a: &Term, b: &Term) -> bool {
        !self.is_satisfiable(&a.clone().and(b.clone().negated()))
    }

    /// The oldest processor that meets a condition, with the first version on which it does.
    pub fn lowest(&self, condition: &Term) -> Option<Target> {
        let first = |modes| {
            let worlds = self.worlds(condition, modes);
            let index = worlds.iter().position(|&versions| versions != 0)?;
            let ptx = self.versions[worlds[index].trailing_zeros() as usize];
            Some(Target { sm: self.processors[index].sm, ptx, modes })
        };
        self.mode_settings(condition).into_iter().filter_map(first).min_by_key(|t| (t.sm, t.ptx))
    }

    /// Every processor and version that meets a condition, in the modes of the lowest.
    pub fn all(&self, condition: &Term) -> Vec<Target> {
        let Some(Target { modes, .. }) = self.lowest(condition) else { return Vec::new() };
        let mut all = Vec::new();
        for (processor, bits) in self.processors.iter().zip(self.worlds(condition, modes).iter()) {
            let versions = self.versions.iter().enumerate().filter(|(at, _)| bits >> at & 1 != 0);
            all.extend(versions.map(|(_, &ptx)| Target { sm: processor.sm, ptx, modes }));
        }
        all
    }

    /// Every way to set the modes that a condition depends on.
    fn mode_settings(&self, condition: &Term) -> Vec<Modes> {
        let mut settings = vec![Modes::default()];
        let (mut pending, mut seen) = (condition.leaves(), FxHashSet::default());
        while let Some(leaf) = pending.pop() {
            match leaf {
                Leaf::Predicate(index) if seen.insert(index) => {
                    pending.extend(self.predicates[index as usize].test.leaves())
                }
                Leaf::Setting(Setting::Mode, mode) => {
                    let mode = Mode::from_word(mode);
                    if !settings.iter().any(|modes| modes.has(mode)) {
                        settings
                            .extend(settings.clone().iter().map(|modes| modes.with(mode, true)));
                    }
                }
                _ => {}
            }
        }
        settings
    }

    fn worlds(&self, condition: &Term, modes: Modes) -> Worlds {
        let key = (condition.clone(), modes);
        if let Some(known) = self.worlds.borrow().get(&key) {
            return known.clone();
        }
        let combine = |a: &Term, b: &Term, merge: fn(u128, u128) -> u128| {
            let (a, b) = (self.worlds(a, modes), self.worlds(b, modes));
            a.iter().zip(b.iter()).map(|(&a, &b)| merge(a, b)).collect()
        };
        let worlds: Worlds = match condition {
            Term::Int(1) => {
                self.processors.iter().map(|p| self.versions_where(|v| v >= p.since)).collect()
            }
            Term::Leaf(Leaf::Predicate(index)) => {
                self.worlds(&self.predicates[*index as usize].test, modes)
            }
            Term::Binary(BinaryOp::And, a, b) => combine(a, b, |a, b| a & b),
            Term::Binary(BinaryOp::Or, a, b) => combine(a, b, |a, b| a | b),
            Term::Unary(UnaryOp::Not, a) => combine(&Term::TRUE, a, |all, a| all & !a),
            comparison => self.enumerate(comparison, modes),
        };
        self.worlds.borrow_mut().insert(key, worlds.clone());
        worlds
    }

    /// Tries every target. Most comparisons depend on the processor or the version alone, and
    /// then take one pass over those.
    fn enumerate(&self, comparison: &Term, modes: Modes) -> Worlds {
        let all = self.worlds(&Term::TRUE, Modes::default());
        let mut previous = (Term::FALSE, 0);
        let versions = self.processors.iter().zip(all.iter()).map(|(processor, &valid)| {
            let target = Target { sm: processor.sm, ptx: processor.since, modes };
            let rest = self.settle(comparison, target, false);
            if rest != previous.0 {
                let holds = |ptx| self.settle(&rest, Target { ptx, ..target }, true).is_true();
                let versions = if rest.is_true() { u128::MAX } else { self.versions_where(holds) };
                previous = (rest, versions);
            }
            previous.1 & valid
        });
        versions.collect()
    }

    pub fn settle(&self, term: &Term, target: Target, with_version: bool) -> Term {
        term.substitute(&|leaf| match leaf {
            Leaf::Setting(Setting::Ptx, _) if !with_version => None,
            Leaf::Setting(setting, argument) => Some(Term::Int(target.setting(setting, argument))),
            Leaf::Predicate(index) => {
                Some(self.settle(&self.predicates[index as usize].test, target, with_version))
            }
            _ => None,
        })
    }

    fn versions_where(&self, holds: impl Fn(Version) -> bool) -> u128 {
        let mut bits = 0;
        for (index, &version) in self.versions.iter().enumerate() {
            bits |= u128::from(holds(version)) << index;
        }
        bits
    }
}
