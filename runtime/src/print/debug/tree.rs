//! Builds the tree of DWARF entries: what the front end describes, joined to the printed code.

use rustc_hash::FxHashMap;

use super::places;
use super::sections::{Die, ROOT};
use super::{Extent, code_label};
use crate::context::Unit;
use crate::ir::debug::{Entry, EntryId, Field, at, tag};
use crate::ir::{Bodies, GlobalId};
use crate::print::Chunk;
use crate::{Error, Result};

/// Entries can share lists and strings in the input, but not here. This bounds the copies.
const MAX_BYTES: usize = 1 << 30;

const WAS_INLINED: u64 = 1;

pub fn build(
    unit: &Unit<'_>,
    bodies: &dyn Bodies,
    root: EntryId,
    chunks: &[Chunk],
) -> Result<Vec<Die>> {
    let (dies, numbers, pending, shared) = Default::default();
    let mut tree = Tree { bodies, dies, numbers, pending, shared, bytes: 0 };
    tree.describe(root)?;
    tree.dies[ROOT].section(at::LINE_TABLE, ".debug_line");
    for &(entry, place) in &unit.module.debug.variables {
        let die = tree.describe(entry)?;
        if let Some(home) = places::global(unit, place).filter(|_| tree.claim(die)) {
            home.write(&mut tree.dies[die]);
        }
    }
    for &entry in &unit.module.debug.roots {
        tree.describe(entry)?;
    }

    let functions = || chunks.iter().filter(|chunk| !chunk.debug.scopes.is_empty());
    for scope in functions().flat_map(|chunk| &chunk.debug.scopes) {
        let is_inlined = scope.call.is_some();
        tree.shared.entry(scope.entry).and_modify(|shared| *shared = true).or_insert(is_inlined);
    }
    for chunk in functions() {
        tree.function(chunk).map_err(|error| error.at(unit.module.global(chunk.id).offset))?;
    }
    Ok(tree.dies)
}

struct Tree<'a> {
    bodies: &'a dyn Bodies,
    dies: Vec<Die>,
    numbers: FxHashMap<EntryId, usize>,
    /// Entries that have a number, and are yet to be filled in.
    pending: Vec<(EntryId, usize)>,
    /// For each function, whether it is inlined or compiled twice. Then its entry is abstract, and
    /// each copy of the code gets another that refers to it.
    shared: FxHashMap<EntryId, bool>,
    bytes: usize,
}

/// What the front end describes.
impl Tree<'_> {
    /// Adds an entry and all that it leads to.
    fn describe(&mut self, entry: EntryId) -> Result<usize> {
        let first = self.number(entry);
        while let Some((entry, die)) = self.pending.pop() {
            let entry = self.bodies.describe(entry)?;
            self.dies[die].parent = entry.parent.map_or(ROOT, |parent| self.number(parent));
            self.fill(die, entry)?;
        }
        Ok(first)
    }

    fn number(&mut self, entry: EntryId) -> usize {
        *self.numbers.entry(entry).or_insert_with(|| {
            self.pending.push((entry, self.dies.len()));
            self.dies.push(Die::default());
            self.dies.len() - 1
        })
    }

    fn add(&mut self, tag: u16, parent: usize) -> usize {
        self.dies.push(Die::new(tag, parent));
        self.dies.len() - 1
    }

    fn fill(&mut self, die: usize, entry: Entry<'_>) -> Result<()> {
        (self.dies[die].tag, self.dies[die].position) = (entry.tag, entry.position);
        let first_child = self.dies.len();
        for child in &entry.children {
            self.add(child.tag, die);
        }
        for (name, field) in entry.fields {
            match field {
                Field::Flag => self.dies[die].flag(name),
                Field::Unsigned(number) => self.dies[die].unsigned(name, number),
                Field::Signed(number) => self.dies[die].signed(name, number),
                Field::Text(text) => self.dies[die].string(name, &text),
                Field::Entry(other) => {
                    let other = self.number(other);
                    self.dies[die].reference(name, other);
                }
                Field::FirstChild if entry.children.is_empty() => {}
                Field::FirstChild => self.dies[die].reference(name, first_child),
                Field::File(index) => self.dies[die].unsigned(name, u64::from(index) + 1),
                Field::Offset(offset) => {
                    self.dies[die].block(name, |out| places::member(offset, out))
                }
                Field::VirtualOffset(offset) => {
                    self.dies[die].block(name, |out| places::virtual_base(offset, out))
                }
            }
        }
        for &other in &entry.retained {
            self.number(other);
        }
        self.bytes += self.dies[die].memory() + size_of_val(&entry.retained[..]);
        if self.bytes > MAX_BYTES {
            return Err(Error::new(format!(
                "debug information may take {MAX_BYTES} bytes at most"
            )));
        }
        (first_child..).zip(entry.children).try_for_each(|(die, child)| self.fill(die, child))
    }
}

