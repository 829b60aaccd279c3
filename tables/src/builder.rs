//! The contract between the functions that a description generates and the builder that they
//! call. Neither's crate depends on the other's.

use crate::layout::Intrinsic;
use crate::{List, Ref, Str};

record! {
    /// The intrinsics of one declaration, behind one Rust function.
    pub struct Function {
        name: Str,
        params: List<Str>,
        /// The parameters whose values choose among the variants.
        selectors: List<u32>,
        /// The parameter whose type the results have, or [`NONE`].
        like: u32,
        variants: List<Variant>,
    }
}

record! {
    /// One way to call a [`Function`]. A parameter that is neither fixed nor passed is left out.
    pub struct Variant {
        intrinsic: Ref<Intrinsic>,
        /// For each selector, the value that it must have, or [`NONE`].
        fixed: List<u32>,
        /// In the intrinsic's order.
        passed: List<Passed>,
        /// How many of the intrinsic's results go to each of the function's.
        results: List<u32>,
    }
}

record! {
    /// A parameter that becomes some of the intrinsic's arguments.
    pub struct Passed {
        param: u32,
        count: u32,
    }
}

/// In place of a parameter or a value, the lack of one.
pub const NONE: u32 = u32::MAX;

/// What the functions that `.isa` files generate take first. It is always a `&Builder`.
pub trait Emit: Sized {
    /// The builder's `Operand`: a value, a number or `None`.
    type Operand;
    /// The builder's `Value`.
    type Value: Copy;
    /// The builder's `Type`.
    type Type;

    /// Emits a call of the function with the given number in some tables.
    #[doc(hidden)]
    #[track_caller]
    fn emit(
        self,
        tables: &'static [u8],
        function: usize,
        args: &[Argument<'_, Self>],
    ) -> Results<Self::Value>;
}

pub enum Argument<'a, B: Emit> {
    /// A modifier's row, a truth value or a number.
    Choice(Option<u32>),
    Operand(B::Operand),
    List(&'a [B::Value]),
    /// The type of the results that the description leaves open.
    Type(B::Type),
}

/// The results of a call, to be taken in order.
pub struct Results<V> {
    groups: std::vec::IntoIter<Vec<V>>,
    /// Stands in for a result that a failed call lacks.
    failed: V,
}

impl<V: Copy> Results<V> {
    pub fn new(groups: Vec<Vec<V>>, failed: V) -> Results<V> {
        Results { groups: groups.into_iter(), failed }
    }

    pub fn one(&mut self) -> V {
        self.optional().unwrap_or(self.failed)
    }

    pub fn optional(&mut self) -> Option<V> {
        self.list().pop()
    }

    pub fn list(&mut self) -> Vec<V> {
        self.groups.next().unwrap_or_default()
    }
}
