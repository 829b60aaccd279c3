//! Blocks and terminators, and the phis that become block parameters.

use std::ops::Range;

use ptx_isel_runtime::ir::{Block, Build, Edge, Span, Value, Values};
use ptx_isel_runtime::{Error, Result};
use ptx_isel_tables::{IntCmp, Op, Type};
use rustc_hash::FxHashMap;

use super::{Builder, Operand, inst};
use crate::translate::constant::{Constant, Form};
use crate::translate::metadata::NodeId;
use crate::translate::types::Ty;

const ENTRY: Block = Block(0);

/// What is known of one of LLVM's blocks.
#[derive(Clone, Copy, Default)]
struct BlockInfo {
    /// The head of its list in `Flow::arrivals`.
    last_arrival: Option<u32>,
    /// The block that holds its terminator, which differs if an instruction needed branches.
    tail: Option<Block>,
    /// While a successor's phis are wired: that successor, and the arguments passed to it.
    passing: Option<(Block, Span)>,
}

/// An edge into a block.
#[derive(Clone, Copy)]
struct Arrival {
    source: Block,
    edge: usize,
    previous: Option<u32>,
}

struct Phi {
    block: Block,
    offset: u32,
    result: Operand,
    /// In `Flow::incoming`.
    incoming: Range<usize>,
}

#[derive(Default)]
pub struct Flow {
    current: u32,
    is_open: bool,
    takes_phis: bool,
    blocks: Vec<BlockInfo>,
    arrivals: Vec<Arrival>,
    phis: Vec<Phi>,
    incoming: Vec<(Block, Operand)>,
    /// Instructions that compute a phi's constants, and the predecessor that each belongs in.
    displaced: Vec<(Block, Value)>,
    /// Blocks whose way back to a loop header forbids unrolling.
    latches: Vec<Block>,
    forbids_unrolling: FxHashMap<NodeId, bool>,
}

impl Flow {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.arrivals.clear();
        self.phis.clear();
        self.incoming.clear();
        self.displaced.clear();
        self.latches.clear();
    }

    pub fn is_in_entry(&self) -> bool {
        Block(self.current) == ENTRY
    }

    #[inline]
    pub fn note_instruction(&mut self, is_phi: bool) -> Result<()> {
        ensure!(self.takes_phis || !is_phi, "a `phi` must start a block other than the entry");
        self.takes_phis = is_phi;
        Ok(())
    }
}

/// Blocks and terminators.
impl Builder<'_, '_> {
    pub fn entry_block(&self) -> Block {
        ENTRY
    }

    pub fn new_block(&mut self) -> Block {
        let block = self.func.new_block();
        self.state.flow.blocks.resize(block.index() + 1, BlockInfo::default());
        block
    }

    pub fn begin_block(&mut self, block: Block) {
        let flow = &mut self.state.flow;
        (flow.current, flow.is_open, flow.takes_phis) = (block.0, true, block != ENTRY);
        if block != ENTRY {
            self.state.debug.variables.begin_block(self.func);
        }
        self.func.open(block);
    }

    /// Whether the current block still lacks its terminator.
    #[inline]
    pub fn is_in_block(&self) -> bool {
        self.state.flow.is_open
    }

    fn add_edge(&mut self, target: Block) -> Result<()> {
        ensure!(target != ENTRY, "the entry block cannot be the target of a branch");
        let flow = &mut self.state.flow;
        let previous = flow.blocks[target.index()].last_arrival.replace(flow.arrivals.len() as u32);
        let (source, edge) = (Block(flow.current), self.func.edges.len());
        flow.arrivals.push(Arrival { source, edge, previous });
        self.func.edges.push(Edge { target, args: Span::default() });
        Ok(())
    }

    fn terminate(
        &mut self,
        op: Op,
        args: &[Value],
        targets: impl IntoIterator<Item = Block>,
    ) -> Result<()> {
        let first = self.func.edges.len();
        targets.into_iter().try_for_each(|target| self.add_edge(target))?;
        self.func.emit(inst(op), args);
        self.func.close(Span::new(first..self.func.edges.len()));
        let flow = &mut self.state.flow;
        flow.blocks[flow.current as usize].tail = self.func.order.last().copied();
        flow.is_open = false;
        Ok(())
    }

    pub fn ret(&mut self, result: Operand) -> Result<()> {
        self.types.expect(result.ty, self.state.result)?;
        let leaves = self.leaves(result);
        self.terminate(Op::Return, &leaves, [])
    }

