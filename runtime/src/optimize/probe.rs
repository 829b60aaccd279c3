//! Asks the tables about instructions that do not exist yet.

use ptx_isel_tables::layout::Phase;
use ptx_isel_tables::{Op, Type};

use crate::context::Context;
use crate::ir::{Function, Inst, Values};
use crate::isa::Subject;

/// Whether there is a pattern for an operation with such operands and so many results.
pub fn is_legal(
    cx: Context<'_>,
    func: &mut Function,
    inst: Inst,
    args: &[Type],
    results: usize,
) -> bool {
    let args: Values = args.iter().map(|&ty| func.undef(ty)).collect();
    let probe = func.create(inst, &args);
    (1..results).for_each(|_| _ = func.add_result(probe, inst.ty));
    cx.rules.find(Phase::Legal, Subject::new(func, probe)).is_some()
}

/// Whether one load or store can move `count` values, eight at most, of the type `unit`.
pub fn is_legal_access(
    cx: Context<'_>,
    func: &mut Function,
    access: Inst,
    unit: Type,
    count: usize,
) -> bool {
    let mut types = [unit; 9];
    types[0] = Type::I64;
    match access.op {
        Op::Store => is_legal(cx, func, access, &types[..=count], 0),
        _ => is_legal(cx, func, access.typed(unit), &types[..1], count),
    }
}
