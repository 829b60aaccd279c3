//! How a value that fits no register is held: as an [`Op::Parts`] of smaller values.

use ptx_isel_tables::{Class, Op, Type};

use super::Legalizer;
use crate::ir::{Block, Build, Inst, Value, Values};

impl Legalizer<'_> {
    /// Whether a type needs no splitting. That includes those that are no value's.
    #[inline]
    pub(super) fn is_register(&self, ty: Type) -> bool {
        match ty.class() {
            Class::V2F32 => self.packs_f32,
            Class::OtherInt | Class::OtherFloat | Class::OtherVector => false,
            _ => true,
        }
    }

    /// The type of a value's parts and their number, unless it fits a register.
    ///
    /// - A vector is packed registers if its lanes fill them, and otherwise its lanes.
    /// - An integer of an odd width is the low bits of the next power of two, 16 at least.
    /// - A wider integer than a register's is its two halves.
    /// - An `f128` is its bits.
    pub(super) fn layout(&self, ty: Type) -> Option<(Type, u32)> {
        if self.is_register(ty) {
            return None;
        }
        let (bits, lanes) = (ty.bits(), ty.lanes());
        Some(if ty.is_vector() {
            let mut packed =
                [4, 2].into_iter().filter(|&n| lanes % n == 0 && self.is_register(ty.vector(n)));
            packed.next().map_or((ty.element(), lanes), |n| (ty.vector(n), lanes / n))
        } else if ty.is_float() {
            (ty.as_int(), 1)
        } else if bits > 64 && bits.is_power_of_two() {
            (Type::int(bits / 2), 2)
        } else {
            (Type::int(bits.next_power_of_two().max(16)), 1)
        })
    }

    /// One part of a value that does not fit a register.
    pub(super) fn part(&mut self, value: Value, index: u32) -> Value {
        if self.func[value].op == Op::Parts {
            return self.func.arg(value, index as usize);
        }
        let part = self.layout(self.func[value].ty).map_or(self.func[value].ty, |(part, _)| part);
        self.func.slice_constant(value, index * part.bits(), part).unwrap_or(value)
    }

    pub(super) fn whole(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.func.create(Inst::new(Op::Parts, ty), parts)
    }

    /// Appends the registers that hold a value.
    pub(super) fn registers(&mut self, value: Value, out: &mut Values) {
        let Some((_, count)) = self.layout(self.func[value].ty) else { return out.push(value) };
        for index in 0..count {
            let part = self.part(value, index);
            self.registers(part, out);
        }
    }

    /// Makes a value of any type out of new block parameters, which it appends.
    pub(super) fn new_params(&mut self, ty: Type, params: &mut Values) -> Value {
        let Some((part, count)) = self.layout(ty) else {
            params.push(self.func.new_param(ty));
            return params[params.len() - 1];
        };
        let parts: Values = (0..count).map(|_| self.new_params(part, params)).collect();
        self.whole(ty, &parts)
    }

    fn all_fit(&self, values: &[Value]) -> bool {
        values.iter().all(|&value| self.is_register(self.func[value].ty))
    }

    pub(super) fn split_params(&mut self, block: Block) {
        if self.all_fit(self.func.params(block)) {
            return;
        }
        let mut params = Values::new();
        for slot in self.func[block].params.range() {
            let old = self.func.pool[slot];
            let new = self.new_params(self.func[old].ty, &mut params);
            self.func.replace(old, new);
        }
        self.func[block].params = self.func.new_list(&params);
    }

    pub(super) fn split_args(&mut self, edge: usize) {
        let old = self.func.edges[edge].args;
        if !self.all_fit(self.func.list(old)) {
            let mut args = Values::new();
            old.range().for_each(|slot| self.registers(self.func.pool[slot], &mut args));
            self.func.edges[edge].args = self.func.new_list(&args);
        }
    }

    /// The scalar operations that take a value apart, put one together, or treat its parts alike.
    /// Rules express all others in terms of these.
    pub(super) fn on_parts(&mut self, value: Value) -> Option<Value> {
        let (inst, args) = (self.func[value], Values::from(self.func.args(value)));
        let source = self.func[*args.first()?].ty;
        let (own, theirs) = (self.layout(inst.ty), self.layout(source));
        Some(match inst.op {
            Op::Trunc if own == Some((source, 1)) => {
                match self.func[args[0]].bits().filter(|_| source.bits() <= 64) {
                    Some(bits) => self.func.constant(inst.ty, bits),
                    None => self.whole(inst.ty, &args),
                }
            }
            Op::Trunc | Op::Anyext if theirs.is_some_and(|(part, _)| part == inst.ty) => {
                self.part(args[0], 0)
            }
            Op::High if theirs == Some((inst.ty, 2)) => self.part(args[0], 1),
            Op::Join if own == Some((source, 2)) => self.whole(inst.ty, &args),
            Op::Select | Op::Freeze | Op::Copy => {
                let (part, count) = own?;
                let of_part = |index| {
                    let is_condition = |at| inst.op == Op::Select && at == 0;
                    let split =
                        |(at, &arg)| if is_condition(at) { arg } else { self.part(arg, index) };
                    let args: Values = args.iter().enumerate().map(split).collect();
                    self.emit(inst.typed(part), &args)
                };
                let parts: Values = (0..count).map(of_part).collect();
                self.whole(inst.ty, &parts)
            }
            _ => return None,
        })
    }
}
