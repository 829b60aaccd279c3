//! Source positions, and the records that say where variables are.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::Value;

use super::{Builder, Operand};
use crate::translate::metadata::{NodeId, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// The operand is the variable's address, for its whole life.
    Declare,
    /// The operand is the variable's value from here on. An `assign` record counts as one.
    Value,
}

impl RecordKind {
    /// From what follows `#dbg_` or `llvm.dbg.`. Other records, such as labels, are to be skipped.
    pub fn from_name(name: &[u8]) -> Option<RecordKind> {
        match name {
            b"declare" => Some(RecordKind::Declare),
            b"value" | b"assign" => Some(RecordKind::Value),
            _ => None,
        }
    }
}

/// A `#dbg_` record, or a call of an `llvm.dbg.` intrinsic.
#[derive(Clone, Copy, Debug)]
pub struct DebugRecord {
    pub kind: RecordKind,
    /// `None` for a `DIArgList`, an empty node, or a constant other than a plain number.
    pub operand: Option<Operand>,
    pub variable: NodeId,
    pub expression: NodeId,
    /// `None` for a call, whose position is attached afterwards like any instruction's.
    pub location: Option<NodeId>,
}

impl Builder<'_, '_> {
    /// Whether the function has a line table. If not, a reader may skip positions.
    pub fn wants_positions(&self) -> bool {
        self.state.lines.is_enabled()
    }

    /// Whether the function's variables are described. If not, a reader may skip debug records.
    pub fn wants_debug_records(&self) -> bool {
        self.state.lines.is_enabled()
    }

    /// Gives a position to the instruction just translated.
    pub fn attach_position(&mut self, position: Position) -> Result<()> {
        if self.wants_positions() {
            let (lines, files) = (&mut self.state.lines, &self.context.files);
            let location = lines.locate(self.func, position, self.metadata, files)?;
            for value in (self.state.first_value..self.func.value_count() as u32).map(Value) {
                self.func[value].origin.location = location;
            }
        }
        Ok(())
    }

    pub(super) fn attach_location_node(&mut self, node: NodeId) -> Result<()> {
        if !self.wants_positions() {
            return Ok(());
        }
        self.attach_position(Position::of(&self.metadata.node(node)?)?)
    }

    /// Notes a record. It may come just before or just after the instruction that it precedes,
    /// but before the next block begins. A call needs `begin_instruction`, and not `call`.
    pub fn debug_record(&mut self, record: DebugRecord) -> Result<()> {
        let DebugRecord { kind, operand, variable, expression, location } = record;
        let _ = (kind, operand, variable, expression, location);
        Ok(())
    }
}
