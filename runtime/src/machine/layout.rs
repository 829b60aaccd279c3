//! Lets each block fall through to the next where it can.
//!
//! The blocks stay in reverse post-order, which keeps what it can of the front end's.

use super::{Machine, Operand};
use crate::ir::Symbol;

pub fn lay_out(machine: &mut Machine) {
    for index in 1..machine.blocks.len() {
        let (block, next) = (machine.blocks[index - 1], machine.blocks[index].label);
        let mut jumps =
            machine.tail(block).rev().map(|at| (at, machine.plain_jump(&machine.insts[at])));
        let Some((last, Some((_, always)))) = jumps.next() else { continue };
        let before = jumps.next();
        if machine.insts[last].guard.is_some() {
            continue;
        }
        if always != next {
            // `@p bra next; bra other` is `@!p bra other`.
            let Some((branch, Some((operand, taken)))) = before else { continue };
            let guard = machine.insts[branch].guard.as_mut().filter(|_| taken == next);
            let Some(guard) = guard else { continue };
            guard.negated = !guard.negated;
            machine.operands[operand] = Operand::Symbol(Symbol::Label(always));
        }
        machine.blocks[index - 1].insts.len -= 1;
    }
}
