//! Constant folding. It runs at every level, because expansions are written for any operand and
//! count on it to drop what a constant one makes needless.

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
    let (width, signed) = (from.bits(), from.sign_extend(x));
    let bits = match inst.op {
        Op::Freeze => x,
        Op::Bitcast if to != Type::B128 => x,
        _ if width > 64 || from.is_vector() => return None,
        Op::Zext if to.bits() > 64 && (x as i64) < 0 => return None,
        Op::Trunc | Op::Zext => x,
        Op::Sext | Op::Anyext => signed as u64,
        Op::High => x >> to.bits(),
        Op::Not => !x,
        Op::Abs => signed.unsigned_abs(),
        Op::Ctpop => x.count_ones().into(),
        Op::Ctlz => (x.leading_zeros() - (64 - width)).into(),
        Op::Cttz => x.trailing_zeros().min(width).into(),
        Op::Bitreverse => x.reverse_bits() >> (64 - width),
        Op::Bswap => x.swap_bytes() >> (64 - width),
        Op::Fneg => x ^ 1 << (width - 1),
        Op::Fabs => x & !(1 << (width - 1)),
        _ => return None,
    };
    Some(func.constant(to, bits))
}

/// What is undefined, such as a division by 0, is left for the hardware to decide.
fn binary(inst: Inst, ty: Type, x: u64, y: u64) -> Option<u64> {
    let (width, a, b) = (ty.bits(), ty.sign_extend(x), ty.sign_extend(y));
    if inst.op == Op::Join && inst.ty.is_int() {
        return if width < 64 { Some(y << width | x) } else { (b == a >> 63).then_some(x) };
    }
    if ty == Type::F32 || ty == Type::F64 {
        return float_arithmetic(inst.op, ty, x, y);
    }
    if !ty.is_int() || width > 64 {
        return None;
    }
    let count = || u32::try_from(y).ok().filter(|&count| count < width);
    Some(match inst.op {
        Op::Add | Op::PtrAdd => x.wrapping_add(y),
        Op::Sub => x.wrapping_sub(y),
        Op::Mul => x.wrapping_mul(y),
        Op::Umulh => ((u128::from(x) * u128::from(y)) >> width) as u64,
        Op::Smulh => ((i128::from(a) * i128::from(b)) >> width) as u64,
        Op::Udiv => x.checked_div(y)?,
        Op::Urem => x.checked_rem(y)?,
        Op::Sdiv => a.checked_div(b)? as u64,
        Op::Srem => a.checked_rem(b)? as u64,
        Op::And => x & y,
        Op::Or => x | y,
        Op::Xor => x ^ y,
        Op::Shl => x << count()?,
        Op::Lshr => x >> count()?,
        Op::Ashr => (a >> count()?) as u64,
        Op::Umin => x.min(y),
        Op::Umax => x.max(y),
        Op::Smin => a.min(b) as u64,
        Op::Smax => a.max(b) as u64,
        Op::Icmp => u64::from(match inst.attrs.get(Attr::IntCmp) {
            IntCmp::Eq => x == y,
            IntCmp::Ne => x != y,
            IntCmp::Ugt => x > y,
            IntCmp::Uge => x >= y,
            IntCmp::Ult => x < y,
            IntCmp::Ule => x <= y,
            IntCmp::Sgt => a > b,
            IntCmp::Sge => a >= b,
            IntCmp::Slt => a < b,
            IntCmp::Sle => a <= b,
        }),
        _ => return None,
    })
}

/// Folds only among normal numbers, where neither flushing nor a NaN's payload can matter.
fn float_arithmetic(op: Op, ty: Type, x: u64, y: u64) -> Option<u64> {
    let is_single = ty == Type::F32;
    let read = |bits| match is_single {
        true => f32::from_bits(bits as u32).into(),
        false => f64::from_bits(bits),
    };
    let (a, b) = (read(x), read(y));
    // A double has over twice the digits of a single, so rounding twice is harmless.
    let result = match op {
        Op::Fadd => a + b,
        Op::Fsub => a - b,
        Op::Fmul => a * b,
        Op::Fdiv => a / b,
        _ => return None,
    };
    let least = if is_single { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
    let is_normal = [a, b, result].iter().all(|it| it.is_finite() && it.abs() > least);
    is_normal.then(|| if is_single { (result as f32).to_bits().into() } else { result.to_bits() })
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
