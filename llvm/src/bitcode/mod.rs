//! The encoding of LLVM IR as bitcode, from LLVM 3.8 on.

mod attributes;
mod bits;
mod body;
mod budget;
mod call;
mod constants;
mod debug;
mod globals;
mod instructions;
mod layout;
mod metadata;
mod operators;
mod record;
mod stream;
#[cfg(test)]
mod tests;
mod types;
mod values;

use ptx_isel_runtime::ir::debug::{Entry, EntryId};
use ptx_isel_runtime::ir::{Bodies, BodyReader, GlobalId, Module, Pointers};
use ptx_isel_runtime::{InstructionSet, Result};
use ptx_isel_tables::Space;

pub use self::layout::is_bitcode;

use self::attributes::AttributeTable;
use self::budget::Budget;
use self::layout::{Layout, block};
use self::metadata::Index;
use self::record::text;
use self::types::TypeTable;
use self::values::Values;
use crate::ReadOptions;
use crate::translate::module::{self, Context};
use crate::translate::types::{Types, address_space};

const TOO_OLD: &str = "expected bitcode from LLVM 3.8 or later";

/// What records refer to by number, other than metadata.
struct Tables {
    types: TypeTable,
    attributes: AttributeTable,
    values: Values,
}

/// A module whose bodies are yet to be read.
pub struct Source<'a> {
    index: Index<'a>,
    types: Types,
    /// For each global that has a body, the number of that.
    body_numbers: Vec<Option<usize>>,
    scope_names: Vec<Vec<u8>>,
    stack_space: Space,
    context: Context<'a>,
}

/// What a module says of itself.
#[derive(Default)]
struct Header {
    has_string_table: bool,
    /// With its offset.
    triple: Option<(Vec<u8>, u32)>,
    inline_asm: Vec<u8>,
    /// The address space of an `alloca` that states none.
    stack_space: u64,
}

impl Header {
    fn new(layout: &Layout<'_>) -> Result<Header> {
        const VERSION: u32 = 1;
        const TRIPLE: u32 = 2;
        const DATA_LAYOUT: u32 = 3;
        const ASM: u32 = 4;
        let (mut header, mut version) = (Header::default(), 0);
        layout.records.iter().for_each(|record| match record.code {
            VERSION => version = record.get(0),
            TRIPLE => header.triple = Some((text(record.fields), record.offset())),
            DATA_LAYOUT => {
                let layout = text(record.fields);
                let layout = String::from_utf8_lossy(&layout);
                let space = layout.split('-').find_map(|part| part.strip_prefix('A')?.parse().ok());
                header.stack_space = space.unwrap_or(0);
            }
            ASM => header.inline_asm = text(record.fields),
            _ => {}
        });
        ensure!(version > 0, "{TOO_OLD}");
        ensure!(version <= 2, "expected version 1 or 2 of the bitcode format, found {version}");
        Ok(Header { has_string_table: version == 2, ..header })
    }
}

pub fn read<'a>(
    input: &'a [u8],
    isa: &InstructionSet<'a>,
    options: &ReadOptions,
) -> Result<(Module<'a>, Source<'a>)> {
    let layout = Layout::new(input).map_err(|error| error.at(0))?;
    let offset = layout.module.offset();
    read_module(layout, isa, options).map_err(|error| error.at(offset))
}

fn read_module<'a>(
    layout: Layout<'a>,
    isa: &InstructionSet<'a>,
    options: &ReadOptions,
) -> Result<(Module<'a>, Source<'a>)> {
    let Header { has_string_table, triple, inline_asm, stack_space } = Header::new(&layout)?;
    let driver = module::driver(triple.as_ref().map(|(text, at)| (&**text, *at)), options)?;

    let mut types = Types::new(Pointers { short: options.short_pointers });
    let mut budget = Budget::new(layout.module.bytes());
    let table = TypeTable::new(layout.records_of(block::TYPES)?, &mut types)?;
    let groups = layout.records_of(block::ATTRIBUTE_GROUPS)?;
    let attributes =
        AttributeTable::new(&groups, &layout.records_of(block::ATTRIBUTE_LISTS)?, &table)?;
    let (globals, values) = globals::list(&layout, has_string_table, &table, &mut budget)?;
    let tables = Tables { types: table, attributes, values };

    let mut numbers = 0..;
    let body_numbers = globals.iter().map(|global| global.has_body().then(|| numbers.next())?);
    let body_numbers: Vec<_> = body_numbers.collect();
    let (expected, found) = (numbers.start, layout.bodies.len());
    ensure!(expected == found, "expected {expected} function bodies, found {found}");
    let mut entities = Vec::with_capacity(globals.len());
    for global in globals {
        entities.push(global.decode(&tables, &types, &mut budget)?);
    }

    let scope_names = scope_names(&layout)?;
    let index = Index::new(layout, tables, &mut entities)?;
    let (module, context) = module::translate(entities, &types, &index, isa, options)?;
    let stack_space = address_space(stack_space);
    let source = Source { index, types, body_numbers, scope_names, stack_space, context };
    Ok((Module { driver, inline_asm, ..module }, source))
}

fn scope_names(layout: &Layout<'_>) -> Result<Vec<Vec<u8>>> {
    let names = layout.records_of(block::SCOPE_NAMES)?;
    Ok(match names.len() {
        // The two that there were before LLVM 5.
        0 => vec![b"singlethread".into(), Vec::new()],
        _ => names.iter().map(|name| text(name.fields)).collect(),
    })
}

impl Bodies for Source<'_> {
    fn reader(&self) -> Box<dyn BodyReader + '_> {
        Box::new(body::Reader::new(self))
    }

    fn size(&self, function: GlobalId) -> usize {
        const TEXT_PER_BYTE: usize = 4;
        let number = self.body_numbers[function.index()];
        number.map_or(0, |number| TEXT_PER_BYTE * self.index.body(number).bytes())
    }

    fn describe(&self, entry: EntryId) -> Result<Entry<'_>> {
        self.context.describe(entry, &self.index)
    }
}
