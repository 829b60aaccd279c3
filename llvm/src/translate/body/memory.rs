//! Addresses, the stack, and accesses to memory.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, Inst, Layout, Local, Value};
use ptx_isel_tables::{
    Attr, Attrs, Family, Flag, Flags, IntCmp, Op, Ordering, Rmw, Scope, Space, Type,
};

use super::{Argument, Builder, Operand, inst};
use crate::limits::MAX_TYPE_BYTES;
use crate::translate::constant::Cast;
use crate::translate::show;
use crate::translate::types::{Step, Ty};

/// How an instruction touches memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Access {
    pub volatile: bool,
    pub atomic: Option<(Ordering, Scope)>,
    pub align: Option<u32>,
}

/// The scope that a `syncscope` names.
pub fn scope(name: &[u8]) -> Result<Scope> {
    Ok(match name {
        b"" => Scope::Sys,
        b"device" => Scope::Gpu,
        b"cluster" => Scope::Cluster,
        b"block" => Scope::Cta,
        b"singlethread" => Scope::Thread,
        _ => bail!(
            "expected the scope `device`, `cluster`, `block` or `singlethread`, found `{}`",
            show(name)
        ),
    })
}

/// Addresses.
impl Builder<'_, '_> {
    /// The space that a scalar pointer points into.
    #[inline]
    pub(super) fn space(&self, pointer: Ty) -> Result<Space> {
        match pointer {
            Ty::Pointer { space, lanes: 0 } => Ok(space),
            _ => bail!("expected a pointer, found `{}`", self.types.describe(pointer)),
        }
    }

    /// `flags` are those that hold when an index is scaled.
    pub fn element_pointer(
        &mut self,
        source: Ty,
        flags: Flags,
        base: Operand,
        indices: &[Operand],
    ) -> Result<Operand> {
        self.require(matches!(base.ty, Ty::Pointer { .. }), "a pointer", base.ty)?;
        let lanes =
            indices.iter().fold(base.ty.lanes(), |lanes, index| lanes.max(index.ty.lanes()));
        let ty = base.ty.with_lanes(lanes);
        let pointer = self.types.lower(ty);
        let (mut address, mut offset, mut inside) = (base.value, 0u64, None);
        for &index in indices {
            self.require(index.ty.has_ints(), "an integer as an index", index.ty)?;
            let (reached, distance) = match Step::new(self.types, source, inside)? {
                Step::Field(structure) => {
                    let Some(field) = self.lane_bits(index.value, 0) else {
                        bail!("expected a constant as an index into a structure");
                    };
                    self.types.member(structure, field).map(|field| (field.ty, field.offset))?
                }
                Step::Stride(element, stride) => match self.func.signed(index.value) {
                    Some(count) if index.ty.lanes() == 0 || count == 0 => {
                        (element, stride.wrapping_mul(count as u64))
                    }
                    _ if stride & pointer.element().mask() == 0 => (element, 0),
                    _ => {
                        let distance = self.scale(index.value, stride, pointer.element(), flags);
                        address = self.advance(address, distance)?;
                        (element, 0)
                    }
                },
            };
            (offset, inside) = (offset.wrapping_add(distance), Some(reached));
        }
        address = self.widen(address, lanes)?;
        if offset & pointer.element().mask() != 0 {
            let distance = self.uniform(pointer, offset);
            address = self.func.binary(Op::PtrAdd, address, distance);
        }
        Ok(Operand { ty, value: address })
    }

    fn scale(&mut self, index: Value, stride: u64, pointer: Type, flags: Flags) -> Value {
        let ty = self.func[index].ty.with_element(pointer);
        let index = self.func.resize(index, ty, Op::Sext);
        let (op, factor) = match stride {
            1 => return index,
            _ if stride.is_power_of_two() => (Op::Shl, stride.ilog2().into()),
            _ => (Op::Mul, stride),
        };
        let factor = self.uniform(ty, factor);
        self.func.emit(Inst::new(op, ty).flags(flags), &[index, factor])
    }

    fn advance(&mut self, address: Value, distance: Value) -> Result<Value> {
        let lanes = self.func[address].ty.lanes().max(self.func[distance].ty.lanes());
        let (address, distance) = (self.widen(address, lanes)?, self.widen(distance, lanes)?);
        Ok(self.func.binary(Op::PtrAdd, address, distance))
    }

    /// Makes a scalar into a vector of `lanes`.
    #[inline]
    fn widen(&mut self, value: Value, lanes: u32) -> Result<Value> {
        match self.func[value].ty.lanes() {
            own if own == lanes => Ok(value),
            0 => Ok(self.splat(value, lanes)),
            own => bail!("expected a vector of {lanes} elements, found one of {own}"),
        }
    }

