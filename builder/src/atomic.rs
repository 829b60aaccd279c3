//! Atomic accesses and fences.

use std::sync::atomic::Ordering;

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::Inst;
use ptx_isel_tables::{self as tables, Attr, Op, Rmw};

use crate::builder::{Builder, Step};
use crate::operand::Operand;
use crate::types::{Class, Type};
use crate::value::{Typed, Value};

/// How [`Value::atomic`] combines memory with its operand.
///
/// ```
/// # use ptx_isel::build::*;
/// # let mut module = Module::new();
/// # module.kernel("example", |k| {
/// use std::sync::atomic::Ordering::Relaxed;
///
/// let (highest, own) = (k.param(I32.ptr(Space::Global)), k.param(I32));
/// highest.atomic(Atomic::Max, own, Relaxed, Scope::Device);
/// # });
/// # ptx_isel::Compiler::new("sm_80".parse()?).compile(&module)?;
/// # Ok::<(), ptx_isel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    /// Replaces it.
    Swap,
    /// Adds to a number.
    Add,
    /// Subtracts from a number.
    Sub,
    /// Keeps the lesser number.
    Min,
    /// Keeps the greater number.
    Max,
    /// `&` on an integer.
    And,
    /// `|` on an integer.
    Or,
    /// `^` on an integer.
    Xor,
}

/// The threads for which an access is atomic, or a fence holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// Those of this block.
    Block,
    /// Those of this cluster of blocks.
    Cluster,
    /// Those of this GPU.
    Device,
    /// Those of all GPUs and of the host.
    System,
}

/// Atomic accesses through a pointer.
impl<'f> Value<'f> {
    /// Adds to a number and gives the old one. Like CUDA's `atomicAdd`, it is relaxed and its
    /// scope is the device.
    #[track_caller]
    pub fn atomic_add(self, value: impl Into<Operand<'f>>) -> Value<'f> {
        self.atomic(Atomic::Add, value, Ordering::Relaxed, Scope::Device)
    }

    /// Updates memory and gives the old value. Where PTX has no instruction, it becomes a loop.
    #[track_caller]
    pub fn atomic(
        self,
        update: Atomic,
        value: impl Into<Operand<'f>>,
        ordering: Ordering,
        scope: Scope,
    ) -> Value<'f> {
        let value = value.into();
        self.builder.value(|step| {
            let (inst, pointer, ty) = step.atomic_access(Op::AtomicRmw, self, ordering, scope)?;
            let Some(rmw) = update.on(ty) else {
                bail!("an atomic `{update:?}` does not apply to `{ty}`")
            };
            let value = step.operand_as(value, ty)?;
            Ok(step.emit(inst.attr(Attr::Rmw, rmw), &[pointer.id, value.id], ty))
        })
    }

    /// Writes `new` if an integer or a pointer in memory is `expected`, and gives the old value.
    #[track_caller]
    pub fn compare_exchange(
        self,
        expected: impl Into<Operand<'f>>,
        new: impl Into<Operand<'f>>,
        ordering: Ordering,
        scope: Scope,
    ) -> Value<'f> {
        let (expected, new) = (expected.into(), new.into());
        self.builder.value(|step| {
            let (inst, pointer, ty) = step.atomic_access(Op::CmpXchg, self, ordering, scope)?;
            ensure!(ty.class() != Class::Float, "`compare_exchange` does not apply to `{ty}`");
            let (expected, new) = (step.operand_as(expected, ty)?, step.operand_as(new, ty)?);
            Ok(step.emit(inst, &[pointer.id, expected.id, new.id], ty))
        })
    }

    /// Reads what other threads may be writing.
    #[track_caller]
    #[must_use]
    pub fn atomic_load(self, ordering: Ordering, scope: Scope) -> Value<'f> {
        self.builder.value(|step| {
            let releases = matches!(ordering, Ordering::Release | Ordering::AcqRel);
            ensure!(!releases, "a load cannot be `{ordering:?}`");
            let (inst, pointer, ty) = step.atomic_access(Op::Load, self, ordering, scope)?;
            Ok(step.emit(inst, &[pointer.id], ty))
        })
    }

    /// Writes what other threads may be reading.
    #[track_caller]
    pub fn atomic_store(self, value: impl Into<Operand<'f>>, ordering: Ordering, scope: Scope) {
        let value = value.into();
        self.builder.emit(|step| {
            let acquires = matches!(ordering, Ordering::Acquire | Ordering::AcqRel);
            ensure!(!acquires, "a store cannot be `{ordering:?}`");
            let (inst, pointer, ty) = step.atomic_access(Op::Store, self, ordering, scope)?;
            let value = step.operand_as(value, ty)?;
            Ok(step.emit(inst, &[pointer.id, value.id], Type::NOTHING))
        });
    }
}

