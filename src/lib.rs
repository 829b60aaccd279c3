//! An NVPTX back end without LLVM: LLVM IR in, PTX out.
//!
//! ```
//! let ir = "define ptx_kernel void @clear(ptr %out) {
//!     store i32 0, ptr %out
//!     ret void
//! }";
//! let ptx = ptx_isel::Compiler::new("sm_90".parse()?).compile(ir)?.to_string();
//! assert!(ptx.contains("st.global.b32"));
//! # Ok::<(), ptx_isel::Error>(())
//! ```

mod compiler;
mod error;
mod explain;
mod extension;
mod input;
#[cfg(feature = "isa-parser")]
mod isa_parser;
mod library;
mod output;
mod report;
mod target;

pub use compiler::Compiler;
pub use error::{Error, Location};
pub use explain::TraceReport;
pub use extension::Extension;
pub use input::Input;
#[cfg(feature = "isa-parser")]
pub use isa_parser::ExtensionError;
pub use output::Ptx;
pub use ptx_isel_llvm::ReadOptions;
pub use ptx_isel_runtime::{ErrorKind, Firing, Options, Pass, Verdict};
pub use ptx_isel_tables::layout::Phase;
pub use ptx_isel_tables::{Mode, Modes, Version};
pub use report::Report;
pub use target::Target;

/// Builds kernels in memory.
pub mod build {
    #[doc(inline)]
    pub use ptx_isel_builder::public::*;
}

/// A function for each instruction and intrinsic of the built-in description.
pub mod ptx {
    #[doc(inline)]
    pub use ptx_isel_builtin::functions::*;
}

/// Compiles an `.isa` file that extends the built-in description.
#[macro_export]
macro_rules! include_isa {
    ($path:literal) => {
        $crate::__private::extension!($path, $crate::__private::builder);

        /// The compiled description.
        pub static EXTENSION: $crate::Extension =
            $crate::Extension::__from_tables(::std::borrow::Cow::Borrowed(__TABLES));
    };
}

#[doc(hidden)]
pub mod __private {
    pub use ptx_isel_macros::extension;
    pub use ptx_isel_tables::builder;
}
