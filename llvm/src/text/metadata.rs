//! Parses metadata nodes on demand.

use ptx_isel_runtime::ir::GlobalId;
use ptx_isel_runtime::{Error, Result};

use super::enumerators;
use super::index::Index;
use super::lexer::Lexer;
use crate::translate::metadata::{Item, Metadata, Node, NodeId, Position};

/// Enough for nearly every debug-information node.
const USUAL_FIELDS: usize = 14;

/// Nearly every debug record has this.
const EMPTY_EXPRESSION: &[u8] = b"!DIExpression()";

impl<'a> Metadata<'a> for Index<'a> {
    fn node(&self, id: NodeId) -> Result<Node<'a>> {
        let (mut lexer, mut node) = (self.text.at(id.0), Node::default());
        if lexer.rest().starts_with(EMPTY_EXPRESSION) {
            return Ok(Node { kind: b"DIExpression", ..node });
        }
        lexer.expect(b'!')?;
        node.kind = lexer.word_at(0);
        lexer.advance(node.kind.len());
        if !node.kind.is_empty() {
            node.fields.reserve(USUAL_FIELDS);
        }
        let close = if lexer.eat(b'{') { b'}' } else { lexer.expect(b'(').map(|()| b')')? };
        while lexer.next_item(node.fields.is_empty(), close)? {
            let mut name = lexer.word_at(0);
            match lexer.peek_at(name.len()) {
                b':' => lexer.advance(name.len() + 1),
                _ => name = &[],
            }
            node.fields.push((name, self.operand(&mut lexer)?));
        }
        Ok(node)
    }

    fn position(&self, id: NodeId) -> Result<Position> {
        self.usual_position(id).map_or_else(|| Position::of(&self.node(id)?), Ok)
    }

    fn declares_function(&self, id: NodeId) -> Result<bool> {
        // A definition is always `distinct`.
        let is_plain = self.text.at(id.0.saturating_sub(2)).rest().starts_with(b"= !DISubprogram(");
        Ok(is_plain || self.node(id)?.declares_function())
    }

    fn named(&self, name: &[u8]) -> Result<Vec<NodeId>> {
        let mut nodes = Vec::new();
        for (_, list) in self.named_nodes.iter().filter(|named| *named.0 == *name) {
            nodes.extend(self.node(*list)?.items().filter_map(Item::node));
        }
        Ok(nodes)
    }

    fn files(&self) -> &[NodeId] {
        &self.files
    }

    fn offset(&self, id: NodeId) -> u32 {
        id.0
    }
}

impl<'a> Index<'a> {
    /// A `DILocation` that is spelt exactly as LLVM prints it.
    fn usual_position(&self, id: NodeId) -> Option<Position> {
        let mut rest = self.text.at(id.0).rest();
        let line = number_after(b"!DILocation(line: ", &mut rest)?;
        let column = number_after(b", column: ", &mut rest)?;
        let scope = self.nodes.get_dense(number_after(b", scope: !", &mut rest)?)?;
        let inlined_at = match rest.starts_with(b")") {
            true => None,
            false => Some(self.nodes.get_dense(number_after(b", inlinedAt: !", &mut rest)?)?),
        };
        Some(Position { line, column, scope, inlined_at })
    }

    /// `!12`, or a node that is written in place.
    pub fn reference(&self, lexer: &mut Lexer<'a>) -> Result<NodeId> {
        let mut after = *lexer;
        if after.peek() != b'!' {
            lexer.eat_keyword("distinct");
        } else if let Some(id) = after.eat_numeric_name(1).and_then(|n| self.nodes.get_dense(n)) {
            *lexer = after;
            return Ok(id);
        }
        let offset = lexer.offset();
        if lexer.peek() == b'!' && lexer.peek_at(1).is_ascii_digit() {
            let name = lexer.name()?;
            let undefined = || Error::new(format!("`!{name}` is not defined")).at(offset);
            return self.nodes.get(&name).ok_or_else(undefined);
        }
        if lexer.rest().starts_with(EMPTY_EXPRESSION) {
            lexer.advance(EMPTY_EXPRESSION.len());
            return Ok(NodeId(offset));
        }
        lexer.expect(b'!')?;
        lexer.advance(lexer.word_at(0).len());
        lexer.skip_group()?;
        Ok(NodeId(offset))
    }

