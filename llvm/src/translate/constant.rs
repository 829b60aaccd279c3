//! Constants, before they become instructions or the bytes of an initialiser.

use ptx_isel_runtime::ir::GlobalId;
use ptx_isel_tables::{Flags, FloatCmp, IntCmp, Op, Type};

use super::Text;
use super::types::Ty;

/// A constant. Its reader has checked that the form and the elements fit the type.
#[derive(Clone, Debug)]
pub struct Constant<'a> {
    pub ty: Ty,
    pub form: Form<'a>,
}

#[derive(Clone, Debug)]
pub enum Form<'a> {
    Zero,
    /// `undef` or `poison`.
    Undef,
    /// A scalar's bits, sign-extended if it has more than 64.
    Bits(u64),
    /// All the bits of a wider scalar, the lowest word first.
    Words(Vec<u64>),
    /// An array of `i8`.
    String(Text<'a>),
    Global(GlobalId),
    /// The members of an aggregate or the lanes of a vector.
    List(Vec<Constant<'a>>),
    Splat(Box<Constant<'a>>),
    Expression(Operator, Vec<Constant<'a>>),
}

/// What a constant expression does.
#[derive(Clone, Copy, Debug)]
pub enum Operator {
    /// To the type of the expression.
    Cast(Cast),
    Binary(Op, Flags),
    Fneg,
    Icmp(IntCmp),
    Fcmp(FloatCmp),
    Select,
    /// With the type that the first index steps over.
    ElementPointer(Ty),
    ExtractElement,
    InsertElement,
    Shuffle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cast {
    /// One that the IR has too, from `trunc` to `uitofp`.
    Number(Op),
    Bits,
    PointerToInt,
    IntToPointer,
    AddressSpace,
}

impl Form<'_> {
    /// An integer from as many words as `ty` needs. Bits beyond its width do not count.
    pub fn from_words(mut words: Vec<u64>, ty: Type) -> Self {
        if let [_, .., top] = &mut words[..] {
            let spare = ty.bits().wrapping_neg() % 64;
            *top = ((*top << spare) as i64 >> spare) as u64;
        }
        let extension = (words[0] as i64 >> 63) as u64;
        let is_short = words[1..].iter().all(|&word| word == extension);
        if is_short { Form::Bits(words[0]) } else { Form::Words(words) }
    }
}

impl Constant<'_> {
    /// The bits of a plain scalar, sign-extended if it has more than 64.
    pub fn bits(&self) -> Option<u64> {
        match self.form {
            Form::Zero => Some(0),
            Form::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// One lane of a vector. `zeroinitializer` and `undef` stand for their own lanes.
    pub fn lane(&self, lane: u32) -> &Self {
        match &self.form {
            Form::List(lanes) => &lanes[lane as usize],
            Form::Splat(element) => element,
            _ => self,
        }
    }
}
