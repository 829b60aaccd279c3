//! Calls of intrinsics.

use ptx_isel_runtime::ir::{Build, Inst, Symbol, Value, Values};
use ptx_isel_runtime::{Overload, Result};
use ptx_isel_tables::layout::ArgType;
use ptx_isel_tables::{Family, Flag, Flags, FloatCmp, Op, Slot, Space, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::intrinsic_table::{Meaning, meaning};
use super::{Access, Builder, Call, Operand, inst};
use crate::translate::constant::{Cast, Constant, Form};
use crate::translate::module::{Data, Definition};
use crate::translate::show;
use crate::translate::types::{Ty, Types};

/// What one thread has found out about the intrinsics that it has met.
#[derive(Default)]
pub struct Cache {
    numbers: FxHashMap<Box<[u8]>, usize>,
    entries: Vec<Entry>,
}

struct Entry {
    meaning: Meaning,
    /// The types of the last call, the result's first, and the overload that they chose.
    resolved: Option<(Vec<Ty>, Overload)>,
}

impl Cache {
    fn number(&mut self, name: &[u8]) -> usize {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        self.numbers.insert(name.into(), self.entries.len());
        self.entries.push(Entry { meaning: meaning(name), resolved: None });
        self.entries.len() - 1
    }
}

impl Call<'_> {
    /// The first `N` arguments. Later ones only carry promises.
    pub(super) fn first<const N: usize>(&self) -> Result<[Operand; N]> {
        let Some(args) = self.args.first_chunk() else {
            bail!("expected {N} arguments, found {}", self.args.len());
        };
        Ok(args.map(|arg| arg.operand))
    }
}

impl Builder<'_, '_> {
    pub(super) fn intrinsic(&mut self, name: &[u8], call: &Call<'_>) -> Result<Operand> {
        let number = self.state.intrinsics.number(name);
        let meaning = self.state.intrinsics.entries[number].meaning;
        if meaning == Meaning::Target {
            return self.target_intrinsic(name, number, call);
        }
        for mode in call.strings.iter().filter(|string| string.starts_with(b"round.")) {
            let is_default = matches!(&**mode, b"round.tonearest" | b"round.dynamic");
            ensure!(is_default, "`{}` is not supported with `{}`", show(name), show(mode));
        }
        let result = self.generic_intrinsic(meaning, call)?;
        let describe = |ty| self.types.describe(ty);
        ensure!(
            result.ty == call.result.ty,
            "`{}` gives `{}` for these arguments, not `{}`",
            show(name),
            describe(result.ty),
            describe(call.result.ty)
        );
        Ok(result)
    }

    fn target_intrinsic(&mut self, name: &[u8], number: usize, call: &Call<'_>) -> Result<Operand> {
        let (isa, result) = (&self.context.isa, call.result.ty);
        let args = || call.args.iter().map(|arg| arg.operand.ty);
        let types = || std::iter::once(result).chain(args());
        let overload = match &mut self.state.intrinsics.entries[number].resolved {
            Some((known, overload)) if types().eq(known.iter().copied()) => *overload,
            resolved => {
                let (args, results) =
                    (arg_types(self.types, args())?, arg_types(self.types, [result])?);
                resolved.insert((types().collect(), isa.resolve(name, &args, &results)?)).1
            }
        };
        let args = self.flatten(call.args.iter().map(|arg| arg.operand));
        let leaves = self.types.leaves(result)?;
        let types: SmallVec<[_; 8]> = leaves.iter().map(|leaf| self.types.lower(leaf.1)).collect();
        let results = isa.call(self.func, overload, &args, &types);
        Ok(self.gather(result, &results))
    }

