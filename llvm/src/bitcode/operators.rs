//! The numbers of the operators and flags that instructions and constants share.

use ptx_isel_runtime::Result;
use ptx_isel_tables::{Flag, Flags, FloatCmp, IntCmp, Op, Ordering, Rmw};

use super::record::{lookup, unknown};
use crate::translate::constant::{Cast, Operator};
use crate::translate::types::Ty;

/// The flags whose bits are set in `field`, from the lowest bit on.
#[inline]
fn flags<const N: usize>(field: u64, meanings: [Flag; N]) -> Flags {
    let set = meanings.into_iter().enumerate().filter(|(bit, _)| field >> bit & 1 != 0);
    set.fold(Flags::NONE, |flags, (_, flag)| flags | flag)
}

#[inline]
pub fn fast_math(field: u64) -> Flags {
    use Flag::*;
    match field {
        0 => Flags::NONE,
        // Before LLVM 6, one bit stood for them all.
        _ if field & 1 != 0 => Flags::FAST,
        _ => flags(field >> 1, [Nnan, Ninf, Nsz, Arcp, Contract, Afn, Reassoc]),
    }
}

/// Of `inbounds`, `nusw` and `nuw`, only what they promise about scaling an index is kept.
#[inline]
pub fn element_pointer_flags(field: u64) -> Flags {
    flags(field, [Flag::Nsw, Flag::Nsw, Flag::Nuw])
}

/// Integers and floats share numbers, so the type of the operands decides.
#[inline]
pub fn binary(number: u64, ty: Ty, field: u64) -> Result<(Op, Flags)> {
    use Op::*;
    if ty.has_floats() {
        let op = match number {
            0 => Fadd,
            1 => Fsub,
            2 => Fmul,
            4 => Fdiv,
            6 => Frem,
            _ => return Err(unknown("operation on floats", number)),
        };
        return Ok((op, fast_math(field)));
    }
    const OPS: &[Op] = &[Add, Sub, Mul, Udiv, Sdiv, Urem, Srem, Shl, Lshr, Ashr, And, Or, Xor];
    let op = *lookup(OPS, number, "operation")?;
    let flags = match op {
        Add | Sub | Mul | Shl => flags(field, [Flag::Nuw, Flag::Nsw]),
        Udiv | Sdiv | Lshr | Ashr => flags(field, [Flag::Exact]),
        Or => flags(field, [Flag::Disjoint]),
        _ => Flags::NONE,
    };
    Ok((op, flags))
}

#[inline]
pub fn cast(number: u64, field: u64) -> Result<(Cast, Flags)> {
    Ok(match number {
        0 => (Cast::Number(Op::Trunc), flags(field, [Flag::Nuw, Flag::Nsw])),
        1 => (Cast::Number(Op::Zext), flags(field, [Flag::Nneg])),
        2 => (Cast::Number(Op::Sext), Flags::NONE),
        3 => (Cast::Number(Op::Fptoui), Flags::NONE),
        4 => (Cast::Number(Op::Fptosi), Flags::NONE),
        5 => (Cast::Number(Op::Uitofp), flags(field, [Flag::Nneg])),
        6 => (Cast::Number(Op::Sitofp), Flags::NONE),
        7 => (Cast::Number(Op::Fptrunc), fast_math(field)),
        8 => (Cast::Number(Op::Fpext), fast_math(field)),
        // `ptrtoint` and `ptrtoaddr`.
        9 | 13 => (Cast::PointerToInt, Flags::NONE),
        10 => (Cast::IntToPointer, Flags::NONE),
        11 => (Cast::Bits, Flags::NONE),
        12 => (Cast::AddressSpace, Flags::NONE),
        _ => return Err(unknown("conversion", number)),
    })
}

/// [`Operator::Icmp`] or [`Operator::Fcmp`].
#[inline]
pub fn comparison(number: u64) -> Result<Operator> {
    const FIRST_FOR_INTS: u64 = 32;
    // Both enumerations are in LLVM's order.
    match number.checked_sub(FIRST_FOR_INTS) {
        Some(number) => lookup(IntCmp::ALL, number, "predicate").map(|&cmp| Operator::Icmp(cmp)),
        None => lookup(FloatCmp::ALL, number, "predicate").map(|&cmp| Operator::Fcmp(cmp)),
    }
}

pub fn update(number: u64) -> Result<Rmw> {
    // The enumeration is in LLVM's order.
    lookup(Rmw::ALL, number, "atomic operation").copied()
}

pub fn ordering(number: u64) -> Result<Ordering> {
    Ok(match number {
        // `unordered` and `monotonic`.
        1 | 2 => Ordering::Relaxed,
        3 => Ordering::Acquire,
        4 => Ordering::Release,
        5 => Ordering::AcqRel,
        6 => Ordering::SeqCst,
        _ => return Err(unknown("atomic ordering", number)),
    })
}
