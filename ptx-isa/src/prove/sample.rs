//! Tests a claim on edge values and random ones.

use fastrand::Rng;
use ptx_isel_exact::{Exact, from_host};
use ptx_isel_semantics::Bits;
use ptx_isel_tables::Type;
use ptx_isel_tables::float::fraction_bits;

use super::claim::Claim;
use super::formula::{Role, Values};

/// How many inputs are drawn for each that is wanted, since a rule may apply to few.
const PATIENCE: usize = 10;

/// Tries up to `wanted` inputs on which the claim matters, always the same ones. Gives how many it
/// found, or one on which the claim fails.
pub fn test(claim: &Claim, wanted: usize) -> Result<usize, Values> {
    let formula = &claim.formula;
    let inputs: Vec<_> = formula.inputs().map(|(id, input)| (id, input.ty, input.role)).collect();
    let first = formula.cone(&[claim.matters]);
    let mut rest = formula.cone(&[claim.fails]);
    rest.retain(|id| first.binary_search(id).is_err());

    let (mut sampler, mut found) = (Sampler(Rng::with_seed(0)), 0);
    let mut values: Values = vec![None; formula.0.len()];
    let holds = |values: &Values, id: usize| values[id].as_ref().is_some_and(|it| !it.is_zero());
    for _ in 0..wanted * PATIENCE {
        for &(id, ty, role) in &inputs {
            // Few inputs would meet a condition on known bits if much were in doubt.
            let is_clear = matches!(role, Role::Doubt | Role::Flag) && sampler.0.u8(..4) > 0;
            values[id] = Some(if is_clear { Exact::of(ty.bits(), 0) } else { sampler.any(ty) });
        }
        // Many mistakes show only where one operand bears some relation to another.
        if let (Some(&(id, ty, Role::Named)), Some(&(other, ..))) =
            (sampler.0.choice(&inputs), sampler.0.choice(&inputs))
            && id != other
        {
            values[id] = values[other].as_ref().map(|it| sampler.near(&it.resize(ty.bits(), true)));
        }
        formula.evaluate(&first, &mut values);
        if holds(&values, claim.matters) {
            formula.evaluate(&rest, &mut values);
            if holds(&values, claim.fails) {
                return Err(values);
            }
            found += 1;
        }
        if found == wanted {
            break;
        }
    }
    Ok(found)
}

struct Sampler(Rng);

impl Sampler {
    fn any(&mut self, ty: Type) -> Exact {
        let first = self.scalar(ty.element());
        (1..ty.lanes()).fold(first, |lower, _| self.scalar(ty.element()).concat(&lower))
    }

    fn scalar(&mut self, ty: Type) -> Exact {
        if ty.is_float() { self.float(ty) } else { self.integer(ty.bits()) }
    }

    fn uniform(&mut self, width: u32) -> Exact {
        let mut word = || Exact::of(128, self.0.i128(..));
        (1..width.div_ceil(128)).fold(word(), |all, _| all.concat(&word())).slice(0, width)
    }

    fn nudged(&mut self, value: &Exact) -> Exact {
        value.add(&value.like([0, 0, 1, -1][self.0.usize(..4)]))
    }

    fn integer(&mut self, width: u32) -> Exact {
        let number = |value: u32| Exact::of(width, value.into());
        let [one, other] = [0; 2].map(|_| number(self.0.u32(..width)));
        let power = number(1).shl(&one);
        let value = match self.0.u8(..9) {
            0 => number(self.0.u32(..3)),
            1 => number(self.0.u32(..2 * width + 2)),
            2 => self.nudged(&power.sign_mask()),
            3 => self.nudged(&power),
            4 => power.sub(&number(1)).shl(&other),
            // A tie, when it is rounded to some number of digits.
            5 => {
                let tie = self.uniform(width).or(&number(1)).shl(&one).lshr(&other);
                self.nudged(&tie)
            }
            6 => self.uniform(width).lshr(&one),
            _ => self.uniform(width),
        };
        if self.0.u8(..4) == 0 { value.neg() } else { value }
    }

    fn float(&mut self, ty: Type) -> Exact {
        let digits = fraction_bits(ty);
        let width = ty.bits() - 1 - digits;
        let (bias, reach) = ((1 << (width - 1)) - 1, i128::from(digits) + 2);
        let exponent = match self.0.u8(..8) {
            0 => self.0.i128(-2..2),
            1 => bias + self.0.i128(-160..160),
            2 | 3 => self.0.i128(..),
            4 if let Some(half) = from_host(f64::from(self.0.i8(..)) / 2.0, ty) => {
                return self.nudged(&half);
            }
            _ => bias + self.0.i128(-reach..reach),
        };
        let sign = Exact::of(1, self.0.bool().into());
        sign.concat(&Exact::of(width, exponent)).concat(&self.integer(digits))
    }

    fn near(&mut self, other: &Exact) -> Exact {
        let top = other.sign_mask();
        let value = match self.0.u8(..8) {
            0 => other.clone(),
            1 => other.neg(),
            2 => other.xor(&top),
            3 => other.mul(&self.integer(other.width())),
            // The largest multiples, where a reciprocal is least exact, and their cofactors.
            choice => {
                let limit = if self.0.bool() { other.like(-1) } else { top };
                let quotient = limit.udiv(&other.abs());
                let value = if choice == 4 { quotient } else { quotient.mul(&other.abs()) };
                if self.0.u8(..4) == 0 { value.neg() } else { value }
            }
        };
        self.nudged(&value)
    }
}
