//! Debug information: `.loc` among a function's instructions, and `.file` and the DWARF sections
//! after the last function.
//!
//! `ptxas` builds the line table and the frame descriptions. It also reads `.debug_info`, to
//! replace the labels and variables that it names by addresses.

mod bytes;
mod lines;
mod places;
mod sections;
mod tree;

pub use lines::Lines;
pub(super) use places::variables;

use super::Chunk;
use super::names::LOCAL_PREFIX;
use super::text::{Quoted, Text, put};
use crate::Result;
use crate::context::Unit;
use crate::ir::debug::{Detail, EntryId};
use crate::ir::{Bodies, GlobalId, Location, Module};

/// What the end of the module needs to know about one function.
#[derive(Default)]
pub struct Summary {
    /// The inlined functions that the text names, by the numbers of their labels.
    inlined: Vec<EntryId>,
    /// As in the function; empty unless it is described in DWARF.
    scopes: Vec<Extent>,
    pub variables: Vec<places::Variable>,
}

/// A scope and its code.
struct Extent {
    entry: EntryId,
    parent: u32,
    call: Option<Location>,
    /// The numbers of the labels before its first instruction and after its last. A list of ranges
    /// would be exact, but for sm_90 `ptxas` writes wrong addresses into `.debug_ranges`.
    labels: Option<[u32; 2]>,
}

/// A label that is unique in the module: its kind, its function and its number.
#[derive(Clone, Copy)]
struct Label(&'static str, GlobalId, u32);

impl Label {
    fn code(function: GlobalId, number: u32) -> Label {
        Label("at", function, number)
    }

    fn name(function: GlobalId, number: u32) -> Label {
        Label("name", function, number)
    }
}

impl Text for Label {
    fn append_to(self, out: &mut Vec<u8>) {
        put!(out, LOCAL_PREFIX, self.0, self.2, "_", self.1.0);
    }
}

/// What follows the name of a function's parameter or stack slot. `ptxas` looks the names in DWARF
/// up across the whole module, so there they must differ from function to function.
#[derive(Clone, Copy)]
pub struct Suffix(Option<GlobalId>);

impl Suffix {
    pub fn new(module: &Module<'_>, function: GlobalId) -> Suffix {
        Suffix((module.debug.detail == Detail::Full).then_some(function))
    }
}

impl Text for Suffix {
    #[inline]
    fn append_to(self, out: &mut Vec<u8>) {
        if let Some(function) = self.0 {
            put!(out, "_", function.0);
        }
    }
}

pub fn has_dwarf(module: &Module<'_>) -> bool {
    module.debug.detail == Detail::Full
}

/// Prints all that follows the last function.
pub fn tail(
    unit: &Unit<'_>,
    bodies: &dyn Bodies,
    chunks: &[Chunk],
    out: &mut Vec<u8>,
) -> Result<()> {
    // Unused files stay, as `ptxas` closes up gaps in the list but does not renumber their uses.
    for (index, file) in unit.module.files.iter().enumerate() {
        put!(out, ".file ", index + 1, " ", Quoted(&file.path()), "\n");
    }
    sections::names(bodies, chunks, out)?;
    if let Some(root) = unit.module.debug.unit.filter(|_| has_dwarf(unit.module)) {
        sections::dwarf(tree::build(unit, bodies, root, chunks)?, out)?;
    }
    Ok(())
}
