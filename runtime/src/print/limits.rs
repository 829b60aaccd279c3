//! Refuses a kernel whose variables `ptxas` would have no room for.

use ptx_isel_tables::{Space, Suffix};

use super::Chunk;
use crate::context::Unit;
use crate::ir::Linkage;
use crate::{Error, Result};

const MAX_CONST_BYTES: u64 = 64 << 10;
/// Processors with a suffix allow more, each its own amount.
const MAX_SHARED_BYTES: u64 = 48 << 10;

/// Counts only the variables that the kernel names itself, which certainly take room.
pub fn check_memory(unit: &Unit<'_>, chunk: &Chunk) -> Result<()> {
    let module = unit.module;
    if module.function(chunk.id).is_none_or(|function| function.kernel.is_none()) {
        return Ok(());
    }
    let mut used = chunk.globals.clone();
    used.sort_unstable();
    used.dedup();
    used.retain(|&id| module.global(id).linkage != Linkage::Extern);
    let limits = [
        (Space::Const, MAX_CONST_BYTES, "move some of it to global memory"),
        (
            Space::Shared,
            MAX_SHARED_BYTES,
            "declare the array `external`, and size it at the launch",
        ),
    ];
    for (space, limit, help) in limits {
        let variables = used.iter().filter_map(|&id| module.variable(id));
        let sizes = variables.filter(|it| it.space == space).map(|it| it.layout.size);
        let size = sizes.fold(0, u64::saturating_add);
        if size > limit && (space != Space::Shared || unit.target.sm.suffix() == Suffix::None) {
            let name = space.name();
            let message =
                format!("this kernel uses {size} bytes of {name} memory; the limit is {limit}");
            return Err(Error::new(message).with_help(help).at(module.global(chunk.id).offset));
        }
    }
    Ok(())
}
