//! Gives the two sides of a copy one register, unless they ever hold different values that are
//! both needed.
//!
//! `ptxas` removes most moves itself, but it takes longer over them. And the accumulator of a
//! `wgmma` in flight must not be moved at all, so what an instruction updates in place is
//! coalesced at every level.

use super::liveness::{Liveness, Segment, Segments, Start};
use super::{Machine, Operand};

/// A budget keeps the time linear. A function gets some steps for nothing, some for each
/// instruction and some for each copy, so costly copies do not starve the cheap ones after them.
const FREE_STEPS: usize = 1 << 18;
const STEPS_PER_COPY: usize = 16;
/// For the copies of updated registers, and for the rest. An accumulator has up to 128 registers.
const STEPS_PER_INSTRUCTION: [usize; 2] = [1024, 16];
/// Moving this many segments along costs about a step.
const MOVES_PER_STEP: usize = 8;

/// Disjoint sets of registers.
struct Groups(Vec<u32>);

impl Groups {
    fn new(machine: &Machine) -> Groups {
        Groups((0..machine.register_count).collect())
    }

    fn leader(&mut self, mut register: u32) -> u32 {
        while self.0[register as usize] != register {
            let above = self.0[self.0[register as usize] as usize];
            self.0[register as usize] = above;
            register = above;
        }
        register
    }
}

pub fn coalesce(machine: &mut Machine, only_updated: bool) {
    let copies = copies_to_try(machine, only_updated);
    if copies.iter().all(Vec::is_empty) {
        return;
    }
    let mut is_wanted = vec![false; machine.register_count as usize];
    copies.iter().flatten().flatten().for_each(|&register| is_wanted[register as usize] = true);
    let mut coalescer = Coalescer {
        liveness: Liveness::new(machine, &is_wanted),
        groups: Groups::new(machine),
        places: vec![UNMET; is_wanted.len()],
        lives: Vec::new(),
        steps_left: 0,
    };
    for (copies, steps) in copies.into_iter().zip(STEPS_PER_INSTRUCTION) {
        coalescer.steps_left = FREE_STEPS + steps * machine.insts.len();
        for copy in copies {
            coalescer.steps_left += STEPS_PER_COPY;
            coalescer.join(copy);
        }
    }
    let mut groups = coalescer.groups;
    let leaders: Vec<_> = (0..machine.register_count).map(|it| groups.leader(it)).collect();
    machine.rename_registers(|register| leaders[register as usize]);
}

const UNMET: u32 = u32::MAX;

struct Coalescer<'a> {
    liveness: Liveness<'a>,
    groups: Groups,
    /// For each leader that has been met, its place in `lives`.
    places: Vec<u32>,
    /// The segments of each group, unless they were too costly to find.
    lives: Vec<Option<Segments>>,
    steps_left: usize,
}

impl Coalescer<'_> {
    fn place(&mut self, leader: u32) -> usize {
        let place = &mut self.places[leader as usize];
        if *place == UNMET {
            *place = self.lives.len() as u32;
            self.lives.push(self.liveness.segments(leader, &mut self.steps_left));
        }
        *place as usize
    }

    /// Joins the groups of a copy's two sides, if that is right and the budget allows.
    fn join(&mut self, copy: [u32; 2]) -> Option<()> {
        let leaders = copy.map(|register| self.groups.leader(register));
        if leaders[0] == leaders[1] {
            return None;
        }
        let mut places = leaders.map(|leader| self.place(leader));
        places.sort_by_key(|&place| self.lives[place].as_ref().map(Segments::len));
        let Ok([Some(small), Some(large)]) = self.lives.get_disjoint_mut(places) else {
            return None;
        };
        // Only this part of the larger group can meet the smaller.
        let (from, until) = (small.first()?.from, small.last()?.until);
        let near = large.partition_point(|segment| segment.until < from)
            ..large.partition_point(|segment| segment.from <= until);
        let cost = small.len() + near.len() + (large.len() - near.end) / MOVES_PER_STEP;
        self.steps_left = self.steps_left.checked_sub(cost)?;

        let is_within = |register| leaders.contains(&self.groups.leader(register));
        let both = unite([small, &large[near.clone()]], is_within)?;
        large.drain(near.clone());
        large.insert_from_slice(near.start, &both);
        self.lives[places[0]] = None;
        self.places[leaders[0] as usize] = places[1] as u32;
        self.groups.0[leaders[1] as usize] = leaders[0];
        Some(())
    }
}

/// Those of updated registers, and the rest. They go backwards, so that a copy that has to stay is
/// one before a loop rather than in it.
fn copies_to_try(machine: &Machine, only_updated: bool) -> [Vec<[u32; 2]>; 2] {
    let mut copies = Vec::new();
    for inst in machine.insts.iter().rev().filter(|inst| inst.opcode.is_copies()) {
        for pair in machine.operands(inst).as_chunks().0 {
            if let [Operand::Def(to), Operand::Use(from)] = *pair {
                copies.push([to.number, from.number]);
            }
        }
    }
    let updated = machine.operands.iter().filter_map(|operand| match operand {
        Operand::Update(reg) => Some(reg.number),
        _ => None,
    });
    if copies.is_empty() || updated.clone().next().is_none() {
        return [Vec::new(), if only_updated { Vec::new() } else { copies }];
    }
    let mut webs = Groups::new(machine);
    for copy in &copies {
        let [to, from] = copy.map(|register| webs.leader(register));
        webs.0[from as usize] = to;
    }
    let mut is_updated = vec![false; machine.register_count as usize];
    updated.for_each(|register| is_updated[webs.leader(register) as usize] = true);
    let (first, rest) =
        copies.into_iter().partition(|copy| is_updated[webs.leader(copy[0]) as usize]);
    [first, if only_updated { Vec::new() } else { rest }]
}

/// The segments of two groups together, unless one is written while the other is needed. A copy
/// within them writes nothing.
fn unite(mut sides: [&[Segment]; 2], mut is_within: impl FnMut(u32) -> bool) -> Option<Segments> {
    let mut writes = |segment: &Segment| match segment.start {
        Start::Inherited => false,
        Start::Copied(source) => !is_within(source),
        Start::Computed => true,
    };
    let mut both = Segments::with_capacity(sides[0].len() + sides[1].len());
    let mut previous = None;
    loop {
        let from = |side: &[Segment]| side.first().map_or(u32::MAX, |segment| segment.from);
        let side = &mut sides[usize::from(from(sides[1]) < from(sides[0]))];
        let Some(&next) = side.split_off_first() else { return Some(both) };
        // Copies that happen at once may be a swap.
        let is_tie = previous.replace(next).is_some_and(|previous: Segment| {
            previous.from == next.from && [previous.start, next.start] != [Start::Inherited; 2]
        });
        match both.last_mut() {
            _ if is_tie => return None,
            Some(last) if next.from <= last.until && !writes(&next) => {
                last.until = last.until.max(next.until)
            }
            Some(last) if next.from < last.until => return None,
            _ => both.push(next),
        }
    }
}
