//! Loads, stores, atomic updates, addresses and the stack.

use rustc_apfloat::{Float, Round};

use crate::Result;
use crate::float::{Format, to_odd};
use crate::memory::{Layout, Space, from_bytes, junk};
use crate::program::Operand;
use crate::step::Step;
use crate::types::Type;

/// The members of the operand that holds the data, one for each element of the access.
fn elements<'s, 'a>(step: &Step<'s, 'a>, index: usize) -> Result<&'s [Operand<'a>]> {
    let members = step.operand(index)?.members();
    match (step.find(&["v2", "v4", "v8"]), members.len()) {
        (None, 1) | (Some("v2"), 2) | (Some("v4"), 4) | (Some("v8"), 8) => Ok(members),
        _ => Err("the vector has the wrong length".into()),
    }
}

pub fn load(step: &mut Step) -> Result<()> {
    let (ty, destinations) = (step.ty()?, elements(step, 0)?);
    let bytes = step.access(1, ty.bytes() * destinations.len())?.1.to_vec();
    let mut parts = destinations.iter().zip(bytes.chunks(ty.bytes()));
    parts.try_for_each(|(destination, bytes)| step.write(destination, ty, from_bytes(bytes)))
}

pub fn store(step: &mut Step) -> Result<()> {
    let (ty, mut bytes) = (step.ty()?, Vec::new());
    for source in elements(step, 1)? {
        bytes.extend(&step.read(source, ty)?.to_le_bytes()[..ty.bytes()]);
    }
    match step.access(0, bytes.len())? {
        (space @ (Space::Const | Space::Param), _) => Err(format!("{space:?} memory is read-only")),
        (_, memory) => {
            memory.copy_from_slice(&bytes);
            Ok(())
        }
    }
}

/// The integer operations that atomic updates and reductions share.
pub fn combine(operation: &str, ty: Type, a: u128, b: u128) -> u128 {
    match operation {
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "min" => ty.extend(a).min(ty.extend(b)) as u128,
        "max" => ty.extend(a).max(ty.extend(b)) as u128,
        _ => a + b,
    }
}

/// `atom`, and `red`, which has no destination.
pub fn update(step: &mut Step) -> Result<()> {
    let operation =
        step.choice(&["and", "or", "xor", "cas", "exch", "add", "inc", "dec", "min", "max"])?;
    let (ty, first) = (step.ty()?, usize::from(step.inst.opcode == "atom"));
    let b = step.input(first + 1, ty)?;
    let replacement = if operation == "cas" { step.input(first + 2, ty)? } else { b };
    let (space, memory) = step.access(first, ty.bytes())?;
    if !matches!(space, Space::Global | Space::Shared) {
        return Err(format!("an atomic update of {space:?} memory is undefined"));
    }
    let old = from_bytes(memory);
    let new = match (operation, ty.format()) {
        ("add", Some(format)) => {
            let flushes = format == Format::Single && space == Space::Global;
            let flush = |bits| if flushes { format.flush(bits) } else { bits };
            ty.map([old, b], |inputs| {
                let ([a, b], round) = (inputs.map(|bits| format.decode(flush(bits))), NEAREST);
                flush(format.encode(to_odd(round, |round| a.add_r(b, round)), round))
            })
        }
        (_, Some(_)) => return Err(format!("`{operation}` does not apply to floats")),
        ("cas", _) if old != b => old,
        ("cas" | "exch", _) => replacement,
        ("inc", _) if old >= b => 0,
        ("inc", _) => old + 1,
        ("dec", _) if old == 0 || old > b => b,
        ("dec", _) => old - 1,
        _ => combine(operation, ty, old, b),
    };
    memory.copy_from_slice(&new.to_le_bytes()[..ty.bytes()]);
    if first == 1 { step.output(ty, old) } else { Ok(()) }
}

const NEAREST: Round = Round::NearestTiesToEven;

/// An address that is not in the space gives junk, since it may never be used.
pub fn convert_address(step: &mut Step) -> Result<()> {
    let (space, to_space) = (step.space().ok_or("the space is missing")?, step.has("to"));
    step.lanewise(|[address]| {
        let address = address as u64;
        let generic = if to_space { address } else { address.wrapping_add(space.window()) };
        match Space::of_generic(generic) {
            found if found != space => junk(address),
            _ if to_space => (generic - space.window()).into(),
            _ => generic.into(),
        }
    })
}

pub fn is_in_space(step: &mut Step) -> Result<()> {
    let [address] = step.inputs([Type::untyped(64)])?;
    let (found, named) = (Space::of_generic(address as u64), step.space());
    // The window of a kernel's parameters lies within the global one.
    let is_within = found == Space::Param && named == Some(Space::Global);
    step.output(Type::PRED, (named == Some(found) || is_within).into())
}

pub fn allocate(step: &mut Step) -> Result<()> {
    let ty = step.ty()?;
    let align = if step.inst.operands.len() > 2 { step.input(2, ty)? as u64 } else { 8 };
    let address =
        step.thread.stack.place_junk(Layout { size: step.input(1, ty)? as usize, align })?;
    step.output(ty, address.into())
}

pub fn restore_stack(step: &mut Step) -> Result<()> {
    let top = step.input(0, step.ty()?)? as u64;
    if !(step.thread.frame().stack_top..=step.thread.stack.top).contains(&top) {
        return Err("the address did not come from `stacksave` in this call".into());
    }
    step.thread.stack.release(top);
    Ok(())
}
