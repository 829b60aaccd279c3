//! `; run:` lines: calls to make on a device, with the values that they must give. See docs/testing.md.
//!
//! The types are read without the compiler, so its calling convention is checked too.

mod cursor;
mod signature;
mod value;

use std::collections::HashMap;

use ptx_device::{Caller, Device, Grid, Machine, Result};

use self::cursor::Cursor;
pub use self::signature::Scalar;
use self::signature::{Shape, Signature};
use self::value::Values;

/// Each run line of a file, and its number.
pub fn find(source: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(source.lines())
        .filter_map(|(number, line)| Some((number, line.strip_prefix("; run:")?.trim())))
}

/// A module, with a kernel to call each device function that its run lines name.
pub struct Runnable<'a> {
    source: &'a str,
    pub ptx: String,
    callers: HashMap<&'a str, Caller>,
    variables: Vec<&'a str>,
}

impl<'a> Runnable<'a> {
    pub fn new(source: &'a str, ptx: &'a str) -> Result<Runnable<'a>> {
        let declarations = ptx_simulator::Device::load(ptx)?;
        let variables = declarations.variables().into_iter().map(|(name, _)| name).collect();
        let (mut ptx, mut callers) = (ptx.to_owned(), HashMap::new());
        for name in find(source).map(|(_, line)| Cursor::new(line).word()) {
            let signature = declarations.signature(name)?;
            if !signature.is_kernel && !callers.contains_key(name) {
                ptx += &callers.entry(name).or_insert(Caller::new(signature)).ptx();
            }
        }
        Ok(Runnable { source, ptx, callers, variables })
    }

    fn failures(&self, machine: &Machine) -> Result<Vec<String>> {
        let device = &mut *machine.load(&self.ptx)?;
        link_startup_arrays(device, &self.variables)?;
        let failure = |(number, line)| {
            let error = run(device, self, Cursor::new(line)).err()?;
            Some(format!("line {number}: {line}\n    {error}"))
        };
        Ok(find(self.source).filter_map(failure).collect())
    }
}

/// Runs the lines of `source` in order on one device, and describes each that fails.
pub fn check(machine: &Machine, source: &str, ptx: &str) -> Vec<String> {
    let failures = Runnable::new(source, ptx).and_then(|module| module.failures(machine));
    failures.unwrap_or_else(|error| vec![format!("the PTX cannot be loaded: {error}")])
}

/// A buffer, and what it must hold afterwards.
struct Buffer {
    address: u64,
    expected: Values,
}

fn run(device: &mut dyn Device, module: &Runnable, mut line: Cursor) -> Result<()> {
    let (source, name) = (module.source, line.word());
    let (signature, caller) = (Signature::find(source, name)?, module.callers.get(name));
    let grid = if line.eat("<<<") { grid(&mut line)? } else { Grid::linear(1, 1) };
    let (mut arguments, mut buffers) = (Vec::new(), Vec::new());
    line.expect("(")?;
    for (index, parameter) in signature.parameters.iter().enumerate() {
        line.expect(if index == 0 { "" } else { "," })?;
        arguments.push(if line.eat("&") {
            let buffer = buffer(device, source, &mut line)?;
            let address = buffer.address.to_le_bytes().to_vec();
            buffers.push((index, buffer));
            address
        } else {
            Values::parse(&mut line, parameter)?.passed(parameter, caller.is_none()).bytes()
        });
    }
    line.expect(")")?;
    let expected = signature.result.map(|shape| {
        line.expect("==")?;
        Ok::<_, String>(Values::parse(&mut line, &shape)?.passed(&shape, false))
    });
    let expected = expected.transpose()?.unwrap_or_default();
    line.expect_end()?;

    match caller {
        None => device.launch(name, grid, &arguments)?,
        Some(caller) => expected.check(&caller.call(device, &arguments)?)?,
    }
    buffers.iter().try_for_each(|(index, Buffer { address, expected })| {
        let outcome = expected.check(&device.read(*address, expected.size)?);
        outcome.map_err(|error| format!("argument {}: {error}", index + 1))
    })
}

fn grid(line: &mut Cursor) -> Result<Grid> {
    let blocks = line.count()?;
    line.expect(",")?;
    let grid = Grid::linear(blocks, line.count()?);
    line.expect(">>>").map(|()| grid)
}

fn buffer(device: &mut dyn Device, source: &str, line: &mut Cursor) -> Result<Buffer> {
    let element = Shape::parse(line, source)?;
    let before = Values::parse_array(line, &element)?;
    let address = device.allocate(&before.bytes(), element.align as u64)?;
    let size = before.size;
    let expected = if line.eat("->") { Values::parse_array(line, &element)? } else { before };
    match expected.size == size {
        true => Ok(Buffer { address, expected }),
        false => Err("the buffer has another length after `->`".into()),
    }
}

/// Does what the loader of an offloading runtime does for `nvptx$device$init` and `fini`: gathers
/// the entries into arrays, by the priority that ends their names.
fn link_startup_arrays(device: &mut dyn Device, variables: &[&str]) -> Result<()> {
    for kind in ["init", "fini"] {
        let named = |suffix| {
            let prefix = format!("__{kind}_array_{suffix}");
            variables.iter().filter(move |name| name.starts_with(&prefix))
        };
        let mut entries: Vec<_> = named("object_").collect();
        entries.sort_by_key(|name| name.rsplit('_').next()?.parse::<u32>().ok());
        let mut array = Vec::new();
        for entry in entries {
            array.extend(device.read_variable(entry, 8)?);
        }
        let start = device.allocate(&array, 8)?;
        let addresses = [start, start + array.len() as u64];
        for (bound, address) in named("start").chain(named("end")).zip(addresses) {
            device.write_variable(bound, &address.to_le_bytes())?;
        }
    }
    Ok(())
}
