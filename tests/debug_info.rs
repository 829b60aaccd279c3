//! Line tables and DWARF, read back from the PTX.

#[path = "debug_info/dwarf.rs"]
mod dwarf;
mod support;

use libtest_mimic::{Arguments, Trial};
use ptx_isel::{Compiler, Error, Options, Version};

const UNIT: &str = include_str!("debug_info/unit.ll");
const LOCALS: &str = include_str!("debug_info/locals.ll");
const VALUES: &str = include_str!("debug_info/values.ll");
const INLINED: &str = include_str!("debug_info/inlined.ll");
const TYPES: &str = include_str!("debug_info/types.ll");

const KINDS: [&str; 4] = ["NoDebug", "DebugDirectivesOnly", "LineTablesOnly", "FullDebug"];

macro_rules! trials {
    ($($test:ident,)*) => {
        vec![$(Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}

fn main() {
    let mut trials = trials![
        variables_in_memory_have_addresses,
        intrinsics_mean_what_records_do,
        a_value_has_a_place_only_if_it_keeps_it,
        inlined_calls_refer_to_abstract_functions,
        types_nest_and_refer_to_each_other,
        line_tables_show_inlining_from_ptx_7_2,
        the_emission_kind_decides_what_is_printed,
        the_code_is_the_same_with_debug_information,
        threads_do_not_change_the_output,
        names_stay_text,
        cycles_and_deep_nesting_are_errors,
    ];
    let ptxas = support::find_ptxas();
    let is_missing = ptxas.is_none();
    let assembles = Trial::test("everything assembles (ptxas)", move || {
        let ptxas = ptxas.ok_or("no ptxas")?;
        for input in [LOCALS, VALUES, INLINED, TYPES, &awkward_names()] {
            for (kind, version) in KINDS.iter().flat_map(|kind| [(kind, 41), (kind, 72)]) {
                support::assemble(&ptxas, &compile_with(input, kind, version, 1)?)?;
            }
        }
        Ok(())
    });
    trials.push(assembles.with_ignored_flag(is_missing));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn compile_with(input: &str, kind: &str, version: u32, threads: usize) -> Result<String, Error> {
    let options = Options { ptx: Some(Version(version)), threads, ..Options::default() };
    let compiler = Compiler::new("sm_52".parse()?).with_options(options);
    let module = [input, &UNIT.replace("FullDebug", kind)].concat();
    Ok(compiler.compile(module.as_bytes())?.to_string())
}

fn compile(input: &str, kind: &str) -> String {
    compile_with(input, kind, 80, 1).unwrap()
}

#[track_caller]
fn assert_entries(ptx: &str, expected: &str) {
    let entries = dwarf::entries(ptx);
    assert!(entries.trim() == expected.trim(), "found:\n{entries}");
}

/// The trimmed lines that start in one of the given ways.
fn lines<'a>(ptx: &'a str, starts: &[&str]) -> Vec<&'a str> {
    let is_wanted = |line: &&str| starts.iter().any(|start| line.starts_with(start));
    ptx.lines().map(str::trim).filter(is_wanted).collect()
}

fn variables_in_memory_have_addresses() {
    let ptx = compile(LOCALS, "FullDebug");
    assert_entries(
        &ptx,
        "
unit main.cu
  function kernel from=$L_at0_2 to=$L_at3_2
    parameter first type=int class=7 at=$L_param0_2
    parameter second type=int class=6 at=$L_stack0_2
    variable tile type=int class=8 at=tile_$_0
    block from=$L_at1_2 to=$L_at2_2
      variable inner type=int class=6 at=$L_stack1_2+4
    variable unused type=int
  base int size=4
  function callee from=$L_at0_1 to=$L_at1_1
    parameter copy type=int class=6 at=[%rd1+0]
    parameter indirect type=int class=12 at=[%rd2+0]
    variable local type=int class=6 at=$L_stack0_1
",
    );
    for text in [
        ".local .align 4 .b8 $L_stack0_1[4];",
        ".local .align 4 .b8 $L_stack1_2[8];",
        ".param .align 4 .b8 $L_param0_2[4],",
        ".shared .align 4 .u8 tile_$_0[16];",
        "mov.b64 %rd1, $L_param0_1;",
        "ld.param.b64 %rd2, [$L_param1_1];",
    ] {
        assert!(ptx.contains(text), "no `{text}` in:\n{ptx}");
    }
}

fn intrinsics_mean_what_records_do() {
    for input in [LOCALS, INLINED] {
        let rewrite = |line: &str| {
            let Some((kind, operands)) =
                line.strip_prefix("    #dbg_").and_then(|it| it.split_once('('))
            else {
                return format!("{line}\n");
            };
            let (operands, location) = operands.trim_end_matches(')').rsplit_once(", ").unwrap();
            let operands = operands.replace(", ", ", metadata ");
            format!("call void @llvm.dbg.{kind}(metadata {operands}), !dbg {location}\n")
        };
        let calls: String = input.lines().map(rewrite).collect();
        assert!(calls.contains("@llvm.dbg."));
        assert_eq!(compile(&calls, "FullDebug"), compile(input, "FullDebug"));
    }
}

fn a_value_has_a_place_only_if_it_keeps_it() {
    let ptx = compile(VALUES, "FullDebug");
    let written_by = |start| lines(&ptx, &[start])[0].split([' ', ',']).nth(1).unwrap();
    let (limit, loaded) = (written_by("ld.param.b32"), written_by("ld.volatile"));
    assert_entries(
        &ptx,
        &format!(
            "
unit main.cu
  function kernel from=$L_at0_0 to=$L_at1_0
    parameter never_mentioned type=int
    parameter limit type=int class=2 at={limit}
    variable constant type=int value=-7
    variable one type=float value=0000803f
    variable reassigned type=int
    variable computed type=int
    variable lost type=int
    variable combined type=int
    variable dead type=int
    variable merged type=int
    variable loaded type=int class=2 at={loaded}
  base int size=4
  base float size=4
"
        ),
    );
}

fn inlined_calls_refer_to_abstract_functions() {
    assert_entries(
        &compile(INLINED, "FullDebug"),
        "
unit main.cu
  function kernel from=$L_at0_0 to=$L_at5_0
    inlined of=outer from=$L_at1_0 to=$L_at4_0 call_line=2
      inlined of=inner from=$L_at1_0 to=$L_at4_0 call_line=11
        parameter of=n value=1
    inlined of=outer from=$L_at2_0 to=$L_at3_0 call_line=3
      inlined of=inner from=$L_at2_0 to=$L_at3_0 call_line=11
        parameter of=n value=2
  function outer inline=1
  function inner inline=1
    parameter n type=int
  base int size=4
",
    );
}

fn types_nest_and_refer_to_each_other() {
    assert_entries(
        &compile(TYPES, "FullDebug"),
        "
unit main.cu
  namespace space
    variable list type=Node class=5 at=list
    struct Node size=32
      template T type=float
      member next type=pointer offset=+0
      member data type=array offset=+8
      member flags type=int size=4 bits=5 bit=24 offset=+20
      member sign type=Sign value=-1
  base float size=4
  pointer type=Node
  array type=float
    subrange count=3
  base int size=4
  enum Sign type=int size=4
    enumerator Minus value=-1
  variable option type=Option class=4 at=option
  struct Option size=8
    variants tag=which
      member which type=u8 offset=+0
      variant when=255
        member None type=u8 offset=+0
      variant
        member Some type=int offset=+4
  base u8 size=1
",
    );
}

fn line_tables_show_inlining_from_ptx_7_2() {
    let ptx = compile_with(INLINED, "DebugDirectivesOnly", 72, 1).unwrap();
    let copy = |line| {
        [
            format!(".loc 1 {line} 5"),
            format!(".loc 2 11 7, function_name $L_name0_0, inlined_at 1 {line} 5"),
            ".loc 2 21 9, function_name $L_name1_0, inlined_at 2 11 7".into(),
        ]
    };
    // `inlined_at` means the latest `.loc` of a place, so going back to the first copy repeats one.
    assert_eq!(lines(&ptx, &[".loc"])[1..9], [&copy(2)[..], &copy(3), &copy(2)[1..]].concat());
    let names = "$L_name0_0:\n.b8 111,117,116,101,114,0\n$L_name1_0:\n.b8 95,90,0\n";
    let files = ".file 1 \"/src/main.cu\"\n.file 2 \"/usr/util.h\"\n";
    assert!(ptx.ends_with(&format!("{files}.section .debug_str {{\n{names}}}\n")), "{ptx}");

    let older = compile_with(INLINED, "DebugDirectivesOnly", 71, 1).unwrap();
    assert_eq!(lines(&older, &[".loc", ".section"]), [".loc 1 1 0", ".loc 2 21 9", ".loc 1 4 1"]);
}

fn the_emission_kind_decides_what_is_printed() {
    let parts = [".loc ", ".target sm_52, debug", ".debug_info", "inlined_at"];
    let found = KINDS.map(|kind| parts.map(|part| u8::from(compile(INLINED, kind).contains(part))));
    assert_eq!(found, [[0, 0, 0, 0], [1, 0, 0, 1], [1, 0, 0, 1], [1, 1, 1, 0]]);
}

fn the_code_is_the_same_with_debug_information() {
    for input in [LOCALS, VALUES, INLINED] {
        let code = |kind| {
            let ptx = compile(input, kind);
            let code = ptx.lines().filter(|line| line.starts_with('\t') && !line.contains(".loc "));
            let suffixes = ["_0", "_1", "_2"];
            code.map(|line| suffixes.iter().fold(line.to_owned(), |line, it| line.replace(it, "")))
                .collect::<Vec<_>>()
        };
        assert_eq!(code("DebugDirectivesOnly"), code("NoDebug"));
        assert_eq!(code("LineTablesOnly"), code("NoDebug"));
        // Variables keep registers of their own, which takes moves.
        let work = |kind| {
            let mnemonic = |line: String| line.split_whitespace().next().map(str::to_owned);
            let mnemonics = code(kind).into_iter().filter_map(mnemonic);
            mnemonics.filter(|it| !it.starts_with("mov.")).collect::<Vec<_>>()
        };
        assert_eq!(work("FullDebug"), work("NoDebug"));
    }
}

fn threads_do_not_change_the_output() {
    // Each copy gets a name and numbers of its own, and a comment that makes it worth a thread.
    let copy = |number: u32| {
        let numbers = (10..32).map(|old| (format!("!{old}"), format!("!0{number}{old}")));
        let input = numbers.fold(INLINED.to_owned(), |text, (old, new)| text.replace(&old, &new));
        let padded = format!(";{}\n  ret", " ".repeat(20_000));
        input.replace("@kernel", &format!("@kernel{number}")).replace("  ret", &padded)
    };
    let input: String = (1..40).map(copy).collect();
    for kind in KINDS {
        assert_eq!(compile_with(&input, kind, 80, 4).unwrap(), compile(&input, kind));
    }
}

fn awkward_names() -> String {
    let name = r#""é\22\0A}\00 trap;""#;
    let input = INLINED.replace("\"/usr/util.h\"", name).replace("\"outer\"", name);
    input + "@$L_at0_0 = addrspace(1) global i32 0\n"
}

fn names_stay_text() {
    let ptx = compile(&awkward_names(), "FullDebug");
    assert_eq!(lines(&ptx, &[".file 2"]), [r#".file 2 "/src/\303\251\042\012}\000 trap;""#]);
    assert_eq!(ptx.matches("trap").count(), 1);
    assert!(dwarf::entries(&ptx).contains("function é\"\n}? trap; inline=1"));
    assert!(ptx.contains("\n$L_at0_0:") && ptx.contains(" _$_$L_at0_0[4]"), "{ptx}");
}

fn cycles_and_deep_nesting_are_errors() {
    let refuses = |input: String, message: &str| {
        let error = compile_with(&input, "FullDebug", 80, 1).unwrap_err();
        assert!(error.to_string().contains(message) && error.offset().is_some(), "{error}");
    };
    refuses(INLINED.replace("inlinedAt: !20", "inlinedAt: !22"), "nest at most 1024 deep");
    refuses(LOCALS.replace("Block(scope: !10", "Block(scope: !13"), "nest at most 1024 deep");
    refuses(LOCALS.replace("column: 5, scope: !13", "scope: !4"), "expected a scope");
    refuses(LOCALS.replace("%slot, !12", "%slot, !4"), "`DILocalVariable`");
    refuses(TYPES.replace("scope: null", "scope: !13"), "nested in itself");
}
