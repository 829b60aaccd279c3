//! Arithmetic that takes a loop. PTX has no run-time library, so it is built in place.

use ptx_isel_tables::{Attr, FloatCmp, IntCmp, Op, Type, float};
use smallvec::smallvec;

use super::Legalizer;
use crate::ir::{Build, Inst, Value};

impl Legalizer<'_> {
    /// Unsigned division of integers wider than a register.
    pub(super) fn long_division(&mut self, value: Value) -> Value {
        let (inst, a, b) = (self.func[value], self.func.arg(value, 0), self.func.arg(value, 1));
        let either = self.binary(Op::Or, a, b);
        let upper = self.binary_int(Op::Lshr, either, 64);
        let is_small = self.icmp_int(IntCmp::Eq, upper, 0);
        let in_one_register = |this: &mut Self| {
            let [a, b] = [a, b].map(|operand| this.cast(Op::Trunc, operand, Type::I64));
            let result = this.binary(inst.op, a, b);
            smallvec![this.cast(Op::Zext, result, inst.ty)]
        };
        let bit_by_bit = |this: &mut Self| {
            // The divisor starts level with the dividend, and moves down a bit at each step.
            let [zeros_a, zeros_b] = [a, b].map(|operand| {
                let zeros = this.unary(Op::Ctlz, operand);
                this.cast(Op::Trunc, zeros, Type::I32)
            });
            let steps = this.binary(Op::UsubSat, zeros_b, zeros_a);
            let (shift, zero) = (this.cast(Op::Zext, steps, inst.ty), this.int(inst.ty, 0));
            let divisor = this.binary(Op::Shl, b, shift);
            let state = this.repeat(&[zero, a, divisor, steps], |this, state| {
                let (fits, rest) = this.subtract_if_fits(state[1], state[2]);
                let (doubled, bit) =
                    (this.binary_int(Op::Shl, state[0], 1), this.cast(Op::Zext, fits, inst.ty));
                let (quotient, divisor) =
                    (this.binary(Op::Or, doubled, bit), this.binary_int(Op::Lshr, state[2], 1));
                let (again, steps) = (
                    this.icmp_int(IntCmp::Ne, state[3], 0),
                    this.binary_int(Op::Add, state[3], -1),
                );
                (again, smallvec![quotient, rest, divisor, steps])
            });
            smallvec![state[usize::from(inst.op == Op::Urem)]]
        };
        self.if_else(is_small, in_one_register, bit_by_bit)[0]
    }

    pub(super) fn subtract_if_fits(&mut self, rest: Value, divisor: Value) -> (Value, Value) {
        let (fits, less) =
            (self.icmp(IntCmp::Uge, rest, divisor), self.binary(Op::Sub, rest, divisor));
        (fits, self.select(fits, less, rest))
    }

    /// `frem`, exactly: the remainder of the significands, with the dividend's scaled up by the
    /// difference of the exponents, as many bits at a time as a 64-bit division has room for.
    pub(super) fn exact_remainder(&mut self, value: Value) -> Value {
        let (ty, x, y) = (self.func[value].ty, self.func.arg(value, 0), self.func.arg(value, 1));
        let fraction = i128::from(float::fraction_bits(ty));
        let bias = (1 << (i128::from(ty.bits()) - fraction - 2)) - 1;
        let (size_x, size_y) = (self.unary(Op::Fabs, x), self.unary(Op::Fabs, y));
        let [(digits_x, exponent_x), (digits_y, exponent_y)] = [size_x, size_y].map(|size| {
            let bits = self.cast(Op::Bitcast, size, ty.as_int());
            let bits = self.cast(Op::Zext, bits, Type::I64);
            let field = self.binary_int(Op::Lshr, bits, fraction);
            // A subnormal number has the exponent of the smallest normal one, and no leading 1.
            let above_least = self.binary_int(Op::UsubSat, field, 1);
            let excess = self.binary_int(Op::Shl, above_least, fraction);
            (self.binary(Op::Sub, bits, excess), self.cast(Op::Trunc, above_least, Type::I32))
        });
        let infinity = self.int(ty, (2 * bias + 1) << fraction);
        let zero = self.int(ty, 0);
        let flags = self.func[value].flags;
        let [is_finite, is_nonzero, is_larger] = [
            (FloatCmp::Olt, [size_x, infinity]),
            (FloatCmp::Ogt, [size_y, zero]),
            (FloatCmp::Oge, [size_x, size_y]),
        ]
        .map(|(cmp, args)| {
            self.emit(Inst::new(Op::Fcmp, Type::I1).attr(Attr::FloatCmp, cmp).flags(flags), &args)
        });
        let is_defined = self.binary(Op::And, is_finite, is_nonzero);
        let needs_division = self.binary(Op::And, is_defined, is_larger);

        let divide = |this: &mut Self| {
            let gap = this.binary(Op::Sub, exponent_x, exponent_y);
            let rest = this.repeat(&[digits_x, gap], |this, state| {
                let step = this.binary_int(Op::Umin, state[1], 63 - fraction);
                let count = this.cast(Op::Zext, step, Type::I64);
                let (scaled, gap) =
                    (this.binary(Op::Shl, state[0], count), this.binary(Op::Sub, state[1], step));
                let rest = this.binary(Op::Urem, scaled, digits_y);
                (this.icmp_int(IntCmp::Ne, gap, 0), smallvec![rest, gap])
            })[0];
            let (digits, scale) = (
                this.cast(Op::Uitofp, rest, ty),
                this.binary_int(Op::Add, exponent_y, 1 - bias - fraction),
            );
            let size = this.emit(Inst::new(Op::Ldexp, ty).flags(flags), &[digits, scale]);
            smallvec![this.binary(Op::Copysign, size, x)]
        };
        let special = |this: &mut Self| {
            let nan = this.int(ty, (4 * bias + 3) << (fraction - 1));
            smallvec![this.select(is_defined, x, nan)]
        };
        self.if_else(needs_division, divide, special)[0]
    }

    /// `powi`, by repeated squaring. A constant exponent needs no loop.
    pub(super) fn integer_power(&mut self, value: Value) -> Value {
        let (inst, base, exponent) =
            (self.func[value], self.func.arg(value, 0), self.func.arg(value, 1));
        let one = self.int(inst.ty, float::narrow(1.0, inst.ty).unwrap_or_default().into());
        let apply = |this: &mut Self, op, a, b| {
            this.emit(Inst::new(op, inst.ty).flags(inst.flags), &[a, b])
        };
        let size = self.unary(Op::Abs, exponent);
        let power = match self.func[size].bits() {
            Some(mut size) => {
                let (mut product, mut square) = (None, base);
                while size != 0 {
                    if size & 1 != 0 {
                        product = Some(
                            product
                                .map_or(square, |product| apply(self, Op::Fmul, product, square)),
                        );
                    }
                    (square, size) = (apply(self, Op::Fmul, square, square), size >> 1);
                }
                product.unwrap_or(one)
            }
            None => self.repeat(&[one, base, size], |this, state| {
                let (is_odd, more) = (
                    this.cast(Op::Trunc, state[2], Type::I1),
                    apply(this, Op::Fmul, state[0], state[1]),
                );
                let (product, square) = (
                    this.select(is_odd, more, state[0]),
                    apply(this, Op::Fmul, state[1], state[1]),
                );
                let size = this.binary_int(Op::Lshr, state[2], 1);
                (this.icmp_int(IntCmp::Ne, size, 0), smallvec![product, square, size])
            })[0],
        };
        let (is_negative, inverse) =
            (self.icmp_int(IntCmp::Slt, exponent, 0), apply(self, Op::Fdiv, one, power));
        self.select(is_negative, inverse, power)
    }
}
