//! Debug information: where code came from, and where the program's variables are.
//!
//! A function holds only what depends on its code. Names and types are [`Entry`]s, which the front
//! end gives through [`Bodies::describe`](super::Bodies::describe) once something refers to them.

mod entry;

use ptx_isel_tables::{Op, Space, Type};

pub use entry::{Entry, EntryId, Field, at, tag};

use super::{Function, GlobalId, Location, Symbol, Value};

/// How much is described. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    #[default]
    None,
    /// Only `.file` and `.loc`.
    Lines,
    /// DWARF for functions, blocks, variables and types.
    Full,
}

#[derive(Clone, Debug, Default)]
pub struct ModuleInfo {
    /// The highest of any function's.
    pub detail: Detail,
    /// The compile unit, which everything else is nested in.
    pub unit: Option<EntryId>,
    /// What is described even if no code refers to it.
    pub roots: Vec<EntryId>,
    pub variables: Vec<(EntryId, GlobalPlace)>,
}

#[derive(Clone, Copy, Debug)]
pub enum GlobalPlace {
    Variable(GlobalId),
    Constant(i64),
}

#[derive(Clone, Debug, Default)]
pub struct FunctionInfo {
    pub detail: Detail,
    /// The function's own comes first, and each comes after its parent.
    pub scopes: Vec<Scope>,
    pub variables: Vec<SourceVariable>,
}

/// A function or a block of the source. Each inlined copy is a scope of its own.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub entry: EntryId,
    pub parent: u32,
    /// How many scopes are around it.
    pub depth: u32,
    /// The scope of the function that it is part of, which may be itself.
    pub function: u32,
    /// For an inlined function, the call, as in [`Origin::location`](super::Origin); else 0.
    pub call: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct SourceVariable {
    pub entry: EntryId,
    pub scope: u32,
    pub place: Place,
}

/// Where a variable is for its whole life. Naming a value here does not keep it alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Unknown,
    Memory {
        base: Value,
        space: Space,
        offset: i64,
    },
    /// With the type that the value had at first, as passes may replace it by a wider one.
    Value(Value, Type),
}

impl FunctionInfo {
    pub(super) fn clear(&mut self) {
        self.detail = Detail::None;
        self.scopes.clear();
        self.variables.clear();
    }
}

impl Function {
    /// What an [`Origin::location`](super::Origin) stands for.
    #[inline]
    pub fn place(&self, location: u32) -> Option<Location> {
        self.locations.get((location as usize).wrapping_sub(1)).copied()
    }

    /// The indices in [`Function::locals`] of what holds variables that a debugger can show. A
    /// pass that removes every use of one makes its variable read as optimised out, but one that
    /// removes only some stores would make the debugger show stale values.
    pub fn described_locals(&self) -> impl Iterator<Item = u32> {
        self.debug.variables.iter().filter_map(|variable| match self.traced(variable.place) {
            Place::Memory { base, .. } if let Some(Symbol::Local(index)) = self[base].symbol() => {
                Some(index)
            }
            _ => None,
        })
    }

    /// Restates each address in terms of what it was computed from, before passes fold the steps.
    pub(crate) fn trace_variables(&mut self) {
        for index in 0..self.debug.variables.len() {
            self.debug.variables[index].place = self.traced(self.debug.variables[index].place);
        }
    }

    fn traced(&self, place: Place) -> Place {
        const MAX_STEPS: usize = 8;
        let Place::Memory { mut base, mut space, mut offset } = place else { return place };
        for _ in 0..MAX_STEPS {
            base = self.resolve(base);
            match self[base].op {
                Op::ToGeneric => space = self[base].attrs.space(),
                Op::FromGeneric => space = Space::Generic,
                Op::PtrAdd if let Some(step) = self.signed(self.resolve(self.arg(base, 1))) => {
                    offset = offset.wrapping_add(step)
                }
                _ => break,
            }
            base = self.arg(base, 0);
        }
        Place::Memory { base: self.resolve(base), space, offset }
    }
}
