//! Runs chosen passes on machine code that was printed, or written by hand.

use ptx_isel_tables::Sm;

use crate::context::{Context, Unit};
use crate::ir::FunctionDecl;
use crate::isa::Rules;
use crate::pipeline::Code;
use crate::print::Names;
use crate::{Error, InstructionSet, Options, Output, Pass, Result, machine};

/// Gives the machine code after [`Options::run_passes`], in the format that it reads.
pub fn replay(input: &[u8], isa: &InstructionSet<'_>, sm: Sm, options: &Options) -> Result<Output> {
    if let Some(pass) = options.run_passes.iter().find(|pass| !pass.takes_machine_code()) {
        return Err(Error::new(format!("the pass `{}` does not take machine code", pass.name())));
    }
    let text = str::from_utf8(input)
        .map_err(|error| Error::new("this is not UTF-8").at(error.valid_up_to() as u32))?;
    let target = isa.target(sm, options)?;
    let rules = &Rules::new(isa, target);
    let (module, functions) = machine::read(rules, text)?;
    let (module, names, decl) = (&module, &Names::new(&module), &FunctionDecl::default());
    let unit = &Unit {
        module,
        isa,
        options,
        target,
        names,
        variables: &[],
        has_libraries: false,
        has_handles: false,
    };
    let (mut output, mut code) = (Output::default(), Code::default());
    for (id, machine) in functions {
        machine::verify(rules, &machine)?;
        code.machine = machine;
        let cx = Context { unit, id, decl, rules, optimize: options.optimize };
        for &pass in &options.run_passes {
            code.run(cx, pass, None)?;
            code.inspect(cx, pass, &mut output.dumps)?;
        }
        output.ptx.push(code.dump(cx, Pass::Select)?.into_bytes());
    }
    Ok(output)
}
