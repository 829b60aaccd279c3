//! The rule language's 128-bit integers, for operands that are not known.
//!
//! A number is signed, and only as wide as it needs to be, which spares the solver much work.

use ptx_isel_semantics::{Bits, Primitive};
use ptx_isel_tables::{BinaryOp, UnaryOp};

const FULL: u32 = i128::BITS;

pub fn known<B: Bits>(any: &B, value: i128) -> B {
    any.constant(FULL + 1 - (value ^ value >> (FULL - 1)).leading_zeros(), value)
}

/// The number that some bits, or a truth value, stand for without a sign.
pub fn unsigned<B: Bits>(bits: &B) -> B {
    bits.resize(FULL.min(bits.width() + 1), false)
}

pub fn truth<B: Bits>(number: &B) -> B {
    number.is(0).not()
}

pub fn choose<B: Bits>(test: &B, then: &B, otherwise: &B) -> B {
    let width = then.width().max(otherwise.width());
    test.select(&then.resize(width, true), &otherwise.resize(width, true))
}

/// `None` for the functions of types, which are always known.
pub fn unary<B: Bits>(op: UnaryOp, a: &B) -> Option<B> {
    let number = |value| known(a, value);
    let is_positive = a.like(0).slt(a);
    let length =
        |a: &B| binary(BinaryOp::Sub, &number(a.width().into()), &unsigned(&a.leading_zeros()));
    Some(match op {
        UnaryOp::Not => unsigned(&a.is(0)),
        UnaryOp::Negate => binary(BinaryOp::Sub, &number(0), a),
        UnaryOp::Complement => a.not(),
        UnaryOp::IsPow2 => unsigned(&is_positive.and(&a.and(&a.sub(&a.like(1))).is(0))),
        UnaryOp::Log2 => choose(&is_positive, &length(&a.lshr(&a.like(1))), &number(0)),
        UnaryOp::NextPow2 => {
            let below = is_positive.select(&a.sub(&a.like(1)), &a.like(0));
            binary(BinaryOp::Shl, &number(1), &length(&below))
        }
        UnaryOp::CountOnes => unsigned(&a.resize(FULL, true).count_ones()),
        UnaryOp::TrailingZeros => {
            choose(&a.is(0), &number(FULL.into()), &unsigned(&a.reversed(1).leading_zeros()))
        }
        UnaryOp::Bits | UnaryOp::IntType | UnaryOp::IsInt | UnaryOp::IsFloat => return None,
    })
}

pub fn binary<B: Bits>(op: BinaryOp, a: &B, b: &B) -> B {
    let wider = a.width().max(b.width());
    let width = FULL.min(match op {
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Div => wider + 1,
        BinaryOp::Mul => a.width() + b.width(),
        BinaryOp::Shl => FULL,
        _ => wider,
    });
    let (a, b) = (&a.resize(width, true), &b.resize(width, true));
    let shift = |primitive| b.sign().select(a, &a.primitive(primitive, b));
    match op {
        BinaryOp::Add => a.add(b),
        BinaryOp::Sub => a.sub(b),
        BinaryOp::Mul => a.mul(b),
        BinaryOp::Div => {
            let overflows = a.equals(&a.sign_mask()).and(&b.is(-1));
            b.is(0).or(&overflows).select(&a.like(0), &a.sdiv(b))
        }
        BinaryOp::Rem => b.is(0).select(b, &a.srem(b)),
        BinaryOp::Shl => shift(Primitive::Shl),
        BinaryOp::Shr => shift(Primitive::Ashr),
        BinaryOp::BitAnd => a.and(b),
        BinaryOp::BitOr => a.or(b),
        BinaryOp::BitXor => a.xor(b),
        BinaryOp::Eq => unsigned(&a.equals(b)),
        BinaryOp::Ne => unsigned(&a.differs(b)),
        BinaryOp::Lt => unsigned(&a.slt(b)),
        BinaryOp::Le => unsigned(&b.slt(a).not()),
        BinaryOp::Gt => unsigned(&b.slt(a)),
        BinaryOp::Ge => unsigned(&a.slt(b).not()),
        BinaryOp::And => unsigned(&truth(a).and(&truth(b))),
        BinaryOp::Or => unsigned(&truth(a).or(&truth(b))),
    }
}

#[cfg(test)]
mod tests {
    use ptx_isel_exact::Exact;

    use super::*;

    #[test]
    fn agrees_with_the_compiler() {
        let edges = [0, 1, 2, 3, 7, 64, 127, 128, 200, 1 << 31, 1 << 64, 1 << 126, i128::MAX];
        let numbers = || edges.into_iter().flat_map(|edge| [edge, -edge, !edge]);
        let exact = |number| known(&Exact::of(1, 0), number);
        for a in numbers() {
            for &op in UnaryOp::ALL {
                if let Some(result) = unary(op, &exact(a)) {
                    assert_eq!(result.signed(), op.apply(a).into(), "{op:?} {a}");
                }
            }
            for (&op, b) in BinaryOp::ALL.iter().flat_map(|op| numbers().map(move |b| (op, b))) {
                let result = binary(op, &exact(a), &exact(b));
                assert_eq!(result.signed(), op.apply(a, b).into(), "{a} {op:?} {b}");
            }
        }
    }
}
