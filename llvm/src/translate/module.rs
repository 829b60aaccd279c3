//! Everything in a module but its function bodies.

use ptx_isel_runtime::ir::{
    Driver, Global, GlobalId, GlobalKind, Layout, Linkage, Module, Role, Variable,
};
use ptx_isel_runtime::{Error, InstructionSet, Result};
use ptx_isel_tables::Space;

use super::attributes::Prototype;
use super::constant::{Cast, Constant, Form, Operator};
use super::debug::Units;
use super::initializer::Initializers;
use super::metadata::{Metadata, NodeId};
use super::types::{Ty, Types};
use super::{Text, annotations, body, show};
use crate::ReadOptions;
use crate::limits::MAX_VALUES;

/// A global as LLVM has it.
#[derive(Debug)]
pub struct Entity<'a> {
    pub name: Text<'a>,
    pub offset: u32,
    /// For a definition. `Extern` stands for `available_externally`.
    pub linkage: Linkage,
    /// The space in the type of its address.
    pub space: Space,
    pub definition: Definition<'a>,
}

#[derive(Debug)]
pub enum Definition<'a> {
    Variable(Data<'a>),
    Function {
        prototype: Prototype<'a>,
        has_body: bool,
    },
    Alias(Constant<'a>),
    /// A declaration that calls turn into instructions. Readers give it as a function.
    Intrinsic,
}

#[derive(Debug)]
pub struct Data<'a> {
    pub ty: Ty,
    pub align: Option<u32>,
    pub is_constant: bool,
    pub is_thread_local: bool,
    pub role: Role,
    pub initializer: Option<Constant<'a>>,
    /// Its `!dbg` attachments.
    pub descriptions: Vec<NodeId>,
}

impl Entity<'_> {
    /// Where a variable lives.
    pub fn home(&self) -> Space {
        if self.space == Space::Generic { Space::Global } else { self.space }
    }

    /// Whether it is a list for the linker, such as `llvm.used`.
    fn is_reserved(&self) -> bool {
        self.name.starts_with(b"llvm.")
    }
}

/// What function bodies need to know of their module.
pub struct Context<'a> {
    pub(super) isa: InstructionSet<'a>,
    entities: Vec<Entity<'a>>,
    /// For each global, what it is another name for, or itself.
    targets: Vec<GlobalId>,
    pub(super) units: Units,
    /// Later entries win.
    pub(super) reflect: Vec<(String, i64)>,
}

impl<'a> Context<'a> {
    pub fn entity(&self, id: GlobalId) -> &Entity<'a> {
        &self.entities[id.index()]
    }

    /// The function that a call of `id` reaches.
    pub fn prototype(&self, id: GlobalId) -> Option<&Prototype<'a>> {
        match &self.entity(self.targets[id.index()]).definition {
            Definition::Function { prototype, .. } => Some(prototype),
            _ => None,
        }
    }

    /// The symbol that stands for the address of `id`, and its space if it is a variable.
    pub(super) fn address(&self, id: GlobalId) -> Result<(GlobalId, Option<Space>)> {
        let target = self.targets[id.index()];
        let entity = self.entity(target);
        match &entity.definition {
            Definition::Function { .. } => Ok((id, None)),
            Definition::Variable(data) if data.is_thread_local => {
                bail!("`{}` is thread-local, which PTX cannot express", show(&entity.name))
            }
            Definition::Variable(_) if !entity.is_reserved() => Ok((target, Some(entity.home()))),
            _ => bail!("`{}` is built in and has no address", show(&entity.name)),
        }
    }
}

/// Chooses the driver from the module's triple, which comes with its offset, or the option's.
pub fn driver(triple: Option<(&[u8], u32)>, options: &ReadOptions) -> Result<Driver> {
    let chosen = options.triple.as_ref().map(|triple| (triple.as_bytes(), 0)).or(triple);
    let (triple, offset) = chosen.unwrap_or_default();
    let mut parts = triple.split(|&byte| byte == b'-');
    let message = match parts.next().unwrap_or_default() {
        b"nvptx64" | b"" if parts.any(|part| part == b"nvcl") => return Ok(Driver::OpenCl),
        b"nvptx64" | b"" => return Ok(Driver::Cuda),
        b"nvptx" => "32-bit `nvptx` is not supported, as CUDA has dropped it".to_owned(),
        _ => format!("expected a target triple for `nvptx64`, found `{}`", show(triple)),
    };
    let help = "compile the source for nvptx64-nvidia-cuda, or pass -mtriple=nvptx64-nvidia-cuda";
    Err(Error::new(message).with_help(help).at(offset))
}

