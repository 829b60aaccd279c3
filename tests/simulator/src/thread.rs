//! The state of one thread.

use std::rc::Rc;

use crate::Result;
use crate::memory::{Arena, Space, junk};
use crate::program::Program;
use crate::types::ones;

pub const WARP_SIZE: usize = 32;
const DEEPEST_CALL: usize = 10_000;

/// The shape of a launch, along x, y and z.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub blocks: [usize; 3],
    pub threads: [usize; 3],
}

impl Grid {
    pub fn linear(blocks: usize, threads: usize) -> Grid {
        Grid { blocks: [blocks, 1, 1], threads: [threads, 1, 1] }
    }
}

pub struct Frame {
    pub function: usize,
    /// The instruction to run next.
    pub next: usize,
    pub registers: Vec<u128>,
    /// The address of each of the function's slots.
    pub slots: Vec<u64>,
    /// The top of the stack before the call.
    pub stack_top: u64,
    /// Where the caller wants the results.
    pub destinations: Vec<u64>,
}

/// The threads that an instruction waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group<'a> {
    /// These lanes of the warp, at an instruction with this opcode.
    Lanes(u32, &'a str),
    /// The lanes that are at this line once no other can run.
    Converged(usize),
    /// So many of the block's threads, or else all, at the barrier with this number.
    Barrier(u32, Option<usize>),
}

/// What each thread brought to a meeting, by its position in the warp or the block.
pub type Offers = Rc<[Option<u128>]>;

pub enum State<'a> {
    Running,
    Waiting(Group<'a>, u128),
    /// About to run the instruction that it waited at again.
    Met(Offers),
    Exited,
}

pub struct Thread<'a> {
    pub grid: Grid,
    pub block: usize,
    pub index: usize,
    pub state: State<'a>,
    pub frames: Vec<Frame>,
    pub stack: Arena,
    pub carry: Option<bool>,
    /// The barriers that it has arrived at without waiting.
    pub arrivals: Vec<u32>,
}

impl Thread<'_> {
    pub fn new(grid: Grid, block: usize, index: usize) -> Self {
        let (state, stack) = (State::Running, Arena::new(Space::Local));
        Thread { grid, block, index, state, frames: vec![], stack, carry: None, arrivals: vec![] }
    }

    pub fn can_run(&self) -> bool {
        matches!(self.state, State::Running | State::Met(_))
    }

    pub fn lane(&self) -> usize {
        self.index % WARP_SIZE
    }

    pub fn frame(&self) -> &Frame {
        self.frames.last().expect("a running thread is in a function")
    }

    pub fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a running thread is in a function")
    }

    /// Starts a call, with junk in every register and slot.
    pub fn enter(&mut self, program: &Program, index: usize, destinations: Vec<u64>) -> Result<()> {
        let (function, stack_top) = (&program.functions[index], self.stack.top);
        if function.body.is_none() {
            return Err(format!("`{}` has no definition", function.name));
        }
        if self.frames.len() == DEEPEST_CALL {
            return Err("the stack overflows".into());
        }
        let slots = function.slots.iter().map(|slot| self.stack.place_junk(slot.layout));
        let slots = slots.collect::<Result<_>>()?;
        let seeds = stack_top + self.index as u64..;
        let widths = function.register_widths.iter();
        let registers = widths.zip(seeds).map(|(&width, seed)| junk(seed) & ones(width)).collect();
        self.frames.push(Frame {
            function: index,
            next: 0,
            registers,
            slots,
            stack_top,
            destinations,
        });
        self.carry = None;
        Ok(())
    }

    pub fn special_register(&self, name: &str) -> Option<u128> {
        let Grid { blocks, threads } = self.grid;
        let position = |index, [x, y, _]: [usize; 3]| [index % x, index / x % y, index / (x * y)];
        let (name, axis) = name.split_once('.').unwrap_or((name, "x"));
        let (axis, own) = ("xyz".find(axis)?, 1 << self.lane());
        Some(match name {
            "%tid" => position(self.index, threads)[axis],
            "%ntid" => threads[axis],
            "%ctaid" => position(self.block, blocks)[axis],
            "%nctaid" => blocks[axis],
            "%laneid" => self.lane(),
            "%warpid" => self.index / WARP_SIZE,
            "WARP_SZ" => WARP_SIZE,
            "%lanemask_eq" => own,
            "%lanemask_lt" => own - 1,
            "%lanemask_le" => own | (own - 1),
            "%lanemask_gt" => !(own | (own - 1)),
            "%lanemask_ge" => !(own - 1),
            _ => return None,
        } as u32 as u128)
    }
}
