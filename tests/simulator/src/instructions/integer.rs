//! Integer arithmetic.

use crate::Result;
use crate::step::Step;
use crate::types::{Type, ones};

pub fn add(step: &mut Step) -> Result<()> {
    let (ty, sign) = (step.ty()?, if step.inst.opcode.starts_with("sub") { -1 } else { 1 });
    if ty.lanes > 1 {
        return step.lanewise(|[a, b]| (a as i128 + sign * b as i128) as u128);
    }
    let [a, b] = step.inputs([ty; 2])?;
    sum(step, ty, a, sign, b)
}

/// Writes `a + sign * b`, with the saturation and the carries that the instruction asks for.
fn sum(step: &mut Step, ty: Type, a: u128, sign: i128, b: u128) -> Result<()> {
    if step.has("sat") {
        return step.output(ty, ty.saturate(ty.extend(a) + sign * ty.extend(b)) as u128);
    }
    let carry = match step.inst.opcode {
        "addc" | "subc" | "madc" => step.thread.carry.ok_or("the carry flag is not set")?,
        _ => false,
    };
    let total = a as i128 + sign * (b as i128 + i128::from(carry));
    if step.has("cc") {
        step.thread.carry = Some(total >> ty.bits != 0);
    }
    step.output(ty, total as u128)
}

/// `mul`, `mad` and `madc`.
pub fn multiply(step: &mut Step) -> Result<()> {
    let (ty, part) = (step.ty()?, step.choice(&["lo", "hi", "wide"])?);
    let result = if part == "wide" { Type { bits: 2 * ty.bits, ..ty } } else { ty };
    let [a, b, c] = match step.inst.opcode {
        "mul" => step.inputs([ty; 2]).map(|[a, b]| [a, b, 0])?,
        _ => step.inputs([ty, ty, result])?,
    };
    let product = ty.extend(a).wrapping_mul(ty.extend(b)) as u128;
    let kept = if part == "hi" { product >> ty.bits } else { product };
    sum(step, result, kept & ones(result.bits), 1, c)
}

pub fn multiply24(step: &mut Step) -> Result<()> {
    let factor = Type { bits: 24, ..step.ty()? };
    let dropped = if step.choice(&["lo", "hi"])? == "hi" { 16 } else { 0 };
    let product = |a, b| ((factor.extend(a) * factor.extend(b)) >> dropped) as u128;
    match step.inst.opcode {
        "mul24" => step.lanewise(|[a, b]| product(a, b)),
        _ => step.lanewise(|[a, b, c]| product(a, b).wrapping_add(c)),
    }
}

/// Dividing by zero does not trap, but gives an unspecified value.
pub fn divide(step: &mut Step) -> Result<()> {
    let ty = step.ty()?;
    let operation = if step.inst.opcode == "div" { i128::checked_div } else { i128::checked_rem };
    step.lanewise(|[a, b]| match operation(ty.extend(a), ty.extend(b)) {
        Some(result) => result as u128,
        None => crate::memory::junk(a as u64),
    })
}

pub fn sign(step: &mut Step) -> Result<()> {
    let (ty, is_abs) = (step.ty()?.lane(), step.inst.opcode == "abs");
    step.lanewise(|[a]| if is_abs { ty.extend(a).unsigned_abs() } else { a.wrapping_neg() })
}

pub fn extreme(step: &mut Step) -> Result<()> {
    let (ty, floor) = (step.ty()?.lane(), if step.has("relu") { 0 } else { i128::MIN });
    let pick = if step.inst.opcode == "min" { i128::min } else { i128::max };
    step.lanewise(|[a, b]| pick(ty.extend(a), ty.extend(b)).max(floor) as u128)
}

pub fn absolute_difference(step: &mut Step) -> Result<()> {
    let ty = step.ty()?;
    step.lanewise(|[a, b, c]| ty.extend(a).abs_diff(ty.extend(b)) + c)
}

pub fn dot_product(step: &mut Step) -> Result<()> {
    let count = if step.inst.opcode == "dp4a" { 4 } else { 2 };
    let left = Type { bits: 32 / count, ..step.ty()? };
    let right = Type { bits: 8, ..step.type_at(1)? };
    let skipped = if step.has("hi") { 16 } else { 0 };
    step.lanewise(|[a, b, c]| {
        let term = |i| left.extend(a >> (i * left.bits)) * right.extend(b >> (skipped + i * 8));
        c.wrapping_add_signed((0..count).map(term).sum())
    })
}
