//! Links libraries such as libdevice into a module.
//!
//! All their globals join the module's at once, which is cheap, with a linkage that has them
//! printed only if something uses them. Their bodies are read when a call is inlined.

mod inline;
mod math;

use ptx_isel_tables::{Type, Word};
use rustc_hash::FxHashMap;

pub(crate) use inline::Inliner;
pub use math::is_library_math;
pub(crate) use math::library_name;

use crate::ir::debug::{Entry, EntryId};
use crate::ir::{
    Bodies, BodyReader, Function, Global, GlobalId, GlobalKind, Linkage, Module, Origin, Signature,
    Symbol, Value,
};
use crate::{Error, Result};

/// A module whose definitions satisfy the declarations of another.
pub struct Library<'a> {
    /// What errors call it.
    pub name: &'a str,
    pub module: Module<'a>,
    pub bodies: &'a dyn Bodies,
}

/// The bodies of a linked module.
pub struct Linked<'a> {
    own: &'a dyn Bodies,
    libraries: Vec<Source<'a>>,
    /// For each global that a library defines: which library, and what it is there.
    definitions: FxHashMap<GlobalId, (usize, GlobalId)>,
}

struct Source<'a> {
    name: &'a str,
    bodies: &'a dyn Bodies,
    /// What each of its globals is in the linked module.
    ids: Vec<GlobalId>,
}

/// A name means the module's own definition, or else that of the first library that has one.
pub fn link<'a>(
    module: &mut Module<'a>,
    own: &'a dyn Bodies,
    libraries: Vec<Library<'a>>,
) -> Result<Linked<'a>> {
    let mut linked = Linked { own, libraries: Vec::new(), definitions: FxHashMap::default() };
    let is_shared = |global: &Global<'_>| {
        global.linkage != Linkage::Internal && !matches!(global.kind, GlobalKind::Ignored)
    };
    let mut shared = FxHashMap::default();
    for id in module.ids().filter(|&id| !libraries.is_empty() && is_shared(module.global(id))) {
        shared.insert(module.global(id).name.clone(), id);
    }
    for (index, library) in libraries.into_iter().enumerate() {
        let mut ids = Vec::with_capacity(library.module.globals.len());
        let mut adopted = Vec::new();
        for (there, mut global) in library.module.ids().zip(library.module.globals) {
            let next = GlobalId(module.globals.len() as u32);
            let id = if is_shared(&global) {
                *shared.entry(global.name.clone()).or_insert(next)
            } else {
                next
            };
            ids.push(id);
            let declaration = module.globals.get(id.index());
            if let Some(declaration) = declaration {
                check_agreement(declaration, &global, library.name)?;
                if declaration.linkage != Linkage::Extern || global.linkage == Linkage::Extern {
                    continue;
                }
            }
            // An error can only point into the module's own input.
            global.offset = declaration.map_or(0, |declaration| declaration.offset);
            global.is_linked = true;
            if global.linkage != Linkage::Extern {
                global.linkage = Linkage::Internal;
                linked.definitions.insert(id, (index, there));
                adopted.push(id);
            }
            if id == next {
                module.globals.push(global)
            } else {
                module.globals[id.index()] = global
            }
        }
        adopted.into_iter().for_each(|id| renumber(&mut module.globals[id.index()].kind, &ids));
        let moved = |(priority, id): (u32, GlobalId)| (priority, ids[id.index()]);
        module.constructors.extend(library.module.constructors.into_iter().map(moved));
        module.destructors.extend(library.module.destructors.into_iter().map(moved));
        module.inline_asm.extend(library.module.inline_asm);
        linked.libraries.push(Source { name: library.name, bodies: library.bodies, ids });
    }
    Ok(linked)
}

fn check_agreement(known: &Global<'_>, new: &Global<'_>, library: &str) -> Result<()> {
    let space = |global: &Global<'_>| {
        if let GlobalKind::Variable(variable) = &global.kind { Some(variable.space) } else { None }
    };
    if space(known) == space(new) {
        return Ok(());
    }
    let message =
        format!("`{}` is a different kind of thing in `{library}`", known.name.escape_ascii());
    Err(Error::new(message).at(known.offset))
}

fn has_types(
    signature: &Signature,
    params: impl IntoIterator<Item = Type>,
    results: &[Type],
) -> bool {
    let taken = signature.params.iter().flat_map(|param| &param.leaves).map(|leaf| leaf.ty);
    let given = signature.result.iter().flat_map(|result| &result.leaves).map(|leaf| leaf.ty);
    taken.eq(params) && given.eq(results.iter().copied())
}

fn renumber(kind: &mut GlobalKind, ids: &[GlobalId]) {
    match kind {
        GlobalKind::Alias(target) => *target = ids[target.index()],
        GlobalKind::Variable(variable) => {
            for relocation in variable.initializer.iter_mut().flat_map(|data| &mut data.relocations)
            {
                relocation.address.global = ids[relocation.address.global.index()];
            }
        }
        _ => {}
    }
}

impl Bodies for Linked<'_> {
    fn reader(&self) -> Box<dyn BodyReader + '_> {
        Box::new(Reader {
            linked: self,
            own: self.own.reader(),
            libraries: self.libraries.iter().map(|_| None).collect(),
        })
    }

    fn describe(&self, entry: EntryId) -> Result<Entry<'_>> {
        self.own.describe(entry)
    }

    fn size(&self, function: GlobalId) -> usize {
        match self.definitions.get(&function) {
            Some(&(library, there)) => self.libraries[library].bodies.size(there),
            None => self.own.size(function),
        }
    }
}

struct Reader<'a> {
    linked: &'a Linked<'a>,
    own: Box<dyn BodyReader + 'a>,
    libraries: Vec<Option<Box<dyn BodyReader + 'a>>>,
}

impl BodyReader for Reader<'_> {
    fn read(&mut self, function: GlobalId, into: &mut Function) -> Result<()> {
        let Some(&(index, there)) = self.linked.definitions.get(&function) else {
            return self.own.read(function, into);
        };
        let library = &self.linked.libraries[index];
        let reader = self.libraries[index].get_or_insert_with(|| library.bodies.reader());
        reader.read(there, into).map_err(|error| error.in_library(library.name))?;
        // Offsets and source locations mean nothing outside the library.
        into.forget_locations();
        for value in (0..into.value_count() as u32).map(Value) {
            into[value].origin = Origin::default();
            if let Some(Symbol::Global(id)) = into[value].symbol() {
                into[value].data = Symbol::Global(library.ids[id.index()]).to_word();
            }
        }
        Ok(())
    }
}
