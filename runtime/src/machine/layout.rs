//! Lets each block fall through to the next where it can.

use ptx_isel_tables::Effects;

use super::{Machine, MachineInst, Opcode, Operand};
use crate::context::Context;
use crate::ir::{Block, Symbol};

pub fn lay_out(cx: Context<'_>, machine: &mut Machine) {
    for index in 1..machine.blocks.len() {
        let (block, next) = (machine.blocks[index - 1], machine.blocks[index].label);
        let mut last_two =
            block.insts.range().rev().map(|at| (at, target(cx, machine, &machine.insts[at])));
        let Some((jump, Some((_, always)))) = last_two.next() else { continue };
        if machine.insts[jump].guard.is_some() {
            continue;
        }
        if always != next {
            // `@p bra next; bra other` is `@!p bra other`.
            let Some((branch, Some((operand, _)))) =
                last_two.next().filter(|(_, to)| to.is_some_and(|to| to.1 == next))
            else {
                continue;
            };
            let Some(guard) = &mut machine.insts[branch].guard else { continue };
            guard.negated = !guard.negated;
            machine.operands[operand] = Operand::Symbol(Symbol::Label(always));
        }
        machine.blocks[index - 1].insts.len -= 1;
    }
}

/// Where a jump goes, and which operand says so.
fn target(cx: Context<'_>, machine: &Machine, inst: &MachineInst) -> Option<(usize, Block)> {
    let Opcode::Form(form) = inst.opcode else { return None };
    let label = inst.operands.range().find_map(|at| match machine.operands[at] {
        Operand::Symbol(Symbol::Label(block)) => Some((at, block)),
        _ => None,
    });
    label.filter(|_| cx.rules.form(form).1.effects.has(Effects::JUMPS))
}
