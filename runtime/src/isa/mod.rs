//! An instruction set: a stack of tables, tried newest first.

mod explain;
mod forms;
mod intrinsic;
mod matcher;
mod shape;
mod trace;
mod why_not;

use ptx_isel_tables::layout::Processor;
use ptx_isel_tables::{Sm, Tables, Target, Version};

pub use intrinsic::{IntrinsicId, Overload, as_written};
pub(crate) use matcher::{FormId, Layer, Learnt, Match, Rules, Subject};
pub(crate) use shape::Recalled;
pub(crate) use trace::Tracer;
pub use trace::{Explanation, Firing, Trace};
pub use why_not::Verdict;

use crate::{Error, ErrorKind, Options, Result};

#[derive(Clone, Debug)]
pub struct InstructionSet<'a> {
    /// Oldest first.
    layers: Vec<Tables<'a>>,
}

impl<'a> InstructionSet<'a> {
    pub fn new(base: Tables<'a>) -> Self {
        InstructionSet { layers: vec![base] }
    }

    /// Adds a layer, whose rules are tried before all others.
    #[must_use]
    pub fn with(mut self, extension: Tables<'a>) -> Self {
        self.layers.push(extension);
        self
    }

    /// Every processor that some layer declares, in order.
    pub fn processors(&self) -> Vec<Processor> {
        let declared = self.layers.iter().rev().flat_map(|t| t.iter(t.header().processors));
        let mut processors: Vec<_> = declared.collect();
        processors.sort_by_key(|processor| processor.sm);
        processors.dedup_by_key(|processor| processor.sm);
        processors
    }

    /// Every PTX version that some layer declares, in order.
    pub fn versions(&self) -> Vec<Version> {
        let declared = self.layers.iter().flat_map(|t| t.iter(t.header().versions));
        let mut versions: Vec<_> = declared.collect();
        versions.sort();
        versions.dedup();
        versions
    }

    /// The target that some options ask for, at the lowest version if they name none.
    pub(crate) fn target(&self, sm: Sm, options: &Options) -> Result<Target> {
        let refuse = |message: String| Error::new(message).of_kind(ErrorKind::Target);
        let mut processors = self.layers.iter().rev().flat_map(|t| t.iter(t.header().processors));
        let Some(Processor { since, .. }) = processors.find(|processor| processor.sm == sm) else {
            return Err(refuse(format!("unknown processor `{sm}`")));
        };
        let ptx = options.ptx.unwrap_or(since);
        if !self.layers.iter().any(|t| t.iter(t.header().versions).any(|known| known == ptx)) {
            return Err(refuse(format!("unknown PTX version {ptx}")));
        }
        if ptx < since {
            return Err(refuse(format!("PTX {ptx} does not know {sm}"))
                .with_help(format!("pass -mattr=+ptx{} or later, or no version at all", since.0)));
        }
        Ok(Target { sm, ptx, modes: options.modes })
    }
}
