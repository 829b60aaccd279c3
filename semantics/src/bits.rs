//! The primitives that every meaning is built from.

use crate::Operation;

/// An operation on two bit vectors, which means what it means in SMT-LIB: a shift by the width or
/// more leaves only the fill, and a division by 0 gives all ones and leaves the dividend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Add,
    Sub,
    Mul,
    Udiv,
    Urem,
    And,
    Or,
    Xor,
    Shl,
    Lshr,
    Ashr,
    Eq,
    Ult,
    /// The first above the second. Only here may the widths differ.
    Concat,
}

impl Primitive {
    /// The width of the result, given those of the operands.
    #[inline]
    pub fn width(self, a: u32, b: u32) -> u32 {
        match self {
            Primitive::Eq | Primitive::Ult => 1,
            Primitive::Concat => a + b,
            _ => a,
        }
    }
}

macro_rules! shorthands {
    ($($name:ident $primitive:ident),*) => {
        $(#[inline(always)]
        fn $name(&self, other: &Self) -> Self {
            self.primitive(Primitive::$primitive, other)
        })*
    };
}

/// A bit vector, known or not. A truth value is one bit wide.
pub trait Bits: Clone {
    fn width(&self) -> u32;

    /// Another bit vector of the same kind: `value`, cut or sign-extended to `width`.
    fn constant(&self, width: u32, value: i128) -> Self;

    fn primitive(&self, primitive: Primitive, other: &Self) -> Self;

    fn slice(&self, start: u32, width: u32) -> Self;

    /// `width` is more than its own.
    fn extend(&self, width: u32, signed: bool) -> Self;

    fn select(&self, then: &Self, otherwise: &Self) -> Self;

    /// An operation on floats that rounds, as in IEEE 754, or a function of C's library.
    fn rounded(operation: Operation, args: &[Self]) -> Option<Self>;

    shorthands!(
        add Add, sub Sub, mul Mul, udiv Udiv, urem Urem, and And, or Or, xor Xor,
        shl Shl, lshr Lshr, ashr Ashr, equals Eq, ult Ult, concat Concat
    );

    /// A constant of the same width.
    #[inline]
    fn like(&self, value: i128) -> Self {
        self.constant(self.width(), value)
    }

    #[inline]
    fn resize(&self, width: u32, signed: bool) -> Self {
        if width > self.width() { self.extend(width, signed) } else { self.slice(0, width) }
    }

    #[inline]
    fn not(&self) -> Self {
        self.xor(&self.like(-1))
    }

    #[inline]
    fn neg(&self) -> Self {
        self.like(0).sub(self)
    }

    #[inline]
    fn is(&self, value: i128) -> Self {
        self.equals(&self.like(value))
    }

    #[inline]
    fn differs(&self, other: &Self) -> Self {
        self.equals(other).not()
    }

    /// The highest bit.
    #[inline]
    fn sign(&self) -> Self {
        self.slice(self.width() - 1, 1)
    }

    /// The most negative number of this width.
    #[inline]
    fn sign_mask(&self) -> Self {
        self.like(1).shl(&self.like((self.width() - 1).into()))
    }

    #[inline]
    fn slt(&self, other: &Self) -> Self {
        let flip = self.sign_mask();
        self.xor(&flip).ult(&other.xor(&flip))
    }

    #[inline]
    fn less(&self, other: &Self, signed: bool) -> Self {
        if signed { self.slt(other) } else { self.ult(other) }
    }

    #[inline]
    fn negated_if(&self, test: &Self) -> Self {
        test.select(&self.neg(), self)
    }

    #[inline]
    fn abs(&self) -> Self {
        self.negated_if(&self.sign())
    }

    fn sdiv(&self, other: &Self) -> Self {
        self.abs().udiv(&other.abs()).negated_if(&self.xor(other).sign())
    }

    fn srem(&self, other: &Self) -> Self {
        self.abs().urem(&other.abs()).negated_if(&self.sign())
    }

    /// The count, in no more bits than it needs.
    fn count_ones(&self) -> Self {
        let Some((high, low)) = halves(self) else { return self.clone() };
        let count = |half: Self| half.count_ones().resize(self.width().ilog2() + 1, false);
        count(high).add(&count(low))
    }

    /// The count, in no more bits than it needs.
    fn leading_zeros(&self) -> Self {
        let Some((high, low)) = halves(self) else { return self.not() };
        let count = |half: &Self| half.leading_zeros().resize(self.width().ilog2() + 1, false);
        let (upper, lower) = (count(&high), count(&low));
        high.is(0).select(&lower.add(&lower.like(high.width().into())), &upper)
    }

    /// The groups of `size` bits in the opposite order.
    fn reversed(&self, size: u32) -> Self {
        let group = |index| self.slice(index * size, size);
        (1..self.width() / size).fold(group(0), |all, index| all.concat(&group(index)))
    }
}

fn halves<B: Bits>(whole: &B) -> Option<(B, B)> {
    let low = whole.width() / 2;
    (low > 0).then(|| (whole.slice(low, whole.width() - low), whole.slice(0, low)))
}