/// What the code adds.
impl Tree<'_> {
    /// Says whether an entry is still free to be given addresses, which happens once.
    fn claim(&mut self, die: usize) -> bool {
        die != ROOT && !std::mem::replace(&mut self.dies[die].is_claimed, true)
    }

    /// The entry that takes the addresses of one copy of something: its own, unless that is shared.
    fn instance(&mut self, entry: EntryId, is_shared: bool, parent: usize) -> Result<usize> {
        let origin = self.describe(entry)?;
        if !is_shared && self.claim(origin) {
            return Ok(origin);
        }
        let die = self.add(self.dies[origin].tag, parent);
        self.dies[die].position = self.dies[origin].position;
        self.dies[die].reference(at::ABSTRACT_ORIGIN, origin);
        if self.dies[origin].tag == tag::FUNCTION && self.claim(origin) {
            self.dies[origin].unsigned(at::INLINE, WAS_INLINED);
        }
        Ok(die)
    }

    fn function(&mut self, chunk: &Chunk) -> Result<()> {
        let (scopes, variables) = (&chunk.debug.scopes, &chunk.debug.variables);
        // A block needs an entry if it, or a block inside it, declares something.
        let mut declares: Vec<_> =
            scopes.iter().map(|scope| self.numbers.contains_key(&scope.entry)).collect();
        variables.iter().for_each(|variable| declares[variable.scope as usize] = true);
        for (index, scope) in scopes.iter().enumerate().rev() {
            declares[scope.parent as usize] |= declares[index] && scope.call.is_none();
        }
        // The order of the code, unlike that of the scopes, is the same from every front end.
        let mut order: Vec<_> =
            (0..scopes.len()).filter(|&at| scopes[at].labels.is_some()).collect();
        order.sort_by_key(|&index| scopes[index].labels.map(|[start, _]| start));
        // For each scope, the entry that takes its contents, and whether its function is shared.
        let mut holders = vec![(ROOT, self.shared[&scopes[0].entry]); scopes.len()];
        for index in order {
            let scope = &scopes[index];
            let (mut die, mut is_shared) = holders[scope.parent as usize];
            is_shared |= scope.call.is_some();
            if index == 0 || scope.call.is_some() || declares[index] {
                die = self.instance(scope.entry, is_shared, die)?;
                self.cover(die, chunk.id, scope);
            }
            holders[index] = (die, is_shared);
        }
        self.dies[holders[0].0].block(at::FRAME_BASE, places::frame_base);

        for variable in variables.iter().filter(|it| scopes[it.scope as usize].labels.is_some()) {
            let (parent, is_shared) = holders[variable.scope as usize];
            let die = self.instance(variable.entry, is_shared, parent)?;
            if let Some(home) = variable.home {
                home.write(&mut self.dies[die]);
            }
        }
        Ok(())
    }

    /// Says which instructions belong to a scope.
    fn cover(&mut self, die: usize, function: GlobalId, scope: &Extent) {
        let die = &mut self.dies[die];
        if let Some([start, end]) = scope.labels {
            die.address(at::LOW_PC, code_label(function, start));
            die.address(at::HIGH_PC, code_label(function, end));
        }
        if let Some(call) = scope.call {
            die.tag = tag::INLINED_CALL;
            die.unsigned(at::CALL_FILE, u64::from(call.file) + 1);
            die.unsigned(at::CALL_LINE, call.line.into());
            die.unsigned(at::CALL_COLUMN, call.column.into());
        }
    }
}
