//! Turns a function's debug records into one place for each variable.

use std::collections::hash_map::Entry;

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::debug::{EntryId, Place, SourceVariable};
use ptx_isel_runtime::ir::{Function, Value};
use ptx_isel_tables::{Op, Space};
use rustc_hash::FxHashMap;

use super::scopes::Locator;
use super::{OP_IS_VALUE, OP_PLUS_UNSIGNED, operations, without_space};
use crate::translate::metadata::{Metadata, NodeId};

#[derive(Default)]
pub struct Variables {
    /// The scope of each variable that this thread has met.
    scopes: FxHashMap<NodeId, NodeId>,
    /// In the current function, the index of each variable, by its node and where it is inlined.
    indices: FxHashMap<(NodeId, Option<NodeId>), usize>,
    /// The first value made after the entry block, once that has ended.
    entry_end: Option<Value>,
    /// The first value made in the current block.
    block_start: u32,
}

impl Variables {
    pub fn begin_function(&mut self) {
        (self.indices, self.entry_end, self.block_start) = Default::default();
    }

    /// Comes before each block but the entry.
    #[inline]
    pub fn begin_block(&mut self, func: &Function) {
        self.block_start = func.value_count() as u32;
        self.entry_end.get_or_insert(Value(self.block_start));
    }

    /// Where a variable is whose address is `expression` applied to `base`.
    pub fn in_memory(
        base: Value,
        space: Space,
        expression: NodeId,
        metadata: &dyn Metadata<'_>,
    ) -> Result<Place> {
        Ok(match operations(expression, metadata)?.as_deref().map(without_space) {
            Some([]) => Place::Memory { base, space, offset: 0 },
            Some(&[OP_PLUS_UNSIGNED, offset]) => Place::Memory { base, space, offset },
            _ => Place::Unknown,
        })
    }

    /// Where a variable is whose value is `expression` applied to `value`, if nothing else is ever
    /// assigned to it. A value from another block might be computed again without the assignment.
    pub fn in_value(
        &self,
        func: &Function,
        value: Value,
        expression: NodeId,
        metadata: &dyn Metadata<'_>,
    ) -> Result<Place> {
        let is_steady = match func[value].op {
            Op::Undef => false,
            Op::Const => true,
            _ if self.entry_end.is_none_or(|end| value < end) => true,
            op => op != Op::Param && value.0 >= self.block_start,
        };
        Ok(match operations(expression, metadata)?.as_deref() {
            Some([] | [OP_IS_VALUE]) if is_steady => Place::Value(value, func[value].ty),
            _ => Place::Unknown,
        })
    }

    /// Notes one record. A variable whose records disagree has no place.
    pub fn note(
        &mut self,
        mut locator: Locator<'_, '_>,
        variable: NodeId,
        inlined_at: Option<NodeId>,
        place: Place,
    ) -> Result<()> {
        match self.indices.entry((variable, inlined_at)) {
            Entry::Occupied(index) => {
                let func = locator.func;
                let agrees = match (func.debug.variables[*index.get()].place, place) {
                    (Place::Value(old, _), Place::Value(new, _)) => func.same(old, new),
                    (old, new) => old == new,
                };
                if !agrees {
                    func.debug.variables[*index.get()].place = Place::Unknown;
                }
            }
            Entry::Vacant(index) => {
                let scope = match self.scopes.entry(variable) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(slot) => *slot.insert(scope_of(variable, locator.metadata)?),
                };
                let (entry, scope) = (EntryId(variable.0), locator.scope(scope, inlined_at)?);
                let variables = &mut locator.func.debug.variables;
                index.insert(variables.len());
                variables.push(SourceVariable { entry, scope, place });
            }
        }
        Ok(())
    }
}

fn scope_of(variable: NodeId, metadata: &dyn Metadata<'_>) -> Result<NodeId> {
    let node = metadata.node(variable)?;
    match (node.kind, node.field("scope").node()) {
        (b"DILocalVariable", Some(scope)) => Ok(scope),
        _ => bail!("expected a debug record to name a `DILocalVariable` that has a scope"),
    }
}
