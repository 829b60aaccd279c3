//! A record of the rules that fire.

use ptx_isel_tables::layout::Phase;

use super::{Match, Rules};
use crate::ir::Function;

/// One use of a rule, for [`Options::trace_rules`](crate::Options).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Firing {
    /// Whether the rule improved, expanded or selected the operation.
    pub phase: Phase,
    /// Where the description has the rule, as `file:line`.
    pub rule: String,
    /// The byte offset in the input of the instruction that the operation came from. A linked
    /// library's functions have none.
    pub offset: Option<u32>,
}

impl Rules<'_> {
    /// Notes that a rule is being carried out, at the current origin of `func`.
    #[inline(always)]
    pub fn fire(&self, phase: Phase, found: Match<'_>, func: &Function) {
        if let Some(trace) = &self.trace {
            trace.borrow_mut().push(Firing::new(phase, found, func));
        }
    }
}

impl Firing {
    #[cold]
    fn new(phase: Phase, found: Match<'_>, func: &Function) -> Firing {
        let tables = found.layer.tables;
        let rule = tables.str(tables.get(found.rule).origin).into();
        Firing { phase, rule, offset: Some(func.origin.offset) }
    }
}
