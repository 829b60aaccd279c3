//! What the functions that `.isa` files generate do: choose the intrinsic that their arguments
//! mean, and call it.

use std::iter;

use ptx_isel_runtime::{Error, Result, as_written};
use ptx_isel_tables::builder::{self, Emit, Function, NONE, Results, Variant};
use ptx_isel_tables::layout::{ArgType, Param};
use ptx_isel_tables::{List, Tables, Type as IrType};

use crate::builder::{Builder, Step};
use crate::operand::{Form, Operand};
use crate::types::{self, Class, Space, Type};
use crate::value::{Typed, Value};

type Argument<'a, 'f> = builder::Argument<'a, &'f Builder>;

struct Call<'a, 'f> {
    tables: Tables<'static>,
    function: Function,
    args: &'a [Argument<'a, 'f>],
}

impl<'f> Emit for &'f Builder {
    type Operand = Operand<'f>;
    type Value = Value<'f>;
    type Type = Type;

    #[track_caller]
    fn emit(
        self,
        tables: &'static [u8],
        function: usize,
        args: &[Argument<'_, 'f>],
    ) -> Results<Value<'f>> {
        let tables = Tables::from_bytes(tables);
        let call =
            Call { tables, function: tables.item(tables.header().functions, function), args };
        let fitting = call.candidates().filter_map(|it| Some((call.distance(it)?, it)));
        let chosen = fitting.min_by_key(|&(distance, _)| distance).map(|(_, variant)| variant);
        let values =
            Builder::emit(self, |step| call.emit(step, chosen.ok_or_else(|| call.mismatch())?));

        // After an error the lists still have their lengths, since the caller will index them.
        let total = |variant: &Variant| tables.iter(variant.results).sum::<u32>();
        let shape = chosen
            .or_else(|| call.candidates().max_by_key(total))
            .or_else(|| tables.iter(call.function.variants).max_by_key(total));
        let mut values = values.into_iter().flatten();
        let counts = shape.into_iter().flat_map(|variant| tables.iter(variant.results));
        let groups = counts.map(|count| (0..count).map(|_| self.wrap(values.next())).collect());
        Results::new(groups.collect(), self.wrap(None))
    }
}

