//! How parameters and results are declared. This is llc's ABI, so the two link together.

use ptx_isel_tables::Type;

use crate::context::Unit;
use crate::ir::{Driver, Frame, Layout, Param, Role, Shape, Signature, Slot};

/// The most that `ptxas` accepts for a `.param` variable.
const MAX_ALIGN: u32 = 128;

pub fn frame(unit: &Unit<'_>, signature: &Signature, is_kernel: bool) -> Frame {
    let slot = |param| slot(unit, param, is_kernel);
    // Variadic arguments lie in the caller's stack, and a last parameter points to them.
    let buffer = signature.variadic.then_some(Slot::Scalar(Type::I64));
    let result = signature.result.as_ref().filter(|result| result.layout.size > 0).map(slot);
    Frame {
        params: signature.params.iter().map(slot).chain(buffer).collect(),
        no_return: signature.no_return && result.is_none() && !is_kernel && unit.has(64, 30),
        result,
        is_indirect: false,
    }
}

fn slot(unit: &Unit<'_>, param: &Param, is_kernel: bool) -> Slot {
    let layout = match (param.by_value, param.shape, &param.leaves[..]) {
        (None, _, [only])
            if is_kernel
                && only.ty == Type::I64
                && param.role != Role::Data
                && unit.module.driver == Driver::OpenCl =>
        {
            return Slot::Handle(param.role);
        }
        (Some(layout), ..) => {
            let least = if unit.options.min_byval_align && !is_kernel { 4 } else { 1 };
            let align = layout.align.max(param.pointee_align).max(least);
            Layout { align: align.max(param.stack_align.unwrap_or(1)), ..layout }
        }
        (_, Shape::Value | Shape::Pointer(_), [only])
            if only.ty.is_int() && only.ty.bits() <= 64 =>
        {
            let least = if is_kernel { 8 } else { 32 };
            return Slot::Scalar(Type::int(only.ty.bits().next_power_of_two().max(least)));
        }
        (_, Shape::Value, [only]) if matches!(only.ty, Type::F32 | Type::F64) => {
            return Slot::Scalar(only.ty);
        }
        _ => Layout { align: param.stack_align.unwrap_or(param.layout.align), ..param.layout },
    };
    // PTX has no empty arrays.
    Slot::Bytes(Layout { size: layout.size.max(1), align: layout.align.min(MAX_ALIGN) })
}
