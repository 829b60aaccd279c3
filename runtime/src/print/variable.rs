//! Module-level variables and their initialisers.

use ptx_isel_tables::Space;

use super::header;
use super::text::{Hex, put};
use crate::context::Unit;
use crate::ir::{Address, GlobalId, Initializer, Linkage, Role, Variable};
use crate::{Error, Result};

/// Prints a variable, or with `ahead` only a declaration for the initialisers that come before it.
pub fn variable(
    unit: &Unit<'_>,
    id: GlobalId,
    variable: &Variable,
    ahead: bool,
    out: &mut Vec<u8>,
) -> Result<()> {
    let (global, name) = (unit.module.global(id), unit.names.of(id));
    let refuse =
        |why: &str| Err(Error::new(format!("the variable `{}` {why}", global.name.escape_ascii())));
    let linkage = match global.linkage {
        _ if ahead => ".extern ",
        Linkage::Common if variable.space == Space::Global && unit.has(50, 20) => ".common ",
        linkage => header::linkage(unit, linkage),
    };
    if let Some(handle) = variable.role.handle_type() {
        put!(out, linkage, ".global ", handle, " ", name, ";\n");
        return Ok(());
    }
    let initializer = variable.initializer.as_ref().filter(|data| !is_zero(data));
    match variable.space {
        Space::Global | Space::Const => {}
        Space::Shared if initializer.is_none() => {}
        Space::Shared => return refuse("is in shared memory, which cannot have an initial value"),
        space => {
            return refuse(&format!(
                "is in {} memory, which has no module-level variables",
                space.name()
            ));
        }
    }
    put!(out, linkage, ".", variable.space.name());
    if variable.role == Role::Managed {
        unit.require("a managed variable", 40, 30)?;
        put!(out, " .attribute(.managed)");
    }

    let (size, align) = (variable.layout.size, variable.layout.align);
    let relocations = initializer.map_or(&[][..], |data| &data.relocations);
    let in_words = !relocations.is_empty()
        && size % 8 == 0
        && relocations.iter().all(|r| r.size == 8 && r.offset % 8 == 0);
    // Wider elements make less text, for us and for `ptxas`.
    let unit_size = match relocations {
        [] if initializer.is_some() => 1 << (size | u64::from(align) | 8).trailing_zeros(),
        _ if in_words => 8,
        _ => 1,
    };
    let ty = [" .u8 ", " .u16 ", " .u32 ", " .u64 "][u32::ilog2(unit_size) as usize];
    put!(out, " .align ", align.max(unit_size), ty, name);
    match size / u64::from(unit_size) {
        0 if global.linkage == Linkage::Extern => put!(out, "[]"),
        count => put!(out, "[", count.max(1), "]"),
    }
    if let Some(data) = initializer.filter(|_| !ahead) {
        if !in_words && !relocations.is_empty() {
            unit.require("an address in part of a word of an initial value", 71, 20)?;
        }
        for relocation in relocations {
            if let Some(target) = unit
                .module
                .variable(relocation.address.global)
                .filter(|target| target.space == Space::Shared)
            {
                let other = unit.module.global(relocation.address.global).name.escape_ascii();
                return refuse(&format!(
                    "holds the address of `{other}`, but {} memory has none before a kernel runs",
                    target.space.name()
                ));
            }
        }
        put!(out, " = {");
        elements(unit, data, unit_size.into(), out);
        put!(out, "}");
    }
    put!(out, ";\n");
    Ok(())
}

fn is_zero(data: &Initializer) -> bool {
    data.relocations.is_empty() && data.bytes.iter().all(|&byte| byte == 0)
}

/// The elements up to the last that is not 0.
fn elements(unit: &Unit<'_>, data: &Initializer, size: u64, out: &mut Vec<u8>) {
    let last_byte = data.bytes.iter().rposition(|&byte| byte != 0).map_or(0, |at| at as u64 + 1);
    let end =
        data.relocations.last().map_or(0, |last| last.offset + u64::from(last.size)).max(last_byte);
    let byte = |at: u64| data.bytes.get(at as usize).copied().unwrap_or(0);
    let mut relocations = data.relocations.iter().peekable();
    for offset in (0..end).step_by(size as usize) {
        put!(out, if offset == 0 { "" } else { ", " });
        relocations.next_if(|done| done.offset + u64::from(done.size) <= offset);
        match relocations.peek().filter(|next| next.offset <= offset) {
            Some(relocation) if size == 8 => address(unit, relocation.address, out),
            Some(relocation) if offset - relocation.offset < 8 => {
                let position = (offset - relocation.offset) as u32;
                put!(out, "0x", Hex(0xFF << (8 * position), 2 * position + 2), "(");
                address(unit, relocation.address, out);
                put!(out, ")");
            }
            _ if size == 1 => put!(out, byte(offset)),
            _ => put!(
                out,
                (0..size).rev().fold(0u64, |word, at| word << 8 | u64::from(byte(offset + at)))
            ),
        }
    }
}

fn address(unit: &Unit<'_>, address: Address, out: &mut Vec<u8>) {
    let name = unit.names.of(address.global);
    match address.generic && unit.module.variable(address.global).is_some() {
        true => put!(out, "generic(", name, ")"),
        false => put!(out, name),
    }
    if address.addend != 0 {
        put!(out, "+", address.addend);
    }
}
