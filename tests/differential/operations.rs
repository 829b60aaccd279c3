//! The operations that work lane by lane, and what LLVM's Language Reference says that they give.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use self::Form::*;
use crate::program::Scalar;

/// How an operation is written, and so which operands it takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// An instruction or an intrinsic with so many operands of the result's type.
    Instruction(usize),
    Intrinsic(usize),
    /// An intrinsic whose second argument could allow poison.
    Total,
    Compare,
    /// The flag of a `with.overflow` intrinsic.
    Overflow,
    Cast,
    /// An intrinsic that is named after both its result and its operands.
    Converting,
    Select,
    /// Replaces a NaN, whose bits are unspecified, by zero.
    Settle,
}

pub struct Operation {
    pub name: &'static str,
    pub form: Form,
    /// None stands for poison, undefined behaviour or an unspecified result.
    pub meaning: fn(&Lane) -> Option<BigInt>,
}

/// One lane of each operand.
pub struct Lane<'a> {
    pub operands: &'a [BigInt],
    pub from: Scalar,
    pub to: Scalar,
}

/// Evaluates `$body` with `$F` as the type of a float.
macro_rules! in_format {
    ($scalar:expr, $F:ident => $body:expr) => {
        in_format!($scalar, $F, $body, Half Half, Brain BFloat, Single Single, Double Double)
    };
    ($scalar:expr, $F:ident, $body:expr, $($name:ident $ty:ident),*) => {
        match $scalar {
            $(Scalar::$name => { type $F = $ty; $body })*
            Scalar::Integer(_) => unreachable!("an integer is not a float"),
        }
    };
}

fn decode<F: Float>(bits: &BigInt) -> F {
    F::from_bits(bits.to_u128().unwrap())
}

pub fn to_host(bits: &BigInt, scalar: Scalar) -> f64 {
    let wide: Double = in_format!(scalar, F => decode::<F>(bits).convert(&mut false).value);
    f64::from_bits(wide.to_bits() as u64)
}

pub fn from_host(number: f64, scalar: Scalar) -> BigInt {
    let wide = Double::from_bits(number.to_bits().into());
    in_format!(scalar, F => FloatConvert::<F>::convert(wide, &mut false).value.to_bits().into())
}

pub fn power_of_two(exponent: usize) -> BigInt {
    BigInt::from(1) << exponent
}

pub fn wrapped(number: BigInt, bits: usize) -> BigInt {
    number & (power_of_two(bits) - 1)
}

pub fn signed(number: &BigInt, bits: usize) -> BigInt {
    if number.bit(bits as u64 - 1) { number - power_of_two(bits) } else { number.clone() }
}

