//! The contents of a section: bytes, some of which stand for what only `ptxas` knows.

use smallvec::SmallVec;

use crate::ir::GlobalId;
use crate::print::names::{LocalName, Names};
use crate::print::text::put;

#[derive(Clone, Copy)]
pub enum Symbol {
    Global(GlobalId),
    Local(LocalName),
    /// The offset of this module's part of a section.
    Section(&'static str),
}

impl Symbol {
    fn width(self) -> usize {
        if let Symbol::Section(_) = self { 4 } else { 8 }
    }
}

#[derive(Default)]
pub struct Bytes {
    /// Most entries fit in place.
    pub data: SmallVec<[u8; 32]>,
    /// In order of offset.
    symbols: Vec<(usize, Symbol)>,
}

impl Bytes {
    pub fn byte(&mut self, byte: u8) {
        self.data.push(byte);
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.data.extend_from_slice(bytes);
    }

    /// Unsigned LEB128.
    pub fn unsigned(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.byte(number as u8 | 0x80);
            number >>= 7;
        }
        self.byte(number as u8);
    }

    /// Signed LEB128.
    pub fn signed(&mut self, mut number: i64) {
        while !(-0x40..0x40).contains(&number) {
            self.byte(number as u8 | 0x80);
            number >>= 7;
        }
        self.byte(number as u8 & 0x7f);
    }

    /// A zero would end the string early, and what follows would be read as more entries.
    pub fn string(&mut self, text: &[u8]) {
        let start = self.data.len();
        self.data.reserve(text.len() + 1);
        self.extend(text);
        if text.contains(&0) {
            self.data[start..].iter_mut().filter(|byte| **byte == 0).for_each(|byte| *byte = b'?');
        }
        self.byte(0);
    }

    pub fn symbol(&mut self, symbol: Symbol) {
        // Few entries have more than one.
        self.symbols.reserve_exact(usize::from(self.symbols.is_empty()));
        self.symbols.push((self.data.len(), symbol));
        self.extend(&[0; 8][..symbol.width()]);
    }

    pub fn append(&mut self, other: &Bytes) {
        let start = self.data.len();
        self.extend(&other.data);
        self.symbols.extend(other.symbols.iter().map(|&(at, symbol)| (start + at, symbol)));
    }

    pub fn print(&self, names: &Names<'_>, out: &mut Vec<u8>) {
        let mut done = 0;
        for &(at, symbol) in &self.symbols {
            numbers(&self.data[done..at], out);
            match symbol {
                Symbol::Global(id) => put!(out, ".b64 ", names.of(id), "\n"),
                Symbol::Local(name) => put!(out, ".b64 ", name, "\n"),
                Symbol::Section(name) => put!(out, ".b32 ", name, "\n"),
            }
            done = at + symbol.width();
        }
        numbers(&self.data[done..], out);
    }
}

/// Each byte in decimal with a comma after it, and the length of that.
static DECIMAL: [([u8; 4], u8); 256] = {
    let (mut table, mut byte) = ([([0; 4], 0); 256], 0);
    while byte < 256 {
        let [a, b, c] =
            [b'0' + (byte / 100) as u8, b'0' + (byte / 10 % 10) as u8, b'0' + (byte % 10) as u8];
        table[byte] = match byte {
            0..10 => ([c, b',', 0, 0], 2),
            10..100 => ([b, c, b',', 0], 3),
            _ => ([a, b, c, b','], 4),
        };
        byte += 1;
    }
    table
};

fn numbers(bytes: &[u8], out: &mut Vec<u8>) {
    const PER_LINE: usize = 32;
    for line in bytes.chunks(PER_LINE) {
        let (mut text, mut end) = ([0; PER_LINE * 4], 0);
        for &byte in line {
            let (digits, length) = DECIMAL[usize::from(byte)];
            text[end..end + 4].copy_from_slice(&digits);
            end += usize::from(length);
        }
        put!(out, ".b8 ", &text[..end - 1], "\n");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_strings_and_symbols_are_printed_in_order() {
        let (mut bytes, mut out) = (Bytes::default(), Vec::new());
        bytes.unsigned(624_485);
        bytes.signed(-65);
        bytes.signed(64);
        bytes.symbol(Symbol::Section(".debug_line"));
        bytes.string(b"a\0\"");
        bytes.print(&Names::new(&Default::default()), &mut out);
        let expected = ".b8 229,142,38,191,127,192,0\n.b32 .debug_line\n.b8 97,63,34,0\n";
        assert_eq!(String::from_utf8_lossy(&out), expected);
    }
}
