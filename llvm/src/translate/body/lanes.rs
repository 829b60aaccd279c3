//! The intrinsics that move or number the lanes of vectors.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, Value, Values};
use ptx_isel_tables::{Family, IntCmp, Op, Type};

use super::intrinsic_table::Arrangement;
use super::{Builder, Call, Operand, inst};
use crate::translate::types::{Ty, Types};

impl Builder<'_, '_> {
    fn vector_of(&mut self, element: Ty, lanes: &[Value]) -> Result<Operand> {
        Ok(self.emit(inst(Op::Build), Types::vector(element, lanes.len() as u64)?, lanes))
    }

    pub(super) fn rearrange(
        &mut self,
        arrangement: Arrangement,
        call: &Call<'_>,
    ) -> Result<Operand> {
        let [vector] = call.first()?;
        let (element, width) = (self.element(vector.ty)?, vector.ty.lanes() as usize);
        let mut lanes = self.split(vector);
        // The lanes from a constant index on that a shorter vector covers.
        let window = |builder: &Self, part: Ty, index| {
            builder.types.expect(builder.element(part)?, element)?;
            let room = vector.ty.lanes().checked_sub(part.lanes()).map(u64::from);
            match builder.known_int(index).filter(|&start| Some(start) <= room) {
                Some(start) => Ok(start as usize..start as usize + part.lanes() as usize),
                None => bail!("expected a constant index that keeps within the vector"),
            }
        };
        match arrangement {
            Arrangement::Reverse => lanes.reverse(),
            Arrangement::Extract => {
                lanes = lanes[window(self, call.result.ty, call.first::<2>()?[1])?].into();
            }
            Arrangement::Insert => {
                let [_, part, index] = call.first()?;
                let window = window(self, part.ty, index)?;
                lanes[window].copy_from_slice(&self.split(part));
            }
            Arrangement::SpliceLeft | Arrangement::SpliceRight => {
                let [_, second, offset] = call.first()?;
                self.types.expect(second.ty, vector.ty)?;
                let offset = self.known_int(offset).map(|offset| offset as i32);
                let Some(offset) = offset.filter(|it| it.unsigned_abs() as usize <= width) else {
                    bail!("expected a constant offset of at most {width}");
                };
                // Before LLVM 22, the sign gave the direction.
                let is_right = arrangement == Arrangement::SpliceRight || offset < 0;
                let distance = offset.unsigned_abs() as usize;
                lanes.extend(self.split(second));
                lanes = lanes[if is_right { width - distance } else { distance }..][..width].into();
            }
            Arrangement::Interleave => {
                Types::vector(element, (width * call.args.len()) as u64)?;
                for arg in &call.args[1..] {
                    self.types.expect(arg.operand.ty, vector.ty)?;
                    lanes.extend(self.split(arg.operand));
                }
                lanes = transposed(&lanes, width);
            }
            Arrangement::Deinterleave => return self.deinterleave(element, &lanes, call.result.ty),
        }
        self.vector_of(element, &lanes)
    }

    fn deinterleave(&mut self, element: Ty, lanes: &[Value], result: Ty) -> Result<Operand> {
        let count = self.types.leaf_count(result) as usize;
        let divides = count > 0 && lanes.len().is_multiple_of(count);
        self.require(divides, "a result that shares out the lanes evenly", result)?;
        let (lanes, width) = (transposed(lanes, count), lanes.len() / count);
        let parts = lanes.chunks(width).map(|part| Ok(self.vector_of(element, part)?.value));
        let parts = parts.collect::<Result<Values>>()?;
        let ty = self.types.structure(&vec![element.with_lanes(width as u32); count], false)?;
        Ok(self.gather(ty, &parts))
    }

    /// Moves the lanes that are on to the front of `rest`.
    pub(super) fn compress(&mut self, [vector, mask, rest]: [Operand; 3]) -> Result<Operand> {
        self.element(vector.ty)?;
        self.types.expect(mask.ty, Ty::BOOL.with_lanes(vector.ty.lanes()))?;
        self.types.expect(rest.ty, vector.ty)?;
        let (mut value, mut count) = (rest.value, self.func.constant(Type::I32, 0));
        for (lane, is_on) in self.split(vector).into_iter().zip(self.split(mask)) {
            let inserted = self.emit(inst(Op::Insert), vector.ty, &[value, lane, count]).value;
            value = self.func.select(is_on, inserted, value);
            let step = self.func.cast(Op::Zext, is_on, Type::I32);
            count = self.func.binary(Op::Add, count, step);
        }
        Ok(Operand { ty: vector.ty, value })
    }

    pub(super) fn lane_numbers(&mut self, ty: Ty) -> Result<Operand> {
        let element = self.element(ty)?;
        self.require_family(Family::Int, ty)?;
        let lanes: Values =
            (0..ty.lanes()).map(|lane| self.scalar(element, lane.into()).value).collect();
        self.vector_of(element, &lanes)
    }

    /// Whether `base` plus the number of each lane is below `limit`, without wrapping.
    pub(super) fn active_lanes(&mut self, [base, limit]: [Operand; 2], ty: Ty) -> Result<Operand> {
        self.require_scalar_int(base.ty)?;
        self.types.expect(limit.ty, base.ty)?;
        let room = self.func.binary(Op::UsubSat, limit.value, base.value);
        let wide = Type::int(self.func[room].ty.bits().max(32));
        let room = self.func.cast(Op::Zext, room, wide);
        let lanes: Values = (0..ty.lanes())
            .map(|lane| self.func.icmp_int(IntCmp::Ugt, room, lane.into()))
            .collect();
        self.vector_of(Ty::BOOL, &lanes)
    }

    /// The number of the first lane that is not 0, or else the number of lanes.
    pub(super) fn first_set_lane(&mut self, vector: Operand, ty: Ty) -> Result<Operand> {
        self.require_scalar_int(self.element(vector.ty)?)?;
        self.require_scalar_int(ty)?;
        let mut value = self.scalar(ty, vector.ty.lanes().into()).value;
        for (number, lane) in self.split(vector).into_iter().enumerate().rev() {
            let (is_set, number) =
                (self.func.icmp_int(IntCmp::Ne, lane, 0), self.scalar(ty, number as u64));
            value = self.func.select(is_set, number.value, value);
        }
        Ok(Operand { ty, value })
    }
}

/// Reads rows of `width` lanes column by column.
fn transposed(lanes: &[Value], width: usize) -> Values {
    (0..width).flat_map(|column| lanes[column..].iter().step_by(width).copied()).collect()
}
