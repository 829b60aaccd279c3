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
    /// A string, or the name of an enumerator such as `FullDebug`.
    String(Text<'a>),
    Int(i64),
    /// A global, perhaps behind casts.
    Global(GlobalId),
    /// `null`, or a value that nothing here reads.
    Other,
}

/// A tuple, whose fields have empty names, or a debug-information node, whose fields have the
/// names that LLVM's text gives them.
#[derive(Debug, Default)]
pub struct Node<'a> {
    pub fields: SmallVec<[(&'a [u8], Item<'a>); 4]>,
}

pub trait Metadata<'a> {
    fn node(&self, id: NodeId) -> Result<Node<'a>>;

    /// The nodes that a name such as `nvvm.annotations` lists.
    fn named(&self, name: &[u8]) -> Result<Vec<NodeId>>;

    /// Every `DIFile`.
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

    pub fn item(&self, index: usize) -> &Item<'a> {
        self.fields.get(index).map_or(&Item::Other, |field| &field.1)
    }

    pub fn field(&self, name: &str) -> &Item<'a> {
        let found = self.fields.iter().find(|field| field.0 == name.as_bytes());
        found.map_or(&Item::Other, |field| &field.1)
    }
}