/// Fences.
impl Builder {
    /// Orders this thread's accesses, as the threads of a scope see them.
    #[track_caller]
    pub fn fence(&self, ordering: Ordering, scope: Scope) {
        self.emit(|step| {
            ensure!(ordering != Ordering::Relaxed, "a fence cannot be `Relaxed`");
            let fence = ordered(Inst::new(Op::Fence, tables::Type::VOID), ordering, scope);
            Ok(step.emit(fence, &[], Type::NOTHING))
        });
    }
}

impl Step<'_> {
    fn atomic_access(
        &self,
        op: Op,
        pointer: Value<'_>,
        ordering: Ordering,
        scope: Scope,
    ) -> Result<(Inst, Typed, Type)> {
        let (inst, pointer, ty) = self.access(op, pointer)?;
        let is_whole = ty.ir().bits() == 8 * ty.size();
        let fits = is_whole && (ty.lanes().is_none() || ty.class() == Class::Float);
        ensure!(fits, "there are no atomic accesses to `{ty}`");
        Ok((ordered(inst, ordering, scope), pointer, ty))
    }
}

impl Atomic {
    fn on(self, ty: Type) -> Option<Rmw> {
        use Class::*;
        Some(match (self, ty.class()) {
            (Atomic::Swap, _) => Rmw::Xchg,
            (Atomic::Add, Signed | Unsigned) => Rmw::Add,
            (Atomic::Add, Float) => Rmw::Fadd,
            (Atomic::Sub, Signed | Unsigned) => Rmw::Sub,
            (Atomic::Sub, Float) => Rmw::Fsub,
            (Atomic::Min, Signed) => Rmw::Min,
            (Atomic::Min, Unsigned) => Rmw::Umin,
            (Atomic::Min, Float) => Rmw::Fmin,
            (Atomic::Max, Signed) => Rmw::Max,
            (Atomic::Max, Unsigned) => Rmw::Umax,
            (Atomic::Max, Float) => Rmw::Fmax,
            (Atomic::And, Signed | Unsigned) => Rmw::And,
            (Atomic::Or, Signed | Unsigned) => Rmw::Or,
            (Atomic::Xor, Signed | Unsigned) => Rmw::Xor,
            _ => return None,
        })
    }
}

fn ordered(inst: Inst, ordering: Ordering, scope: Scope) -> Inst {
    let ordering = match ordering {
        Ordering::Relaxed => tables::Ordering::Relaxed,
        Ordering::Acquire => tables::Ordering::Acquire,
        Ordering::Release => tables::Ordering::Release,
        Ordering::AcqRel => tables::Ordering::AcqRel,
        _ => tables::Ordering::SeqCst,
    };
    let scope = match scope {
        Scope::Block => tables::Scope::Cta,
        Scope::Cluster => tables::Scope::Cluster,
        Scope::Device => tables::Scope::Gpu,
        Scope::System => tables::Scope::Sys,
    };
    inst.attr(Attr::Ordering, ordering).attr(Attr::Scope, scope)
}
