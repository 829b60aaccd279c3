//! The compiler proper: IR in, PTX out, driven by the tables of an instruction set.
//!
//! `driver` compiles a module, and `pipeline` lists the passes that each function goes through.

mod context;
mod driver;
mod error;
pub mod ir;
mod isa;
mod link;
mod lower;
mod machine;
mod optimize;
mod options;
mod pipeline;
mod print;
mod replay;
mod select;
mod workspace;

pub use driver::{Output, compile};
pub use error::{Error, ErrorKind, Result};
pub use isa::{
    Explanation, Firing, InstructionSet, IntrinsicId, Overload, Trace, Verdict, as_written,
};
pub use link::{Library, Linked, is_library_math, link};
pub use options::Options;
pub use pipeline::Pass;
pub use print::is_valid_name;
pub use replay::replay;
pub use workspace::Workspace;
