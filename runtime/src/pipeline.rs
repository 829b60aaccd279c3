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
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Pass { $($(#[$doc])* $variant),* }

        impl Pass {
            /// In the order in which they run.
            pub const ALL: &[Pass] = &[$(Pass::$variant),*];

            /// As the command line spells it.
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
    /// Lets stack slots share memory.
    ShareSlots "share-slots",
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
    /// Marks the branches that all threads take alike.
    Uniform "uniform",
    /// Turns the IR into machine instructions.
    Select "select",
    /// Gives the two sides of a copy one register.
    Coalesce "coalesce",
    /// Turns the copies that are left into moves.
    Copies "copies",
    /// Removes needless jumps and empty blocks.
    Branches "branches",
    /// Lets blocks fall through.
    Layout "layout",
    /// Guards a few instructions instead of branching around them.
    IfConvert "if-convert",
    /// Returns instead of jumping to a return.
    Returns "returns",
}

impl Pass {
    /// Whether it takes machine code, rather than IR.
    pub fn takes_machine_code(self) -> bool {
        self > Pass::Select
    }

    fn is_optimization(self) -> bool {
        use Pass::*;
        matches!(
            self,
            Promote | ShareSlots | Shorten | Vectorize | Uniform | Branches | IfConvert | Returns
        )
    }
}

/// A function on its way through the passes. One thread reuses the buffers for all its functions.
#[derive(Default)]
pub struct Code {
    pub func: Function,
    pub machine: Machine,
    recent: lower::Recent,
    emitter: select::Emitter,
    printer: Printer,
}

/// Compiles the function that has been read into `code`.
pub fn compile(
    cx: Context<'_>,
    reader: &mut dyn BodyReader,
    code: &mut Code,
    out: &mut print::Chunk,
) -> Result<()> {
    for &pass in Pass::ALL {
        if cx.optimize
            || !pass.is_optimization()
            || pass == Pass::Promote && code.func.has_variables
        {
            code.run(cx, pass, Some(reader))?;
        }
        code.inspect(cx, pass, &mut out.dumps)?;
        if cx.unit.options.stop_after == Some(pass) {
            out.text = code.dump(cx, pass)?.into_bytes();
            return Ok(());
        }
    }
    code.printer.function(cx, &code.func, &code.machine, out)
}

impl Code {
    pub fn run(
        &mut self,
        cx: Context<'_>,
        pass: Pass,
        reader: Option<&mut dyn BodyReader>,
    ) -> Result<()> {
        let Code { func, machine, recent, emitter, .. } = self;
        // A debugger needs each variable's register to hold nothing else.
        let keeps_registers = !cx.optimize || !func.debug.variables.is_empty();
        match pass {
            Pass::Read => ir::check_order(func)?,
            Pass::Link => reader.map_or(Ok(()), |reader| Inliner::new(cx, reader).run(func))?,
            Pass::Prune => optimize::prune(func),
            Pass::Abi => lower::abi(cx, func)?,
            Pass::Promote => optimize::promote_stack_slots(func),
            Pass::ShareSlots => optimize::share_stack_slots(func),
            Pass::Spaces => lower::infer_spaces(cx, func),
            Pass::Shorten => lower::shorten_shared_addresses(cx.unit.module, func),
            Pass::Legalize => lower::legalize(cx, func, recent)?,
            Pass::DeadCode => optimize::remove_dead_code(cx, func),
            Pass::Vectorize => optimize::vectorize(cx, func),
            Pass::Uniform => optimize::mark_uniform_control(cx, func),
            Pass::Select => select::select(cx, func, machine, emitter)?,
            Pass::Coalesce => machine::coalesce(machine, keeps_registers),
            Pass::Copies => machine::sequence_copies(cx, func, machine)?,
            Pass::Branches => machine::fold_branches(machine),
            Pass::Layout => machine::lay_out(machine),
            Pass::IfConvert => machine::if_convert(cx.rules, machine),
            Pass::Returns => machine::return_early(machine),
        }
        Ok(())
    }

    /// Shows the code after a pass if asked to, and verifies it in debug builds.
    #[inline]
    pub fn inspect(&mut self, cx: Context<'_>, pass: Pass, dumps: &mut String) -> Result<()> {
        if cx.unit.options.print_after.contains(&pass) {
            let _ = write!(dumps, "// after {}\n{}", pass.name(), self.dump(cx, pass)?);
        }
        let verdict = match pass {
            _ if !cfg!(debug_assertions) => Ok(()),
            _ if pass < Pass::Select => ir::verify(&self.func),
            _ => machine::verify(cx.rules, &self.machine),
        };
        verdict.map_err(|error| {
            let message = format!("internal error after the pass `{}`: {error}", pass.name());
            Error::new(message).at(error.offset().unwrap_or_default())
        })
    }

    pub fn dump(&mut self, cx: Context<'_>, pass: Pass) -> Result<String> {
        let body = match pass < Pass::Select {
            true => self.func.dump(cx.unit.module, cx.unit.isa),
            false => self.printer.dump(cx, &self.func, &self.machine)?,
        };
        Ok(format!("{} {{\n{body}}}\n", cx.unit.names.of(cx.id).escape_ascii()))
    }
}
