//! Operators and mathematical functions.

use std::ops;

use ptx_isel_runtime::ir::{Build, Inst};
use ptx_isel_tables::{Flags, Op};

use crate::builder::Builder;
use crate::operand::Operand;
use crate::types::Class;
use crate::value::{Typed, Value};

/// The generic operation for each class of type that has one.
type Choices = &'static [(Class, Op)];

macro_rules! choices {
    ($($($class:ident)|+ => $op:ident),*) => { &[$($((Class::$class, Op::$op),)+)*] };
}

impl Builder {
    #[track_caller]
    fn apply<const N: usize>(
        &self,
        name: &str,
        choices: Choices,
        args: [Operand<'_>; N],
    ) -> Value<'_> {
        self.value(|step| {
            let args = step.alike(args)?;
            let ty = args[0].ty;
            let Some(&(class, op)) = choices.iter().find(|(class, _)| *class == ty.class()) else {
                bail!("`{name}` does not apply to `{ty}`");
            };
            let flags = if class == Class::Float { step.float_flags } else { Flags::NONE };
            step.module.has_library_math |= ptx_isel_runtime::is_library_math(op);
            Ok(step.emit(Inst::new(op, ty.ir()).flags(flags), &args.map(|arg| arg.id), ty))
        })
    }

    /// The count may be any integer.
    #[track_caller]
    fn shift(&self, is_left: bool, value: Operand<'_>, count: Operand<'_>) -> Value<'_> {
        self.value(|step| {
            let Typed { id, ty } = step.operand(value)?;
            ensure!(ty.has_ints(), "only integers can be shifted, not `{ty}`");
            let bits = ty.ir().element().bits();
            let count = match count.integer() {
                Some(number) if (0..bits.into()).contains(&number) => step.operand_as(count, ty)?,
                Some(number) => bail!("`{ty}` cannot be shifted by {number}"),
                None => step.operand(count)?,
            };
            let fits = count.ty.has_ints() && count.ty.lanes() == ty.lanes();
            ensure!(fits, "`{ty}` cannot be shifted by a `{}`", count.ty);
            let op = match ty.class() {
                _ if is_left => Op::Shl,
                Class::Signed => Op::Ashr,
                _ => Op::Lshr,
            };
            let count = step.func.resize(count.id, ty.ir(), Op::Zext);
            Ok(Typed { id: step.func.binary(op, id, count), ty })
        })
    }
}

/// On the left there is one type of integer and one of float, or Rust could not infer a literal's.
macro_rules! operators {
    ($($trait:ident $method:ident [$($left:ty),*] |$builder:ident, $a:ident, $b:ident| $body:expr;)*) => {$(
        impl<'f, T: Into<Operand<'f>>> ops::$trait<T> for Value<'f> {
            type Output = Value<'f>;

            #[track_caller]
            fn $method(self, other: T) -> Value<'f> {
                let ($builder, $a, $b) = (self.builder, self.into(), other.into());
                $body
            }
        }

        $(impl<'f> ops::$trait<Value<'f>> for $left {
            type Output = Value<'f>;

            #[track_caller]
            fn $method(self, other: Value<'f>) -> Value<'f> {
                ops::$trait::$method(other.builder.constant(other.ty(), self), other)
            }
        })*
    )*};
}

operators! {
    Add add [i32, f64] |f, a, b| f.apply("+", choices!(Signed | Unsigned => Add, Float => Fadd), [a, b]);
    Sub sub [i32, f64] |f, a, b| f.apply("-", choices!(Signed | Unsigned => Sub, Float => Fsub), [a, b]);
    Mul mul [i32, f64] |f, a, b| f.apply("*", choices!(Signed | Unsigned => Mul, Float => Fmul), [a, b]);
    Div div [i32, f64] |f, a, b| {
        f.apply("/", choices!(Signed => Sdiv, Unsigned => Udiv, Float => Fdiv), [a, b])
    };
    Rem rem [i32, f64] |f, a, b| {
        f.apply("%", choices!(Signed => Srem, Unsigned => Urem, Float => Frem), [a, b])
    };
    BitAnd bitand [i32] |f, a, b| f.apply("&", choices!(Signed | Unsigned | Bool => And), [a, b]);
    BitOr bitor [i32] |f, a, b| f.apply("|", choices!(Signed | Unsigned | Bool => Or), [a, b]);
    BitXor bitxor [i32] |f, a, b| f.apply("^", choices!(Signed | Unsigned | Bool => Xor), [a, b]);
    Shl shl [i32] |f, a, b| f.shift(true, a, b);
    Shr shr [i32] |f, a, b| f.shift(false, a, b);
}

