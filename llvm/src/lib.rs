//! Reads LLVM IR into ptx-isel's IR, without LLVM.
//!
//! `text` and `bitcode` know the encodings and `translate` knows the meaning, so the two readers
//! share every rule. Reading a module only indexes the function bodies; each is translated when
//! it is asked for.

/// Returns an error. The caller that knows the offset adds it.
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

mod bitcode;
pub mod limits;
mod text;
mod translate;

use ptx_isel_runtime::ir::{Bodies, Module};
use ptx_isel_runtime::{Error, InstructionSet, Result};

pub use bitcode::is_bitcode;

/// What a reader of LLVM IR must know about the target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Pointers to shared, constant and local memory have 32 bits.
    pub short_pointers: bool,
    /// Overrides the module's target triple.
    pub triple: Option<String>,
    /// The answers of `__nvvm_reflect`. Later entries win.
    pub reflect: Vec<(String, i64)>,
}

/// Reads everything in a module but its function bodies, which the second result reads on demand.
///
/// The input's first bytes say whether it is bitcode or text.
pub fn read<'a>(
    input: &'a [u8],
    isa: &InstructionSet<'a>,
    options: &ReadOptions,
) -> Result<(Module<'a>, Box<dyn Bodies + Send + 'a>)> {
    if input.len() > limits::MAX_INPUT_BYTES {
        return Err(Error::new("the input must be smaller than 4 GiB").at(0));
    }
    if is_bitcode(input) {
        let (module, bodies) = bitcode::read(input, isa, options)?;
        return Ok((module, Box::new(bodies)));
    }
    let (module, bodies) = text::read(input, isa, options)?;
    Ok((module, Box::new(bodies)))
}