    /// An operand of a node or a call. A value's type is skipped, as nothing depends on it.
    pub fn operand(&self, lexer: &mut Lexer<'a>) -> Result<Item<'a>> {
        match (lexer.peek(), lexer.peek_at(1)) {
            (b'"', _) => return lexer.string().map(Item::String),
            (b'!', b'"') => {
                lexer.advance(1);
                return lexer.string().map(Item::String);
            }
            (b'!', _) => return self.reference(lexer).map(Item::Node),
            (b'd', _) if lexer.keyword() == b"distinct" => {
                return self.reference(lexer).map(Item::Node);
            }
            (b'0'..=b'9', _)
                if let Some((number, length)) = lexer.digits_at(0)
                    && matches!(lexer.peek_at(length), b',' | b')') =>
            {
                lexer.advance(length);
                return Ok(Item::Int(number as i64));
            }
            (b'A'..=b'Z', _) => return Ok(enumerators(lexer)),
            _ => {}
        }
        let (start, mut item, mut global, mut depth) = (lexer.offset(), Item::Other, None, 0usize);
        loop {
            let (word, is_first) = (lexer.word_at(0), lexer.offset() == start);
            match lexer.peek() {
                b',' | b')' | b'}' if depth == 0 && !is_first => {
                    return Ok(global.map_or(item, Item::Global));
                }
                b'@' => {
                    global = global.or(Some(self.global_id(lexer)?));
                    continue;
                }
                b'(' | b'[' | b'{' | b'<' => depth += 1,
                b')' | b']' | b'}' | b'>' if depth > 0 => depth -= 1,
                b',' | b')' | b']' | b'}' | b'>' | 0 if depth == 0 || lexer.is_at_end() => {
                    return Err(lexer.expected("metadata"));
                }
                b'"' => {
                    lexer.raw_string()?;
                    continue;
                }
                _ => {}
            }
            item = match word {
                b"true" | b"false" => Item::Int((word == b"true").into()),
                [b'0'..=b'9' | b'-', ..] => {
                    let number = std::str::from_utf8(word).ok().and_then(|word| word.parse().ok());
                    number.map_or(Item::Other, |number: i128| Item::Int(number as i64))
                }
                _ => Item::Other,
            };
            lexer.advance(word.len().max(1));
        }
    }

    /// Takes `@name`.
    pub fn global_id(&self, lexer: &mut Lexer<'a>) -> Result<GlobalId> {
        let offset = lexer.offset();
        let name = lexer.name()?;
        let undefined = || Error::new(format!("`@{name}` is not declared")).at(offset);
        self.global_ids.get(&name).ok_or_else(undefined)
    }
}

/// An enumerator, or flags joined by `|`.
fn enumerators(lexer: &mut Lexer<'_>) -> Item<'static> {
    let mut union = None;
    loop {
        let word = lexer.word_at(0);
        if let Some(number) = enumerators::number(word) {
            union = Some(union.unwrap_or(0) | number);
        }
        lexer.advance(word.len());
        if !lexer.eat(b'|') {
            return union.map_or(Item::Other, Item::Int);
        }
    }
}

/// Takes a label, and a number that is sure to fit.
#[inline(always)]
fn number_after<const N: usize>(label: &[u8; N], rest: &mut &[u8]) -> Option<u32> {
    let (_, digits) = rest.split_first_chunk().filter(|(start, _)| *start == label)?;
    let (mut number, mut length) = (0u32, 0);
    while let Some(digit @ b'0'..=b'9') = digits.get(length) {
        number = number.wrapping_mul(10).wrapping_add((digit - b'0').into());
        length += 1;
    }
    *rest = &digits[length..];
    (1..10).contains(&length).then_some(number)
}
