//! The walk that rewriting passes share.

use super::{Block, Function, Span, Value};
use crate::Result;

/// A pass that sees each instruction once, after its operands, and emits what takes its place.
pub trait Rewrite {
    fn function(&mut self) -> &mut Function;

    /// The block has just been opened.
    fn enter(&mut self, _block: Block) {}

    /// Schedules the instruction, or emits others and replaces its results.
    fn instruction(&mut self, value: Value) -> Result<()>;

    /// Finishes the open block, which is not the one entered if instructions have added blocks.
    fn terminator(&mut self, value: Value, edges: Span) -> Result<()> {
        self.function().keep_terminator(value, edges);
        Ok(())
    }
}

/// The blocks must be sorted.
pub fn rewrite(pass: &mut impl Rewrite) -> Result<()> {
    let func = pass.function();
    let blocks = Vec::with_capacity(func.order.len());
    let blocks = std::mem::replace(&mut func.order, blocks);
    let code = Vec::with_capacity(func.code.len());
    let code = std::mem::replace(&mut func.code, code);
    for block in blocks {
        let func = pass.function();
        let (old, edges) = (&code[func[block].code.range()], func[block].edges);
        func.origin = func[old[0]].origin;
        func.open(block);
        pass.enter(block);
        for (position, &value) in old.iter().enumerate() {
            let func = pass.function();
            let origin = func[value].origin;
            func.origin = origin;
            func.resolve_args(value);
            let result = if position + 1 < old.len() {
                pass.instruction(value)
            } else {
                edges.range().for_each(|edge| func.resolve_list(func.edges[edge].args));
                pass.terminator(value, edges)
            };
            result.map_err(|error| error.at(origin.offset))?;
        }
    }
    Ok(())
}

impl Function {
    #[inline]
    pub(crate) fn keep_terminator(&mut self, value: Value, edges: Span) {
        self.schedule(value);
        self.close(edges);
    }

    /// Replaces all results of an instruction.
    pub(crate) fn replace_results(&mut self, inst: Value, results: &[Value]) {
        for (old, &new) in (inst.0..).map(Value).zip(results) {
            self.replace(old, new);
        }
    }
}
