//! Named metadata: `!nvvm.annotations` and the module flags.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{GlobalId, Kernel, Role};
use rustc_hash::FxHashMap;

use super::attributes::{Prototype, Switch, positioned_alignment};
use super::metadata::{Item, Metadata, NodeId};
use super::module::{Definition, Entity};
use super::show;

pub type Bounds = FxHashMap<GlobalId, Kernel>;

/// Turns annotations into the attributes that replaced them, and gives the launch bounds.
pub fn apply(entities: &mut [Entity<'_>], metadata: &dyn Metadata<'_>) -> Result<Bounds> {
    let mut bounds = Bounds::default();
    for id in metadata.named(b"nvvm.annotations")? {
        apply_node(entities, &mut bounds, metadata, id).map_err(|e| e.at(metadata.offset(id)))?;
    }
    Ok(bounds)
}

fn apply_node(
    entities: &mut [Entity<'_>],
    bounds: &mut Bounds,
    metadata: &dyn Metadata<'_>,
    id: NodeId,
) -> Result<()> {
    let node = metadata.node(id)?;
    // The annotations of a deleted global stay behind, on `null`.
    let &Item::Global(global) = node.item(0) else { return Ok(()) };
    for [(_, key), (_, value)] in node.fields[1..].as_chunks().0 {
        let Some(key) = key.string() else { bail!("expected a string as an annotation's key") };
        match &mut entities[global.index()].definition {
            Definition::Function { prototype, .. } => annotate_function(
                prototype,
                bounds.entry(global).or_default(),
                key,
                value,
                metadata,
            )?,
            Definition::Variable(variable) if value.int() != Some(0) => match key {
                b"managed" => variable.role = Role::Managed,
                b"texture" => variable.role = Role::Texture,
                b"surface" => variable.role = Role::Surface,
                b"sampler" => variable.role = Role::Sampler,
                _ => {}
            },
            _ => {}
        }
    }
    Ok(())
}

fn annotate_function(
    prototype: &mut Prototype<'_>,
    bounds: &mut Kernel,
    key: &[u8],
    value: &Item<'_>,
    metadata: &dyn Metadata<'_>,
) -> Result<()> {
    let number = |item: &Item<'_>| match item.u32() {
        Some(number) => Ok(number),
        None => bail!("expected a number for the annotation `{}`", show(key)),
    };
    match key {
        b"kernel" => prototype.is_kernel |= number(value)? != 0,
        b"minctasm" => bounds.min_blocks_per_sm = Some(number(value)?),
        b"maxnreg" => bounds.max_registers = Some(number(value)?),
        b"maxclusterrank" | b"cluster_max_blocks" => bounds.max_cluster_rank = Some(number(value)?),
        b"align" => {
            let (position, align) = positioned_alignment(number(value)?)?;
            let mut formals = std::iter::once(&mut prototype.result).chain(&mut prototype.params);
            if let Some(formal) = formals.nth(position) {
                formal.attributes.stack_align.get_or_insert(align);
            }
        }
        b"rdoimage" | b"wroimage" | b"rdwrimage" | b"sampler" => {
            let Some(param) = prototype.params.get_mut(number(value)? as usize) else {
                bail!("expected `{}` to name a parameter, counting from 0", show(key));
            };
            param.attributes.role = Some(match key {
                b"rdoimage" => Role::Texture,
                b"sampler" => Role::Sampler,
                _ => Role::Surface,
            });
        }
        b"grid_constant" => {
            let Some(list) = value.node() else { bail!("expected a list for `grid_constant`") };
            for position in metadata.node(list)?.items() {
                let index = (number(position)? as usize).wrapping_sub(1);
                let Some(param) = prototype.params.get_mut(index) else {
                    bail!("expected `grid_constant` to list parameters, counting from 1");
                };
                param.attributes.set(Switch::GridConstant);
            }
        }
        [name @ .., axis @ b'x'..=b'z'] => {
            let extents = match name {
                b"maxntid" => &mut bounds.max_threads,
                b"reqntid" => &mut bounds.required_threads,
                b"cluster_dim_" => &mut bounds.cluster_size,
                _ => return Ok(()),
            };
            let axis = usize::from(axis - b'x');
            extents.resize(extents.len().max(axis + 1), 1);
            extents[axis] = number(value)?;
        }
        _ => {}
    }
    Ok(())
}

/// The value of an integer module flag.
pub fn module_flag(metadata: &dyn Metadata<'_>, name: &[u8]) -> Result<Option<i64>> {
    for id in metadata.named(b"llvm.module.flags")? {
        let flag = metadata.node(id)?;
        if flag.item(1).string() == Some(name) {
            return Ok(flag.item(2).int());
        }
    }
    Ok(None)
}
