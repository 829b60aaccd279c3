//! Instructions and the values that they define.

use ptx_isel_tables::{Attr, Attrs, Flags, Op, Type, Word};

use super::{Block, GlobalId, Span};

/// A value, and the instruction that defines it.
///
/// An instruction with several results takes consecutive numbers: its own, then an
/// [`Op::Extra`] for each further result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub u32);

impl Value {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where an instruction came from. Whatever replaces it inherits this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The byte offset in the input, for errors.
    pub offset: u32,
    /// One more than an index into [`Function::locations`](super::Function); 0 for none.
    pub location: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub flags: Flags,
    /// The type of the first result.
    pub ty: Type,
    pub attrs: Attrs,
    /// What the operation refers to: the symbol, intrinsic, call site or inline assembly, the
    /// instruction of an `Extra`, or the replacement of an `Alias`.
    pub data: u32,
    pub(super) args: Span,
    pub origin: Origin,
}

impl Inst {
    #[inline]
    pub fn new(op: Op, ty: Type) -> Inst {
        let (flags, attrs, args, origin) = Default::default();
        Inst { op, flags, ty, attrs, data: 0, args, origin }
    }

    /// A constant has no attributes and no data, so its bits take their place.
    #[inline]
    pub(super) fn constant(ty: Type, bits: u64) -> Inst {
        let bits = bits & ty.mask();
        Inst::new(Op::Const, ty).attrs(Attrs::from_word(bits as u32)).data((bits >> 32) as u32)
    }

    /// The bits of a constant, zero-extended to 64.
    #[inline]
    pub fn bits(&self) -> Option<u64> {
        (self.op == Op::Const).then(|| u64::from(self.data) << 32 | u64::from(self.attrs.to_word()))
    }

    #[inline]
    pub fn symbol(&self) -> Option<Symbol> {
        (self.op == Op::Symbol).then(|| Symbol::from_word(self.data))
    }

    /// Whether it stands for the same thing everywhere, and so belongs to no block.
    #[inline]
    pub fn is_floating(&self) -> bool {
        matches!(self.op, Op::Const | Op::Undef | Op::Symbol)
    }

    #[inline]
    #[must_use]
    pub fn flags(self, flags: impl Into<Flags>) -> Inst {
        Inst { flags: flags.into(), ..self }
    }

    #[inline]
    #[must_use]
    pub fn attrs(self, attrs: Attrs) -> Inst {
        Inst { attrs, ..self }
    }

    #[inline]
    #[must_use]
    pub fn attr(self, attr: Attr, value: impl Word) -> Inst {
        self.attrs(self.attrs.with(attr, value))
    }

    #[inline]
    #[must_use]
    pub fn data(self, data: u32) -> Inst {
        Inst { data, ..self }
    }

    #[inline]
    #[must_use]
    pub fn typed(self, ty: Type) -> Inst {
        Inst { ty, ..self }
    }
}

/// Something that PTX refers to by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Global(GlobalId),
    /// An index into [`Function::locals`](super::Function).
    Local(u32),
    Label(Block),
}

impl Word for Symbol {
    fn to_word(self) -> u32 {
        match self {
            Symbol::Global(GlobalId(index)) => index << 2,
            Symbol::Local(index) => index << 2 | 1,
            Symbol::Label(Block(index)) => index << 2 | 2,
        }
    }

    fn from_word(word: u32) -> Symbol {
        match word & 3 {
            0 => Symbol::Global(GlobalId(word >> 2)),
            1 => Symbol::Local(word >> 2),
            _ => Symbol::Label(Block(word >> 2)),
        }
    }
}
