//! Keeps what an instruction updates in place in one register, across joins and loops.
//!
//! `ptxas` removes most moves itself. But one that reads the accumulator of a `wgmma` in flight
//! makes it wait for the product, so those must not be printed.
//!
//! Copies connect registers into webs. In a web that has an updated register, the two sides of each
//! copy are merged unless they ever hold different values that are both needed.

use rustc_hash::FxHashMap;

use super::{Machine, Operand};
use crate::ir::{Function, Predecessors};

/// Some members of a web, by their places in it. A web with more than fit is left as it is.
type Members = u64;

/// How many edges the search for live registers may follow for each instruction, which keeps the
/// time linear. An accumulator has up to 128 webs.
const STEPS_PER_INSTRUCTION: usize = 256;

#[derive(Default)]
struct Web {
    registers: Vec<u32>,
    /// In the order of the code.
    accesses: Vec<Access>,
}

/// What one instruction does with the members of a web.
#[derive(Default)]
struct Access {
    block: usize,
    inst: usize,
    reads: Members,
    writes: Members,
    /// Each member that a copy writes, and what it gets.
    copies: Vec<(usize, Content)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// What a member held before: before the copy, or else on entry to the block.
    Member(usize),
    Constant(Operand),
    Result {
        inst: usize,
        member: usize,
    },
}

pub fn coalesce_updates(func: &Function, machine: &mut Machine) {
    if !machine.operands.iter().any(|operand| matches!(operand, Operand::Update(_))) {
        return;
    }
    let mut liveness = Liveness {
        func,
        predecessors: Predecessors::new(func),
        positions: func.positions(),
        steps_left: STEPS_PER_INSTRUCTION * machine.insts.len(),
    };
    let mut renamed: Vec<u32> = (0..machine.register_count).collect();
    for web in find_webs(machine) {
        let Some(live_out) = liveness.at_exits(&web) else { break };
        for (&register, leader) in web.registers.iter().zip(web.merge(web.conflicts(&live_out))) {
            renamed[register as usize] = web.registers[leader];
        }
    }
    machine.rename_registers(|number| renamed[number as usize]);
}

fn members(mut set: Members) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

fn find_webs(machine: &Machine) -> Vec<Web> {
    let mut neighbours = FxHashMap::<u32, Vec<u32>>::default();
    for inst in machine.insts.iter().filter(|inst| inst.opcode.is_copies()) {
        for pair in machine.operands(inst).as_chunks().0 {
            if let [Operand::Def(to), Operand::Use(from)] = *pair {
                neighbours.entry(to.number).or_default().push(from.number);
                neighbours.entry(from.number).or_default().push(to.number);
            }
        }
    }
    let (mut webs, mut places) = (Vec::new(), vec![None; machine.register_count as usize]);
    for operand in &machine.operands {
        let Operand::Update(updated) = operand else { continue };
        let (mut registers, mut pending) = (Vec::new(), vec![updated.number]);
        while let Some(register) = pending.pop() {
            if let Some(next) = neighbours.remove(&register) {
                registers.push(register);
                pending.extend(next);
            }
        }
        if (2..=Members::BITS as usize).contains(&registers.len()) {
            for (member, &register) in registers.iter().enumerate() {
                places[register as usize] = Some((webs.len(), member));
            }
            webs.push(Web { registers, accesses: Vec::new() });
        }
    }
    record_accesses(machine, &places, &mut webs);
    webs
}

/// `places` has, for each register, its web and its place there.
fn record_accesses(machine: &Machine, places: &[Option<(usize, usize)>], webs: &mut [Web]) {
    let place = |operand: Operand| places[operand.register()?.number as usize];
    let in_order = machine.blocks.iter().enumerate();
    for (block, at) in in_order.flat_map(|(at, block)| block.insts.range().map(move |i| (at, i))) {
        let inst = &machine.insts[at];
        let operands = machine.operands(inst);
        let guard = inst.guard.map(|guard| Operand::Use(guard.predicate));
        for (index, operand) in operands.iter().copied().chain(guard).enumerate() {
            let Some((web, member)) = place(operand) else { continue };
            let accesses = &mut webs[web].accesses;
            let mut access = (accesses.pop_if(|last| last.inst == at)).unwrap_or_else(|| Access {
                block,
                inst: at,
                ..Access::default()
            });
            let is_def = matches!(operand, Operand::Def(_));
            // A guarded instruction may leave the old value.
            access.reads |= Members::from(!is_def || guard.is_some()) << member;
            access.writes |= Members::from(!matches!(operand, Operand::Use(_))) << member;
            if is_def && inst.opcode.is_copies() {
                let source = operands[index + 1];
                let copied = place(source).map(|(_, from)| Content::Member(from));
                access.copies.push((member, copied.unwrap_or(Content::Constant(source))));
            }
            accesses.push(access);
        }
    }
}

