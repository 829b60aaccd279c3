//! Constant folding. It runs at every level, because expansions are written for any operand and
//! count on it to drop what a constant one makes needless.

use ptx_isel_semantics::{Operation, Word};
use ptx_isel_tables::{Attr, IntCmp, Op, Type};

use crate::ir::{Function, Inst, Value};

/// The constant or the existing value that an instruction equals, if that is obvious. Otherwise
/// puts the instruction in canonical form: a constant operand goes to the right.
#[inline]
pub fn fold(func: &mut Function, value: Value) -> Option<Value> {
    let inst = func[value];
    match (inst.op, func.args(value)) {
        (Op::Select, &[test, then, otherwise]) if func[test].ty == Type::I1 => {
            func[test].bits().map(|truth| if truth != 0 { then } else { otherwise })
        }
        (Op::Build, _) => build(func, value),
        (Op::Extract, &[vector, lane]) => extract(func, inst.ty, vector, func[lane].bits()?),
        (_, &[a]) => unary(func, inst, a),
        (_, &[a, b]) => match (func[a].bits(), func[b].bits()) {
            (Some(x), Some(y)) => {
                let bits = binary(inst, func[a].ty, x, y)?;
                Some(func.constant(inst.ty, bits))
            }
            (Some(_), None) if inst.op == Op::Icmp => {
                func[value] =
                    inst.attr(Attr::IntCmp, inst.attrs.get::<IntCmp>(Attr::IntCmp).swapped());
                func.args_mut(value).swap(0, 1);
                None
            }
            (Some(_), None) if inst.op.is_commutative() => {
                func.args_mut(value).swap(0, 1);
                None
            }
            _ => None,
        },
        _ => None,
    }
}

fn unary(func: &mut Function, inst: Inst, a: Value) -> Option<Value> {
    let (from, to) = (func[a].ty, inst.ty);
    let is_cast = matches!(
        inst.op,
        Op::Trunc | Op::Zext | Op::Sext | Op::Anyext | Op::Bitcast | Op::Fptrunc | Op::Fpext
    );
    if is_cast && from == to {
        return Some(a);
    }
    if func[a].op == Op::Undef {
        return match inst.op {
            Op::Bitcast | Op::Trunc | Op::Anyext | Op::High => Some(func.undef(to)),
            Op::Freeze => Some(func.constant(to, 0)),
            _ => None,
        };
    }
    let x = func[a].bits()?;
    let bits = match inst.op {
        Op::Freeze => x,
        Op::Bitcast if !matches!(to, Type::B8 | Type::B128) => x,
        Op::Bitcast | Op::Copy | Op::Split => return None,
        Op::Fneg | Op::Fabs => compute(inst, from, &[x])?,
        _ if from.is_int() => compute(inst, from, &[x])?,
        _ => return None,
    };
    Some(func.constant(to, bits))
}

fn binary(inst: Inst, ty: Type, x: u64, y: u64) -> Option<u64> {
    match inst.op {
        Op::Join if !inst.ty.is_int() => None,
        Op::Join if ty.bits() >= 64 => (y as i64 == x as i64 >> 63).then_some(x),
        Op::Fadd | Op::Fsub | Op::Fmul | Op::Fdiv => compute(inst, ty, &[x, y]),
        // What other operations on floats give depends on whether subnormals are flushed.
        _ if ty.is_int() => compute(inst, ty, &[x, y]),
        _ => None,
    }
}

/// The bits of the result, if a constant can hold them. What is undefined, such as a division by
/// 0, is left for the hardware to decide.
#[inline(never)]
fn compute<const N: usize>(inst: Inst, from: Type, args: &[u64; N]) -> Option<u64> {
    if from.bits() > 64 || from.is_vector() {
        return None;
    }
    let to = if inst.ty.bits() > 128 { Type::I128 } else { inst.ty };
    let args = args.map(|bits| Word::new(from.bits(), bits.into()));
    let outcome = Operation { op: inst.op, attrs: inst.attrs, from, to }.apply(&args)?;
    let is_defined = outcome.undefined.is_none_or(|truth| truth.unsigned() == 0);
    Some(i64::try_from(outcome.value.signed()).ok().filter(|_| is_defined)? as u64)
}

fn extract(func: &mut Function, ty: Type, vector: Value, lane: u64) -> Option<Value> {
    match func[vector].op {
        _ if lane >= func[vector].ty.lanes().into() => Some(func.undef(ty)),
        Op::Build => Some(func.arg(vector, lane as usize)),
        _ => func.slice_constant(vector, lane as u32 * ty.bits(), ty),
    }
}

fn build(func: &mut Function, value: Value) -> Option<Value> {
    let (ty, lanes) = (func[value].ty, func.args(value));
    let mut defined = (0..).zip(lanes).filter(|&(_, &lane)| func[lane].op != Op::Undef);
    let Some((_, &first)) = defined.clone().next() else { return Some(func.undef(ty)) };
    if func[first].op == Op::Extract {
        let source = func.arg(first, 0);
        let is_in_place = |(index, &lane): (u64, &Value)| {
            func[lane].op == Op::Extract
                && func.arg(lane, 0) == source
                && func[func.arg(lane, 1)].bits() == Some(index)
        };
        return (func[source].ty == ty && defined.all(is_in_place)).then_some(source);
    }
    let width = u64::from(ty.element().bits());
    let pack =
        |bits, (index, &lane): (u64, &Value)| Some(bits | func[lane].bits()? << (index * width));
    let bits = (ty.bits() <= 64).then(|| defined.try_fold(0, pack))??;
    Some(func.constant(ty, bits))
}

impl Function {
    /// The part of a constant, or of `undef`, that begins at a bit and has the type `ty`.
    pub(crate) fn slice_constant(&mut self, value: Value, start: u32, ty: Type) -> Option<Value> {
        if self[value].op == Op::Undef {
            return Some(self.undef(ty));
        }
        let bits = self.signed(value)? >> start.min(63);
        Some(self.constant(ty, bits as u64))
    }
}
