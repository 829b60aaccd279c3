//! The spellings of numbers.

use ptx_isel_tables::Type;
use ptx_isel_tables::float::{fraction_bits, narrow};

use crate::translate::constant::Form;

/// A decimal integer, or a hexadecimal one after `u0x` or `s0x`. As in LLVM, it is truncated.
pub fn integer(text: &str, ty: Type) -> Option<Form<'static>> {
    let (radix, digits) = match text.split_at_checked(3) {
        Some(("u0x" | "s0x", digits)) => (16, digits),
        _ => (10, text.strip_prefix('-').unwrap_or(text)),
    };
    let mut words = vec![0u64; ty.bits().div_ceil(64) as usize];
    for digit in digits.chars() {
        let mut carry = u128::from(digit.to_digit(radix)?);
        for word in &mut words {
            carry += u128::from(*word) * u128::from(radix);
            (*word, carry) = (carry as u64, carry >> 64);
        }
    }
    if text.starts_with('-') {
        let mut carry = true;
        for word in &mut words {
            (*word, carry) = (!*word).overflowing_add(carry.into());
        }
    } else if text.starts_with('s') {
        // LLVM takes the highest bit that is set for the sign.
        let top = words.iter().rposition(|&word| word != 0);
        if let Some(top) = top {
            words[top] |= u64::MAX << words[top].ilog2();
            words[top + 1..].fill(u64::MAX);
        }
    }
    (!digits.is_empty()).then(|| Form::from_words(words, ty))
}

/// Any of the ways to write a float.
pub fn float(text: &str, ty: Type) -> Option<Form<'static>> {
    let bits = float_bits(text, ty)?;
    let words = [bits as u64, (bits >> 64) as u64];
    Some(if ty == Type::F128 { Form::Words(words.into()) } else { Form::Bits(words[0]) })
}

fn float_bits(text: &str, ty: Type) -> Option<u128> {
    let hex = |digits: &str, bits: u32| {
        let is_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let number = u128::from_str_radix(digits, 16).ok();
        number.filter(|number| is_hex && number.unbounded_shr(bits) == 0)
    };
    match text.split_at_checked(3) {
        Some(("f0x", digits)) => return hex(digits, ty.bits()),
        Some(("0xH", digits)) if ty == Type::F16 => return hex(digits, 16),
        Some(("0xR", digits)) if ty == Type::BF16 => return hex(digits, 16),
        // The low half comes first.
        Some(("0xL", digits)) if ty == Type::F128 => {
            return Some(hex(digits, 128)?.rotate_left(64));
        }
        _ => {}
    }
    if let Some(double) = text.strip_prefix("0x").and_then(|digits| hex(digits, 64)) {
        return narrow(f64::from_bits(double as u64), ty).map(u128::from);
    }

    let sign = u128::from(text.starts_with('-')) << (ty.bits() - 1);
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (infinity, quiet) = (infinity(ty), 1 << (fraction_bits(ty) - 1));
    let payload =
        |prefix| hex(text.strip_prefix(prefix)?.strip_suffix(')')?, fraction_bits(ty) - 1);
    let magnitude = match text.as_bytes() {
        b"inf" => infinity,
        b"qnan" => infinity | quiet,
        [b'n', ..] => infinity | quiet | payload("nan(0x")?,
        [b's', ..] => infinity | payload("snan(0x").filter(|&payload| payload != 0)?,
        [b'0', b'x', ..] => {
            let (digits, places, exponent) = scientific(&text[2..], 16, ['p', 'P'])?;
            round(digits, exponent - 4 * places, ty)
        }
        [b'0'..=b'9', ..] => decimal(text, ty)?,
        _ => return None,
    };
    Some(sign | magnitude)
}

fn decimal(text: &str, ty: Type) -> Option<u128> {
    match ty {
        Type::F32 => return Some(text.parse::<f32>().ok()?.to_bits().into()),
        Type::F64 => return Some(text.parse::<f64>().ok()?.to_bits().into()),
        _ => {}
    }
    exact_decimal(text, ty).or_else(|| {
        // For very long or very small numbers, a double has enough spare digits.
        let bits = text.parse::<f64>().ok().filter(|_| ty != Type::F128)?.to_bits();
        Some(round((bits & ((1 << 52) - 1) | 1 << 52).into(), (bits >> 52) as i64 - 1075, ty))
    })
}

/// Rounds once, if 128 bits are enough for the arithmetic.
fn exact_decimal(text: &str, ty: Type) -> Option<u128> {
    let (digits, places, exponent) = scientific(text, 10, ['e', 'E'])?;
    let mut exponent = exponent - places;
    let fives = 5u128.checked_pow(exponent.unsigned_abs().try_into().ok()?)?;
    if exponent >= 0 || digits == 0 {
        return Some(round(digits.checked_mul(fives)?, exponent, ty));
    }
    let (mut quotient, mut remainder) = (digits / fives, digits % fives);
    while quotient.leading_zeros() > 1 {
        remainder = remainder.checked_mul(2)?;
        quotient = 2 * quotient + remainder / fives;
        (remainder, exponent) = (remainder % fives, exponent - 1);
    }
    Some(round(quotient | u128::from(remainder != 0), exponent, ty))
}

