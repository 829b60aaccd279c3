//! The types of values. Unlike the IR's, they know signs and what pointers point to.

use std::fmt;

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Extension, Layout, Leaf, Param, Pointers, Shape};
use ptx_isel_tables::layout::ArgType;
use ptx_isel_tables::{self as tables, Type as IrType};

/// The type of a [`Value`](crate::public::Value): a scalar such as [`F32`], a vector or a pointer.
///
/// Types are values, so a program can choose them at run time. Each is aligned to its size.
///
/// ```
/// # use ptx_isel::build::*;
/// # let mut module = Module::new();
/// # module.kernel("example", |k| {
/// let pairs = F16.vector(2).ptr(Space::Global);
/// assert_eq!(k.param(pairs).load().lane(1).ty(), F16);
/// assert_eq!((pairs.to_string(), pairs.size()), ("*global f16x2".into(), 8));
/// # });
/// # ptx_isel::Compiler::new("sm_80".parse()?).compile(&module)?;
/// # Ok::<(), ptx_isel::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    /// What is left when all pointers are followed.
    base: IrType,
    is_signed: bool,
    /// For each level of pointer, four bits that are one more than its space. The lowest are for
    /// the outermost.
    spaces: u32,
}

macro_rules! scalars {
    ($($(#[$doc:meta])* $name:ident $base:ident $is_signed:literal,)*) => {$(
        $(#[$doc])*
        pub const $name: Type = Type::plain(IrType::$base, $is_signed);
    )*};
}

scalars! {
    /// A truth value. It takes one byte of memory.
    BOOL I1 false,
    /// As Rust's `i8`.
    I8 I8 true,
    /// As Rust's `i16`.
    I16 I16 true,
    /// As Rust's `i32`.
    I32 I32 true,
    /// As Rust's `i64`.
    I64 I64 true,
    /// As Rust's `i128`.
    I128 I128 true,
    /// As Rust's `u8`.
    U8 I8 false,
    /// As Rust's `u16`.
    U16 I16 false,
    /// As Rust's `u32`.
    U32 I32 false,
    /// As Rust's `u64`.
    U64 I64 false,
    /// As Rust's `u128`.
    U128 I128 false,
    /// An IEEE float of 16 bits.
    F16 F16 false,
    /// A float of 16 bits with the range of `f32`.
    BF16 BF16 false,
    /// As Rust's `f32`.
    F32 F32 false,
    /// As Rust's `f64`.
    F64 F64 false,
}

/// The memory that a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Any of the others but tensor memory. The compiler finds out which where it can.
    Generic,
    /// The device's memory, which the host allocates.
    Global,
    /// That of one block of threads.
    Shared,
    /// Read-only memory.
    Const,
    /// That of one thread.
    Local,
    /// The tensor cores' memory, which only the `tcgen05` instructions access.
    Tensor,
    /// The shared memory of any block of the cluster.
    Cluster,
}

/// Room for some values in memory. [`Type::array`] makes one, and a type converts to an array of
/// one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Array {
    pub(crate) element: Type,
    len: usize,
    align: u32,
}

/// What decides the operations on a type. Vectors count as their elements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Unsigned,
    Signed,
    Float,
    Bool,
    Pointer,
}

const MAX_LANES: u32 = 64;
const SPACE_BITS: u32 = 4;

impl Type {
    /// That of a call without a result, and of whatever follows an error.
    pub(crate) const NOTHING: Type = Type::plain(IrType::VOID, false);
    /// What the constructors give instead of failing, since they are `const`.
    const MALFORMED: Type = Type::plain(IrType::SYMBOL, false);

    pub(crate) const fn plain(base: IrType, is_signed: bool) -> Type {
        Type { base, is_signed, spaces: 0 }
    }

    /// A pointer to this type. Pointers nest up to 8 deep.
    #[must_use]
    pub const fn ptr(self, space: Space) -> Type {
        match self.spaces.leading_zeros() < SPACE_BITS {
            true => Type::MALFORMED,
            false => Type { spaces: self.spaces << SPACE_BITS | (space as u32 + 1), ..self },
        }
    }

    /// A vector of 1 to 64 of these scalars. Operations work on each lane, and its size is rounded
    /// up to a power of two.
    #[must_use]
    pub const fn vector(self, lanes: u32) -> Type {
        match self.spaces == 0 && !self.base.is_vector() && matches!(lanes, 1..=MAX_LANES) {
            true => Type { base: self.base.vector(lanes), ..self },
            false => Type::MALFORMED,
        }
    }

    /// Room for `len` values of this type.
    pub const fn array(self, len: usize) -> Array {
        Array { element: self, len, align: 1 }
    }

    /// How many bytes it takes in memory.
    pub fn size(self) -> u32 {
        self.ir().bytes().next_power_of_two()
    }

