//! Vectors: their operations become operations on packed registers, or on lanes.

use ptx_isel_tables::{IntCmp, Op, Type};

use super::Legalizer;
use crate::ir::{Build, Inst, Value, Values};
use crate::optimize::is_legal;

impl Legalizer<'_> {
    /// The type of the pieces in which a vector is held, and the lanes in each.
    fn chunking(&self, ty: Type) -> (Type, u32) {
        let chunk = self.layout(ty).map_or(ty, |(part, _)| part);
        (chunk, chunk.lanes().max(1))
    }

    fn lane(&mut self, vector: Value, index: u32) -> Value {
        let ty = self.func[vector].ty;
        if self.is_register(ty) {
            return self.extract(vector, index);
        }
        let (chunk, width) = self.chunking(ty);
        let part = self.part(vector, index / width);
        if chunk.is_vector() { self.extract(part, index % width) } else { part }
    }

    fn with_lanes(&mut self, ty: Type, lanes: &[Value]) -> Value {
        let (chunk, width) = self.chunking(ty);
        let pack = |lanes: &[Value]| {
            if chunk.is_vector() { self.emit(Inst::new(Op::Build, chunk), lanes) } else { lanes[0] }
        };
        let chunks: Values = lanes.chunks(width as usize).map(pack).collect();
        if chunk == ty { chunks[0] } else { self.whole(ty, &chunks) }
    }

    /// An operation on vectors that fit no register. If all are packed alike, it stays packed.
    pub(super) fn split_vector(&mut self, value: Value) -> Value {
        let (inst, args) = (self.func[value], Values::from(self.func.args(value)));
        let (chunk, width) = self.chunking(inst.ty);
        let is_alike = |&arg: &Value| {
            let ty = self.func[arg].ty;
            !ty.is_vector() || !self.is_register(ty) && self.chunking(ty).1 == width
        };
        if chunk == inst.ty || !args.iter().all(is_alike) {
            return self.lane_by_lane(value);
        }
        let chunks = self.map_pieces(inst.typed(chunk), &args, inst.ty.lanes() / width, Self::part);
        self.whole(inst.ty, &chunks)
    }

    /// A comparison of packed pairs, if the target has one.
    fn compare_pairs(&mut self, inst: Inst, [a, b]: [Value; 2]) -> Option<Value> {
        let (ty, pair) = (self.func[a].ty, Inst::new(Op::FcmpPair, Type::I1).attrs(inst.attrs));
        let (chunk, width) = self.chunking(ty);
        (width == 2 && is_legal(self.cx, self.func, pair, &[chunk; 2], 2)).then_some(())?;
        let mut lanes = Values::new();
        for index in 0..ty.lanes() / 2 {
            let args =
                [a, b].map(|whole| if chunk == ty { whole } else { self.part(whole, index) });
            lanes.extend(self.emit_many(pair, &args, &[Type::I1; 2]));
        }
        Some(self.with_lanes(inst.ty, &lanes))
    }

    pub(super) fn lane_by_lane(&mut self, value: Value) -> Value {
        let (inst, args) = (self.func[value], Values::from(self.func.args(value)));
        if let (Op::Fcmp, &[a, b]) = (inst.op, &args[..])
            && let Some(compared) = self.compare_pairs(inst, [a, b])
        {
            return compared;
        }
        let lanes =
            self.map_pieces(inst.typed(inst.ty.element()), &args, inst.ty.lanes(), Self::lane);
        self.with_lanes(inst.ty, &lanes)
    }

    /// Emits `inst` for each piece of the operands. A scalar operand serves them all.
    fn map_pieces(
        &mut self,
        inst: Inst,
        args: &[Value],
        count: u32,
        piece: fn(&mut Self, Value, u32) -> Value,
    ) -> Values {
        let emit = |index| {
            let split = |&arg: &Value| {
                if self.func[arg].ty.is_vector() { piece(self, arg, index) } else { arg }
            };
            let args: Values = args.iter().map(split).collect();
            self.emit(inst, &args)
        };
        (0..count).map(emit).collect()
    }

    /// Each bit of the index halves the candidates: first whole registers, then the lanes of one.
    fn variable_lane(&mut self, vector: Value, index: Value) -> Value {
        let ty = self.func[vector].ty;
        let (mut candidates, width): (Values, _) = match self.layout(ty) {
            Some((chunk, count)) => {
                ((0..count).map(|at| self.part(vector, at)).collect(), chunk.lanes().max(1))
            }
            None => ((0..ty.lanes()).map(|at| self.lane(vector, at)).collect(), 1),
        };
        let mut bit = width;
        while candidates.len() > 1 {
            let masked = self.binary_int(Op::And, index, bit.into());
            let is_set = self.icmp_int(IntCmp::Ne, masked, 0);
            let choose = |pair: &[Value]| match *pair {
                [even, odd] => self.select(is_set, odd, even),
                _ => pair[0],
            };
            (candidates, bit) = (candidates.chunks(2).map(choose).collect(), 2 * bit);
        }
        if width == 1 {
            return candidates[0];
        }
        let within = self.binary_int(Op::And, index, (width - 1).into());
        self.emit(Inst::new(Op::Extract, ty.element()), &[candidates[0], within])
    }

    /// `build`, `extract` and `insert`. A variable index selects among all lanes.
    pub(super) fn move_lanes(&mut self, value: Value) -> Value {
        let (inst, args) = (self.func[value], Values::from(self.func.args(value)));
        if inst.op == Op::Build {
            return self.with_lanes(inst.ty, &args);
        }
        let (vector, index) = (args[0], args[args.len() - 1]);
        let ty = self.func[vector].ty;
        let known =
            self.func[index].bits().map(|index| index as u32).filter(|&index| index < ty.lanes());
        match (inst.op, known, self.layout(ty)) {
            (Op::Extract, Some(index), Some(_)) => self.lane(vector, index),
            (Op::Extract, Some(_), None) => self.keep(value),
            (Op::Extract, None, _) => self.variable_lane(vector, index),
            (_, Some(index), Some((chunk, count))) => {
                let (mut chunks, width) = (
                    (0..count).map(|at| self.part(vector, at)).collect::<Values>(),
                    chunk.lanes().max(1),
                );
                let (changed, within) = (
                    &mut chunks[(index / width) as usize],
                    self.int(Type::I32, (index % width).into()),
                );
                *changed = if chunk.is_vector() {
                    self.emit(inst.typed(chunk), &[*changed, args[1], within])
                } else {
                    args[1]
                };
                self.whole(ty, &chunks)
            }
            _ => {
                let choose = |at: u32| {
                    let (is_here, old) =
                        (self.icmp_int(IntCmp::Eq, index, at.into()), self.lane(vector, at));
                    self.select(is_here, args[1], old)
                };
                let lanes: Values = (0..ty.lanes()).map(choose).collect();
                self.with_lanes(ty, &lanes)
            }
        }
    }
}
