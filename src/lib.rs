//! An NVPTX back end without LLVM.

pub use ptx_isel_tables::Tables;

/// Compiles an `.isa` file that extends the built-in description, and gives its [`Tables`].
///
/// As with `include_str!`, the path is relative to the current file. A mistake in the
/// description is a compile error.
#[macro_export]
macro_rules! include_isa {
    ($path:literal) => {
        $crate::Tables::from_bytes($crate::__extension_tables!($path))
    };
}

#[doc(hidden)]
pub use ptx_isel_macros::extension_tables as __extension_tables;
