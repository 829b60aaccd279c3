//! The container: nested blocks of records, and the abbreviations that compress them.

use std::borrow::Cow;

use ptx_isel_runtime::{Error, Result};
use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::record::{Header, Record, Records, index, lookup};

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const PLAIN_RECORD: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// Literals take no bits, so without a limit a small input could stand for a huge one.
const MAX_LITERALS: usize = 16;

const CHARACTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Character,
}

impl Encoding {
    #[inline(always)]
    fn read(self, bits: &mut Bits<'_>) -> u64 {
        match self {
            Encoding::Literal(number) => number,
            Encoding::Fixed(width) => bits.fixed(width),
            Encoding::Variable(width) => bits.variable(width),
            Encoding::Character => CHARACTERS[bits.fixed(6) as usize].into(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Tail {
    None,
    Array(Encoding),
    /// It becomes two fields, for [`Stream::blob`].
    Blob,
}

#[derive(Clone, Debug)]
pub struct Abbreviation {
    code: Encoding,
    fields: Vec<Encoding>,
    tail: Tail,
}

/// A block that has been found but not entered. Its bounds are in bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub id: u64,
    /// Of the number that starts each entry.
    width: u32,
    pub start: u32,
    pub end: u32,
}

impl Extent {
    pub fn offset(self) -> u32 {
        self.start / 8
    }

    pub fn bytes(self) -> usize {
        (self.end - self.start) as usize / 8
    }
}

pub enum Entry {
    End,
    /// It has been skipped.
    Block(Extent),
    /// It has been appended to the caller's records.
    Record,
}

pub struct Stream<'a> {
    /// Few enough that their bits can be counted in a `u32`.
    bytes: &'a [u8],
    /// The abbreviations that each kind of block starts with.
    inherited: FxHashMap<u64, Vec<Abbreviation>>,
}

impl<'a> Stream<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Stream { bytes, inherited: FxHashMap::default() }
    }

    /// The outermost block that starts at the byte `offset`.
    pub fn block_at(&self, offset: usize) -> Result<Extent> {
        let mut bits = Bits::new(self.bytes, 8 * offset);
        let found = match bits.fixed(2) {
            ENTER_BLOCK => block(&mut bits),
            _ => Err(Error::new("expected a block")),
        };
        found.map_err(|error| error.at(offset as u32))
    }

    pub fn enter(&self, block: Extent) -> Cursor<'_> {
        self.resume(block, &[], block.start)
    }

    /// Enters a block in the middle, with the abbreviations that it has defined.
    pub fn resume<'s>(&'s self, block: Extent, own: &'s [Abbreviation], at: u32) -> Cursor<'s> {
        Cursor {
            bits: Bits::new(&self.bytes[..block.end as usize / 8], at as usize),
            width: block.width,
            inherited: self.inherited.get(&block.id).map_or(&[], Vec::as_slice),
            own: own.into(),
        }
    }

    /// All the records of a block, but not those of blocks inside it.
    pub fn records(&self, block: Option<Extent>) -> Result<Records> {
        let mut records = Records::default();
        if let Some(mut cursor) = block.map(|block| self.enter(block)) {
            while cursor.next_record(&mut records)? {}
        }
        Ok(records)
    }

    /// Reads the block that defines abbreviations for the others.
    pub fn inherit(&mut self, block: Extent) -> Result<()> {
        const CHOOSE_BLOCK: u32 = 1;
        let (mut cursor, mut records, mut chosen) = (self.enter(block), Records::default(), None);
        let mut inherited = FxHashMap::<_, Vec<_>>::default();
        loop {
            let is_record = cursor.next_record(&mut records)?;
            let defined = std::mem::take(&mut cursor.own).into_owned();
            if let Some(id) = chosen {
                inherited.entry(id).or_default().extend(defined);
            }
            if !is_record {
                self.inherited = inherited;
                return Ok(());
            } else if records.last().code == CHOOSE_BLOCK {
                chosen = Some(records.last().get(0));
            }
        }
    }

    /// Takes the fields that stand for a blob.
    pub fn blob(&self, record: &mut Record<'_>) -> Result<&'a [u8]> {
        let [offset, length] = record.array()?;
        slice(self.bytes, offset, length).ok_or_else(|| Error::new("expected a blob"))
    }
}

pub fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(index(offset)..)?.get(..index(length))
}

/// A place inside a block.
pub struct Cursor<'s> {
    pub bits: Bits<'s>,
    width: u32,
    inherited: &'s [Abbreviation],
    pub own: Cow<'s, [Abbreviation]>,
}

