//! Whether types, operands and attributes fit an operation, on either side of a rule.

use ptx_isel_tables::{Family, Op, Slot, Type, float};

use crate::diagnostic::{Diagnostic, Result, counted};
use crate::source::Span;

pub fn does_not_fit(span: Span, message: String) -> Diagnostic {
    Diagnostic::new(span, format!("the types do not fit: {message}"))
}

pub fn check_family(ty: Type, family: Family, span: Span) -> Result<()> {
    if family.contains(ty) {
        return Ok(());
    }
    let wanted = if family == Family::Int { "an integer" } else { "a float" };
    Err(does_not_fit(span, format!("expected {wanted}, found `{ty}`")))
}

/// The type of a slot that has only one.
pub fn fixed_type(slot: Slot) -> Option<Type> {
    match slot {
        Slot::Bool => Some(Type::I1),
        Slot::I32 => Some(Type::I32),
        Slot::I64 => Some(Type::I64),
        Slot::Symbol | Slot::Symbols => Some(Type::SYMBOL),
        Slot::Nothing => Some(Type::VOID),
        Slot::T | Slot::U | Slot::Address => None,
    }
}

pub fn check_arity(op: Op, count: usize, span: Span) -> Result<()> {
    let signature = op.signature();
    let wanted = signature.params.len();
    if count == wanted || signature.variadic && count > wanted {
        return Ok(());
    }
    Err(Diagnostic::new(
        span,
        format!("`{}` takes {}, not {count}", op.name(), counted(wanted, "operand")),
    ))
}

pub fn too_many_attrs(op: Op, span: Span) -> Diagnostic {
    let names: Vec<_> = op.signature().attrs.iter().map(|attr| attr.name()).collect();
    Diagnostic::new(span, format!("`{}` has only the attributes <{}>", op.name(), names.join(", ")))
}

/// A decimal literal in the format `ty`, in every lane if that is packed.
pub fn float_bits(number: f64, ty: Option<Type>, span: Span) -> Result<i128> {
    let Some(ty) = ty else {
        return Err(Diagnostic::new(span, "a decimal number needs a fixed type")
            .help("write a family, as in `for T in [f32, f64]`"));
    };
    let inexact = || does_not_fit(span, format!("`{ty}` cannot hold {number:?} exactly"));
    let lane = i128::from(float::narrow(number, ty.element()).ok_or_else(inexact)?);
    Ok((0..ty.lanes().max(1)).fold(0, |all, _| all << ty.element().bits() | lane))
}
