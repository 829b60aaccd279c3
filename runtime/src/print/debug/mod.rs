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
use super::names::LocalName;
use super::text::{Quoted, put};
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

/// Labels are unique in the module, as the sections refer to them.
fn code_label(function: GlobalId, number: u32) -> LocalName {
    LocalName { kind: "at", number, function: Some(function) }
}

fn name_label(function: GlobalId, number: u32) -> LocalName {
    LocalName { kind: "name", number, function: Some(function) }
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
    sections::inlined_names(unit.names, bodies, chunks, out)?;
    if let Some(root) = unit.module.debug.unit.filter(|_| has_dwarf(unit.module)) {
        sections::dwarf(tree::build(unit, bodies, root, chunks)?, unit.names, out)?;
    }
    Ok(())
}