impl Lane<'_> {
    fn u(&self, index: usize) -> BigInt {
        self.operands[index].clone()
    }

    fn s(&self, index: usize) -> BigInt {
        signed(&self.operands[index], self.bits())
    }

    fn f(&self, index: usize) -> f64 {
        to_host(&self.operands[index], self.from)
    }

    fn bits(&self) -> usize {
        self.from.bits()
    }

    fn count(&self) -> Option<usize> {
        self.u(1).to_usize().filter(|&count| count < self.bits())
    }

    fn divisor(&self) -> Option<BigInt> {
        Some(self.u(1)).filter(|divisor| !divisor.is_zero())
    }

    fn signed_quotient(&self) -> Option<BigInt> {
        self.divisor().and_then(|_| self.fits_signed(self.s(0) / self.s(1)))
    }

    fn clamp_unsigned(&self, number: BigInt) -> Option<BigInt> {
        Some(number.clamp(0.into(), power_of_two(self.to.bits()) - 1))
    }

    fn clamp_signed(&self, number: BigInt) -> Option<BigInt> {
        let limit = power_of_two(self.to.bits() - 1);
        Some(number.clamp(-&limit, limit - 1))
    }

    fn fits_unsigned(&self, number: BigInt) -> Option<BigInt> {
        self.clamp_unsigned(number.clone()).filter(|clamped| *clamped == number)
    }

    fn fits_signed(&self, number: BigInt) -> Option<BigInt> {
        self.clamp_signed(number.clone()).filter(|clamped| *clamped == number)
    }

    fn overflows(
        &self,
        fits: fn(&Self, BigInt) -> Option<BigInt>,
        exact: BigInt,
    ) -> Option<BigInt> {
        truth(fits(&Lane { to: self.from, ..*self }, exact).is_none())
    }

    /// Both operands side by side, and the count of a funnel shift.
    fn funnel(&self) -> (BigInt, usize) {
        (self.u(0) << self.bits() | self.u(1), (self.u(2) % self.bits()).to_usize().unwrap())
    }

    /// The groups of `size` bits in the opposite order.
    fn reversed(&self, size: usize) -> Option<BigInt> {
        let groups = (0..self.bits()).step_by(size).map(|at| wrapped(self.u(0) >> at, size));
        groups.reduce(|all, group| all << size | group)
    }

    /// Rounds a double. That has over twice the digits of any other float, so a sum, product,
    /// quotient or root is none the worse for being rounded twice.
    fn float(&self, number: f64) -> Option<BigInt> {
        Some(from_host(number, self.to))
    }

    fn nearest_float(&self, number: BigInt) -> Option<BigInt> {
        in_format!(self.to, F => Some(number.to_string().parse::<F>().ok()?.to_bits().into()))
    }

    fn fused(&self) -> Option<BigInt> {
        in_format!(self.to, F => {
            let [a, b, c] = [0, 1, 2].map(|index| decode::<F>(&self.operands[index]));
            Some(a.mul_add(b, c).value.to_bits().into())
        })
    }

    /// The whole part, with 0 for a NaN and a huge number for an infinity.
    fn whole(&self) -> BigInt {
        BigInt::from_f64(self.f(0).clamp(f64::MIN, f64::MAX)).unwrap_or_default()
    }

    fn extreme(&self, is_largest: bool, keeps_nan: bool) -> Option<BigInt> {
        self.float(match (self.f(0), self.f(1)) {
            (nan, other) | (other, nan) if nan.is_nan() => [other, nan][usize::from(keeps_nan)],
            (a, b) if a.total_cmp(&b).is_gt() == is_largest => a,
            (_, b) => b,
        })
    }

    fn is_unordered(&self) -> bool {
        self.f(0).is_nan() || self.f(1).is_nan()
    }
}

fn truth(holds: bool) -> Option<BigInt> {
    Some(u8::from(holds).into())
}

const fn op(name: &'static str, form: Form, meaning: fn(&Lane) -> Option<BigInt>) -> Operation {
    Operation { name, form, meaning }
}

const BINARY: Form = Instruction(2);

pub static ON_INTEGERS: &[Operation] = &[
    op("add", BINARY, |x| Some(x.u(0) + x.u(1))),
    op("sub", BINARY, |x| Some(x.u(0) - x.u(1))),
    op("mul", BINARY, |x| Some(x.u(0) * x.u(1))),
    op("and", BINARY, |x| Some(x.u(0) & x.u(1))),
    op("or", BINARY, |x| Some(x.u(0) | x.u(1))),
    op("xor", BINARY, |x| Some(x.u(0) ^ x.u(1))),
    op("shl", BINARY, |x| Some(x.u(0) << x.count()?)),
    op("lshr", BINARY, |x| Some(x.u(0) >> x.count()?)),
    op("ashr", BINARY, |x| Some(x.s(0) >> x.count()?)),
    op("udiv", BINARY, |x| Some(x.u(0) / x.divisor()?)),
    op("urem", BINARY, |x| Some(x.u(0) % x.divisor()?)),
    op("sdiv", BINARY, |x| x.signed_quotient()),
    op("srem", BINARY, |x| Some(x.s(0) - x.signed_quotient()? * x.s(1))),
    op("add nuw", BINARY, |x| x.fits_unsigned(x.u(0) + x.u(1))),
    op("add nsw", BINARY, |x| x.fits_signed(x.s(0) + x.s(1))),
    op("sub nuw", BINARY, |x| x.fits_unsigned(x.u(0) - x.u(1))),
    op("sub nsw", BINARY, |x| x.fits_signed(x.s(0) - x.s(1))),
    op("mul nuw", BINARY, |x| x.fits_unsigned(x.u(0) * x.u(1))),
    op("mul nsw", BINARY, |x| x.fits_signed(x.s(0) * x.s(1))),
    op("shl nuw", BINARY, |x| x.fits_unsigned(x.u(0) << x.count()?)),
    op("shl nsw", BINARY, |x| x.fits_signed(x.s(0) << x.count()?)),
    op("or disjoint", BINARY, |x| (x.u(0) & x.u(1)).is_zero().then(|| x.u(0) | x.u(1))),
    op("sdiv exact", BINARY, |x| x.signed_quotient().filter(|q| q * x.s(1) == x.s(0))),
    op("freeze", Instruction(1), |x| Some(x.u(0))),
    op("umin", Intrinsic(2), |x| Some(x.u(0).min(x.u(1)))),
    op("umax", Intrinsic(2), |x| Some(x.u(0).max(x.u(1)))),
    op("smin", Intrinsic(2), |x| Some(x.s(0).min(x.s(1)))),
    op("smax", Intrinsic(2), |x| Some(x.s(0).max(x.s(1)))),
    op("uadd.sat", Intrinsic(2), |x| x.clamp_unsigned(x.u(0) + x.u(1))),
    op("usub.sat", Intrinsic(2), |x| x.clamp_unsigned(x.u(0) - x.u(1))),
    op("ushl.sat", Intrinsic(2), |x| x.clamp_unsigned(x.u(0) << x.count()?)),
    op("sadd.sat", Intrinsic(2), |x| x.clamp_signed(x.s(0) + x.s(1))),
    op("ssub.sat", Intrinsic(2), |x| x.clamp_signed(x.s(0) - x.s(1))),
    op("sshl.sat", Intrinsic(2), |x| x.clamp_signed(x.s(0) << x.count()?)),
    op("fshl", Intrinsic(3), |x| Some(x.funnel().0 >> (x.bits() - x.funnel().1))),
    op("fshr", Intrinsic(3), |x| Some(x.funnel().0 >> x.funnel().1)),
    op("ctpop", Intrinsic(1), |x| Some(x.u(0).magnitude().count_ones().into())),
    op("bitreverse", Intrinsic(1), |x| x.reversed(1)),
    op("bswap", Intrinsic(1), |x| x.reversed(8)),
    op("ctlz", Total, |x| Some((x.bits() as u64 - x.u(0).bits()).into())),
    op("cttz", Total, |x| Some(x.u(0).trailing_zeros().unwrap_or(x.bits() as u64).into())),
    op("abs", Total, |x| Some(x.s(0).abs())),
];

