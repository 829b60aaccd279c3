//! The PTX printer. Instructions come from the description's templates; only directives and
//! declarations are spelt here.

mod asm;
mod debug;
mod function;
mod header;
mod instruction;
mod limits;
mod module;
mod names;
mod spelling;
mod text;
mod variable;

pub use function::Printer;
pub use module::module;
pub use names::{LOCAL_PREFIX, Names, is_valid_name};

use crate::Trace;
use crate::ir::GlobalId;

/// One compiled function.
pub struct Chunk {
    id: GlobalId,
    pub text: Vec<u8>,
    /// The globals that the text refers to.
    pub globals: Vec<GlobalId>,
    debug: debug::Summary,
    pub dumps: String,
    pub trace: Trace,
}

impl Chunk {
    pub fn new(id: GlobalId) -> Chunk {
        let (text, globals, debug, dumps, trace) = Default::default();
        Chunk { id, text, globals, debug, dumps, trace }
    }
}
