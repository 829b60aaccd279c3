//! The tables of attributes: groups, each for one place in a signature, and lists of groups.

use ptx_isel_runtime::Result;
use rustc_hash::FxHashMap;

use super::record::{Record, Records, lookup, unknown};
use super::types::{Signature, TypeTable};
use crate::translate::attributes::{Attributes, Settings, Switch, alignment};

const LIST: u32 = 2;

/// How an attribute is written.
mod shape {
    pub const SWITCH: u64 = 0;
    pub const NUMBER: u64 = 1;
    pub const STRING: u64 = 3;
    pub const STRING_WITH_VALUE: u64 = 4;
    pub const MISSING_TYPE: u64 = 5;
    pub const TYPE: u64 = 6;
    pub const RANGE: u64 = 7;
    pub const RANGES: u64 = 8;
}

const ALIGN: u64 = 1;
const BY_VALUE: u64 = 3;
const STACK_ALIGN: u64 = 25;

fn switch(key: u64) -> Option<Switch> {
    Some(match key {
        9 => Switch::NoAlias,
        17 => Switch::NoReturn,
        // `readnone` and `readonly`.
        20 | 21 => Switch::ReadOnly,
        24 => Switch::SignExtend,
        34 => Switch::ZeroExtend,
        14 => Switch::NoInline,
        37 => Switch::NoOptimize,
        43 => Switch::Convergent,
        _ => return None,
    })
}

/// Parameters count from 1.
const RESULT: u32 = 0;
const FUNCTION: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Group {
    place: u32,
    attributes: Attributes,
    /// Before LLVM 9, `byval` took its type from the pointer.
    copies_pointee: bool,
    /// In [`AttributeTable::settings`].
    settings: usize,
}

/// The attributes of a function or a call.
#[derive(Default)]
pub struct List {
    pub function: Attributes,
    pub result: Attributes,
    settings: usize,
    /// In order of place.
    params: Vec<Group>,
}

pub struct AttributeTable {
    /// The first is empty.
    lists: Vec<List>,
    /// The first is empty.
    settings: Vec<Settings<'static>>,
}

impl AttributeTable {
    pub fn new(groups: &Records, lists: &Records, types: &TypeTable) -> Result<Self> {
        let mut table = AttributeTable { lists: vec![List::default()], settings: vec![Vec::new()] };
        let mut by_number = FxHashMap::default();
        groups.try_for_each(|mut record| {
            by_number.insert(record.field()?, table.group(record, types)?);
            Ok(())
        })?;
        lists.try_for_each(|record| {
            ensure!(record.code == LIST, "expected a list of attribute groups");
            let mut list = List::default();
            for &number in record.fields {
                let group = by_number.get(&number);
                let group = *group.ok_or_else(|| unknown("attribute group", number))?;
                match group.place {
                    FUNCTION => (list.function, list.settings) = (group.attributes, group.settings),
                    RESULT => list.result = group.attributes,
                    _ => list.params.push(group),
                }
            }
            list.params.sort_by_key(|group| group.place);
            table.lists.push(list);
            Ok(())
        })?;
        Ok(table)
    }

    fn group(&mut self, mut record: Record<'_>, types: &TypeTable) -> Result<Group> {
        let place = record.field()? as u32;
        let mut group = Group { place, settings: self.settings.len(), ..Group::default() };
        let (attributes, mut settings) = (&mut group.attributes, Settings::new());
        while let Some(shape) = record.optional() {
            if let shape::STRING | shape::STRING_WITH_VALUE = shape {
                let key = record.terminated_text()?;
                let value = (shape != shape::STRING).then(|| record.terminated_text());
                let value = value.transpose()?.unwrap_or_default();
                attributes.set_string(key.into(), value.into(), &mut settings);
                continue;
            }
            match (shape, record.field()?) {
                (shape::SWITCH | shape::MISSING_TYPE, BY_VALUE) => group.copies_pointee = true,
                (shape::SWITCH, key) if let Some(switch) = switch(key) => attributes.set(switch),
                (shape::SWITCH | shape::MISSING_TYPE, _) => {}
                (shape::NUMBER, ALIGN) => attributes.align = Some(alignment(record.field()?)?),
                (shape::NUMBER, STACK_ALIGN) => {
                    attributes.stack_align = Some(alignment(record.field()?)?);
                }
                (shape::TYPE, BY_VALUE) => attributes.by_value = Some(types.get(record.field()?)?),
                (shape::NUMBER | shape::TYPE, _) => record.field().map(drop)?,
                (shape::RANGE, _) => match record.field()? {
                    ..=64 => {
                        let [start, end] = record.array()?.map(super::record::signed);
                        attributes.set_range(start, end);
                    }
                    bits => record.skip_range(bits)?,
                },
                (shape::RANGES, _) => {
                    let [count, bits] = record.array()?;
                    (0..count).try_for_each(|_| record.skip_range(bits))?;
                }
                _ => bail!("an attribute has the unknown encoding {shape}"),
            }
        }
        self.settings.push(settings);
        Ok(group)
    }

    #[inline]
    pub fn list(&self, number: u64) -> Result<&List> {
        lookup(&self.lists, number, "attribute list")
    }

    pub fn settings(&self, list: &List) -> &Settings<'static> {
        &self.settings[list.settings]
    }
}

impl List {
    /// The attributes of a parameter or an argument, counting from 0.
    #[inline]
    pub fn param(
        &self,
        at: usize,
        signature: Signature<'_>,
        types: &TypeTable,
    ) -> Result<Attributes> {
        let Ok(found) = self.params.binary_search_by_key(&(at + 1), |group| group.place as usize)
        else {
            return Ok(Attributes::default());
        };
        let Group { mut attributes, copies_pointee, .. } = self.params[found];
        if copies_pointee {
            let Some(&pointer) = signature.params.get(at) else {
                bail!("expected `byval` on a variadic argument to name its type");
            };
            attributes.by_value = Some(types.pointee(pointer)?);
        }
        Ok(attributes)
    }
}
