//! Address-space inference: an access that names its state space is cheaper than a generic one.
//!
//! An analysis finds the generic addresses that always point into one space. The rewrite then
//! moves each conversion to generic down past additions, selections and block parameters, until
//! it meets an access, which absorbs it.

mod analysis;
mod narrow;

use ptx_isel_tables::layout::ArgType;
use ptx_isel_tables::{Attr, Op, Space};
use smallvec::SmallVec;

use crate::IntrinsicId;
use crate::context::Context;
use crate::ir::{Function, Value};

pub fn infer_spaces(cx: Context<'_>, func: &mut Function) {
    // In a device function, every specific address comes from a conversion or from a symbol.
    let is_relevant = |&value: &Value| {
        matches!(func[value].op, Op::ToGeneric | Op::LifetimeStart | Op::LifetimeEnd)
            || func[value].op == Op::Load && func[value].attrs.space() == Space::Global
    };
    if !cx.is_kernel() && !func.code.iter().any(is_relevant) {
        return;
    }
    narrow::narrow(cx, func, analysis::analyze(cx, func));
}

/// The operands of an access that are addresses, with the attribute that names the space of each.
#[inline(always)]
fn addresses(cx: Context<'_>, func: &Function, value: Value) -> SmallVec<[(usize, Attr); 2]> {
    let both = [(0, Attr::Space), (1, Attr::SourceSpace)];
    match func[value].op {
        Op::Load | Op::Store | Op::AtomicRmw | Op::CmpXchg | Op::Memset => {
            SmallVec::from_buf_and_len(both, 1)
        }
        Op::Memcpy | Op::Memmove => SmallVec::from_buf(both),
        Op::Intrinsic => overloaded_pointer(cx, IntrinsicId(func[value].data))
            .map(|at| (at, Attr::Space))
            .into_iter()
            .collect(),
        _ => SmallVec::new(),
    }
}

/// The one argument of an intrinsic that can point into several spaces, if no result follows it.
fn overloaded_pointer(cx: Context<'_>, id: IntrinsicId) -> Option<usize> {
    let (tables, intrinsic) = cx.unit.isa.intrinsic(id);
    if intrinsic.spaces == 0
        || tables.iter(intrinsic.results).any(|result| result.ty == ArgType::AnyPointer)
    {
        return None;
    }
    let types =
        tables.iter(intrinsic.params).flat_map(|p| std::iter::repeat_n(p.ty, p.count as usize));
    let mut pointers = types.enumerate().filter(|(_, ty)| *ty == ArgType::AnyPointer);
    pointers.next().filter(|_| pointers.next().is_none()).map(|(at, _)| at)
}