pub static ON_FLOATS: &[Operation] = &[
    op("fadd", BINARY, |x| x.float(x.f(0) + x.f(1))),
    op("fsub", BINARY, |x| x.float(x.f(0) - x.f(1))),
    op("fmul", BINARY, |x| x.float(x.f(0) * x.f(1))),
    op("fdiv", BINARY, |x| x.float(x.f(0) / x.f(1))),
    op("frem", BINARY, |x| x.float(x.f(0) % x.f(1))),
    op("fneg", Instruction(1), |x| x.float(-x.f(0))),
    op("fabs", Intrinsic(1), |x| x.float(x.f(0).abs())),
    op("sqrt", Intrinsic(1), |x| x.float(x.f(0).sqrt())),
    op("floor", Intrinsic(1), |x| x.float(x.f(0).floor())),
    op("ceil", Intrinsic(1), |x| x.float(x.f(0).ceil())),
    op("trunc", Intrinsic(1), |x| x.float(x.f(0).trunc())),
    op("round", Intrinsic(1), |x| x.float(x.f(0).round())),
    op("roundeven", Intrinsic(1), |x| x.float(x.f(0).round_ties_even())),
    op("copysign", Intrinsic(2), |x| x.float(x.f(0).copysign(x.f(1))).filter(|_| !x.f(1).is_nan())),
    op("minimum", Intrinsic(2), |x| x.extreme(false, true)),
    op("maximum", Intrinsic(2), |x| x.extreme(true, true)),
    op("minimumnum", Intrinsic(2), |x| x.extreme(false, false)),
    op("maximumnum", Intrinsic(2), |x| x.extreme(true, false)),
    op("fma", Intrinsic(3), |x| x.fused()),
];

