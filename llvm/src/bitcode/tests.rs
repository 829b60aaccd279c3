//! The container and the limits, on streams that no LLVM would write.

use ptx_isel_runtime::Result;

use super::bits::Bits;
use super::budget::Budget;
use super::constants::{Decoder, code};
use super::record::{Records, signed};
use super::stream::{Entry, Stream};
use super::types::TypeTable;
use super::values::Values;
use crate::translate::types::Types;

/// The width of the number that starts each entry in these blocks.
const WIDTH: u32 = 3;

#[derive(Default)]
struct Writer(Vec<bool>);

impl Writer {
    fn fixed(mut self, number: u64, width: u32) -> Self {
        self.0.extend((0..width).map(|bit| number >> bit & 1 != 0));
        self
    }

    fn variable(self, number: u64, width: u32) -> Self {
        match (self.fixed(number, width - 1), number >> (width - 1)) {
            (writer, 0) => writer.fixed(0, 1),
            (writer, rest) => writer.fixed(1, 1).variable(rest, width),
        }
    }

    fn align(mut self) -> Self {
        self.0.resize(self.0.len().next_multiple_of(32), false);
        self
    }

    fn record(self, code: u32, fields: &[u64]) -> Self {
        let header = self.fixed(3, WIDTH).variable(code.into(), 6).variable(fields.len() as u64, 6);
        fields.iter().fold(header, |writer, &field| writer.variable(field, 6))
    }

    /// Starts an abbreviation that has `count` more parts after the code.
    fn abbreviation(self, code: u64, count: u64) -> Self {
        self.fixed(2, WIDTH).variable(count + 1, 5).literal(code)
    }

    fn literal(self, number: u64) -> Self {
        self.fixed(1, 1).variable(number, 8)
    }

    fn encoding(self, kind: u64) -> Self {
        self.fixed(0, 1).fixed(kind, 3)
    }

    fn block(self, width: u32, id: u64, inside: Writer) -> Self {
        let inside = inside.fixed(0, WIDTH).align();
        let header = self.fixed(1, width).variable(id, 8).variable(WIDTH.into(), 4).align();
        let mut writer = header.fixed(inside.0.len() as u64 / 32, 32);
        writer.0.extend(inside.0);
        writer
    }

    fn bytes(self) -> Vec<u8> {
        let byte =
            |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
        self.0.chunks(8).map(byte).collect()
    }
}

fn new() -> Writer {
    Writer::default()
}

fn decode(inside: Writer) -> Result<Records> {
    let bytes = new().block(2, 8, inside).bytes();
    let stream = Stream::new(&bytes);
    stream.records(Some(stream.block_at(0)?))
}

fn listed(records: &Records) -> Vec<(u32, &[u64])> {
    records.iter().map(|record| (record.code, record.fields)).collect()
}

#[test]
fn numbers_cross_bytes_and_the_end_is_noticed() {
    let bytes = new().fixed(5, 3).fixed(0xDEAD_BEEF, 32).variable(u64::MAX, 6).bytes();
    let mut bits = Bits::new(&bytes, 0);
    assert_eq!([bits.fixed(3), bits.fixed(32), bits.variable(6)], [5, 0xDEAD_BEEF, u64::MAX]);
    assert!(!bits.has_overrun());
    assert_eq!(bits.fixed(8), 0);
    assert!(bits.has_overrun());
}

#[test]
fn an_endless_number_is_an_overrun() {
    let mut bits = Bits::new(&[0xFF; 64], 0);
    bits.variable(6);
    assert!(bits.has_overrun());
}

#[test]
fn the_sign_is_the_lowest_bit() {
    assert_eq!([0, 1, 2, 3, u64::MAX].map(signed), [0, i64::MIN, 1, -1, -i64::MAX]);
}

