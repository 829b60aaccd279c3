//! The compiler proper: IR in, PTX out, driven by the tables of an instruction set.

mod error;
pub mod ir;
mod isa;

pub use error::{Error, Result};
pub use isa::{InstructionSet, IntrinsicId, Overload};
