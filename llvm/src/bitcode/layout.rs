//! The first pass: finds the blocks of a module, and skips what is inside them.

use ptx_isel_runtime::{Error, Result};

use super::record::Records;
use super::stream::{Entry, Extent, Stream, slice};
use crate::limits::MAX_BITCODE_BYTES;

const MAGIC: &[u8] = b"BC\xC0\xDE";
/// Starts a header that says where in the file the bitcode is.
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

/// The kinds of block.
pub mod block {
    pub const ABBREVIATIONS: u64 = 0;
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const VALUE_NAMES: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
    pub const ATTACHMENT_KINDS: u64 = 22;
    pub const STRING_TABLE: u64 = 23;
    pub const SCOPE_NAMES: u64 = 26;
}

/// Whether the input starts with the magic number of bitcode or of its wrapper.
pub fn is_bitcode(input: &[u8]) -> bool {
    input.starts_with(MAGIC) || input.starts_with(WRAPPER_MAGIC)
}

pub struct Layout<'a> {
    pub stream: Stream<'a>,
    pub module: Extent,
    /// Those directly in the module: its globals, its triple and so on.
    pub records: Records,
    /// In the order of the functions that have a body.
    pub bodies: Vec<Extent>,
    others: Vec<Extent>,
    /// The names of the globals, since LLVM 5.
    pub string_table: Option<&'a [u8]>,
}

impl<'a> Layout<'a> {
    pub fn new(input: &'a [u8]) -> Result<Self> {
        ensure!(input.len() <= MAX_BITCODE_BYTES, "bitcode must be smaller than 512 MiB");
        let (bytes, start) = unwrap(input)?;
        let mut stream = Stream::new(bytes);
        let (module, string_table) = outer_blocks(&stream, start + MAGIC.len(), bytes.len())?;

        let (mut records, mut bodies, mut others) = (Records::default(), Vec::new(), Vec::new());
        let mut cursor = stream.enter(module);
        loop {
            match cursor.next(&mut records)? {
                Entry::End => break,
                Entry::Record => {}
                Entry::Block(found) if found.id == block::FUNCTION => bodies.push(found),
                Entry::Block(found) => others.push(found),
            }
        }
        if let Some(&shared) = others.iter().find(|found| found.id == block::ABBREVIATIONS) {
            stream.inherit(shared)?;
        }
        Ok(Layout { stream, module, records, bodies, others, string_table })
    }

    /// The module's block of one kind. LLVM writes at most one.
    pub fn find(&self, id: u64) -> Option<Extent> {
        self.others.iter().copied().find(|found| found.id == id)
    }

    pub fn records_of(&self, id: u64) -> Result<Records> {
        self.stream.records(self.find(id))
    }
}

/// The input up to the end of the bitcode, and the offset of its start.
fn unwrap(input: &[u8]) -> Result<(&[u8], usize)> {
    if input.starts_with(MAGIC) {
        return Ok((input, 0));
    }
    if let [_magic, _version, start, length, ..] = input.as_chunks().0 {
        let [start, length] = [start, length].map(|&word| u32::from_le_bytes(word));
        let inside = slice(input, start.into(), length.into());
        if inside.is_some_and(|inside| inside.starts_with(MAGIC)) && start.is_multiple_of(4) {
            return Ok((&input[..(start + length) as usize], start as usize));
        }
    }
    bail!("the bitcode is cut short or corrupt: it is not where its wrapper says")
}

fn outer_blocks<'a>(
    stream: &Stream<'a>,
    mut offset: usize,
    end: usize,
) -> Result<(Extent, Option<&'a [u8]>)> {
    // Archivers and wrappers add padding, but less than the smallest block.
    const MOST_PADDING: usize = 8;
    let (mut module, mut string_table) = (None, None);
    while offset + MOST_PADDING < end {
        let found = stream.block_at(offset)?;
        if found.id == block::MODULE && module.replace(found).is_some() {
            return Err(Error::new("expected one module, found a second").at(offset as u32));
        } else if found.id == block::STRING_TABLE {
            stream.records(Some(found))?.try_for_each(|mut record| {
                stream.blob(&mut record).map(|blob| string_table = Some(blob))
            })?;
            break;
        }
        offset = found.end as usize / 8;
    }
    let missing = || Error::new("the bitcode is cut short: expected a module").at(offset as u32);
    Ok((module.ok_or_else(missing)?, string_table))
}