/// Translates the globals. The caller adds the driver and the module's assembly.
pub fn translate<'a>(
    mut entities: Vec<Entity<'a>>,
    types: &Types,
    metadata: &dyn Metadata<'a>,
    isa: &InstructionSet<'a>,
    options: &ReadOptions,
) -> Result<(Module<'a>, Context<'a>)> {
    for entity in &mut entities {
        if matches!(entity.definition, Definition::Function { has_body: false, .. })
            && body::is_intrinsic(&entity.name, isa)
        {
            entity.definition = Definition::Intrinsic;
        }
    }
    let mut bounds = annotations::apply(&mut entities, metadata)?;
    let flush = annotations::module_flag(metadata, b"nvvm-reflect-ftz")?;
    let reflect = flush.map(|flush| ("__CUDA_FTZ".to_owned(), flush));
    let reflect = reflect.into_iter().chain(options.reflect.iter().cloned()).collect();
    let (units, debug, files) = Units::read(&entities, metadata)?;
    let targets = resolve_aliases(&entities)?;
    let context = Context { isa: isa.clone(), entities, targets, units, reflect };

    let mut module = Module {
        pointers: types.pointers,
        reflect_flush: flush,
        files,
        debug,
        ..Module::default()
    };
    let mut initializers = Initializers::new(&context, types);
    let mut leaves = 0;
    module.globals.reserve(context.entities.len());
    for (id, entity) in (0..).map(GlobalId).zip(&context.entities) {
        let located = |error: Error| error.at(entity.offset);
        let (linkage, kind) = match &entity.definition {
            Definition::Function { prototype, has_body } => {
                leaves = prototype.leaf_count(types).saturating_add(leaves);
                if leaves > MAX_VALUES as u64 {
                    let message = format!("signatures may have at most {MAX_VALUES} values in all");
                    return Err(located(Error::new(message)));
                }
                let bounds = bounds.remove(&id).unwrap_or_default();
                let function = prototype.lower(types, bounds).map_err(located)?;
                let linkage = if *has_body { entity.linkage } else { Linkage::Extern };
                (linkage, GlobalKind::Function(function))
            }
            Definition::Variable(data) if entity.is_reserved() => {
                match &*entity.name {
                    b"llvm.global_ctors" => module.constructors = hooks(data).map_err(located)?,
                    b"llvm.global_dtors" => module.destructors = hooks(data).map_err(located)?,
                    _ => {}
                }
                (Linkage::Internal, GlobalKind::Ignored)
            }
            Definition::Variable(data) => {
                variable(entity, data, types, &mut initializers).map_err(located)?
            }
            Definition::Alias(_) => {
                context.address(id).map_err(located)?;
                (entity.linkage, GlobalKind::Alias(context.targets[id.index()]))
            }
            Definition::Intrinsic => (Linkage::Extern, GlobalKind::Ignored),
        };
        module.globals.push(Global {
            name: entity.name.clone(),
            linkage,
            kind,
            is_linked: false,
            offset: entity.offset,
        });
    }
    Ok((module, context))
}

fn variable(
    entity: &Entity<'_>,
    data: &Data<'_>,
    types: &Types,
    initializers: &mut Initializers<'_>,
) -> Result<(Linkage, GlobalKind)> {
    let (linkage, initializer) = match (&data.initializer, entity.linkage) {
        (None, _) => (Linkage::Extern, None),
        // As in llc: the copy here serves unless the real definition is linked in.
        (Some(constant), Linkage::Extern) => (Linkage::Weak, initializers.evaluate(constant)?),
        (Some(constant), linkage) => (linkage, initializers.evaluate(constant)?),
    };
    let layout = match data.ty {
        Ty::Opaque if linkage == Linkage::Extern => Layout { size: 0, align: 1 },
        ty => Layout { size: types.layout(ty)?.size, align: types.preferred_align(ty)? },
    };
    let variable = Variable {
        space: entity.home(),
        layout: Layout { align: data.align.unwrap_or(layout.align), ..layout },
        role: data.role,
        is_constant: data.is_constant,
        initializer,
    };
    Ok((linkage, GlobalKind::Variable(variable)))
}

/// The global that a constant points to the start of.
fn pointee(constant: &Constant<'_>) -> Option<GlobalId> {
    match &constant.form {
        Form::Global(id) => Some(*id),
        Form::Expression(Operator::Cast(Cast::Bits | Cast::AddressSpace), operands) => {
            pointee(operands.first()?)
        }
        Form::Expression(Operator::ElementPointer(_), operands) => {
            let (base, indices) = operands.split_first()?;
            pointee(base).filter(|_| indices.iter().all(|index| index.bits() == Some(0)))
        }
        _ => None,
    }
}

fn resolve_aliases(entities: &[Entity<'_>]) -> Result<Vec<GlobalId>> {
    let mut targets: Vec<_> = (0..entities.len() as u32).map(GlobalId).collect();
    let mut chain = Vec::new();
    for (start, entity) in entities.iter().enumerate() {
        let mut at = targets[start];
        while let Definition::Alias(aliasee) = &entities[at.index()].definition {
            chain.push(at);
            let Some(next) = pointee(aliasee).filter(|_| chain.len() <= entities.len()) else {
                let message = "expected an alias to lead to the start of a function or a variable";
                return Err(Error::new(message).at(entity.offset));
            };
            at = targets[next.index()];
        }
        for alias in chain.drain(..) {
            targets[alias.index()] = at;
        }
    }
    Ok(targets)
}

/// The entries of `llvm.global_ctors` or `llvm.global_dtors`.
fn hooks(list: &Data<'_>) -> Result<Vec<(u32, GlobalId)>> {
    let mut hooks = Vec::new();
    let Some(Constant { form: Form::List(entries), .. }) = &list.initializer else {
        return Ok(hooks);
    };
    for entry in entries {
        let Form::List(fields) = &entry.form else { continue };
        let [priority, function, ..] = &fields[..] else {
            bail!("expected each entry to have a priority and a function");
        };
        match (priority.bits(), pointee(function)) {
            (Some(priority), Some(function)) => hooks.push((priority as u32, function)),
            _ => ensure!(function.bits() == Some(0), "expected a priority and a function"),
        }
    }
    Ok(hooks)
}