    pub fn unreachable(&mut self) -> Result<()> {
        self.terminate(Op::Unreachable, &[], [])
    }

    pub fn jump(&mut self, target: Block) -> Result<()> {
        self.terminate(Op::Jump, &[], [target])
    }

    pub fn branch(&mut self, test: Operand, then: Block, otherwise: Block) -> Result<()> {
        self.types.expect(test.ty, Ty::BOOL)?;
        self.terminate(Op::Branch, &[test.value], [then, otherwise])
    }

    /// Ends an `invoke`. Nothing unwinds on a GPU, so only the handler's phis know of its edge.
    pub fn after_invoke(&mut self, normal: Block, handler: Block) -> Result<()> {
        self.add_edge(handler)?;
        self.jump(normal)
    }

    pub fn switch(
        &mut self,
        value: Operand,
        default: Block,
        cases: &[(Constant<'_>, Block)],
    ) -> Result<()> {
        self.require_scalar_int(value.ty)?;
        let mut args = Values::from_elem(value.value, 1);
        for (case, _) in cases {
            self.types.expect(case.ty, value.ty)?;
            let is_number = matches!(case.form, Form::Zero | Form::Bits(_) | Form::Words(_));
            ensure!(is_number, "expected a number as a case");
            args.push(self.constant(case)?.value);
        }
        let mut known: Vec<_> =
            args[1..].iter().filter_map(|&case| self.func[case].bits()).collect();
        known.sort_unstable();
        ensure!(known.is_sorted_by(|a, b| a < b), "expected the cases of a `switch` to differ");
        if known.len() < cases.len() {
            args = self.number_cases(&args);
        }
        let targets = std::iter::once(default).chain(cases.iter().map(|case| case.1));
        self.terminate(Op::Switch, &args, targets)
    }

    /// For cases too wide to be constants: switches on the position of the one that matches.
    fn number_cases(&mut self, args: &[Value]) -> Values {
        let mut numbered: Values =
            (0..args.len() as u64).map(|number| self.func.constant(Type::I32, number)).collect();
        for position in 1..args.len() {
            let matches = self.func.icmp(IntCmp::Eq, args[0], args[position]);
            numbered[0] = self.func.select(matches, numbered[position], numbered[0]);
        }
        numbered
    }
}

/// Phis.
impl Builder<'_, '_> {
    pub fn phi(&mut self, ty: Ty) -> Result<Operand> {
        let (result, flow) = (self.placeholder(ty)?, &mut self.state.flow);
        let (offset, next) = (self.func.origin.offset, flow.incoming.len());
        flow.phis.push(Phi { block: Block(flow.current), offset, result, incoming: next..next });
        Ok(result)
    }

    /// Adds an entry to the last phi, straight after the value has been made.
    pub fn phi_entry(&mut self, value: Operand, source: Block) -> Result<()> {
        let flow = &mut self.state.flow;
        let Some(phi) = flow.phis.last_mut() else { bail!("expected a `phi`") };
        self.types.expect(value.ty, phi.result.ty)?;
        phi.incoming.end += 1;
        flow.incoming.push((source, value));
        let start = self.func[phi.block].code.start as usize;
        if self.func.code.len() > start {
            flow.displaced.extend(self.func.code.drain(start..).map(|value| (source, value)));
        }
        Ok(())
    }

    /// Comes after the last block, once every block has been begun and ended.
    pub fn end_function(&mut self) -> Result<()> {
        let phis = std::mem::take(&mut self.state.flow.phis);
        for group in phis.chunk_by(|a, b| a.block == b.block) {
            self.wire(group).map_err(|error| error.at(group[0].offset))?;
        }
        self.state.flow.phis = phis;
        self.place_displaced();
        self.mark_loop_headers();
        Ok(())
    }

    /// Gives one block its parameters, and the edges into it their arguments.
    fn wire(&mut self, phis: &[Phi]) -> Result<()> {
        const MISSING: Value = Value(u32::MAX);
        let block = phis[0].block;
        let params = self.flatten(phis.iter().map(|phi| phi.result));
        self.func[block].params = self.func.new_list(&params);

        let last = self.state.flow.blocks[block.index()].last_arrival;
        let (mut next, mut repeated, mut sources) = (last, Vec::new(), 0);
        while let Some(index) = next {
            let Arrival { source, edge, previous } = self.state.flow.arrivals[index as usize];
            let start = self.func.pool.len();
            self.func.pool.resize(start + params.len(), MISSING);
            self.check_size()?;
            let args = Span::new(start..self.func.pool.len());
            self.func.edges[edge].args = args;
            match &mut self.state.flow.blocks[source.index()].passing {
                Some((target, first)) if *target == block => repeated.push((*first, start)),
                passing => (*passing, sources) = (Some((block, args)), sources + 1),
            }
            next = previous;
        }

        let mut first_leaf = 0;
        for phi in phis {
            let fault = |message| Err(Error::new(message).at(phi.offset));
            let (width, mut filled) = (self.types.leaf_count(phi.result.ty) as usize, 0);
            for index in phi.incoming.clone().filter(|_| width > 0) {
                let (source, value) = self.state.flow.incoming[index];
                let passing = self.state.flow.blocks[source.index()].passing;
                let Some((_, args)) = passing.filter(|passing| passing.0 == block) else {
                    return fault("this `phi` has an entry for a block that does not lead here");
                };
                let slot = args.start as usize + first_leaf;
                let leaves = self.leaves(value);
                if self.func.pool[slot] == MISSING {
                    self.func.pool[slot..slot + width].copy_from_slice(&leaves);
                    filled += 1;
                } else if self.differ(self.func.pool[slot], leaves[0], phi) {
                    return fault("this `phi` has different values for one predecessor");
                }
            }
            if width > 0 && filled < sources {
                return fault("expected this `phi` to have an entry for each predecessor");
            }
            first_leaf += width;
        }
        for (first, start) in repeated {
            self.func.pool.copy_within(first.range(), start);
        }
        Ok(())
    }

    /// Whether two entries conflict. Constants that the phi itself computes are taken on trust.
    fn differ(&self, a: Value, b: Value, phi: &Phi) -> bool {
        let (a, b) = (self.func.resolve(a), self.func.resolve(b));
        let is_computed = !self.func[a].is_floating() && self.func[a].origin.offset == phi.offset;
        !is_computed && !self.func.same(a, b)
    }

    /// Copies each predecessor that must compute constants, with them before its terminator.
    fn place_displaced(&mut self) {
        let (flow, func) = (&mut self.state.flow, &mut *self.func);
        flow.displaced.sort_by_key(|entry| entry.0);
        for group in flow.displaced.chunk_by(|a, b| a.0 == b.0) {
            let Some(tail) = flow.blocks[group[0].0.index()].tail else { continue };
            let (old, start) = (func[tail].code.range(), func.code.len());
            func.code.extend_from_within(old.start..old.end - 1);
            func.code.extend(group.iter().map(|entry| entry.1));
            func.code.push(func.terminator(tail));
            func[tail].code = Span::new(start..func.code.len());
        }
    }
}

/// Loop metadata.
impl Builder<'_, '_> {
    pub(super) fn attach_loop(&mut self, id: NodeId) -> Result<()> {
        let mut forbids = false;
        for hint in self.metadata.node(id)?.items().filter_map(|item| item.node()) {
            forbids |= hint != id && self.forbids_unrolling(hint)?;
        }
        if forbids {
            self.state.flow.latches.extend(self.func.order.last());
        }
        Ok(())
    }

    fn forbids_unrolling(&mut self, id: NodeId) -> Result<bool> {
        if let Some(&known) = self.state.flow.forbids_unrolling.get(&id) {
            return Ok(known);
        }
        let hint = self.metadata.node(id)?;
        let forbids = match hint.item(0).string() {
            Some(b"llvm.loop.unroll.count") => hint.item(1).int() == Some(1),
            name => name == Some(b"llvm.loop.unroll.disable"),
        };
        self.state.flow.forbids_unrolling.insert(id, forbids);
        Ok(forbids)
    }

    /// A latch's edge to its header is the one that goes backwards in reverse post-order.
    fn mark_loop_headers(&mut self) {
        if self.state.flow.latches.is_empty() {
            return;
        }
        self.func.sort_blocks();
        let mut position = vec![None; self.func.blocks.len()];
        for (index, block) in self.func.order.iter().enumerate() {
            position[block.index()] = Some(index);
        }
        for &latch in
            self.state.flow.latches.iter().filter(|latch| position[latch.index()].is_some())
        {
            for edge in self.func[latch].edges.range() {
                let target = self.func.edges[edge].target;
                self.func[target].no_unroll |= position[target.index()] <= position[latch.index()];
            }
        }
    }
}
