//! Where control goes from the end of a block of machine code.
//!
//! A block ends in any number of jumps. The first that has no guard is the last to run; without
//! one, the block falls through to the next.

use std::ops::Range;

use ptx_isel_tables::Effects;

use super::{Machine, MachineBlock, MachineInst, Opcode, Operand};
use crate::ir::{Block, Symbol};

impl MachineInst {
    #[inline]
    pub fn jumps(&self) -> bool {
        self.opcode.effects().has(Effects::JUMPS)
    }

    /// Whether control never reaches the next instruction.
    #[inline]
    pub fn always_jumps(&self) -> bool {
        self.jumps() && self.guard.is_none() && self.opcode != Opcode::Targets
    }
}

impl Machine {
    /// The jumps at the end of a block, as indices of instructions.
    #[inline]
    pub fn tail(&self, block: MachineBlock) -> Range<usize> {
        let range = block.insts.range();
        let count = self.insts[range.clone()].iter().rev().take_while(|inst| inst.jumps()).count();
        range.end - count..range.end
    }

    #[inline]
    pub fn falls_through(&self, block: MachineBlock) -> bool {
        !self.insts[self.tail(block)].iter().any(MachineInst::always_jumps)
    }

    /// The blocks that a block's jumps name.
    #[inline]
    pub fn targets(&self, block: MachineBlock) -> impl Iterator<Item = Block> {
        let jumps = self.insts[self.tail(block)].iter();
        jumps.flat_map(|inst| self.operands(inst)).filter_map(|operand| operand.label())
    }

    /// Where a jump to one block goes, and which operand says so.
    #[inline]
    pub fn plain_jump(&self, inst: &MachineInst) -> Option<(usize, Block)> {
        let is_plain = inst.jumps() && inst.opcode != Opcode::Targets;
        let mut operands = inst.operands.range().filter(|_| is_plain);
        operands.find_map(|at| Some((at, self.operands[at].label()?)))
    }

    /// For each label, the index of its block.
    pub fn positions(&self) -> Vec<u32> {
        let mut positions = vec![u32::MAX; self.label_count];
        for (index, block) in (0..).zip(&self.blocks) {
            positions[block.label.index()] = index;
        }
        positions
    }

    /// The indices of the blocks that can run after the one at `index`.
    #[inline]
    pub fn successors(&self, index: usize, positions: &[u32]) -> impl Iterator<Item = usize> {
        let block = self.blocks[index];
        let next =
            (index + 1 < self.blocks.len() && self.falls_through(block)).then_some(index + 1);
        self.targets(block).map(|label| positions[label.index()] as usize).chain(next)
    }

    /// For each label, how many jumps name it.
    pub fn label_uses(&self) -> Vec<u32> {
        let mut uses = vec![0; self.label_count];
        for label in self.blocks.iter().flat_map(|&block| self.targets(block)) {
            uses[label.index()] += 1;
        }
        uses
    }

    pub fn remove_unreachable_blocks(&mut self) {
        let (positions, mut is_reached) = (self.positions(), vec![false; self.blocks.len()]);
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_reached[index], true) {
                pending.extend(self.successors(index, &positions));
            }
        }
        let mut is_reached = is_reached.into_iter();
        self.blocks.retain(|_| is_reached.next() == Some(true));
    }
}

impl Operand {
    #[inline]
    pub fn label(self) -> Option<Block> {
        if let Operand::Symbol(Symbol::Label(block)) = self { Some(block) } else { None }
    }
}
