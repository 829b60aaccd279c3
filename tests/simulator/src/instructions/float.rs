//! Floating-point arithmetic.

use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, Round};

use crate::Result;
use crate::float::{Format, from_host, from_integer, square_root, to_host, to_odd};
use crate::step::Step;
use crate::types::Type;

/// What an instruction's modifiers do to the numbers of one format.
#[derive(Clone, Copy)]
pub struct Mode {
    pub format: Format,
    pub round: Round,
    pub flushes: bool,
    saturates: bool,
    rectifies: bool,
    stays_finite: bool,
}

impl Mode {
    pub fn of(step: &Step, ty: Type) -> Result<Mode> {
        let round = match step.find(&["rz", "rzi", "rm", "rmi", "rp", "rpi"]) {
            Some("rz" | "rzi") => Round::TowardZero,
            Some("rm" | "rmi") => Round::TowardNegative,
            Some(_) => Round::TowardPositive,
            None => Round::NearestTiesToEven,
        };
        let format = ty.format().ok_or("the type must be a float")?;
        let [flushes, saturates, rectifies, stays_finite] =
            ["ftz", "sat", "relu", "satfinite"].map(|modifier| step.has(modifier));
        Ok(Mode { format, round, flushes, saturates, rectifies, stays_finite })
    }

    fn flush(self, bits: u128) -> u128 {
        if self.flushes { self.format.flush(bits) } else { bits }
    }

    pub fn input(self, bits: u128) -> Quad {
        self.format.decode(self.flush(bits))
    }

    pub fn result(self, value: Quad) -> u128 {
        let is_negative = value.is_negative() && !value.is_nan();
        let value = match self.saturates {
            true if is_negative || value.is_nan() => Quad::ZERO,
            true => value.minimum(from_integer(1)),
            false if self.rectifies && is_negative => Quad::ZERO,
            false => value,
        };
        let bits = self.flush(self.format.encode(value, self.round));
        let is_infinite = bits & !self.format.sign_bit() == self.format.infinity();
        bits - u128::from(self.stays_finite && is_infinite)
    }
}

fn compute<const N: usize>(step: &mut Step, lane: impl Fn([Quad; N], Round) -> Quad) -> Result<()> {
    let mode = Mode::of(step, step.ty()?)?;
    step.lanewise(|inputs| mode.result(lane(inputs.map(|bits| mode.input(bits)), mode.round)))
}

pub fn add(step: &mut Step) -> Result<()> {
    let operation = if step.inst.opcode == "add" { Quad::add_r } else { Quad::sub_r };
    compute(step, |[a, b], round| to_odd(round, |round| operation(a, b, round)))
}

pub fn multiply(step: &mut Step) -> Result<()> {
    compute(step, |[a, b], _| (a * b).value)
}

pub fn fma(step: &mut Step) -> Result<()> {
    // The product of two doubles is exact in quadruple precision.
    compute(step, |[a, b, c], round| to_odd(round, |round| (a * b).value.add_r(c, round)))
}

pub fn divide(step: &mut Step) -> Result<()> {
    compute(step, |[a, b], round| to_odd(round, |round| a.div_r(b, round)))
}

pub fn exact_function(step: &mut Step) -> Result<()> {
    match step.inst.opcode {
        "sqrt" => compute(step, |[a], _| square_root(a)),
        _ => compute(step, |[a], round| to_odd(round, |round| from_integer(1).div_r(a, round))),
    }
}

/// Closer than hardware gets, so a test must not depend on the last digits.
pub fn approximate_function(step: &mut Step) -> Result<()> {
    let function: fn(f64) -> f64 = match step.inst.opcode {
        "rsqrt" => |a| a.sqrt().recip(),
        "sin" => f64::sin,
        "cos" => f64::cos,
        "lg2" => f64::log2,
        "ex2" => f64::exp2,
        _ => f64::tanh,
    };
    compute(step, |[a], _| from_host(function(to_host(a))))
}

pub fn sign(step: &mut Step) -> Result<()> {
    let (mode, is_abs) = (Mode::of(step, step.ty()?)?, step.inst.opcode == "abs");
    let sign = mode.format.sign_bit();
    step.lanewise(|[a]| if is_abs { mode.flush(a) & !sign } else { mode.flush(a) ^ sign })
}

pub fn copy_sign(step: &mut Step) -> Result<()> {
    let sign = Mode::of(step, step.ty()?)?.format.sign_bit();
    step.lanewise(|[a, b]| a & sign | b & !sign)
}

pub fn extreme(step: &mut Step) -> Result<()> {
    let pick = if step.inst.opcode == "min" { Quad::minimum } else { Quad::maximum };
    let [keeps_nan, xors_signs, is_abs] = ["NaN", "xorsign", "abs"].map(|name| step.has(name));
    compute(step, |[a, b], _| {
        let is_negated = xors_signs && a.is_negative() != b.is_negative();
        let result = match if is_abs { (a.abs(), b.abs()) } else { (a, b) } {
            (nan, other) | (other, nan) if nan.is_nan() && !keeps_nan => other,
            (a, b) => pick(a, b),
        };
        if is_negated { -result } else { result }
    })
}
