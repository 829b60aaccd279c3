//! What the calling convention needs to know about parameters and results.

use ptx_isel_tables::{Space, Type};
use smallvec::SmallVec;

use super::Role;

/// The size and the alignment of some memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u32,
}

/// One scalar or vector inside a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub offset: u32,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A scalar or a vector: the one leaf.
    Value,
    Pointer(Space),
    /// A structure or an array, with any number of leaves.
    Aggregate,
}

/// How a narrow integer is widened when it is passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extension {
    #[default]
    None,
    Zero,
    Sign,
}

/// A parameter or a result. In the IR it is one value for each leaf.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    pub shape: Shape,
    /// Of the type in memory, padding included.
    pub layout: Layout,
    pub leaves: SmallVec<[Leaf; 1]>,
    pub extension: Extension,
    /// For a pointer that stands for a copy of what it points to, the layout of that type.
    pub by_value: Option<Layout>,
    /// The alignment that a pointer is promised to have; 1 if nothing is promised.
    pub pointee_align: u32,
    /// An alignment that overrides the type's in the `.param` declaration.
    pub stack_align: Option<u32>,
    /// Nothing else points to the same memory while the function runs.
    pub no_alias: bool,
    /// The function does not write through it.
    pub read_only: bool,
    /// A kernel's `by_value` parameter that is never written, even if its address escapes.
    pub grid_constant: bool,
    /// An OpenCL kernel's `i64` may stand for a texture, a surface or a sampler.
    pub role: Role,
}

impl Param {
    /// An integer or a float of a size that registers have.
    pub fn scalar(ty: Type) -> Param {
        Param::new(
            Shape::Value,
            Slot::Scalar(ty).layout(),
            smallvec::smallvec![Leaf { offset: 0, ty }],
        )
    }

    pub fn new(shape: Shape, layout: Layout, leaves: SmallVec<[Leaf; 1]>) -> Param {
        Param {
            shape,
            layout,
            leaves,
            extension: Extension::None,
            by_value: None,
            pointee_align: 1,
            stack_align: None,
            no_alias: false,
            read_only: false,
            grid_constant: false,
            role: Role::Data,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub params: Vec<Param>,
    pub result: Option<Param>,
    pub variadic: bool,
    pub no_return: bool,
}

/// Describes an [`Op::Invoke`](ptx_isel_tables::Op), whose operands are the callee and then the
/// leaves of the arguments.
#[derive(Clone, Debug)]
pub struct CallSite {
    /// What the caller takes the callee to be.
    pub signature: Signature,
    /// The arguments beyond the signature's parameters.
    pub variadic_args: Vec<Param>,
}

/// The declaration of a `.param` variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Scalar(Type),
    Bytes(Layout),
    Handle(Role),
}

impl Slot {
    pub fn layout(self) -> Layout {
        match self {
            Slot::Scalar(ty) => Layout { size: ty.bytes().into(), align: ty.bytes() },
            Slot::Bytes(layout) => layout,
            Slot::Handle(_) => Layout { size: 8, align: 8 },
        }
    }
}

/// The `.param` variables through which a function is called.
#[derive(Clone, Debug)]
pub struct Frame {
    pub params: SmallVec<[Slot; 4]>,
    pub result: Option<Slot>,
    pub no_return: bool,
    /// The call is through a register, and so needs a prototype.
    pub is_indirect: bool,
}
