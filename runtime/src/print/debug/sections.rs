//! Encodes entries as DWARF 2, the version that `ptxas` reads.
//!
//! Every offset is computed here. So the sections need neither labels of their own, which came
//! with PTX 7.0, nor differences of labels, which came with 7.5.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bytes::{Bytes, Symbol};
use super::name_label;
use crate::ir::Bodies;
use crate::ir::debug::{EntryId, Field, at};
use crate::print::Chunk;
use crate::print::names::{LocalName, Names};
use crate::print::text::put;
use crate::{Error, Result};

/// The index of the compile unit.
pub const ROOT: usize = 0;

#[derive(Clone, Copy)]
enum Form {
    Address = 0x01,
    Data2 = 0x05,
    Data4 = 0x06,
    Data8 = 0x07,
    String = 0x08,
    Block = 0x0a,
    Data1 = 0x0b,
    Flag = 0x0c,
    Signed = 0x0d,
    Reference = 0x13,
}

/// A name and a [`Form`].
type Attribute = [u16; 2];

/// An entry whose attributes are encoded, but for the offsets of other entries.
#[derive(Default)]
pub struct Die {
    pub tag: u16,
    pub parent: usize,
    pub position: Option<u32>,
    /// Whether it has been given addresses, or been marked as abstract.
    pub is_claimed: bool,
    shape: SmallVec<[Attribute; 8]>,
    bytes: Bytes,
    /// An offset in `bytes`, and the entry whose offset goes there.
    references: SmallVec<[(u32, u32); 2]>,
}

impl Die {
    pub fn new(tag: u16, parent: usize) -> Die {
        Die { tag, parent, ..Die::default() }
    }

    pub fn memory(&self) -> usize {
        size_of::<Die>() + self.bytes.data.len()
    }

    fn attribute(&mut self, name: u16, form: Form) -> &mut Bytes {
        self.shape.push([name, form as u16]);
        &mut self.bytes
    }

    pub fn flag(&mut self, name: u16) {
        self.attribute(name, Form::Flag).byte(1);
    }

    pub fn unsigned(&mut self, name: u16, number: u64) {
        let (form, width) = match number {
            ..=0xff => (Form::Data1, 1),
            0x100..=0xffff => (Form::Data2, 2),
            0x1_0000..=0xffff_ffff => (Form::Data4, 4),
            _ => (Form::Data8, 8),
        };
        self.attribute(name, form).extend(&number.to_le_bytes()[..width]);
    }

    pub fn signed(&mut self, name: u16, number: i64) {
        self.attribute(name, Form::Signed).signed(number);
    }

    pub fn string(&mut self, name: u16, text: &[u8]) {
        self.attribute(name, Form::String).string(text);
    }

    pub fn reference(&mut self, name: u16, die: usize) {
        self.references.push((self.bytes.data.len() as u32, die as u32));
        self.attribute(name, Form::Reference).extend(&[0; 4]);
    }

    /// An expression or a constant, which is never longer than a few operands.
    pub fn block(&mut self, name: u16, write: impl FnOnce(&mut Bytes)) {
        let start = self.bytes.data.len();
        self.attribute(name, Form::Block).byte(0);
        write(&mut self.bytes);
        self.bytes.data[start] = (self.bytes.data.len() - start - 1) as u8;
    }

    pub fn address(&mut self, name: u16, label: LocalName) {
        self.attribute(name, Form::Address).symbol(Symbol::Local(label));
    }

    pub fn section(&mut self, name: u16, section: &'static str) {
        self.attribute(name, Form::Data4).symbol(Symbol::Section(section));
    }
}

pub fn dwarf(dies: Vec<Die>, names: &Names<'_>, out: &mut Vec<u8>) -> Result<()> {
    let mut abbreviations = Abbreviations::default();
    let info = info(&dies, &mut abbreviations)?;
    abbreviations.table.byte(0);
    out.reserve(info.data.len() * 6);
    for (name, bytes) in [("abbrev", abbreviations.table), ("info", info)] {
        put!(out, ".section .debug_", name, " {\n");
        bytes.print(names, out);
        put!(out, "}\n");
    }
    Ok(())
}

