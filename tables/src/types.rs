//! Value types. The set is open (`i65`, `<7 x i24>`); registers hold a closed subset.

use std::fmt;

/// A scalar or a vector of scalars, packed into a word so that types need no interning.
///
/// A pointer is an integer of its width: operations that use one name its state space.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);

word_newtype!(Type);

const BITS_MASK: u32 = 0xFFFF;
const KIND_SHIFT: u32 = 16;
const LANES_SHIFT: u32 = 19;

const NOTHING: u32 = 0;
const INTEGER: u32 = 1;
const IEEE_FLOAT: u32 = 2;
const BRAIN_FLOAT: u32 = 3;
const RAW_BITS: u32 = 4;
const CARRY_FLAG: u32 = 5;
const NAME: u32 = 6;

named_enum! {
    /// What a decision tree can tell about a type in one step.
    pub enum Class {
        I1 "i1", I8 "i8", I16 "i16", I32 "i32", I64 "i64",
        F16 "f16", BF16 "bf16", F32 "f32", F64 "f64",
        V2F16 "v2f16", V2BF16 "v2bf16", V2I16 "v2i16", V4I8 "v4i8", V2F32 "v2f32",
        B8 "b8", B128 "b128",
        OtherInt "another integer", OtherFloat "another float", OtherVector "another vector",
        NoValue "no value",
    }
}

impl Type {
    pub const MAX_INT_BITS: u32 = 1 << 15;
    pub const MAX_LANES: u32 = 1 << 12;

    pub const VOID: Type = Type::scalar(NOTHING, 0);
    pub const I1: Type = Type::int(1);
    pub const I8: Type = Type::int(8);
    pub const I16: Type = Type::int(16);
    pub const I32: Type = Type::int(32);
    pub const I64: Type = Type::int(64);
    pub const I128: Type = Type::int(128);
    pub const F16: Type = Type::scalar(IEEE_FLOAT, 16);
    pub const BF16: Type = Type::scalar(BRAIN_FLOAT, 16);
    pub const F32: Type = Type::scalar(IEEE_FLOAT, 32);
    pub const F64: Type = Type::scalar(IEEE_FLOAT, 64);
    pub const F128: Type = Type::scalar(IEEE_FLOAT, 128);
    pub const V2F16: Type = Type::F16.vector(2);
    pub const V2BF16: Type = Type::BF16.vector(2);
    pub const V2I16: Type = Type::I16.vector(2);
    pub const V4I8: Type = Type::I8.vector(4);
    pub const V2F32: Type = Type::F32.vector(2);
    /// A byte in a register of just that size, which only a few instructions take.
    pub const B8: Type = Type::scalar(RAW_BITS, 8);
    /// An `i128` in one register, which only a few instructions take.
    pub const B128: Type = Type::scalar(RAW_BITS, 128);
    /// The carry flag, which links two instructions of one sequence.
    pub const CARRY: Type = Type::scalar(CARRY_FLAG, 0);
    /// A label, a prototype or another name that is not an address.
    pub const SYMBOL: Type = Type::scalar(NAME, 0);

    /// The types that a register can hold, in the order of [`Class`].
    pub const REGISTERS: [Type; 16] = [
        Type::I1,
        Type::I8,
        Type::I16,
        Type::I32,
        Type::I64,
        Type::F16,
        Type::BF16,
        Type::F32,
        Type::F64,
        Type::V2F16,
        Type::V2BF16,
        Type::V2I16,
        Type::V4I8,
        Type::V2F32,
        Type::B8,
        Type::B128,
    ];

    const fn scalar(kind: u32, bits: u32) -> Type {
        Type(kind << KIND_SHIFT | bits & BITS_MASK)
    }

    pub const fn int(bits: u32) -> Type {
        Type::scalar(INTEGER, bits)
    }

    /// A vector of this type's elements, or one element if `lanes` is 0.
    pub const fn vector(self, lanes: u32) -> Type {
        Type(self.element().0 | lanes << LANES_SHIFT)
    }

    pub const fn element(self) -> Type {
        Type(self.0 & ((1 << LANES_SHIFT) - 1))
    }

    /// The number of lanes; 0 for a scalar.
    pub const fn lanes(self) -> u32 {
        self.0 >> LANES_SHIFT
    }

    /// The same shape with another element.
    pub const fn with_element(self, element: Type) -> Type {
        element.vector(self.lanes())
    }

    pub const fn is_vector(self) -> bool {
        self.lanes() != 0
    }

