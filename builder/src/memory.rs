//! Pointers, the memory that they point to, and mutable variables.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, Inst, Layout, Linkage, Local, Symbol};
use ptx_isel_tables::{Attrs, Flag, Flags, Op, Type as IrType};

use crate::builder::{Builder, Step};
use crate::module::{self, Global, MAX_VARIABLE_BYTES};
use crate::operand::Operand;
use crate::types::{Array, Class, I64, Space, Type};
use crate::value::{Typed, Value};

/// All that a thread can have.
const MAX_LOCAL_BYTES: u64 = 512 << 10;

/// A mutable variable of one thread. It lives in registers, even without optimisation.
///
/// ```
/// # use ptx_isel::build::*;
/// # let mut module = Module::new();
/// # module.kernel("example", |k| {
/// let (n, data) = (k.param(U32), k.param(F32.ptr(Space::Global)));
/// let sum = k.var(0.0f32);
/// k.for_range(0, n, 1, |i| sum.set(sum.get() + data.at(i).load()));
/// data.store(sum.get());
/// # });
/// # ptx_isel::Compiler::new("sm_80".parse()?).compile(&module)?;
/// # Ok::<(), ptx_isel::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Var<'f>(Value<'f>);

impl<'f> Var<'f> {
    /// Its value at this point.
    #[track_caller]
    #[must_use]
    pub fn get(self) -> Value<'f> {
        self.0.load()
    }

    /// Gives it a new value of the same type.
    #[track_caller]
    pub fn set(self, value: impl Into<Operand<'f>>) {
        self.0.store(value);
    }
}

/// Memory.
impl Builder {
    /// A mutable variable with the type of its first value.
    #[track_caller]
    pub fn var<'f>(&'f self, first: impl Into<Operand<'f>>) -> Var<'f> {
        let first = first.into();
        Var(self.value(|step| {
            let first = step.operand(first)?;
            let slot = step.stack_slot(first.ty.into())?;
            // The slot's symbol is valid anywhere. As an instruction, the address is checked to be
            // used only after the variable has been set.
            let address = step.func.binary_int(Op::PtrAdd, slot.id, 0);
            step.func.store(address, first.id, Attrs::access(Space::Local.ir(), first.ty.size()));
            step.func.has_variables = true;
            Ok(Typed { id: address, ..slot })
        }))
    }

    /// A pointer to an uninitialised array of the thread's own, of up to 512 KiB. It lives in
    /// registers if every index is a Rust number.
    #[track_caller]
    pub fn local(&self, array: impl Into<Array>) -> Value<'_> {
        let array = array.into();
        self.value(|step| step.stack_slot(array))
    }

    /// A pointer to a new, uninitialised array that the threads of a block share.
    #[track_caller]
    pub fn shared(&self, array: impl Into<Array>) -> Value<'_> {
        let array = array.into();
        self.value(|step| step.shared(array.element, array.layout(MAX_VARIABLE_BYTES)?))
    }

    /// A pointer to the shared memory whose size the launch gives. Each call gives the same
    /// address, aligned to `align` bytes.
    #[track_caller]
    pub fn dynamic_shared(&self, element: Type, align: u32) -> Value<'_> {
        self.value(|step| {
            let layout = element.array(1).aligned(align).layout(MAX_VARIABLE_BYTES)?;
            step.shared(element, Layout { size: 0, ..layout })
        })
    }

    /// A pointer to the first element of one of the module's variables.
    #[track_caller]
    pub fn address_of(&self, variable: &Global) -> Value<'_> {
        self.value(|step| {
            let variable = step.module.own(&variable.0)?;
            let id = step.func.symbol(Symbol::Global(variable.id), IrType::I64);
            Ok(Typed { id, ty: variable.result })
        })
    }
}