fn info<'a>(dies: &'a [Die], abbreviations: &mut Abbreviations<'a>) -> Result<Bytes> {
    const VERSION: u16 = 2;
    const ADDRESS_SIZE: u8 = 8;
    let mut info = Bytes::default();
    info.data.reserve(dies.iter().map(|die| die.bytes.data.len() + 2).sum());
    info.extend(&[0; 4]);
    info.extend(&VERSION.to_le_bytes());
    info.symbol(Symbol::Section(".debug_abbrev"));
    info.byte(ADDRESS_SIZE);

    let (first_child, next_sibling) = link(dies);
    let (mut offsets, mut references) = (vec![0; dies.len()], Vec::new());
    // What comes next at each depth. `None` ends a list of children.
    let mut stack = vec![Some(ROOT)];
    while let Some(next) = stack.pop() {
        let Some(index) = next else {
            info.byte(0);
            continue;
        };
        let (die, child) = (&dies[index], first_child[index]);
        offsets[index] = info.data.len() as u32;
        info.unsigned(abbreviations.code(die.tag, child.is_some(), &die.shape));
        let start = info.data.len();
        references.extend(die.references.iter().map(|&(at, to)| (start + at as usize, to)));
        info.append(&die.bytes);
        stack.extend((index != ROOT).then_some(next_sibling[index]));
        stack.extend(child.map(Some));
    }
    if offsets.contains(&0) {
        return Err(Error::new("some debug information is nested in itself").at(0));
    }
    let length = info.data.len() as u32 - 4;
    let words = references.into_iter().map(|(at, to)| (at, offsets[to as usize]));
    for (at, word) in words.chain([(0, length)]) {
        info.data[at..at + 4].copy_from_slice(&word.to_le_bytes());
    }
    Ok(info)
}

/// The first child and the next sibling of each entry.
fn link(dies: &[Die]) -> (Vec<Option<usize>>, Vec<Option<usize>>) {
    let mut order: Vec<_> = (ROOT + 1..dies.len()).collect();
    order.sort_by_key(|&index| dies[index].position.unwrap_or(u32::MAX));
    let (mut first_child, mut next_sibling) = (vec![None; dies.len()], vec![None; dies.len()]);
    for index in order.into_iter().rev() {
        next_sibling[index] = first_child[dies[index].parent].replace(index);
    }
    (first_child, next_sibling)
}

#[derive(Default)]
struct Abbreviations<'a> {
    codes: FxHashMap<(u16, bool, &'a [Attribute]), u64>,
    table: Bytes,
}

impl<'a> Abbreviations<'a> {
    fn code(&mut self, tag: u16, has_children: bool, shape: &'a [Attribute]) -> u64 {
        let (code, table) = (self.codes.len() as u64 + 1, &mut self.table);
        *self.codes.entry((tag, has_children, shape)).or_insert_with_key(|(_, _, shape)| {
            let pairs = shape.as_flattened().iter().map(|&number| number.into());
            for number in [code, tag.into(), has_children.into()].into_iter().chain(pairs) {
                table.unsigned(number);
            }
            table.extend(&[0, 0]);
            code
        })
    }
}

/// Prints the names of the inlined functions that `.loc` directives refer to, each once.
pub fn inlined_names(
    names: &Names<'_>,
    bodies: &dyn Bodies,
    chunks: &[Chunk],
    out: &mut Vec<u8>,
) -> Result<()> {
    let (mut groups, mut numbers) = (Vec::<(EntryId, Vec<LocalName>)>::new(), FxHashMap::default());
    for chunk in chunks {
        for (number, &entry) in (0..).zip(&chunk.debug.inlined) {
            let group = *numbers.entry(entry).or_insert_with(|| {
                groups.push((entry, Vec::new()));
                groups.len() - 1
            });
            groups[group].1.push(name_label(chunk.id, number));
        }
    }
    if groups.is_empty() {
        return Ok(());
    }
    put!(out, ".section .debug_str {\n");
    for (entry, labels) in groups {
        labels.into_iter().for_each(|label| put!(out, label, ":\n"));
        let fields = bodies.describe(entry)?.fields;
        let text = |wanted| {
            fields.iter().find_map(|(name, field)| match field {
                Field::Text(text) if *name == wanted => Some(&text[..]),
                _ => None,
            })
        };
        let mut name = Bytes::default();
        name.string(text(at::LINKAGE_NAME).or(text(at::NAME)).unwrap_or_default());
        name.print(names, out);
    }
    put!(out, "}\n");
    Ok(())
}
