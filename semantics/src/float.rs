//! The operations on floats. All but those that round are written on the bits.

use ptx_isel_tables::float::fraction_bits;
use ptx_isel_tables::{Attr, Flag, Op, Type};

use crate::{Bits, Operation, Outcome};

/// The fields of a float.
pub struct Float<B> {
    bits: B,
    exponent: B,
    fraction: B,
}

impl<B: Bits> Float<B> {
    pub fn new(bits: &B, ty: Type) -> Float<B> {
        let digits = fraction_bits(ty);
        let exponent = bits.slice(digits, ty.bits() - 1 - digits);
        Float { bits: bits.clone(), exponent, fraction: bits.slice(0, digits) }
    }

    pub fn is_nan(&self) -> B {
        self.exponent.is(-1).and(&self.fraction.is(0).not())
    }

    pub fn is_zero(&self) -> B {
        self.magnitude().is(0)
    }

    fn is_infinite(&self) -> B {
        self.exponent.is(-1).and(&self.fraction.is(0))
    }

    fn magnitude(&self) -> B {
        self.bits.slice(0, self.bits.width() - 1)
    }

    /// An unsigned number that grows with the value, and is less for -0 than for +0.
    pub fn rank(&self) -> B {
        self.bits.sign().select(&self.bits.not(), &self.bits.or(&self.bits.sign_mask()))
    }

    /// The digits, with the one that a normal number leaves out.
    fn digits(&self) -> B {
        self.exponent.is(0).not().concat(&self.fraction)
    }

    fn bias(&self) -> i128 {
        (1 << (self.exponent.width() - 1)) - 1
    }

    /// The power of two that the first of the digits stands for, in 32 bits.
    fn scale(&self) -> B {
        let field = self.exponent.is(0).select(&self.exponent.like(1), &self.exponent);
        field.extend(32, false).sub(&field.constant(32, self.bias()))
    }

    /// `wanted` has a bit for each outcome: equal, greater, less, unordered.
    fn compare(&self, other: &Float<B>, wanted: u32) -> B {
        let counts = |outcome: u32| self.bits.constant(1, (wanted >> outcome & 1).into());
        let equal = self.bits.equals(&other.bits).or(&self.is_zero().and(&other.is_zero()));
        let unequal = self.rank().ult(&other.rank()).select(&counts(2), &counts(1));
        self.is_nan().or(&other.is_nan()).select(&counts(3), &equal.select(&counts(0), &unequal))
    }

    fn extreme(&self, other: &Float<B>, is_largest: bool, keeps_nan: bool) -> B {
        let (a, b) = (&self.bits, &other.bits);
        let is_less = self.rank().ult(&other.rank());
        let number = if is_largest { is_less.select(b, a) } else { is_less.select(a, b) };
        let (for_first, for_second) = if keeps_nan { (a, b) } else { (b, a) };
        self.is_nan().select(for_first, &other.is_nan().select(for_second, &number))
    }

    /// `classes` has a bit for each of LLVM's ten.
    fn is_in(&self, classes: &B) -> B {
        let class = |bit| classes.slice(bit, 1);
        let by_sign =
            |negative: u32| self.bits.sign().select(&class(negative), &class(11 - negative));
        let is_whole = self.fraction.is(0);
        let nan = self.fraction.sign().select(&class(1), &class(0));
        let small = is_whole.select(&by_sign(5), &by_sign(4));
        let finite = self.exponent.is(0).select(&small, &by_sign(3));
        self.exponent.is(-1).select(&is_whole.select(&by_sign(2), &nan), &finite)
    }

    /// The whole part, wrapped, and whether it does not fit.
    fn whole(&self, width: u32, signed: bool) -> (B, B) {
        let (point, scale, negative) = (self.fraction.width(), self.scale(), self.bits.sign());
        let room = point + 1 + width;
        let shifted = self.digits().extend(room, false).shl(&scale.resize(room, false));
        let size = scale.sign().select(&scale.constant(width, 0), &shifted.slice(point, width));
        let value = size.negated_if(&negative);
        let is_huge = self.exponent.is(-1).or(&scale.slt(&scale.like(width.into())).not());
        let has_wrong_sign = if signed { value.sign().differs(&negative) } else { negative };
        (value, is_huge.or(&has_wrong_sign.and(&size.is(0).not())))
    }

