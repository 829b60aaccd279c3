//! Puts a module together. PTX wants every name declared before it is used.

use super::text::put;
use super::variable::variable;
use super::{Chunk, debug, header};
use crate::context::Unit;
use crate::ir::{Bodies, Driver, GlobalId, GlobalKind, Linkage, Module};
use crate::{Error, Output, Result};

pub fn module(
    unit: &Unit<'_>,
    bodies: &dyn Bodies,
    chunks: Vec<Chunk>,
    is_needed: &[bool],
) -> Result<Output> {
    let (module, target) = (unit.module, unit.target);
    let mode = if module.driver == Driver::OpenCl { ", texmode_independent" } else { "" };
    let debug = if debug::has_dwarf(module) { ", debug" } else { "" };
    let mut head = format!(
        ".version {}\n.target {}{mode}{debug}\n.address_size 64\n\n",
        target.ptx, target.sm
    )
    .into_bytes();
    let mut tail = Vec::new();
    if !module.inline_asm.is_empty() {
        put!(&mut head, &module.inline_asm[..], "\n");
    }
    let needs_declaration = used_before_definition(module, &chunks);
    for id in module.ids().filter(|id| is_needed[id.index()]) {
        let declare = |head: &mut Vec<u8>, function| match module.function(function) {
            Some(decl) => header::head(unit, id, decl, head).map(|()| put!(head, ";\n")),
            None => Ok(()),
        };
        let result = match module.global(id).kind {
            GlobalKind::Function(_) if needs_declaration[id.index()] => declare(&mut head, id),
            GlobalKind::Alias(target) => {
                put!(&mut tail, ".alias ", unit.names.of(id), ", ", unit.names.of(target), ";\n");
                unit.require("an alias", 63, 30).and_then(|()| declare(&mut head, target))
            }
            _ => Ok(()),
        };
        result.map_err(|error| error.at(module.global(id).offset))?;
    }
    variables(unit, is_needed, &mut head)?;
    debug::tail(unit, bodies, &chunks, &mut tail)?;

    let dumps = chunks.iter().map(|chunk| chunk.dumps.as_str()).collect();
    let ptx = [head]
        .into_iter()
        .chain(chunks.into_iter().map(|chunk| chunk.text))
        .chain([tail])
        .collect();
    Ok(Output { ptx, dumps })
}

fn used_before_definition(module: &Module<'_>, chunks: &[Chunk]) -> Vec<bool> {
    let (mut is_early, mut is_defined) =
        (vec![false; module.globals.len()], vec![false; module.globals.len()]);
    module
        .ids()
        .filter(|&id| module.variable(id).is_some())
        .flat_map(|id| module.references(id))
        .for_each(|id| is_early[id.index()] = true);
    for chunk in chunks {
        is_defined[chunk.id.index()] = true;
        chunk.globals.iter().for_each(|id| is_early[id.index()] |= !is_defined[id.index()]);
    }
    is_early
}

/// Prints each variable after those that its initialiser names. In a cycle, one is declared ahead.
fn variables(unit: &Unit<'_>, is_needed: &[bool], out: &mut Vec<u8>) -> Result<()> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Waiting,
        Open,
        Declared,
    }
    let module = unit.module;
    let mut print = |id: GlobalId, ahead: bool| match module.variable(id) {
        Some(data) => {
            variable(unit, id, data, ahead, out).map_err(|error| error.at(module.global(id).offset))
        }
        None => Ok(()),
    };
    let mut states = vec![State::Waiting; module.globals.len()];
    let mut stack = Vec::new();
    for root in module.ids().filter(|&id| is_needed[id.index()] && module.variable(id).is_some()) {
        if states[root.index()] == State::Waiting {
            states[root.index()] = State::Open;
            stack.push((root, module.references(root)));
        }
        while let Some((id, pending)) = stack.last_mut() {
            let Some(next) = pending.next() else {
                print(*id, false)?;
                states[id.index()] = State::Declared;
                stack.pop();
                continue;
            };
            match states[next.index()] {
                State::Waiting => {
                    states[next.index()] = State::Open;
                    stack.push((next, module.references(next)));
                }
                State::Open if module.global(next).linkage == Linkage::Internal => {
                    let name = module.global(next).name.escape_ascii();
                    let message = format!(
                        "the internal variable `{name}` is part of a cycle of initialisers"
                    );
                    return Err(Error::new(message).at(module.global(next).offset));
                }
                State::Open => {
                    print(next, true)?;
                    states[next.index()] = State::Declared;
                }
                State::Declared => {}
            }
        }
    }
    Ok(())
}
