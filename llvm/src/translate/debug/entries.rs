//! Describes compile units, namespaces, functions and variables.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::debug::{Detail, Entry, EntryId, at, tag};

use super::fields::{Draft, flag, reference, text};
use super::scopes::check_depth;
use super::{Units, list};
use crate::translate::metadata::{Item, Metadata, Node, NodeId};
use crate::translate::module::Context;

/// The bits of a function's `spFlags`.
const VIRTUALITY: u64 = 3;
const LOCAL_TO_UNIT: u64 = 1 << 2;

impl<'a> Context<'a> {
    /// The answer to [`Bodies::describe`](ptx_isel_runtime::ir::Bodies::describe).
    pub fn describe(&self, id: EntryId, metadata: &dyn Metadata<'a>) -> Result<Entry<'a>> {
        let (id, mut describer) = (NodeId(id.0), Describer::new(&self.units, metadata));
        describer.entry(id).map_err(|error| error.at(metadata.offset(id)))
    }
}

/// The state of describing one entry, with its children.
pub(super) struct Describer<'m, 'a> {
    pub units: &'m Units,
    pub metadata: &'m dyn Metadata<'a>,
    /// How many elements of lists have been read.
    pub elements: usize,
}

impl<'m, 'a> Describer<'m, 'a> {
    fn new(units: &'m Units, metadata: &'m dyn Metadata<'a>) -> Self {
        Describer { units, metadata, elements: 0 }
    }

    fn entry(&mut self, id: NodeId) -> Result<Entry<'a>> {
        let node = &self.metadata.node(id)?;
        let mut parent = node.field("scope").node();
        let draft = match node.kind {
            b"DICompileUnit" => self.unit(node)?,
            b"DISubprogram" if self.units.detail < Detail::Full => {
                let mut draft = Draft::new(node, tag::FUNCTION);
                draft.text(at::LINKAGE_NAME, "linkageName").name().source(self.units);
                return Ok(draft.entry);
            }
            b"DISubprogram" => {
                parent = parent.filter(|_| node.field("declaration").node().is_none());
                self.function(node)?
            }
            b"DILocalVariable" => {
                parent = self.enclosing_block(parent)?;
                self.local_variable(node)
            }
            b"DILexicalBlock" | b"DILexicalBlockFile" => {
                parent = self.enclosing_block(parent)?;
                Draft::new(node, tag::BLOCK)
            }
            b"DIGlobalVariable" => self.global_variable(node),
            b"DINamespace" | b"DIModule" => {
                let tag = if node.kind == b"DIModule" { tag::MODULE } else { tag::NAMESPACE };
                let mut draft = Draft::new(node, tag);
                draft.name().flag_if(at::EXPORT_SYMBOLS, node.number("exportSymbols") != 0);
                draft
            }
            b"DIImportedEntity" => {
                let mut draft = Draft::tagged(node, tag::UNSPECIFIED_TYPE);
                draft.name().source(self.units).reference(at::IMPORT, "entity");
                draft
            }
            _ => self.ty(node)?,
        };
        let is_top =
            |id: &NodeId| self.units.files.contains_key(id) || self.units.details.contains_key(id);
        let parent = parent.filter(|id| !is_top(id)).map(|id| EntryId(id.0));
        Ok(Entry { parent, ..draft.entry })
    }

    /// Passes over the scopes that only change the file.
    fn enclosing_block(&self, mut scope: Option<NodeId>) -> Result<Option<NodeId>> {
        for depth in 0.. {
            check_depth(depth)?;
            match scope.map(|id| self.metadata.node(id)).transpose()? {
                Some(node) if node.kind == b"DILexicalBlockFile" => {
                    scope = node.field("scope").node()
                }
                _ => break,
            }
        }
        Ok(scope)
    }

