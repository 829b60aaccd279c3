//! One instruction, and its operands.

use ptx_isel_tables::Type;

use super::function::Body;
use super::header;
use super::names::{LOCAL_PREFIX, LocalName};
use super::spelling::Segment;
use super::text::{Digits, Hex, Padded, put};
use crate::Result;
use crate::context::Context;
use crate::ir::{Block, Local, Symbol};
use crate::isa::FormId;
use crate::machine::{MachineInst, Opcode, Operand, Reg, RegClass};

/// [`RegClass::prefix`], padded, and its length.
static PREFIXES: [([u8; 4], usize); RegClass::ALL.len()] = {
    let (mut table, mut class) = ([([0; 4], 0); _], 0);
    while class < RegClass::ALL.len() {
        let prefix = RegClass::ALL[class].prefix().as_bytes();
        table[class].0.split_at_mut(prefix.len()).0.copy_from_slice(prefix);
        (table[class].1, class) = (prefix.len(), class + 1);
    }
    table
};

impl Body<'_> {
    #[inline(always)]
    pub fn instruction(&mut self, inst: &MachineInst) -> Result<()> {
        self.lines.locate(if self.is_dump { 0 } else { inst.origin.location }, self.out);
        let operands = self.machine.operands(inst);
        match inst.opcode {
            Opcode::Form(form, _) => {
                put!(self.out, "\t");
                if let Some(guard) = inst.guard {
                    put!(self.out, if guard.negated { "@!" } else { "@" });
                    self.register(guard.predicate);
                    put!(self.out, " ");
                }
                self.form(form, operands);
                put!(self.out, ";\n");
            }
            Opcode::Targets => {
                put!(self.out, "\t");
                self.operand(operands, 0);
                put!(self.out, ": .branchtargets ");
                self.operands(operands, 1, operands.len() - 1);
                put!(self.out, ";\n");
            }
            _ if self.is_dump => self.pseudo_instruction(inst.opcode, operands),
            Opcode::Asm(index) => {
                self.inline_asm(index, operands).map_err(|error| error.at(inst.origin.offset))?
            }
            Opcode::BeginCall(number) => {
                header::call_frame(&self.func.frames[number as usize], number, self.out)
            }
            Opcode::EndCall => put!(self.out, "\t}\n"),
            Opcode::Copies | Opcode::Arguments(_) => {}
        }
        Ok(())
    }

    /// How a dump shows what has no template, in a way that can be read back.
    #[cold]
    fn pseudo_instruction(&mut self, opcode: Opcode, operands: &[Operand]) {
        match opcode {
            Opcode::Asm(index) => put!(self.out, "\tasm ", index),
            Opcode::BeginCall(number) => put!(self.out, "\tbegin_call ", number),
            Opcode::EndCall => put!(self.out, "\tend_call"),
            _ => put!(self.out, "\tcopy"),
        }
        for (at, operand) in operands.iter().enumerate() {
            let is_source = opcode.is_copies() && at % 2 == 1;
            let separator = if at == 0 { " " } else { ", " };
            put!(self.out, if is_source { " = " } else { separator });
            match operand {
                Operand::Def(_) if !opcode.is_copies() => put!(self.out, "out "),
                Operand::Update(_) => put!(self.out, "inout "),
                Operand::Implicit => put!(self.out, "_"),
                _ => {}
            }
            self.operand(operands, at);
        }
        put!(self.out, ";\n");
    }

    fn form(&mut self, id: FormId, operands: &[Operand]) {
        for at in self.spellings.find(self.cx.rules, id, operands).range() {
            let Segment { ref text, len, operand } = self.spellings.segments[at];
            put!(self.out, Padded(text, len.into()));
            if let Some(operand) = operand {
                self.operand(operands, operand.into());
            }
        }
    }

    fn operands(&mut self, operands: &[Operand], first: usize, count: usize) {
        for at in first..first + count {
            if at > first {
                put!(self.out, ", ");
            }
            self.operand(operands, at);
        }
    }

    #[inline(always)]
    pub fn operand(&mut self, operands: &[Operand], at: usize) {
        match operands[at].register() {
            Some(reg) => self.register(reg),
            None => self.any_operand(operands, at),
        }
    }

    fn any_operand(&mut self, operands: &[Operand], at: usize) {
        match operands[at] {
            Operand::Use(reg) | Operand::Def(reg) | Operand::Update(reg) => self.register(reg),
            Operand::Imm { bits, ty: Type::F32 } => put!(self.out, "0f", Hex(bits, 8)),
            Operand::Imm { bits, ty: Type::F64 } => put!(self.out, "0d", Hex(bits, 16)),
            operand @ Operand::Imm { ty, .. } if ty.is_int() => {
                put!(self.out, operand.number() as i64)
            }
            Operand::Imm { bits, ty } => {
                put!(self.out, "0x", Hex(bits, ty.bits().min(64).div_ceil(4)))
            }
            Operand::Symbol(symbol) => self.symbol(symbol),
            Operand::Nested { form, distance } => {
                self.form(form, &operands[at + distance as usize..])
            }
            Operand::List { distance, len } => {
                self.operands(operands, at + distance as usize, len as usize)
            }
            Operand::Implicit => {}
        }
    }

    #[inline(always)]
    fn register(&mut self, reg: Reg) {
        let number = &mut self.numbers[reg.number as usize];
        if *number == Digits::default() {
            self.counts[reg.class as usize] += 1;
            *number = Digits::new(self.counts[reg.class as usize]).unwrap_or_default();
        }
        let (prefix, len) = &PREFIXES[reg.class as usize];
        put!(self.out, Padded(prefix, *len), *number);
    }

    fn symbol(&mut self, symbol: Symbol) {
        match symbol {
            Symbol::Label(block) => label(self.out, block),
            Symbol::Global(id) => {
                if self.globals.last() != Some(&id) {
                    self.globals.push(id);
                }
                put!(self.out, self.cx.unit.names.of(id));
            }
            Symbol::Local(index) => {
                self.is_used[index as usize] = true;
                local(self.out, &self.func.locals[index as usize], index, self.cx);
            }
        }
    }

    /// The name of a register, if any instruction has it.
    pub fn register_name(&self, reg: Reg) -> Option<Vec<u8>> {
        let (number, mut name) = (self.numbers[reg.number as usize], Vec::new());
        put!(&mut name, reg.class.prefix(), number);
        (number != Digits::default()).then_some(name)
    }
}

pub fn label(out: &mut Vec<u8>, block: Block) {
    put!(out, LOCAL_PREFIX, block.0);
}

pub fn local(out: &mut Vec<u8>, local: &Local, index: u32, cx: Context<'_>) {
    match *local {
        Local::Stack(_) => put!(out, LocalName::stack(cx.unit.module, cx.id, index)),
        Local::Param(number) => put!(out, LocalName::param(cx.unit.module, cx.id, number)),
        Local::Result => put!(out, LOCAL_PREFIX, "result"),
        Local::CallParam(number) => put!(out, LOCAL_PREFIX, "arg", number),
        Local::CallResult => put!(out, LOCAL_PREFIX, "returned"),
        Local::Prototype(number) => put!(out, LOCAL_PREFIX, "prototype", number),
        Local::JumpTable => put!(out, LOCAL_PREFIX, "table", index),
    }
}
