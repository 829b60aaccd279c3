//! Every intrinsic can be reached through the function of its declaration.

use std::collections::BTreeSet;
use std::iter;
use std::path::Path;

use libtest_mimic::Trial;
use ptx_isel::build::{self, Builder, Emit, Module, Type, Value};
use ptx_isel::{Options, Pass, ptx};
use ptx_isel_dsl::model::{Arg, Rule, Source, Spelling, Step};
use ptx_isel_dsl::{Description, Root};
use ptx_isel_tables::builder::{Argument, Function, NONE, Variant};
use ptx_isel_tables::layout::ArgType;
use ptx_isel_tables::{self as tables, Tables};

use crate::compiler;

pub fn trials() -> Vec<Trial> {
    trials![every_instruction_form_with_an_intrinsic_is_reached]
}

/// Several names may spell one form, and a function needs only one of them.
fn every_instruction_form_with_an_intrinsic_is_reached() {
    let tables = Tables::from_bytes(ptx::__TABLES);
    let options = Options { stop_after: Some(Pass::Read), ..Options::default() };
    let (compiler, mut reached) = (compiler().with_options(options), BTreeSet::new());
    for (number, function) in tables.iter(tables.header().functions).enumerate() {
        let mut module = Module::new();
        module.function("all", |f| {
            tables.iter(function.variants).for_each(|variant| call(f, number, function, variant));
        });
        let dump = compiler.compile(&module).unwrap().to_string();
        let is_in_name = |c: char| c.is_alphanumeric() || "._".contains(c);
        reached.extend(dump.split(|c| !is_in_name(c)).map(str::to_owned));
    }

    let root = Root { path: Path::new(ptx_isel_isa::ROOT), read: &ptx_isel_isa::read };
    let description = Description::compile(root, None).unwrap_or_else(|errors| panic!("{errors}"));
    let model = description.model();
    // What a name stands for: its form with the modifiers, of which `call` leaves open ones at 0.
    let meaning = |spelling: &Spelling| match &model.rules[spelling.rule] {
        Rule { is_clause: true, steps, .. } if let [Step::Inst { form, args, .. }] = &steps[..] => {
            let number =
                |arg: &Arg| if let Source::Const(it) = &arg.source { it.known() } else { None };
            Ok((*form, Vec::from_iter(args.iter().map(|arg| number(arg).unwrap_or(0)))))
        }
        _ => Err(spelling.intrinsic),
    };
    let name = |spelling: &Spelling| &*model.intrinsics[spelling.intrinsic].name;
    let (called, others): (Vec<_>, Vec<_>) =
        model.spellings.iter().partition(|it| reached.contains(name(it)));
    let called: BTreeSet<_> = called.into_iter().map(meaning).collect();
    let is_retired =
        |it: &Spelling| description.origin(&model.rules[it.rule]).0.ends_with("upgrade.isa");
    let missing = others.into_iter().filter(|it| !called.contains(&meaning(it)) && !is_retired(it));
    assert_eq!(missing.map(name).collect::<Vec<_>>(), [""; 0]);
}

fn call<'f>(f: &'f Builder, number: usize, function: Function, variant: Variant) {
    let tables = Tables::from_bytes(ptx::__TABLES);
    let intrinsic = tables.get(variant.intrinsic);
    let params = tables.iter(intrinsic.params);
    let mut formals = params.flat_map(|param| iter::repeat_n(param.ty, param.count as usize));
    let mut lists: Vec<Vec<Value<'f>>> = vec![Vec::new(); tables.len(function.params)];
    for passed in tables.iter(variant.passed) {
        let types = formals.by_ref().take(passed.count as usize);
        lists[passed.param as usize] =
            types.map(|ty| f.constant(sample(ty, intrinsic.spaces), zero(ty))).collect();
    }
    let mut args: Vec<_> = lists.iter().map(|list| Argument::List(list)).collect();
    for (param, value) in tables.iter(function.selectors).zip(tables.iter(variant.fixed)) {
        let is_passed = !lists[param as usize].is_empty();
        args[param as usize] =
            Argument::Choice((value != NONE).then_some(value).or(is_passed.then_some(0)));
    }
    if tables.iter(function.params).next_back().is_some_and(|name| tables.str(name) == "ty") {
        args.pop();
        args.push(Argument::Type(build::U32));
    }
    f.emit(ptx::__TABLES, number, &args);
}

fn zero(ty: ArgType) -> build::Operand<'static> {
    if ty == ArgType::Value(tables::Type::I1) { false.into() } else { 0.into() }
}

fn sample(ty: ArgType, spaces: u32) -> Type {
    use build::Space::*;
    use build::{BF16, BOOL, F16, F32, F64, U8, U16, U32, U64, U128};
    let pointer = |space: u32| {
        U8.ptr([Generic, Global, Shared, Const, Local, Tensor, Cluster][space as usize])
    };
    match ty {
        ArgType::Any => U32,
        ArgType::AnyPointer => pointer(spaces.trailing_zeros()),
        ArgType::Pointer(space) => pointer(space as u32),
        ArgType::Value(ty) => {
            let element = match ty.element() {
                tables::Type::I1 => BOOL,
                tables::Type::BF16 => BF16,
                float if float.is_float() => [F16, F32, F64][float.bytes().ilog2() as usize - 1],
                int => [U8, U16, U32, U64, U128][int.bytes().ilog2() as usize],
            };
            if ty.is_vector() { element.vector(ty.lanes()) } else { element }
        }
    }
}
