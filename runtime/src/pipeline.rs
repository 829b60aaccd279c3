//! The passes that a function goes through, in order.

use std::fmt::Write;

use crate::context::Context;
use crate::ir::{self, BodyReader, Function};
use crate::link::Inliner;
use crate::machine::{self, Machine};
use crate::print::{self, Printer};
use crate::{Error, Result, lower, optimize, select};

macro_rules! passes {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        /// A step of the pipeline.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Pass { $($(#[$doc])* $variant),* }

        impl Pass {
            /// In the order in which they run.
            pub const ALL: &[Pass] = &[$(Pass::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Pass::$variant => $name),* }
            }
        }
    };
}

passes! {
    /// Reads the body and sorts its blocks.
    Read "read",
    /// Inlines the functions of linked libraries.
    Link "link",
    /// Drops the branches that constants rule out.
    Prune "prune",
    /// Turns parameters, results and calls into accesses to `.param` variables.
    Abi "abi",
    /// Moves stack slots to registers.
    Promote "promote",
    /// Finds the state spaces that generic addresses point into.
    Spaces "spaces",
    /// Computes shared-memory addresses in 32 bits.
    Shorten "shorten",
    /// Leaves only operations that some pattern can select, and applies `combine` rules.
    Legalize "legalize",
    /// Removes what nothing uses.
    DeadCode "dead-code",
    /// Merges neighbouring loads and stores.
    Vectorize "vectorize",
    /// Turns the IR into machine instructions.
    Select "select",
    /// Turns the arguments of jumps into moves.
    Copies "copies",
    /// Removes the jumps to the next block.
    Layout "layout",
}

/// The buffers that one thread reuses from function to function.
#[derive(Default)]
pub struct Scratch {
    pub func: Function,
    machine: Machine,
    printer: Printer,
}

/// Compiles the function that has been read into `scratch`.
pub fn compile(
    cx: Context<'_>,
    reader: &mut dyn BodyReader,
    scratch: &mut Scratch,
    out: &mut print::Chunk,
) -> Result<()> {
    let Scratch { func, machine, printer } = scratch;
    let mut after = Checkpoints { cx, dumps: &mut out.dumps };

    func.sort_blocks();
    ir::verify_dominance(func)?;
    after.ir(Pass::Read, func)?;
    Inliner::new(cx, reader).run(func)?;
    after.ir(Pass::Link, func)?;
    optimize::prune(func);
    after.ir(Pass::Prune, func)?;
    let read_only = lower::abi(cx, func)?;
    func.trace_variables();
    after.ir(Pass::Abi, func)?;
    if cx.optimize {
        optimize::promote_stack_slots(func);
    }
    after.ir(Pass::Promote, func)?;
    lower::infer_spaces(cx, func, &read_only);
    after.ir(Pass::Spaces, func)?;
    if cx.optimize {
        lower::shorten_shared_addresses(func);
    }
    after.ir(Pass::Shorten, func)?;
    lower::legalize(cx, func)?;
    optimize::prune(func);
    after.ir(Pass::Legalize, func)?;
    optimize::remove_dead_code(cx, func);
    after.ir(Pass::DeadCode, func)?;
    if cx.optimize {
        optimize::vectorize(cx, func);
    }
    after.ir(Pass::Vectorize, func)?;
    select::select(cx, func, machine)?;
    after.machine(Pass::Select, func, machine)?;
    machine::protect_loop_params(func, machine);
    // A debugger needs each variable's register to hold nothing else.
    if cx.optimize && func.debug.variables.is_empty() {
        machine::coalesce(machine);
    }
    // Not an optimisation: an accumulator in flight must not be moved.
    machine::coalesce_updates(func, machine);
    machine::sequence_copies(cx, func, machine)?;
    after.machine(Pass::Copies, func, machine)?;
    machine::lay_out(cx, machine);
    after.machine(Pass::Layout, func, machine)?;
    printer.function(cx, func, machine, out)
}

/// Shows the code after a pass if asked to, and verifies it in debug builds.
struct Checkpoints<'a> {
    cx: Context<'a>,
    dumps: &'a mut String,
}

impl Checkpoints<'_> {
    fn ir(&mut self, pass: Pass, func: &Function) -> Result<()> {
        let unit = self.cx.unit;
        self.show(pass, || Ok(func.dump(unit.module, unit.isa)))?;
        if cfg!(debug_assertions)
            && let Err(error) = ir::verify(func)
        {
            let message = format!("internal error after the pass `{}`: {error}", pass.name());
            return Err(Error::new(message).at(error.offset().unwrap_or_default()));
        }
        Ok(())
    }

    fn machine(&mut self, pass: Pass, func: &Function, machine: &Machine) -> Result<()> {
        let cx = self.cx;
        self.show(pass, || Printer::default().dump(cx, func, machine))
    }

    fn show(&mut self, pass: Pass, text: impl FnOnce() -> Result<String>) -> Result<()> {
        if self.cx.unit.options.print_after.contains(&pass) {
            let name = self.cx.unit.names.of(self.cx.id).escape_ascii();
            let _ = write!(self.dumps, "// {name} after {}\n{}", pass.name(), text()?);
        }
        Ok(())
    }
}
