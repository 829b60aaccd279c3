//! Operations on the lanes of vectors.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, Inst, Value, Values};
use ptx_isel_tables::{Flags, Op, Type};

use super::{Builder, Operand, inst};
use crate::translate::constant::{Constant, Form};
use crate::translate::types::Ty;

impl Builder<'_, '_> {
    /// The type of a vector's lanes.
    pub(super) fn element(&self, vector: Ty) -> Result<Ty> {
        self.require(vector.lanes() > 0, "a vector", vector)?;
        Ok(vector.with_lanes(0))
    }

    fn lane_index(&mut self, index: Operand) -> Result<Value> {
        self.require_scalar_int(index.ty)?;
        Ok(match self.func[index.value].bits() {
            Some(lane) => self.func.constant(Type::I32, lane),
            None => self.func.resize(index.value, Type::I32, Op::Zext),
        })
    }

    /// Whether an index is a constant past the last lane, which makes the result poison.
    fn is_outside(&self, index: Value, vector: Ty) -> bool {
        self.func[index].bits().is_some_and(|lane| lane >= vector.lanes().into())
    }

    pub fn extract_element(&mut self, vector: Operand, index: Operand) -> Result<Operand> {
        let (element, index) = (self.element(vector.ty)?, self.lane_index(index)?);
        if self.is_outside(index, vector.ty) {
            return self.undef(element);
        }
        Ok(self.emit(inst(Op::Extract), element, &[vector.value, index]))
    }

    pub fn insert_element(&mut self, [vector, lane, index]: [Operand; 3]) -> Result<Operand> {
        self.types.expect(lane.ty, self.element(vector.ty)?)?;
        let index = self.lane_index(index)?;
        if self.is_outside(index, vector.ty) {
            return self.undef(vector.ty);
        }
        Ok(self.emit(inst(Op::Insert), vector.ty, &[vector.value, lane.value, index]))
    }

    pub fn shuffle(&mut self, a: Operand, b: Operand, mask: &Constant<'_>) -> Result<Operand> {
        let (element, width) = (self.element(a.ty)?, a.ty.lanes());
        self.types.expect(b.ty, a.ty)?;
        self.types.expect(self.element(mask.ty)?, Ty::Value(Type::I32))?;
        let (mut lanes, mut previous) = (Values::new(), None);
        for lane in (0..mask.ty.lanes()).map(|lane| mask.lane(lane)) {
            let choice = lane.bits().map(|bits| bits as u32);
            lanes.push(match choice {
                Some(_) if choice == previous => lanes[lanes.len() - 1],
                Some(from) if from < width => self.func.extract(a.value, from),
                Some(from) if from < 2 * width => self.func.extract(b.value, from - width),
                None if matches!(lane.form, Form::Undef) => self.undef(element)?.value,
                _ => bail!("expected a mask of constants below {}", 2 * width),
            });
            previous = choice;
        }
        Ok(self.emit(inst(Op::Build), element.with_lanes(mask.ty.lanes()), &lanes))
    }

    pub(super) fn split(&mut self, vector: Operand) -> Values {
        (0..vector.ty.lanes()).map(|lane| self.func.extract(vector.value, lane)).collect()
    }

    /// `lanes` copies of a scalar; the scalar itself if `lanes` is 0.
    pub(super) fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        if lanes == 0 {
            return scalar;
        }
        let ty = self.func[scalar].ty.vector(lanes);
        self.func.emit(Inst::new(Op::Build, ty), &Values::from_elem(scalar, lanes as usize))
    }

    /// A constant with the same bits in every lane.
    #[inline]
    pub(super) fn uniform(&mut self, ty: Type, bits: u64) -> Value {
        let scalar = self.func.constant(ty.element(), bits);
        self.splat(scalar, ty.lanes())
    }

    /// The bits of one lane of a vector, or of a scalar, if they are a constant.
    pub(super) fn lane_bits(&self, value: Value, lane: u32) -> Option<u64> {
        let inst = &self.func[value];
        if inst.op == Op::Build {
            return self.func[self.func.arg(value, lane as usize)].bits();
        }
        let (element, packed) = (inst.ty.element(), inst.bits()? as i64);
        Some((packed >> (lane * element.bits()).min(63)) as u64 & element.mask())
    }

    /// Combines the lanes of a vector, after `start` if there is one.
    pub(super) fn reduce(
        &mut self,
        op: Op,
        flags: Flags,
        start: Option<Operand>,
        vector: Operand,
        in_order: bool,
    ) -> Result<Operand> {
        let ty = self.element(vector.ty)?;
        self.require_family(op.signature().t, ty)?;
        self.types.expect(start.map_or(ty, |start| start.ty), ty)?;
        let mut lanes = self.split(vector);
        let mut combine = |a, b| self.emit(inst(op).flags(flags), ty, &[a, b]).value;
        // Adding the two halves lane by lane lets packed arithmetic do two at a time.
        while !in_order && lanes.len() > 1 {
            let half = lanes.len().div_ceil(2);
            for lane in half..lanes.len() {
                lanes[lane - half] = combine(lanes[lane - half], lanes[lane]);
            }
            lanes.truncate(half);
        }
        lanes.insert_many(0, start.map(|start| start.value));
        Ok(Operand { ty, value: lanes[1..].iter().fold(lanes[0], |a, &b| combine(a, b)) })
    }
}
