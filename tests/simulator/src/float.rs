//! Exact floating-point arithmetic in every format and rounding.
//!
//! Each operation is done in quadruple precision and rounded to odd: an inexact result gets its
//! last digit set. Rounding that to a narrower format gives what rounding once would have.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

use crate::types::ones;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Half,
    Brain,
    Single,
    Double,
}

impl Format {
    pub fn sign_bit(self) -> u128 {
        match self {
            Format::Half | Format::Brain => 1 << 15,
            Format::Single => 1 << 31,
            Format::Double => 1 << 63,
        }
    }

    fn fraction_bits(self) -> u32 {
        match self {
            Format::Half => 10,
            Format::Brain => 7,
            Format::Single => 23,
            Format::Double => 52,
        }
    }

    /// What every operation gives for a result that is not a number.
    pub fn nan(self) -> u128 {
        self.sign_bit() - 1
    }

    pub fn infinity(self) -> u128 {
        self.nan() & !ones(self.fraction_bits())
    }

    /// Replaces a subnormal number by a zero of its sign.
    pub fn flush(self, bits: u128) -> u128 {
        if bits & self.infinity() == 0 { bits & self.sign_bit() } else { bits }
    }

    pub fn decode(self, bits: u128) -> Quad {
        fn widen<F: FloatConvert<Quad>>(bits: u128) -> Quad {
            F::from_bits(bits).convert(&mut false).value
        }
        match self {
            Format::Half => widen::<Half>(bits),
            Format::Brain => widen::<BFloat>(bits),
            Format::Single => widen::<Single>(bits),
            Format::Double => widen::<Double>(bits),
        }
    }

    pub fn encode(self, value: Quad, round: Round) -> u128 {
        fn narrow<F: Float>(value: Quad, round: Round) -> u128
        where
            Quad: FloatConvert<F>,
        {
            value.convert_r(round, &mut false).value.to_bits()
        }
        match self {
            _ if value.is_nan() => self.nan(),
            Format::Half => narrow::<Half>(value, round),
            Format::Brain => narrow::<BFloat>(value, round),
            Format::Single => narrow::<Single>(value, round),
            Format::Double => narrow::<Double>(value, round),
        }
    }
}

pub fn from_integer(value: i128) -> Quad {
    Quad::from_i128(value).value
}

pub fn from_host(value: f64) -> Quad {
    Format::Double.decode(value.to_bits().into())
}

pub fn to_host(value: Quad) -> f64 {
    f64::from_bits(Format::Double.encode(value, Round::NearestTiesToEven) as u64)
}

/// The result of `operation`, ready to be rounded by `round`.
pub fn to_odd(round: Round, operation: impl Fn(Round) -> StatusAnd<Quad>) -> Quad {
    let StatusAnd { status, value } = operation(Round::TowardZero);
    match status.contains(Status::INEXACT) {
        true => Quad::from_bits(value.to_bits() | 1),
        // The sign of a sum that cancels depends on the rounding.
        false if value.is_zero() => operation(round).value,
        false => value,
    }
}

/// A number that rounds as the square root does.
pub fn square_root(value: Quad) -> Quad {
    // The host's root is correctly rounded and its square is exact, which tells on which side of
    // it the true root lies.
    let root = from_host(to_host(value).sqrt());
    match (root * root).value.partial_cmp(&value) {
        Some(Ordering::Less) => root.next_up().value,
        Some(Ordering::Greater) => root.next_down().value,
        _ => root,
    }
}