    pub fn alloca(
        &mut self,
        ty: Ty,
        count: Option<Operand>,
        align: Option<u32>,
        space: Space,
    ) -> Result<Operand> {
        let is_stack = matches!(space, Space::Generic | Space::Local);
        ensure!(is_stack, "expected `alloca` to be in address space 0 or 5");
        let (element, local) = (self.types.layout(ty)?.size, self.types.pointers.ty(Space::Local));
        let align = align.map_or_else(|| self.types.preferred_align(ty), Ok)?;
        let count = count.unwrap_or_else(|| self.scalar(Ty::Value(local), 1));
        self.require_scalar_int(count.ty)?;
        let value = match self.func[count.value].bits() {
            Some(count) if self.state.flow.is_in_entry() => {
                let size = element.saturating_mul(count);
                ensure!(size <= MAX_TYPE_BYTES, "`alloca` may take at most {MAX_TYPE_BYTES} bytes");
                self.func.local(Local::Stack(Layout { size, align }), local)
            }
            _ => {
                let count = self.func.resize(count.value, local, Op::Zext);
                let bytes = self.func.binary_int(Op::Mul, count, element.into());
                self.func.emit(Inst::new(Op::Alloca, local).attr(Attr::Align, align), &[bytes])
            }
        };
        let address = Operand { ty: Ty::pointer(Space::Local), value };
        self.cast(Cast::AddressSpace, Flags::NONE, address, Ty::pointer(space))
    }
}

/// Accesses.
impl Builder<'_, '_> {
    #[inline]
    fn access(&self, op: Op, ty: Ty, pointer: Operand, access: Access) -> Result<Inst> {
        let align = match access.align {
            Some(align) => align,
            None => self.types.layout(ty)?.align,
        };
        let plain = inst(op).attrs(Attrs::access(self.space(pointer.ty)?, align));
        let Some((ordering, scope)) = access.atomic else {
            let ordering = if access.volatile { Ordering::Volatile } else { Ordering::Weak };
            return Ok(plain.attr(Attr::Ordering, ordering));
        };
        let bits = self.types.lower(ty).bits();
        self.require(bits >= 8 && bits.is_power_of_two(), "an atomic type of 2^n bytes", ty)?;
        let atomic = plain.attr(Attr::Ordering, ordering).attr(Attr::Scope, scope);
        Ok(if access.volatile { atomic.flags(Flag::Mmio) } else { atomic })
    }

    pub fn load(&mut self, ty: Ty, pointer: Operand, access: Access) -> Result<Operand> {
        let load = self.access(Op::Load, ty, pointer, access)?;
        let only_releases = matches!(load.attrs.ordering(), Ordering::Release | Ordering::AcqRel);
        ensure!(!only_releases, "a load cannot be `release` or `acq_rel`");
        self.make_leaves(ty, |func, leaf, offset| {
            let address = func.offset(pointer.value, offset.into());
            func.emit(load.typed(leaf).attrs(load.attrs.at_offset(offset.into())), &[address])
        })
    }

    pub fn store(&mut self, value: Operand, pointer: Operand, access: Access) -> Result<()> {
        let store = self.access(Op::Store, value.ty, pointer, access)?;
        let only_acquires = matches!(store.attrs.ordering(), Ordering::Acquire | Ordering::AcqRel);
        ensure!(!only_acquires, "a store cannot be `acquire` or `acq_rel`");
        if value.ty.is_leaf() {
            self.func.emit(store, &[pointer.value, value.value]);
            return Ok(());
        }
        for ((offset, _), leaf) in self.types.leaves(value.ty)?.into_iter().zip(self.leaves(value))
        {
            let address = self.func.offset(pointer.value, offset.into());
            self.func.emit(store.attrs(store.attrs.at_offset(offset.into())), &[address, leaf]);
        }
        Ok(())
    }

    pub fn atomic_rmw(
        &mut self,
        update: Rmw,
        [pointer, value]: [Operand; 2],
        access: Access,
    ) -> Result<Operand> {
        match update {
            Rmw::Xchg => {}
            Rmw::Fadd | Rmw::Fsub | Rmw::Fmax | Rmw::Fmin | Rmw::Fmaximum | Rmw::Fminimum => {
                self.require(value.ty.has_floats(), "a float or a vector of floats", value.ty)?
            }
            _ => self.require_scalar_int(value.ty)?,
        }
        let rmw = self.access(Op::AtomicRmw, value.ty, pointer, access)?.attr(Attr::Rmw, update);
        Ok(self.emit(rmw, value.ty, &[pointer.value, value.value]))
    }

