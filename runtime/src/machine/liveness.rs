//! Where registers hold values that are still needed.
//!
//! The instruction with the index `i` reads at the point `2 * i`, and writes at `2 * i + 1`.

use smallvec::SmallVec;

use super::{Machine, MachineInst, Opcode, Operand};

/// Why a register holds a value from some point on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// It is not written there: it comes from an earlier block, or it is undefined.
    Inherited,
    /// A copy of the register with this number.
    Copied(u32),
    Computed,
}

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub from: u32,
    pub until: u32,
    pub start: Start,
}

/// In order, and disjoint.
pub type Segments = SmallVec<[Segment; 4]>;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Access {
    point: u32,
    block: u32,
    /// `None` for a read.
    write: Option<Start>,
    /// The register's access before this one.
    previous: u32,
}

/// What the search for one register has found out about a block: each holds that register's
/// number if it is true.
#[derive(Clone, Copy)]
struct Marks {
    mentions: u32,
    live_out: u32,
}

pub struct Liveness<'a> {
    machine: &'a Machine,
    accesses: Vec<Access>,
    /// For each register, its last access.
    last: Vec<u32>,
    /// Each block's predecessors are a list through `edges`, of a source and the next entry.
    first_edge: Vec<u32>,
    edges: Vec<(u32, u32)>,
    marks: Vec<Marks>,
    pending: Vec<u32>,
}

impl<'a> Liveness<'a> {
    /// Only the registers that are wanted can be asked about.
    pub fn new(machine: &'a Machine, is_wanted: &[bool]) -> Liveness<'a> {
        let count = machine.blocks.len();
        let mut liveness = Liveness {
            machine,
            accesses: Vec::new(),
            last: vec![NONE; is_wanted.len()],
            first_edge: vec![NONE; count],
            edges: Vec::with_capacity(2 * count),
            marks: vec![Marks { mentions: NONE, live_out: NONE }; count],
            pending: Vec::new(),
        };
        let positions = machine.positions();
        for (index, block) in machine.blocks.iter().enumerate() {
            for successor in machine.successors(index, &positions) {
                let edge = liveness.edges.len() as u32;
                let next = std::mem::replace(&mut liveness.first_edge[successor], edge);
                liveness.edges.push((index as u32, next));
            }
            for at in block.insts.range() {
                let mut is_relevant = false;
                let inst = &machine.insts[at];
                machine
                    .visit_registers(inst, |reg, _| is_relevant |= is_wanted[reg.number as usize]);
                if is_relevant {
                    liveness.record(inst, 2 * at as u32, index as u32, is_wanted);
                }
            }
        }
        liveness
    }

    fn record(&mut self, inst: &MachineInst, point: u32, block: u32, is_wanted: &[bool]) {
        let mut add = |number: u32, point, write| {
            if is_wanted[number as usize] {
                let index = self.accesses.len() as u32;
                let previous = std::mem::replace(&mut self.last[number as usize], index);
                self.accesses.push(Access { point, block, write, previous });
            }
        };
        // Inline assembly may write a result before it has read all its inputs.
        let written = if let Opcode::Asm(_) = inst.opcode { point } else { point + 1 };
        let operands = self.machine.operands(inst);
        inst.guard.into_iter().for_each(|guard| add(guard.predicate.number, point, None));
        for &operand in operands {
            match operand {
                Operand::Use(reg) | Operand::Update(reg) => add(reg.number, point, None),
                // A guarded instruction may leave the old value.
                Operand::Def(reg) if inst.guard.is_some() => add(reg.number, point, None),
                _ => {}
            }
        }
        for (index, &operand) in operands.iter().enumerate() {
            let (Operand::Def(reg) | Operand::Update(reg)) = operand else { continue };
            let start = match operands.get(index + 1).filter(|_| inst.opcode.is_copies()) {
                Some(Operand::Use(source)) => Start::Copied(source.number),
                Some(Operand::Implicit) => Start::Inherited,
                _ => Start::Computed,
            };
            add(reg.number, written, Some(start));
        }
    }

    /// A register's accesses, from the last to the first.
    fn accesses(accesses: &[Access], last: u32) -> impl Iterator<Item = Access> {
        let at = |index: u32| accesses.get(index as usize).copied();
        std::iter::successors(at(last), move |access| at(access.previous))
    }

    /// The segments of a register, unless finding them takes more steps than are left.
    pub fn segments(&mut self, register: u32, steps_left: &mut usize) -> Option<Segments> {
        let Liveness { machine, accesses, first_edge, edges, marks, pending, .. } = self;
        let own = || Liveness::accesses(accesses, self.last[register as usize]);
        let is_first = |access: Access| {
            accesses.get(access.previous as usize).is_none_or(|it| it.block != access.block)
        };
        let extent = |block: u32| {
            let range = machine.blocks[block as usize].insts.range();
            (2 * range.start as u32, 2 * range.end as u32)
        };
        pending.clear();
        for access in own() {
            marks[access.block as usize].mentions = register;
            pending.extend((access.write.is_none() && is_first(access)).then_some(access.block));
        }

        let mut blocks = own().map(|access| access.block);
        let last = blocks.next()?;
        let mut span = (blocks.last().unwrap_or(last), last);
        while let Some(block) = pending.pop() {
            let mut edge = first_edge[block as usize];
            while let Some(&(source, next)) = edges.get(edge as usize) {
                (edge, *steps_left) = (next, steps_left.checked_sub(1)?);
                let marks = &mut marks[source as usize];
                let was_live = std::mem::replace(&mut marks.live_out, register) == register;
                // A block that mentions the register either writes it or is in the list already.
                if !was_live && marks.mentions != register {
                    span = (span.0.min(source), span.1.max(source));
                    pending.push(source);
                }
            }
        }
        *steps_left = steps_left.checked_sub((span.1 - span.0) as usize / 8)?;

        // From the last to the first.
        let (mut segments, mut own) = (Segments::new(), own().peekable());
        let mut add = |from, until, start| match segments.last_mut() {
            Some(next) if next.start == Start::Inherited && next.from <= until => {
                *next = Segment { from, until: next.until.max(until), start }
            }
            _ => segments.push(Segment { from, until, start }),
        };
        for block in (span.0..=span.1).rev() {
            let Marks { mentions, live_out } = marks[block as usize];
            if mentions != register && live_out != register {
                continue;
            }
            let (entry, exit) = extent(block);
            let (mut until, mut next_write) = ((live_out == register).then_some(exit), NONE);
            while let Some(Access { point, write, .. }) = own.next_if(|it| it.block == block) {
                match write {
                    Some(start) => {
                        // A value that nothing reads still takes the register for a moment.
                        add(point, until.take().unwrap_or(0).max((point | 1) + 1), start);
                        next_write = point;
                    }
                    None => until = until.or(Some(next_write.min(point + 1))),
                }
            }
            until
                .filter(|&until| until > entry)
                .into_iter()
                .for_each(|until| add(entry, until, Start::Inherited));
        }
        segments.reverse();
        Some(segments)
    }
}
