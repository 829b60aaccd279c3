//! The records of variables, functions and aliases, and their names.

use ptx_isel_runtime::ir::{GlobalId, Linkage, Role};
use ptx_isel_runtime::{Error, Result};
use ptx_isel_tables::Space;
use rustc_hash::FxHashSet;

use super::Tables;
use super::budget::Budget;
use super::constants::Decoder;
use super::layout::{Layout, block};
use super::record::{Record, index, optional_alignment, text, unknown};
use super::stream::slice;
use super::types::TypeTable;
use super::values::{Slot, Values};
use crate::translate::attributes::{Formal, PTX_KERNEL, Prototype};
use crate::translate::module::{Data, Definition, Entity};
use crate::translate::types::{Ty, Types, address_space};
use crate::translate::{Text, show};

const VARIABLE: u32 = 7;
const FUNCTION: u32 = 8;
const ALIAS: u32 = 14;
const INDIRECT_FUNCTION: u32 = 18;

/// A global whose record is yet to be decoded, as it may name constants that come later.
pub struct Global<'r, 'a> {
    name: Text<'a>,
    /// What follows the name.
    record: Record<'r>,
    /// Its number as a value.
    number: usize,
}

impl Global<'_, '_> {
    fn space(&self) -> Space {
        address_space(match self.record.code {
            VARIABLE => self.record.get(1) >> 2,
            FUNCTION => self.record.get(16),
            _ => self.record.get(1),
        })
    }

    pub fn has_body(&self) -> bool {
        self.record.code == FUNCTION && self.record.get(2) == 0
    }
}

/// Lists the globals in the order that LLVM's text has, and numbers the module's values.
pub fn list<'r, 'a>(
    layout: &'r Layout<'a>,
    has_string_table: bool,
    table: &TypeTable,
    budget: &mut Budget,
) -> Result<(Vec<Global<'r, 'a>>, Values)> {
    let mut globals = Vec::with_capacity(layout.records.len());
    layout.records.try_for_each(|mut record| {
        ensure!(record.code != INDIRECT_FUNCTION, "PTX has no indirect functions");
        if let VARIABLE | FUNCTION | ALIAS = record.code {
            let name = if has_string_table { name(layout, &mut record)? } else { &[] };
            budget.spend_text(name.len())?;
            globals.push(Global { name: name.into(), record, number: globals.len() });
        }
        Ok(())
    })?;
    if !has_string_table {
        name_by_number(layout, &mut globals)?;
    }
    check_names(&globals)?;

    globals.sort_by_key(|global| (global.record.code == FUNCTION, global.record.code == ALIAS));
    let mut values = Values { slots: vec![Slot::Vacant; globals.len()], ..Values::default() };
    for (id, global) in (0..).map(GlobalId).zip(&globals) {
        values.slots[global.number] = Slot::Global(Ty::pointer(global.space()), id);
    }
    if let Some(constants) = layout.find(block::CONSTANTS) {
        values.read(layout.stream.enter(constants), table)?;
    }
    Ok((globals, values))
}

fn name<'a>(layout: &Layout<'a>, record: &mut Record<'_>) -> Result<&'a [u8]> {
    let Some(table) = layout.string_table else {
        let error = Error::new("the bitcode is cut short: expected a string table");
        return Err(error.at(layout.module.end / 8));
    };
    let [offset, length] = record.array()?;
    slice(table, offset, length).ok_or_else(|| Error::new("a name is not in the string table"))
}

/// Before LLVM 5, a block of the module had the names.
fn name_by_number(layout: &Layout<'_>, globals: &mut [Global<'_, '_>]) -> Result<()> {
    const NAME_AFTER_OFFSET: u32 = 3;
    let Some(names) = layout.find(block::VALUE_NAMES) else { return Ok(()) };
    let (mut cursor, mut records) = (layout.stream.enter(names), Default::default());
    while cursor.next_record(&mut records)? {
        let record = records.last();
        let (number, start) = (record.get(0), 1 + usize::from(record.code == NAME_AFTER_OFFSET));
        let global = globals.get_mut(index(number));
        let global = global.ok_or_else(|| unknown("global", number).at(record.offset()))?;
        global.name = text(record.fields.get(start..).unwrap_or_default()).into();
        records.clear();
    }
    Ok(())
}

