//! Computes an argument straight into the parameter that it is passed to, which saves the move.

use super::{Machine, Opcode, Operand};

/// What is known of a register. Positions are indices of instructions.
#[derive(Clone, Copy, Default)]
struct Life {
    writes: u32,
    first: u32,
    last: u32,
    /// The last mention before the instruction that the walk has reached.
    latest: u32,
    /// The register that it has been merged into.
    merged: Option<u32>,
}

pub fn coalesce(machine: &mut Machine) {
    if !machine.insts.iter().any(|inst| matches!(inst.opcode, Opcode::Arguments(_))) {
        return;
    }
    let mut lives =
        vec![Life { first: u32::MAX, ..Life::default() }; machine.register_count as usize];
    for (at, inst) in (0..).zip(&machine.insts) {
        // A parameter counts as written twice, as an edge that passes `undef` writes nothing.
        let weight = if inst.opcode.is_copies() { 2 } else { 1 };
        machine.visit_registers(inst, |reg, is_written| {
            let life = &mut lives[reg.number as usize];
            *life = Life {
                writes: life.writes + weight * u32::from(is_written),
                first: life.first.min(at),
                last: at,
                ..*life
            };
        });
    }
    for block in &machine.blocks {
        let range = block.insts.start..block.insts.start + block.insts.len;
        for at in range.clone() {
            let inst = &machine.insts[at as usize];
            if !matches!(inst.opcode, Opcode::Arguments(_)) {
                machine.visit_registers(inst, |reg, _| lives[reg.number as usize].latest = at);
                continue;
            }
            let pairs = machine.operands(inst).as_chunks().0;
            for &[_, source] in pairs {
                source
                    .register()
                    .into_iter()
                    .for_each(|reg| lives[reg.number as usize].latest = at);
            }
            for &[to, source] in pairs {
                let (Operand::Def(param), Operand::Use(arg)) = (to, source) else { continue };
                let (own, theirs) = (lives[arg.number as usize], lives[param.number as usize]);
                let is_local = own.writes == 1
                    && own.merged.is_none()
                    && range.contains(&own.first)
                    && range.contains(&own.last);
                // An instruction reads before it writes, but inline assembly may be several.
                let is_free = is_local
                    && match machine.insts[own.first as usize].opcode {
                        Opcode::Form(_) => theirs.latest <= own.first,
                        Opcode::Asm(_) => theirs.latest < own.first,
                        _ => false,
                    };
                if is_free {
                    lives[arg.number as usize].merged = Some(param.number);
                }
            }
        }
    }
    machine.rename_registers(|number| lives[number as usize].merged.unwrap_or(number));
}
