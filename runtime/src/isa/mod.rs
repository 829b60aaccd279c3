//! An instruction set: a stack of tables, tried newest first.

mod intrinsic;

use ptx_isel_tables::layout::Processor;
use ptx_isel_tables::{Tables, Version};

pub use intrinsic::{IntrinsicId, Overload};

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
}
