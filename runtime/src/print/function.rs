//! A function's body.

use ptx_isel_tables::layout::Piece;
use ptx_isel_tables::{List, Type};

use super::debug::{self, Lines};
use super::names::{LOCAL_PREFIX, LocalName};
use super::text::{self, Hex, put};
use super::{Chunk, header};
use crate::Result;
use crate::context::Context;
use crate::ir::{Block, Function, GlobalId, Local, Symbol};
use crate::isa::FormId;
use crate::machine::{Machine, MachineInst, Opcode, Operand, Reg, RegClass};

/// By [`RegClass`]: the type in the declaration, and the name. These are llc's names.
const REGISTERS: [(&str, &str); 6] =
    [("pred", "%p"), ("b8", "%rb"), ("b16", "%rs"), ("b32", "%r"), ("b64", "%rd"), ("b128", "%rq")];

/// The buffers that are reused from function to function.
#[derive(Default)]
pub struct Printer {
    /// The declarations depend on the instructions, so those are printed first, into here.
    body: Vec<u8>,
    numbers: Vec<u32>,
}

pub(super) struct Body<'a> {
    pub cx: Context<'a>,
    pub func: &'a Function,
    machine: &'a Machine,
    pub out: &'a mut Vec<u8>,
    /// Registers are numbered from 1 in each class, in the order in which they appear.
    numbers: &'a mut [u32],
    counts: [u32; RegClass::ALL.len()],
    pub is_used: Vec<bool>,
    globals: Vec<GlobalId>,
    lines: Lines<'a>,
    /// How many pieces of inline assembly have been printed.
    pub asm_count: u32,
}

impl Printer {
    pub fn function(
        &mut self,
        cx: Context<'_>,
        func: &Function,
        machine: &Machine,
        chunk: &mut Chunk,
    ) -> Result<()> {
        let mut body = self.body(cx, func, machine)?;
        chunk.globals = std::mem::take(&mut body.globals);
        chunk.debug = body.lines.finish(body.out);
        chunk.debug.variables = debug::variables(&body, machine);
        let out = &mut chunk.text;
        out.reserve(body.out.len() + 512);
        put!(out, "\n");
        header::head(cx.unit, cx.id, cx.decl, out)?;
        if let Some(kernel) = &cx.decl.kernel {
            header::launch_bounds(cx.unit, kernel, out)?;
        }
        put!(out, "\n{\n");
        body.declarations(out);
        put!(out, &body.out[..], "}\n");
        Ok(())
    }

    pub fn dump(&mut self, cx: Context<'_>, func: &Function, machine: &Machine) -> Result<String> {
        Ok(String::from_utf8_lossy(self.body(cx, func, machine)?.out).into_owned())
    }

    fn body<'a>(
        &'a mut self,
        cx: Context<'a>,
        func: &'a Function,
        machine: &'a Machine,
    ) -> Result<Body<'a>> {
        self.body.clear();
        self.numbers.clear();
        self.numbers.resize(machine.register_count as usize, 0);
        let mut body = Body {
            cx,
            func,
            machine,
            out: &mut self.body,
            numbers: &mut self.numbers,
            counts: Default::default(),
            is_used: vec![false; func.locals.len()],
            globals: Vec::new(),
            lines: Lines::new(cx, func),
            asm_count: 0,
        };
        body.blocks()?;
        Ok(body)
    }
}

