//! Bounds what a small input can stand for. Bitcode states a constant, a name or a function type
//! once however often it is used, while each use costs time and memory here.

use ptx_isel_runtime::Result;

use crate::limits::{EXPANSION_PER_BYTE, FREE_EXPANSION};

/// How many more elements may be spelt out.
#[derive(Default)]
pub struct Budget(usize);

impl Budget {
    /// For a module or a function of so many bytes.
    pub fn new(bytes: usize) -> Budget {
        Budget(bytes.saturating_mul(EXPANSION_PER_BYTE).saturating_add(FREE_EXPANSION))
    }

    #[inline]
    pub fn spend(&mut self, elements: usize) -> Result<()> {
        ensure!(
            elements <= self.0,
            "bitcode may expand to at most {FREE_EXPANSION} elements, and {EXPANSION_PER_BYTE} \
             more for each of its bytes"
        );
        self.0 -= elements;
        Ok(())
    }

    /// An element takes about as much memory as 32 characters.
    pub fn spend_text(&mut self, length: usize) -> Result<()> {
        self.spend(1 + length / 32)
    }
}