fn check_names(globals: &[Global<'_, '_>]) -> Result<()> {
    let mut seen = FxHashSet::with_capacity_and_hasher(globals.len(), Default::default());
    match globals.iter().find(|global| !global.name.is_empty() && !seen.insert(&*global.name)) {
        Some(Global { name, record, .. }) => {
            Err(Error::new(format!("`@{}` is defined twice", show(name))).at(record.offset()))
        }
        None => Ok(()),
    }
}

fn linkage(number: u64) -> Result<Linkage> {
    Ok(match number {
        // `external`, `appending`, `extern_weak` and their forerunners.
        0 | 2 | 5..=7 | 15 => Linkage::Visible,
        // `internal`, `private` and its forerunners.
        3 | 9 | 13 | 14 => Linkage::Internal,
        // `weak` and `linkonce`, with and without `_odr`, in two generations.
        1 | 4 | 10 | 11 | 16..=19 => Linkage::Weak,
        8 => Linkage::Common,
        12 => Linkage::Extern,
        _ => return Err(unknown("linkage", number)),
    })
}

impl<'a> Global<'_, 'a> {
    pub fn decode(self, tables: &Tables, types: &Types, budget: &mut Budget) -> Result<Entity<'a>> {
        let (record, offset, space) = (self.record, self.record.offset(), self.space());
        let mut decoder =
            Decoder { table: &tables.types, types, values: &[&tables.values], budget };
        let definition = match record.code {
            VARIABLE => variable(record, &mut decoder),
            FUNCTION => prototype(record, tables, decoder.budget)
                .map(|prototype| Definition::Function { prototype, has_body: self.has_body() }),
            _ => decoder.constant(record.get(2)).map(Definition::Alias),
        };
        let definition = definition.map_err(|error| error.at(offset))?;
        let linkage = linkage(record.get(3)).map_err(|error| error.at(offset))?;
        Ok(Entity { name: self.name, offset, linkage, space, definition })
    }
}

fn variable(mut record: Record<'_>, decoder: &mut Decoder<'_>) -> Result<Definition<'static>> {
    let is_thread_local = record.get(7) != 0;
    let [ty, flags, initializer, _linkage, align] = record.array()?;
    ensure!(flags & 2 != 0, "{}", super::TOO_OLD);
    let ty = decoder.table.get(ty)?;
    let initializer =
        initializer.checked_sub(1).map(|value| decoder.constant(value)).transpose()?;
    if let Some(initializer) = &initializer {
        decoder.types.expect(initializer.ty, ty)?;
    }
    Ok(Definition::Variable(Data {
        ty,
        align: optional_alignment(align)?,
        is_constant: flags & 1 != 0,
        is_thread_local,
        role: Role::Data,
        initializer,
        descriptions: Vec::new(),
    }))
}

fn prototype(
    mut record: Record<'_>,
    tables: &Tables,
    budget: &mut Budget,
) -> Result<Prototype<'static>> {
    let [ty, convention, _is_declaration, _linkage, list] = record.array()?;
    let (signature, list) = (tables.types.signature(ty)?, tables.attributes.list(list)?);
    let settings = tables.attributes.settings(list);
    budget.spend(signature.params.len())?;
    settings.iter().try_for_each(|(key, value)| budget.spend_text(key.len() + value.len()))?;
    let mut params = Vec::with_capacity(signature.params.len());
    for (at, &ty) in signature.params.iter().enumerate() {
        let attributes = list.param(at, signature, &tables.types)?;
        params.push(Formal { ty: tables.types.get(ty)?, attributes });
    }
    Ok(Prototype {
        result: Formal { ty: signature.result, attributes: list.result },
        params,
        variadic: signature.variadic,
        is_kernel: convention == PTX_KERNEL,
        attributes: list.function,
        settings: settings.clone(),
    })
}
