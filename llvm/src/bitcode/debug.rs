//! Source positions and debug records, which follow the instruction that they belong to.

use ptx_isel_runtime::Result;

use super::body::{Reader, Use};
use super::record::Record;
use super::values::Slot;
use crate::translate::body::{DebugRecord, Operand, RecordKind};
use crate::translate::metadata::{NodeId, Position};

pub const SAME_POSITION: u32 = 33;
pub const POSITION: u32 = 35;

pub const FIRST_RECORD: u32 = VALUE;
const VALUE: u32 = 61;
const DECLARE: u32 = 62;
const ASSIGN: u32 = 63;
/// It has a value's distance where the others have metadata.
const EARLIER_VALUE: u32 = 64;
pub const LAST_RECORD: u32 = 66;

impl Reader<'_, '_> {
    pub(super) fn node(&self, number: u64) -> Result<NodeId> {
        self.source.index.scope(self.body)?.node(number)
    }

    #[inline]
    pub(super) fn position(&mut self, mut record: Record<'_>) -> Result<()> {
        if !self.builder().wants_positions() {
            return Ok(());
        }
        if record.code == POSITION {
            let [line, column, scope, inlined_at] = record.array()?;
            let nodes = self.source.index.scope(self.body)?;
            self.last_position = Some(Position {
                line: line as u32,
                column: column as u32,
                scope: nodes.node(scope.wrapping_sub(1))?,
                inlined_at: inlined_at.checked_sub(1).map(|at| nodes.node(at)).transpose()?,
            });
        }
        self.last_position.map_or(Ok(()), |position| self.builder().attach_position(position))
    }

    pub(super) fn debug_record(&mut self, mut record: Record<'_>) -> Result<()> {
        let kind = match record.code {
            _ if !self.builder().wants_debug_records() => return Ok(()),
            DECLARE => RecordKind::Declare,
            VALUE | ASSIGN | EARLIER_VALUE => RecordKind::Value,
            _ => return Ok(()),
        };
        let [location, variable, expression, value] = record.array()?;
        let used = match record.code {
            EARLIER_VALUE => Some(Use { number: self.absolute(value), ty: None }),
            _ => self.wrapped_value(value)?,
        };
        self.describe(kind, used, [variable, expression], Some(location))
    }

    /// A call of `llvm.dbg.` and `name`, from the numbers of its metadata arguments.
    pub(super) fn debug_call(&mut self, name: &[u8], metadata: &[u64]) -> Result<()> {
        let kind = RecordKind::from_name(name).filter(|_| self.builder().wants_debug_records());
        let Some(kind) = kind else { return Ok(()) };
        let &[value, variable, expression, ..] = metadata else {
            bail!("expected a value, a variable and an expression");
        };
        self.describe(kind, self.wrapped_value(value)?, [variable, expression], None)
    }

    fn wrapped_value(&self, metadata: u64) -> Result<Option<Use>> {
        let value = self.source.index.scope(self.body)?.value(metadata);
        Ok(value.map(|(ty, number)| Use { number, ty: Some(ty) }))
    }

    fn describe(
        &mut self,
        kind: RecordKind,
        used: Option<Use>,
        [variable, expression]: [u64; 2],
        location: Option<u64>,
    ) -> Result<()> {
        let operand = used.map(|used| self.described_value(used)).transpose()?.flatten();
        let (variable, expression) = (self.node(variable)?, self.node(expression)?);
        let location = location.map(|number| self.node(number)).transpose()?;
        self.builder().debug_record(DebugRecord { kind, operand, variable, expression, location })
    }

    fn described_value(&mut self, used: Use) -> Result<Option<Operand>> {
        match self.slot(used.number) {
            Some(Slot::Global(..) | Slot::Encoded(..)) => Ok(None),
            _ => self.operand(used).map(Some),
        }
    }
}
