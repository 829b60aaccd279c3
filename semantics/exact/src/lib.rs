//! Known bit vectors of any width. The compiler does not use them; its checks do.

mod float;

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};
use ptx_isel_semantics::{Bits, Operation, Primitive, Word};

pub use float::{from_host, to_host};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exact(Repr);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Repr {
    Narrow(Word),
    /// Over 128 bits, and never negative.
    Wide(u32, BigInt),
}

impl Exact {
    /// The low bits of `number`, in two's complement.
    pub fn new(width: u32, number: &BigInt) -> Exact {
        let bits: BigInt = number & ((BigInt::one() << width) - 1);
        match bits.to_u128().filter(|_| width <= 128) {
            Some(bits) => Word::new(width, bits).into(),
            None => Exact(Repr::Wide(width, bits)),
        }
    }

    pub fn of(width: u32, number: i128) -> Exact {
        match width {
            ..=128 => Word::new(width, number as u128).into(),
            _ => Exact::new(width, &number.into()),
        }
    }

    pub fn unsigned(&self) -> BigInt {
        match &self.0 {
            Repr::Narrow(word) => word.unsigned().into(),
            Repr::Wide(_, bits) => bits.clone(),
        }
    }

    pub fn signed(&self) -> BigInt {
        self.unsigned() - (self.sign().unsigned() << self.width())
    }

    /// The lowest 128 bits.
    pub fn low(&self) -> u128 {
        match &self.0 {
            Repr::Narrow(word) => word.unsigned(),
            Repr::Wide(..) => self.slice(0, 128).low(),
        }
    }

    pub fn is_zero(&self) -> bool {
        match &self.0 {
            Repr::Narrow(word) => word.unsigned() == 0,
            Repr::Wide(_, bits) => bits.is_zero(),
        }
    }
}

impl std::hash::Hash for Exact {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.width(), self.low()).hash(state);
    }
}

impl From<Word> for Exact {
    fn from(word: Word) -> Exact {
        Exact(Repr::Narrow(word))
    }
}

impl Bits for Exact {
    fn width(&self) -> u32 {
        match &self.0 {
            Repr::Narrow(word) => word.width(),
            Repr::Wide(width, _) => *width,
        }
    }

    fn constant(&self, width: u32, value: i128) -> Exact {
        Exact::of(width, value)
    }

    fn primitive(&self, primitive: Primitive, other: &Exact) -> Exact {
        let width = primitive.width(self.width(), other.width());
        if let (Repr::Narrow(a), Repr::Narrow(b), ..=128) = (&self.0, &other.0, width) {
            return a.primitive(primitive, b).into();
        }
        let (a, b) = (self.unsigned(), other.unsigned());
        let count = b.to_u32().map_or(width, |count| count.min(width));
        let number = match primitive {
            Primitive::Add => a + b,
            Primitive::Sub => a - b,
            Primitive::Mul => a * b,
            Primitive::Udiv if b.is_zero() => -BigInt::one(),
            Primitive::Urem if b.is_zero() => a,
            Primitive::Udiv => a / b,
            Primitive::Urem => a % b,
            Primitive::And => a & b,
            Primitive::Or => a | b,
            Primitive::Xor => a ^ b,
            Primitive::Shl => a << count,
            Primitive::Lshr => a >> count,
            Primitive::Ashr => self.signed() >> count,
            Primitive::Eq => u8::from(a == b).into(),
            Primitive::Ult => u8::from(a < b).into(),
            Primitive::Concat => a << other.width() | b,
        };
        Exact::new(width, &number)
    }

    fn slice(&self, start: u32, width: u32) -> Exact {
        match &self.0 {
            Repr::Narrow(word) => word.slice(start, width).into(),
            Repr::Wide(_, bits) => Exact::new(width, &(bits >> start)),
        }
    }

    fn extend(&self, width: u32, signed: bool) -> Exact {
        match &self.0 {
            Repr::Narrow(word) if width <= 128 => word.extend(width, signed).into(),
            _ => Exact::new(width, &if signed { self.signed() } else { self.unsigned() }),
        }
    }

    fn select(&self, then: &Exact, otherwise: &Exact) -> Exact {
        if self.is_zero() { otherwise } else { then }.clone()
    }

    fn rounded(operation: Operation, args: &[Exact]) -> Option<Exact> {
        float::rounded(operation, args)
    }
}
