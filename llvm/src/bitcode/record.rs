//! Records, which are a code and a list of numbers, and the ways that numbers hold other things.

use std::ops::Range;

use ptx_isel_runtime::{Error, Result};

use crate::translate::attributes::alignment;

#[derive(Clone, Debug)]
pub(super) struct Header {
    pub code: u32,
    /// In bits from the start of the input.
    pub position: u32,
    pub fields: Range<usize>,
}

/// Decoded records, with their fields in one buffer.
#[derive(Debug, Default)]
pub struct Records {
    pub(super) headers: Vec<Header>,
    pub(super) fields: Vec<u64>,
}

impl Records {
    pub fn with_capacity(records: usize, fields: usize) -> Records {
        Records { headers: Vec::with_capacity(records), fields: Vec::with_capacity(fields) }
    }

    pub fn len(&self) -> usize {
        self.headers.len()
    }

    pub fn clear(&mut self) {
        self.headers.clear();
        self.fields.clear();
    }

    #[inline]
    pub fn get(&self, index: usize) -> Record<'_> {
        let Header { code, position, ref fields } = self.headers[index];
        Record { code, position, fields: &self.fields[fields.clone()] }
    }

    #[inline]
    pub fn last(&self) -> Record<'_> {
        self.get(self.len() - 1)
    }

    #[inline]
    pub fn pop(&mut self) {
        if let Some(header) = self.headers.pop() {
            self.fields.truncate(header.fields.start);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Visits each record, and gives an error the offset of the record that caused it.
    pub fn try_for_each<'r>(
        &'r self,
        mut visit: impl FnMut(Record<'r>) -> Result<()>,
    ) -> Result<()> {
        self.iter().try_for_each(|record| visit(record).map_err(|error| error.at(record.offset())))
    }
}

/// A record whose fields are taken from the front.
#[derive(Clone, Copy, Debug)]
pub struct Record<'r> {
    pub code: u32,
    /// In bits from the start of the input.
    pub position: u32,
    pub fields: &'r [u64],
}

impl<'r> Record<'r> {
    pub fn offset(&self) -> u32 {
        self.position / 8
    }

    #[inline]
    pub fn field(&mut self) -> Result<u64> {
        self.optional().ok_or_else(too_short)
    }

    /// A field that a writer may leave out, or that older ones do not know.
    #[inline]
    pub fn optional(&mut self) -> Option<u64> {
        self.fields.split_off_first().copied()
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u64; N]> {
        let (first, rest) = self.fields.split_first_chunk().ok_or_else(too_short)?;
        self.fields = rest;
        Ok(*first)
    }

    pub fn take(&mut self, count: u64) -> Result<&'r [u64]> {
        self.fields.split_off(..index(count)).ok_or_else(too_short)
    }

    /// A field by its place, or 0 if the record ends before it.
    pub fn get(&self, index: usize) -> u64 {
        self.fields.get(index).copied().unwrap_or(0)
    }

    /// A length and so many characters.
    pub fn counted_text(&mut self) -> Result<Vec<u8>> {
        let length = self.field()?;
        self.take(length).map(text)
    }

    /// Characters and a zero.
    pub fn terminated_text(&mut self) -> Result<Vec<u8>> {
        let length = self.fields.iter().take_while(|&&field| field != 0).count();
        let characters = self.take(length as u64)?;
        self.field().map(|_| text(characters))
    }

    /// Skips the bounds of a range of integers that have `bits` bits.
    pub fn skip_range(&mut self, bits: u64) -> Result<()> {
        let words =
            if bits > 64 { self.field().map(|n| (n >> 32) + (n & 0xFFFF_FFFF))? } else { 2 };
        self.take(words).map(drop)
    }
}

#[cold]
fn too_short() -> Error {
    Error::new("a record has too few fields")
}

pub fn text(fields: &[u64]) -> Vec<u8> {
    fields.iter().map(|&field| field as u8).collect()
}

/// A field as an index, which is out of range if the field is.
#[inline]
pub fn index(field: u64) -> usize {
    usize::try_from(field).unwrap_or(usize::MAX)
}

/// The entry of a table that a field names.
#[inline]
pub fn lookup<'t, T>(table: &'t [T], field: u64, what: &str) -> Result<&'t T> {
    table.get(index(field)).ok_or_else(|| unknown(what, field))
}

#[cold]
pub fn unknown(what: &str, number: u64) -> Error {
    Error::new(format!("there is no {what} with the number {number}"))
}

/// The sign is the lowest bit. Minus zero stands for the lowest number.
#[inline]
pub fn signed(field: u64) -> i64 {
    match (field & 1, (field >> 1) as i64) {
        (0, magnitude) => magnitude,
        (_, 0) => i64::MIN,
        (_, magnitude) => -magnitude,
    }
}

/// One more than the logarithm, or 0 for none.
#[inline]
pub fn optional_alignment(field: u64) -> Result<Option<u32>> {
    field.checked_sub(1).map(|log| alignment(1 << log.min(63))).transpose()
}