impl<'f> ops::Not for Value<'f> {
    type Output = Value<'f>;

    #[track_caller]
    fn not(self) -> Value<'f> {
        self.builder.apply("!", choices!(Signed | Unsigned | Bool => Not), [self.into()])
    }
}

impl<'f> ops::Neg for Value<'f> {
    type Output = Value<'f>;

    #[track_caller]
    fn neg(self) -> Value<'f> {
        match self.ty().class() {
            Class::Signed => 0 - self,
            _ => self.builder.apply("-", choices!(Float => Fneg), [self.into()]),
        }
    }
}

macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident($($arg:ident),*): $($($class:ident)|+ => $op:ident),*;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        #[must_use]
        pub fn $name(self $(, $arg: impl Into<Operand<'f>>)*) -> Value<'f> {
            let choices: Choices = choices!($($($class)|+ => $op),*);
            self.builder.apply(stringify!($name), choices, [self.into() $(, $arg.into())*])
        }
    )*};
}

/// Arithmetic. Each result has the type of the operands.
impl<'f> Value<'f> {
    methods! {
        /// The lesser. If one is a NaN, the other.
        min(other): Signed => Smin, Unsigned => Umin, Float => Minnum;
        /// The greater. If one is a NaN, the other.
        max(other): Signed => Smax, Unsigned => Umax, Float => Maxnum;
        /// The magnitude of a signed integer or a float.
        abs(): Signed => Abs, Float => Fabs;
        /// The high half of the product of two integers.
        mul_high(other): Signed => Smulh, Unsigned => Umulh;
        /// The sum of two integers, or the nearest that fits.
        saturating_add(other): Signed => SaddSat, Unsigned => UaddSat;
        /// The difference of two integers, or the nearest that fits.
        saturating_sub(other): Signed => SsubSat, Unsigned => UsubSat;
        /// How many bits are set.
        count_ones(): Signed | Unsigned => Ctpop;
        /// How many bits are clear above the highest that is set.
        leading_zeros(): Signed | Unsigned => Ctlz;
        /// How many bits are clear below the lowest that is set.
        trailing_zeros(): Signed | Unsigned => Cttz;
        /// The bits in the opposite order.
        reverse_bits(): Signed | Unsigned => Bitreverse;
        /// `self * factor + addend` on floats, rounded once.
        mul_add(factor, addend): Float => Fma;
        /// This magnitude with the sign of `sign`.
        copysign(sign): Float => Copysign;
        /// The square root.
        sqrt(): Float => Sqrt;
        /// Rounds down to an integer.
        floor(): Float => Floor;
        /// Rounds up to an integer.
        ceil(): Float => Ceil;
        /// Rounds towards 0 to an integer.
        trunc(): Float => Ftrunc;
        /// The nearest integer. Ties go away from 0.
        round(): Float => Round;
        /// The nearest integer. Ties go to the even one.
        round_ties_even(): Float => Rint;
    }
}

/// Transcendental functions. The compiler needs libdevice for these, except that the hardware
/// approximates `exp2` on `f32` and, within [`Builder::fast_math`], `sin` and `cos`.
impl<'f> Value<'f> {
    methods! {
        /// The sine of an angle in radians.
        sin(): Float => Sin;
        /// The cosine of an angle in radians.
        cos(): Float => Cos;
        /// The tangent of an angle in radians.
        tan(): Float => Tan;
        /// The arcsine.
        asin(): Float => Asin;
        /// The arccosine.
        acos(): Float => Acos;
        /// The arctangent.
        atan(): Float => Atan;
        /// The angle of the point `(x, self)`.
        atan2(x): Float => Atan2;
        /// The hyperbolic sine.
        sinh(): Float => Sinh;
        /// The hyperbolic cosine.
        cosh(): Float => Cosh;
        /// The hyperbolic tangent.
        tanh(): Float => Tanh;
        /// `e` to this power.
        exp(): Float => Exp;
        /// 2 to this power.
        exp2(): Float => Exp2;
        /// The natural logarithm.
        ln(): Float => Log;
        /// The logarithm to base 2.
        log2(): Float => Log2;
        /// The logarithm to base 10.
        log10(): Float => Log10;
        /// This to a power.
        powf(power): Float => Pow;
    }
}
