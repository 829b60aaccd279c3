//! The ends of blocks: jumps, and the arguments that they pass.

use ptx_isel_tables::{Flags, Op, Type};
use smallvec::SmallVec;

use super::{Operands, Selector};
use crate::Result;
use crate::ir::{Block, Edge, Function, Inst, Local, Span, Symbol, Value};
use crate::machine::{Opcode, Operand};

/// The arguments for both edges of a branch are passed before it. That cannot work if both lead to
/// one block, nor for a jump table, so there each edge gets a block of its own to pass them in.
pub fn split_edges(func: &mut Function) {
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

impl Selector<'_> {
    /// Patterns see jumps with their labels as operands, and a branch as two jumps.
    pub(super) fn jumps(&mut self, terminator: Value, block: Block) -> Result<()> {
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
}
