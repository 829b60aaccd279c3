//! Debug information. This file reads what concerns the whole module, `scopes` and `variables`
//! follow a function body, and `entries` describes whatever the others have referred to.

mod entries;
mod fields;
mod scopes;
mod types;
mod variables;

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::debug::{Detail, EntryId, GlobalPlace, ModuleInfo};
use ptx_isel_runtime::ir::{GlobalId, SourceFile};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use scopes::{Locator, Scopes};
pub use variables::Variables;

use super::annotations::module_flag;
use super::metadata::{Item, Metadata, Node, NodeId};
use super::module::{Definition, Entity};

/// LLVM drops debug information that has any other version, or none.
const METADATA_VERSION: i64 = 3;

const OP_UNSIGNED: i64 = 0x10;
const OP_SIGNED: i64 = 0x11;
const OP_SWAP: i64 = 0x16;
const OP_LOAD_FROM_SPACE: i64 = 0x18;
const OP_PLUS_UNSIGNED: i64 = 0x23;
const OP_IS_VALUE: i64 = 0x9f;

/// What functions and entries need to know of the module's compile units.
#[derive(Default)]
pub struct Units {
    detail: Detail,
    details: FxHashMap<NodeId, Detail>,
    /// The number in [`Module::files`](ptx_isel_runtime::ir::Module) of each `DIFile`.
    files: FxHashMap<NodeId, u32>,
}

impl Units {
    pub fn read(
        entities: &[Entity<'_>],
        metadata: &dyn Metadata<'_>,
    ) -> Result<(Units, ModuleInfo, Vec<SourceFile>)> {
        let (mut units, mut info) = (Units::default(), ModuleInfo::default());
        let listed = metadata.named(b"llvm.dbg.cu")?;
        if listed.is_empty()
            || module_flag(metadata, b"Debug Info Version")? != Some(METADATA_VERSION)
        {
            return Ok((units, info, Vec::new()));
        }
        for id in listed {
            let unit = metadata.node(id)?;
            let detail = match unit.field("emissionKind").int() {
                _ if unit.kind != b"DICompileUnit" => Detail::None,
                Some(1) => Detail::Full,
                // DWARF would need `.target debug`, which stops `ptxas` from optimising.
                Some(2 | 3) => Detail::Lines,
                _ => Detail::None,
            };
            if detail > info.detail {
                (info.detail, info.unit) = (detail, Some(EntryId(id.0)));
            }
            if units.details.insert(id, detail).is_none() && detail == Detail::Full {
                list_roots(&unit, metadata, &mut info)?;
            }
        }
        units.detail = info.detail;
        if info.detail == Detail::Full {
            list_variables(entities, metadata, &mut info)?;
        }
        let files = units.number_files(metadata)?;
        Ok((units, info, files))
    }

    /// Files are sorted, as text and bitcode list them in different orders.
    fn number_files(&mut self, metadata: &dyn Metadata<'_>) -> Result<Vec<SourceFile>> {
        let mut all = Vec::new();
        for &id in metadata.files().iter().filter(|_| self.detail != Detail::None) {
            let node = metadata.node(id)?;
            let text = |field| node.field(field).string().unwrap_or_default().to_vec();
            let file = SourceFile { directory: text("directory"), name: text("filename") };
            all.push((file.path(), file, id));
        }
        all.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut files = Vec::new();
        for same in all.chunk_by(|a, b| a.0 == b.0) {
            self.files.extend(same.iter().map(|(_, _, id)| (*id, files.len() as u32)));
            files.push(same[0].1.clone());
        }
        Ok(files)
    }

    fn file_of(&self, node: &Node<'_>) -> Option<u32> {
        self.files.get(&node.field("file").node()?).copied()
    }
}

fn list_roots(unit: &Node<'_>, metadata: &dyn Metadata<'_>, info: &mut ModuleInfo) -> Result<()> {
    for id in list(unit, "globals", metadata)? {
        let (variable, operations) = global_variable(id, metadata)?;
        info.roots.push(variable);
        if let Some(&[OP_UNSIGNED | OP_SIGNED, number, OP_IS_VALUE]) = operations.as_deref() {
            info.variables.push((variable, GlobalPlace::Constant(number)));
        }
    }
    for field in ["enums", "retainedTypes"] {
        info.roots.extend(list(unit, field, metadata)?.into_iter().map(|id| EntryId(id.0)));
    }
    for id in list(unit, "imports", metadata)? {
        if !imports_declaration(id, metadata)? {
            info.roots.push(EntryId(id.0));
        }
    }
    Ok(())
}

/// C++ headers import hundreds of the host's functions. They have no code here to stop in or call.
fn imports_declaration(import: NodeId, metadata: &dyn Metadata<'_>) -> Result<bool> {
    let Some(entity) = metadata.node(import)?.field("entity").node() else { return Ok(false) };
    metadata.declares_function(entity)
}

fn list_variables(
    entities: &[Entity<'_>],
    metadata: &dyn Metadata<'_>,
    info: &mut ModuleInfo,
) -> Result<()> {
    for (global, entity) in (0..).map(GlobalId).zip(entities) {
        let Definition::Variable(data) = &entity.definition else { continue };
        for &id in &data.descriptions {
            let (variable, operations) = global_variable(id, metadata)?;
            if operations.is_some_and(|operations| without_space(&operations).is_empty()) {
                info.variables.push((variable, GlobalPlace::Variable(global)));
            }
        }
    }
    Ok(())
}

/// The variable and the expression of a `DIGlobalVariableExpression`.
fn global_variable(
    id: NodeId,
    metadata: &dyn Metadata<'_>,
) -> Result<(EntryId, Option<Operations>)> {
    let node = metadata.node(id)?;
    let operations = match node.field("expr").node() {
        Some(expression) => operations(expression, metadata)?,
        None => Some(Operations::new()),
    };
    Ok((EntryId(node.field("var").node().unwrap_or(id).0), operations))
}

type Operations = SmallVec<[i64; 6]>;

/// The contents of a `DIExpression`, unless it has an operation that nothing here knows.
fn operations(expression: NodeId, metadata: &dyn Metadata<'_>) -> Result<Option<Operations>> {
    let node = metadata.node(expression)?;
    Ok((node.kind == b"DIExpression").then(|| node.items().map(Item::int).collect()).flatten())
}

/// Clang ends an expression with the state space, which the address tells us anyway.
fn without_space(operations: &[i64]) -> &[i64] {
    match operations {
        [rest @ .., OP_UNSIGNED, _, OP_SWAP, OP_LOAD_FROM_SPACE] => rest,
        _ => operations,
    }
}

/// The nodes in the tuple that a field refers to.
fn list(node: &Node<'_>, field: &str, metadata: &dyn Metadata<'_>) -> Result<Vec<NodeId>> {
    let Some(tuple) = node.field(field).node() else { return Ok(Vec::new()) };
    Ok(metadata.node(tuple)?.items().filter_map(Item::node).collect())
}
