//! Calls of device functions, and of intrinsics by their names.

use std::borrow::Cow;

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, CallSite, Inst, Symbol, Values};
use ptx_isel_tables::layout::ArgType;
use ptx_isel_tables::{Op, Type as IrType};
use smallvec::SmallVec;

use crate::builder::{Builder, State};
use crate::module::{self, Function};
use crate::operand::Arguments;
use crate::types::Type;
use crate::value::{Typed, Value};

/// It is looked up when the module is compiled, since the compiler's extensions may redefine it.
#[derive(Clone)]
pub(crate) struct IntrinsicCall {
    pub name: Cow<'static, str>,
    pub args: SmallVec<[ArgType; 4]>,
    pub results: SmallVec<[ArgType; 2]>,
}

/// Calls.
impl Builder {
    /// Calls a device function, as in `f.call(&hypot, (x, 1.0))`. If that has no result, using
    /// the value is an error.
    #[track_caller]
    pub fn call<'f>(&'f self, callee: &Function, args: impl Arguments<'f>) -> Value<'f> {
        let args = args.into_operands();
        self.value(|step| {
            let callee = step.module.own(&callee.0)?;
            let (expected, found) = (callee.params.len(), args.len());
            ensure!(expected == found, "this function takes {expected} arguments, not {found}");
            let mut operands = Values::new();
            operands.push(step.func.symbol(Symbol::Global(callee.id), IrType::I64));
            for (&arg, &ty) in args.iter().zip(&callee.params) {
                operands.push(step.operand_as(arg, ty)?.id);
            }
            let signature = module::signature(&callee.params, callee.result);
            let invoke =
                Inst::new(Op::Invoke, callee.result.ir()).data(step.func.calls.len() as u32);
            step.func.calls.push(CallSite { signature, variadic_args: Vec::new() });
            Ok(step.emit(invoke, &operands, callee.result))
        })
    }

    /// Calls an intrinsic by the name that its `.isa` file gives it, and gives a value for each
    /// type in `results`. Numbers keep their Rust types, and all is checked when the module is
    /// compiled.
    ///
    /// This is for descriptions that are loaded at run time, and for intrinsics that LLVM has
    /// retired. All others have functions of their own.
    #[track_caller]
    pub fn intrinsic<'f>(
        &'f self,
        name: &str,
        args: impl Arguments<'f>,
        results: &[Type],
    ) -> Vec<Value<'f>> {
        let args = args.into_operands();
        let ids = self.emit(|step| {
            let args = args.iter().map(|&arg| step.operand(arg)).collect::<Result<Vec<_>>>()?;
            results.iter().try_for_each(|ty| ty.checked().map(drop))?;
            Ok(step.intrinsic(name.to_owned().into(), &args, results))
        });
        let value = |(index, &ty)| self.wrap(ids.as_ref().map(|ids| Typed { id: ids[index], ty }));
        results.iter().enumerate().map(value).collect()
    }
}

impl State {
    pub fn intrinsic(
        &mut self,
        name: Cow<'static, str>,
        args: &[Typed],
        results: &[Type],
    ) -> Values {
        let inst = Inst::new(Op::Intrinsic, IrType::VOID).data(self.intrinsics.len() as u32);
        self.intrinsics.push(IntrinsicCall {
            name,
            args: args.iter().map(|arg| arg.ty.in_signature()).collect(),
            results: results.iter().map(|ty| ty.in_signature()).collect(),
        });
        let args: Values = args.iter().map(|arg| arg.id).collect();
        let results: SmallVec<[_; 8]> = results.iter().map(|ty| ty.ir()).collect();
        self.func.emit_many(inst, &args, &results)
    }
}
