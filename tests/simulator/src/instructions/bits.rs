//! Shifts, bit fields, permutations and moves.

use crate::Result;
use crate::program::Operand;
use crate::step::Step;
use crate::types::{Type, ones};

const U32: Type = Type::U32;

pub fn look_up(step: &mut Step) -> Result<()> {
    step.lanewise(|[a, b, c, table]| {
        let row = |at: u32| (a >> at & 1) << 2 | (b >> at & 1) << 1 | c >> at & 1;
        (0..32).map(|at| (table >> row(at) & 1) << at).sum()
    })
}

pub fn shift(step: &mut Step) -> Result<()> {
    let ty = step.ty()?;
    let [a, count] = step.inputs([ty, U32])?;
    let count = count.min(ty.bits.into());
    let is_left = step.inst.opcode == "shl";
    step.output(ty, if is_left { a << count } else { (ty.extend(a) >> count) as u128 })
}

/// How `.clamp` or `.wrap` brings a count into range.
fn limiter(step: &Step) -> Result<fn(u128) -> u32> {
    Ok(match step.choice(&["clamp", "wrap"])? {
        "clamp" => |count| count.min(32) as u32,
        _ => |count| count as u32 % 32,
    })
}

pub fn funnel_shift(step: &mut Step) -> Result<()> {
    let (limit, is_left) = (limiter(step)?, step.choice(&["l", "r"])? == "l");
    step.lanewise(|[low, high, count]| {
        (high << 32 | low) >> if is_left { 32 - limit(count) } else { limit(count) }
    })
}

pub fn count(step: &mut Step) -> Result<()> {
    let ty = step.ty()?;
    let [a] = step.inputs([ty])?;
    let number = ty.extend(a);
    let highest = if number < 0 { !number } else { number }.checked_ilog2();
    let from_top = highest.map(|position| ty.bits - 1 - position);
    let result = match step.inst.opcode {
        "popc" => a.count_ones(),
        "clz" => from_top.unwrap_or(ty.bits),
        _ => if step.has("shiftamt") { from_top } else { highest }.unwrap_or(u32::MAX),
    };
    step.output(U32, result.into())
}

pub fn reverse(step: &mut Step) -> Result<()> {
    let spare = 128 - step.ty()?.bits;
    step.lanewise(|[a]| a.reverse_bits() >> spare)
}

/// A position or a length of a field, which only has eight bits.
fn field_measure(value: u128, ty: Type) -> u32 {
    (value as u32 & 0xFF).min(ty.bits)
}

pub fn extract_field(step: &mut Step) -> Result<()> {
    let ty = step.ty()?;
    let [a, position, length] = step.inputs([ty, U32, U32])?;
    let shifted = (ty.extend(a) >> field_measure(position, ty)) as u128;
    let field = Type { bits: field_measure(length, ty), ..ty };
    step.output(ty, if field.bits == 0 { 0 } else { field.extend(shifted) as u128 })
}

pub fn insert_field(step: &mut Step) -> Result<()> {
    let ty = step.ty()?;
    let [field, base, position, length] = step.inputs([ty, ty, U32, U32])?;
    let position = field_measure(position, ty);
    let mask = ones(field_measure(length, ty)) << position;
    step.output(ty, base & !mask | field << position & mask)
}

pub fn mask(step: &mut Step) -> Result<()> {
    let limit = limiter(step)?;
    step.lanewise(|[position, length]| ones(limit(length)) << limit(position))
}

pub fn extend(step: &mut Step) -> Result<()> {
    let (ty, limit) = (step.ty()?, limiter(step)?);
    step.lanewise(|[a, length]| match limit(length) {
        0 => 0,
        bits => Type { bits, ..ty }.extend(a) as u128,
    })
}

pub fn permute(step: &mut Step) -> Result<()> {
    let mode = step.inst.modifiers.first().copied();
    step.lanewise(|[a, b, selector]| {
        let byte = |at: u128| {
            let source = match (mode, selector & 3) {
                (Some("f4e"), first) => first + at,
                (Some("b4e"), first) => (first + 8 - at) % 8,
                (Some("rc8"), only) => only,
                (Some("ecl"), edge) => at.max(edge),
                (Some("ecr"), edge) => at.min(edge),
                (Some(_), half) => half % 2 * 2 + at % 2,
                (None, _) => selector >> (4 * at) & 15,
            };
            let byte = (b << 32 | a) >> (source % 8 * 8) & 0xFF;
            if source < 8 { byte } else { (byte >> 7) * 0xFF }
        };
        (0..4).map(|at| byte(at) << (8 * at)).sum()
    })
}

/// `mov`, which also packs and unpacks.
pub fn copy(step: &mut Step) -> Result<()> {
    let ty = step.ty()?;
    let (destinations, sources) = (step.operand(0)?.members(), step.operand(1)?.members());
    let part_of = |parts: &[Operand]| Type { bits: ty.bits / parts.len() as u32, ..ty };
    let (taken, given) = (part_of(sources), part_of(destinations));
    let mut value = 0;
    for (source, index) in sources.iter().zip(0..) {
        value |= step.read(source, taken)? << (index * taken.bits);
    }
    let mut parts = destinations.iter().zip(0..);
    parts.try_for_each(|(part, index)| step.write(part, given, value >> (index * given.bits)))
}
