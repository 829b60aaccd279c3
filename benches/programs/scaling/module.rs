//! Modules whose globals or metadata grow.

use ptx_benchmarks::Text;

use crate::Axis;

pub const AXES: &[Axis] = &[
    ("functions", 2_500, functions),
    ("annotated kernels", 2_500, annotated_kernels),
    ("globals", 8_000, globals),
    ("unnamed globals", 8_000, unnamed_globals),
    ("named types", 3_000, named_types),
    ("initialiser bytes", 1_000_000, bytes),
    ("initialiser elements", 100_000, elements),
    ("initialiser addresses", 40_000, addresses),
    ("metadata nodes", 100_000, metadata_nodes),
    ("metadata for lines", 10_000, |out, n| debug_info(out, n, false)),
    ("metadata for variables", 2_000, |out, n| debug_info(out, n, true)),
];

/// Each calls the next, which must be declared ahead.
fn functions(out: &mut Text, n: usize) {
    for (i, next) in (0..n).zip(1..) {
        writeln!(out, "define i32 @f{i}(i32 %x) {{\n  %y = call i32 @f{next}(i32 %x)");
        writeln!(out, "  %z = add i32 %y, {i}\n  ret i32 %z\n}}");
    }
    writeln!(out, "declare i32 @f{n}(i32)");
}

/// Each has a table and a tile of its own.
fn annotated_kernels(out: &mut Text, n: usize) {
    for i in 0..n {
        writeln!(
            out,
            "@tile{i} = internal addrspace(3) global [32 x i32] undef
define void @k{i}(i32 %x) #{i} {{
  store i32 %x, ptr addrspace(3) @tile{i}
  ret void
}}
attributes #{i} = {{ nounwind \"number\"=\"{i}\" }}
!{i} = !{{ptr @k{i}, !\"kernel\", i32 1, !\"maxntidx\", i32 128}}"
        );
    }
    write!(out, "!nvvm.annotations = !{{!0");
    (1..n).for_each(|i| write!(out, ", !{i}"));
    writeln!(out, "}}");
}

/// Each points to the next, so PTX needs them in the opposite order.
fn globals(out: &mut Text, n: usize) {
    for (i, next) in (0..n).zip(1..) {
        writeln!(out, "@g{i} = addrspace(1) global ptr addrspace(1) @g{next}");
    }
    writeln!(out, "@g{n} = addrspace(1) global i32 0");
}

fn unnamed_globals(out: &mut Text, n: usize) {
    (0..n).for_each(|i| writeln!(out, "@{i} = internal addrspace(1) global i32 {i}"));
    writeln!(out, "define void @f() {{");
    (0..n).for_each(|i| writeln!(out, "  store i32 0, ptr addrspace(1) @{i}"));
    writeln!(out, "  ret void\n}}");
}

fn named_types(out: &mut Text, n: usize) {
    for i in 0..n {
        writeln!(out, "%t{i} = type {{ i32, [{i} x i8], ptr }}");
        writeln!(out, "define ptr @f{i}(ptr %p) {{");
        writeln!(out, "  %q = getelementptr %t{i}, ptr %p, i64 0, i32 2\n  ret ptr %q\n}}");
    }
}

fn bytes(out: &mut Text, n: usize) {
    write!(out, "@text = addrspace(1) constant [{n} x i8] c\"");
    (0..n).for_each(|i| write!(out, "\\{:02X}", i % 251));
    writeln!(out, "\"");
}

fn elements(out: &mut Text, n: usize) {
    write!(out, "@table = addrspace(1) constant [{n} x i32] [i32 7");
    (1..n).for_each(|i| write!(out, ", i32 {i}"));
    writeln!(out, "]");
}

fn addresses(out: &mut Text, n: usize) {
    writeln!(out, "%entry = type {{ i8, ptr addrspace(1) }}");
    write!(out, "@table = addrspace(1) global [{n} x %entry] [%entry zeroinitializer");
    (1..n).for_each(|i| write!(out, ", %entry {{ i8 {}, ptr addrspace(1) @target }}", i % 100));
    writeln!(out, "]\n@target = addrspace(1) global i32 0");
}

fn metadata_nodes(out: &mut Text, n: usize) {
    writeln!(
        out,
        "define i32 @f(ptr %p) {{\n  %x = load i32, ptr %p, !note !{n}\n  ret i32 %x\n}}"
    );
    writeln!(out, "!0 = !{{}}");
    (1..=n).for_each(|i| writeln!(out, "!{i} = distinct !{{!{}, i32 {i}, !\"node\"}}", i - 1));
}

/// Each instruction has a line and a scope, and may have a variable of a type of its own.
fn debug_info(out: &mut Text, n: usize, has_variables: bool) {
    let nodes = |i: usize| [0, 1, 2, 3].map(|part| 10 + 4 * i + part);
    writeln!(out, "define i32 @f(i32 %v0) !dbg !3 {{");
    for (i, next) in (0..n).zip(1..) {
        let [_, line, variable, _] = nodes(i);
        writeln!(out, "  %v{next} = mul i32 %v{i}, %v0, !dbg !{line}");
        if has_variables {
            writeln!(out, "    #dbg_value(i32 %v{next}, !{variable}, !DIExpression(), !{line})");
        }
    }
    let kind = if has_variables { "FullDebug" } else { "LineTablesOnly" };
    writeln!(
        out,
        "  ret i32 %v{n}
}}
!llvm.dbg.cu = !{{!0}}
!llvm.module.flags = !{{!2}}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: {kind})
!1 = !DIFile(filename: \"f.c\", directory: \"/src\")
!2 = !{{i32 2, !\"Debug Info Version\", i32 3}}
!3 = distinct !DISubprogram(name: \"f\", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{{!5}})
!5 = !DIBasicType(name: \"int\", size: 32, encoding: DW_ATE_signed)"
    );
    for i in 0..n {
        let [scope, line, variable, ty] = nodes(i);
        writeln!(out, "!{scope} = distinct !DILexicalBlock(scope: !3, file: !1, line: {i})");
        writeln!(out, "!{line} = !DILocation(line: {}, column: 3, scope: !{scope})", i + 1);
        if has_variables {
            writeln!(
                out,
                "!{variable} = !DILocalVariable(name: \"v{i}\", scope: !{scope}, type: !{ty})
!{ty} = !DIDerivedType(tag: DW_TAG_typedef, name: \"t{i}\", baseType: !5)"
            );
        }
    }
}
