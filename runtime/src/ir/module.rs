//! A module: everything but the function bodies, which are read one at a time.

use std::borrow::Cow;
use std::hash::BuildHasher;

use ptx_isel_tables::{Handle, Space, Type};

use super::debug::{Entry, EntryId, ModuleInfo};
use super::{Function, Layout, Signature};
use crate::Result;

/// An index into [`Module::globals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GlobalId(pub u32);

impl GlobalId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Module<'a> {
    pub globals: Vec<Global<'a>>,
    pub pointers: Pointers,
    pub driver: Driver,
    /// What it wants `__nvvm_reflect("__CUDA_FTZ")` to be, in the libraries that it links too.
    pub reflect_flush: Option<i64>,
    /// PTX to copy to the top of the output.
    pub inline_asm: Vec<u8>,
    /// The files that line tables refer to.
    pub files: Vec<SourceFile>,
    pub debug: ModuleInfo,
    /// Functions to run when the module is loaded and unloaded, with their priorities.
    pub constructors: Vec<(u32, GlobalId)>,
    pub destructors: Vec<(u32, GlobalId)>,
}

impl<'a> Module<'a> {
    pub fn global(&self, id: GlobalId) -> &Global<'a> {
        &self.globals[id.index()]
    }

    pub fn ids(&self) -> impl Iterator<Item = GlobalId> + use<> {
        (0..self.globals.len() as u32).map(GlobalId)
    }

    /// A number that tells this module from those that it may be linked with.
    pub(crate) fn fingerprint(&self) -> u64 {
        let names: Vec<_> = self.globals.iter().map(|global| &global.name).collect();
        rustc_hash::FxBuildHasher.hash_one(names)
    }

    /// The globals that a variable's initializer or an alias names.
    pub fn references(&self, id: GlobalId) -> impl Iterator<Item = GlobalId> {
        let aliasee =
            if let GlobalKind::Alias(target) = self.global(id).kind { Some(target) } else { None };
        let initializer = self.variable(id).and_then(|variable| variable.initializer.as_ref());
        initializer
            .into_iter()
            .flat_map(|data| &data.relocations)
            .map(|relocation| relocation.address.global)
            .chain(aliasee)
    }

    pub fn function(&self, id: GlobalId) -> Option<&FunctionDecl> {
        match &self.global(id).kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn variable(&self, id: GlobalId) -> Option<&Variable> {
        match &self.global(id).kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }
}

/// Gives the bodies of a module's functions, on any number of threads.
pub trait Bodies: Sync {
    /// A reader with its own scratch space, for one thread.
    fn reader(&self) -> Box<dyn BodyReader + '_>;

    /// Roughly how many bytes of text the body is, to decide whether threads pay.
    fn size(&self, function: GlobalId) -> usize;

    /// An entry that the module's or a body's debug information refers to.
    fn describe(&self, entry: EntryId) -> Result<Entry<'_>>;
}

pub trait BodyReader {
    /// Fills an empty function. Its blocks may be in any order after the entry, or unreachable,
    /// and its operands may be aliases.
    fn read(&mut self, function: GlobalId, into: &mut Function) -> Result<()>;
}

/// How wide pointers are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pointers {
    /// Pointers to shared, constant and local memory have 32 bits.
    pub short: bool,
}

impl Pointers {
    #[inline]
    pub fn ty(self, space: Space) -> Type {
        match space {
            Space::Tensor => Type::I32,
            Space::Shared | Space::Cluster | Space::Const | Space::Local if self.short => Type::I32,
            _ => Type::I64,
        }
    }
}

/// The API that launches the kernels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Driver {
    #[default]
    Cuda,
    OpenCl,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub directory: Vec<u8>,
    pub name: Vec<u8>,
}

impl SourceFile {
    pub fn path(&self) -> Vec<u8> {
        match self.name[..] {
            [b'/', ..] | [_, b':', ..] => self.name.clone(),
            _ if self.directory.is_empty() => self.name.clone(),
            _ => [&self.directory[..], b"/", &self.name].concat(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Global<'a> {
    /// As the input has it; empty if it has only a number. The printer respells it if need be.
    pub name: Cow<'a, [u8]>,
    pub linkage: Linkage,
    pub kind: GlobalKind,
    /// It comes from a library, and is printed only if something uses it.
    pub is_linked: bool,
    /// The byte offset in the input, for errors.
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Only declared here.
    Extern,
    Visible,
    Weak,
    Common,
    Internal,
}

#[derive(Clone, Debug)]
pub enum GlobalKind {
    Variable(Variable),
    Function(FunctionDecl),
    /// Another name for a global that is not itself an alias.
    Alias(GlobalId),
    /// An entry that stands for nothing in the output, such as an intrinsic's declaration.
    Ignored,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Never generic: LLVM's generic variables live in global memory.
    pub space: Space,
    pub layout: Layout,
    pub role: Role,
    pub is_constant: bool,
    /// `None` if the contents are undefined, or defined elsewhere.
    pub initializer: Option<Initializer>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Data,
    Managed,
    Texture,
    Surface,
    Sampler,
}

impl Role {
    pub(crate) fn handle(self) -> Option<Handle> {
        match self {
            Role::Texture => Some(Handle::Texture),
            Role::Surface => Some(Handle::Surface),
            Role::Sampler => Some(Handle::Sampler),
            Role::Data | Role::Managed => None,
        }
    }

    /// The opaque PTX type, for the roles that have one.
    pub(crate) fn handle_type(self) -> Option<&'static str> {
        match self {
            Role::Texture => Some(".texref"),
            Role::Surface => Some(".surfref"),
            Role::Sampler => Some(".samplerref"),
            Role::Data | Role::Managed => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Initializer {
    /// The first bytes; the rest are 0.
    pub bytes: Vec<u8>,
    /// In order of offset.
    pub relocations: Vec<Relocation>,
}

/// The low `size` bytes of an address, in an initializer.
#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub offset: u64,
    pub size: u32,
    pub address: Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub global: GlobalId,
    pub addend: i64,
    /// The generic address of a variable, rather than the one in its own space.
    pub generic: bool,
}

#[derive(Clone, Debug, Default)]
pub struct FunctionDecl {
    pub signature: Signature,
    pub kernel: Option<Kernel>,
    /// Whether subnormal `f32` results may be flushed, if the function says.
    pub flush_f32: Option<bool>,
    /// It asks not to be optimised.
    pub no_optimize: bool,
    pub no_inline: bool,
}

/// Launch bounds. Each list has up to three extents, and is empty if none is given.
#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub max_threads: Vec<u32>,
    pub required_threads: Vec<u32>,
    pub cluster_size: Vec<u32>,
    pub min_blocks_per_sm: Option<u32>,
    pub max_registers: Option<u32>,
    pub max_cluster_rank: Option<u32>,
    pub blocks_are_clusters: bool,
}
