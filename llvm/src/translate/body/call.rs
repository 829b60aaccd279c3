//! Calls of functions and of inline assembly.

use memchr::memmem;
use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, CallSite, GlobalId, InlineAsm, Inst, Signature, Symbol};
use ptx_isel_tables::{Effects, Flags, Op, Space, Type};
use smallvec::SmallVec;

use super::{Builder, Operand, inst};
use crate::limits::MAX_LEAVES;
use crate::translate::Text;
use crate::translate::attributes::{Attributes, Formal, Prototype, Switch};
use crate::translate::constant::Cast;
use crate::translate::module::Definition;
use crate::translate::types::Ty;

pub enum Callee<'a> {
    Global(GlobalId),
    /// An intrinsic that the module does not declare.
    Undeclared(Text<'a>),
    Pointer(Operand),
    Asm {
        template: Text<'a>,
        constraints: Text<'a>,
        has_side_effects: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub operand: Operand,
    pub attributes: Attributes,
}

pub struct Call<'c> {
    pub result: Formal,
    /// Those that are not metadata.
    pub args: &'c [Argument],
    /// The arguments that are metadata strings.
    pub strings: &'c [Text<'c>],
    /// For a variadic call, how many of the arguments are parameters.
    pub fixed_args: Option<usize>,
    pub flags: Flags,
    pub attributes: Attributes,
}

impl Call<'_> {
    fn operands(&self) -> impl Iterator<Item = Operand> {
        self.args.iter().map(|arg| arg.operand)
    }

    /// Whether the call has the type of the function, so that the latter's attributes apply.
    fn matches(&self, callee: &Prototype<'_>) -> bool {
        let fixed = self.operands().take(self.fixed_args.unwrap_or(usize::MAX));
        (callee.result.ty, callee.variadic) == (self.result.ty, self.fixed_args.is_some())
            && fixed.map(|arg| arg.ty).eq(callee.params.iter().map(|param| param.ty))
    }
}

impl Builder<'_, '_> {
    pub fn call(&mut self, callee: Callee<'_>, call: &Call<'_>) -> Result<Operand> {
        let mut leaves = call.operands().map(|arg| self.types.leaf_count(arg.ty));
        let fits = leaves.try_fold(MAX_LEAVES, u64::checked_sub).is_some();
        ensure!(fits, "a call may pass at most {MAX_LEAVES} scalars and vectors");
        let result = self.call_unbounded(callee, call)?;
        Ok(self.bounded(result, call.result.attributes))
    }

    /// Passes on the promise of a `range` attribute.
    pub(super) fn bounded(&mut self, operand: Operand, attributes: Attributes) -> Operand {
        let (Some(below), Ty::Value(ty @ (Type::I32 | Type::I64))) = (attributes.below, operand.ty)
        else {
            return operand;
        };
        let largest = self.func.constant(ty, (below.get() - 1).into());
        self.emit(inst(Op::AtMost), operand.ty, &[operand.value, largest])
    }

    fn call_unbounded(&mut self, callee: Callee<'_>, call: &Call<'_>) -> Result<Operand> {
        match callee {
            Callee::Global(id) => {
                let entity = self.context.entity(id);
                if let Definition::Intrinsic = entity.definition {
                    return self.intrinsic(&entity.name, call);
                }
                let address = self.global(id)?;
                self.invoke(address, call)
            }
            Callee::Undeclared(name) => self.intrinsic(&name, call),
            Callee::Pointer(address) => self.invoke(address, call),
            Callee::Asm { template, constraints, has_side_effects } => self.inline_asm(
                template.into_owned(),
                constraints.into_owned(),
                has_side_effects,
                call,
            ),
        }
    }

    fn invoke(&mut self, callee: Operand, call: &Call<'_>) -> Result<Operand> {
        let callee =
            self.cast(Cast::AddressSpace, Flags::NONE, callee, Ty::pointer(Space::Generic))?;
        let prototype = match self.func[callee.value].symbol() {
            Some(Symbol::Global(id)) => self.context.prototype(id).filter(|f| call.matches(f)),
            _ => None,
        };
        let merge = |own: Formal, declared: Option<&Formal>| {
            let declared = declared.map(|formal| formal.attributes).unwrap_or_default();
            Formal { attributes: own.attributes.or(declared), ..own }
        };
        let lower = |(index, arg): (usize, &Argument)| {
            let own = Formal { ty: arg.operand.ty, attributes: arg.attributes };
            merge(own, prototype.and_then(|f| f.params.get(index))).lower(self.types)
        };
        let mut params = call.args.iter().enumerate().map(lower).collect::<Result<Vec<_>>>()?;
        let fixed = call.fixed_args.unwrap_or(params.len());
        ensure!(fixed <= params.len(), "expected at least {fixed} arguments");
        let variadic_args = params.split_off(fixed);
        let attributes = call.attributes.or(prototype.map(|f| f.attributes).unwrap_or_default());
        let signature = Signature {
            params,
            result: merge(call.result, prototype.map(|f| &f.result)).lower_result(self.types)?,
            variadic: call.fixed_args.is_some(),
            no_return: attributes.has(Switch::NoReturn),
        };
        let invoke = inst(Op::Invoke).data(self.func.calls.len() as u32).flags(call.flags);
        self.func.calls.push(CallSite { signature, variadic_args });
        self.emit_call(invoke, Some(callee), call)
    }

    fn inline_asm(
        &mut self,
        template: Vec<u8>,
        constraints: Vec<u8>,
        has_side_effects: bool,
        call: &Call<'_>,
    ) -> Result<Operand> {
        // PTX reaches memory only through an operand in brackets, or a call.
        let touches_memory = has_side_effects
            || template.contains(&b'[')
            || memmem::find(&template, b"call").is_some()
            || call.result.ty == Ty::Void
            || constraints.contains(&b'*')
            || memmem::find(&constraints, b"~{memory}").is_some();
        let effect = |holds, effects| if holds { effects } else { Effects::NONE };
        let effects = effect(touches_memory, Effects::READS | Effects::WRITES)
            | effect(call.attributes.has(Switch::Convergent), Effects::CONVERGENT);
        let asm = inst(Op::InlineAsm).data(self.func.asms.len() as u32);
        self.func.asms.push(InlineAsm { template, constraints, effects });
        self.emit_call(asm, None, call)
    }

    fn emit_call(
        &mut self,
        inst: Inst,
        callee: Option<Operand>,
        call: &Call<'_>,
    ) -> Result<Operand> {
        let args = self.flatten(callee.into_iter().chain(call.operands()));
        let leaves = self.types.leaves(call.result.ty)?;
        let types: SmallVec<[_; 8]> = leaves.iter().map(|leaf| self.types.lower(leaf.1)).collect();
        let results = self.func.emit_many(inst, &args, &types);
        Ok(self.gather(call.result.ty, &results))
    }
}
