//! Phi elimination: turns parallel copies into moves, in an order that loses no value.

use ptx_isel_tables::layout::{Phase, Step};
use ptx_isel_tables::{Class, Op, Type};

use super::{Machine, MachineInst, Opcode, Operand, Reg};
use crate::Result;
use crate::context::Context;
use crate::ir::{Function, Inst, Origin, Span};
use crate::isa::Subject;

/// The instructions that the description gives for `copy`, by type and by kind of source.
#[derive(Default)]
pub struct Moves([[Option<Opcode>; 2]; Class::ALL.len()]);

impl Moves {
    /// Appends a move of `source` to a register.
    pub fn emit(
        &mut self,
        cx: Context<'_>,
        func: &mut Function,
        machine: &mut Machine,
        source: Operand,
        to: Reg,
    ) -> Result<()> {
        let (ty, is_constant) = match source {
            Operand::Imm { ty, .. } => (ty, true),
            _ => (to.class.ty(), false),
        };
        let known = &mut self.0[ty.class() as usize][usize::from(is_constant)];
        let (form, origin) = match *known {
            Some(form) => (form, func.origin),
            None => {
                let (form, origin) = select_move(cx, func, ty, is_constant)?;
                // A trace must see the rule fire each time.
                *known = cx.rules.tracer.is_none().then_some(form);
                (form, origin)
            }
        };
        machine.push(form, None, &[source, Operand::Def(to)], origin);
        Ok(())
    }
}

fn select_move(
    cx: Context<'_>,
    func: &mut Function,
    ty: Type,
    is_constant: bool,
) -> Result<(Opcode, Origin)> {
    let source = if is_constant { func.constant(ty, 0) } else { func.undef(ty) };
    let copy = func.create(Inst::new(Op::Copy, ty), &[source]);
    let subject = Subject::new(func, copy);
    let form = cx.rules.find(Phase::Select, subject).and_then(|found| {
        let origin = cx.rules.fire(Phase::Select, found, subject);
        let tables = found.layer.tables;
        match tables.iter(tables.get(found.rule).steps).next()? {
            Step::Inst { form, .. } => {
                Some((Opcode::Form(found.layer.form_id(form), tables.get(form).effects), origin))
            }
            Step::Op { .. } => None,
        }
    });
    form.ok_or_else(|| cx.rules.explain_failure(subject))
}

pub fn sequence_copies(cx: Context<'_>, func: &mut Function, machine: &mut Machine) -> Result<()> {
    if machine.insts.iter().all(|inst| !inst.opcode.is_copies()) {
        return Ok(());
    }
    let insts = Vec::with_capacity(machine.insts.len() * 5 / 4);
    let insts = std::mem::replace(&mut machine.insts, insts);
    let mut sequencer = Sequencer {
        registers: vec![Role::default(); machine.register_count as usize],
        ordered: Vec::new(),
    };
    let mut moves = Moves::default();
    for block in 0..machine.blocks.len() {
        let start = machine.insts.len();
        for inst in &insts[machine.blocks[block].insts.range()] {
            if !inst.opcode.is_copies() {
                machine.insts.push(*inst);
                continue;
            }
            func.origin = inst.origin;
            sequencer.order(machine, inst);
            for (to, source) in sequencer.ordered.drain(..) {
                moves.emit(cx, func, machine, source, to)?;
            }
        }
        machine.blocks[block].insts = Span::new(start..machine.insts.len());
    }
    Ok(())
}

/// What a register is to the copies that are still to be made.
#[derive(Clone, Copy, Default)]
struct Role {
    source: Option<Operand>,
    readers: u32,
}

struct Sequencer {
    registers: Vec<Role>,
    ordered: Vec<(Reg, Operand)>,
}

impl Sequencer {
    fn order(&mut self, machine: &mut Machine, copies: &MachineInst) {
        let mut targets = smallvec::SmallVec::<[Reg; 16]>::new();
        for &[to, source] in machine.operands(copies).as_chunks().0 {
            let Operand::Def(to) = to else { continue };
            if source != Operand::Use(to) && source != Operand::Implicit {
                targets.push(to);
                self.role(to).source = Some(source);
                if let Operand::Use(from) = source {
                    self.role(from).readers += 1;
                }
            }
        }
        targets.iter().for_each(|&to| self.unwind(to, None));
        // What is left are cycles. Saving one register of each opens it.
        for &to in &targets {
            if self.role(to).source.is_some() {
                let saved = machine.new_reg(to.class);
                self.ordered.push((saved, Operand::Use(to)));
                self.role(to).readers = 0;
                self.unwind(to, Some((to, saved)));
            }
        }
    }

    fn role(&mut self, reg: Reg) -> &mut Role {
        &mut self.registers[reg.number as usize]
    }

    /// Writes a register that nothing has yet to read, then its source if that is now free too.
    fn unwind(&mut self, mut to: Reg, saved: Option<(Reg, Reg)>) {
        while self.role(to).readers == 0
            && let Some(source) = self.role(to).source.take()
        {
            match (source, saved) {
                (Operand::Use(from), Some((lost, copy))) if from == lost => {
                    self.ordered.push((to, Operand::Use(copy)))
                }
                (Operand::Use(from), _) => {
                    self.ordered.push((to, source));
                    self.role(from).readers -= 1;
                    to = from;
                }
                _ => self.ordered.push((to, source)),
            }
        }
    }
}
