//! Instruction selection.
//!
//! The whole function is walked from uses to definitions. A value is selected only if some
//! selected instruction reads it, so what a pattern has folded in disappears, across blocks too.

mod asm;
mod emit;
mod jumps;
mod recipe;
mod reduction;
mod registers;
mod variables;

use ptx_isel_tables::Op;
use ptx_isel_tables::layout::Phase;
use smallvec::SmallVec;

use crate::Result;
use crate::context::Context;
use crate::ir::{Block, Function, Span, Value};
use crate::isa::Subject;
use crate::machine::{Machine, MachineBlock, Moves, Opcode, Operand, protect_loop_params};
pub use emit::Emitter;
use registers::Registers;

type Operands = SmallVec<[Operand; 12]>;

pub fn select(
    cx: Context<'_>,
    func: &mut Function,
    machine: &mut Machine,
    emitter: &mut Emitter,
) -> Result<()> {
    emitter.recipes.prepare(cx.rules.target);
    jumps::split_edges(func);
    machine.blocks.clear();
    machine.insts.clear();
    machine.operands.clear();
    (machine.register_count, machine.label_count) = (0, func.blocks.len());
    let (registers, positions) = (Registers::new(func), func.positions());
    let mut selector = Selector {
        cx,
        func,
        machine,
        registers,
        moves: Moves::default(),
        positions,
        emitter,
        unselectable: None,
        may_reduce: None,
    };
    for position in (0..selector.func.order.len()).rev() {
        selector.block(selector.func.order[position])?;
    }
    if let Some(root) = selector.unselectable {
        return Err(cx.rules.explain_failure(selector.subject(root)));
    }
    selector.find_variables();
    selector.registers.resolve_aliases(machine);

    // Everything was emitted back to front.
    machine.insts.reverse();
    machine.blocks.reverse();
    for block in &mut machine.blocks {
        block.insts.start = machine.insts.len() as u32 - block.insts.start - block.insts.len;
    }
    protect_loop_params(func, machine);
    Ok(())
}

fn may_be_slow(op: Op) -> bool {
    matches!(op, Op::Udiv | Op::Sdiv | Op::Urem | Op::Srem | Op::Fdiv | Op::Sqrt | Op::Intrinsic)
}

struct Selector<'a> {
    cx: Context<'a>,
    func: &'a mut Function,
    machine: &'a mut Machine,
    registers: Registers,
    moves: Moves,
    positions: Vec<u32>,
    emitter: &'a mut Emitter,
    /// The first instruction that has no pattern, which is the last to be met.
    unselectable: Option<Value>,
    may_reduce: Option<bool>,
}

impl Selector<'_> {
    fn block(&mut self, block: Block) -> Result<()> {
        let (start, mut is_slow) = (self.machine.insts.len(), false);
        for at in self.func[block].code.range().rev() {
            let value = self.func.code[at];
            let is_read = self.registers.is_read(value)
                || self.func.results(value).any(|result| self.registers.is_read(result));
            if !is_read && self.cx.effects(self.func, value).is_removable() {
                continue;
            }
            let (first, inst) = (self.machine.insts.len(), self.func[value]);
            self.func.origin = inst.origin;
            is_slow |= may_be_slow(inst.op);
            match inst.op {
                Op::BeginCall => {
                    self.machine.push(Opcode::BeginCall(inst.data), None, &[], inst.origin)
                }
                Op::EndCall => self.machine.push(Opcode::EndCall, None, &[], inst.origin),
                Op::InlineAsm => self.inline_asm(value)?,
                Op::Jump | Op::Branch | Op::JumpTable => self.jumps(value, block)?,
                Op::AtomicRmw if !is_read && self.may_reduce() => self.reduction(value)?,
                _ => self.by_pattern(value)?,
            }
            if self.machine.insts.len() > first + 1 {
                self.machine.insts[first..].reverse();
            }
        }
        let insts = Span::new(start..self.machine.insts.len());
        self.machine.blocks.push(MachineBlock {
            no_unroll: self.func[block].no_unroll,
            is_slow,
            ..MachineBlock::new(block, insts)
        });
        Ok(())
    }

    #[inline]
    fn subject(&self, root: Value) -> Subject<'_> {
        self.registers.subject(self.func, root)
    }

    #[inline]
    fn by_pattern(&mut self, root: Value) -> Result<()> {
        match self.cx.rules.find(Phase::Select, self.subject(root)) {
            Some(found) => self.emit_rule(found, root),
            None => {
                self.unselectable = Some(root);
                Ok(())
            }
        }
    }
}
