//! The floating-point operations that round.

use num_traits::ToPrimitive;
use ptx_isel_semantics::{Bits, Operation};
use ptx_isel_tables::{Op, Type};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::Exact;

/// Evaluates `$body` with `$F` as the format of the type `$ty`, if there is one.
macro_rules! in_format {
    ($ty:expr, $F:ident => $body:expr) => {
        in_format!($ty, $F, $body, F16 Half, BF16 BFloat, F32 Single, F64 Double, F128 Quad)
    };
    ($ty:expr, $F:ident, $body:expr, $($name:ident $format:ident),*) => {
        match $ty {
            $(Type::$name => { type $F = $format; Some($body) })*
            _ => None,
        }
    };
}

/// Every NaN becomes the same one.
fn encode<F: Float>(number: F) -> Exact {
    Exact::of(F::BITS as u32, if number.is_nan() { F::NAN } else { number }.to_bits() as i128)
}

/// `None` unless a double holds every value of the type `ty`.
pub fn to_host(bits: &Exact, ty: Type) -> Option<f64> {
    let wide: Double = in_format!(ty, F => F::from_bits(bits.low()).convert(&mut false).value)?;
    (ty != Type::F128).then(|| f64::from_bits(wide.to_bits() as u64))
}

/// The nearest float of the type `ty`.
pub fn from_host(number: f64, ty: Type) -> Option<Exact> {
    let wide = Double::from_bits(number.to_bits().into());
    in_format!(ty, F => encode(FloatConvert::<F>::convert(wide, &mut false).value))
}

pub fn rounded(Operation { op, from, to, .. }: Operation, args: &[Exact]) -> Option<Exact> {
    let bits = |index: usize| args[index].low();
    match op {
        Op::Sitofp | Op::Uitofp => {
            let number = if op == Op::Sitofp { args[0].signed() } else { args[0].unsigned() };
            in_format!(to, F => encode(match number.to_i128() {
                Some(number) => F::from_i128(number).value,
                None => number.to_string().parse::<F>().ok()?,
            }))
        }
        Op::Fma => in_format!(to, F => {
            let [a, b, c] = [0, 1, 2].map(|index| F::from_bits(bits(index)));
            encode(a.mul_add(b, c).value)
        }),
        Op::Ldexp => in_format!(to, F => encode(F::from_bits(bits(0)).scalbn(bits(1) as i32))),
        _ => from_host(on_host(op, from, args)?, to),
    }
}

/// A double has over twice the digits of any other float, so a sum, product, quotient or root is
/// none the worse for being rounded to that first.
fn on_host(op: Op, ty: Type, args: &[Exact]) -> Option<f64> {
    let a = to_host(&args[0], ty)?;
    let b = || to_host(&args[1], ty);
    Some(match op {
        Op::Fptrunc | Op::Fpext => a,
        Op::Fadd => a + b()?,
        Op::Fsub => a - b()?,
        Op::Fmul => a * b()?,
        Op::Fdiv => a / b()?,
        Op::Frem => a % b()?,
        Op::Sqrt => a.sqrt(),
        Op::Floor => a.floor(),
        Op::Ceil => a.ceil(),
        Op::Ftrunc => a.trunc(),
        Op::Rint => a.round_ties_even(),
        Op::Round => a.round(),
        Op::Sin => a.sin(),
        Op::Cos => a.cos(),
        Op::Tan => a.tan(),
        Op::Asin => a.asin(),
        Op::Acos => a.acos(),
        Op::Atan => a.atan(),
        Op::Atan2 => a.atan2(b()?),
        Op::Sinh => a.sinh(),
        Op::Cosh => a.cosh(),
        Op::Tanh => a.tanh(),
        Op::Exp => a.exp(),
        Op::Exp2 => a.exp2(),
        Op::Exp10 => 10f64.powf(a),
        Op::Log => a.ln(),
        Op::Log2 => a.log2(),
        Op::Log10 => a.log10(),
        Op::Pow => a.powf(b()?),
        Op::Powi => a.powi(args[1].resize(32, true).low() as i32),
        _ => return None,
    })
}
