//! Conversions between types.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{self, Build};
use ptx_isel_tables::{Op, Type as IrType};

use crate::builder::Step;
use crate::types::{Class, Space, Type};
use crate::value::{Typed, Value};

/// Conversions.
impl<'f> Value<'f> {
    /// Converts as Rust's `as` does, lane by lane. So a float becomes the nearest integer towards 0
    /// that fits, and a NaN becomes 0.
    ///
    /// A pointer converts to and from an integer of its width, and to any pointer in its space. It
    /// also converts to and from a generic pointer, and between shared and cluster memory.
    #[track_caller]
    #[must_use]
    pub fn cast(self, ty: Type) -> Value<'f> {
        self.builder.value(|step| {
            let value = step.own(self)?;
            match step.convert(value, ty.checked()?) {
                Some(id) => Ok(Typed { id, ty }),
                None => bail!("`{}` cannot be cast to `{ty}`", value.ty),
            }
        })
    }

    /// The same bits as another type of the same size. Pointers need [`Value::cast`].
    #[track_caller]
    #[must_use]
    pub fn bitcast(self, ty: Type) -> Value<'f> {
        self.builder.value(|step| step.bitcast(self, ty.checked()?))
    }
}

impl Step<'_> {
    fn bitcast(&mut self, value: Value<'_>, to: Type) -> Result<Typed> {
        let Typed { id, ty: from } = self.own(value)?;
        let has_pointer = from.pointee().or(to.pointee()).is_some();
        let fits = from.ir().bits() == to.ir().bits() && !has_pointer;
        ensure!(fits, "`{from}` cannot be reinterpreted as `{to}`");
        Ok(Typed { id: self.func.cast(Op::Bitcast, id, to.ir()), ty: to })
    }

    fn convert(&mut self, Typed { id, ty: from }: Typed, to: Type) -> Option<ir::Value> {
        use Class::*;
        let (func, target) = (&mut self.func, to.ir());
        let op = match (from.class(), to.class()) {
            _ if from == to => return Some(id),
            _ if from.lanes() != to.lanes() => return None,
            (Pointer, Pointer) => return self.change_space(id, from.pointee()?.1, to.pointee()?.1),
            (Pointer, Signed | Unsigned) | (Signed | Unsigned, Pointer) => {
                return (from.ir() == target).then_some(id);
            }
            (Pointer, _) | (_, Pointer | Bool) => return None,
            (Signed, Signed | Unsigned) => return Some(func.resize(id, target, Op::Sext)),
            (Unsigned | Bool, Signed | Unsigned) => return Some(func.resize(id, target, Op::Zext)),
            (Signed, Float) => Op::Sitofp,
            (Unsigned | Bool, Float) => Op::Uitofp,
            (Float, Signed) => Op::FptosiSat,
            (Float, Unsigned) => Op::FptouiSat,
            (Float, Float) if from.ir().bits() < target.bits() => Op::Fpext,
            (Float, Float) if from.ir().bits() > target.bits() => Op::Fptrunc,
            // Neither of the 16-bit formats contains the other.
            (Float, Float) => {
                let wide = func.cast(Op::Fpext, id, target.with_element(IrType::F32));
                return Some(func.cast(Op::Fptrunc, wide, target));
            }
        };
        Some(func.cast(op, id, target))
    }

    fn change_space(&mut self, address: ir::Value, from: Space, to: Space) -> Option<ir::Value> {
        use Space::*;
        match (from, to) {
            _ if from == to => Some(address),
            (Tensor, _) | (_, Tensor) => None,
            (Generic, _) | (_, Generic) | (Shared, Cluster) | (Cluster, Shared) => {
                let generic = self.func.generic_address(address, from.ir());
                Some(self.func.specific_address(generic, to.ir(), IrType::I64))
            }
            _ => None,
        }
    }
}
