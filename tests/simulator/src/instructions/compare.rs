//! Comparison and selection.

use std::cmp::Ordering::{Equal, Greater, Less};

use rustc_apfloat::{Float, Round};

use super::float::Mode;
use crate::Result;
use crate::float::from_integer;
use crate::step::Step;
use crate::types::{Kind, Type};

/// Whether the comparison holds in one lane of operands of the type `ty`.
fn holds(step: &Step, ty: Type, lane: u32) -> Result<bool> {
    let name = *step.inst.modifiers.first().ok_or("the comparison is missing")?;
    let [a, b] = [step.input(1, ty)?, step.input(2, ty)?];
    let ty = ty.lane();
    let [a, b] = [a, b].map(|value| ty.extend(value >> (lane * ty.bits)));
    let order = match (ty.kind, name) {
        (Kind::Float(_), _) => {
            let mode = Mode::of(step, ty)?;
            mode.input(a as u128).partial_cmp(&mode.input(b as u128))
        }
        (_, "eq" | "ne")
        | (Kind::Signed | Kind::Unsigned, "lt" | "le" | "gt" | "ge")
        | (Kind::Unsigned, "lo" | "ls" | "hi" | "hs") => Some(a.cmp(&b)),
        _ => return Err(format!("`{name}` does not apply to this type")),
    };
    Ok(match (order, name.trim_end_matches('u')) {
        (None, _) => name.ends_with('u') || name == "nan",
        (_, "num") => true,
        (Some(Less), name) => ["ne", "lt", "le", "lo", "ls"].contains(&name),
        (Some(Equal), name) => ["eq", "le", "ge", "ls", "hs"].contains(&name),
        (Some(Greater), name) => ["ne", "gt", "ge", "hi", "hs"].contains(&name),
    })
}

/// Applies the Boolean operation, if there is one, to `truth` and the last operand.
fn combined(step: &Step, truth: bool) -> Result<bool> {
    let Some(operation) = step.find(&["and", "or", "xor"]) else { return Ok(truth) };
    let other = step.input(3, Type::PRED)? == 1;
    Ok(match operation {
        "and" => truth & other,
        "or" => truth | other,
        _ => truth ^ other,
    })
}

pub fn set_predicate(step: &mut Step) -> Result<()> {
    let ty = step.ty()?;
    let first = holds(step, ty, 0)?;
    let second = if ty.lanes == 2 { holds(step, ty, 1)? } else { !first };
    step.output_pair(Type::PRED, combined(step, first)?.into(), combined(step, second)?)
}

pub fn set(step: &mut Step) -> Result<()> {
    let (to, from) = (step.ty()?, step.type_at(1)?);
    let truth = match to.format() {
        Some(format) => format.encode(from_integer(1), Round::TowardZero),
        None => crate::types::ones(to.bits / from.lanes),
    };
    let mut result = 0;
    for lane in 0..from.lanes {
        if combined(step, holds(step, from, lane)?)? {
            result |= truth << (16 * lane);
        }
    }
    step.output(to, result)
}

pub fn select(step: &mut Step) -> Result<()> {
    let ty = step.ty()?;
    let [a, b, condition] = step.inputs([ty, ty, Type::PRED])?;
    step.output(ty, if condition == 1 { a } else { b })
}

pub fn classify(step: &mut Step) -> Result<()> {
    let ty = step.ty()?;
    let (format, [bits]) = (Mode::of(step, ty)?.format, step.inputs([ty])?);
    let (value, is_subnormal) = (format.decode(bits), format.flush(bits) != bits);
    let truth = match step.inst.modifiers[..] {
        ["finite"] => value.is_finite(),
        ["infinite"] => value.is_infinite(),
        ["number"] => !value.is_nan(),
        ["notanumber"] => value.is_nan(),
        // The manual counts the zeros as normal.
        ["normal"] => value.is_finite() && !is_subnormal,
        ["subnormal"] => is_subnormal,
        _ => return Err("expected one property".into()),
    };
    step.output(Type::PRED, truth.into())
}