    fn clamped(&self, width: u32, signed: bool) -> B {
        let (value, overflows) = self.whole(width, signed);
        let least = if signed { value.sign_mask() } else { value.like(0) };
        let limit = self.bits.sign().select(&least, &least.not());
        self.is_nan().select(&value.like(0), &overflows.select(&limit, &value))
    }

    /// What C's `frexp` gives.
    fn normalized(&self) -> (B, B) {
        let digits = self.digits();
        let zeros = digits.leading_zeros();
        let fraction = digits.shl(&zeros.resize(digits.width(), false));
        let head = self.bits.sign().concat(&self.exponent.like(self.bias() - 1));
        let mantissa = head.concat(&fraction.slice(0, self.fraction.width()));
        let exponent = self.scale().sub(&zeros.extend(32, false)).add(&zeros.constant(32, 1));
        let stays = self.is_zero().or(&self.exponent.is(-1));
        (stays.select(&self.bits, &mantissa), stays.select(&exponent.like(0), &exponent))
    }
}

impl Operation {
    pub(crate) fn on_floats<B: Bits>(self, args: &[B]) -> Option<Outcome<B>> {
        use Op::*;
        let (op, first) = (self.op, args.first()?);
        if matches!(op, Sitofp | Uitofp) {
            return Some(B::rounded(self, args)?.into());
        }
        let a = self.from.is_float().then(|| Float::new(first, self.from))?;
        let b = || Float::new(&args[1], self.from);
        let value = match op {
            Fneg => first.xor(&first.sign_mask()),
            Fabs => first.and(&first.sign_mask().not()),
            Copysign => args[1].sign().concat(&a.magnitude()),
            Canonicalize => first.clone(),
            Fpext | Fptrunc if self.from == self.to => first.clone(),
            Minnum | Minimumnum | Minimum => a.extreme(&b(), false, op == Minimum),
            Maxnum | Maximumnum | Maximum => a.extreme(&b(), true, op == Maximum),
            Fcmp => a.compare(&b(), self.attrs.get(Attr::FloatCmp)),
            IsFpclass => a.is_in(&args[1]),
            Fptosi | Fptoui => {
                let (value, overflows) = a.whole(self.to.bits(), op == Fptosi);
                return Some(Outcome { value, undefined: Some(overflows) });
            }
            FptosiSat | FptouiSat => a.clamped(self.to.bits(), op == FptosiSat),
            Mantissa => a.normalized().0,
            Exponent => a.normalized().1,
            Fmuladd => B::rounded(Operation { op: Fma, ..self }, args)?,
            Fadd | Fsub | Fmul | Fdiv | Frem | Fma | Sqrt | Ldexp | Floor | Ceil | Ftrunc
            | Rint | Round | Fptrunc | Fpext => B::rounded(self, args)?,
            _ if self.is_from_library() => B::rounded(self, args)?,
            _ => return None,
        };
        Some(value.into())
    }

    /// Whether it is a function whose last digit C leaves to the library.
    pub fn is_from_library(self) -> bool {
        use Op::*;
        matches!(self.op, Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh)
            || matches!(self.op, Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Pow | Powi)
    }

    pub(crate) fn breaks_on_floats<B: Bits>(self, flag: Flag, args: &[B], d: &B) -> Option<B> {
        let test = if flag == Flag::Nnan { Float::is_nan } else { Float::is_infinite };
        let signature = self.op.signature();
        let operands = (0..args.len()).filter(|&at| signature.param(at) == signature.param(0));
        let values = operands.map(|at| (&args[at], self.from)).chain([(d, self.to)]);
        let floats = values.filter(|(_, ty)| ty.is_float());
        floats.map(|(bits, ty)| test(&Float::new(bits, ty))).reduce(|any, one| any.or(&one))
    }
}
