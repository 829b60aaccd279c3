//! If-conversion: a branch around a few instructions becomes a guard on each of them.
//!
//! ```text
//!     @p bra else                 @!p then...
//!     then...; bra done     =>    @p  else...
//! else: else...
//! done:
//! ```
//!
//! It runs on laid-out code, where the blocks stay in place and only lose their labels.

use std::ops::Range;

use ptx_isel_tables::Effects;

use super::{Guard, Machine, MachineInst, Opcode, Operand};
use crate::ir::Block;
use crate::isa::Rules;

/// The most instructions that may stand for one branch. docs/performance.md has the measurements.
const MAX_INSTRUCTIONS: usize = 4;

/// One side of a branch: a block that nothing else reaches, and that leads to one other.
struct Side {
    body: Range<usize>,
    destination: Block,
}

pub fn if_convert(rules: &Rules<'_>, machine: &mut Machine) {
    if machine.blocks.len() < 3 {
        return;
    }
    let (uses, mut extents) = (machine.label_uses(), None);
    for head in 0..machine.blocks.len() - 2 {
        let Some((taken, then, otherwise)) = sides(rules, machine, head, &uses) else { continue };
        let extents: &Vec<_> = extents.get_or_insert_with(|| find_extents(machine));
        machine.blocks[head].insts.len -= 1;
        if let Some(otherwise) = otherwise {
            machine.blocks[head + 1].insts.len = then.body.len() as u32;
            guard(machine, otherwise.body, taken, extents);
        }
        guard(machine, then.body, Guard { negated: !taken.negated, ..taken }, extents);
    }
}

/// For a triangle or a diamond: the branch's guard, the side that it skips, and any other side.
fn sides(
    rules: &Rules<'_>,
    machine: &Machine,
    head: usize,
    uses: &[u32],
) -> Option<(Guard, Side, Option<Side>)> {
    let [branch] = &machine.insts[machine.tail(machine.blocks[head])] else { return None };
    let (taken, (_, target)) = (branch.guard?, machine.plain_jump(branch)?);
    let side = |index: usize, entries| {
        let is_private = uses[machine.blocks[index].label.index()] == entries;
        is_private.then(|| Side::of(rules, machine, index, taken))?
    };
    let then = side(head + 1, 0)?;
    if then.destination == target {
        return Some((taken, then, None));
    }
    let otherwise = side(head + 2, 1).filter(|_| machine.blocks[head + 2].label == target)?;
    let is_short = then.body.len() + otherwise.body.len() <= MAX_INSTRUCTIONS;
    (is_short && otherwise.destination == then.destination).then_some((
        taken,
        then,
        Some(otherwise),
    ))
}

impl Side {
    fn of(rules: &Rules<'_>, machine: &Machine, index: usize, guard: Guard) -> Option<Side> {
        let block = machine.blocks[index];
        let tail = machine.tail(block);
        let destination = match &machine.insts[tail.clone()] {
            [] => machine.blocks.get(index + 1)?.label,
            [jump] if jump.guard.is_none() => machine.plain_jump(jump)?.1,
            _ => return None,
        };
        let body = block.insts.start as usize..tail.start;
        let can_guard = |inst: &MachineInst| {
            let mut keeps_guard = true;
            machine.visit_registers(inst, |reg, is_written| {
                keeps_guard &= !is_written || reg != guard.predicate;
            });
            keeps_guard
                && inst.guard.is_none()
                && !inst.opcode.effects().has(Effects::CONVERGENT | Effects::JUMPS)
                && !machine.refuses_guard(rules, inst)
        };
        let is_cheap = body.len() <= MAX_INSTRUCTIONS && !block.is_slow && !block.no_unroll;
        (is_cheap && machine.insts[body.clone()].iter().all(can_guard))
            .then_some(Side { body, destination })
    }
}

/// For each register, the instructions from its first write to its last mention. One that is read
/// first may hold a value from anywhere.
fn find_extents(machine: &Machine) -> Vec<Range<usize>> {
    let mut extents = vec![0..0; machine.register_count as usize];
    for at in machine.blocks.iter().flat_map(|block| block.insts.range()) {
        machine.visit_registers(&machine.insts[at], |reg, is_written| {
            let extent = &mut extents[reg.number as usize];
            *extent = match extent.end {
                0 if is_written => at..at + 1,
                0 => 0..usize::MAX,
                end => extent.start.min(at)..end.max(at + 1),
            };
        });
    }
    extents
}

/// What only computes the side's own temporaries runs unguarded. To `ptxas`, a guarded write keeps
/// the old value alive, which costs registers.
fn guard(machine: &mut Machine, body: Range<usize>, guard: Guard, extents: &[Range<usize>]) {
    for at in body.clone() {
        let inst = &machine.insts[at];
        let has_carry = machine.operands(inst).contains(&Operand::Implicit);
        let mut is_harmless = matches!(inst.opcode, Opcode::Form(_, Effects::NONE)) && !has_carry;
        machine.visit_registers(inst, |reg, is_written| {
            let extent = &extents[reg.number as usize];
            is_harmless &= !is_written || body.start <= extent.start && extent.end <= body.end;
        });
        machine.insts[at].guard = Some(guard).filter(|_| !is_harmless);
    }
}
