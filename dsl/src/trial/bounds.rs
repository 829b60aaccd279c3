//! The targets at the edges of what a condition allows.

use ptx_isel_tables::Target;

use crate::targets::Targets;
use crate::term::{Leaf, Term};

/// Only targets that the assembler knows are listed.
pub struct Bounds {
    /// There are several if none has less than the others, as with `sm_100a` and `sm_120a`.
    pub lowest: Vec<Target>,
    /// These show whether an instruction has been removed, or left out of a family's member.
    pub highest: Vec<Target>,
    /// One version or one processor below each of the lowest, unless only a `strict` predicate
    /// rules that out.
    pub below: Vec<Target>,
    /// Whether the assembler knows the lowest of all the targets, so that none is missing here.
    pub is_complete: bool,
}

/// Whether `a` has all that `b` has, and more.
fn exceeds(a: Target, b: Target) -> bool {
    a != b && a.ptx >= b.ptx && a.sm.includes(b.sm)
}

impl Bounds {
    pub fn of(targets: &Targets, condition: &Term, is_known: &dyn Fn(Target) -> bool) -> Bounds {
        let allowed = targets.all(condition);
        let known: Vec<_> = allowed.iter().copied().filter(|&target| is_known(target)).collect();
        let lowest = lowest_of(&known);
        let newest = known.chunk_by(|a, b| a.sm == b.sm).map(|all| all[all.len() - 1]);
        let mut highest = extremes(newest, |a, b| exceeds(b, a));
        highest.retain(|target| !lowest.contains(target));

        let every = targets.all(&Term::TRUE);
        let tolerated = targets.all(&condition.substitute(&|leaf| {
            matches!(leaf, Leaf::Predicate(at) if targets.predicates[at as usize].is_strict)
                .then_some(Term::TRUE)
        }));
        let mut below = Vec::new();
        for &low in &lowest {
            let lesser = every.iter().map(|&other| Target { modes: low.modes, ..other });
            let lesser = lesser.filter(|&other| exceeds(low, other));
            let version = lesser.clone().rfind(|other| other.sm == low.sm);
            let processor = lesser.clone().rfind(|other| other.ptx == low.ptx);
            for step in version.into_iter().chain(processor) {
                if is_known(step) && !tolerated.contains(&step) && !below.contains(&step) {
                    below.push(step);
                }
            }
        }
        Bounds { is_complete: lowest == lowest_of(&allowed), lowest, highest, below }
    }
}

fn lowest_of(targets: &[Target]) -> Vec<Target> {
    extremes(targets.chunk_by(|a, b| a.sm == b.sm).map(|all| all[0]), exceeds)
}

/// The targets that no other one makes redundant.
fn extremes(
    all: impl Iterator<Item = Target> + Clone,
    is_redundant: fn(Target, Target) -> bool,
) -> Vec<Target> {
    all.clone().filter(|&one| !all.clone().any(|other| is_redundant(one, other))).collect()
}
