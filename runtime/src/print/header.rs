//! The head of a function: its linkage, its parameters and its launch bounds.

use ptx_isel_tables::{Space, Type};

use super::names::{LOCAL_PREFIX, LocalName};
use super::text::put;
use crate::context::Unit;
use crate::ir::{Driver, Frame, FunctionDecl, GlobalId, Kernel, Linkage, Param, Shape, Slot};
use crate::lower::frame;
use crate::{Error, Result};

/// The bytes of parameters that a kernel can have: always, and from PTX 8.1 on sm_70.
const KERNEL_PARAM_LIMITS: [u64; 2] = [4352, 32764];

pub fn linkage(unit: &Unit<'_>, linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::Extern => ".extern ",
        // As in llc, an OpenCL program is taken to be whole.
        Linkage::Visible if unit.module.driver == Driver::OpenCl => "",
        Linkage::Visible => ".visible ",
        Linkage::Weak | Linkage::Common => ".weak ",
        Linkage::Internal => "",
    }
}

/// `.param .b32 NAME` or `.param .align 8 .b8 NAME[24]`
pub fn slot(out: &mut Vec<u8>, slot: Slot, name: impl FnOnce(&mut Vec<u8>)) {
    match slot {
        Slot::Scalar(ty) => {
            put!(out, ".param .b", ty.bits(), " ");
            name(out);
        }
        Slot::Handle(role) => {
            put!(out, ".param ", role.handle_type().unwrap_or(".b64"), " ");
            name(out);
        }
        Slot::Bytes(layout) => {
            put!(out, ".param .align ", layout.align, " .b8 ");
            name(out);
            put!(out, "[", layout.size, "]");
        }
    }
}

/// All that a declaration and a definition have in common.
pub fn head(unit: &Unit<'_>, id: GlobalId, decl: &FunctionDecl, out: &mut Vec<u8>) -> Result<()> {
    let frame = frame(unit, &decl.signature, decl.kernel.is_some());
    put!(
        out,
        linkage(unit, unit.module.global(id).linkage),
        if decl.kernel.is_some() { ".entry " } else { ".func " }
    );
    if let Some(result) = frame.result {
        put!(out, "(");
        slot(out, result, |out| put!(out, LOCAL_PREFIX, "result"));
        put!(out, ") ");
    }
    put!(out, unit.names.of(id), "(");
    for (index, &declared) in frame.params.iter().enumerate() {
        let name = LocalName::param(unit.module, id, index as u32);
        put!(out, if index == 0 { "\n\t" } else { ",\n\t" });
        match (declared, decl.signature.params.get(index)) {
            (Slot::Scalar(ty), Some(param)) if decl.kernel.is_some() => {
                kernel_scalar(ty, param, out);
                put!(out, name);
            }
            _ => slot(out, declared, |out| put!(out, name)),
        }
    }
    put!(
        out,
        if frame.params.is_empty() { ")" } else { "\n)" },
        if frame.no_return { "\n.noreturn" } else { "" }
    );
    if decl.kernel.is_some() { check_kernel(unit, &frame, decl) } else { Ok(()) }
}

fn kernel_scalar(ty: Type, param: &Param, out: &mut Vec<u8>) {
    put!(out, if ty.is_float() { ".param .f" } else { ".param .u" }, ty.bits(), " ");
    if let Shape::Pointer(space) = param.shape {
        put!(out, ".ptr ");
        if matches!(space, Space::Global | Space::Shared | Space::Const | Space::Local) {
            put!(out, ".", space.name(), " ");
        }
        put!(out, ".align ", param.pointee_align, " ");
    }
}

fn check_kernel(unit: &Unit<'_>, frame: &Frame, decl: &FunctionDecl) -> Result<()> {
    if frame.result.is_some() || decl.signature.variadic {
        return Err(Error::new("a kernel cannot return a value or be variadic"));
    }
    let place = |end: u64, slot: &Slot| {
        end.next_multiple_of(slot.layout().align.into()) + slot.layout().size
    };
    let (size, [usual, most]) = (frame.params.iter().fold(0, place), KERNEL_PARAM_LIMITS);
    if size > most {
        return Err(Error::new(format!(
            "this kernel has {size} bytes of parameters; the limit is {most}"
        )));
    }
    if size > usual {
        unit.require(&format!("a kernel with over {usual} bytes of parameters"), 81, 70)
    } else {
        Ok(())
    }
}

pub fn launch_bounds(unit: &Unit<'_>, kernel: &Kernel, out: &mut Vec<u8>) -> Result<()> {
    let mut directive = |name: &str, numbers: &[u32]| {
        for (index, &number) in numbers.iter().enumerate() {
            if index == 0 { put!(out, "\n", name, " ", number) } else { put!(out, ", ", number) }
        }
    };
    // `ptxas` refuses both together, and the exact size says more than the bound.
    directive(".reqntid", &kernel.required_threads);
    directive(
        ".maxntid",
        if kernel.required_threads.is_empty() { &kernel.max_threads } else { &[] },
    );
    directive(".minnctapersm", kernel.min_blocks_per_sm.as_slice());
    directive(".maxnreg", kernel.max_registers.as_slice());
    // As in llc, a target without clusters ignores their bounds.
    if unit.target.sm.number() < 90 {
        return Ok(());
    }
    let has_size = !kernel.cluster_size.is_empty() && !kernel.cluster_size.contains(&0);
    directive(".reqnctapercluster", if has_size { &kernel.cluster_size } else { &[] });
    directive(".maxclusterrank", kernel.max_cluster_rank.filter(|_| !has_size).as_slice());
    if kernel.blocks_are_clusters {
        unit.require("`.blocksareclusters`", 90, 90)?;
        put!(out, "\n.blocksareclusters");
    } else if !kernel.cluster_size.is_empty() {
        put!(out, "\n.explicitcluster");
    }
    Ok(())
}

/// The declarations that open a call's scope.
pub fn call_frame(frame: &Frame, number: u32, out: &mut Vec<u8>) {
    put!(out, "\t{\n");
    for (index, &declared) in frame.params.iter().enumerate() {
        put!(out, "\t");
        slot(out, declared, |out| put!(out, LOCAL_PREFIX, "arg", index));
        put!(out, ";\n");
    }
    if let Some(result) = frame.result {
        put!(out, "\t");
        slot(out, result, |out| put!(out, LOCAL_PREFIX, "returned"));
        put!(out, ";\n");
    }
    if frame.is_indirect {
        let list = |out: &mut Vec<u8>, slots: &[Slot]| {
            put!(out, "(");
            for (index, &declared) in slots.iter().enumerate() {
                put!(out, if index == 0 { "" } else { ", " });
                slot(out, declared, |out| put!(out, "_"));
            }
            put!(out, ")");
        };
        put!(out, "\t", LOCAL_PREFIX, "prototype", number, ": .callprototype ");
        list(out, frame.result.as_slice());
        put!(out, " _ ");
        list(out, &frame.params);
        put!(out, if frame.no_return { " .noreturn;\n" } else { ";\n" });
    }
}