/// The digits as an integer, how many of them follow the point, and the exponent.
fn scientific(text: &str, radix: u32, marks: [char; 2]) -> Option<(u128, i64, i64)> {
    let (digits, exponent) = text.split_once(marks).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let append = |number: u128, digit: char| {
        number.checked_mul(radix.into())?.checked_add(digit.to_digit(radix)?.into())
    };
    let number = whole.chars().chain(fraction.chars()).try_fold(0, append)?;
    (!whole.is_empty()).then_some((
        number,
        fraction.len() as i64,
        exponent.parse::<i32>().ok()?.into(),
    ))
}

fn infinity(ty: Type) -> u128 {
    (1 << (ty.bits() - 1)) - (1 << fraction_bits(ty))
}

/// The float nearest to `digits * 2^exponent`, ties to even.
fn round(digits: u128, exponent: i64, ty: Type) -> u128 {
    let Some(top) = digits.checked_ilog2() else { return 0 };
    let width = fraction_bits(ty);
    let bias = (infinity(ty) >> (width + 1)) as i64;
    let scale = (exponent + i64::from(top)).max(1 - bias);
    if scale > bias {
        return infinity(ty);
    }
    let significand = match scale - i64::from(width) - exponent {
        excess @ ..=0 => digits << -excess,
        excess @ ..=128 => {
            let (kept, half) = (digits.unbounded_shr(excess as u32), 1 << (excess - 1));
            let lost = digits & (half | (half - 1));
            kept + u128::from(lost > half || lost == half && kept & 1 != 0)
        }
        _ => 0,
    };
    // The hidden bit, and any carry out of the rounding, add to the exponent.
    (((scale + bias - 1) as u128) << width) + significand
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str, bits: u32) -> Option<Vec<u64>> {
        match integer(text, Type::int(bits))? {
            Form::Words(words) => Some(words),
            Form::Bits(bits) => Some(vec![bits]),
            _ => None,
        }
    }

    #[test]
    fn integers_have_any_width() {
        assert_eq!(words("18446744073709551615", 64), Some(vec![u64::MAX]));
        assert_eq!(words("18446744073709551615", 128), Some(vec![u64::MAX, 0]));
        assert_eq!(words("-18446744073709551616", 130), Some(vec![0, u64::MAX, u64::MAX]));
        assert_eq!(words("-2", 256), Some(vec![-2i64 as u64]));
        assert_eq!(words("u0x1F", 32), Some(vec![31]));
        assert_eq!(words("s0x8000", 32), Some(vec![-0x8000i64 as u64]));
        assert_eq!([words("-", 8), words("1.0", 8)], [None, None]);
    }

    #[test]
    fn floats_have_many_spellings() {
        for (text, ty, bits) in [
            ("0x3FF8000000000000", Type::F32, 0x3FC0_0000),
            ("0x7FF4000000000000", Type::F32, 0x7FA0_0000),
            ("f0x3FB8AA3B", Type::F32, 0x3FB8_AA3B),
            ("0xH3C00", Type::F16, 0x3C00),
            ("0xL00000000000000013FFF000000000000", Type::F128, 0x3FFF << 112 | 1),
            ("-inf", Type::BF16, 0xFF80),
            ("+qnan", Type::F32, 0x7FC0_0000),
            ("-snan(0x1)", Type::F16, 0xFC01),
            ("+0x1.8p+1", Type::F64, 3f64.to_bits().into()),
            ("-0.000000e+00", Type::F16, 0x8000),
            ("1.000000e-01", Type::F32, 0.1f32.to_bits().into()),
            ("1.000000e-01", Type::F16, 0x2E66),
            ("1.000000e-01", Type::F128, 0x3FFB_9999_9999_9999_9999_9999_9999_999A),
            ("2049.0", Type::F16, 0x6800),
            ("2049.0000000000000000001", Type::F16, 0x6801),
            ("65520.0", Type::F16, 0x7C00),
            ("5.960460e-08", Type::F16, 1),
            ("9.1835496157991211560057541970487944e-41", Type::BF16, 1),
        ] {
            assert_eq!(float_bits(text, ty), Some(bits), "{text}");
        }
        for text in ["0x3FB999999999999A", "0xH3C00", "f0x100000000", "nan", "1.0.0", "0x"] {
            assert_eq!(float_bits(text, Type::F32), None, "{text}");
        }
    }
}
