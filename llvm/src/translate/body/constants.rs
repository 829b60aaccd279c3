//! Constants as operands. Those that the IR cannot hold in one value become instructions.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, GlobalId, Inst, Symbol, Value, Values};
use ptx_isel_tables::{Flags, Op, Space, Type};
use smallvec::SmallVec;

use super::{Builder, Operand, inst};
use crate::translate::constant::{Cast, Constant, Form, Operator};
use crate::translate::types::Ty;

impl Builder<'_, '_> {
    /// A constant from its bits, as in [`Form::Bits`].
    #[inline]
    pub fn scalar(&mut self, ty: Ty, bits: u64) -> Operand {
        Operand { ty, value: self.func.constant(self.types.lower(ty), bits) }
    }

    pub fn constant(&mut self, constant: &Constant<'_>) -> Result<Operand> {
        let ty = constant.ty;
        self.check_size()?;
        let operand = match &constant.form {
            Form::Zero => self.make_leaves(ty, |func, leaf, _| func.constant(leaf, 0))?,
            Form::Undef => self.undef(ty)?,
            Form::Bits(bits) => self.scalar(ty, *bits),
            Form::Words(words) => Operand { ty, value: self.wide(self.types.lower(ty), words) },
            Form::String(bytes) => self
                .make_leaves(ty, |func, leaf, at| func.constant(leaf, bytes[at as usize].into()))?,
            Form::Global(id) => self.global(*id)?,
            Form::List(members) if !ty.is_leaf() => {
                self.types.check_value(ty)?;
                let members = self.constants(members)?;
                let leaves = self.flatten(members);
                self.gather(ty, &leaves)
            }
            Form::List(_) | Form::Splat(_) => self.vector(constant)?,
            Form::Expression(operator, operands) => self.expression(*operator, operands, ty)?,
        };
        self.types.expect(operand.ty, ty)?;
        Ok(operand)
    }

    fn constants(&mut self, constants: &[Constant<'_>]) -> Result<SmallVec<[Operand; 4]>> {
        constants.iter().map(|constant| self.constant(constant)).collect()
    }

    /// The address of a global, with the type that LLVM gives it.
    pub fn global(&mut self, id: GlobalId) -> Result<Operand> {
        let (symbol, home) = self.context.address(id)?;
        let own = Ty::pointer(home.unwrap_or(Space::Generic));
        let value = self.func.symbol(Symbol::Global(symbol), self.types.lower(own));
        let declared = Ty::pointer(self.context.entity(id).space);
        self.cast(Cast::AddressSpace, Flags::NONE, Operand { ty: own, value }, declared)
    }

    fn wide(&mut self, ty: Type, words: &[u64]) -> Value {
        let padded = (0..words.len().next_power_of_two()).map(|at| *words.get(at).unwrap_or(&0));
        let mut parts: Values = padded.map(|word| self.func.constant(Type::I64, word)).collect();
        while parts.len() > 1 {
            let join = Inst::new(Op::Join, Type::int(2 * self.func[parts[0]].ty.bits()));
            parts = parts.chunks(2).map(|halves| self.func.emit(join, halves)).collect();
        }
        self.func.cast(if ty.is_int() { Op::Trunc } else { Op::Bitcast }, parts[0], ty)
    }

    fn vector(&mut self, vector: &Constant<'_>) -> Result<Operand> {
        let ty = self.types.lower(vector.ty);
        let (element, lanes) = (ty.element(), (0..ty.lanes()).map(|lane| vector.lane(lane)));
        if ty.bits() <= 64 {
            let pack = |packed: u64, lane: &Constant<'_>| {
                Some(packed.unbounded_shl(element.bits()) | lane.bits()? & element.mask())
            };
            if let Some(packed) = lanes.clone().rev().try_fold(0, pack) {
                return Ok(self.scalar(vector.ty, packed));
            }
        }
        if let Form::Splat(lane) = &vector.form {
            let lane = self.constant(lane)?.value;
            return Ok(Operand { ty: vector.ty, value: self.splat(lane, ty.lanes()) });
        }
        let lanes: Values =
            lanes.map(|lane| Ok(self.constant(lane)?.value)).collect::<Result<_>>()?;
        Ok(self.emit(inst(Op::Build), vector.ty, &lanes))
    }

    fn expression(&mut self, operator: Operator, args: &[Constant<'_>], ty: Ty) -> Result<Operand> {
        match (operator, &self.constants(args)?[..]) {
            (Operator::Cast(cast), &[a]) => self.cast(cast, Flags::NONE, a, ty),
            (Operator::Binary(op, flags), &[a, b]) => self.binary(op, flags, a, b),
            (Operator::Fneg, &[a]) => self.unary(Op::Fneg, Flags::NONE, a),
            (Operator::Icmp(cmp), &[a, b]) => self.icmp(cmp, a, b),
            (Operator::Fcmp(cmp), &[a, b]) => self.fcmp(cmp, Flags::NONE, a, b),
            (Operator::Select, &[test, a, b]) => self.select(Flags::NONE, [test, a, b]),
            (Operator::ElementPointer(source), &[base, ref indices @ ..]) => {
                self.element_pointer(source, Flags::NONE, base, indices)
            }
            (Operator::ExtractElement, &[vector, index]) => self.extract_element(vector, index),
            (Operator::InsertElement, &[a, b, index]) => self.insert_element([a, b, index]),
            (Operator::Shuffle, &[a, b, _]) => self.shuffle(a, b, &args[2]),
            _ => bail!("a constant expression has the wrong number of operands"),
        }
    }
}