    /// The number of lanes, if it is a vector.
    pub fn lanes(self) -> Option<u32> {
        Some(self.ir().lanes()).filter(|&lanes| lanes > 0)
    }

    /// The type of each lane of a vector. Any other type is its own element.
    #[must_use]
    pub fn element(self) -> Type {
        if self.spaces == 0 { Type { base: self.base.element(), ..self } } else { self }
    }

    /// What it points to and where that is, if it is a pointer.
    pub fn pointee(self) -> Option<(Type, Space)> {
        let index = (self.spaces & ((1 << SPACE_BITS) - 1)).checked_sub(1)?;
        Some((Type { spaces: self.spaces >> SPACE_BITS, ..self }, Space::ALL[index as usize]))
    }

    pub(crate) fn ir(self) -> IrType {
        self.pointee().map_or(self.base, |(_, space)| Pointers::default().ty(space.ir()))
    }

    pub(crate) fn in_signature(self) -> ArgType {
        self.pointee().map_or(ArgType::Value(self.base), |(_, space)| ArgType::Pointer(space.ir()))
    }

    pub(crate) fn class(self) -> Class {
        match self.base.element() {
            _ if self.spaces != 0 => Class::Pointer,
            IrType::I1 => Class::Bool,
            float if float.is_float() => Class::Float,
            _ if self.is_signed => Class::Signed,
            _ => Class::Unsigned,
        }
    }

    pub(crate) fn has_ints(self) -> bool {
        matches!(self.class(), Class::Signed | Class::Unsigned)
    }

    pub(crate) fn is_int(self) -> bool {
        self.has_ints() && self.lanes().is_none()
    }

    /// The result of comparing two of these.
    pub(crate) fn truth(self) -> Type {
        Type::plain(self.ir().with_element(IrType::I1), false)
    }

    /// Whether an integer type, or that of its lanes, can hold a number.
    pub(crate) fn holds(self, number: i128) -> bool {
        let magnitude = self.base.element().bits() - u32::from(self.is_signed);
        let beyond = number >> magnitude.min(i128::BITS - 1);
        beyond == 0 || beyond == -1 && self.is_signed
    }

    /// Refuses what no value can have. Each type that a caller gives goes through this.
    pub(crate) fn checked(self) -> Result<Type> {
        ensure!(self.base.element() != IrType::VOID, "a call without a result has no value");
        ensure!(
            self.base.element() != IrType::SYMBOL,
            "a vector has 1 to {MAX_LANES} scalars, and pointers nest at most 8 deep"
        );
        Ok(self)
    }

    pub(crate) fn param(self) -> Param {
        let layout = Layout { size: self.size().into(), align: self.size() };
        let leaves = smallvec::smallvec![Leaf { offset: 0, ty: self.ir() }];
        let mut param = Param::new(Shape::Value, layout, leaves);
        match self.pointee() {
            Some((_, space)) => param.shape = Shape::Pointer(space.ir()),
            None if self.base.is_int() && self.base.bits() < 32 => {
                param.extension = if self.is_signed { Extension::Sign } else { Extension::Zero };
            }
            None => {}
        }
        param
    }
}

/// `u32`, `f16x2`, `*global f32`
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((pointee, space)) = self.pointee() {
            return write!(f, "*{} {pointee}", space.ir().name());
        }
        match self.base.element() {
            IrType::I1 => f.write_str("bool")?,
            int if int.is_int() && !self.is_signed => write!(f, "u{}", int.bits())?,
            other => other.fmt(f)?,
        }
        self.lanes().map_or(Ok(()), |lanes| write!(f, "x{lanes}"))
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Space {
    /// In the order of their numbers.
    pub(crate) const ALL: [Space; 7] = {
        use Space::*;
        [Generic, Global, Shared, Const, Local, Tensor, Cluster]
    };

    pub(crate) fn ir(self) -> tables::Space {
        use tables::Space::*;
        [Generic, Global, Shared, Const, Local, Tensor, Cluster][self as usize]
    }
}

impl Array {
    /// Aligns the first element to at least this many bytes, which must be a power of two.
    #[must_use]
    pub const fn aligned(self, bytes: u32) -> Array {
        Array { align: bytes, ..self }
    }

    pub(crate) fn layout(self, most_bytes: u64) -> Result<Layout> {
        const MAX_ALIGN: u32 = 1 << 16;
        let element = self.element.checked()?.size();
        let size = (self.len as u64).saturating_mul(element.into());
        ensure!(size <= most_bytes, "this array has over {most_bytes} bytes, which is the limit");
        ensure!(
            self.align.is_power_of_two() && self.align <= MAX_ALIGN,
            "expected an alignment that is a power of two, at most {MAX_ALIGN}, found {}",
            self.align
        );
        Ok(Layout { size: size.max(1), align: self.align.max(element) })
    }
}

impl From<Type> for Array {
    fn from(element: Type) -> Array {
        element.array(1)
    }
}