struct Liveness<'a> {
    func: &'a Function,
    predecessors: Predecessors,
    positions: Vec<u32>,
    steps_left: usize,
}

impl Liveness<'_> {
    /// The members that are needed at the end of each block, unless that takes too long to find.
    fn at_exits(&mut self, web: &Web) -> Option<FxHashMap<usize, Members>> {
        let (mut written, mut pending) = (FxHashMap::<usize, Members>::default(), Vec::new());
        for access in &web.accesses {
            let earlier = written.entry(access.block).or_default();
            pending.push((access.block, access.reads & !*earlier));
            *earlier |= access.writes;
        }
        let mut live_out = FxHashMap::<usize, Members>::default();
        while let Some((block, live_in)) = pending.pop() {
            if live_in == 0 {
                continue;
            }
            for (source, _) in self.predecessors.of(self.func.order[block]) {
                self.steps_left = self.steps_left.checked_sub(1)?;
                let source = self.positions[source.index()] as usize;
                let live = live_out.entry(source).or_default();
                pending.push((source, live_in & !*live & !written.get(&source).unwrap_or(&0)));
                *live |= live_in;
            }
        }
        Some(live_out)
    }
}

impl Web {
    /// For each member, those that writing it would destroy if they shared its register.
    fn conflicts(&self, live_out: &FxHashMap<usize, Members>) -> Vec<Members> {
        let mut conflicts = vec![0; self.registers.len()];
        for accesses in self.accesses.chunk_by(|a, b| a.block == b.block) {
            let mut live = live_out.get(&accesses[0].block).copied().unwrap_or(0);
            let mut live_after = Vec::with_capacity(accesses.len());
            for access in accesses.iter().rev() {
                live_after.push(live);
                live = live & !access.writes | access.reads;
            }

            let mut contents: Vec<_> = (0..self.registers.len()).map(Content::Member).collect();
            for (access, &live) in accesses.iter().zip(live_after.iter().rev()) {
                access.apply(&mut contents);
                // Inline assembly may write a result before it has read all its inputs.
                let inputs = if access.copies.is_empty() { access.reads } else { 0 };
                for member in members(access.writes) {
                    let differing = members(live).filter(|&at| contents[at] != contents[member]);
                    let others = differing.fold(access.writes | inputs, |all, at| all | 1 << at);
                    conflicts[member] |= others & !(1 << member);
                }
            }
        }
        conflicts
    }

    /// For each member, the one whose register it takes.
    fn merge(&self, mut conflicts: Vec<Members>) -> Vec<usize> {
        let mut leaders: Vec<_> = (0..self.registers.len()).collect();
        let mut groups: Vec<Members> = leaders.iter().map(|member| 1 << member).collect();
        // Backwards, so that a copy that has to stay is one before a loop rather than in it.
        for &(to, source) in self.accesses.iter().rev().flat_map(|access| &access.copies) {
            let Content::Member(from) = source else { continue };
            let (kept, other) = (leaders[to], leaders[from]);
            if conflicts[kept] & groups[other] == 0 && conflicts[other] & groups[kept] == 0 {
                members(groups[other]).for_each(|member| leaders[member] = kept);
                groups[kept] |= groups[other];
                conflicts[kept] |= conflicts[other];
            }
        }
        leaders
    }
}

impl Access {
    fn apply(&self, contents: &mut [Content]) {
        let read = |&(to, source): &(usize, Content)| match source {
            Content::Member(from) => (to, contents[from]),
            constant => (to, constant),
        };
        let copied: Vec<_> = self.copies.iter().map(read).collect();
        for member in members(self.writes) {
            contents[member] = Content::Result { inst: self.inst, member };
        }
        for (member, content) in copied {
            contents[member] = content;
        }
    }
}