    fn generic_intrinsic(&mut self, meaning: Meaning, call: &Call<'_>) -> Result<Operand> {
        let (ty, flags) = (call.result.ty, call.flags);
        let (generic, local) = (Ty::pointer(Space::Generic), Ty::pointer(Space::Local));
        let done = |()| Operand::VOID;
        match meaning {
            Meaning::Operation(op) => self.operation(op, call),
            Meaning::WithOverflow(op, test) => {
                let [a, b] = call.first()?;
                let results =
                    [self.binary(op, Flags::NONE, a, b)?, self.compare(inst(test), a, b)?];
                self.pair(results)
            }
            Meaning::RoundToInt(op) => {
                let rounded = self.unary(op, flags, call.first::<1>()?[0])?;
                self.cast(Cast::Number(Op::Fptosi), Flags::NONE, rounded, ty)
            }
            Meaning::FixedPoint { op, extend, saturates } => {
                self.fixed_point(op, extend, saturates, call.first()?)
            }
            Meaning::CarrylessProduct => self.carryless_product(call.first()?),
            Meaning::Frexp => self.frexp(flags, call.first()?, ty),
            Meaning::Modf => self.modf(call.first()?),
            Meaning::SinCos => {
                let [a] = call.first()?;
                let results = [self.unary(Op::Sin, flags, a)?, self.unary(Op::Cos, flags, a)?];
                self.pair(results)
            }
            Meaning::FromHalfBits => {
                let half =
                    self.cast(Cast::Bits, flags, call.first::<1>()?[0], Ty::Value(Type::F16))?;
                self.cast(Cast::Number(Op::Fpext), flags, half, ty)
            }
            Meaning::ToHalfBits => {
                let [a] = call.first()?;
                let half = self.cast(Cast::Number(Op::Fptrunc), flags, a, Ty::Value(Type::F16))?;
                self.cast(Cast::Bits, flags, half, ty)
            }
            Meaning::Compare => {
                let name = call.strings.first().and_then(|name| std::str::from_utf8(name).ok());
                let Some(cmp) = name.and_then(FloatCmp::from_name) else {
                    bail!("expected a predicate as metadata");
                };
                let [a, b] = call.first()?;
                self.fcmp(cmp, flags, a, b)
            }
            Meaning::Reduce(op) => self.reduce(op, flags, None, call.first::<1>()?[0], false),
            Meaning::ReduceFrom(op) => {
                let [start, vector] = call.first()?;
                self.reduce(op, flags, Some(start), vector, !flags.has(Flag::Reassoc))
            }
            Meaning::Rearrange(arrangement) => self.rearrange(arrangement, call),
            Meaning::Transfer(op) => self.transfer(op, call.args).map(done),
            Meaning::Compress => self.compress(call.first()?),
            Meaning::LaneNumbers => self.lane_numbers(ty),
            Meaning::ActiveLanes => self.active_lanes(call.first()?, ty),
            Meaning::FirstSetLane => self.first_set_lane(call.first::<1>()?[0], ty),
            Meaning::MaskedLoad { is_packed } => self.masked_load(call.args, is_packed),
            Meaning::MaskedStore { is_packed } => self.masked_store(call.args, is_packed).map(done),
            Meaning::FillWithPattern => self.fill_with_pattern(call.args).map(done),
            Meaning::RelativeAddress => self.relative_address(call.first()?),
            Meaning::PointerMask => {
                let [pointer, mask] = call.first()?;
                let fits = matches!(pointer.ty, Ty::Pointer { .. }) && mask.ty.has_ints();
                let fits = fits && mask.ty.lanes() == pointer.ty.lanes();
                ensure!(fits, "expected a pointer and an integer mask");
                let mask = self.func.resize(mask.value, self.types.lower(pointer.ty), Op::Zext);
                Ok(self.emit(inst(Op::And), pointer.ty, &[pointer.value, mask]))
            }
            Meaning::AddressSpaceCast => {
                self.cast(Cast::AddressSpace, flags, call.first::<1>()?[0], ty)
            }
            Meaning::Lifetime(marker) => {
                // Before LLVM 22, a size came first.
                let Some(pointer) = call.args.last() else { bail!("expected a pointer") };
                let slot = self.unconverted(pointer.operand)?;
                Ok(self.emit(inst(marker), Ty::Void, &[slot]))
            }
            Meaning::StackSave => {
                let top = self.emit(inst(Op::StackSave), local, &[]);
                self.cast(Cast::AddressSpace, flags, top, ty)
            }
            Meaning::StackRestore => {
                let top = self.cast(Cast::AddressSpace, flags, call.first::<1>()?[0], local)?;
                Ok(self.emit(inst(Op::StackRestore), Ty::Void, &[top.value]))
            }
            Meaning::VaStart => {
                ensure!(self.state.variadic, "expected `va_start` to be in a variadic function");
                let args = self.emit(inst(Op::VarArgs), generic, &[]);
                self.store(args, call.first::<1>()?[0], Access::default()).map(done)
            }
            Meaning::VaCopy => {
                let [to, from] = call.first()?;
                let args = self.load(generic, from, Access::default())?;
                self.store(args, to, Access::default()).map(done)
            }
            Meaning::Reflect => {
                let answer = self.reflect(call.first::<1>()?[0])?;
                self.answer(ty, answer as u64)
            }
            Meaning::IsConstant => {
                let leaves = self.leaves(call.first::<1>()?[0]);
                self.answer(ty, leaves.iter().all(|&leaf| self.func[leaf].op == Op::Const).into())
            }
            Meaning::ObjectSize => {
                // "Unknown" is always a right answer: 0 as a lower bound, all ones as an upper.
                let [_, wants_lower] = call.first()?;
                self.answer(ty, if self.known_int(wants_lower) == Some(0) { u64::MAX } else { 0 })
            }
            Meaning::Constant(bits) => self.answer(ty, bits),
            Meaning::NullPointer => self.space(ty).map(|_| self.scalar(ty, 0)),
            Meaning::FirstArgument => Ok(call.first::<1>()?[0]),
            Meaning::Nothing | Meaning::Target if ty == Ty::Void => Ok(Operand::VOID),
            Meaning::Nothing | Meaning::Target => self.undef(ty),
        }
    }

    /// The result of a question that is settled at compile time.
    fn answer(&mut self, ty: Ty, bits: u64) -> Result<Operand> {
        self.require_scalar_int(ty)?;
        self.func.has_static_branches = true;
        Ok(self.scalar(ty, bits))
    }

