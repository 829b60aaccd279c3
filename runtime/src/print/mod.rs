//! The PTX printer. Instructions come from the description's templates; only directives and
//! declarations are spelt here.

mod asm;
mod function;
mod header;
mod module;
mod names;
mod text;
mod variable;

pub use function::Printer;
pub use module::module;
pub use names::Names;

use crate::ir::GlobalId;

/// One compiled function.
pub struct Chunk {
    id: GlobalId,
    text: Vec<u8>,
    /// The globals and the source files that the text refers to.
    globals: Vec<GlobalId>,
    files: Vec<u32>,
    pub dumps: String,
}

impl Chunk {
    pub fn new(id: GlobalId) -> Chunk {
        Chunk { id, text: Vec::new(), globals: Vec::new(), files: Vec::new(), dumps: String::new() }
    }
}
