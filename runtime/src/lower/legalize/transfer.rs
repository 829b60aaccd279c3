//! `memcpy`, `memmove` and `memset`: unrolled when short, and otherwise loops.

use ptx_isel_tables::{Attr, Attrs, IntCmp, Op, Space, Type};
use smallvec::smallvec;

use super::Legalizer;
use crate::ir::{Build, Value, Values};

/// As in llc, a transfer of this many bytes or more is a loop.
const LOOP_BYTES: u64 = 128;
/// The most that one step moves.
const MAX_STEP: u32 = 16;

#[derive(Clone, Copy)]
struct Transfer {
    op: Op,
    to: Value,
    to_access: Attrs,
    /// For `memset`, the byte.
    from: Value,
    from_access: Attrs,
}

impl Transfer {
    /// The widest step that both sides are aligned for.
    fn step(self) -> u32 {
        let source = if self.op == Op::Memset { MAX_STEP } else { self.from_access.align() };
        self.to_access.align().min(source).min(MAX_STEP)
    }
}

fn step_type(bytes: u32) -> Type {
    if bytes > 8 { Type::I64.vector(bytes / 8) } else { Type::int(8 * bytes) }
}

impl Legalizer<'_> {
    pub(super) fn transfer(&mut self, value: Value) -> Value {
        let (inst, args) = (self.func[value], Values::from(self.func.args(value)));
        let access = |space, align| {
            Attrs::access(inst.attrs.get(space), inst.attrs.get(align))
                .with(Attr::Ordering, inst.attrs.ordering())
        };
        let (to_access, from_access) =
            (access(Attr::Space, Attr::Align), access(Attr::SourceSpace, Attr::SourceAlign));
        let transfer = Transfer { op: inst.op, to: args[0], to_access, from: args[1], from_access };
        // Only a kernel's own parameters can be indexed.
        let must_unroll = to_access.space() == Space::Param
            || from_access.space() == Space::Param && !self.cx.is_kernel();
        let length = self.resize(args[2], Type::I64, Op::Zext);
        match self.func[length].bits() {
            Some(length) if length < LOOP_BYTES || must_unroll && length <= u32::MAX.into() => {
                self.unrolled(transfer, 0, length);
            }
            _ if inst.op == Op::Memmove => self.overlapping(transfer, length),
            _ => self.forwards(transfer, length),
        }
        self.tuple(&[])
    }

    /// Reads everything before it writes, so the two sides may overlap.
    fn unrolled(&mut self, transfer: Transfer, mut offset: u64, end: u64) {
        let mut read = Vec::new();
        while offset < end {
            let bytes = 1 << (end - offset).min(transfer.step().into()).ilog2();
            let at = self.int(Type::I64, offset.into());
            read.push((at, self.read_step(transfer, at, bytes)));
            offset += u64::from(bytes);
            if transfer.op != Op::Memmove && read.len() == 8 || offset == end {
                read.drain(..).for_each(|(at, value)| self.write_step(transfer, at, value));
            }
        }
    }

    fn forwards(&mut self, transfer: Transfer, length: Value) {
        let step = transfer.step();
        let (zero, bulk) =
            (self.int(Type::I64, 0), self.binary_int(Op::And, length, -i128::from(step)));
        self.step_loop(transfer, zero, bulk, step.into());
        match (self.func[bulk].bits(), self.func[length].bits()) {
            (Some(bulk), Some(length)) => self.unrolled(transfer, bulk, length),
            _ if step > 1 => self.step_loop(transfer, bulk, length, 1),
            _ => {}
        }
    }

    /// Copies away from the overlap. Addresses in different spaces compare in their generic form.
    fn overlapping(&mut self, transfer: Transfer, length: Value) {
        let (mut to, mut from) = (transfer.to, transfer.from);
        if transfer.to_access.space() != transfer.from_access.space() {
            to = self.generic_address(to, transfer.to_access.space());
            from = self.generic_address(from, transfer.from_access.space());
        }
        let is_upwards = self.icmp(IntCmp::Ult, from, to);
        let backwards = |this: &mut Self| {
            let step = i128::from(transfer.step());
            let (zero, bulk) = (this.int(Type::I64, 0), this.binary_int(Op::And, length, -step));
            if step > 1 {
                this.step_loop(transfer, length, bulk, -1);
            }
            this.step_loop(transfer, bulk, zero, -step);
            Values::new()
        };
        self.if_else(is_upwards, backwards, |this| {
            this.forwards(transfer, length);
            Values::new()
        });
    }

    /// Moves the bytes between two offsets, downwards if `step` is negative.
    fn step_loop(&mut self, transfer: Transfer, start: Value, end: Value, step: i128) {
        let has_work = self.icmp(IntCmp::Ne, start, end);
        self.repeat_if(has_work, &[start], |this, state| {
            let next = this.binary_int(Op::Add, state[0], step);
            let at = if step < 0 { next } else { state[0] };
            let value = this.read_step(transfer, at, step.unsigned_abs() as u32);
            this.write_step(transfer, at, value);
            (this.icmp(IntCmp::Ne, next, end), smallvec![next])
        });
    }

    fn at(&mut self, base: Value, offset: Value) -> Value {
        let offset = self.resize(offset, self.func[base].ty, Op::Zext);
        self.binary(Op::PtrAdd, base, offset)
    }

    fn read_step(&mut self, transfer: Transfer, offset: Value, bytes: u32) -> Value {
        let ty = step_type(bytes);
        if transfer.op != Op::Memset {
            let address = self.at(transfer.from, offset);
            return self.load(ty, address, transfer.from_access.with(Attr::Align, bytes));
        }
        let byte = self.cast(Op::Zext, transfer.from, ty.element());
        let word =
            if bytes == 1 { byte } else { self.binary_int(Op::Mul, byte, 0x0101_0101_0101_0101) };
        if ty.is_vector() { self.whole(ty, &[word; 2]) } else { word }
    }

    fn write_step(&mut self, transfer: Transfer, offset: Value, value: Value) {
        let (address, bytes) = (self.at(transfer.to, offset), self.func[value].ty.bytes());
        self.store(address, value, transfer.to_access.with(Attr::Align, bytes));
    }
}