    fn pair(&mut self, parts: [Operand; 2]) -> Result<Operand> {
        let ty = self.types.structure(&parts.map(|part| part.ty), false)?;
        Ok(self.gather(ty, &parts.map(|part| part.value)))
    }

    fn operation(&mut self, op: Op, call: &Call<'_>) -> Result<Operand> {
        let (signature, count) = (op.signature(), op.signature().params.len());
        ensure!(call.args.len() >= count, "expected {count} arguments, found {}", call.args.len());
        if count == 0 {
            return Ok(self.emit(inst(op), Ty::Void, &[]));
        }
        let first = call.args[0].operand;
        if (count, signature.result) == (1, Slot::U) {
            return self.cast(Cast::Number(op), call.flags, first, call.result.ty);
        }
        self.require_family(signature.t, first.ty)?;
        let mut args = Values::new();
        for (&slot, arg) in signature.params.iter().zip(call.args) {
            args.push(match slot {
                Slot::I32 => self.clamp_to_i32(arg.operand, first.ty.lanes())?,
                _ => self.types.expect(arg.operand.ty, first.ty).map(|()| arg.operand.value)?,
            });
        }
        let ty = match signature.result {
            Slot::Bool => Ty::BOOL.with_lanes(first.ty.lanes()),
            Slot::U => {
                self.require_family(signature.u, call.result.ty)?;
                call.result.ty.with_lanes(first.ty.lanes())
            }
            _ => first.ty,
        };
        Ok(self.emit(inst(op).flags(call.flags), ty, &args))
    }

    /// An exponent or a mask, which is a scalar or has `lanes` lanes.
    fn clamp_to_i32(&mut self, operand: Operand, lanes: u32) -> Result<Value> {
        self.require_family(Family::Int, operand.ty)?;
        if operand.ty.lanes() > 0 {
            self.types.expect(operand.ty, operand.ty.with_lanes(lanes))?;
        }
        let (ty, mut value) = (self.types.lower(operand.ty), operand.value);
        if ty.element().bits() > 32 {
            for (op, bound) in [(Op::Smin, i32::MAX), (Op::Smax, i32::MIN)] {
                let bound = self.uniform(ty, i64::from(bound) as u64);
                value = self.func.binary(op, value, bound);
            }
        }
        Ok(self.func.resize(value, ty.with_element(Type::I32), Op::Sext))
    }

    fn frexp(&mut self, flags: Flags, [a]: [Operand; 1], result: Ty) -> Result<Operand> {
        let (mantissa, lanes) = (self.unary(Op::Mantissa, flags, a)?, a.ty.lanes());
        let ty = self.types.member(result, 1)?.ty.with_lanes(lanes);
        self.require_family(Family::Int, ty)?;
        let exponent = self.func.emit(Inst::new(Op::Exponent, Type::I32.vector(lanes)), &[a.value]);
        let value = self.func.resize(exponent, self.types.lower(ty), Op::Sext);
        self.pair([mantissa, Operand { ty, value }])
    }

    /// The fraction of an infinity is 0, which the subtraction would not give.
    fn modf(&mut self, [a]: [Operand; 1]) -> Result<Operand> {
        let whole = self.unary(Op::Ftrunc, Flags::NONE, a)?;
        let is_whole = self.fcmp(FloatCmp::Oeq, Flags::NONE, a, whole)?;
        let rest = self.binary(Op::Fsub, Flags::NONE, a, whole)?;
        let zero = self.scalar(a.ty, 0);
        let magnitude = self.select(Flags::NONE, [is_whole, zero, rest])?;
        let fraction = self.binary(Op::Copysign, Flags::NONE, magnitude, a)?;
        self.pair([fraction, whole])
    }

    /// What a pointer was before any conversions between spaces.
    fn unconverted(&self, pointer: Operand) -> Result<Value> {
        self.space(pointer.ty)?;
        let mut address = pointer.value;
        while matches!(self.func[address].op, Op::ToGeneric | Op::FromGeneric) {
            address = self.func.arg(address, 0);
        }
        Ok(address)
    }

    fn reflect(&self, question: Operand) -> Result<i64> {
        if let Some(Symbol::Global(id)) = self.func[self.unconverted(question)?].symbol()
            && let Definition::Variable(Data { initializer, .. }) =
                &self.context.entity(id).definition
            && let Some(Constant { form: Form::String(string), .. }) = initializer
        {
            let key = string.split(|&byte| byte == 0).next();
            let mut answers = self.context.reflect.iter().rev();
            return Ok(answers
                .find(|entry| key == Some(entry.0.as_bytes()))
                .map_or(0, |entry| entry.1));
        }
        bail!("expected a constant string as the argument of `__nvvm_reflect`")
    }
}

fn arg_types(types: &Types, list: impl IntoIterator<Item = Ty>) -> Result<Vec<ArgType>> {
    let mut arg_types = Vec::new();
    for ty in list {
        arg_types.extend(types.leaves(ty)?.iter().map(|&(_, leaf)| match leaf {
            Ty::Pointer { space, lanes: 0 } => ArgType::Pointer(space),
            _ => ArgType::Value(types.lower(leaf)),
        }));
    }
    Ok(arg_types)
}
