//! The types that instructions and declarations name.

use crate::float::Format;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Predicate,
    Bits,
    Unsigned,
    Signed,
    Float(Format),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type {
    pub kind: Kind,
    /// The width of all lanes together.
    pub bits: u32,
    pub lanes: u32,
}

impl Type {
    pub const PRED: Type = Type { kind: Kind::Predicate, bits: 1, lanes: 1 };
    pub const U32: Type = Type::untyped(32);

    pub const fn untyped(bits: u32) -> Type {
        Type { kind: Kind::Bits, bits, lanes: 1 }
    }

    pub fn from_name(name: &str) -> Option<Type> {
        let (name, lanes) = name.strip_suffix("x2").map_or((name, 1), |lane| (lane, 2));
        let (kind, bits) = match name {
            "pred" => return Some(Type::PRED),
            "f16" => (Kind::Float(Format::Half), 16),
            "bf16" => (Kind::Float(Format::Brain), 16),
            "f32" => (Kind::Float(Format::Single), 32),
            "f64" => (Kind::Float(Format::Double), 64),
            "b128" => (Kind::Bits, 128),
            _ => match name.split_at_checked(1)? {
                (letter, bits @ ("8" | "16" | "32" | "64")) => {
                    let kinds = [Kind::Bits, Kind::Unsigned, Kind::Signed];
                    (kinds["bus".find(letter)?], bits.parse().ok()?)
                }
                _ => return None,
            },
        };
        Some(Type { kind, bits: bits * lanes, lanes })
    }

    pub fn lane(self) -> Type {
        Type { bits: self.bits / self.lanes, lanes: 1, ..self }
    }

    pub fn bytes(self) -> usize {
        self.bits as usize / 8
    }

    pub fn format(self) -> Option<Format> {
        if let Kind::Float(format) = self.kind { Some(format) } else { None }
    }

    /// The number that the low bits of `value` stand for.
    pub fn extend(self, value: u128) -> i128 {
        let spare = 128 - self.bits;
        match self.kind {
            Kind::Signed => (value << spare) as i128 >> spare,
            _ => (value & ones(self.bits)) as i128,
        }
    }

    /// The nearest number that this integer type holds.
    pub fn saturate(self, value: i128) -> i128 {
        match self.kind {
            Kind::Signed => value.clamp(-1 << (self.bits - 1), ones(self.bits - 1) as i128),
            _ => value.clamp(0, ones(self.bits) as i128),
        }
    }

    /// Applies `operation` to each lane of the inputs, and packs the results.
    pub fn map<const N: usize>(
        self,
        inputs: [u128; N],
        operation: impl Fn([u128; N]) -> u128,
    ) -> u128 {
        let width = self.lane().bits;
        let lane = |at: u32| operation(inputs.map(|input| input >> at & ones(width))) & ones(width);
        (0..self.lanes).map(|index| lane(index * width) << (index * width)).sum()
    }
}

pub fn ones(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}
