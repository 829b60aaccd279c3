//! Bit vectors in machine words.

use ptx_isel_tables::{Op, Type};

use crate::{Bits, Operation, Primitive};

/// Up to 128 known bits, which is enough for operations on up to 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    bits: u128,
    width: u32,
}

impl Word {
    #[inline(always)]
    pub fn new(width: u32, bits: u128) -> Word {
        Word { bits: bits & u128::MAX >> (128 - width), width }
    }

    #[inline(always)]
    pub fn unsigned(self) -> u128 {
        self.bits
    }

    #[inline(always)]
    pub fn signed(self) -> i128 {
        let spare = 128 - self.width;
        (self.bits << spare) as i128 >> spare
    }
}

impl Bits for Word {
    #[inline(always)]
    fn width(&self) -> u32 {
        self.width
    }

    #[inline(always)]
    fn constant(&self, width: u32, value: i128) -> Word {
        Word::new(width, value as u128)
    }

    #[inline(always)]
    fn primitive(&self, primitive: Primitive, other: &Word) -> Word {
        let (a, b) = (self.bits, other.bits);
        let count = b.min(128) as u32;
        let bits = match primitive {
            Primitive::Add => a.wrapping_add(b),
            Primitive::Sub => a.wrapping_sub(b),
            Primitive::Mul => a.wrapping_mul(b),
            Primitive::Udiv => a.checked_div(b).unwrap_or(u128::MAX),
            Primitive::Urem => a.checked_rem(b).unwrap_or(a),
            Primitive::And => a & b,
            Primitive::Or => a | b,
            Primitive::Xor => a ^ b,
            Primitive::Shl => a.unbounded_shl(count),
            Primitive::Lshr => a.unbounded_shr(count),
            Primitive::Ashr => self.signed().unbounded_shr(count) as u128,
            Primitive::Eq => (a == b).into(),
            Primitive::Ult => (a < b).into(),
            Primitive::Concat => a << other.width | b,
        };
        Word::new(primitive.width(self.width, other.width), bits)
    }

    #[inline(always)]
    fn slice(&self, start: u32, width: u32) -> Word {
        Word::new(width, self.bits >> start)
    }

    #[inline(always)]
    fn extend(&self, width: u32, signed: bool) -> Word {
        Word::new(width, if signed { self.signed() as u128 } else { self.bits })
    }

    #[inline(always)]
    fn select(&self, then: &Word, otherwise: &Word) -> Word {
        if self.bits != 0 { *then } else { *otherwise }
    }

    /// Computes only among normal numbers, where neither flushing nor a NaN's payload can matter.
    fn rounded(operation: Operation, args: &[Word]) -> Option<Word> {
        let (Type::F32 | Type::F64, &[x, y]) = (operation.from, args) else { return None };
        let is_single = operation.from == Type::F32;
        let read = |word: Word| match is_single {
            true => f32::from_bits(word.bits as u32).into(),
            false => f64::from_bits(word.bits as u64),
        };
        let (a, b) = (read(x), read(y));
        // A double has over twice the digits of a single, so rounding twice is harmless.
        let result = match operation.op {
            Op::Fadd => a + b,
            Op::Fsub => a - b,
            Op::Fmul => a * b,
            Op::Fdiv => a / b,
            _ => return None,
        };
        let least = if is_single { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
        let is_normal = [a, b, result].iter().all(|it| it.is_finite() && it.abs() > least);
        let bits = if is_single { (result as f32).to_bits().into() } else { result.to_bits() };
        is_normal.then(|| Word::new(x.width, bits.into()))
    }

    #[inline]
    fn count_ones(&self) -> Word {
        Word::new(self.width.ilog2() + 1, self.bits.count_ones().into())
    }

    #[inline]
    fn leading_zeros(&self) -> Word {
        Word::new(self.width.ilog2() + 1, (self.bits.leading_zeros() - (128 - self.width)).into())
    }
}
