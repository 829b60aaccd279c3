//! Masked loads and stores, which become an access for each lane, behind a branch if need be.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, Function, Inst, Value, Values};
use ptx_isel_tables::{Attrs, Op};

use super::{Argument, Builder, Operand, inst};
use crate::translate::types::Ty;

/// The addresses of a vector's lanes, and which of them are accessed.
struct Lanes {
    /// One pointer to consecutive elements, or a vector of pointers.
    pointer: Operand,
    mask: Value,
    attrs: Attrs,
    stride: u64,
    /// The pointer moves on past each lane that is on, and past no other.
    is_packed: bool,
}

impl Builder<'_, '_> {
    /// `masked.load`, `masked.gather` and `masked.expandload`.
    pub(super) fn masked_load(&mut self, args: &[Argument], is_packed: bool) -> Result<Operand> {
        let Some((otherwise, rest)) = args.split_last() else { bail!("expected 3 arguments") };
        let Operand { ty, value: otherwise } = otherwise.operand;
        let (mut lanes, element) =
            (self.masked_lanes(ty, rest, is_packed)?, self.types.lower(ty).element());
        let load = |lane| {
            let otherwise = self.func.extract(otherwise, lane);
            self.for_lane(&mut lanes, lane, &[otherwise], |func, address, attrs| {
                Values::from_elem(func.load(element, address, attrs), 1)
            })[0]
        };
        let values: Values = (0..ty.lanes()).map(load).collect();
        Ok(self.emit(inst(Op::Build), ty, &values))
    }

    /// `masked.store`, `masked.scatter` and `masked.compressstore`.
    pub(super) fn masked_store(&mut self, args: &[Argument], is_packed: bool) -> Result<()> {
        let Some((vector, rest)) = args.split_first() else { bail!("expected 3 arguments") };
        let mut lanes = self.masked_lanes(vector.operand.ty, rest, is_packed)?;
        for lane in 0..vector.operand.ty.lanes() {
            self.for_lane(&mut lanes, lane, &[], |func, address, attrs| {
                let value = func.extract(vector.operand.value, lane);
                func.store(address, value, attrs);
                Values::new()
            });
        }
        Ok(())
    }

    /// `args` are the pointer, an alignment before LLVM 22, and the mask.
    fn masked_lanes(&self, vector: Ty, args: &[Argument], is_packed: bool) -> Result<Lanes> {
        let (pointer, align, mask) = match *args {
            [pointer, mask] => (pointer.operand, pointer.attributes.align, mask.operand),
            [pointer, align, mask] => {
                (pointer.operand, self.alignment_argument(align.operand), mask.operand)
            }
            _ => bail!("expected 3 or 4 arguments"),
        };
        let element = self.types.lower(self.element(vector)?);
        self.require(element.bits().is_multiple_of(8), "lanes of whole bytes", vector)?;
        self.types.expect(mask.ty, Ty::BOOL.with_lanes(vector.lanes()))?;
        if is_packed {
            self.space(pointer.ty)?;
        } else if pointer.ty.lanes() > 0 {
            self.types.expect(pointer.ty, pointer.ty.with_lanes(vector.lanes()))?;
        }
        let attrs = Attrs::access(self.space(pointer.ty.with_lanes(0))?, align.unwrap_or(1));
        Ok(Lanes { pointer, mask: mask.value, attrs, stride: element.bytes().into(), is_packed })
    }

    /// Gives the results of `access` if the lane is on, and `otherwise` if it is off.
    fn for_lane(
        &mut self,
        lanes: &mut Lanes,
        lane: u32,
        otherwise: &[Value],
        access: impl FnOnce(&mut Function, Value, Attrs) -> Values,
    ) -> Values {
        let (pointer, offset) = (lanes.pointer.value, lanes.stride * u64::from(lane));
        let test = self.func.extract(lanes.mask, lane);
        if lanes.is_packed {
            let [stride, none] =
                [lanes.stride, 0].map(|it| self.scalar(lanes.pointer.ty, it).value);
            let step = self.func.select(test, stride, none);
            lanes.pointer.value = self.func.binary(Op::PtrAdd, pointer, step);
        }
        let access = |func: &mut Function| {
            let (address, attrs) = match lanes.pointer.ty.lanes() {
                0 if lanes.is_packed => (pointer, lanes.attrs.at_offset(lanes.stride)),
                0 => (func.offset(pointer, offset as i64), lanes.attrs.at_offset(offset)),
                _ => (func.extract(pointer, lane), lanes.attrs),
            };
            access(func, address, attrs)
        };
        let (known, func) = (self.lane_bits(lanes.mask, lane), &mut *self.func);
        match known {
            Some(0) => return otherwise.into(),
            Some(_) => return access(func),
            None => {}
        }
        let (on, after) = (func.new_block(), func.new_block());
        func.terminate(Op::Branch, &[test], &[(on, &[]), (after, otherwise)]);
        func.open(on);
        let results = access(func);
        func.terminate(Op::Jump, &[], &[(after, &results)]);
        func.open(after);
        let param = |&value: &Value| func.create(Inst::new(Op::Param, func[value].ty), &[]);
        let params: Values = otherwise.iter().map(param).collect();
        func[after].params = func.new_list(&params);
        params
    }
}
