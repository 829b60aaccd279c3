//! Returns on the spot rather than jumping to a return: `@p ret`.

use ptx_isel_tables::Effects;

use super::{Machine, MachineInst, Opcode};

pub fn return_early(machine: &mut Machine) {
    if machine.blocks.len() == 1 {
        return;
    }
    let positions = machine.positions();
    let mut has_changed = false;
    for index in 0..machine.blocks.len() {
        for at in machine.tail(machine.blocks[index]) {
            let jump = machine.insts[at];
            let Some((_, target)) = machine.plain_jump(&jump) else { continue };
            let target = machine.blocks[positions[target.index()] as usize];
            if let [only] = machine.insts[target.insts.range()]
                && is_return(machine, &only)
            {
                // The operands are only modifiers, so the two can share them.
                machine.insts[at] = MachineInst { guard: jump.guard, ..only };
                has_changed = true;
            }
        }
    }
    if has_changed {
        machine.remove_unreachable_blocks();
    }
}

fn is_return(machine: &Machine, inst: &MachineInst) -> bool {
    matches!(inst.opcode, Opcode::Form(_, Effects::JUMPS))
        && inst.guard.is_none()
        && machine.operands(inst).iter().all(|operand| operand.immediate().is_some())
}
