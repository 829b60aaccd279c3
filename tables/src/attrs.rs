//! What an operation carries besides its operands.

use std::ops::BitOr;

use crate::Word;

named_enum! {
    pub enum IntCmp {
        Eq "eq", Ne "ne",
        Ugt "ugt", Uge "uge", Ult "ult", Ule "ule",
        Sgt "sgt", Sge "sge", Slt "slt", Sle "sle",
    }
}

impl IntCmp {
    /// The comparison that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> Self {
        use IntCmp::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }
}

named_enum! {
    /// The bits of the number say which outcomes count: equal, greater, less, unordered.
    pub enum FloatCmp {
        Never "never", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
        Uno "uno", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", Always "always",
    }
}

named_enum! {
    /// The update that an atomic read-modify-write makes.
    pub enum Rmw {
        Xchg "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor",
        Max "max", Min "min", Umax "umax", Umin "umin",
        Fadd "fadd", Fsub "fsub", Fmax "fmax", Fmin "fmin",
        UincWrap "uinc_wrap", UdecWrap "udec_wrap", UsubCond "usub_cond", UsubSat "usub_sat",
        Fmaximum "fmaximum", Fminimum "fminimum",
    }
}

named_enum! {
    pub enum Ordering {
        /// An ordinary access.
        Weak "weak",
        /// Volatile but not atomic.
        Volatile "volatile",
        Relaxed "relaxed", Acquire "acquire", Release "release", AcqRel "acq_rel", SeqCst "seq_cst",
    }
}

impl Ordering {
    pub fn is_atomic(self) -> bool {
        self >= Ordering::Relaxed
    }

    pub fn acquires(self) -> bool {
        matches!(self, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
    }

    pub fn releases(self) -> bool {
        self >= Ordering::Release
    }
}

named_enum! {
    /// The threads that an atomic operation synchronises with.
    pub enum Scope {
        None "none", Thread "thread", Cta "cta", Cluster "cluster", Gpu "gpu", Sys "sys",
    }
}

named_enum! {
    /// A PTX state space.
    pub enum Space {
        Generic "generic", Global "global", Shared "shared", Const "const", Local "local",
        Tensor "tensor", Cluster "cluster", Param "param",
    }
}

named_enum! {
    /// What an opaque variable or parameter is.
    pub enum Handle { None "none", Texture "texture", Sampler "sampler", Surface "surface" }
}

named_enum! {
    /// A field of [`Attrs`].
    pub enum Attr {
        IntCmp "cmp", FloatCmp "fcmp", Rmw "op", Ordering "ordering", Scope "scope",
        Space "space", Align "align", SourceSpace "source_space", SourceAlign "source_align",
        Handle "handle",
    }
}

impl Attr {
    /// The names of the values; empty for an alignment, which is a number of bytes.
    pub fn values(self) -> &'static [&'static str] {
        match self {
            Attr::IntCmp => IntCmp::NAMES,
            Attr::FloatCmp => FloatCmp::NAMES,
            Attr::Rmw => Rmw::NAMES,
            Attr::Ordering => Ordering::NAMES,
            Attr::Scope => Scope::NAMES,
            Attr::Space | Attr::SourceSpace => Space::NAMES,
            Attr::Handle => Handle::NAMES,
            Attr::Align | Attr::SourceAlign => &[],
        }
    }

    /// The position and the width. No operation has two of the fields that share a position.
    #[inline]
    const fn field(self) -> (u32, u32) {
        match self {
            Attr::IntCmp | Attr::FloatCmp | Attr::Rmw => (0, 5),
            Attr::Ordering => (5, 3),
            Attr::Scope => (8, 3),
            Attr::Space => (11, 3),
            Attr::SourceSpace => (14, 3),
            Attr::Align => (17, 5),
            Attr::SourceAlign => (22, 5),
            Attr::Handle => (27, 2),
        }
    }

    const fn is_alignment(self) -> bool {
        matches!(self, Attr::Align | Attr::SourceAlign)
    }
}

/// The attributes of one operation. The default is a weak, generic, byte-aligned access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attrs(u32);

word_newtype!(Attrs);

