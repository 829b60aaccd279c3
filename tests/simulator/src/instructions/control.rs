//! Branches, calls and returns.

use crate::Result;
use crate::memory::Space;
use crate::program::{Function, Operand, Variable};
use crate::step::Step;
use crate::thread::{State, Thread};
use crate::types::Type;

fn jump(step: &mut Step, target: &Operand) -> Result<()> {
    let &Operand::Label(next) = target else { return Err(format!("{target:?} is not a label")) };
    step.thread.frame_mut().next = next;
    Ok(())
}

pub fn branch(step: &mut Step) -> Result<()> {
    jump(step, step.operand(0)?)
}

pub fn branch_indexed(step: &mut Step) -> Result<()> {
    let index = step.input(0, Type::U32)? as usize;
    jump(step, step.operand(1)?.members().get(index).ok_or("the index is past the table's end")?)
}

pub fn exit(step: &mut Step) -> Result<()> {
    step.thread.state = State::Exited;
    Ok(())
}

pub fn call(step: &mut Step) -> Result<()> {
    let (results, rest) = match &step.inst.operands[..] {
        [Operand::List(results), rest @ ..] => (&results[..], rest),
        rest => (&[][..], rest),
    };
    let address = step.read(rest.first().ok_or("the callee is missing")?, Type::untyped(64))?;
    let index = step.program.function_at(address as u64).ok_or("the callee is not a function")?;
    let index = step.program.functions[index].alias_of.unwrap_or(index);
    let callee = &step.program.functions[index];
    if callee.is_kernel {
        return Err(format!("`{}` is a kernel", callee.name));
    }
    let arguments = rest.get(1).map_or(&[][..], Operand::members);
    let sources = passed(step, arguments, &callee.slots[callee.parameters.clone()])?;
    let destinations = passed(step, results, &callee.slots[callee.results.clone()])?;
    step.thread.enter(step.program, index, destinations)?;
    for (source, slot) in sources.into_iter().zip(callee.parameters.clone()) {
        let destination = step.thread.frame().slots[slot];
        copy(step.thread, destination, source, &callee.slots[slot])?;
    }
    Ok(())
}

/// The addresses of a call's `.param` variables, which must be laid out as the callee's are.
fn passed(step: &Step, operands: &[Operand], declared: &[Variable]) -> Result<Vec<u64>> {
    if operands.len() != declared.len() {
        return Err(format!("{} values are passed for {}", operands.len(), declared.len()));
    }
    let address = |(operand, declared): (&Operand, &Variable)| match *operand {
        Operand::Slot(slot) if step.function.slots[slot].space == Space::Param => {
            match step.function.slots[slot].layout {
                layout if layout == declared.layout => Ok(step.thread.frame().slots[slot]),
                layout => Err(format!("{layout:?} is passed for {:?}", declared.layout)),
            }
        }
        _ => Err("only `.param` variables can be passed".into()),
    };
    operands.iter().zip(declared).map(address).collect()
}

fn copy(thread: &mut Thread, destination: u64, source: u64, slot: &Variable) -> Result<()> {
    let bytes = thread.stack.bytes(source, slot.layout.size)?.to_vec();
    thread.stack.bytes(destination, bytes.len())?.copy_from_slice(&bytes);
    Ok(())
}

/// Returns from `function`.
pub fn leave(function: &Function, thread: &mut Thread) -> Result<()> {
    let frame = thread.frames.pop().expect("a running thread is in a function");
    for (slot, destination) in function.results.clone().zip(frame.destinations) {
        copy(thread, destination, frame.slots[slot], &function.slots[slot])?;
    }
    thread.stack.release(frame.stack_top);
    thread.carry = None;
    if thread.frames.is_empty() {
        thread.state = State::Exited;
    }
    Ok(())
}
