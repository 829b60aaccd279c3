//! Values, their comparisons, and the lanes of vectors.

use std::fmt;

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{self, Build, Inst, Values};
use ptx_isel_tables::{Attr, FloatCmp, IntCmp, Op, Type as IrType};

use crate::builder::{Builder, Step};
use crate::operand::{Arguments, Operand};
use crate::types::{Class, Type};

/// Something that each thread computes. Its operators and methods append to its function.
///
/// Operands must have the same type, and Rust's numbers take it. Integers wrap around. Dividing one
/// by 0, or shifting it by its width or more, gives an unspecified number.
///
/// A value can be used only where every path has computed it. To get one out of a branch or a
/// loop, use a [`Var`](crate::public::Var).
///
/// ```
/// # use ptx_isel::build::*;
/// # let mut module = Module::new();
/// # module.kernel("example", |k| {
/// let (x, out) = (k.param(F32), k.param(U8.ptr(Space::Global)));
/// let leaky = x.gt(0).select(x, 0.01 * x);
/// out.store((leaky * 255).round().cast(U8) ^ 0x80);
/// # });
/// # ptx_isel::Compiler::new("sm_80".parse()?).compile(&module)?;
/// # Ok::<(), ptx_isel::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Value<'f> {
    pub(crate) builder: &'f Builder,
    pub(crate) typed: Typed,
}

#[derive(Clone, Copy)]
pub(crate) struct Typed {
    pub id: ir::Value,
    pub ty: Type,
}

impl Typed {
    pub const NOTHING: Typed = Typed { id: ir::Value(0), ty: Type::NOTHING };
}

macro_rules! comparisons {
    ($($(#[$doc:meta])* $name:ident: $unsigned:ident $signed:ident $float:ident;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        #[must_use]
        pub fn $name(self, other: impl Into<Operand<'f>>) -> Value<'f> {
            self.compare([IntCmp::$unsigned, IntCmp::$signed], FloatCmp::$float, other.into())
        }
    )*};
}

/// Comparisons. As in Rust, only `ne` holds for a NaN.
impl<'f> Value<'f> {
    comparisons! {
        /// `self == other`
        eq: Eq Eq Oeq;
        /// `self != other`
        ne: Ne Ne Une;
        /// `self < other`
        lt: Ult Slt Olt;
        /// `self <= other`
        le: Ule Sle Ole;
        /// `self > other`
        gt: Ugt Sgt Ogt;
        /// `self >= other`
        ge: Uge Sge Oge;
    }

    /// `if self { then } else { otherwise }`, with both computed.
    #[track_caller]
    #[must_use]
    pub fn select(self, then: impl Into<Operand<'f>>, otherwise: impl Into<Operand<'f>>) -> Self {
        let choices = [then.into(), otherwise.into()];
        self.builder.value(|step| {
            let [then, otherwise] = step.alike(choices)?;
            let mut condition = step.own(self)?;
            if let (None, Some(lanes)) = (condition.ty.lanes(), then.ty.lanes()) {
                condition = step.vector(&vec![self.into(); lanes as usize])?;
            }
            let expected = then.ty.truth();
            ensure!(condition.ty == expected, "expected `{expected}`, found `{}`", self.ty());
            Ok(Typed { id: step.func.select(condition.id, then.id, otherwise.id), ..then })
        })
    }

    #[track_caller]
    fn compare(self, [unsigned, signed]: [IntCmp; 2], float: FloatCmp, other: Operand<'f>) -> Self {
        self.builder.value(|step| {
            let [a, b] = step.alike([self.into(), other])?;
            let ty = a.ty.truth();
            let int = |cmp| Inst::new(Op::Icmp, ty.ir()).attr(Attr::IntCmp, cmp);
            let inst = match a.ty.class() {
                Class::Float => {
                    Inst::new(Op::Fcmp, ty.ir()).attr(Attr::FloatCmp, float).flags(step.float_flags)
                }
                Class::Signed => int(signed),
                _ => int(unsigned),
            };
            Ok(step.emit(inst, &[a.id, b.id], ty))
        })
    }
}

/// Types and lanes.
impl<'f> Value<'f> {
    /// Its type.
    pub fn ty(self) -> Type {
        self.typed.ty
    }

    /// One lane of a vector, counting from 0.
    #[track_caller]
    #[must_use]
    pub fn lane(self, lane: u32) -> Value<'f> {
        self.builder.value(|step| {
            let vector = step.with_lane(self, lane)?;
            Ok(Typed { id: step.func.extract(vector.id, lane), ty: vector.ty.element() })
        })
    }

    /// The same vector, with one lane replaced.
    #[track_caller]
    #[must_use]
    pub fn with_lane(self, lane: u32, value: impl Into<Operand<'f>>) -> Value<'f> {
        let value = value.into();
        self.builder.value(|step| {
            let Typed { id, ty } = step.with_lane(self, lane)?;
            let value = step.operand_as(value, ty.element())?;
            let lane = step.func.int(IrType::I32, lane.into());
            Ok(step.emit(Inst::new(Op::Insert, ty.ir()), &[id, value.id, lane], ty))
        })
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}: {}", self.typed.id.0, self.ty())
    }
}

/// Vectors.
impl Builder {
    /// A vector of some scalars of one type.
    #[track_caller]
    pub fn vector<'f>(&'f self, lanes: impl Arguments<'f>) -> Value<'f> {
        let lanes = lanes.into_operands();
        self.value(|step| step.vector(&lanes))
    }
}

impl Step<'_> {
    fn vector(&mut self, lanes: &[Operand<'_>]) -> Result<Typed> {
        let element = Operand::common_type(lanes);
        let ty = element.vector(lanes.len().try_into().unwrap_or(0)).checked()?;
        let lanes = lanes.iter().map(|&lane| Ok(self.operand_as(lane, element)?.id));
        let lanes: Values = lanes.collect::<Result<_>>()?;
        Ok(self.emit(Inst::new(Op::Build, ty.ir()), &lanes, ty))
    }

    fn with_lane(&self, vector: Value<'_>, lane: u32) -> Result<Typed> {
        let vector = self.own(vector)?;
        ensure!(lane < vector.ty.lanes().unwrap_or(0), "`{}` has no lane {lane}", vector.ty);
        Ok(vector)
    }
}