    fn unit<'n>(&self, node: &'n Node<'a>) -> Result<Draft<'n, 'a>> {
        let mut draft = Draft::new(node, tag::UNIT);
        draft.text(at::PRODUCER, "producer").number(at::LANGUAGE, "language");
        if let Some(file) = node.field("file").node() {
            let file = self.metadata.node(file)?;
            draft.add_some(at::NAME, text(file.field("filename")));
            draft.add_some(at::DIRECTORY, text(file.field("directory")));
        }
        Ok(draft)
    }

    fn function<'n>(&mut self, node: &'n Node<'a>) -> Result<Draft<'n, 'a>> {
        let mut draft = Draft::new(node, tag::FUNCTION);
        draft.text(at::LINKAGE_NAME, "linkageName").source(self.units);
        let is_definition = node.field("unit").node().is_some();
        if let Some(signature) = node.field("type").node() {
            self.signature(&mut draft, &self.metadata.node(signature)?, !is_definition)?;
        }
        if node.field("declaration").node().is_some() {
            draft.reference(at::SPECIFICATION, "declaration");
        } else {
            // Before LLVM 8, each of these flags was a field of its own.
            let flags = node.number("spFlags") | node.number("virtuality");
            let is_local = flags & LOCAL_TO_UNIT != 0 || node.number("isLocal") != 0;
            draft.name().flag_if(at::DECLARATION, !is_definition).flag_if(at::EXTERNAL, !is_local);
            draft.flag(at::PROTOTYPED, flag::PROTOTYPED).flag(at::ARTIFICIAL, flag::ARTIFICIAL);
            draft.access().nonzero(at::VIRTUALITY, flags & VIRTUALITY);
        }
        self.template_parameters(&mut draft)?;

        // A block that has no code would lend its variables to the function, so only the
        // function's own are kept when they are optimised away.
        for id in list(node, "retainedNodes", self.metadata)? {
            let retained = self.metadata.node(id)?;
            let is_wanted = match (retained.kind, retained.field("scope").node()) {
                (b"DILocalVariable", Some(scope)) => {
                    self.metadata.node(scope)?.kind == b"DISubprogram"
                }
                (kind, _) => kind == b"DIImportedEntity",
            };
            draft.entry.retained.extend(is_wanted.then_some(EntryId(id.0)));
        }
        Ok(draft)
    }

    /// Adds the result of a `DISubroutineType`, and its parameters unless variables describe them.
    pub fn signature(
        &mut self,
        draft: &mut Draft<'_, 'a>,
        signature: &Node<'a>,
        with_parameters: bool,
    ) -> Result<()> {
        let Some(types) = signature.field("types").node() else { return Ok(()) };
        let types = self.metadata.node(types)?;
        draft.add_some(at::TYPE, reference(types.item(0)));
        for (index, item) in types.items().skip(1).enumerate() {
            let parameter = match *item {
                Item::Node(id) if with_parameters => {
                    let mut parameter = Draft::new(signature, tag::PARAMETER);
                    // `this` comes first.
                    let is_this = index == 0 && self.metadata.node(id)?.has_flag(flag::ARTIFICIAL);
                    parameter.add_some(at::TYPE, reference(item)).flag_if(at::ARTIFICIAL, is_this);
                    parameter.entry
                }
                Item::Node(_) => continue,
                _ => Entry { tag: tag::MORE_PARAMETERS, ..Entry::default() },
            };
            draft.entry.children.push(parameter);
        }
        Ok(())
    }

    fn local_variable<'n>(&self, node: &'n Node<'a>) -> Draft<'n, 'a> {
        let position = node.field("arg").u32().filter(|&position| position != 0);
        let mut draft = Draft::new(node, position.map_or(tag::VARIABLE, |_| tag::PARAMETER));
        draft.entry.position = position;
        draft.name().source(self.units).reference(at::TYPE, "type");
        draft.flag(at::ARTIFICIAL, flag::ARTIFICIAL);
        draft
    }

    fn global_variable<'n>(&self, node: &'n Node<'a>) -> Draft<'n, 'a> {
        let mut draft = Draft::new(node, tag::VARIABLE);
        if node.field("declaration").node().is_some() {
            draft.reference(at::SPECIFICATION, "declaration");
        } else {
            draft.name().source(self.units).flag_if(at::EXTERNAL, node.number("isLocal") == 0);
        }
        draft.reference(at::TYPE, "type").text(at::LINKAGE_NAME, "linkageName");
        draft.flag_if(at::DECLARATION, node.field("isDefinition").int() == Some(0));
        draft
    }
}
