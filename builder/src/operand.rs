//! Values and Rust's numbers as operands, and the types that those numbers take.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, Inst, Values};
use ptx_isel_tables::{Op, Type as IrType, float};

use crate::builder::Step;
use crate::types::{self, Class, Type};
use crate::value::{Typed, Value};

/// What an operation takes: a [`Value`], or a Rust number or `bool`. Where it can be left out,
/// `None` and `()` convert to it too.
///
/// A number takes the type that its place calls for, and an integer must fit that. Where nothing
/// decides, it keeps its Rust type.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'f>(pub(crate) Form<'f>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form<'f> {
    Absent,
    Value(Value<'f>),
    Int(i128, Type),
    Float(f64, Type),
}

/// A Rust type that can initialise memory: `bool`, an integer or a float.
pub trait Number: Copy + sealed::Bytes {
    /// The same type on the device.
    const TYPE: Type;
}

/// The arguments of a call: a tuple of up to 12 [`Operand`]s, one [`Value`], or an array or a
/// slice of either.
pub trait Arguments<'f> {
    /// Lists them.
    fn into_operands(self) -> Vec<Operand<'f>>;
}

pub(crate) mod sealed {
    pub trait Bytes {
        fn append_to(self, bytes: &mut Vec<u8>);
    }
}

macro_rules! numbers {
    ($form:ident as $wide:ty: $($rust:ty => $ty:ident),*) => {$(
        impl From<$rust> for Operand<'_> {
            fn from(number: $rust) -> Self {
                Operand(Form::$form(number as $wide, types::$ty))
            }
        }

        impl Number for $rust {
            const TYPE: Type = types::$ty;
        }

        impl sealed::Bytes for $rust {
            fn append_to(self, bytes: &mut Vec<u8>) {
                numbers!(@append $form self $rust, bytes);
            }
        }
    )*};
    (@append Float $number:ident $rust:ty, $bytes:ident) => { $bytes.extend($number.to_le_bytes()) };
    // A `usize` has 64 bits on the device, whatever it has on the host.
    (@append Int $number:ident $rust:ty, $bytes:ident) => {
        $bytes.extend(&($number as i128).to_le_bytes()[..<$rust>::TYPE.size() as usize])
    };
}

numbers!(Int as i128: bool => BOOL, i8 => I8, i16 => I16, i32 => I32, i64 => I64, i128 => I128);
numbers!(Int as i128: u8 => U8, u16 => U16, u32 => U32, u64 => U64, usize => U64);
numbers!(Float as f64: f32 => F32, f64 => F64);

impl<'f> From<Value<'f>> for Operand<'f> {
    fn from(value: Value<'f>) -> Self {
        Operand(Form::Value(value))
    }
}

impl<'f> From<&Value<'f>> for Operand<'f> {
    fn from(value: &Value<'f>) -> Self {
        Operand(Form::Value(*value))
    }
}

impl<'f> From<Option<Value<'f>>> for Operand<'f> {
    fn from(value: Option<Value<'f>>) -> Self {
        Operand(value.map_or(Form::Absent, Form::Value))
    }
}

impl From<()> for Operand<'_> {
    fn from((): ()) -> Self {
        Operand(Form::Absent)
    }
}

macro_rules! tuples {
    () => {
        impl<'f> Arguments<'f> for () {
            fn into_operands(self) -> Vec<Operand<'f>> {
                Vec::new()
            }
        }
    };
    ($first:ident $($rest:ident)*) => {
        impl<'f, $first: Into<Operand<'f>>, $($rest: Into<Operand<'f>>),*> Arguments<'f>
            for ($first, $($rest),*)
        {
            #[allow(non_snake_case, reason = "the variables are named after their types")]
            fn into_operands(self) -> Vec<Operand<'f>> {
                let ($first, $($rest),*) = self;
                vec![$first.into(), $($rest.into()),*]
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

impl<'f> Arguments<'f> for Value<'f> {
    fn into_operands(self) -> Vec<Operand<'f>> {
        vec![self.into()]
    }
}

impl<'f, T: Copy + Into<Operand<'f>>> Arguments<'f> for &[T] {
    fn into_operands(self) -> Vec<Operand<'f>> {
        self.iter().map(|&operand| operand.into()).collect()
    }
}

