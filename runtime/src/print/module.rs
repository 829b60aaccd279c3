//! Puts a module together. PTX wants every name declared before it is used.

use super::limits::check_memory;
use ptx_isel_tables::Mode;

use super::text::put;
use super::variable::variable;
use super::{Chunk, debug, header};
use crate::context::Unit;
use crate::ir::{Bodies, GlobalKind, Module};
use crate::{Output, Result, Trace};

pub fn module(
    unit: &Unit<'_>,
    bodies: &dyn Bodies,
    mut chunks: Vec<Chunk>,
    is_needed: &[bool],
) -> Result<Output> {
    let (module, target) = (unit.module, unit.target);
    let mode = if target.modes.has(Mode::SeparateSamplers) { ", texmode_independent" } else { "" };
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
    for &(id, ahead) in unit.variables.iter().filter(|(id, _)| is_needed[id.index()]) {
        let Some(data) = module.variable(id) else { continue };
        variable(unit, id, data, ahead, &mut head)
            .map_err(|error| error.at(module.global(id).offset))?;
    }
    chunks.iter().try_for_each(|chunk| check_memory(unit, chunk))?;
    debug::tail(unit, bodies, &chunks, &mut tail)?;

    let dumps = chunks.iter().map(|chunk| chunk.dumps.as_str()).collect();
    let (mut trace, mut position) = (Trace::default(), head.len());
    for chunk in &mut chunks {
        trace.append(&mut chunk.trace, position);
        position += chunk.text.len();
    }
    if unit.options.stop_after.is_some() {
        (head, tail) = Default::default();
    }
    let ptx = [head]
        .into_iter()
        .chain(chunks.into_iter().map(|chunk| chunk.text))
        .chain([tail])
        .collect();
    Ok(Output { ptx, dumps, trace })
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
