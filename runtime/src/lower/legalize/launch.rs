//! What a kernel's launch bounds say about the position of a thread and the size of its block.

use ptx_isel_tables::Op;

use super::Legalizer;
use crate::ir::{Build, Value};

impl Legalizer<'_> {
    /// `thread_index` or `block_size`, as a constant or with a bound if there is one.
    pub(super) fn bounded_by_launch(&mut self, value: Value) -> Option<Value> {
        let (inst, kernel) = (self.func[value], self.cx.decl.kernel.as_ref()?);
        let axis = self.func[self.func.arg(value, 0)].bits().filter(|_| self.cx.optimize)?;
        let is_exact = !kernel.required_threads.is_empty();
        let size = match &kernel.max_threads[..] {
            _ if is_exact => kernel.required_threads.get(axis as usize).copied().unwrap_or(1),
            [] => return None,
            // Only the product is a limit: the launch may share it out among the axes at will.
            extents => extents.iter().fold(1u32, |all, &extent| all.saturating_mul(extent)),
        };
        let largest = size.checked_sub((inst.op == Op::ThreadIndex).into()).filter(|_| size > 0)?;
        if largest == 0 || is_exact && inst.op == Op::BlockSize {
            return Some(self.int(inst.ty, largest.into()));
        }
        let read = self.reuse(value).unwrap_or_else(|| self.keep(value));
        Some(self.binary_int(Op::AtMost, read, largest.into()))
    }
}
