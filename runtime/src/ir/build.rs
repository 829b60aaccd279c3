//! Shorthands for emitting instructions.

use ptx_isel_tables::{Attr, Attrs, IntCmp, Op, Space, Type};
use smallvec::SmallVec;

use super::{Function, Inst, Value};

/// A short list of values.
pub type Values = SmallVec<[Value; 8]>;

/// Somewhere to put instructions: a function, or a pass that rewrites them on their way in.
pub trait Build {
    fn func(&mut self) -> &mut Function;

    /// Emits an instruction with one result or none.
    fn emit(&mut self, inst: Inst, args: &[Value]) -> Value;

    /// Emits an instruction with results of the given types; `inst.ty` is ignored.
    fn emit_many(&mut self, inst: Inst, args: &[Value], results: &[Type]) -> Values;

    fn ty(&mut self, value: Value) -> Type {
        self.func()[value].ty
    }

    /// An integer of any width. The number is sign-extended or truncated.
    fn int(&mut self, ty: Type, number: i128) -> Value {
        if ty.bits() <= 64 || i64::try_from(number).is_ok() {
            return self.func().constant(ty, number as u64);
        }
        let halves =
            [number, number >> 64].map(|half| self.func().constant(Type::I64, half as u64));
        let whole = self.emit(Inst::new(Op::Join, Type::I128), &halves);
        self.resize(whole, ty, Op::Sext)
    }

    fn unary(&mut self, op: Op, a: Value) -> Value {
        let ty = self.ty(a);
        self.emit(Inst::new(op, ty), &[a])
    }

    fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        let ty = self.ty(a);
        self.emit(Inst::new(op, ty), &[a, b])
    }

    /// A binary operation whose second operand is a constant.
    fn binary_int(&mut self, op: Op, a: Value, b: i128) -> Value {
        let ty = self.ty(a);
        let b = self.int(ty, b);
        self.binary(op, a, b)
    }

    /// A conversion, or the value itself if it has the type already.
    fn cast(&mut self, op: Op, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty { value } else { self.emit(Inst::new(op, ty), &[value]) }
    }

    /// Truncates an integer, or extends it with the given operation.
    fn resize(&mut self, value: Value, ty: Type, extend: Op) -> Value {
        let op = if ty.bits() < self.ty(value).bits() { Op::Trunc } else { extend };
        self.cast(op, value, ty)
    }

    fn icmp(&mut self, cmp: IntCmp, a: Value, b: Value) -> Value {
        let ty = self.ty(a).with_element(Type::I1);
        self.emit(Inst::new(Op::Icmp, ty).attr(Attr::IntCmp, cmp), &[a, b])
    }

    fn icmp_int(&mut self, cmp: IntCmp, a: Value, b: i128) -> Value {
        let ty = self.ty(a);
        let b = self.int(ty, b);
        self.icmp(cmp, a, b)
    }

    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let ty = self.ty(then);
        self.emit(Inst::new(Op::Select, ty), &[condition, then, otherwise])
    }

    fn extract(&mut self, vector: Value, lane: u32) -> Value {
        let (ty, lane) = (self.ty(vector).element(), self.int(Type::I32, lane.into()));
        self.emit(Inst::new(Op::Extract, ty), &[vector, lane])
    }

    /// The address some bytes further on.
    fn offset(&mut self, address: Value, bytes: i64) -> Value {
        if bytes == 0 { address } else { self.binary_int(Op::PtrAdd, address, bytes.into()) }
    }

    /// The generic form of an address in `space`.
    fn generic_address(&mut self, address: Value, space: Space) -> Value {
        if space == Space::Generic {
            return address;
        }
        let ty = self.ty(address).with_element(Type::I64);
        self.emit(Inst::new(Op::ToGeneric, ty).attr(Attr::Space, space), &[address])
    }

    /// The form that a generic address has in `space`, whose pointers have the type `pointer`.
    fn specific_address(&mut self, address: Value, space: Space, pointer: Type) -> Value {
        if space == Space::Generic {
            return address;
        }
        let ty = self.ty(address).with_element(pointer);
        self.emit(Inst::new(Op::FromGeneric, ty).attr(Attr::Space, space), &[address])
    }

    fn load(&mut self, ty: Type, address: Value, attrs: Attrs) -> Value {
        self.emit(Inst::new(Op::Load, ty).attrs(attrs), &[address])
    }

    fn store(&mut self, address: Value, value: Value, attrs: Attrs) {
        self.emit(Inst::new(Op::Store, Type::VOID).attrs(attrs), &[address, value]);
    }
}

impl Build for Function {
    #[inline]
    fn func(&mut self) -> &mut Function {
        self
    }

    #[inline]
    fn emit(&mut self, inst: Inst, args: &[Value]) -> Value {
        let value = self.create(inst, args);
        self.schedule(value);
        value
    }

    fn emit_many(&mut self, inst: Inst, args: &[Value], results: &[Type]) -> Values {
        let value = self.create_many(inst, args, results);
        self.schedule(value);
        self.results(value).collect()
    }
}

impl Function {
    /// Like [`Function::create`], with results of the given types.
    pub fn create_many(&mut self, inst: Inst, args: &[Value], results: &[Type]) -> Value {
        let value = self.create(inst.typed(results.first().copied().unwrap_or(Type::VOID)), args);
        for &ty in results.iter().skip(1) {
            self.add_result(value, ty);
        }
        value
    }
}
