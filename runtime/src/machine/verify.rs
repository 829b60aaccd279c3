//! Checks what passes on machine code rely on.

use ptx_isel_tables::Type;
use ptx_isel_tables::layout::{self, Accepts};

use super::{Machine, MachineInst, Opcode, Operand, RegClass};
use crate::isa::{FormId, Rules};
use crate::{Error, Result};

pub fn verify(rules: &Rules<'_>, machine: &Machine) -> Result<()> {
    let positions = machine.positions();
    let mut classes = vec![None; machine.register_count as usize];
    for (index, &block) in machine.blocks.iter().enumerate() {
        let insts = &machine.insts[block.insts.range()];
        let place = insts.last().or(machine.insts.last()).map_or(0, |inst| inst.origin.offset);
        let fault = |message: &str| Err(Error::new(message).at(place));
        if positions[block.label.index()] as usize != index {
            return fault("two blocks have one label");
        }
        if index + 1 == machine.blocks.len() && machine.falls_through(block) {
            return fault("control runs past the end of the function");
        }
        let (tail, mut is_in_call) = (machine.tail(block), false);
        for (at, inst) in block.insts.range().zip(insts) {
            let mut labels = machine.operands(inst).iter().filter_map(|operand| operand.label());
            let mut keeps_class = true;
            machine.visit_registers(inst, |reg, _| {
                keeps_class &= *classes[reg.number as usize].get_or_insert(reg.class) == reg.class;
            });
            let is_scope_wrong = match inst.opcode {
                Opcode::BeginCall(_) => std::mem::replace(&mut is_in_call, true),
                Opcode::EndCall => !std::mem::take(&mut is_in_call),
                _ => false,
            };
            let message = match () {
                _ if !tail.contains(&at) && labels.clone().next().is_some() => {
                    "a jump is not at the end of its block"
                }
                _ if labels.any(|label| positions[label.index()] == u32::MAX) => {
                    "no block has this label"
                }
                _ if !keeps_class => "a register has two widths",
                _ if is_scope_wrong => "the scopes of calls do not pair up",
                _ if !has_valid_guard(rules, machine, inst) => "this cannot have this guard",
                _ if !has_valid_operands(rules, machine, inst) => "the operands do not fit",
                _ => continue,
            };
            return Err(Error::new(message).at(inst.origin.offset));
        }
        if is_in_call {
            return fault("the scope of a call does not end in its block");
        }
    }
    Ok(())
}

fn has_valid_guard(rules: &Rules<'_>, machine: &Machine, inst: &MachineInst) -> bool {
    inst.guard.is_none_or(|guard| {
        guard.predicate.class == RegClass::Pred && !machine.refuses_guard(rules, inst)
    })
}

fn has_valid_operands(rules: &Rules<'_>, machine: &Machine, inst: &MachineInst) -> bool {
    let operands = machine.operands(inst);
    match inst.opcode {
        Opcode::Form(form, _) => fit_form(rules, form, operands),
        Opcode::Copies | Opcode::Arguments(_) => {
            let (pairs, rest) = operands.as_chunks();
            let mut written = rustc_hash::FxHashSet::default();
            let is_idle = |source, to| [Operand::Use(to), Operand::Implicit].contains(&source);
            let is_valid = |pair: &[Operand; 2]| match *pair {
                [Operand::Def(to), source] => {
                    source.register().is_none_or(|from| from.class == to.class)
                        && (is_idle(source, to) || written.insert(to.number))
                }
                _ => false,
            };
            rest.is_empty() && pairs.iter().all(is_valid)
        }
        _ => true,
    }
}

fn fit_form(rules: &Rules<'_>, form: FormId, operands: &[Operand]) -> bool {
    rules.slots(form).enumerate().all(|(at, (spec, is_output))| match operands.get(at) {
        Some(&Operand::Nested { form, distance }) => {
            let nested = operands.get(at + distance as usize..);
            spec.kind.is_some() && nested.is_some_and(|nested| fit_form(rules, form, nested))
        }
        Some(&operand) => fits(spec, is_output, operand),
        None => false,
    })
}

/// Whether an operand of a form can be this.
pub(super) fn fits(spec: layout::Operand, is_output: bool, operand: Operand) -> bool {
    let is_address = spec.accepts == Accepts::Address;
    // An address has either width, and so may what a kind of operand nests.
    let holds = |class| is_address || class == RegClass::of(spec.ty);
    match operand {
        _ if spec.ty == Type::CARRY => operand == Operand::Implicit,
        Operand::Def(reg) => is_output && holds(reg.class),
        _ if is_output => false,
        Operand::Update(reg) => spec.accepts == Accepts::InOut && holds(reg.class),
        Operand::Use(reg) => {
            (is_address || matches!(spec.accepts, Accepts::Value | Accepts::Register))
                && holds(reg.class)
        }
        Operand::Imm { .. } => {
            is_address || matches!(spec.accepts, Accepts::Value | Accepts::Immediate)
        }
        Operand::Symbol(_) => is_address || spec.ty == Type::SYMBOL,
        Operand::List { .. } => spec.accepts == Accepts::Symbols,
        Operand::Nested { .. } | Operand::Implicit => false,
    }
}
