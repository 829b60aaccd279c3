//! Runs the threads of a block, in turns of a few instructions so that they interfere.

use crate::Result;
use crate::instructions::leave;
use crate::memory::{Memory, junk};
use crate::program::Program;
use crate::step::Step;
use crate::thread::{Group, Offers, State, Thread, WARP_SIZE};
use crate::types::Type;

/// A block that has not finished after so many instructions never will.
const MOST_STEPS: u64 = 20_000_000;
const LONGEST_TURN: u64 = 7;

pub fn run<'a>(program: &Program<'a>, memory: &mut Memory, block: &mut [Thread<'a>]) -> Result<()> {
    let mut steps = 0;
    while block.iter().any(Thread::can_run) {
        for thread in block.iter_mut() {
            let end = steps + 1 + junk(steps) as u64 % LONGEST_TURN;
            while steps < end && thread.can_run() {
                step(program, memory, thread)?;
                steps += 1;
            }
        }
        if steps > MOST_STEPS {
            return Err(format!("the block is still running after {MOST_STEPS} instructions"));
        }
        block.chunks_mut(WARP_SIZE).for_each(|warp| convene(warp, lanes_are_ready));
        convene(block, barrier_is_ready);
    }
    match block.iter().find_map(|thread| Some((thread.index, awaited(thread)?))) {
        Some((index, group)) => Err(format!("deadlock: thread {index} waits for {group:?}")),
        None => Ok(()),
    }
}

fn step<'a>(program: &Program<'a>, memory: &mut Memory, thread: &mut Thread<'a>) -> Result<()> {
    let frame = thread.frame_mut();
    let function = &program.functions[frame.function];
    let Some(inst) = function.body.as_ref().and_then(|body| body.get(frame.next)) else {
        return leave(function, thread);
    };
    frame.next += 1;
    let mut step = Step { program, function, inst, thread, memory };
    let guard = inst.guard.as_ref().map_or(Ok(1), |guard| step.read(guard, Type::PRED));
    guard.and_then(|guard| if guard == 1 { (inst.handler)(&mut step) } else { Ok(()) }).map_err(
        |error| format!("line {}, `{}` in `{}`: {error}", inst.line, inst.opcode, function.name),
    )
}

fn awaited<'a>(thread: &Thread<'a>) -> Option<Group<'a>> {
    if let State::Waiting(group, _) = thread.state { Some(group) } else { None }
}

fn has_joined(thread: &Thread, group: Group) -> bool {
    awaited(thread) == Some(group) || matches!(thread.state, State::Exited)
}

fn lanes_are_ready(warp: &[Thread], group: Group) -> bool {
    match group {
        Group::Lanes(mask, _) => {
            warp.iter().all(|thread| mask >> thread.lane() & 1 == 0 || has_joined(thread, group))
        }
        Group::Converged(_) => !warp.iter().any(Thread::can_run),
        Group::Barrier(..) => false,
    }
}

fn barrier_is_ready(block: &[Thread], group: Group) -> bool {
    match group {
        Group::Barrier(_, None) => block.iter().all(|thread| has_joined(thread, group)),
        Group::Barrier(number, Some(count)) => {
            let is_there = |t: &&Thread| awaited(t) == Some(group) || t.arrivals.contains(&number);
            block.iter().filter(is_there).count() >= count
        }
        _ => false,
    }
}

/// Wakes each group that is complete.
fn convene(threads: &mut [Thread], is_ready: fn(&[Thread], Group) -> bool) {
    let mut groups: Vec<_> = threads.iter().filter_map(awaited).collect();
    groups.dedup();
    groups.retain(|&group| is_ready(threads, group));
    for group in groups {
        let offer = |thread: &Thread| match thread.state {
            State::Waiting(awaited, offer) if awaited == group => Some(offer),
            _ => None,
        };
        let offers: Offers = threads.iter().map(offer).collect();
        for thread in threads.iter_mut() {
            thread
                .arrivals
                .retain(|&at| !matches!(group, Group::Barrier(number, _) if number == at));
            if awaited(thread) == Some(group) {
                thread.state = State::Met(offers.clone());
            }
        }
    }
}
