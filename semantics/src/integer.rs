//! The operations on integers, and those that only move bits about.

use ptx_isel_tables::{Attr, Flag, IntCmp, Op};

use crate::{Bits, Operation, Outcome, Primitive};

impl Operation {
    #[inline(always)]
    pub(crate) fn on_integers<B: Bits>(self, args: &[B]) -> Option<Outcome<B>> {
        Some(match (self.op, args) {
            (Op::Build, _) => {
                args.iter().cloned().reduce(|lower, lane| lane.concat(&lower))?.into()
            }
            (_, [a]) => self.unary(a)?.into(),
            (_, [a, b]) => Outcome { value: self.binary(a, b)?, undefined: self.undefined(a, b) },
            (Op::Select, [test, then, otherwise]) => test.select(then, otherwise).into(),
            (Op::Fshl | Op::Fshr, [high, low, count]) => {
                let width = high.width();
                let count = count.urem(&count.like(width.into())).extend(2 * width, false);
                match self.op {
                    Op::Fshl => high.concat(low).shl(&count).slice(width, width).into(),
                    _ => high.concat(low).lshr(&count).slice(0, width).into(),
                }
            }
            (Op::Insert, [vector, lane, index]) => {
                let start = lane_start(vector, index, lane.width());
                let placed = |bits: &B| bits.resize(vector.width(), false).shl(&start);
                let value = vector.and(&placed(&lane.like(-1)).not()).or(&placed(lane));
                Outcome { value, undefined: Some(reaches(index, self.from.lanes())) }
            }
            (Op::Add128, [a0, a1, b0, b1]) => a1.concat(a0).add(&b1.concat(b0)).into(),
            (Op::Sub128, [a0, a1, b0, b1]) => a1.concat(a0).sub(&b1.concat(b0)).into(),
            _ => return None,
        })
    }

    #[inline(always)]
    fn unary<B: Bits>(self, a: &B) -> Option<B> {
        let to = self.to.bits();
        Some(match self.op {
            Op::Bitcast | Op::Copy | Op::Freeze | Op::Split => a.clone(),
            Op::Trunc | Op::Zext => a.resize(to, false),
            Op::Sext | Op::Anyext => a.resize(to, true),
            Op::High => a.slice(to, to),
            Op::Not => a.not(),
            Op::Abs => a.abs(),
            Op::Ctpop => a.count_ones().resize(to, false),
            Op::Ctlz => a.leading_zeros().resize(to, false),
            Op::Cttz => a.reversed(1).leading_zeros().resize(to, false),
            Op::Bitreverse => a.reversed(1),
            Op::Bswap if to.is_multiple_of(8) => a.reversed(8),
            _ => return None,
        })
    }

    #[inline(always)]
    fn binary<B: Bits>(self, a: &B, b: &B) -> Option<B> {
        let (width, to) = (a.width(), self.to.bits());
        let signed = || is_signed(self.op);
        let limit = |negative: &B| negative.select(&a.sign_mask(), &a.sign_mask().not());
        Some(match self.op {
            Op::Add | Op::PtrAdd => a.add(b),
            Op::Sub => a.sub(b),
            Op::Mul => a.mul(b),
            Op::Umulh | Op::Smulh => exactly(Primitive::Mul, a, b, signed()).slice(width, width),
            Op::Udiv => a.udiv(b),
            Op::Urem => a.urem(b),
            Op::Sdiv => a.sdiv(b),
            Op::Srem => a.srem(b),
            Op::And => a.and(b),
            Op::Or => a.or(b),
            Op::Xor => a.xor(b),
            Op::Shl => a.shl(b),
            Op::Lshr => a.lshr(b),
            Op::Ashr => a.ashr(b),
            Op::Umin | Op::Smin => a.less(b, signed()).select(a, b),
            Op::Umax | Op::Smax => a.less(b, signed()).select(b, a),
            Op::UaddOverflow | Op::SaddOverflow => overflows(Primitive::Add, a, b, signed()),
            Op::UsubOverflow | Op::SsubOverflow => overflows(Primitive::Sub, a, b, signed()),
            Op::UmulOverflow | Op::SmulOverflow => overflows(Primitive::Mul, a, b, signed()),
            Op::UaddSat => overflows(Primitive::Add, a, b, false).select(&a.like(-1), &a.add(b)),
            Op::UsubSat => overflows(Primitive::Sub, a, b, false).select(&a.like(0), &a.sub(b)),
            Op::UshlSat => overflows(Primitive::Shl, a, b, false).select(&a.like(-1), &a.shl(b)),
            Op::SaddSat => {
                overflows(Primitive::Add, a, b, true).select(&limit(&b.sign()), &a.add(b))
            }
            Op::SsubSat => {
                overflows(Primitive::Sub, a, b, true).select(&limit(&a.slt(b)), &a.sub(b))
            }
            Op::SshlSat => {
                overflows(Primitive::Shl, a, b, true).select(&limit(&a.sign()), &a.shl(b))
            }
            Op::Ucmp | Op::Scmp => {
                b.less(a, signed()).resize(to, false).sub(&a.less(b, signed()).resize(to, false))
            }
            Op::Icmp => compare(self.attrs.get(Attr::IntCmp), a, b),
            Op::AtMost => a.clone(),
            Op::Join => b.concat(a),
            Op::Extract => a.lshr(&lane_start(a, b, to)).slice(0, to),
            _ => return None,
        })
    }

