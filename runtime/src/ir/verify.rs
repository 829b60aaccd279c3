//! Checks that a function is well formed.

use std::cell::LazyCell;

use ptx_isel_tables::{Family, Op, Slot, Type};

use super::cfg::{Dominators, Predecessors};
use super::{Block, Function, Value};
use crate::{Error, ErrorKind, Result};

/// Checks the shape of blocks, the types of operands, and that definitions dominate their uses.
/// The blocks must be sorted.
pub fn verify(func: &Function) -> Result<()> {
    verify_dominance(func)?;
    for &block in &func.order {
        let (code, terminator) = (func.code(block), func.terminator(block));
        let fault = |value: Value, what: &str| {
            let inst = &func[value];
            Err(Error::new(format!("invalid `{}`: {what}", inst.op.name())).at(inst.origin.offset))
        };
        for &value in code {
            if func[value].op.is_terminator() != (value == terminator) {
                return fault(value, "a block has one terminator, at its end");
            }
            if !types_fit(func, value) {
                return fault(value, "its operands or its result have the wrong type");
            }
        }
        let expected_edges = match func[terminator].op {
            Op::Jump => 1,
            Op::Branch => 2,
            Op::Switch => func.args(terminator).len(),
            Op::JumpTable => func.edges(block).len().max(1),
            _ => 0,
        };
        if func.edges(block).len() != expected_edges {
            return fault(terminator, "it has the wrong number of edges");
        }
        for edge in func.edges(block) {
            let ty = |&value: &Value| func[value].ty;
            if !func.list(edge.args).iter().map(ty).eq(func.params(edge.target).iter().map(ty)) {
                return fault(terminator, "it passes the wrong values to its successor");
            }
        }
    }
    Ok(())
}

const NOWHERE: Block = Block(u32::MAX);

/// The part of [`verify`] that a reader cannot check as it goes.
fn verify_dominance(func: &Function) -> Result<()> {
    let dominators = LazyCell::new(|| Dominators::new(func, &Predecessors::new(func)));
    let (mut home, entry) = (vec![NOWHERE; func.value_count()], func.order[0]);
    for &block in &func.order {
        let check = |home: &[Block], user: Value, used: &[Value]| {
            let available = |value: Value| match home[value.index()] {
                NOWHERE => func[value].is_floating() || func[value].op == Op::Parts,
                home => home == block || home == entry || dominators.dominates(home, block),
            };
            if used
                .iter()
                .all(|&value| home[value.index()] == block || available(func.resolve(value)))
            {
                return Ok(());
            }
            let message = "an operand is not defined on every path to this instruction";
            Err(Error::new(message).of_kind(ErrorKind::Invalid).at(func[user].origin.offset))
        };
        for param in func.params(block) {
            home[param.index()] = block;
        }
        for &value in func.code(block) {
            check(&home, value, func.args(value))?;
            for result in func.results(value) {
                home[result.index()] = block;
            }
        }
        for edge in func.edges(block) {
            check(&home, func.terminator(block), func.list(edge.args))?;
        }
    }
    Ok(())
}

fn types_fit(func: &Function, value: Value) -> bool {
    let (inst, args) = (&func[value], func.args(value));
    let signature = inst.op.signature();
    // Terminators get their labels during selection, and internal operations have no signature.
    if inst.op.is_terminator() || inst.op.is_internal() && inst.op != Op::PtrAdd {
        return inst.op != Op::Branch || matches!(args, &[test] if func[test].ty == Type::I1);
    }
    let (mut t, mut u) = (None, None);
    let mut fits = |slot: Slot, ty: Type| {
        let unify = |variable: &mut Option<Type>, family| {
            let in_family = match family {
                Family::Int => ty.element().is_int(),
                Family::Float => ty.element().is_float(),
                Family::Any => ty != Type::VOID,
            };
            in_family && *variable.get_or_insert(ty) == ty
        };
        match slot {
            Slot::T => unify(&mut t, signature.t),
            Slot::U => unify(&mut u, signature.u),
            Slot::Bool => ty.element() == Type::I1,
            Slot::I32 => ty.element() == Type::I32,
            Slot::I64 => ty == Type::I64,
            Slot::Address => ty == Type::I32 || ty == Type::I64,
            Slot::Symbol | Slot::Symbols => ty == Type::SYMBOL,
            Slot::Nothing => ty == Type::VOID,
        }
    };
    let mut operands = args.iter().enumerate();
    let signature_fits = args.len() >= signature.params.len()
        && operands.all(|(at, &arg)| signature.param(at).is_some_and(|s| fits(s, func[arg].ty)))
        && fits(signature.result, inst.ty);
    let (from, to) = (t.map_or(0, Type::bits), inst.ty.bits());
    signature_fits
        && match inst.op {
            Op::Trunc | Op::Fptrunc => to < from,
            Op::Zext | Op::Sext | Op::Anyext | Op::Fpext => to > from,
            Op::Bitcast => to == from,
            Op::High | Op::Split => 2 * to == from,
            Op::Join => to == 2 * from,
            Op::Build => t.map(|element| element.vector(args.len() as u32)) == Some(inst.ty),
            Op::Extract | Op::Insert => t.map(Type::element) == u,
            _ => true,
        }
}

/// Sorts the blocks of a function that was just read, and checks that its order of uses is possible.
pub fn check_order(func: &mut Function) -> Result<()> {
    func.sort_blocks();
    verify_dominance(func)
}
