//! The mathematical functions that PTX lacks become calls of libdevice.

use ptx_isel_tables::{Op, Type};

use super::has_types;
use crate::context::Context;
use crate::ir::{Build, Function, GlobalId, Inst, Linkage, Value, Values};
use crate::optimize::is_legal;

/// Whether libdevice has a function for an operation.
pub fn is_library_math(op: Op) -> bool {
    use Op::*;
    matches!(op, Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh)
        || matches!(op, Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Pow)
}

/// What libdevice calls an operation on `f32` or `f64`.
pub fn library_name(op: Op, ty: Type) -> Option<String> {
    let stem = is_library_math(op).then(|| if op == Op::Log2 { "log2" } else { op.name() })?;
    (ty.bits() <= 64).then(|| format!("__nv_{stem}{}", if ty == Type::F64 { "" } else { "f" }))
}

/// The function to call for an instruction, unless an approximation is allowed and exists.
pub(super) fn callee(cx: Context<'_>, func: &mut Function, value: Value) -> Option<GlobalId> {
    let inst = func[value];
    let name = library_name(inst.op, inst.ty.element())?;
    let arity = func.args(value).len();
    let has_pattern = |ty: Type| is_legal(cx, func, inst.typed(ty), &[ty; 2][..arity], 1);
    if [inst.ty.element(), computed_in(inst.ty)].into_iter().any(has_pattern) {
        return None;
    }
    let module = cx.unit.module;
    let is_definition = |&id: &GlobalId| {
        let global = module.global(id);
        // Linking makes a library's definitions internal; the input's own internal ones are private.
        let is_visible = global.is_linked || global.linkage != Linkage::Internal;
        *global.name == *name.as_bytes() && is_visible && global.linkage != Linkage::Extern
    };
    let (ty, id) = (computed_in(inst.ty), module.ids().find(is_definition)?);
    let fits = has_types(&module.function(id)?.signature, vec![ty; arity], &[ty]);
    // A definition in terms of the operation itself would never return.
    (fits && id != cx.id).then_some(id)
}

fn computed_in(ty: Type) -> Type {
    if ty.element() == Type::F64 { Type::F64 } else { Type::F32 }
}

/// Computes an instruction with `call`, which takes scalars of a type that libdevice has.
pub(super) fn by_calls<E>(
    func: &mut Function,
    value: Value,
    mut call: impl FnMut(&mut Function, &[Value]) -> Result<Value, E>,
) -> Result<Value, E> {
    let (ty, args) = (func[value].ty, Values::from(func.args(value)));
    let mut lanes = Values::new();
    for lane in 0..ty.lanes().max(1) {
        let scalar = |&arg: &Value| {
            let arg = if ty.is_vector() { func.extract(arg, lane) } else { arg };
            func.cast(Op::Fpext, arg, computed_in(ty))
        };
        let args: Values = args.iter().map(scalar).collect();
        let result = call(func, &args)?;
        lanes.push(func.cast(Op::Fptrunc, result, ty.element()));
    }
    Ok(if ty.is_vector() { func.emit(Inst::new(Op::Build, ty), &lanes) } else { lanes[0] })
}
