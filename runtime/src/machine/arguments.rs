//! Makes it safe to pass a loop's arguments before the branch that may leave it.
//!
//! Selection puts the copies for both edges of a branch before the branch, so that a loop ends in
//! one conditional jump, as `ptxas` likes it. That overwrites the parameters of the loop's head on
//! the way out too. One that is still needed then gets a second register, which only edges write.

use super::{Machine, MachineInst, Opcode, Operand, Reg};
use crate::ir::{Block, Function, Span};

pub fn protect_loop_params(func: &Function, machine: &mut Machine) {
    let endangered = endangered(func, machine);
    if endangered.is_empty() {
        return;
    }
    let mut staging = vec![None; machine.register_count as usize];
    let mut entry_copies = vec![Vec::new(); machine.blocks.len()];
    for (head, param) in endangered {
        if staging[param.number as usize].is_none() {
            let staged = machine.new_reg(param.class);
            staging[param.number as usize] = Some(staged);
            entry_copies[head].extend([Operand::Def(param), Operand::Use(staged)]);
        }
    }
    let insts = std::mem::take(&mut machine.insts);
    for (index, copies) in entry_copies.iter().enumerate() {
        let (start, old) = (machine.insts.len(), &insts[machine.blocks[index].insts.range()]);
        if !copies.is_empty() {
            machine.push(Opcode::Copies, None, copies, old[0].origin);
        }
        for inst in old.iter().filter(|inst| matches!(inst.opcode, Opcode::Arguments(_))) {
            for operand in &mut machine.operands[inst.operands.range()] {
                if let Operand::Def(reg) = operand {
                    *reg = staging[reg.number as usize].unwrap_or(*reg);
                }
            }
        }
        machine.insts.extend_from_slice(old);
        machine.blocks[index].insts = Span::new(start..machine.insts.len());
    }
}

/// The parameters that a back edge overwrites while they may be live, with their blocks' positions.
fn endangered(func: &Function, machine: &Machine) -> Vec<(usize, Reg)> {
    let positions = func.positions();
    let position = |block: Block| positions[block.index()] as usize;
    // For each block, the last that jumps back to it.
    let mut last_latch = vec![None; func.order.len()];
    for (index, &block) in func.order.iter().enumerate() {
        for head in
            func.edges(block).iter().map(|edge| position(edge.target)).filter(|&head| head <= index)
        {
            last_latch[head] = Some(index);
        }
    }
    if last_latch.iter().all(Option::is_none) {
        return Vec::new();
    }

    let last_read = last_reads(machine);
    let (mut found, mut open_heads) = (Vec::new(), Vec::new());
    for (index, block) in machine.blocks.iter().enumerate() {
        open_heads.push(index);
        while open_heads.pop_if(|head| last_latch[*head] < Some(index)).is_some() {}
        for at in block.insts.range().filter(|_| func[block.label].edges.len > 1) {
            let MachineInst { opcode: Opcode::Arguments(target), operands, .. } = machine.insts[at]
            else {
                continue;
            };
            let head = position(target);
            // Going round an inner loop reaches earlier reads without passing the head.
            let is_within_inner_loop = open_heads.last() > Some(&head);
            for &[to, source] in machine.operands[operands.range()].as_chunks().0 {
                match to {
                    Operand::Def(param) if source == Operand::Use(param) => {}
                    Operand::Def(param)
                        if head <= index
                            && (is_within_inner_loop
                                || last_read[param.number as usize] > at as u32) =>
                    {
                        found.push((head, param));
                    }
                    _ => {}
                }
            }
        }
    }
    found
}

fn last_reads(machine: &Machine) -> Vec<u32> {
    let mut last = vec![0; machine.register_count as usize];
    for (at, inst) in (0..).zip(&machine.insts) {
        for operand in machine.operands(inst) {
            if let Operand::Use(reg) | Operand::Update(reg) = operand {
                last[reg.number as usize] = at;
            }
        }
        inst.guard.into_iter().for_each(|guard| last[guard.predicate.number as usize] = at);
    }
    last
}
