//! An NVPTX back end without LLVM. Build a kernel in memory, or bring LLVM IR, and get PTX.
//!
//! ```
//! use ptx_isel::Compiler;
//! use ptx_isel::build::{Axis, F32, Module, Space, U32};
//!
//! let mut module = Module::new();
//! module.kernel("saxpy", |k| {
//!     let n = k.param(U32);
//!     let a = k.param(F32);
//!     let x = k.param(F32.ptr(Space::Global));
//!     let y = k.param(F32.ptr(Space::Global));
//!     let i = k.global_index(Axis::X);
//!     k.if_then(i.lt(n), || y.at(i).store(a.mul_add(x.at(i).load(), y.at(i).load())));
//! });
//! let ptx = Compiler::new("sm_90a".parse()?).compile(&module)?.to_string();
//! assert!(ptx.contains("fma.rn.f32"));
//! # Ok::<(), ptx_isel::Error>(())
//! ```
//!
//! | To | See |
//! | --- | --- |
//! | Compile LLVM text, bitcode or a built module, and link libdevice | [`Compiler`] |
//! | Build kernels | [`build`] |
//! | Call PTX instructions | [`ptx`] |
//! | Add instructions and rules | [`include_isa!`] |
//!
//! The default feature, `cli`, builds `ptx-llc`, which a library's user does not need. The feature
//! `isa-parser` compiles `.isa` files at run time.

#![warn(missing_docs)]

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
///
/// A [`Module`](build::Module) lends a [`Builder`](build::Builder) to the closure that defines a
/// function. The [`Value`](build::Value)s that it gives have operators and methods, and Rust's
/// numbers mix with them. Rust's own loops and conditions run while the kernel is built, so they
/// unroll and specialise it.
///
/// Types are checked as the kernel is built. Compiling reports the first mistake, at its line:
///
/// ```
/// use ptx_isel::build::{F32, Module, U32};
/// use ptx_isel::{Compiler, Location};
///
/// let mut module = Module::new();
/// module.function("add", |f| f.ret(f.param(U32) + f.param(F32)));
/// let line = line!() - 1;
///
/// let error = Compiler::new("sm_80".parse()?).compile(&module).unwrap_err();
/// assert_eq!(error.message(), "expected `u32`, found `f32`");
/// assert!(matches!(error.location(), Some(Location::Caller(at)) if at.line() == line));
/// # Ok::<(), ptx_isel::Error>(())
/// ```
pub mod build {
    #[doc(inline)]
    pub use ptx_isel_builder::public::*;
}

/// The intrinsics of the built-in description, generated from its `.isa` files.
///
/// Each function stands for one declaration, and takes a [`&Builder`](build::Builder) first.
///
/// - Modifiers are enums, `bool`s and numbers. The operands' types choose among what is left.
/// - An operand is a [`Value`](build::Value) or a Rust number. One that only some forms have may be
///   `None`, or an empty slice.
/// - An integer operand may be signed or unsigned. An integer result is unsigned, unless it is
///   declared to have an operand's type.
///
/// ```
/// use ptx_isel::build::{F32, Module};
/// use ptx_isel::{Compiler, ptx};
///
/// let mut module = Module::new();
/// module.function("warp_sum", |f| {
///     let mut sum = f.param(F32);
///     for distance in [16, 8, 4, 2, 1] {
///         let (other, _) = ptx::shfl(f, ptx::Shuffle::Bfly, u32::MAX, sum, distance, 31, false);
///         sum = sum + other;
///     }
///     f.ret(sum);
/// });
/// let ptx = Compiler::new("sm_80".parse()?).compile(&module)?.to_string();
/// assert_eq!(ptx.matches("shfl.sync.bfly.b32").count(), 5);
/// # Ok::<(), ptx_isel::Error>(())
/// ```
pub mod ptx {
    #[doc(inline)]
    pub use ptx_isel_builtin::functions::*;
}

/// Compiles an `.isa` file that extends the built-in description.
///
/// It declares the static `EXTENSION`, for [`Compiler::with_extension`], and a builder function for
/// each of the file's intrinsics, like those in [`ptx`]. So give it a module of its own. As with
/// `include_str!`, the path is relative to the current file. A mistake in the description is a
/// compile error.
///
/// ```
/// use ptx_isel::Compiler;
/// use ptx_isel::build::{Module, U32};
///
/// mod my {
///     // inst SMALL_MAD(a: i32, b: i32, c: i32) -> (d: i32) { ... }
///     ptx_isel::include_isa!("../examples/my.isa");
/// }
///
/// # fn main() -> Result<(), ptx_isel::Error> {
/// let mut module = Module::new();
/// module.function("scale", |f| f.ret(my::small_mad(f, f.param(U32), 1000, 1)));
/// let compiler = Compiler::new("sm_80".parse()?).with_extension(&my::EXTENSION);
/// assert!(compiler.compile(&module)?.to_string().contains("mad24.lo.u32"));
/// # Ok(())
/// # }
/// ```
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

/// Compiles and runs the Rust in the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;

    #[doc = include_str!("../docs/library.md")]
    struct Library;
}