impl Body<'_> {
    fn blocks(&mut self) -> Result<()> {
        let (func, machine) = (self.func, self.machine);
        let mut is_target = vec![false; func.blocks.len()];
        for block in &machine.blocks {
            // Only the last two instructions of a block jump.
            for inst in machine.insts[block.insts.range()].iter().rev().take(2) {
                for operand in machine.operands(inst) {
                    match *operand {
                        Operand::Symbol(Symbol::Label(target)) => is_target[target.index()] = true,
                        Operand::Symbol(Symbol::Local(local))
                            if let Local::JumpTable(targets) = &func.locals[local as usize] =>
                        {
                            targets.iter().for_each(|target| is_target[target.index()] = true);
                        }
                        _ => {}
                    }
                }
            }
        }
        self.lines.begin(self.out);
        for block in &machine.blocks {
            if is_target[block.label.index()] {
                label(self.out, block.label);
                put!(self.out, ":\n");
            }
            if block.no_unroll {
                put!(self.out, "\t.pragma \"nounroll\";\n");
            }
            let insts = &machine.insts[block.insts.range()];
            if is_target[block.label.index()] {
                self.lines.begin_block(insts, self.out);
            }
            insts.iter().try_for_each(|inst| self.instruction(inst))?;
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, inst: &MachineInst) -> Result<()> {
        self.lines.locate(inst.origin.location, self.out);
        let operands = self.machine.operands(inst);
        match inst.opcode {
            Opcode::Form(form) => {
                put!(self.out, "\t");
                if let Some(guard) = inst.guard {
                    put!(self.out, if guard.negated { "@!" } else { "@" });
                    self.register(guard.predicate);
                    put!(self.out, " ");
                }
                self.form(form, operands);
                put!(self.out, ";\n");
            }
            Opcode::Asm(index) => {
                self.inline_asm(index, operands).map_err(|error| error.at(inst.origin.offset))?
            }
            Opcode::BeginCall(number) => {
                header::call_frame(&self.func.frames[number as usize], number, self.out)
            }
            Opcode::EndCall => put!(self.out, "\t}\n"),
            // Only a dump shows these.
            Opcode::Copies | Opcode::Arguments(_) => {
                for at in 0..operands.len() {
                    put!(
                        self.out,
                        if at == 0 {
                            "\tcopy "
                        } else if at % 2 == 0 {
                            ", "
                        } else {
                            " = "
                        }
                    );
                    self.operand(operands, at);
                }
                put!(self.out, ";\n");
            }
        }
        Ok(())
    }

    fn form(&mut self, id: FormId, operands: &[Operand]) {
        self.pieces(id, self.cx.rules.form(id).1.template, operands);
    }

    fn pieces(&mut self, id: FormId, pieces: List<Piece>, operands: &[Operand]) {
        let rules = self.cx.rules;
        let layer = rules.form(id).0;
        let tables = layer.tables;
        let eval = |expr| {
            rules.eval_printed(layer, expr, |at| match operands[at] {
                Operand::Imm { bits, ty } => literal_value(bits, ty).into(),
                Operand::List { len, .. } => len.into(),
                _ => 0,
            })
        };
        for piece in tables.iter(pieces) {
            match piece {
                Piece::Text { text } => put!(self.out, tables.bytes(text)),
                Piece::Operands { first, count } => {
                    self.operands(operands, first as usize, count as usize)
                }
                Piece::Choice { index, texts } => {
                    let text = usize::try_from(eval(index))
                        .ok()
                        .and_then(|index| tables.iter(texts).nth(index));
                    put!(self.out, text.map_or(&[][..], |text| tables.bytes(text)));
                }
                Piece::Number { value } => put!(self.out, eval(value) as i64),
                Piece::If { test, then } if eval(test) != 0 => self.pieces(id, then, operands),
                Piece::If { .. } => {}
            }
        }
    }

    #[inline]
    fn operands(&mut self, operands: &[Operand], first: usize, count: usize) {
        for at in first..first + count {
            if at > first {
                put!(self.out, ", ");
            }
            self.operand(operands, at);
        }
    }

    pub fn operand(&mut self, operands: &[Operand], at: usize) {
        match operands[at] {
            Operand::Use(reg) | Operand::Def(reg) | Operand::Update(reg) => self.register(reg),
            Operand::Imm { bits, ty: Type::F32 } => put!(self.out, "0f", Hex(bits, 8)),
            Operand::Imm { bits, ty: Type::F64 } => put!(self.out, "0d", Hex(bits, 16)),
            Operand::Imm { bits, ty } if ty.is_int() => put!(self.out, literal_value(bits, ty)),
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

    #[inline]
    fn register(&mut self, reg: Reg) {
        let number = &mut self.numbers[reg.number as usize];
        if *number == 0 {
            self.counts[reg.class as usize] += 1;
            *number = self.counts[reg.class as usize];
        }
        text::short_name(self.out, REGISTERS[reg.class as usize].1, *number);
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

    /// The name of a register in two parts, if any instruction has it.
    pub fn register_name(&self, reg: Reg) -> Option<(&str, u32)> {
        let number = self.numbers[reg.number as usize];
        (number != 0).then_some((REGISTERS[reg.class as usize].1, number))
    }

    fn declarations(&self, out: &mut Vec<u8>) {
        for ((ty, name), count) in
            REGISTERS.into_iter().zip(self.counts).filter(|(_, count)| *count > 0)
        {
            put!(out, "\t.reg .", ty, " ", name, "<", count + 1, ">;\n");
        }
        for (index, declared) in
            (0..).zip(&self.func.locals).filter(|(index, _)| self.is_used[*index as usize])
        {
            match declared {
                Local::Stack(layout) => {
                    put!(out, "\t.local .align ", layout.align, " .b8 ");
                    local(out, declared, index, self.cx);
                    put!(out, "[", layout.size.max(1), "];\n");
                }
                Local::JumpTable(targets) => {
                    put!(out, "\t");
                    local(out, declared, index, self.cx);
                    for (at, &target) in targets.iter().enumerate() {
                        put!(out, if at == 0 { ": .branchtargets " } else { ", " });
                        label(out, target);
                    }
                    put!(out, ";\n");
                }
                _ => {}
            }
        }
    }
}

/// Integers are printed signed, but a true predicate is 1.
#[inline]
pub(super) fn literal_value(bits: u64, ty: Type) -> i64 {
    if ty == Type::I1 { bits as i64 } else { ty.sign_extend(bits) }
}

fn label(out: &mut Vec<u8>, block: Block) {
    put!(out, LOCAL_PREFIX, block.0);
}

fn local(out: &mut Vec<u8>, local: &Local, index: u32, cx: Context<'_>) {
    match *local {
        Local::Stack(_) => put!(out, LocalName::stack(cx.unit.module, cx.id, index)),
        Local::Param(number) => put!(out, LocalName::param(cx.unit.module, cx.id, number)),
        Local::Result => put!(out, LOCAL_PREFIX, "result"),
        Local::CallParam(number) => put!(out, LOCAL_PREFIX, "arg", number),
        Local::CallResult => put!(out, LOCAL_PREFIX, "returned"),
        Local::Prototype(number) => put!(out, LOCAL_PREFIX, "prototype", number),
        Local::JumpTable(_) => put!(out, LOCAL_PREFIX, "table", index),
    }
}
