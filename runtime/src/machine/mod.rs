//! Machine code: instructions of the description, on virtual registers.

mod arguments;
mod branches;
mod coalesce;
mod copies;
mod flow;
mod if_convert;
mod layout;
mod liveness;
mod read;
mod returns;
mod verify;

use ptx_isel_tables::{Effects, Type};

pub use arguments::protect_loop_params;
pub use branches::fold_branches;
pub use coalesce::coalesce;
pub use copies::{Moves, sequence_copies};
pub use if_convert::if_convert;
pub use layout::lay_out;
pub use read::read;
pub use returns::return_early;
pub use verify::verify;

use crate::ir::{Block, Origin, Span, Symbol};
use crate::isa::{FormId, Rules};

/// Registers have a width but no type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegClass {
    Pred,
    B8,
    B16,
    B32,
    B64,
    B128,
}

impl RegClass {
    pub const ALL: [RegClass; 6] =
        [RegClass::Pred, RegClass::B8, RegClass::B16, RegClass::B32, RegClass::B64, RegClass::B128];

    #[inline]
    pub fn of(ty: Type) -> RegClass {
        match ty.bits() {
            32 => RegClass::B32,
            64 => RegClass::B64,
            ..=1 => RegClass::Pred,
            8 if ty == Type::B8 => RegClass::B8,
            2..=16 => RegClass::B16,
            _ => RegClass::B128,
        }
    }

    /// What the names of its registers begin with, as in llc.
    #[inline]
    pub const fn prefix(self) -> &'static str {
        ["%p", "%rb", "%rs", "%r", "%rd", "%rq"][self as usize]
    }

    /// One of the types that it holds.
    pub fn ty(self) -> Type {
        [Type::I1, Type::B8, Type::I16, Type::I32, Type::I64, Type::B128][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg {
    /// Unique in the function, whatever the class.
    pub number: u32,
    pub class: RegClass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Use(Reg),
    Def(Reg),
    /// A register that is read and written.
    Update(Reg),
    /// A literal, or the row of a modifier.
    Imm {
        bits: u64,
        ty: Type,
    },
    Symbol(Symbol),
    /// A declared kind of operand: a form of its own, whose operands begin so many further on.
    Nested {
        form: FormId,
        distance: u32,
    },
    /// A list of any length, which begins so many operands further on.
    List {
        distance: u32,
        len: u32,
    },
    /// The carry flag, which has no name; as the source of a copy, an undefined value.
    Implicit,
}

impl Operand {
    #[inline]
    pub fn register(self) -> Option<Reg> {
        match self {
            Operand::Use(reg) | Operand::Def(reg) | Operand::Update(reg) => Some(reg),
            _ => None,
        }
    }

    /// Integers are signed, but a true predicate is 1.
    #[inline]
    pub fn immediate(self) -> Option<i64> {
        let Operand::Imm { bits, ty } = self else { return None };
        Some(if ty == Type::I1 { bits as i64 } else { ty.sign_extend(bits) })
    }

    /// What it is to an expression in its form's template.
    #[inline]
    pub fn number(self) -> i128 {
        match self {
            Operand::List { len, .. } => len.into(),
            _ => self.immediate().unwrap_or(0).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    /// With the form's effects, which passes ask for all the time.
    Form(FormId, Effects),
    /// An index into the function's inline assembly.
    Asm(u32),
    /// Copies that all happen at once. The operands are pairs of a destination and a source.
    Copies,
    /// Such copies to the parameters of a block that is about to be jumped to.
    Arguments(Block),
    /// An index into the function's frames.
    BeginCall(u32),
    EndCall,
    /// Declares the labels of the jump that follows. The operands are the list's name, then those.
    Targets,
}

impl Opcode {
    #[inline]
    pub fn effects(self) -> Effects {
        match self {
            Opcode::Form(_, effects) => effects,
            Opcode::Copies | Opcode::Arguments(_) => Effects::NONE,
            Opcode::Asm(_) | Opcode::BeginCall(_) | Opcode::EndCall => Effects::UNKNOWN,
            Opcode::Targets => Effects::JUMPS,
        }
    }

    #[inline]
    pub fn is_copies(self) -> bool {
        matches!(self, Opcode::Copies | Opcode::Arguments(_))
    }
}

/// `@p` or `@!p`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    pub predicate: Reg,
    pub negated: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct MachineInst {
    pub opcode: Opcode,
    pub guard: Option<Guard>,
    /// A form's inputs, then its outputs, then whatever those nest.
    pub operands: Span,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug)]
pub struct MachineBlock {
    pub label: Block,
    pub insts: Span,
    pub no_unroll: bool,
    /// It has an instruction that `ptxas` may turn into a subroutine, so skipping it pays.
    pub is_slow: bool,
}

impl MachineBlock {
    pub fn new(label: Block, insts: Span) -> MachineBlock {
        MachineBlock { label, insts, no_unroll: false, is_slow: false }
    }
}

/// A function's machine code. A block that does not end in a jump falls through to the next.
#[derive(Debug, Default)]
pub struct Machine {
    pub blocks: Vec<MachineBlock>,
    pub insts: Vec<MachineInst>,
    pub operands: Vec<Operand>,
    pub register_count: u32,
    /// More than the number of any label.
    pub label_count: usize,
    /// In `operands`: what holds each of the function's source variables, or its address.
    pub variables: Span,
}

impl Machine {
    #[inline]
    pub fn new_reg(&mut self, class: RegClass) -> Reg {
        self.register_count += 1;
        Reg { number: self.register_count - 1, class }
    }

    #[inline]
    pub fn operands(&self, inst: &MachineInst) -> &[Operand] {
        &self.operands[inst.operands.range()]
    }

    /// Visits each register that an instruction mentions, and says whether it is written.
    #[inline(always)]
    pub fn visit_registers(&self, inst: &MachineInst, mut visit: impl FnMut(Reg, bool)) {
        inst.guard.into_iter().for_each(|guard| visit(guard.predicate, false));
        for operand in self.operands(inst) {
            match *operand {
                Operand::Use(reg) => visit(reg, false),
                Operand::Def(reg) | Operand::Update(reg) => visit(reg, true),
                _ => {}
            }
        }
    }

    /// Whether `ptxas` takes no guard before an instruction.
    pub fn refuses_guard(&self, rules: &Rules<'_>, inst: &MachineInst) -> bool {
        let Opcode::Form(form, _) = inst.opcode else { return true };
        let ((layer, form), operands) = (rules.form(form), self.operands(inst));
        form.unguardable
            .is_some_and(|when| rules.eval_printed(layer, when, |at| operands[at].number()) != 0)
    }

    pub fn rename_registers(&mut self, new_number: impl Fn(u32) -> u32) {
        for operand in &mut self.operands {
            if let Operand::Use(reg) | Operand::Def(reg) | Operand::Update(reg) = operand {
                reg.number = new_number(reg.number);
            }
        }
        for guard in self.insts.iter_mut().filter_map(|inst| inst.guard.as_mut()) {
            guard.predicate.number = new_number(guard.predicate.number);
        }
    }

    #[inline]
    pub fn push(
        &mut self,
        opcode: Opcode,
        guard: Option<Guard>,
        operands: &[Operand],
        origin: Origin,
    ) {
        let start = self.operands.len();
        self.operands.extend_from_slice(operands);
        self.insts.push(MachineInst {
            opcode,
            guard,
            operands: Span::new(start..self.operands.len()),
            origin,
        });
    }
}