    #[inline(always)]
    fn undefined<B: Bits>(self, a: &B, b: &B) -> Option<B> {
        Some(match self.op {
            Op::Udiv | Op::Urem => b.is(0),
            Op::Sdiv | Op::Srem => b.is(0).or(&a.equals(&a.sign_mask()).and(&b.is(-1))),
            Op::Shl | Op::Lshr | Op::Ashr | Op::UshlSat | Op::SshlSat => reaches(b, a.width()),
            Op::AtMost => b.ult(a),
            Op::Extract => reaches(b, self.from.lanes()),
            _ => return None,
        })
    }

    pub(crate) fn breaks_on_integers<B: Bits>(self, flag: Flag, args: &[B], d: &B) -> Option<B> {
        let signed = flag == Flag::Nsw;
        Some(match (flag, self.op, args) {
            (Flag::Nsw | Flag::Nuw, Op::Add, [a, b]) => overflows(Primitive::Add, a, b, signed),
            (Flag::Nsw | Flag::Nuw, Op::Sub, [a, b]) => overflows(Primitive::Sub, a, b, signed),
            (Flag::Nsw | Flag::Nuw, Op::Mul, [a, b]) => overflows(Primitive::Mul, a, b, signed),
            (Flag::Nsw | Flag::Nuw, Op::Shl, [a, b]) => overflows(Primitive::Shl, a, b, signed),
            (Flag::Nsw | Flag::Nuw, Op::Trunc, [a]) => d.resize(a.width(), signed).differs(a),
            (Flag::Exact, Op::Udiv, [a, b]) => a.urem(b).is(0).not(),
            (Flag::Exact, Op::Sdiv, [a, b]) => a.srem(b).is(0).not(),
            (Flag::Exact, Op::Lshr | Op::Ashr, [a, b]) => d.shl(b).differs(a),
            (Flag::Disjoint, Op::Or, [a, b]) => a.and(b).is(0).not(),
            (Flag::Nneg, Op::Zext | Op::Uitofp, [a]) => a.sign(),
            _ => return None,
        })
    }
}

fn is_signed(op: Op) -> bool {
    use Op::*;
    matches!(op, Smulh | Smin | Smax | Scmp | SaddOverflow | SsubOverflow | SmulOverflow)
}

#[inline(always)]
fn compare<B: Bits>(cmp: IntCmp, a: &B, b: &B) -> B {
    match cmp {
        IntCmp::Eq => a.equals(b),
        IntCmp::Ne => a.differs(b),
        IntCmp::Ugt => b.ult(a),
        IntCmp::Uge => a.ult(b).not(),
        IntCmp::Ult => a.ult(b),
        IntCmp::Ule => b.ult(a).not(),
        IntCmp::Sgt => b.slt(a),
        IntCmp::Sge => a.slt(b).not(),
        IntCmp::Slt => a.slt(b),
        IntCmp::Sle => b.slt(a).not(),
    }
}

/// The result in enough bits to hold it, for a shift by less than the width.
fn exactly<B: Bits>(primitive: Primitive, a: &B, b: &B, signed: bool) -> B {
    let width = a.width()
        + if matches!(primitive, Primitive::Add | Primitive::Sub) { 1 } else { a.width() };
    a.extend(width, signed).primitive(primitive, &b.extend(width, signed))
}

fn overflows<B: Bits>(primitive: Primitive, a: &B, b: &B, signed: bool) -> B {
    let exact = exactly(primitive, a, b, signed);
    exact.slice(0, a.width()).extend(exact.width(), signed).differs(&exact)
}

/// Whether `number`, which is wide enough to hold `limit`, is at least that.
#[inline(always)]
fn reaches<B: Bits>(number: &B, limit: u32) -> B {
    number.ult(&number.like(limit.into())).not()
}

fn lane_start<B: Bits>(vector: &B, index: &B, lane_width: u32) -> B {
    index.resize(vector.width(), false).mul(&vector.like(lane_width.into()))
}
