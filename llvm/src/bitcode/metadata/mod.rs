//! Metadata. Opening a block only notes where each node is, and a function's own block is not
//! opened until something asks. A node is known by the position of its record, in bits.

mod nodes;
mod table;

use std::sync::OnceLock;

use ptx_isel_runtime::{Error, Result};
use rustc_hash::FxHashMap;

use self::table::{Scope, Table};
use super::Tables;
use super::layout::{Layout, block};
use super::record::{Records, text};
use super::stream::{Entry, Extent, Stream};
use super::values::Slot;
use crate::translate::body::Attachment;
use crate::translate::metadata::{Metadata, Node, NodeId};
use crate::translate::module::{Definition, Entity};

/// The records of a metadata block that take no number.
const NAME: u32 = 4;
const KIND: u32 = 6;
const NAMED_LIST: u32 = 10;
const GLOBAL_ATTACHMENTS: u32 = 36;

/// A module's blocks and tables.
pub struct Index<'a> {
    pub(super) stream: Stream<'a>,
    pub(super) tables: Tables,
    module: Table<'a>,
    /// In order of position, each with its own metadata.
    bodies: Vec<(Extent, OnceLock<Result<Box<Table<'a>>>>)>,
    named: Vec<(Vec<u8>, Vec<NodeId>)>,
    kinds: FxHashMap<u64, Attachment>,
    files: OnceLock<Vec<NodeId>>,
}

impl<'a> Index<'a> {
    /// Also gives the variables among `entities` their descriptions.
    pub(super) fn new(
        layout: Layout<'a>,
        tables: Tables,
        entities: &mut [Entity<'_>],
    ) -> Result<Self> {
        let (mut unnumbered, kinds) =
            (Records::default(), layout.records_of(block::ATTACHMENT_KINDS)?);
        let module = match layout.find(block::METADATA) {
            Some(extent) => Table::new(&layout.stream, extent, &tables, &mut unnumbered)?,
            None => Table::default(),
        };
        let kinds = kinds.iter().chain(unnumbered.iter()).filter(|record| record.code == KIND);
        let kinds = kinds.filter_map(|mut record| {
            Some((record.optional()?, Attachment::from_name(&text(record.fields))?))
        });
        let mut index = Index {
            stream: layout.stream,
            tables,
            module,
            bodies: layout.bodies.into_iter().map(|body| (body, OnceLock::new())).collect(),
            named: Vec::new(),
            kinds: kinds.collect(),
            files: OnceLock::new(),
        };
        index.named = index.named_lists(&unnumbered)?;
        index.describe_variables(&unnumbered, entities)?;
        Ok(index)
    }

    fn named_lists(&self, records: &Records) -> Result<Vec<(Vec<u8>, Vec<NodeId>)>> {
        let (scope, mut named, mut name) = (self.outermost(), Vec::new(), Vec::new());
        records.try_for_each(|record| {
            if record.code == NAME {
                name = text(record.fields);
            } else if record.code == NAMED_LIST {
                let nodes = record.fields.iter().map(|&number| scope.node(number));
                named.push((std::mem::take(&mut name), nodes.collect::<Result<_>>()?));
            }
            Ok(())
        })?;
        Ok(named)
    }

    fn describe_variables(&self, records: &Records, entities: &mut [Entity<'_>]) -> Result<()> {
        records.try_for_each(|record| {
            if record.code == GLOBAL_ATTACHMENTS
                && let (&[value], pairs) = record.fields.as_rchunks()
                && let Some(Slot::Global(_, id)) = self.tables.values.get(value as u32)
                && let Definition::Variable(data) = &mut entities[id.index()].definition
            {
                for &[kind, number] in pairs {
                    if let Some(Attachment::Location) = self.attachment(kind) {
                        data.descriptions.push(self.outermost().node(number)?);
                    }
                }
            }
            Ok(())
        })
    }

    pub fn body(&self, number: usize) -> Extent {
        self.bodies[number].0
    }

    #[inline]
    pub fn attachment(&self, kind: u64) -> Option<Attachment> {
        self.kinds.get(&kind).copied()
    }

    fn outermost(&self) -> Scope<'_, 'a> {
        Scope { module: &self.module, function: None }
    }

    /// The metadata that a body can name.
    #[inline]
    pub fn scope(&self, body: usize) -> Result<Scope<'_, 'a>> {
        let (extent, table) = &self.bodies[body];
        let table = table.get_or_init(|| self.open(*extent).map(Box::new));
        Ok(Scope { module: &self.module, function: Some(table.as_ref().map_err(Error::clone)?) })
    }

    /// A function's metadata comes before its instructions, so after at most one record.
    fn open(&self, body: Extent) -> Result<Table<'a>> {
        let (mut cursor, mut records) = (self.stream.enter(body), Records::default());
        loop {
            match cursor.next(&mut records)? {
                Entry::Block(inner) if inner.id == block::METADATA => {
                    return Table::new(&self.stream, inner, &self.tables, &mut records);
                }
                Entry::Block(_) => {}
                Entry::Record if records.len() == 1 => {}
                Entry::Record | Entry::End => return Ok(Table::default()),
            }
        }
    }

    fn decode(&self, NodeId(position): NodeId) -> Result<Node<'a>> {
        let body = self.bodies.partition_point(|(body, _)| body.end <= position);
        let scope = match self.bodies.get(body) {
            Some((extent, _)) if extent.start <= position => self.scope(body)?,
            _ => self.outermost(),
        };
        let mut records = Records::with_capacity(1, nodes::USUAL_FIELDS);
        let found = scope.resume(&self.stream, position).next_record(&mut records)?;
        ensure!(found, "expected a metadata node");
        nodes::decode(records.last(), scope, &self.tables.values)
    }
}

impl<'a> Metadata<'a> for Index<'a> {
    fn node(&self, id: NodeId) -> Result<Node<'a>> {
        self.decode(id).map_err(|error| error.at(self.offset(id)))
    }

    fn named(&self, name: &[u8]) -> Result<Vec<NodeId>> {
        let lists = self.named.iter().filter(|named| named.0 == name);
        Ok(lists.flat_map(|named| &named.1).copied().collect())
    }

    /// A file that only one function mentions is in that function's block. If such a block is
    /// corrupt, reading the function says so.
    fn files(&self) -> &[NodeId] {
        if !self.named.iter().any(|named| named.0 == b"llvm.dbg.cu") {
            return &[];
        }
        self.files.get_or_init(|| {
            let own = (0..self.bodies.len()).filter_map(|body| self.scope(body).ok()?.function);
            let tables = std::iter::once(&self.module).chain(own);
            tables.flat_map(|table| &table.files).copied().collect()
        })
    }

    fn offset(&self, id: NodeId) -> u32 {
        id.0 / 8
    }
}