/// Pointers.
impl<'f> Value<'f> {
    /// A pointer to the element that many further on, which must be in the same array. The index
    /// may be any integer.
    #[track_caller]
    #[must_use]
    pub fn at(self, index: impl Into<Operand<'f>>) -> Value<'f> {
        let index = index.into();
        self.builder.value(|step| {
            let (pointer, pointee, _) = step.pointer(self)?;
            let size = pointee.size();
            if let Some(count) = index.integer().filter(|_| index.own_type().is_int()) {
                let bytes = count.saturating_mul(size.into());
                ensure!(I64.holds(bytes), "the index {count} is out of any array's bounds");
                return Ok(Typed { id: step.func.offset(pointer.id, bytes as i64), ..pointer });
            }
            let (index, address) = (step.operand(index)?, pointer.ty.ir());
            ensure!(index.ty.is_int(), "expected an integer as an index, found `{}`", index.ty);
            let extend = if index.ty.class() == Class::Signed { Op::Sext } else { Op::Zext };
            let mut bytes = step.func.resize(index.id, address, extend);
            if size > 1 {
                let shift = step.func.int(address, size.ilog2().into());
                bytes =
                    step.func.emit(Inst::new(Op::Shl, address).flags(Flag::Nsw), &[bytes, shift]);
            }
            Ok(Typed { id: step.func.binary(Op::PtrAdd, pointer.id, bytes), ..pointer })
        })
    }

    /// Reads what this points to.
    #[track_caller]
    #[must_use]
    pub fn load(self) -> Value<'f> {
        self.builder.value(|step| step.load(self, Flags::NONE))
    }

    /// Reads what nothing changes while the kernel runs, as CUDA's `__ldg` does.
    #[track_caller]
    #[must_use]
    pub fn load_readonly(self) -> Value<'f> {
        self.builder.value(|step| step.load(self, Flag::Invariant.into()))
    }

    /// Writes what this points to.
    #[track_caller]
    pub fn store(self, value: impl Into<Operand<'f>>) {
        let value = value.into();
        self.builder.emit(|step| {
            let (store, pointer, ty) = step.access(Op::Store, self)?;
            let value = step.operand_as(value, ty)?;
            Ok(step.emit(store, &[pointer.id, value.id], Type::NOTHING))
        });
    }
}

impl Step<'_> {
    fn pointer(&self, pointer: Value<'_>) -> Result<(Typed, Type, Space)> {
        let pointer = self.own(pointer)?;
        match pointer.ty.pointee() {
            Some((pointee, space)) => Ok((pointer, pointee, space)),
            None => bail!("expected a pointer, found `{}`", pointer.ty),
        }
    }

    /// An ordinary access through a pointer, with the pointer and the type that it points to.
    pub fn access(&self, op: Op, pointer: Value<'_>) -> Result<(Inst, Typed, Type)> {
        let (pointer, ty, space) = self.pointer(pointer)?;
        ensure!(space != Space::Tensor, "only the `tcgen05` instructions access tensor memory");
        ensure!(space != Space::Const || op == Op::Load, "constant memory cannot be written");
        let result = if op == Op::Store { IrType::VOID } else { ty.ir() };
        Ok((Inst::new(op, result).attrs(Attrs::access(space.ir(), ty.size())), pointer, ty))
    }

    fn load(&mut self, pointer: Value<'_>, flags: Flags) -> Result<Typed> {
        let (load, pointer, ty) = self.access(Op::Load, pointer)?;
        Ok(self.emit(load.flags(flags), &[pointer.id], ty))
    }

    fn stack_slot(&mut self, array: Array) -> Result<Typed> {
        let id = self.func.local(Local::Stack(array.layout(MAX_LOCAL_BYTES)?), IrType::I64);
        Ok(Typed { id, ty: array.element.ptr(Space::Local).checked()? })
    }

    /// An array without a size gets one at the launch.
    fn shared(&mut self, element: Type, layout: Layout) -> Result<Typed> {
        let (ty, offset) = (element.ptr(Space::Shared).checked()?, self.func.origin.offset);
        let linkage = if layout.size == 0 { Linkage::Extern } else { Linkage::Internal };
        let name = format!("$shared{}", self.module.items.len());
        let kind = module::variable(Space::Shared, layout, None);
        let id = self.module.add(&name, linkage, kind, Vec::new(), ty, offset).id;
        Ok(Typed { id: self.func.symbol(Symbol::Global(id), IrType::I64), ty })
    }
}
