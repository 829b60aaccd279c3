//! Finds out what a function does with the memory of its `byval` parameters.

use ptx_isel_tables::{Op, Ordering, Space};

use crate::ir::{Function, Value};

/// Each allows what those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    ReadAtFixedOffsets,
    Read,
    /// It may be written, or its address may escape.
    Any,
}

/// The usage of the memory behind each of `pointers`.
pub fn usages(func: &Function, pointers: &[Value]) -> Vec<Usage> {
    let mut usages = vec![Usage::ReadAtFixedOffsets; pointers.len()];
    if pointers.is_empty() {
        return usages;
    }
    let mut owners = vec![None; func.value_count()];
    for (index, pointer) in (0u32..).zip(pointers) {
        owners[pointer.index()] = Some(index);
    }
    for &block in &func.order {
        for &value in func.code(block) {
            for (position, &arg) in func.args(value).iter().enumerate() {
                let Some(owner) = owners[func.resolve(arg).index()] else { continue };
                let usage = &mut usages[owner as usize];
                *usage = (*usage).max(usage_by(func, value, position));
                if matches!((func[value].op, position), (Op::PtrAdd | Op::FromGeneric, 0)) {
                    owners[value.index()] = Some(owner);
                }
            }
        }
        for &arg in func.edges(block).iter().flat_map(|edge| func.list(edge.args)) {
            if let Some(owner) = owners[func.resolve(arg).index()] {
                usages[owner as usize] = Usage::Any;
            }
        }
    }
    usages
}

fn usage_by(func: &Function, user: Value, position: usize) -> Usage {
    let inst = &func[user];
    let by_operand = |index| match func[func.resolve(func.arg(user, index))].op {
        Op::Const => Usage::ReadAtFixedOffsets,
        _ => Usage::Read,
    };
    match (inst.op, position) {
        (Op::PtrAdd, 0) if !inst.ty.is_vector() => by_operand(1),
        (Op::Load, 0) if inst.attrs.ordering() == Ordering::Weak => Usage::ReadAtFixedOffsets,
        (Op::Memcpy, 1) => by_operand(2),
        (Op::FromGeneric, 0) if inst.attrs.space() == Space::Param => Usage::ReadAtFixedOffsets,
        (Op::Invoke, 1..) => {
            let site = &func.calls[inst.data as usize];
            let params = site.signature.params.iter().chain(&site.variadic_args);
            let mut copies =
                params.flat_map(|param| param.leaves.iter().map(|_| param.by_value.is_some()));
            if copies.nth(position - 1) == Some(true) {
                Usage::ReadAtFixedOffsets
            } else {
                Usage::Any
            }
        }
        _ => Usage::Any,
    }
}