impl Attrs {
    #[inline]
    pub fn get<T: Word>(self, attr: Attr) -> T {
        let (position, width) = attr.field();
        let stored = self.0 >> position & ((1 << width) - 1);
        T::from_word(if attr.is_alignment() { 1 << stored } else { stored })
    }

    #[inline]
    #[must_use]
    pub fn with(self, attr: Attr, value: impl Word) -> Attrs {
        let (position, width) = attr.field();
        let (value, mask) = (value.to_word(), (1 << width) - 1);
        let stored = if attr.is_alignment() { value.trailing_zeros() } else { value };
        Attrs(self.0 & !(mask << position) | (stored & mask) << position)
    }

    /// The attributes of an ordinary access.
    pub fn access(space: Space, align: u32) -> Attrs {
        Attrs::default().with(Attr::Space, space).with(Attr::Align, align)
    }

    pub fn space(self) -> Space {
        self.get(Attr::Space)
    }

    pub fn align(self) -> u32 {
        self.get(Attr::Align)
    }

    pub fn ordering(self) -> Ordering {
        self.get(Attr::Ordering)
    }

    /// The same access, `offset` bytes further on.
    #[must_use]
    pub fn at_offset(self, offset: u64) -> Attrs {
        let both = u64::from(self.align()) | offset;
        self.with(Attr::Align, 1u32 << both.trailing_zeros())
    }
}

named_enum! {
    /// A promise or a permission. Dropping any but `mmio` and `unflushed` is always correct.
    pub enum Flag {
        Nsw "nsw", Nuw "nuw", Exact "exact", Disjoint "disjoint", Nneg "nneg",
        Nnan "nnan", Ninf "ninf", Nsz "nsz", Arcp "arcp", Contract "contract", Afn "afn",
        Reassoc "reassoc",
        /// An access that is both volatile and atomic.
        Mmio "mmio",
        /// A load of memory that does not change while the kernel runs.
        Invariant "invariant",
        /// A load from one address, a call of one function or a copy of one value, in all threads
        /// of a warp.
        Uniform "uniform",
        /// An `f32` operation that stands for a `bf16` one, whose subnormals must not be flushed.
        Unflushed "unflushed",
    }
}

/// A set of [`Flag`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u16);

word_newtype!(Flags);

impl Flags {
    pub const NONE: Flags = Flags(0);
    /// Every floating-point flag, `nnan` to `reassoc`.
    pub const FAST: Flags = Flags(0x7F << Flag::Nnan as u16);

    #[inline]
    pub fn has(self, flag: Flag) -> bool {
        self.0 >> flag as u16 & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.iter().copied().filter(move |&flag| self.has(flag))
    }
}

impl From<Flag> for Flags {
    fn from(flag: Flag) -> Flags {
        Flags(1 << flag as u16)
    }
}

impl<T: Into<Flags>> BitOr<T> for Flags {
    type Output = Flags;

    fn bitor(self, other: T) -> Flags {
        Flags(self.0 | other.into().0)
    }
}

/// What an instruction does besides computing its results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effects(u8);

word_newtype!(Effects);

impl Effects {
    pub const NONE: Effects = Effects(0);
    pub const READS: Effects = Effects(1);
    pub const WRITES: Effects = Effects(2);
    /// The set of threads that execute it together must not change.
    pub const CONVERGENT: Effects = Effects(4);
    /// Unless its guard fails, control does not reach the next instruction.
    pub const JUMPS: Effects = Effects(8);
    /// What is assumed of an intrinsic that declares nothing.
    pub const UNKNOWN: Effects = Effects(7);

    pub const NAMED: [(&str, Effects); 5] = [
        ("none", Effects::NONE),
        ("reads", Effects::READS),
        ("writes", Effects::WRITES),
        ("convergent", Effects::CONVERGENT),
        ("jumps", Effects::JUMPS),
    ];

    /// Whether the two have an effect in common.
    #[inline]
    pub fn has(self, other: Effects) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether the instruction can go when nothing uses its results.
    #[inline]
    pub fn is_removable(self) -> bool {
        self.0 & !Effects::READS.0 == 0
    }
}

impl BitOr for Effects {
    type Output = Effects;

    fn bitor(self, other: Effects) -> Effects {
        Effects(self.0 | other.0)
    }
}
