//! The syntax of debug records.

use ptx_isel_runtime::Result;

use super::body::Reader;
use crate::translate::body::{DebugRecord, Operand, RecordKind};
use crate::translate::metadata::NodeId;

impl Reader<'_, '_> {
    /// `#dbg_declare(ptr %x, !variable, !expression, !location)` and the like.
    pub(super) fn debug_record(&mut self) -> Result<()> {
        let name = self.parser.lexer.word_at(1);
        self.parser.lexer.advance(1 + name.len());
        let kind = name.strip_prefix(b"dbg_").and_then(RecordKind::from_name);
        let Some(kind) = kind.filter(|_| self.builder().wants_debug_records()) else {
            return self.parser.lexer.skip_group();
        };
        self.parser.lexer.expect(b'(')?;
        let operand = self.described_value()?;
        let (variable, expression) = (self.next_node()?, self.next_node()?);
        let mut location = None;
        while self.parser.lexer.next_item(false, b')')? {
            location = self.source.index.operand(&mut self.parser.lexer)?.node();
        }
        ensure!(location.is_some(), "expected a debug record to end with its location");
        self.builder().debug_record(DebugRecord { kind, operand, variable, expression, location })
    }

    fn next_node(&mut self) -> Result<NodeId> {
        self.parser.lexer.expect(b',')?;
        self.source.index.reference(&mut self.parser.lexer)
    }

    fn described_value(&mut self) -> Result<Option<Operand>> {
        if self.parser.lexer.peek() != b'!' {
            let ty = self.parser.ty()?;
            if matches!(self.parser.lexer.peek(), b'%' | b'0'..=b'9' | b'-') {
                return self.value(ty).map(Some);
            }
        }
        self.source.index.operand(&mut self.parser.lexer).map(|_| None)
    }
}
