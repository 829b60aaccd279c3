//! An NVPTX back end without LLVM: LLVM IR in, PTX out.
//!
//! ```
//! use ptx_isel::{Compiler, Options, Sm};
//!
//! let ir = "define ptx_kernel void @clear(ptr %out) {
//!     store i32 0, ptr %out
//!     ret void
//! }";
//! let sm = Sm::from_name("sm_90").unwrap();
//! let ptx = Compiler::new(Options::new(sm)).compile(ir.as_bytes())?.to_string();
//! assert!(ptx.contains("st.global.b32"));
//! # Ok::<(), ptx_isel::Error>(())
//! ```

mod compiler;
mod report;

pub use compiler::{Compiler, Ptx};
pub use ptx_isel_llvm::ReadOptions;
pub use ptx_isel_runtime::{Error, Firing, Options, Pass};
pub use ptx_isel_tables::layout::Phase;
pub use ptx_isel_tables::{Mode, Modes, Sm, Tables, Version};
pub use report::{Report, TraceReport};

/// Compiles an `.isa` file that extends the built-in description, and gives its [`Tables`] for
/// [`Compiler::with_extension`].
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
