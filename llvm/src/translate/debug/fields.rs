//! Copies the fields of a node into an entry.

use ptx_isel_runtime::ir::debug::{Entry, EntryId, Field, at};

use super::Units;
use crate::translate::metadata::{Item, Node};

/// The bits of a node's `flags`.
pub mod flag {
    pub const ACCESS: i64 = 3;
    pub const DECLARATION: i64 = 1 << 2;
    pub const VIRTUAL: i64 = 1 << 5;
    pub const ARTIFICIAL: i64 = 1 << 6;
    pub const PROTOTYPED: i64 = 1 << 8;
    pub const VECTOR: i64 = 1 << 11;
    pub const STATIC_MEMBER: i64 = 1 << 12;
    pub const BIT_FIELD: i64 = 1 << 19;
    pub const PASS_BY_VALUE: i64 = 1 << 22;
    pub const PASS_BY_REFERENCE: i64 = 1 << 23;
    pub const ENUM_CLASS: i64 = 1 << 24;
}

/// A node and the entry that is being made of it. A field that is absent adds nothing.
pub struct Draft<'n, 'a> {
    pub node: &'n Node<'a>,
    pub entry: Entry<'a>,
}

impl<'n, 'a> Draft<'n, 'a> {
    pub fn new(node: &'n Node<'a>, tag: u16) -> Self {
        Draft { node, entry: Entry { tag, ..Entry::default() } }
    }

    /// Takes the node's own tag, if it has one.
    pub fn tagged(node: &'n Node<'a>, default: u16) -> Self {
        Draft::new(node, node.tag().unwrap_or(default))
    }

    pub fn add(&mut self, name: u16, field: Field<'a>) -> &mut Self {
        self.entry.fields.push((name, field));
        self
    }

    pub fn add_some(&mut self, name: u16, field: Option<Field<'a>>) -> &mut Self {
        self.entry.fields.extend(field.map(|field| (name, field)));
        self
    }

    pub fn flag_if(&mut self, name: u16, holds: bool) -> &mut Self {
        self.add_some(name, holds.then_some(Field::Flag))
    }

    pub fn flag(&mut self, name: u16, bit: i64) -> &mut Self {
        self.flag_if(name, self.node.has_flag(bit))
    }

    pub fn nonzero(&mut self, name: u16, number: u64) -> &mut Self {
        self.add_some(name, (number != 0).then_some(Field::Unsigned(number)))
    }

    pub fn number(&mut self, name: u16, field: &str) -> &mut Self {
        self.nonzero(name, self.node.number(field))
    }

    /// A field that counts bits, in bytes.
    pub fn bytes(&mut self, name: u16, field: &str) -> &mut Self {
        self.nonzero(name, self.node.number(field).div_ceil(8))
    }

    pub fn text(&mut self, name: u16, field: &str) -> &mut Self {
        self.add_some(name, text(self.node.field(field)))
    }

    pub fn name(&mut self) -> &mut Self {
        self.text(at::NAME, "name")
    }

    pub fn reference(&mut self, name: u16, field: &str) -> &mut Self {
        self.add_some(name, reference(self.node.field(field)))
    }

    pub fn source(&mut self, units: &Units) -> &mut Self {
        let file = units.file_of(self.node).filter(|_| self.node.number("line") != 0);
        self.add_some(at::FILE, file.map(Field::File)).number(at::LINE, "line")
    }

    /// LLVM counts from private to public, and DWARF from public to private.
    pub fn access(&mut self) -> &mut Self {
        let access = self.node.number("flags") & flag::ACCESS as u64;
        self.nonzero(at::ACCESSIBILITY, (4 - access) % 4)
    }
}

pub fn text<'a>(item: &Item<'a>) -> Option<Field<'a>> {
    match item {
        Item::String(text) if !text.is_empty() => Some(Field::Text(text.clone())),
        _ => None,
    }
}

pub fn reference(item: &Item<'_>) -> Option<Field<'static>> {
    item.node().map(|id| Field::Entry(EntryId(id.0)))
}

impl Node<'_> {
    pub(super) fn number(&self, field: &str) -> u64 {
        self.field(field).int().unwrap_or(0) as u64
    }

    pub(super) fn tag(&self) -> Option<u16> {
        self.number("tag").try_into().ok().filter(|&tag| tag != 0)
    }

    pub(super) fn has_flag(&self, bit: i64) -> bool {
        self.number("flags") as i64 & bit != 0
    }
}
