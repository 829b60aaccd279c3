//! What a caller can choose.

use ptx_isel_tables::{Modes, Version};

use crate::Pass;

/// How to compile. Start from [`Options::default`], which optimises, on one thread.
#[derive(Clone, Debug)]
pub struct Options {
    /// The PTX version. Without one, the lowest that the processor and the module allow.
    pub ptx: Option<Version>,
    /// Off is as `llc -O0`.
    pub optimize: bool,
    /// The floating-point modes. A function's own attributes override the flushing of subnormals.
    pub modes: Modes,
    /// Takes every `atomicrmw` to be relaxed and of device scope, as llc 22 does.
    pub relaxed_atomicrmw: bool,
    /// Aligns the `byval` parameters of device functions to at least 4 bytes.
    pub min_byval_align: bool,
    /// The most threads to use; 0 for as many as the machine has. The output does not depend on it.
    pub threads: usize,
    /// The passes after which each function is written to the dumps of the output.
    pub print_after: Vec<Pass>,
    /// Gives each function as it is after this pass, instead of PTX.
    pub stop_after: Option<Pass>,
    /// If there are any, the input is machine code, and only these passes run on it.
    pub run_passes: Vec<Pass>,
    /// Records each rule that fires in the trace of the output.
    pub trace_rules: bool,
    /// Records where each instruction of the PTX came from.
    pub explain: bool,
    /// Records why some rules do or do not fire: the one at `file:line`, or those that give the
    /// instruction of this name.
    pub why_not: Option<String>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            ptx: None,
            optimize: true,
            modes: Modes::default(),
            relaxed_atomicrmw: false,
            min_byval_align: false,
            threads: 1,
            print_after: Vec::new(),
            stop_after: None,
            run_passes: Vec::new(),
            trace_rules: false,
            explain: false,
            why_not: None,
        }
    }
}
