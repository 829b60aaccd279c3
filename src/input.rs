//! What a compiler takes.

use ptx_isel_builder::source;

use crate::Location;
use crate::build::Module;

/// What [`Compiler::compile`](crate::Compiler::compile) takes. References to strings, to bytes and
/// to a [`Module`] convert to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Input<'a> {
    /// LLVM text or bitcode. Its first bytes say which.
    Llvm(&'a [u8]),
    /// A module that was built in memory.
    Built(&'a Module),
}

impl Input<'_> {
    pub(crate) fn locate(self, offset: u32) -> Option<Location> {
        match self {
            Input::Llvm(input) => Location::in_llvm(input, offset),
            Input::Built(module) => source::caller(module, offset).map(Location::Caller),
        }
    }
}

impl<'a> From<&'a Module> for Input<'a> {
    fn from(module: &'a Module) -> Input<'a> {
        Input::Built(module)
    }
}

macro_rules! from_llvm {
    ($($ty:ty),*) => {$(
        impl<'a> From<&'a $ty> for Input<'a> {
            fn from(input: &'a $ty) -> Input<'a> {
                Input::Llvm(input.as_ref())
            }
        }
    )*};
}

from_llvm!(str, String, [u8], Vec<u8>);

impl<'a, const N: usize> From<&'a [u8; N]> for Input<'a> {
    fn from(input: &'a [u8; N]) -> Input<'a> {
        Input::Llvm(input)
    }
}
