//! An `.isa` file to messages or tables, and then modules to PTX with those tables on top of the
//! built-in ones.

#![no_main]

use std::io;
use std::path::Path;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use ptx_isel::Extension;
use ptx_isel_dsl::{Description, Root};
use ptx_isel_fuzz::{compile, compiler, mutate};
use ptx_isel_tables::layout::{ArgType, Intrinsic, Param};
use ptx_isel_tables::{List, Space, Tables, Type};

const INPUT: &str = "input.isa";
/// What the input extends. The whole description would take too long to check each time.
const BASE: &str = "isa/ptx/base.isa";
const BASE_TEXT: &str = r#"include "targets.isa"; include "prelude.isa";"#;
const OPERATIONS: &[u8] = include_bytes!("operations.ll");
const MOST_INTRINSICS: usize = 8;

const FAMILIES: &[&str] = &[
    "i1 i8 i16 i24 i32 i64 i128 f16 bf16 f32 f64 v2f16 v2i16 v4i8 b128 any",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor smin umax fadd fmul",
    "trunc zext sext anyext fptrunc fpext bitcast not ctpop",
    "combine expand upgrade pattern",
    "reg imm const inout once",
    "generic global shared local param",
];

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate(data, size, most, seed, FAMILIES)
});

fuzz_target!(|input: &[u8]| {
    let read = |path: &Path| match path.to_str() {
        Some(INPUT) => io::read_to_string(input),
        Some(BASE) => Ok(BASE_TEXT.into()),
        _ => ptx_isel_isa::read(path),
    };
    let root = |path| Root { path: Path::new(path), read: &read };
    match Description::compile(root(INPUT), Some(root(BASE))) {
        Ok(description) => use_tables(&description, input),
        Err(errors) => assert!(errors.messages().count() > 0),
    }
});

fn use_tables(description: &Description, input: &[u8]) {
    let bytes = description.tables();
    let tables = Tables::from_bytes(&bytes);
    let compiler = compiler(input).with_extension(&Extension::__from_tables(bytes.clone().into()));
    compile(&compiler, OPERATIONS);
    let intrinsics = tables.iter(tables.header().intrinsics).flat_map(|bucket| tables.iter(bucket));
    for intrinsic in intrinsics.take(MOST_INTRINSICS).map(|intrinsic| tables.get(intrinsic)) {
        assert!(description.show(tables.str(intrinsic.name)).is_ok());
        compile(&compiler, caller(tables, intrinsic).as_bytes());
    }
}

/// A module that calls an intrinsic.
fn caller(tables: Tables<'_>, intrinsic: Intrinsic) -> String {
    let each = |params: List<Param>| {
        tables.iter(params).flat_map(|param| (0..param.count).map(move |_| param))
    };
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for (index, Param { ty, constant, .. }) in each(intrinsic.params).enumerate() {
        let parameter = format!("{} %a{index}", llvm_type(ty));
        arguments.push(if constant { format!("{} 1", llvm_type(ty)) } else { parameter.clone() });
        parameters.push(parameter);
    }
    let results: Vec<_> = each(intrinsic.results).map(|result| llvm_type(result.ty)).collect();
    let (assigned, result, returned) = match &results[..] {
        [] => ("", "void".into(), ""),
        [only] => ("%r =", only.clone(), "%r"),
        several => ("%r =", format!("{{{}}}", several.join(", ")), "%r"),
    };
    let (name, parameters, arguments) =
        (tables.str(intrinsic.name), parameters.join(", "), arguments.join(", "));
    format!(
        "declare {result} @{name}({parameters})
        define {result} @f({parameters}) {{
            {assigned} call {result} @{name}({arguments})
            ret {result} {returned}
        }}"
    )
}

fn llvm_type(ty: ArgType) -> String {
    let scalar = |ty| match ty {
        Type::F16 => "half".into(),
        Type::BF16 => "bfloat".into(),
        Type::F32 => "float".into(),
        Type::F64 => "double".into(),
        other => format!("i{}", other.bits()),
    };
    match ty {
        ArgType::Value(ty) if ty.is_vector() => {
            format!("<{} x {}>", ty.lanes(), scalar(ty.element()))
        }
        ArgType::Value(ty) => scalar(ty),
        ArgType::Pointer(space) => {
            let number = match space {
                Space::Generic => 0,
                Space::Global => 1,
                Space::Shared => 3,
                Space::Const => 4,
                Space::Local => 5,
                Space::Tensor => 6,
                Space::Cluster => 7,
                Space::Param => 101,
            };
            format!("ptr addrspace({number})")
        }
        ArgType::AnyPointer => "ptr".into(),
        ArgType::Any => "i32".into(),
    }
}