    /// Whether this is a scalar integer.
    pub const fn is_int(self) -> bool {
        self.0 >> KIND_SHIFT == INTEGER
    }

    /// Whether this is a scalar floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self.0 >> KIND_SHIFT, IEEE_FLOAT | BRAIN_FLOAT)
    }

    /// The size in bits, all lanes together.
    pub const fn bits(self) -> u32 {
        (self.0 & BITS_MASK) * if self.is_vector() { self.lanes() } else { 1 }
    }

    /// How many bytes a store writes.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The integer of the same size.
    pub const fn as_int(self) -> Type {
        Type::int(self.bits())
    }

    /// The bits of a `u64` that a value of this type uses.
    pub const fn mask(self) -> u64 {
        if self.bits() >= 64 { u64::MAX } else { (1 << self.bits()) - 1 }
    }

    /// Reads the low bits of `value` as a signed number of this type.
    pub const fn sign_extend(self, value: u64) -> i64 {
        let spare = 64u32.saturating_sub(self.bits()) % 64;
        (value << spare) as i64 >> spare
    }

    #[inline]
    pub const fn class(self) -> Class {
        match self {
            Type::I32 => Class::I32,
            Type::I64 => Class::I64,
            Type::I1 => Class::I1,
            Type::I8 => Class::I8,
            Type::I16 => Class::I16,
            Type::F16 => Class::F16,
            Type::BF16 => Class::BF16,
            Type::F32 => Class::F32,
            Type::F64 => Class::F64,
            Type::V2F16 => Class::V2F16,
            Type::V2BF16 => Class::V2BF16,
            Type::V2I16 => Class::V2I16,
            Type::V4I8 => Class::V4I8,
            Type::V2F32 => Class::V2F32,
            Type::B8 => Class::B8,
            Type::B128 => Class::B128,
            _ if self.is_vector() => Class::OtherVector,
            _ if self.is_int() => Class::OtherInt,
            _ if self.is_float() => Class::OtherFloat,
            _ => Class::NoValue,
        }
    }

    #[inline]
    pub const fn fits_register(self) -> bool {
        self.class() as u8 <= Class::B128 as u8
    }

    /// Whether arithmetic instructions take a constant of this type. PTX has no literals for
    /// predicates, 16-bit floats or packed types.
    pub const fn has_literal(self) -> bool {
        matches!(self, Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F32 | Type::F64)
    }

    /// The inverse of `Display`.
    pub fn from_name(name: &str) -> Option<Type> {
        let number = |digits: &str, most| digits.parse().ok().filter(|n| (1..=most).contains(n));
        Some(match name {
            "f16" => Type::F16,
            "bf16" => Type::BF16,
            "f32" => Type::F32,
            "f64" => Type::F64,
            "f128" => Type::F128,
            "b8" => Type::B8,
            "b128" => Type::B128,
            "carry" => Type::CARRY,
            "symbol" => Type::SYMBOL,
            _ if name.starts_with('i') => Type::int(number(&name[1..], Type::MAX_INT_BITS)?),
            _ => {
                let rest = name.strip_prefix('v')?;
                let (lanes, element) = rest.split_at(rest.find(['i', 'f', 'b'])?);
                Type::from_name(element)?.vector(number(lanes, Type::MAX_LANES)?)
            }
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_vector() {
            return write!(f, "v{}{}", self.lanes(), self.element());
        }
        let prefix = match self.0 >> KIND_SHIFT {
            INTEGER => "i",
            IEEE_FLOAT => "f",
            BRAIN_FLOAT => "bf",
            RAW_BITS => "b",
            CARRY_FLAG => return f.write_str("carry"),
            NAME => return f.write_str("symbol"),
            _ => return f.write_str("void"),
        };
        write!(f, "{prefix}{}", self.bits())
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn register_types_line_up_with_their_classes() {
        for (ty, class) in Type::REGISTERS.iter().zip(Class::ALL) {
            assert_eq!(ty.class(), *class);
            assert_eq!(Type::from_name(class.name()), Some(*ty));
            assert_eq!(ty.to_string(), class.name());
        }
    }

    #[test]
    fn open_types_keep_their_shape() {
        let ty = Type::int(24).vector(7);
        assert_eq!((ty.bits(), ty.bytes(), ty.class()), (168, 21, Class::OtherVector));
        assert_eq!(Type::int(3).sign_extend(0b101), -3);
        assert_eq!(Type::from_name("i0"), None);
    }
}