impl<'f, T: Into<Operand<'f>>, const N: usize> Arguments<'f> for [T; N] {
    fn into_operands(self) -> Vec<Operand<'f>> {
        self.map(Into::into).into()
    }
}

impl Operand<'_> {
    /// The type that it has if nothing else decides.
    pub(crate) fn own_type(self) -> Type {
        match self.0 {
            Form::Absent => Type::NOTHING,
            Form::Value(value) => value.ty(),
            Form::Int(_, ty) | Form::Float(_, ty) => ty,
        }
    }

    pub(crate) fn integer(self) -> Option<i128> {
        if let Form::Int(number, _) = self.0 { Some(number) } else { None }
    }

    /// The type that some operands must share: a value's, or else that of a number with a suffix.
    pub(crate) fn common_type(operands: &[Operand<'_>]) -> Type {
        let firmness = |operand: &&Operand<'_>| match operand.0 {
            Form::Value(_) => 3,
            Form::Absent | Form::Int(_, types::I32) => 0,
            Form::Float(_, types::F64) => 1,
            _ => 2,
        };
        operands.iter().rev().max_by_key(firmness).map_or(Type::NOTHING, |it| it.own_type())
    }
}

impl Step<'_> {
    /// Checks that a value can be used here.
    pub fn own(&self, value: Value<'_>) -> Result<Typed> {
        self.check_owner(value.builder, "value")?;
        value.ty().checked().map(|_| value.typed)
    }

    pub fn operand(&mut self, operand: Operand<'_>) -> Result<Typed> {
        self.operand_as(operand, operand.own_type())
    }

    pub fn operand_as(&mut self, operand: Operand<'_>, ty: Type) -> Result<Typed> {
        let element = ty.ir().element();
        let scalar = match (operand.0, ty.class()) {
            (Form::Absent, _) => bail!("expected a value or a number, found none"),
            (Form::Value(value), _) => {
                let value = self.own(value)?;
                ensure!(value.ty == ty, "expected `{ty}`, found `{}`", value.ty);
                return Ok(value);
            }
            (_, _) if let Err(error) = ty.checked() => return Err(error),
            (Form::Int(truth, types::BOOL), Class::Bool) => self.func.int(element, truth),
            (Form::Int(_, types::BOOL), _) => bail!("expected `{ty}`, found `bool`"),
            (Form::Int(number, _), Class::Signed | Class::Unsigned) => {
                ensure!(ty.holds(number), "{number} does not fit `{ty}`");
                self.func.int(element, number)
            }
            (Form::Int(0, _), Class::Pointer) => self.func.int(element, 0),
            (Form::Int(number, _), Class::Float) => self.float(element, number as f64),
            (Form::Float(number, _), Class::Float) => self.float(element, number),
            (Form::Int(number, _), _) => bail!("expected `{ty}`, found the integer {number}"),
            (Form::Float(number, _), _) => bail!("expected `{ty}`, found the float {number:?}"),
        };
        let Some(lanes) = ty.lanes() else { return Ok(Typed { id: scalar, ty }) };
        Ok(self.emit(Inst::new(Op::Build, ty.ir()), &Values::from_elem(scalar, lanes as usize), ty))
    }

    /// Gives some operands their common type.
    pub fn alike<const N: usize>(&mut self, operands: [Operand<'_>; N]) -> Result<[Typed; N]> {
        let ty = Operand::common_type(&operands);
        let mut values = [Typed::NOTHING; N];
        for (value, operand) in values.iter_mut().zip(operands) {
            *value = self.operand_as(operand, ty)?;
        }
        Ok(values)
    }

    fn float(&mut self, ty: IrType, number: f64) -> ptx_isel_runtime::ir::Value {
        if ty == IrType::F32 {
            return self.func.constant(ty, (number as f32).to_bits().into());
        }
        if let Some(bits) = float::narrow(number, ty) {
            return self.func.constant(ty, bits);
        }
        let wide = self.func.constant(IrType::F64, number.to_bits());
        self.func.cast(Op::Fptrunc, wide, ty)
    }
}
