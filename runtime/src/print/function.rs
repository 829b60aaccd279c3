//! A function's body.

use ptx_isel_tables::layout::Piece;
use ptx_isel_tables::{List, Type};

use super::debug::{self, Lines};
use super::names::{LOCAL_PREFIX, LocalName};
use super::text::{Digits, Hex, Padded, put};
use super::{Chunk, header};
use crate::context::Context;
use crate::ir::{Block, Function, GlobalId, Local, Symbol};
use crate::isa::{FormId, Layer, Tracer};
use crate::machine::{Machine, MachineInst, Opcode, Operand, Reg, RegClass};
use crate::{Error, Result};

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

/// The buffers that are reused from function to function.
#[derive(Default)]
pub struct Printer {
    /// The declarations depend on the instructions, so those are printed first, into here.
    body: Vec<u8>,
    numbers: Vec<Digits>,
}

pub(super) struct Body<'a> {
    pub cx: Context<'a>,
    pub func: &'a Function,
    machine: &'a Machine,
    pub out: &'a mut Vec<u8>,
    /// Registers are numbered from 1 in each class, in the order in which they appear.
    numbers: &'a mut [Digits],
    counts: [u32; RegClass::ALL.len()],
    pub is_used: Vec<bool>,
    globals: Vec<GlobalId>,
    lines: Lines<'a>,
    is_dump: bool,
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
        let mut body = self.body(cx, func, machine, false)?;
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
        cx.rules.tracer.iter().for_each(|tracer| tracer.body_begins(out.len()));
        put!(out, &body.out[..], "}\n");
        Ok(())
    }

    pub fn dump(&mut self, cx: Context<'_>, func: &Function, machine: &Machine) -> Result<String> {
        Ok(String::from_utf8_lossy(self.body(cx, func, machine, true)?.out).into_owned())
    }

    fn body<'a>(
        &'a mut self,
        cx: Context<'a>,
        func: &'a Function,
        machine: &'a Machine,
        is_dump: bool,
    ) -> Result<Body<'a>> {
        if Digits::new(machine.register_count).is_none() {
            return Err(Error::new("this function needs over 100 million registers"));
        }
        self.body.clear();
        self.numbers.clear();
        self.numbers.resize(machine.register_count as usize, Digits::default());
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
            is_dump,
            asm_count: 0,
        };
        body.blocks()?;
        Ok(body)
    }
}

impl Body<'_> {
    fn blocks(&mut self) -> Result<()> {
        let (machine, uses) = (self.machine, self.machine.label_uses());
        if !self.is_dump {
            self.lines.begin(self.out);
        }
        for block in &machine.blocks {
            let is_target = uses[block.label.index()] > 0;
            if is_target || self.is_dump {
                label(self.out, block.label);
                put!(self.out, ":\n");
            }
            if block.no_unroll {
                put!(self.out, "\t.pragma \"nounroll\";\n");
            }
            if block.is_slow && self.is_dump {
                put!(self.out, "\tslow;\n");
            }
            let insts = &machine.insts[block.insts.range()];
            if is_target && !self.is_dump {
                self.lines.begin_block(insts, self.out);
            }
            match &self.cx.rules.tracer {
                Some(tracer) if self.cx.unit.options.explain && !self.is_dump => {
                    insts.iter().try_for_each(|inst| self.explained(inst, tracer))?
                }
                _ => insts.iter().try_for_each(|inst| self.instruction(inst))?,
            }
        }
        Ok(())
    }

    #[cold]
    fn explained(&mut self, inst: &MachineInst, tracer: &Tracer) -> Result<()> {
        self.lines.locate(inst.origin.location, self.out);
        let start = self.out.len();
        self.instruction(inst)?;
        tracer.printed(inst.origin, start..self.out.len(), matches!(inst.opcode, Opcode::Form(..)));
        Ok(())
    }

    #[inline(always)]
    fn instruction(&mut self, inst: &MachineInst) -> Result<()> {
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
            put!(
                self.out,
                if is_source {
                    " = "
                } else if at == 0 {
                    " "
                } else {
                    ", "
                }
            );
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

    #[inline(always)]
    fn form(&mut self, id: FormId, operands: &[Operand]) {
        let (layer, form) = self.cx.rules.form(id);
        self.pieces(layer, form.template, operands);
    }

    fn pieces(&mut self, layer: &Layer<'_>, pieces: List<Piece>, operands: &[Operand]) {
        let (rules, tables) = (self.cx.rules, layer.tables);
        let eval = |expr| rules.eval_printed(layer, expr, |at| operands[at].number()) as i64;
        for piece in tables.iter(pieces) {
            match piece {
                Piece::Text { text } => put!(self.out, (tables, text)),
                Piece::Operands { first, count: 1 } => self.operand(operands, first as usize),
                Piece::Operands { first, count } => {
                    self.operands(operands, first as usize, count as usize)
                }
                Piece::Choice { index, texts } => {
                    let index = eval(index) as usize;
                    if index < tables.len(texts) {
                        put!(self.out, (tables, tables.item(texts, index)));
                    }
                }
                Piece::Number { value } => put!(self.out, eval(value)),
                Piece::If { test, then } if eval(test) != 0 => self.pieces(layer, then, operands),
                Piece::If { .. } => {}
            }
        }
    }

    #[inline(never)]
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

    fn declarations(&self, out: &mut Vec<u8>) {
        for (class, count) in RegClass::ALL.into_iter().zip(self.counts).filter(|it| it.1 > 0) {
            match class {
                RegClass::Pred => put!(out, "\t.reg .pred "),
                _ => put!(out, "\t.reg .b", class.ty().bits(), " "),
            }
            put!(out, class.prefix(), "<", count + 1, ">;\n");
        }
        for (index, declared) in
            (0..).zip(&self.func.locals).filter(|(index, _)| self.is_used[*index as usize])
        {
            if let Local::Stack(layout) = declared {
                put!(out, "\t.local .align ", layout.align, " .b8 ");
                local(out, declared, index, self.cx);
                put!(out, "[", layout.size.max(1), "];\n");
            }
        }
    }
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
        Local::JumpTable => put!(out, LOCAL_PREFIX, "table", index),
    }
}
