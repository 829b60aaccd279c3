//! Instruction selection.
//!
//! The whole function is walked from uses to definitions. A value is selected only if some
//! selected instruction reads it, so what a pattern has folded in disappears, across blocks too.

mod emit;
mod recipe;
mod registers;
mod variables;

use ptx_isel_tables::layout::Phase;
use ptx_isel_tables::{Effects, Flags, Op, Type};
use smallvec::SmallVec;

use crate::Result;
use crate::context::Context;
use crate::ir::{Block, Edge, Function, Inst, Local, Span, Symbol, Value, Values};
use crate::isa::Subject;
use crate::lower::{Constraint, constraints};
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
    split_edges(func);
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

    /// A fence after an update that gives a result acquires what the update read. After one that
    /// gives none it does not, so there must be no fence, here or in a caller.
    fn may_reduce(&mut self) -> bool {
        let (cx, func) = (self.cx, &*self.func);
        let may_fence = |&value: &Value| {
            matches!(func[value].op, Op::Fence | Op::Call | Op::InlineAsm | Op::Intrinsic)
                && cx.effects(func, value).has(Effects::WRITES)
        };
        *self.may_reduce.get_or_insert_with(|| {
            let mut code = func.order.iter().flat_map(|&block| func.code(block));
            cx.optimize && cx.is_kernel() && !code.any(may_fence)
        })
    }

    /// An atomic update whose result is not used.
    fn reduction(&mut self, update: Value) -> Result<()> {
        let (inst, args) = (self.func[update], Values::from(self.func.args(update)));
        let reduction = Inst::new(Op::AtomicReduce, Type::VOID).attrs(inst.attrs).flags(inst.flags);
        let reduction = self.func.create(reduction, &args);
        match self.cx.rules.find(Phase::Select, self.subject(reduction)) {
            Some(found) => self.emit_rule(found, reduction),
            None => self.by_pattern(update),
        }
    }

    /// Patterns see jumps with their labels as operands, and a branch as two jumps.
    fn jumps(&mut self, terminator: Value, block: Block) -> Result<()> {
        let test = self.func.args(terminator).first().copied();
        let (edges, flags) = (self.func[block].edges, self.func[terminator].flags);
        let [first, last] =
            [edges.start, edges.start + edges.len - 1].map(|at| self.func.edges[at as usize]);
        // A forward edge goes first, as a back edge may overwrite what it passes.
        let is_back =
            |edge: Edge| self.positions[edge.target.index()] <= self.positions[block.index()];
        let in_order = if is_back(first) { [last, first] } else { [first, last] };
        in_order[..edges.len.min(2) as usize].iter().for_each(|&edge| self.pass_args(edge));
        if self.func[terminator].op == Op::JumpTable && edges.len > 1 {
            let table = self.func.local(Local::JumpTable, Type::SYMBOL);
            let mut operands = vec![self.operand(table)];
            let labels = self.func.edges(block).iter().map(|edge| Symbol::Label(edge.target));
            operands.extend(labels.map(Operand::Symbol));
            // The index may need a move, which belongs before the block's jumps.
            self.jump(Op::JumpTable, flags, test, table)?;
            let jump = self.machine.insts.pop();
            self.machine.push(Opcode::Targets, None, &operands, self.func.origin);
            self.machine.insts.extend(jump);
            return Ok(());
        }
        if edges.len > 1 {
            let taken = self.func.symbol(Symbol::Label(first.target), Type::SYMBOL);
            self.jump(Op::Branch, flags, test, taken)?;
        }
        let label = self.func.symbol(Symbol::Label(last.target), Type::SYMBOL);
        self.jump(Op::Jump, flags, None, label)
    }

    fn jump(&mut self, op: Op, flags: Flags, test: Option<Value>, target: Value) -> Result<()> {
        let args: SmallVec<[Value; 2]> = test.into_iter().chain([target]).collect();
        let inst = self.func.create(Inst::new(op, Type::VOID).flags(flags), &args);
        self.by_pattern(inst)?;
        self.func.origin = self.func[inst].origin;
        Ok(())
    }

    fn pass_args(&mut self, edge: Edge) {
        let mut copies = Operands::new();
        for (param, arg) in self.func[edge.target].params.range().zip(edge.args.range()) {
            let (param, arg) = (self.func.pool[param], self.func.pool[arg]);
            let is_defined = self.func[arg].op != Op::Undef;
            let source = if is_defined { self.operand(arg) } else { Operand::Implicit };
            copies.extend([Operand::Def(self.reg(param)), source]);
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
