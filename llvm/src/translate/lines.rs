//! Line tables: the files of a module, and the places that `!dbg` names.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Function, Location, SourceFile};
use rustc_hash::FxHashMap;

use super::metadata::{Metadata, Node, NodeId, Position};

/// The number in [`Module::files`](ptx_isel_runtime::ir::Module) of each `DIFile`.
pub type FileNumbers = FxHashMap<NodeId, u32>;

/// Lists the files, if any compile unit asks for debug information.
pub fn files(metadata: &dyn Metadata<'_>) -> Result<(Vec<SourceFile>, FileNumbers)> {
    let (mut files, mut numbers, mut by_path) =
        (Vec::new(), FileNumbers::default(), FxHashMap::default());
    let mut wanted = false;
    for unit in metadata.named(b"llvm.dbg.cu")? {
        wanted |= emits_lines(&metadata.node(unit)?);
    }
    for &id in metadata.files().iter().filter(|_| wanted) {
        let node = metadata.node(id)?;
        let text = |field| node.field(field).string().unwrap_or_default().to_vec();
        let path = (text("directory"), text("filename"));
        let number = by_path.entry(path).or_insert_with_key(|(directory, name)| {
            files.push(SourceFile { directory: directory.clone(), name: name.clone() });
            files.len() as u32 - 1
        });
        numbers.insert(id, *number);
    }
    Ok((files, numbers))
}

fn emits_lines(unit: &Node<'_>) -> bool {
    let kind = unit.field("emissionKind");
    kind.string().is_some_and(|kind| kind != b"NoDebug") || kind.int().is_some_and(|kind| kind != 0)
}

/// One thread's memory of the nodes that it has decoded.
#[derive(Default)]
pub struct Lines {
    /// Whether the current function has a line table.
    enabled: bool,
    units: FxHashMap<NodeId, bool>,
    scope_files: FxHashMap<NodeId, Option<u32>>,
    /// For each `DILocation` of the current function, its `Origin::location`.
    locations: FxHashMap<Position, u32>,
}

impl Lines {
    /// Starts a function with the given `DISubprogram`.
    pub fn begin(
        &mut self,
        func: &mut Function,
        subprogram: Option<NodeId>,
        metadata: &dyn Metadata<'_>,
        files: &FileNumbers,
    ) -> Result<()> {
        self.enabled = false;
        let Some(subprogram) = subprogram.filter(|_| !files.is_empty()) else { return Ok(()) };
        let node = metadata.node(subprogram)?;
        let Some(unit) = node.field("unit").node() else { return Ok(()) };
        self.enabled = match self.units.get(&unit) {
            Some(&known) => known,
            None => *self.units.entry(unit).or_insert(emits_lines(&metadata.node(unit)?)),
        };
        if self.enabled {
            self.locations = FxHashMap::default();
            let file = file_of(&node, files);
            self.scope_files.insert(subprogram, file);
            func.location = add(func, file, node.field("line").u32().unwrap_or(0), 0);
        }
        Ok(())
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// The `Origin::location` of a position.
    pub fn locate(
        &mut self,
        func: &mut Function,
        position: Position,
        metadata: &dyn Metadata<'_>,
        files: &FileNumbers,
    ) -> Result<u32> {
        if let Some(&known) = self.locations.get(&position) {
            return Ok(known);
        }
        let Position { line, column, scope, .. } = position;
        let file = match self.scope_files.get(&scope) {
            Some(&known) => known,
            None => {
                *self.scope_files.entry(scope).or_insert(file_of(&metadata.node(scope)?, files))
            }
        };
        let location = add(func, file, line, column);
        self.locations.insert(position, location);
        Ok(location)
    }
}

fn file_of(scope: &Node<'_>, files: &FileNumbers) -> Option<u32> {
    files.get(&scope.field("file").node()?).copied()
}

fn add(func: &mut Function, file: Option<u32>, line: u32, column: u32) -> u32 {
    let Some(file) = file else { return 0 };
    func.locations.push(Location { file, line, column });
    func.locations.len() as u32
}