pub static INTEGER_TESTS: &[Operation] = &[
    op("icmp eq", Compare, |x| truth(x.u(0) == x.u(1))),
    op("icmp ne", Compare, |x| truth(x.u(0) != x.u(1))),
    op("icmp ult", Compare, |x| truth(x.u(0) < x.u(1))),
    op("icmp ule", Compare, |x| truth(x.u(0) <= x.u(1))),
    op("icmp ugt", Compare, |x| truth(x.u(0) > x.u(1))),
    op("icmp uge", Compare, |x| truth(x.u(0) >= x.u(1))),
    op("icmp slt", Compare, |x| truth(x.s(0) < x.s(1))),
    op("icmp sle", Compare, |x| truth(x.s(0) <= x.s(1))),
    op("icmp sgt", Compare, |x| truth(x.s(0) > x.s(1))),
    op("icmp sge", Compare, |x| truth(x.s(0) >= x.s(1))),
    op("uadd", Overflow, |x| x.overflows(Lane::fits_unsigned, x.u(0) + x.u(1))),
    op("usub", Overflow, |x| x.overflows(Lane::fits_unsigned, x.u(0) - x.u(1))),
    op("umul", Overflow, |x| x.overflows(Lane::fits_unsigned, x.u(0) * x.u(1))),
    op("sadd", Overflow, |x| x.overflows(Lane::fits_signed, x.s(0) + x.s(1))),
    op("ssub", Overflow, |x| x.overflows(Lane::fits_signed, x.s(0) - x.s(1))),
    op("smul", Overflow, |x| x.overflows(Lane::fits_signed, x.s(0) * x.s(1))),
];

pub static FLOAT_TESTS: &[Operation] = &[
    op("fcmp oeq", Compare, |x| truth(x.f(0) == x.f(1))),
    op("fcmp one", Compare, |x| truth(x.f(0) != x.f(1) && !x.is_unordered())),
    op("fcmp olt", Compare, |x| truth(x.f(0) < x.f(1))),
    op("fcmp ole", Compare, |x| truth(x.f(0) <= x.f(1))),
    op("fcmp ogt", Compare, |x| truth(x.f(0) > x.f(1))),
    op("fcmp oge", Compare, |x| truth(x.f(0) >= x.f(1))),
    op("fcmp ord", Compare, |x| truth(!x.is_unordered())),
    op("fcmp ueq", Compare, |x| truth(x.f(0) == x.f(1) || x.is_unordered())),
    op("fcmp une", Compare, |x| truth(x.f(0) != x.f(1))),
    op("fcmp ult", Compare, |x| truth(x.f(0) < x.f(1) || x.is_unordered())),
    op("fcmp ule", Compare, |x| truth(x.f(0) <= x.f(1) || x.is_unordered())),
    op("fcmp ugt", Compare, |x| truth(x.f(0) > x.f(1) || x.is_unordered())),
    op("fcmp uge", Compare, |x| truth(x.f(0) >= x.f(1) || x.is_unordered())),
    op("fcmp uno", Compare, |x| truth(x.is_unordered())),
];

pub static OTHERS: &[Operation] = &[
    op("zext", Cast, |x| Some(x.u(0))),
    op("zext nneg", Cast, |x| Some(x.s(0)).filter(|number| !number.is_negative())),
    op("sext", Cast, |x| Some(x.s(0))),
    op("trunc", Cast, |x| Some(x.u(0))),
    op("trunc nuw", Cast, |x| x.fits_unsigned(x.u(0))),
    op("trunc nsw", Cast, |x| x.fits_signed(x.s(0))),
    op("fpext", Cast, |x| x.float(x.f(0))),
    op("fptrunc", Cast, |x| x.float(x.f(0))),
    op("uitofp", Cast, |x| x.nearest_float(x.u(0))),
    op("sitofp", Cast, |x| x.nearest_float(x.s(0))),
    op("fptoui", Cast, |x| x.fits_unsigned(BigInt::from_f64(x.f(0))?)),
    op("fptosi", Cast, |x| x.fits_signed(BigInt::from_f64(x.f(0))?)),
    op("fptoui.sat", Converting, |x| x.clamp_unsigned(x.whole())),
    op("fptosi.sat", Converting, |x| x.clamp_signed(x.whole())),
    op("ucmp", Converting, |x| Some((x.u(0) - x.u(1)).signum())),
    op("scmp", Converting, |x| Some((x.s(0) - x.s(1)).signum())),
    op("select", Select, |x| Some(x.u(if x.u(0).is_zero() { 2 } else { 1 }))),
    op("settle", Settle, |x| Some(if x.f(0).is_nan() { 0.into() } else { x.u(0) })),
];

/// An operation on integers, or one of the others.
pub fn named(name: &str) -> &'static Operation {
    ON_INTEGERS.iter().chain(OTHERS).find(|operation| operation.name == name).unwrap()
}

impl Operation {
    /// One that gives the same wherever this is defined, and is defined for more.
    pub fn weakened(&self) -> Option<&'static Operation> {
        match self.name {
            "fptoui" | "fptosi" => Some(named(&format!("{}.sat", self.name))),
            name => name.split_once(' ').map(|(plain, _)| named(plain)),
        }
    }
}
