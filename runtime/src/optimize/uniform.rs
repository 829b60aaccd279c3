//! Marks the control flow that is the same in all threads of a warp, for `.uni`.

use ptx_isel_tables::{Effects, Flag, Op, Space};

use crate::context::Context;
use crate::ir::{Function, Local, Symbol, Value};

/// How many operations are looked at for each branch.
const MAX_STEPS: u32 = 16;

pub fn mark_uniform_control(cx: Context<'_>, func: &mut Function) {
    let (mut has_branches, mut all_uniform) = (false, true);
    for position in 0..func.order.len() {
        let end = func.terminator(func.order[position]);
        if let Some(&test) = func.args(end).first() {
            let is_uniform = is_uniform(cx, func, test, &mut { MAX_STEPS });
            (has_branches, all_uniform) = (true, all_uniform && is_uniform);
            if is_uniform {
                func[end].flags = Flag::Uniform.into();
            }
        }
    }
    // Threads that never part return together. Without branches, that needs no saying.
    for position in (0..func.order.len()).filter(|_| has_branches && all_uniform) {
        let end = func.terminator(func.order[position]);
        if func[end].op == Op::Return {
            func[end].flags = Flag::Uniform.into();
        }
    }
}

/// A block's parameter never counts, since threads may have come to it by different ways.
fn is_uniform(cx: Context<'_>, func: &Function, value: Value, steps_left: &mut u32) -> bool {
    let inst = &func[value];
    let Some(steps) = steps_left.checked_sub(1) else { return false };
    *steps_left = steps;
    match inst.op {
        Op::Const | Op::BlockSize | Op::BlockIndex | Op::GridSize => true,
        Op::Copy if inst.flags.has(Flag::Uniform) => true,
        Op::Extra => is_uniform(cx, func, Value(inst.data), steps_left),
        Op::Load if cx.is_kernel() && inst.attrs.space() == Space::Param => {
            let (base, _) = func.base_and_offset(func.arg(value, 0));
            let Some(Symbol::Local(local)) = func[base].symbol() else { return false };
            matches!(func.locals[local as usize], Local::Param(_))
        }
        // What these give may depend on whatever a register held.
        Op::ThreadIndex | Op::Anyext | Op::Freeze => false,
        op if op.is_internal() || op.effects() != Effects::NONE => false,
        _ => func.args(value).iter().all(|&arg| is_uniform(cx, func, arg, steps_left)),
    }
}
