//! The numbering of metadata: the module's, and then a function's own.

use ptx_isel_runtime::Result;

use super::nodes::FILE;
use super::{GLOBAL_ATTACHMENTS, KIND, NAME, NAMED_LIST};
use crate::bitcode::Tables;
use crate::bitcode::bits::Bits;
use crate::bitcode::record::{Record, Records, index, text, unknown};
use crate::bitcode::stream::{Abbreviation, Cursor, Extent, Stream};
use crate::bitcode::values::Values;
use crate::translate::Text;
use crate::translate::metadata::{Item, NodeId};
use crate::translate::types::Ty;

/// Until LLVM 3.9.
const ONE_STRING: u32 = 1;
const VALUE: u32 = 2;
const STRINGS: u32 = 35;
/// The index says where the nodes are, but not which are files or values, so it is of no use.
const INDEX_OFFSET: u32 = 38;
const INDEX: u32 = 39;

#[derive(Clone, Copy)]
enum Entry {
    Node(NodeId),
    /// In [`Table::strings`].
    String(u32),
    Value(Ty, u32),
}

/// What one block numbers.
#[derive(Default)]
pub struct Table<'a> {
    extent: Extent,
    abbreviations: Vec<Abbreviation>,
    entries: Vec<Entry>,
    strings: Vec<Text<'a>>,
    pub files: Vec<NodeId>,
}

impl<'a> Table<'a> {
    /// Appends the records that take no number to `records`.
    pub fn new(
        stream: &Stream<'a>,
        extent: Extent,
        tables: &Tables,
        records: &mut Records,
    ) -> Result<Self> {
        let (mut table, mut cursor) = (Table { extent, ..Table::default() }, stream.enter(extent));
        while cursor.next_record(records)? {
            let record = records.last();
            if !matches!(record.code, NAME | KIND | NAMED_LIST | GLOBAL_ATTACHMENTS) {
                table.add(record, stream, tables).map_err(|error| error.at(record.offset()))?;
                records.pop();
            }
        }
        Ok(Table { abbreviations: cursor.own.into_owned(), ..table })
    }

    #[inline]
    fn add(&mut self, mut record: Record<'_>, stream: &Stream<'a>, tables: &Tables) -> Result<()> {
        let id = NodeId(record.position);
        match record.code {
            INDEX_OFFSET | INDEX => {}
            ONE_STRING => self.add_string(text(record.fields).into()),
            STRINGS => self.add_strings(record, stream)?,
            VALUE => {
                let [ty, number] = record.array()?;
                self.entries.push(Entry::Value(tables.types.get(ty)?, number as u32));
            }
            code => {
                self.files.extend((code == FILE).then_some(id));
                self.entries.push(Entry::Node(id));
            }
        }
        Ok(())
    }

    fn add_string(&mut self, string: Text<'a>) {
        self.entries.push(Entry::String(self.strings.len() as u32));
        self.strings.push(string);
    }

    /// A blob has all their lengths, and then all their characters.
    fn add_strings(&mut self, mut record: Record<'_>, stream: &Stream<'a>) -> Result<()> {
        const CORRUPT: &str = "the metadata strings do not fit their record";
        ensure!(self.strings.is_empty(), "expected a block to have one record of strings");
        let ([count, start], blob) = (record.array()?, stream.blob(&mut record)?);
        let Some((lengths, mut characters)) = blob.split_at_checked(index(start)) else {
            bail!("{CORRUPT}");
        };
        let mut lengths = Bits::new(lengths, 0);
        for _ in 0..count {
            let string = characters.split_off(..index(lengths.variable(6)));
            let Some(string) = string.filter(|_| !lengths.has_overrun()) else {
                bail!("{CORRUPT}")
            };
            self.add_string(string.into());
        }
        Ok(())
    }
}

/// What the numbers of metadata mean in one place.
#[derive(Clone, Copy)]
pub struct Scope<'t, 'a> {
    pub(super) module: &'t Table<'a>,
    pub(super) function: Option<&'t Table<'a>>,
}

impl<'t, 'a> Scope<'t, 'a> {
    #[inline]
    fn entry(self, number: u64) -> Option<(&'t Table<'a>, Entry)> {
        let (table, at) = match index(number).checked_sub(self.module.entries.len()) {
            None => (self.module, index(number)),
            Some(at) => (self.function?, at),
        };
        Some((table, *table.entries.get(at)?))
    }

    #[inline]
    pub fn node(self, number: u64) -> Result<NodeId> {
        match self.entry(number) {
            Some((_, Entry::Node(id))) => Ok(id),
            _ => Err(unknown("metadata node", number)),
        }
    }

    pub fn string(self, number: u64) -> Option<Text<'a>> {
        let (table, Entry::String(at)) = self.entry(number)? else { return None };
        Some(table.strings[at as usize].clone())
    }

    /// The type and the number of the value that some metadata stands for.
    pub fn value(self, number: u64) -> Option<(Ty, u32)> {
        let (_, Entry::Value(ty, value)) = self.entry(number)? else { return None };
        Some((ty, value))
    }

    /// A field that is 0 for `null`, or one more than a number.
    pub(super) fn item(self, field: u64, values: &Values) -> Result<Item<'a>> {
        let Some(number) = field.checked_sub(1) else { return Ok(Item::Other) };
        Ok(match self.entry(number).ok_or_else(|| unknown("metadata", number))? {
            (_, Entry::Node(id)) => Item::Node(id),
            (table, Entry::String(at)) => Item::String(table.strings[at as usize].clone()),
            (_, Entry::Value(_, value)) => values.item(value),
        })
    }

    /// At a record of the innermost block.
    pub(super) fn resume(self, stream: &'t Stream<'a>, position: u32) -> Cursor<'t> {
        let table = self.function.unwrap_or(self.module);
        stream.resume(table.extent, &table.abbreviations, position)
    }
}