impl Cursor<'_> {
    #[inline]
    pub fn next(&mut self, records: &mut Records) -> Result<Entry> {
        loop {
            // A copy can stay in registers.
            let mut bits = self.bits;
            let position = bits.position as u32;
            let entry = self.entry(&mut bits, records, position);
            if bits.has_overrun() {
                return Err(overrun().at(position / 8));
            }
            self.bits = bits;
            if let Some(entry) = entry.map_err(|error| error.at(position / 8))? {
                return Ok(entry);
            }
        }
    }

    /// Appends the next record if there is one, and skips blocks.
    #[inline]
    pub fn next_record(&mut self, records: &mut Records) -> Result<bool> {
        loop {
            match self.next(records)? {
                Entry::End => return Ok(false),
                Entry::Record => return Ok(true),
                Entry::Block(_) => {}
            }
        }
    }

    /// `None` for the definition of an abbreviation.
    #[inline(always)]
    fn entry(
        &mut self,
        bits: &mut Bits<'_>,
        records: &mut Records,
        position: u32,
    ) -> Result<Option<Entry>> {
        let fields = &mut records.fields;
        let start = fields.len();
        let code = match bits.fixed(self.width) {
            PLAIN_RECORD => {
                let code = bits.variable(6);
                let count = count(bits, 6)?;
                append(fields, count, || bits.variable(6));
                code
            }
            number @ FIRST_ABBREVIATION.. => {
                let number = number - FIRST_ABBREVIATION;
                let abbreviation = match number.checked_sub(self.inherited.len() as u64) {
                    None => &self.inherited[number as usize],
                    Some(number) => lookup(&self.own, number, "abbreviation")?,
                };
                abbreviation.read(bits, fields)?
            }
            number => {
                let mut rare = *bits;
                let entry = self.structure(number, &mut rare);
                bits.position = rare.position;
                return entry;
            }
        };
        let code = u32::try_from(code).unwrap_or(u32::MAX);
        records.headers.push(Header { code, position, fields: start..fields.len() });
        Ok(Some(Entry::Record))
    }

    #[inline(never)]
    fn structure(&mut self, number: u64, bits: &mut Bits<'_>) -> Result<Option<Entry>> {
        match number {
            END_BLOCK => {
                ensure!(bits.remaining() < 32, "a block ends before its stated length");
                Ok(Some(Entry::End))
            }
            DEFINE_ABBREVIATION => {
                self.own.to_mut().push(Abbreviation::define(bits)?);
                Ok(None)
            }
            _ => block(bits).map(|extent| Some(Entry::Block(extent))),
        }
    }
}

#[cold]
fn overrun() -> Error {
    Error::new("a record does not end within its block")
}

/// The length of a list whose items have at least `width` bits each.
#[inline(always)]
fn count(bits: &mut Bits<'_>, width: u64) -> Result<usize> {
    let count = bits.variable(6);
    if count.saturating_mul(width) > bits.remaining() as u64 {
        return Err(overrun());
    }
    Ok(count as usize)
}

/// Growing once keeps the buffer's bounds out of the loop.
#[inline(always)]
fn append(fields: &mut Vec<u64>, count: usize, read: impl FnMut() -> u64) {
    fields.extend(std::iter::repeat_with(read).take(count));
}

/// Reads a block's header and skips the rest.
fn block(bits: &mut Bits<'_>) -> Result<Extent> {
    let (id, width) = (bits.variable(8), bits.variable(4));
    bits.align_to_word();
    let length = 32 * bits.fixed(32);
    let fits = !bits.has_overrun() && length <= bits.remaining() as u64;
    ensure!(fits, "the bitcode is cut short or corrupt: there is no room for the block");
    ensure!((2..=32).contains(&width), "expected a block's entries to start with 2 to 32 bits");
    let start = bits.position as u32;
    bits.position += length as usize;
    Ok(Extent { id, width: width as u32, start, end: bits.position as u32 })
}

impl Abbreviation {
    fn define(bits: &mut Bits<'_>) -> Result<Abbreviation> {
        let (mut fields, mut tail) = (Vec::new(), Tail::None);
        let (count, mut array_at) = (bits.variable(5), None);
        for place in 0..count {
            let kind = if bits.fixed(1) == 1 { None } else { Some(bits.fixed(3)) };
            match kind {
                None => fields.push(Encoding::Literal(bits.variable(8))),
                Some(kind @ (1 | 2)) => fields.push(match (kind, bits.variable(5)) {
                    (_, 0) => Encoding::Literal(0),
                    (1, width @ 1..=32) => Encoding::Fixed(width as u32),
                    (2, width @ 2..=32) => Encoding::Variable(width as u32),
                    (_, width) => bail!("an abbreviation has a field of {width} bits"),
                }),
                Some(3) if place + 2 == count => array_at = Some(fields.len()),
                Some(4) => fields.push(Encoding::Character),
                Some(5) if place + 1 == count => tail = Tail::Blob,
                Some(_) => bail!("an abbreviation has an unknown or misplaced encoding"),
            }
        }
        let is_literal = |encoding: &Encoding| matches!(encoding, Encoding::Literal(_));
        if let Some(at) = array_at {
            let element = fields.drain(at..).next().filter(|element| !is_literal(element));
            let Some(element) = element else { bail!("an array's elements have no encoding") };
            tail = Tail::Array(element);
        }
        let literals = fields.iter().filter(|field| is_literal(field)).count();
        ensure!(literals <= MAX_LITERALS, "an abbreviation may fix at most {MAX_LITERALS} fields");
        ensure!(!fields.is_empty(), "an abbreviation has no code");
        Ok(Abbreviation { code: fields.remove(0), fields, tail })
    }

    /// Appends the fields and gives the code.
    #[inline(always)]
    fn read(&self, bits: &mut Bits<'_>, fields: &mut Vec<u64>) -> Result<u64> {
        let code = self.code.read(bits);
        for field in &self.fields {
            fields.push(field.read(bits));
        }
        match self.tail {
            Tail::None => {}
            Tail::Array(element) => {
                let count = count(bits, 1)?;
                append(fields, count, || element.read(bits));
            }
            Tail::Blob => {
                let length = count(bits, 8)?;
                bits.align_to_word();
                fields.extend([bits.position as u64 / 8, length as u64]);
                bits.position += 8 * length;
                bits.align_to_word();
            }
        }
        Ok(code)
    }
}
