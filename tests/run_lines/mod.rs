//! `; run:` lines: calls to simulate, with the values that they must give. See docs/testing.md.
//!
//! The types are read without the compiler, so its calling convention is checked too.

mod cursor;
mod signature;
mod value;

use ptx_simulator::{Device, Grid, Result};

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

/// Runs the lines of `source` in order on one device, and describes each that fails.
pub fn check(source: &str, ptx: &str) -> Vec<String> {
    let mut device = match Device::load(ptx).and_then(link_startup_arrays) {
        Ok(device) => device,
        Err(error) => return vec![format!("the PTX cannot be loaded: {error}")],
    };
    let failure = |(number, line)| {
        let error = run(&mut device, source, Cursor::new(line)).err()?;
        Some(format!("line {number}: {line}\n    {error}"))
    };
    find(source).filter_map(failure).collect()
}

/// A buffer, and what it must hold afterwards.
struct Buffer {
    address: u64,
    expected: Values,
}

fn run(device: &mut Device, source: &str, mut line: Cursor) -> Result<()> {
    let name = line.word();
    let (signature, is_kernel) = (Signature::find(source, name)?, device.is_kernel(name)?);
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
            Values::parse(&mut line, parameter)?.passed(parameter, is_kernel).bytes()
        });
    }
    line.expect(")")?;
    let expected = signature.result.map(|shape| {
        line.expect("==")?;
        Ok::<_, String>(Values::parse(&mut line, &shape)?.passed(&shape, false))
    });
    let expected = expected.transpose()?.unwrap_or_default();
    line.expect_end()?;

    match is_kernel {
        true => device.launch(name, grid, &arguments)?,
        false => expected.check(&device.call(name, &arguments)?)?,
    }
    buffers.iter().try_for_each(|(index, Buffer { address, expected })| {
        let outcome = expected.check(device.bytes(*address, expected.size)?);
        outcome.map_err(|error| format!("argument {}: {error}", index + 1))
    })
}

fn grid(line: &mut Cursor) -> Result<Grid> {
    let blocks = line.count()?;
    line.expect(",")?;
    let grid = Grid::linear(blocks, line.count()?);
    line.expect(">>>").map(|()| grid)
}

fn buffer(device: &mut Device, source: &str, line: &mut Cursor) -> Result<Buffer> {
    let element = Shape::parse(line, source)?;
    let before = Values::parse_array(line, &element)?;
    let address = device.allocate(before.bytes(), element.align as u64)?;
    let size = before.size;
    let expected = if line.eat("->") { Values::parse_array(line, &element)? } else { before };
    match expected.size == size {
        true => Ok(Buffer { address, expected }),
        false => Err("the buffer has another length after `->`".into()),
    }
}

/// Does what the loader of an offloading runtime does for `nvptx$device$init` and `fini`: gathers
/// the entries into arrays, by the priority that ends their names.
fn link_startup_arrays(mut device: Device) -> Result<Device> {
    let variables = device.variables();
    for kind in ["init", "fini"] {
        let named = |suffix| {
            let prefix = format!("__{kind}_array_{suffix}");
            variables.iter().filter(move |(name, _)| name.starts_with(&prefix))
        };
        let mut entries: Vec<_> = named("object_").collect();
        entries.sort_by_key(|(name, _)| name.rsplit('_').next()?.parse::<u32>().ok());
        let mut array = Vec::new();
        for &(_, entry) in entries {
            array.extend_from_slice(device.bytes(entry, 8)?);
        }
        let (size, start) = (array.len() as u64, device.allocate(array, 8)?);
        for (&(_, bound), address) in named("start").chain(named("end")).zip([start, start + size])
        {
            device.bytes(bound, 8)?.copy_from_slice(&address.to_le_bytes());
        }
    }
    Ok(device)
}
