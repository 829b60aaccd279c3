//! The binary floating-point formats up to 64 bits.

use crate::Type;

/// How many fraction bits a format stores.
pub const fn fraction_bits(ty: Type) -> u32 {
    match ty {
        Type::F16 => 10,
        Type::BF16 => 7,
        Type::F32 => 23,
        Type::F64 => 52,
        _ => 112,
    }
}

/// The bits of `value` in the format `ty`, if that holds it exactly.
pub fn narrow(value: f64, ty: Type) -> Option<u64> {
    let bits = value.to_bits();
    if ty == Type::F64 {
        return Some(bits);
    }
    if !ty.is_float() || ty.bits() > 64 {
        return None;
    }
    let fraction_width = fraction_bits(ty);
    let top_exponent = (1i64 << (ty.bits() - 1 - fraction_width)) - 1;
    let sign = bits >> 63 << (ty.bits() - 1);
    if value == 0.0 {
        return Some(sign);
    }
    let fraction = bits & ((1 << 52) - 1);
    let exponent = (bits >> 52 & 0x7FF) as i64 - 1023 + top_exponent / 2;
    let (exponent, digits, extra_shift) = match exponent {
        _ if !value.is_finite() => (top_exponent, fraction, 0),
        ..=0 => (0, fraction | 1 << 52, 1 - exponent),
        _ if exponent < top_exponent => (exponent, fraction, 0),
        _ => return None,
    };
    let shift = i64::from(52 - fraction_width) + extra_shift;
    let exact = shift < 64 && i64::from(digits.trailing_zeros()) >= shift;
    exact.then(|| sign | (exponent as u64) << fraction_width | digits >> shift)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrows_exactly_or_not_at_all() {
        for value in [0.0, -0.0, 1.5, f32::MAX, f32::MIN_POSITIVE, 1e-45, f32::NEG_INFINITY] {
            assert_eq!(narrow(value.into(), Type::F32), Some(value.to_bits().into()));
        }
        assert_eq!(narrow(65504.0, Type::F16), Some(0x7BFF));
        assert_eq!(narrow(f64::NAN, Type::BF16), Some(0x7FC0));
        assert_eq!(narrow(65536.0, Type::F16), None);
        assert_eq!(narrow(0.1, Type::F32), None);
        assert_eq!(narrow(1e-300, Type::F32), None);
    }
}
