//! What passes know besides the function that they work on.

use ptx_isel_tables::{Target, Version};

use crate::error::Remedy;
use crate::ir::{FunctionDecl, GlobalId, Module};
use crate::isa::Rules;
use crate::print::Names;
use crate::{Error, InstructionSet, Options, Result};

/// One attempt to compile a module, at one PTX version and in one texture mode.
pub struct Unit<'a> {
    pub module: &'a Module<'a>,
    pub isa: &'a InstructionSet<'a>,
    pub options: &'a Options,
    pub target: Target,
    pub names: &'a Names<'a>,
    /// In the order of printing, each with whether it is only declared there.
    pub variables: &'a [(GlobalId, bool)],
    pub has_libraries: bool,
    /// Whether any variable is a texture, a sampler or a surface.
    pub has_handles: bool,
}

impl Unit<'_> {
    pub fn has(&self, ptx: u32, sm: u32) -> bool {
        self.target.ptx >= Version(ptx) && self.target.sm.number() >= sm
    }

    /// Checks that the target has a directive. Instructions have predicates instead.
    pub fn require(&self, what: &str, ptx: u32, sm: u32) -> Result<()> {
        let version = Version(ptx);
        if self.target.sm.number() < sm {
            Err(Error::new(format!("{what} needs sm_{sm}"))
                .with_help(format!("pass -mcpu=sm_{sm} or later")))
        } else if self.target.ptx < version {
            let error = Error::new(format!("{what} needs PTX {version}"));
            Err(error
                .with_help(format!("pass -mattr=+ptx{ptx} or later"))
                .solved_by(Remedy::Version(version)))
        } else {
            Ok(())
        }
    }
}

/// The compilation of one function.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub unit: &'a Unit<'a>,
    pub id: GlobalId,
    pub decl: &'a FunctionDecl,
    pub rules: &'a Rules<'a>,
    pub optimize: bool,
}

impl Context<'_> {
    pub fn is_kernel(&self) -> bool {
        self.decl.kernel.is_some()
    }
}
