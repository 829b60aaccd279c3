//! The values in a run line, as bytes to pass or to expect.

use num_bigint::{BigInt, Sign};
use ptx_simulator::Result;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};

use super::Scalar;
use super::cursor::Cursor;
use super::signature::Shape;

/// What fills the bits that no value defines.
const JUNK: u8 = 0xA7;

struct Field {
    offset: usize,
    ty: Scalar,
    text: String,
    /// None for `_`.
    bits: Option<BigInt>,
}

#[derive(Default)]
pub struct Values {
    fields: Vec<Field>,
    pub size: usize,
}

impl Values {
    /// A scalar, or a list of all the scalars in `shape`.
    pub fn parse(line: &mut Cursor, shape: &Shape) -> Result<Values> {
        let values = match shape.is_scalar {
            true => Values::new(&[line.word()], shape)?,
            false => Values::parse_array(line, shape)?,
        };
        if values.size == shape.size {
            Ok(values)
        } else {
            Err("a list has the wrong length".into())
        }
    }

    pub fn parse_array(line: &mut Cursor, element: &Shape) -> Result<Values> {
        let mut words = Vec::new();
        line.expect("[")?;
        while !line.eat("]") {
            line.expect(if words.is_empty() { "" } else { "," })?;
            let word = line.word();
            words.extend(std::iter::repeat_n(word, if line.eat("*") { line.count()? } else { 1 }));
        }
        Values::new(&words, element)
    }

    fn new(words: &[&str], element: &Shape) -> Result<Values> {
        let mut values = Values::default();
        for words in words.chunks(element.fields.len().max(1)) {
            if words.len() != element.fields.len() {
                return Err("a list has the wrong length".into());
            }
            for (&text, &(offset, ty)) in words.iter().zip(&element.fields) {
                let bits =
                    (text != "_").then(|| number(text, ty).ok_or(format!("bad value `{text}`")));
                let (offset, text) = (values.size + offset, text.into());
                values.fields.push(Field { offset, ty, text, bits: bits.transpose()? });
            }
            values.size += element.size;
        }
        Ok(values)
    }

    /// A device function's integers take at least 32 bits.
    pub fn passed(mut self, shape: &Shape, to_kernel: bool) -> Values {
        if let [Field { ty: Scalar::Integer(width), bits, .. }] = &mut self.fields[..]
            && shape.is_scalar
        {
            self.size = self.size.max(if to_kernel { 1 } else { 4 });
            if shape.is_extended {
                if let Some(bits) =
                    bits.as_mut().filter(|b| shape.is_signed && b.bit(*width as u64 - 1))
                {
                    *bits += (BigInt::from(1) << (8 * self.size)) - (BigInt::from(1) << *width);
                }
                *width = 8 * self.size;
            }
        }
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = vec![JUNK; self.size];
        for Field { offset, ty, bits, .. } in &self.fields {
            let Some(bits) = bits else { continue };
            for at in 0..ty.bits() {
                let byte = &mut bytes[offset + at / 8];
                *byte = *byte & !(1 << (at % 8)) | u8::from(bits.bit(at as u64)) << (at % 8);
            }
        }
        bytes
    }

    pub fn check(&self, bytes: &[u8]) -> Result<()> {
        if bytes.len() != self.size {
            return Err(format!("expected {} bytes but found {}", self.size, bytes.len()));
        }
        for (index, Field { offset, ty, text, bits }) in self.fields.iter().enumerate() {
            let stored = &bytes[*offset..][..ty.bits().div_ceil(8)];
            let found = wrapped(BigInt::from_bytes_le(Sign::Plus, stored), *ty);
            let is_any_nan = text == "nan" && is_nan(&found, *ty);
            if let Some(bits) = bits.as_ref().filter(|&bits| *bits != found && !is_any_nan) {
                return Err(format!("value {index} is {found:#x}, not {bits:#x} ({text})"));
            }
        }
        Ok(())
    }
}

fn wrapped(number: BigInt, ty: Scalar) -> BigInt {
    number & ((BigInt::from(1) << ty.bits()) - 1)
}

fn is_nan(bits: &BigInt, ty: Scalar) -> bool {
    number("inf", ty).is_some_and(|infinity| wrapped(bits << 1, ty) > infinity << 1)
}

/// Hexadecimal without an exponent gives the bits of a float.
fn number(text: &str, ty: Scalar) -> Option<BigInt> {
    fn float<F: Float>(text: &str) -> Option<BigInt> {
        Some(text.parse::<F>().ok()?.to_bits().into())
    }
    let (sign, magnitude) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let integer = match (magnitude.strip_prefix("0x").filter(|_| !text.contains('p')), ty) {
        (Some(digits), _) => BigInt::parse_bytes(digits.as_bytes(), 16)?,
        (_, Scalar::Integer(_)) => magnitude.parse().ok()?,
        (_, Scalar::Half) => return float::<Half>(text),
        (_, Scalar::Brain) => return float::<BFloat>(text),
        (_, Scalar::Single) => return float::<Single>(text),
        (_, Scalar::Double) => return float::<Double>(text),
    };
    (integer.bits() <= ty.bits() as u64).then(|| wrapped(sign * integer, ty))
}
