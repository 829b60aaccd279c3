//! Source positions, and the records that say where variables are.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::Value;
use ptx_isel_runtime::ir::debug::{Detail, Place};

use super::{Builder, Operand};
use crate::translate::debug::{Locator, Scopes, Variables};
use crate::translate::metadata::{NodeId, Position};
use crate::translate::types::Ty;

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

#[derive(Default)]
pub(super) struct State {
    scopes: Scopes,
    pub variables: Variables,
    /// A call of an intrinsic that waits for its position, and the call's offset.
    unplaced: Option<(DebugRecord, u32)>,
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn begin_debug_info(&mut self, subprogram: Option<NodeId>) -> Result<()> {
        self.state.debug.variables.begin_function();
        self.state.debug.unplaced = None;
        subprogram.map_or(Ok(()), |subprogram| self.locator().0.begin(subprogram))
    }

    fn locator(&mut self) -> (Locator<'_, 'a>, &mut Variables) {
        let State { scopes: known, variables, .. } = &mut self.state.debug;
        let (metadata, units) = (self.metadata, &self.context.units);
        (Locator { func: self.func, known, metadata, units }, variables)
    }

    /// Whether the function has a line table. If not, a reader may skip positions.
    pub fn wants_positions(&self) -> bool {
        self.func.debug.detail != Detail::None
    }

    /// Whether the function's variables are described. If not, a reader may skip debug records.
    pub fn wants_debug_records(&self) -> bool {
        self.func.debug.detail == Detail::Full
    }

    /// Gives a position to the instruction just translated.
    pub fn attach_position(&mut self, position: Position) -> Result<()> {
        if !self.wants_positions() {
            return Ok(());
        }
        let offset = self.func.origin.offset;
        if let Some((record, _)) = self.state.debug.unplaced.take().filter(|it| it.1 == offset) {
            return self.note_record(record, position);
        }
        let location = self.locator().0.location(position)?;
        for value in (self.state.first_value..self.func.value_count() as u32).map(Value) {
            self.func[value].origin.location = location;
        }
        Ok(())
    }

    pub(super) fn attach_location_node(&mut self, node: NodeId) -> Result<()> {
        if !self.wants_positions() {
            return Ok(());
        }
        self.attach_position(self.metadata.position(node)?)
    }

    /// Notes a record. It may come just before or just after the instruction that it precedes,
    /// but before the next block begins. A call needs `begin_instruction`, and not `call`.
    pub fn debug_record(&mut self, record: DebugRecord) -> Result<()> {
        match record.location {
            _ if !self.wants_debug_records() => {}
            Some(node) => self.note_record(record, self.metadata.position(node)?)?,
            None => self.state.debug.unplaced = Some((record, self.func.origin.offset)),
        }
        Ok(())
    }

    fn note_record(&mut self, record: DebugRecord, position: Position) -> Result<()> {
        let (expression, metadata) = (record.expression, self.metadata);
        let place = match (record.kind, record.operand) {
            (
                RecordKind::Declare,
                Some(Operand { ty: ty @ Ty::Pointer { lanes: 0, .. }, value }),
            ) => Variables::in_memory(value, self.space(ty)?, expression, metadata)?,
            (RecordKind::Value, Some(Operand { ty, value })) if ty.is_leaf() => {
                self.state.debug.variables.in_value(self.func, value, expression, metadata)?
            }
            _ => Place::Unknown,
        };
        let (locator, variables) = self.locator();
        variables.note(locator, record.variable, position.inlined_at, place)
    }
}
