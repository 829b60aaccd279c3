//! Gives the two sides of a copy one register, unless they ever hold different values that are
//! both needed.
//!
//! `ptxas` removes most moves itself, but it takes longer over them. And the accumulator of a
//! `wgmma` in flight must not be moved at all, so what an instruction updates in place is
//! coalesced at every level.

use super::liveness::{Liveness, Segment, Segments, Start};
use super::{Machine, Operand};

/// Bounds the search, which keeps the time linear. An accumulator has up to 128 registers.
const STEPS_PER_INSTRUCTION: usize = 1024;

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
    if copies.is_empty() {
        return;
    }
    let mut is_wanted = vec![false; machine.register_count as usize];
    copies.as_flattened().iter().for_each(|&register| is_wanted[register as usize] = true);
    let (mut liveness, mut groups) = (Liveness::new(machine, &is_wanted), Groups::new(machine));
    let mut steps_left = STEPS_PER_INSTRUCTION * machine.insts.len();
    // For each leader that has been met, the place of its group's segments.
    let (mut places, mut lives) = (vec![usize::MAX; is_wanted.len()], Vec::new());
    'copies: for copy in copies {
        let leaders = copy.map(|register| groups.leader(register));
        if leaders[0] == leaders[1] {
            continue;
        }
        for leader in leaders {
            if places[leader as usize] == usize::MAX {
                let Some(segments) = liveness.segments(leader, &mut steps_left) else {
                    break 'copies;
                };
                places[leader as usize] = lives.len();
                lives.push(segments);
            }
        }
        let [kept, other] = leaders.map(|leader| places[leader as usize]);
        steps_left = steps_left.saturating_sub(lives[kept].len() + lives[other].len());
        if steps_left == 0 {
            break;
        }
        let is_within = |register| leaders.contains(&groups.leader(register));
        if let Some(both) = unite([&lives[kept], &lives[other]], is_within) {
            (lives[kept], lives[other]) = (both, Segments::new());
            groups.0[leaders[1] as usize] = leaders[0];
        }
    }
    let leaders: Vec<_> = (0..machine.register_count).map(|it| groups.leader(it)).collect();
    machine.rename_registers(|register| leaders[register as usize]);
}

/// Those of updated registers come first. The rest go backwards, so that a copy that has to stay
/// is one before a loop rather than in it.
fn copies_to_try(machine: &Machine, only_updated: bool) -> Vec<[u32; 2]> {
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
        return if only_updated { Vec::new() } else { copies };
    }
    let mut webs = Groups::new(machine);
    for copy in &copies {
        let [to, from] = copy.map(|register| webs.leader(register));
        webs.0[from as usize] = to;
    }
    let mut is_updated = vec![false; machine.register_count as usize];
    updated.for_each(|register| is_updated[webs.leader(register) as usize] = true);
    let (mut first, rest): (Vec<_>, Vec<_>) =
        copies.into_iter().partition(|copy| is_updated[webs.leader(copy[0]) as usize]);
    first.extend(rest.into_iter().filter(|_| !only_updated));
    first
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
