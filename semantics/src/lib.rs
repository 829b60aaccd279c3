//! What each generic operation computes, written once in terms of the few primitives of [`Bits`].
//!
//! The constant folder runs it on a [`Word`], the differential tests on integers of any width, and
//! `ptx-isa prove` on the terms of a solver.

mod bits;
mod float;
mod integer;
mod word;

use ptx_isel_tables::{Attrs, Flag, Op, Type};

pub use bits::{Bits, Primitive};
pub use float::Float;
pub use word::Word;

/// An operation at given types. One that works lane by lane is given one lane at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub op: Op,
    pub attrs: Attrs,
    /// The type of the first operand.
    pub from: Type,
    /// The type of each result.
    pub to: Type,
}

pub struct Outcome<B> {
    /// Several results are side by side, the first lowest.
    pub value: B,
    /// Whether the result is poison or the behaviour undefined; `None` if it never is.
    pub undefined: Option<B>,
}

impl<B> From<B> for Outcome<B> {
    fn from(value: B) -> Outcome<B> {
        Outcome { value, undefined: None }
    }
}

impl Operation {
    /// `None` if the result depends on more than the operands, or if `B` cannot compute it. Where
    /// several results are allowed, as for `anyext`, `fmuladd` and the bits of a NaN, this is one.
    #[inline(always)]
    pub fn apply<B: Bits>(self, args: &[B]) -> Option<Outcome<B>> {
        self.on_integers(args).or_else(|| self.on_floats(args))
    }

    /// Whether the operands and the result break a flag's promise, which makes the result poison.
    /// `None` if the flag promises nothing about this operation.
    pub fn breaks<B: Bits>(self, flag: Flag, args: &[B], result: &B) -> Option<B> {
        match flag {
            Flag::Nnan | Flag::Ninf => self.breaks_on_floats(flag, args, result),
            _ => self.breaks_on_integers(flag, args, result),
        }
    }
}
