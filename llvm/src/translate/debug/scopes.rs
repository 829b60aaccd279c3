//! The source positions of a function, and the blocks and inlined calls that they lie in.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::debug::{Detail, EntryId, Scope};
use ptx_isel_runtime::ir::{Function, Location};
use rustc_hash::FxHashMap;

use super::Units;
use crate::limits::MAX_SCOPE_DEPTH;
use crate::translate::metadata::{Metadata, NodeId, Position};

/// What matters of a scope's node.
#[derive(Clone, Copy)]
struct Outline {
    file: Option<u32>,
    /// `None` for a function.
    parent: Option<NodeId>,
    /// A `DILexicalBlockFile` changes the file but is no block.
    is_block: bool,
}

/// One thread's memory of the nodes that it has decoded.
#[derive(Default)]
pub struct Scopes {
    outlines: FxHashMap<NodeId, Outline>,
    /// In the current function, the `Origin::location` of each position.
    locations: FxHashMap<Position, u32>,
    /// In the current function, the index of each scope, by its node and where it is inlined.
    indices: FxHashMap<(NodeId, Option<NodeId>), u32>,
}

/// A view of all that finding a scope needs.
pub struct Locator<'b, 'a> {
    pub func: &'b mut Function,
    pub known: &'b mut Scopes,
    pub metadata: &'b dyn Metadata<'a>,
    pub units: &'b Units,
}

impl Locator<'_, '_> {
    /// Starts a function with the given `DISubprogram`.
    pub fn begin(&mut self, subprogram: NodeId) -> Result<()> {
        if self.units.detail == Detail::None {
            return Ok(());
        }
        let node = self.metadata.node(subprogram)?;
        let unit = node.field("unit").node().filter(|_| node.kind == b"DISubprogram");
        let detail = unit.and_then(|unit| self.units.details.get(&unit));
        let Some(&detail) = detail.filter(|&&detail| detail != Detail::None) else { return Ok(()) };
        self.func.debug.detail = detail;
        // Clearing takes time in proportion to the capacity, which a large function may have left.
        const SPARE: usize = 256;
        self.known.locations.clear();
        self.known.locations.shrink_to(SPARE);
        self.known.indices.clear();
        self.known.indices.shrink_to(SPARE);

        let entry = EntryId(subprogram.0);
        self.func.debug.scopes.push(Scope { entry, parent: 0, depth: 0, function: 0, call: 0 });
        let file = self.units.file_of(&node);
        self.known.outlines.insert(subprogram, Outline { file, parent: None, is_block: false });
        let mut lines = ["scopeLine", "line"].into_iter().filter_map(|name| node.field(name).u32());
        let line = lines.find(|&line| line != 0).unwrap_or(0);
        self.func.location =
            self.location(Position { line, column: 0, scope: subprogram, inlined_at: None })?;
        Ok(())
    }

    /// The `Origin::location` of a position.
    pub fn location(&mut self, position: Position) -> Result<u32> {
        if let Some(&known) = self.known.locations.get(&position) {
            return Ok(known);
        }
        let scope = self.scope(position.scope, position.inlined_at)?;
        self.add_location(position, scope)
    }

    fn add_location(&mut self, position: Position, scope: u32) -> Result<u32> {
        let Some(file) = self.outline(position.scope)?.file else { return Ok(0) };
        let Position { line, column, .. } = position;
        self.func.locations.push(Location { file, line, column, scope });
        self.known.locations.insert(position, self.func.locations.len() as u32);
        Ok(self.func.locations.len() as u32)
    }

    /// The index of a scope. It is added if need be, after those around it.
    pub fn scope(&mut self, node: NodeId, inlined_at: Option<NodeId>) -> Result<u32> {
        let (mut key, mut missing) = ((node, inlined_at), Vec::new());
        let mut index = loop {
            if let Some(&known) = self.known.indices.get(&key) {
                break known;
            }
            check_depth(missing.len())?;
            let outline = self.outline(key.0)?;
            let (call, outer) = match (outline.parent, key.1) {
                (Some(parent), inlined_at) => (None, (parent, inlined_at)),
                (None, Some(call)) => {
                    let call = self.metadata.position(call)?;
                    (Some(call), (call.scope, call.inlined_at))
                }
                (None, None) => break 0,
            };
            missing.push((key, outline.is_block, call));
            key = outer;
        };
        for (key, is_block, call) in missing.into_iter().rev() {
            let call = call.map_or(Ok(0), |call| self.add_location(call, index))?;
            if call != 0 || is_block && self.func.debug.detail == Detail::Full {
                index = self.add_scope(key.0, index, call)?;
            }
            self.known.indices.insert(key, index);
        }
        Ok(index)
    }

    fn add_scope(&mut self, node: NodeId, parent: u32, call: u32) -> Result<u32> {
        let scopes = &mut self.func.debug.scopes;
        let (index, outer) = (scopes.len() as u32, scopes[parent as usize]);
        check_depth(outer.depth as usize)?;
        let function = if call == 0 { outer.function } else { index };
        scopes.push(Scope {
            entry: EntryId(node.0),
            parent,
            depth: outer.depth + 1,
            function,
            call,
        });
        Ok(index)
    }

    fn outline(&mut self, scope: NodeId) -> Result<Outline> {
        if let Some(&known) = self.known.outlines.get(&scope) {
            return Ok(known);
        }
        let node = self.metadata.node(scope)?;
        let parent = match (node.kind, node.field("scope").node()) {
            (b"DISubprogram", _) => None,
            (b"DILexicalBlock" | b"DILexicalBlockFile", Some(parent)) => Some(parent),
            _ => bail!("expected a scope to be a `DISubprogram`, or a block inside one"),
        };
        let (file, is_block) = (self.units.file_of(&node), node.kind == b"DILexicalBlock");
        Ok(*self.known.outlines.entry(scope).or_insert(Outline { file, parent, is_block }))
    }
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    ensure!(
        depth < MAX_SCOPE_DEPTH,
        "blocks and inlined calls may nest at most {MAX_SCOPE_DEPTH} deep"
    );
    Ok(())
}