impl<'f> Call<'_, 'f> {
    /// The variants that have the modifiers that were asked for.
    fn candidates(&self) -> impl Iterator<Item = Variant> {
        self.tables.iter(self.function.variants).filter(|&it| self.wrong_choice(it).is_none())
    }

    /// The first parameter whose value rules a variant out.
    fn wrong_choice(&self, variant: Variant) -> Option<u32> {
        let mut pairs =
            self.tables.iter(self.function.selectors).zip(self.tables.iter(variant.fixed));
        let is_wrong = |&(param, fixed): &(u32, u32)| match self.args[param as usize] {
            Argument::Choice(None) => fixed != NONE,
            Argument::Choice(Some(_)) if fixed == NONE => {
                self.tables.iter(variant.passed).all(|passed| passed.param != param)
            }
            Argument::Choice(Some(choice)) => choice != fixed,
            _ => true,
        };
        pairs.find(is_wrong).map(|(param, _)| param)
    }

    /// What a parameter gives to an intrinsic.
    fn operands(&self, param: u32) -> impl Iterator<Item = Operand<'f>> {
        let (one, list) = match self.args[param as usize] {
            Argument::Choice(choice) => (choice.map(Operand::from), &[][..]),
            Argument::Operand(Operand(Form::Absent)) | Argument::Type(_) => (None, &[][..]),
            Argument::Operand(operand) => (Some(operand), &[][..]),
            Argument::List(values) => (None, values),
        };
        one.into_iter().chain(list.iter().map(Operand::from))
    }

    /// Each argument of a variant's intrinsic: its parameter, what was given, and its type.
    fn arguments(&self, variant: Variant) -> impl Iterator<Item = (u32, Operand<'f>, ArgType)> {
        let given = self.tables.iter(variant.passed).flat_map(|passed| {
            self.operands(passed.param).map(move |operand| (passed.param, operand))
        });
        let formals = self.formals(self.tables.get(variant.intrinsic).params);
        given.zip(formals).map(|((param, operand), formal)| (param, operand, formal))
    }

    fn formals(&self, params: List<Param>) -> impl Iterator<Item = ArgType> + use<> {
        self.tables.iter(params).flat_map(|param| iter::repeat_n(param.ty, param.count as usize))
    }

    fn is_choice(&self, param: u32) -> bool {
        matches!(self.args[param as usize], Argument::Choice(_))
    }

    /// If the operands fit a variant, how many numbers must change their types for it.
    fn distance(&self, variant: Variant) -> Option<u32> {
        for param in 0..self.args.len() as u32 {
            let passed = self.tables.iter(variant.passed).find(|passed| passed.param == param);
            let is_fixed = passed.is_none() && self.is_choice(param);
            let wanted = passed.map_or(0, |passed| passed.count as usize);
            if !is_fixed && self.operands(param).count() != wanted {
                return None;
            }
        }
        let (spaces, mut distance) = (self.tables.get(variant.intrinsic).spaces, 0);
        for (param, operand, formal) in self.arguments(variant) {
            let own = operand.own_type();
            distance += match (formal, own.in_signature(), operand.0) {
                _ if self.is_choice(param) => 0,
                (ArgType::Any, ..) => 0,
                (ArgType::AnyPointer, ArgType::Pointer(to), _) if spaces >> to as u32 & 1 != 0 => 0,
                (ArgType::Pointer(space), ArgType::Pointer(to), _) if space == to => 0,
                (ArgType::Value(ty), ArgType::Value(actual), _) if as_written(ty) == actual => 0,
                (ArgType::Value(ty), _, Form::Int(..) | Form::Float(..)) => {
                    match (Type::plain(as_written(ty), false).class(), own.class()) {
                        (Class::Float, Class::Float) => 1,
                        (Class::Unsigned, Class::Signed | Class::Unsigned) => 1,
                        (Class::Float, Class::Signed | Class::Unsigned) => 2,
                        _ => return None,
                    }
                }
                _ => return None,
            };
        }
        Some(distance)
    }

    fn emit(&self, step: &mut Step<'_>, variant: Variant) -> Result<Vec<Typed>> {
        let (mut args, mut like) = (Vec::new(), None);
        for (param, operand, formal) in self.arguments(variant) {
            let arg = match (formal, operand.0) {
                (ArgType::Value(IrType::I1), Form::Int(truth, _)) => {
                    step.operand((truth != 0).into())?
                }
                // Registers have no sign, so a number may fit them in either way.
                (ArgType::Value(ty), Form::Int(..) | Form::Float(..)) => {
                    let is_negative = operand.integer().is_some_and(|number| number < 0);
                    let is_signed = is_negative && !ty.element().is_float();
                    step.operand_as(operand, Type::plain(as_written(ty), is_signed))?
                }
                _ => step.operand(operand)?,
            };
            like = like.or((param == self.function.like).then_some(arg.ty));
            args.push(arg);
        }
        if let Some(Argument::Type(ty)) = self.args.last() {
            like = Some(ty.checked()?);
        }

        let intrinsic = self.tables.get(variant.intrinsic);
        let pointer = args.iter().find_map(|arg| arg.ty.pointee());
        let (pointee, own_space) = pointer.unwrap_or((types::U8, Space::Generic));
        let result = |formal| match (formal, like) {
            (ArgType::Any, Some(like)) => like,
            (formal, Some(like)) if formal == like.in_signature() => like,
            (ArgType::Value(ty), _) => Type::plain(as_written(ty), false),
            (ArgType::Pointer(space), _) => {
                pointee.ptr(Space::ALL.into_iter().find(|it| it.ir() == space).unwrap_or(own_space))
            }
            _ => pointee.ptr(own_space),
        };
        let results: Vec<_> = self.formals(intrinsic.results).map(result).collect();
        let ids = step.intrinsic(self.tables.str(intrinsic.name).into(), &args, &results);
        Ok(ids.into_iter().zip(results).map(|(id, ty)| Typed { id, ty }).collect())
    }

    #[cold]
    fn mismatch(&self) -> Error {
        const MOST_SHOWN: usize = 4;
        let (tables, function) = (self.tables, self.function);
        let name = tables.str(function.name);
        let param_name = |param: u32| tables.str(tables.item(function.params, param as usize));
        if self.candidates().next().is_none() {
            let furthest =
                tables.iter(function.variants).filter_map(|it| self.wrong_choice(it)).max();
            let param = furthest.map_or("", param_name);
            return Error::new(format!(
                "`{name}` has no form with this `{param}` and the modifiers before it"
            ));
        }
        let show = |param: u32, types: Vec<String>| match &types[..] {
            _ if self.is_choice(param) => None,
            [] => None,
            [first, _, ..] if types.iter().all(|ty| ty == first) => {
                Some(format!("{}: [{first}; {}]", param_name(param), types.len()))
            }
            _ => Some(format!("{}: {}", param_name(param), types.join(" and "))),
        };
        let given = (0..self.args.len() as u32).filter_map(|param| {
            show(param, self.operands(param).map(|it| it.own_type().to_string()).collect())
        });
        let declared = self.candidates().take(MOST_SHOWN).map(|variant| {
            let mut formals = self.formals(tables.get(variant.intrinsic).params);
            let params = tables.iter(variant.passed).filter_map(|passed| {
                let types = formals.by_ref().take(passed.count as usize);
                show(passed.param, types.map(|ty| ty.to_string()).collect())
            });
            format!("({})", params.collect::<Vec<_>>().join(", "))
        });
        let (given, declared) = (given.collect::<Vec<_>>(), declared.collect::<Vec<_>>());
        Error::new(format!("`{name}` has no form for ({})", given.join(", ")))
            .with_help(format!("with these modifiers it takes {}", declared.join(" or ")))
    }
}
