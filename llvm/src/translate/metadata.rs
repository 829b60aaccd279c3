//! Metadata, which is decoded one node at a time and only when something asks.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::GlobalId;
use smallvec::SmallVec;

use super::Text;

/// Names a node. What the number means is up to the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item<'a> {
    Node(NodeId),
    String(Text<'a>),
    /// A number, a truth value, an integer constant (sign-extended, or its low 64 bits), or the
    /// number that LLVM gives to an enumerator or a set of flags such as `DW_TAG_member`.
    Int(i64),
    /// A global, perhaps behind casts.
    Global(GlobalId),
    /// `null`, or a value that nothing here reads.
    Other,
}

/// A tuple, or a debug-information node, whose fields have the names that LLVM's text gives them.
///
/// Fields may come in any order, and one that is null, empty, zero or false may be left out. Those
/// of a tuple and of a `DIExpression` have no names, and are all there in order.
#[derive(Debug, Default)]
pub struct Node<'a> {
    /// As LLVM's text has it, such as `DIBasicType`; empty for a tuple.
    pub kind: &'a [u8],
    pub fields: SmallVec<[(&'a [u8], Item<'a>); 4]>,
}

/// The fields of a `DILocation`, which bitcode gives to instructions without making a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
    pub scope: NodeId,
    pub inlined_at: Option<NodeId>,
}

impl Position {
    pub fn of(location: &Node<'_>) -> Result<Position> {
        let Some(scope) = location.field("scope").node() else {
            bail!("expected a `DILocation` that has a scope");
        };
        let [line, column] = ["line", "column"].map(|name| location.field(name).u32().unwrap_or(0));
        Ok(Position { line, column, scope, inlined_at: location.field("inlinedAt").node() })
    }
}

pub trait Metadata<'a> {
    fn node(&self, id: NodeId) -> Result<Node<'a>>;

    /// Reads a `DILocation`. Most nodes are these, so a reader may have a quicker way.
    fn position(&self, id: NodeId) -> Result<Position> {
        Position::of(&self.node(id)?)
    }

    /// Whether a node is a `DISubprogram` without a body. A reader may have a quicker way.
    fn declares_function(&self, id: NodeId) -> Result<bool> {
        self.node(id).map(|node| node.declares_function())
    }

    /// The nodes that a name such as `nvvm.annotations` lists.
    fn named(&self, name: &[u8]) -> Result<Vec<NodeId>>;

    /// Every `DIFile`, in any order.
    fn files(&self) -> &[NodeId];

    /// Where the node is in the input, for errors.
    fn offset(&self, id: NodeId) -> u32;
}

impl Item<'_> {
    pub fn node(&self) -> Option<NodeId> {
        match *self {
            Item::Node(id) => Some(id),
            _ => None,
        }
    }

    pub fn string(&self) -> Option<&[u8]> {
        match self {
            Item::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn int(&self) -> Option<i64> {
        match *self {
            Item::Int(number) => Some(number),
            _ => None,
        }
    }

    pub fn u32(&self) -> Option<u32> {
        self.int()?.try_into().ok()
    }
}

impl<'a> Node<'a> {
    pub fn items(&self) -> impl Iterator<Item = &Item<'a>> {
        self.fields.iter().map(|field| &field.1)
    }

    pub fn declares_function(&self) -> bool {
        self.kind == b"DISubprogram" && self.field("unit").node().is_none()
    }

    pub fn item(&self, index: usize) -> &Item<'a> {
        self.fields.get(index).map_or(&Item::Other, |field| &field.1)
    }

    #[inline]
    pub fn field(&self, name: &str) -> &Item<'a> {
        let found = self.fields.iter().find(|field| field.0 == name.as_bytes());
        found.map_or(&Item::Other, |field| &field.1)
    }
}
