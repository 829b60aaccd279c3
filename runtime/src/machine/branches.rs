//! Removes the jumps that decide nothing, and the blocks that only pass control on.

use super::{Machine, MachineInst, Operand};
use crate::ir::{Block, Span, Symbol};

pub fn fold_branches(machine: &mut Machine) {
    if machine.blocks.len() == 1 && machine.tail(machine.blocks[0]).len() <= 1 {
        return;
    }
    // For each label, where the first instruction that does anything is.
    let mut destinations: Vec<_> = (0..machine.label_count as u32).map(Block).collect();
    // Most jumps go forwards, so going backwards follows their chains in one sweep.
    for index in (0..machine.blocks.len()).rev() {
        let next = machine.blocks.get(index + 1).map(|next| destinations[next.label.index()]);
        retarget(machine, index, &destinations);
        let otherwise = drop_needless_jumps(machine, index, next);
        let block = machine.blocks[index];
        let is_empty = machine.insts[block.insts.range()].iter().all(MachineInst::always_jumps);
        if let Some(otherwise) = otherwise.filter(|_| is_empty && !block.no_unroll) {
            destinations[block.label.index()] = otherwise;
        }
    }
    (0..machine.blocks.len()).for_each(|index| retarget(machine, index, &destinations));
    machine.remove_unreachable_blocks();
}

fn retarget(machine: &mut Machine, index: usize, destinations: &[Block]) {
    for at in machine.tail(machine.blocks[index]) {
        for operand in &mut machine.operands[machine.insts[at].operands.range()] {
            if let Operand::Symbol(Symbol::Label(label)) = operand {
                *label = destinations[label.index()];
            }
        }
    }
}

/// Gives the block that is reached when no guard holds, if there is just one.
fn drop_needless_jumps(machine: &mut Machine, index: usize, next: Option<Block>) -> Option<Block> {
    let block = machine.blocks[index];
    let tail = machine.tail(block);
    let last = tail.clone().find(|&at| machine.insts[at].always_jumps());
    let target = |at: usize| Some(machine.plain_jump(&machine.insts[at])?.1);
    let otherwise = last.map_or(next, target);

    let guarded = tail.start..last.unwrap_or(tail.end);
    let needless =
        guarded.clone().rev().take_while(|&at| otherwise.is_some() && target(at) == otherwise);
    let mut end = guarded.end - needless.count();
    if let Some(last) = last {
        machine.insts[end] = machine.insts[last];
        end += 1;
    }
    machine.blocks[index].insts = Span::new(block.insts.start as usize..end);
    otherwise
}