#[test]
fn abbreviations_expand_and_inner_blocks_are_skipped() {
    let defined = new().abbreviation(7, 5).encoding(1).variable(4, 5).encoding(2).variable(3, 5);
    let defined = defined.encoding(1).variable(0, 5).encoding(3).encoding(4);
    let used = defined.fixed(4, WIDTH).fixed(9, 4).variable(100, 3);
    let used = used.variable(2, 6).fixed(26, 6).fixed(63, 6);
    let records = decode(used.block(WIDTH, 9, new().record(1, &[])).record(2, &[1 << 40])).unwrap();
    let abbreviated = [9, 100, 0, b'A'.into(), b'_'.into()];
    assert_eq!(listed(&records), [(7, &abbreviated[..]), (2, &[1 << 40])]);
}

#[test]
fn a_block_inherits_abbreviations_and_a_blob_is_borrowed() {
    let shared = new().record(1, &[9]).abbreviation(5, 1).encoding(5);
    let user = new().fixed(4, WIDTH).variable(2, 6).align().fixed(0x6968, 16).align();
    let bytes = new().block(2, 0, shared).block(2, 9, user).bytes();
    let mut stream = Stream::new(&bytes);
    let first = stream.block_at(0).unwrap();
    stream.inherit(first).unwrap();
    let mut cursor = stream.enter(stream.block_at(first.end as usize / 8).unwrap());
    let mut records = Records::default();
    assert!(matches!(cursor.next(&mut records), Ok(Entry::Record)));
    assert_eq!(stream.blob(&mut records.last()), Ok(&b"hi"[..]));
    assert!(matches!(cursor.next(&mut records), Ok(Entry::End)));
}

#[test]
fn a_bad_entry_is_refused_at_its_offset() {
    let literals = (0..20).fold(new().abbreviation(1, 20), Writer::literal);
    for (inside, message) in [
        (new().fixed(3, WIDTH).variable(1, 6).variable(1 << 50, 6), "does not end"),
        (new().fixed(4, WIDTH), "no abbreviation"),
        (new().abbreviation(1, 1).encoding(1).variable(33, 5), "33 bits"),
        (new().abbreviation(1, 1).encoding(2).variable(1, 5), "1 bits"),
        (new().abbreviation(1, 1).encoding(3), "misplaced"),
        (new().abbreviation(1, 2).encoding(3).literal(0), "no encoding"),
        (new().fixed(0, 40), "before its stated length"),
        (literals, "may fix at most"),
    ] {
        let error = decode(inside).unwrap_err();
        assert!(error.message().contains(message), "{error}");
        assert_eq!(error.offset(), Some(8), "{error}");
    }
}

#[test]
fn a_type_cannot_contain_itself() {
    const ARRAY: u32 = 11;
    let records = decode(new().record(ARRAY, &[2, 0])).unwrap();
    let error = TypeTable::new(records, &mut Types::default()).err().unwrap();
    assert!(error.message().contains("may nest at most"), "{error}");
}

/// Why the last of some constants, which have the type `i32`, is refused.
fn refusal(constants: Writer) -> String {
    let mut types = Types::default();
    let table = TypeTable::new(Records::default(), &mut types).unwrap();
    let (bytes, mut values) = (new().block(2, 11, constants).bytes(), Values::default());
    let stream = Stream::new(&bytes);
    values.read(stream.enter(stream.block_at(0).unwrap()), &table).unwrap();
    let budget = &mut Budget::new(bytes.len());
    let mut decoder = Decoder { table: &table, types: &types, values: &[&values], budget };
    decoder.constant(u64::from(values.end()) - 1).unwrap_err().to_string()
}

#[test]
fn a_constant_cannot_contain_itself_or_double_at_each_level() {
    assert!(refusal(new().record(code::BINARY, &[0, 0, 0])).contains("may nest at most"));
    let double = |writer: Writer, last| writer.record(code::BINARY, &[0, last, last]);
    let doubling = (0..60).fold(new().record(code::INTEGER, &[2]), double);
    assert!(refusal(doubling).contains("may expand to at most"));
}
