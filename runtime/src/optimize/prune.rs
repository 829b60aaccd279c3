//! Drops the branches that constants rule out, with the code that only they reach.
//!
//! This is more than an optimisation: what `__nvvm_reflect` rules out may not exist on the target.

use ptx_isel_tables::Op;

use super::fold;
use crate::Result;
use crate::ir::{Block, Dominators, Function, Predecessors, Rewrite, Span, Value, rewrite};

pub fn prune(func: &mut Function) {
    if !std::mem::take(&mut func.has_static_branches) {
        return;
    }
    let predecessors = Predecessors::new(func);
    let dominators = Dominators::new(func, &predecessors);
    let (is_dead, entry) = (vec![false; func.edges.len()], func.order[0]);
    let _ =
        rewrite(&mut Pruner { func, predecessors, dominators, is_dead, entry, is_reached: true });
    func.sort_blocks();
}

struct Pruner<'a> {
    func: &'a mut Function,
    predecessors: Predecessors,
    dominators: Dominators,
    /// For each edge, whether it is known never to be taken.
    is_dead: Vec<bool>,
    entry: Block,
    is_reached: bool,
}

impl Rewrite for Pruner<'_> {
    fn function(&mut self) -> &mut Function {
        self.func
    }

    fn enter(&mut self, block: Block) {
        let live =
            self.predecessors.of(block).iter().filter(|&&(_, edge)| !self.is_dead[edge as usize]);
        self.is_reached = block == self.entry
            || live.clone().any(|&(from, _)| !self.dominators.dominates(block, from));
        if !live.clone().next().is_some_and(|&(from, _)| self.dominators.precedes(from, block)) {
            return;
        }
        // A parameter that gets one value on every edge left may decide further branches.
        for (index, slot) in self.func[block].params.range().enumerate() {
            let func = &*self.func;
            let mut args = live
                .clone()
                .map(|&(_, edge)| func.resolve(func.list(func.edges[edge as usize].args)[index]));
            if let Some(first) = args.next()
                && args.all(|other| func.same(first, other))
            {
                let param = func.pool[slot];
                self.func.pool[slot] = self.func.new_param(self.func[param].ty);
                self.func.replace(param, first);
            }
        }
    }

    fn instruction(&mut self, value: Value) -> Result<()> {
        match fold(self.func, value) {
            Some(folded) => self.func.replace(value, folded),
            None => self.func.schedule(value),
        }
        Ok(())
    }

    fn terminator(&mut self, value: Value, mut edges: Span) -> Result<()> {
        let taken = taken_edge(self.func, value).map(|taken| edges.start as usize + taken);
        for edge in edges.range() {
            self.is_dead[edge] = !self.is_reached || taken.is_some_and(|taken| taken != edge);
        }
        if let Some(taken) = taken {
            self.func[value].op = Op::Jump;
            self.func.set_args(value, &[]);
            edges = Span::new(taken..taken + 1);
        }
        self.func.keep_terminator(value, edges);
        Ok(())
    }
}

/// Which of its edges a terminator always takes.
fn taken_edge(func: &Function, terminator: Value) -> Option<usize> {
    let (&selector, cases) = func.args(terminator).split_first()?;
    let bits = func[selector].bits()?;
    match func[terminator].op {
        Op::Branch => Some(usize::from(bits == 0)),
        Op::Switch if cases.iter().all(|&case| func[case].op == Op::Const) => Some(
            cases.iter().position(|&case| func.same(case, selector)).map_or(0, |case| case + 1),
        ),
        _ => None,
    }
}
