//! Keeps a thread's buffers and caches from one module to the next. For a small kernel, making
//! them anew costs as much as all the passes.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ptx_isel_tables::Target;

use crate::isa::Learnt;
use crate::pipeline::Code;

/// Enough for the threads and the targets that a program keeps busy. The oldest goes first.
const MAX_BENCHES: usize = 32;

/// What compilations with one instruction set leave for each other. It never changes the output.
#[derive(Default)]
pub struct Workspace(Mutex<Vec<(Target, Box<Bench>)>>);

/// What one thread works with.
#[derive(Default)]
pub(crate) struct Bench {
    pub code: Code,
    pub learnt: Option<Learnt>,
}

impl Workspace {
    pub(crate) fn take(&self, target: Target) -> Box<Bench> {
        let mut idle = self.idle();
        let position = idle.iter().rposition(|(known, _)| *known == target);
        position.map_or_else(Box::default, |position| idle.remove(position).1)
    }

    pub(crate) fn give_back(&self, target: Target, bench: Box<Bench>) {
        let mut idle = self.idle();
        if idle.len() == MAX_BENCHES {
            idle.remove(0);
        }
        idle.push((target, bench));
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Target, Box<Bench>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").finish_non_exhaustive()
    }
}
