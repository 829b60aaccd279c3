//! The syntax of debug records.

use ptx_isel_runtime::Result;
use smallvec::SmallVec;

use super::body::Reader;
use crate::translate::body::{Callee, DebugRecord, Operand, RecordKind};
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

    /// Whether a call stands for a debug record that is wanted.
    #[inline]
    pub(super) fn record_kind(&mut self, callee: &Callee<'_>) -> Option<RecordKind> {
        let name = match callee {
            _ if !self.builder().wants_debug_records() => return None,
            Callee::Global(id) => &self.source.context.entity(*id).name,
            Callee::Undeclared(name) => name,
            _ => return None,
        };
        name.strip_prefix(b"llvm.dbg.").and_then(RecordKind::from_name)
    }

    /// The arguments of `llvm.dbg.declare` and the like.
    pub(super) fn debug_call(&mut self, kind: RecordKind) -> Result<()> {
        self.parser.lexer.expect(b'(')?;
        self.parser.lexer.expect_keyword("metadata")?;
        let (operand, mut nodes) = (self.described_value()?, SmallVec::<[_; 4]>::new());
        while self.parser.lexer.next_item(false, b')')? {
            self.parser.lexer.eat_keyword("metadata");
            nodes.extend(self.source.index.operand(&mut self.parser.lexer)?.node());
        }
        let [variable, expression, ..] = nodes[..] else {
            bail!("expected a variable and an expression as metadata");
        };
        let record = DebugRecord { kind, operand, variable, expression, location: None };
        self.builder().debug_record(record)
    }

    fn next_node(&mut self) -> Result<NodeId> {
        self.parser.lexer.expect(b',')?;
        self.source.index.reference(&mut self.parser.lexer)
    }

    fn described_value(&mut self) -> Result<Option<Operand>> {
        if self.parser.lexer.peek() != b'!' {
            let ty = self.parser.ty()?;
            if matches!(self.parser.lexer.peek(), b'%' | b'0'..=b'9' | b'-')
                || matches!(self.parser.lexer.keyword(), b"true" | b"false" | b"null")
            {
                return self.value(ty).map(Some);
            }
        }
        self.source.index.operand(&mut self.parser.lexer).map(|_| None)
    }
}
