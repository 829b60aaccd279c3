//! The SSA IR that every front end produces and every pass rewrites.
//!
//! It is smaller than LLVM's. Pointers are integers, and each operation on one names its state
//! space. Aggregates are lists of values. Blocks take parameters instead of having phis.

mod build;
mod cfg;
pub mod debug;
mod dump;
mod function;
mod inst;
mod known_bits;
mod module;
mod rewrite;
mod signature;
mod verify;

pub use build::{Build, Values};
pub use function::{Block, BlockData, Edge, Function, InlineAsm, Local, Location, Span};
pub use inst::{Inst, Origin, Symbol, Value};
pub use module::{
    Address, Bodies, BodyReader, Driver, FunctionDecl, Global, GlobalId, GlobalKind, Initializer,
    Kernel, Linkage, Module, Pointers, Relocation, Role, SourceFile, Variable,
};
pub use signature::{CallSite, Extension, Layout, Leaf, Param, Shape, Signature};
pub use verify::verify;
pub(crate) use {
    cfg::{Dominators, Predecessors},
    rewrite::{Rewrite, rewrite},
    signature::{Frame, Slot},
    verify::check_order,
};
