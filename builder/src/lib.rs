//! Builds the runtime's IR from Rust. Users reach it as `ptx_isel::build`.
//!
//! It checks all that the verifier would, since release builds do not run that. The first misuse
//! is kept in the module and makes all later calls do nothing, so no call returns a `Result`.

#![warn(missing_docs)]

/// Returns an error. The step that is running adds the caller's line.
macro_rules! bail {
    ($($message:tt)*) => {
        return Err(ptx_isel_runtime::Error::new(format!($($message)*)))
    };
}

macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            bail!($($message)*);
        }
    };
}

mod arithmetic;
mod atomic;
mod blocks;
mod builder;
mod call;
mod convert;
mod intrinsic;
mod launch;
mod memory;
mod module;
mod operand;
pub mod source;
mod structured;
mod types;
mod value;

/// What users see.
pub mod public {
    pub use ptx_isel_tables::builder::Emit;

    pub use crate::atomic::{Atomic, Scope};
    pub use crate::blocks::Block;
    pub use crate::builder::Builder;
    pub use crate::launch::Axis;
    pub use crate::memory::Var;
    pub use crate::module::{Function, Global, Module};
    pub use crate::operand::{Arguments, Number, Operand};
    pub use crate::types::*;
    pub use crate::value::Value;
}