    /// `access` has the ordering for success.
    pub fn compare_exchange(
        &mut self,
        [pointer, expected, new]: [Operand; 3],
        access: Access,
        failure: Ordering,
    ) -> Result<Operand> {
        let ty = expected.ty;
        self.require(ty.lanes() == 0 && !ty.has_floats(), "an integer or a pointer", ty)?;
        self.types.expect(new.ty, ty)?;
        let exchange = self.access(Op::CmpXchg, ty, pointer, access)?;
        let ordering = match (exchange.attrs.ordering(), failure) {
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, _) => success.max(failure),
        };
        let args = [pointer.value, expected.value, new.value];
        let old = self.emit(exchange.attr(Attr::Ordering, ordering), ty, &args).value;
        let succeeded = self.func.icmp(IntCmp::Eq, old, expected.value);
        let pair = self.types.structure(&[ty, Ty::BOOL], false)?;
        Ok(self.gather(pair, &[old, succeeded]))
    }

    pub fn fence(&mut self, ordering: Ordering, scope: Scope) -> Result<()> {
        ensure!(ordering > Ordering::Relaxed, "expected a fence to acquire or to release");
        self.func
            .emit(inst(Op::Fence).attr(Attr::Ordering, ordering).attr(Attr::Scope, scope), &[]);
        Ok(())
    }

    /// A `va_list` is a generic pointer to the next argument.
    pub fn va_arg(&mut self, list: Operand, ty: Ty) -> Result<Operand> {
        let Layout { size, align } = self.types.layout(ty)?;
        let mut next = self.load(Ty::pointer(Space::Generic), list, Access::default())?;
        if align > 1 {
            let past = self.func.binary_int(Op::Add, next.value, (align - 1).into());
            next.value = self.func.binary_int(Op::And, past, -i128::from(align));
        }
        let after = Operand { value: self.func.offset(next.value, size as i64), ..next };
        self.store(after, list, Access::default())?;
        self.load(ty, next, Access::default())
    }

    /// `memcpy`, `memmove` or `memset`. Before LLVM 7 the alignment was an argument.
    pub(super) fn transfer(&mut self, op: Op, args: &[Argument]) -> Result<()> {
        let (&[to, from, length, volatile] | &[to, from, length, _, volatile]) = args else {
            bail!("expected 4 arguments, found {}", args.len());
        };
        let shared = args.get(4).and_then(|_| self.alignment_argument(args[3].operand));
        let align = |arg: Argument| arg.attributes.align.or(shared).unwrap_or(1);
        let mut attrs = Attrs::access(self.space(to.operand.ty)?, align(to));
        if op == Op::Memset {
            self.types.expect(from.operand.ty, Ty::Value(Type::I8))?;
        } else {
            attrs = attrs.with(Attr::SourceSpace, self.space(from.operand.ty)?);
            attrs = attrs.with(Attr::SourceAlign, align(from));
        }
        self.require_scalar_int(length.operand.ty)?;
        self.types.expect(volatile.operand.ty, Ty::BOOL)?;
        if self.known_int(volatile.operand) != Some(0) {
            attrs = attrs.with(Attr::Ordering, Ordering::Volatile);
        }
        self.func.emit(inst(op).attrs(attrs), &[to, from, length].map(|arg| arg.operand.value));
        Ok(())
    }

    /// `memset.pattern`: a loop of stores.
    pub(super) fn fill_with_pattern(&mut self, args: &[Argument]) -> Result<()> {
        let &[to, pattern, count, volatile] = args else {
            bail!("expected 4 arguments, found {}", args.len());
        };
        let (pattern, count) = (pattern.operand, count.operand);
        self.require_scalar_int(count.ty)?;
        self.require_family(Family::Any, pattern.ty)?;
        let stride = self.types.layout(pattern.ty)?.size;
        let mut attrs = Attrs::access(self.space(to.operand.ty)?, to.attributes.align.unwrap_or(1));
        if self.known_int(volatile.operand) != Some(0) {
            attrs = attrs.with(Attr::Ordering, Ordering::Volatile);
        }
        let (func, start) = (&mut *self.func, [to.operand.value, count.value]);
        let (body, state) = func.new_block_with(&start.map(|value| func[value].ty));
        let (after, has_any) = (func.new_block(), func.icmp_int(IntCmp::Ne, count.value, 0));
        func.terminate(Op::Branch, &[has_any], &[(body, &start), (after, &[])]);
        func.open(body);
        func.store(state[0], pattern.value, attrs.at_offset(stride));
        let next = [func.offset(state[0], stride as i64), func.binary_int(Op::Add, state[1], -1)];
        let has_more = func.icmp_int(IntCmp::Ne, next[1], 0);
        func.terminate(Op::Branch, &[has_more], &[(body, &next), (after, &[])]);
        func.open(after);
        Ok(())
    }

    /// `load.relative`: a table's address plus the 32-bit entry at an offset in it.
    pub(super) fn relative_address(&mut self, [table, offset]: [Operand; 2]) -> Result<Operand> {
        self.require_scalar_int(offset.ty)?;
        let (attrs, pointer) =
            (Attrs::access(self.space(table.ty)?, 4), self.types.lower(table.ty));
        let offset = self.func.resize(offset.value, pointer, Op::Sext);
        let place = self.func.binary(Op::PtrAdd, table.value, offset);
        let entry = self.func.load(Type::I32, place, attrs);
        let distance = self.func.resize(entry, pointer, Op::Sext);
        // The sum may be in another object, so it is not a `PtrAdd`.
        Ok(self.emit(inst(Op::Add), table.ty, &[table.value, distance]))
    }

    pub(super) fn known_int(&self, operand: Operand) -> Option<u64> {
        self.require_scalar_int(operand.ty).ok().and_then(|()| self.func[operand.value].bits())
    }

    pub(super) fn alignment_argument(&self, operand: Operand) -> Option<u32> {
        u32::try_from(self.known_int(operand)?).ok().filter(|align| align.is_power_of_two())
    }
}
