//! Instruction selection.
//!
//! The whole function is walked from uses to definitions. A value is selected only if some
//! selected instruction reads it, so what a pattern has folded in disappears, across blocks too.

mod emit;
mod registers;
mod variables;

use ptx_isel_tables::layout::Phase;
use ptx_isel_tables::{Op, Type};
use smallvec::SmallVec;

use crate::Result;
use crate::context::Context;
use crate::ir::{Block, Edge, Function, Inst, Local, Span, Symbol, Value};
use crate::isa::Subject;
use crate::lower::{Constraint, constraints};
use crate::machine::{Machine, MachineBlock, Moves, Opcode, Operand};
use registers::Registers;

type Operands = SmallVec<[Operand; 12]>;

pub fn select(cx: Context<'_>, func: &mut Function, machine: &mut Machine) -> Result<()> {
    split_edges(func);
    machine.blocks.clear();
    machine.insts.clear();
    machine.operands.clear();
    machine.register_count = 0;
    let (registers, positions) = (Registers::new(func), func.positions());
    let mut selector = Selector {
        cx,
        func,
        machine,
        registers,
        moves: Moves::default(),
        positions,
        unselectable: None,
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
    Ok(())
}

/// The arguments for both edges of a branch are passed before it. That cannot work if both lead to
/// one block, nor for a jump table, so there each edge gets a block of its own to pass them in.
fn split_edges(func: &mut Function) {
    let blocks = Vec::with_capacity(func.order.len());
    for block in std::mem::replace(&mut func.order, blocks) {
        func.order.push(block);
        func.origin = func[func.terminator(block)].origin;
        let edges = func[block].edges;
        let is_ambiguous = match func.edges(block) {
            [then, otherwise] => then.target == otherwise.target,
            edges => edges.len() > 2,
        };
        for index in edges.range().filter(|_| is_ambiguous) {
            let edge = func.edges[index];
            if edge.args.len > 0 {
                let (between, jump) =
                    (func.new_block(), func.create(Inst::new(Op::Jump, Type::VOID), &[]));
                func.edges[index] = Edge { target: between, args: Span::default() };
                func.edges.push(edge);
                func.open(between);
                func.keep_terminator(jump, Span::new(func.edges.len() - 1..func.edges.len()));
            }
        }
    }
}

struct Selector<'a> {
    cx: Context<'a>,
    func: &'a mut Function,
    machine: &'a mut Machine,
    registers: Registers,
    moves: Moves,
    positions: Vec<u32>,
    /// The first instruction that has no pattern, which is the last to be met.
    unselectable: Option<Value>,
}

impl Selector<'_> {
    fn block(&mut self, block: Block) -> Result<()> {
        let start = self.machine.insts.len();
        for at in self.func[block].code.range().rev() {
            let value = self.func.code[at];
            let is_read = self.func.results(value).any(|result| self.registers.is_read(result));
            if !is_read && self.cx.effects(self.func, value).is_removable() {
                continue;
            }
            let (first, inst) = (self.machine.insts.len(), self.func[value]);
            self.func.origin = inst.origin;
            match inst.op {
                Op::BeginCall => {
                    self.machine.push(Opcode::BeginCall(inst.data), None, &[], inst.origin)
                }
                Op::EndCall => self.machine.push(Opcode::EndCall, None, &[], inst.origin),
                Op::InlineAsm => self.inline_asm(value)?,
                Op::Jump | Op::Branch | Op::JumpTable => self.jumps(value, block)?,
                _ => self.by_pattern(value)?,
            }
            self.machine.insts[first..].reverse();
        }
        let insts = Span::new(start..self.machine.insts.len());
        self.machine.blocks.push(MachineBlock {
            label: block,
            insts,
            no_unroll: self.func[block].no_unroll,
        });
        Ok(())
    }

    #[inline]
    fn subject(&self, root: Value) -> Subject<'_> {
        Subject { func: self.func, root, used_once: &self.registers.used_once }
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

    /// Patterns see jumps with their labels as operands, and a branch as two jumps.
    fn jumps(&mut self, terminator: Value, block: Block) -> Result<()> {
        let test = self.func.args(terminator).first().copied();
        let edges = self.func[block].edges;
        let [first, last] =
            [edges.start, edges.start + edges.len - 1].map(|at| self.func.edges[at as usize]);
        // A forward edge goes first, as a back edge may overwrite what it passes.
        let is_back =
            |edge: Edge| self.positions[edge.target.index()] <= self.positions[block.index()];
        let in_order = if is_back(first) { [last, first] } else { [first, last] };
        in_order[..edges.len.min(2) as usize].iter().for_each(|&edge| self.pass_args(edge));
        if self.func[terminator].op == Op::JumpTable && edges.len > 1 {
            let targets = self.func.edges(block).iter().map(|edge| edge.target).collect();
            let table = self.func.local(Local::JumpTable(targets), Type::SYMBOL);
            return self.jump(Op::JumpTable, test, table);
        }
        if edges.len > 1 {
            let taken = self.func.symbol(Symbol::Label(first.target), Type::SYMBOL);
            self.jump(Op::Branch, test, taken)?;
        }
        let label = self.func.symbol(Symbol::Label(last.target), Type::SYMBOL);
        self.jump(Op::Jump, None, label)
    }

    fn jump(&mut self, op: Op, test: Option<Value>, target: Value) -> Result<()> {
        let args: SmallVec<[Value; 2]> = test.into_iter().chain([target]).collect();
        let inst = self.func.create(Inst::new(op, Type::VOID), &args);
        self.by_pattern(inst)
    }

    fn pass_args(&mut self, edge: Edge) {
        let mut copies = Operands::new();
        for (param, arg) in self.func[edge.target].params.range().zip(edge.args.range()) {
            let (param, arg) = (self.func.pool[param], self.func.pool[arg]);
            if self.func[arg].op != Op::Undef {
                copies.extend([Operand::Def(self.reg(param)), self.operand(arg)]);
            }
        }
        if !copies.is_empty() {
            self.machine.push(Opcode::Arguments(edge.target), None, &copies, self.func.origin);
        }
    }

    fn inline_asm(&mut self, value: Value) -> Result<()> {
        let inst = self.func[value];
        let all: SmallVec<[_; 16]> =
            constraints(&self.func.asms[inst.data as usize].constraints).collect::<Result<_>>()?;
        let (mut results, mut args) = (self.func.results(value), 0..);
        let mut operands = Operands::new();
        let mut tied = SmallVec::<[_; 16]>::new();
        for constraint in all {
            if let Constraint::Output(_) = constraint {
                operands.push(
                    results
                        .next()
                        .map_or(Operand::Implicit, |result| Operand::Def(self.reg(result))),
                );
                continue;
            }
            let arg = self.func.arg(value, args.next().unwrap_or_default());
            let source = match constraint {
                Constraint::Tied(output) => {
                    tied.push((operands.len(), output, arg));
                    Operand::Implicit
                }
                Constraint::Immediate => self.operand(arg),
                _ => {
                    let source = self.operand(arg);
                    Operand::Use(self.in_register(source, self.func[arg].ty)?)
                }
            };
            operands.push(source);
        }
        for (input, output, arg) in tied {
            if let Operand::Def(reg) | Operand::Update(reg) = operands[output] {
                self.tie(reg, arg);
                (operands[output], operands[input]) = (Operand::Update(reg), Operand::Use(reg));
            }
        }
        self.machine.push(Opcode::Asm(inst.data), None, &operands, inst.origin);
        Ok(())
    }
}
