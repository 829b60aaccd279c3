//! A function: its head, its declarations and its blocks.

use super::debug::{self, Lines};
use super::instruction::{label, local};
use super::spelling::Spellings;
use super::text::{Digits, put};
use super::{Chunk, header};
use crate::context::Context;
use crate::ir::{Function, GlobalId, Local};
use crate::isa::Tracer;
use crate::machine::{Machine, MachineInst, Opcode, RegClass};
use crate::{Error, Result};

/// The buffers that are reused from function to function.
#[derive(Default)]
pub struct Printer {
    /// The declarations depend on the instructions, so those are printed first, into here.
    body: Vec<u8>,
    numbers: Vec<Digits>,
    spellings: Spellings,
}

pub(super) struct Body<'a> {
    pub cx: Context<'a>,
    pub func: &'a Function,
    pub machine: &'a Machine,
    pub out: &'a mut Vec<u8>,
    /// Registers are numbered from 1 in each class, in the order in which they appear.
    pub numbers: &'a mut [Digits],
    pub spellings: &'a mut Spellings,
    pub counts: [u32; RegClass::ALL.len()],
    pub is_used: Vec<bool>,
    pub globals: Vec<GlobalId>,
    pub lines: Lines<'a>,
    pub is_dump: bool,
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
        self.spellings.prepare(cx.rules.target);
        self.numbers.clear();
        self.numbers.resize(machine.register_count as usize, Digits::default());
        let mut body = Body {
            cx,
            func,
            machine,
            out: &mut self.body,
            numbers: &mut self.numbers,
            spellings: &mut self.spellings,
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
