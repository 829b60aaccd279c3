//! `cvt`.

use rustc_apfloat::Float;

use super::float::Mode;
use crate::Result;
use crate::float::{Format, from_integer};
use crate::step::Step;
use crate::types::Type;

const TO_INTEGER: &[&str] = &["rni", "rzi", "rmi", "rpi"];
const TO_FLOAT: &[&str] = &["rn", "rz", "rm", "rp"];

pub fn convert(step: &mut Step) -> Result<()> {
    let (to, from) = (step.ty()?, step.type_at(1)?);
    let result = match to.lanes {
        1 => converted(step, to, from, step.inputs([from])?[0])?,
        _ => {
            let [high, low] = step.inputs([from; 2])?.map(|a| converted(step, to.lane(), from, a));
            high? << to.lane().bits | low?
        }
    };
    step.output(to, result)
}

fn converted(step: &Step, to: Type, from: Type, a: u128) -> Result<u128> {
    // Here `.ftz` only applies to single precision.
    let mode = |ty| {
        Mode::of(step, ty).map(|mut mode| {
            mode.flushes &= mode.format == Format::Single;
            mode
        })
    };
    Ok(match (to.format(), from.format()) {
        (None, None) if step.has("sat") => to.saturate(from.extend(a)) as u128,
        (None, None) => from.extend(a) as u128,
        (Some(_), None) => {
            step.choice(TO_FLOAT)?;
            mode(to)?.result(from_integer(from.extend(a)))
        }
        (None, Some(format)) => {
            step.choice(TO_INTEGER)?;
            let mode = mode(from)?;
            match mode.input(a) {
                value if !value.is_nan() => {
                    to.saturate(value.to_i128_r(128, mode.round, &mut false).value) as u128
                }
                // A NaN gives only the top bit if either type has 64 bits, and otherwise 0.
                _ => u128::from(format == Format::Double || to.bits == 64) << (to.bits - 1),
            }
        }
        (Some(_), Some(_)) => {
            if to.bits < from.bits {
                step.choice(TO_FLOAT)?;
            }
            let (value, mode) = (mode(from)?.input(a), mode(to)?);
            let is_whole = step.find(TO_INTEGER).is_some();
            mode.result(if is_whole { value.round_to_integral(mode.round).value } else { value })
        }
    })
}
