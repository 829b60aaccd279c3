//! The names of globals in PTX, which allows fewer characters than LLVM.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::text::{Text, put};
use crate::ir::debug::Detail;
use crate::ir::{GlobalId, GlobalKind, Linkage, Module};

/// A function's own labels and variables begin with this, so a global that did would be hidden.
pub const LOCAL_PREFIX: &str = "$L_";

/// Names that `ptxas` reads as something else.
const RESERVED: [&[u8]; 4] = [b"_", b"WARP_SZ", b"function_name", b"inlined_at"];

/// The name of a parameter, a stack slot, or a label for debug information.
#[derive(Clone, Copy)]
pub struct LocalName {
    pub kind: &'static str,
    pub number: u32,
    /// `ptxas` looks the names in DWARF up across the whole module, so those name their function.
    pub function: Option<GlobalId>,
}

impl LocalName {
    #[inline]
    pub fn param(module: &Module<'_>, function: GlobalId, number: u32) -> LocalName {
        let function = (module.debug.detail == Detail::Full).then_some(function);
        LocalName { kind: "param", number, function }
    }

    #[inline]
    pub fn stack(module: &Module<'_>, function: GlobalId, number: u32) -> LocalName {
        LocalName { kind: "stack", ..LocalName::param(module, function, number) }
    }
}

impl Text for LocalName {
    #[inline(always)]
    fn append_to(self, out: &mut Vec<u8>) {
        put!(out, LOCAL_PREFIX, self.kind, self.number);
        if let Some(function) = self.function {
            put!(out, "_", function.0);
        }
    }
}

pub struct Names<'a>(Vec<Cow<'a, [u8]>>);

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

/// Whether PTX can have a name as it is.
pub fn is_valid_name(name: &[u8]) -> bool {
    // Folding rather than stopping early lets the compiler test many bytes at once.
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().fold(true, |valid, &byte| valid & is_name_byte(byte))
        && name != b"$"
        && !name.starts_with(LOCAL_PREFIX.as_bytes())
        && !RESERVED.contains(&name)
}

impl<'a> Names<'a> {
    /// A valid name stays. Another is respelt as llc respells it, with a number added if that is
    /// taken.
    pub fn new(module: &'a Module<'_>) -> Names<'a> {
        let mut names: Vec<_> =
            module.globals.iter().map(|global| Cow::Borrowed(&*global.name)).collect();
        let is_printed = |&at: &usize| !matches!(module.globals[at].kind, GlobalKind::Ignored);
        let (mut valid, mut invalid): (Vec<_>, Vec<_>) =
            (0..names.len()).filter(is_printed).partition(|&at| is_valid_name(&names[at]));
        if invalid.is_empty() && !module.globals.iter().any(|global| global.is_linked) {
            return Names(names);
        }
        // Linking can bring internal globals of one name together. The exported one keeps it.
        valid.sort_by_key(|&at| module.globals[at].linkage == Linkage::Internal);
        let mut taken = FxHashSet::default();
        invalid.extend(valid.into_iter().filter(|&at| !taken.insert(names[at].clone())));
        let mut last_number = FxHashMap::<Vec<u8>, u32>::default();
        for at in invalid {
            let stem = respell(&names[at]);
            let number = last_number.entry(stem.clone()).or_default();
            names[at] = Cow::Owned(stem.clone());
            while !taken.insert(names[at].clone()) {
                *number += 1;
                names[at] = Cow::Owned([&stem[..], format!("_{number}").as_bytes()].concat());
            }
        }
        Names(names)
    }

    #[inline]
    pub fn of(&self, id: GlobalId) -> &[u8] {
        &self.0[id.index()]
    }
}

fn respell(name: &[u8]) -> Vec<u8> {
    if name.is_empty() {
        return b"__unnamed_1".to_vec();
    }
    let mut spelt = Vec::new();
    for &byte in name {
        match byte {
            _ if is_name_byte(byte) => spelt.push(byte),
            b'.' => spelt.extend(b"_$_"),
            // Modules must agree on a shared name, so different characters stay different.
            _ => spelt.extend(format!("_${byte:02X}").bytes()),
        }
    }
    if is_valid_name(&spelt) { spelt } else { [b"_$_", &spelt[..]].concat() }
}
