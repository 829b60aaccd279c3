//! Instructions at which threads meet.

use super::memory::combine;
use crate::Result;
use crate::memory::junk;
use crate::step::Step;
use crate::thread::{Group, Offers, WARP_SIZE};
use crate::types::Type;

const U32: Type = Type::U32;

/// Meets the lanes that the last operand names, or without `.sync` those that are active.
fn meet_lanes(step: &mut Step, offer: u128) -> Result<Option<Offers>> {
    if !step.has("sync") {
        return Ok(step.meet(Group::Converged(step.inst.line), offer));
    }
    let mask = step.input(step.inst.operands.len().saturating_sub(1), U32)? as u32;
    if mask >> step.thread.lane() & 1 == 0 {
        return Err("the thread is not in its own mask".into());
    }
    Ok(step.meet(Group::Lanes(mask, step.inst.opcode), offer))
}

/// The mask of the lanes whose offer passes `test`.
fn lanes_where(offers: &Offers, test: impl Fn(u128) -> bool) -> u128 {
    offers.iter().zip(0..).map(|(offer, lane)| u128::from(offer.is_some_and(&test)) << lane).sum()
}

pub fn active_mask(step: &mut Step) -> Result<()> {
    let Some(offers) = meet_lanes(step, 0)? else { return Ok(()) };
    step.output(U32, lanes_where(&offers, |_| true))
}

pub fn shuffle(step: &mut Step) -> Result<()> {
    let Some(offers) = meet_lanes(step, step.input(1, U32)?)? else { return Ok(()) };
    let (lane, b, c) = (step.thread.lane() as i128, step.input(2, U32)?, step.input(3, U32)?);
    let [b, clamp, segment] = [b, c, c >> 8].map(|field| field as i128 & 31);
    let (first, bound) = (lane & segment, lane & segment | clamp & !segment);
    let source = match step.choice(&["up", "down", "bfly", "idx"])? {
        "up" => lane - b,
        "down" => lane + b,
        "bfly" => lane ^ b,
        _ => first | b & !segment,
    };
    let is_in_range = if step.has("up") { source >= bound } else { source <= bound };
    let offer = offers.get(if is_in_range { source } else { lane } as usize).copied().flatten();
    step.output_pair(U32, offer.unwrap_or(junk(lane as u64)), is_in_range)
}

pub fn vote(step: &mut Step) -> Result<()> {
    let Some(offers) = meet_lanes(step, step.input(1, Type::PRED)?)? else { return Ok(()) };
    let [noes, ayes] = [0, 1].map(|vote| lanes_where(&offers, |offer| offer == vote));
    let result = match step.choice(&["all", "any", "uni", "ballot"])? {
        "all" => (noes == 0).into(),
        "any" => (ayes != 0).into(),
        "uni" => (noes == 0 || ayes == 0).into(),
        _ => ayes,
    };
    step.output(step.ty()?, result)
}

pub fn match_value(step: &mut Step) -> Result<()> {
    let own = step.input(1, step.ty()?)?;
    let Some(offers) = meet_lanes(step, own)? else { return Ok(()) };
    let same = lanes_where(&offers, |offer| offer == own);
    let all_agree = same == lanes_where(&offers, |_| true);
    step.output_pair(U32, if all_agree || step.has("any") { same } else { 0 }, all_agree)
}

pub fn reduce(step: &mut Step) -> Result<()> {
    let (ty, operation) = (step.ty()?, step.choice(&["add", "min", "max", "and", "or", "xor"])?);
    if ty.format().is_some() {
        return Err("the reduction of floats is unknown".into());
    }
    let Some(offers) = meet_lanes(step, step.input(1, ty)?)? else { return Ok(()) };
    let result = offers.iter().flatten().copied().reduce(|a, b| combine(operation, ty, a, b));
    step.output(ty, result.unwrap_or_default())
}

pub fn barrier(step: &mut Step) -> Result<()> {
    if step.has("warp") {
        return meet_lanes(step, 0).map(drop);
    }
    let (operands, reduces) = (&step.inst.operands, step.has("red"));
    let first = usize::from(reduces);
    let number = step.input(first, U32)? as u32;
    let has_count = operands.len() > 1 + 2 * first;
    let count = has_count.then(|| step.input(first + 1, U32)).transpose()?.map(|n| n as usize);
    if number > 15 || count.is_some_and(|count| count % WARP_SIZE != 0) {
        return Err("there are 16 barriers, and they count whole warps".into());
    }
    if step.has("arrive") {
        step.thread.arrivals.push(number);
        return Ok(());
    }
    let vote = if reduces { step.input(operands.len() - 1, Type::PRED)? } else { 0 };
    let offers = step.meet(Group::Barrier(number, count), vote);
    let Some(offers) = offers.filter(|_| reduces) else { return Ok(()) };
    let mut votes = offers.iter().flatten();
    let result = match step.choice(&["popc", "and", "or"])? {
        "popc" => votes.sum(),
        "and" => votes.all(|&vote| vote == 1).into(),
        _ => votes.any(|&vote| vote == 1).into(),
    };
    step.output(step.ty()?, result)
}
