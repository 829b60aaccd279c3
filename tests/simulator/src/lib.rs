//! Runs PTX on the host, so that tests can check values without a GPU.
//!
//! It follows the PTX manual and is stricter than hardware. Whatever was never written holds junk,
//! nothing is aligned more than it was declared to be, and what the manual leaves undefined is an
//! error. See docs/testing.md.
//!
//! ```
//! let ptx = "
//!     .func (.param .b32 result) twice(.param .b32 x) {
//!         .reg .b32 %r;
//!         ld.param.b32 %r, [x];
//!         add.s32 %r, %r, %r;
//!         st.param.b32 [result], %r;
//!         ret;
//!     }";
//! let mut device = ptx_simulator::Device::load(ptx)?;
//! assert_eq!(device.call("twice", &[vec![21, 0, 0, 0]])?, [42, 0, 0, 0]);
//! # Ok::<(), String>(())
//! ```

mod device;
mod float;
mod instructions;
mod memory;
mod parse;
mod program;
mod schedule;
mod signature;
mod step;
mod thread;
mod types;

pub use device::Device;
pub use signature::{Parameter, Signature};
pub use thread::Grid;

/// An error is a message for whoever reads the failed test.
pub type Result<T> = std::result::Result<T, String>;
