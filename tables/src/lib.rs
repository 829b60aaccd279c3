//! The contract between the generator and the runtime: value types, generic operations,
//! targets, and the layout of the tables that `.isa` files compile to.

#[macro_use]
mod macros;

mod attrs;
pub mod builder;
mod expr;
pub mod float;
pub mod layout;
mod ops;
mod record;
mod target;
mod types;

pub use attrs::{
    Attr, Attrs, Effects, Flag, Flags, FloatCmp, Handle, IntCmp, Ordering, Rmw, Scope, Space,
};
pub use expr::{BinaryOp, Expr, Path, Query, UnaryOp};
pub use ops::{Family, Op, Signature, Slot};
pub use record::{List, Record, Ref, Str, Tables, Word, Writer};
pub use target::{Mode, Modes, Setting, Sm, Suffix, Target, Version};
pub use types::{Class, Type};
