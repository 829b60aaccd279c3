//! Functions whose computations, stack slots or accesses grow.

use ptx_benchmarks::Text;

use crate::Axis;

pub const AXES: &[Axis] = &[
    ("instructions in a block", 20_000, instructions),
    ("chained addresses", 8_000, chained_addresses),
    ("vector instructions", 1_500, vectors),
    ("expansions into loops", 2_000, expansions),
    ("calls", 4_000, calls),
    ("stack slots in memory", 4_000, |out, n| escaping_slots(out, n, false)),
    ("stack slots with lifetimes", 4_000, |out, n| escaping_slots(out, n, true)),
    ("stack slots in a block", 8_000, slots_in_a_block),
    ("stack slots across blocks", 3_000, slots_across_blocks),
    ("stack slots in nested loops", 3_000, slots_in_nested_loops),
    ("stack slots and exits", 3_000, |out, n| slots_and_exits(out, n, false)),
    ("stack slots live at exits", 3_000, |out, n| slots_and_exits(out, n, true)),
    ("fields of a stack slot", 6_000, fields),
    ("adjacent loads and stores", 6_000, |out, n| adjacent(out, n, "noalias")),
    ("adjacent and aliasing", 6_000, |out, n| adjacent(out, n, "")),
];

fn instructions(out: &mut Text, n: usize) {
    writeln!(out, "define i32 @f(i32 %v0, i32 %v1) {{");
    for (i, op) in (0..n).zip(["add", "mul", "xor", "sub", "and", "add", "or"].iter().cycle()) {
        writeln!(out, "  %v{} = {op} i32 %v{}, %v{}", i + 2, i + 1, i / 2);
    }
    writeln!(out, "  ret i32 %v{}\n}}", n + 1);
}

fn chained_addresses(out: &mut Text, n: usize) {
    writeln!(out, "@tile = internal addrspace(3) global [1024 x i32] undef");
    writeln!(out, "define ptx_kernel void @f(i64 %stride) {{");
    writeln!(out, "  %p0 = addrspacecast ptr addrspace(3) @tile to ptr");
    for (i, next) in (0..n).zip(1..) {
        let step = if i < n / 2 { "%stride" } else { "1" };
        writeln!(out, "  %p{next} = getelementptr inbounds i32, ptr %p{i}, i64 {step}");
        writeln!(out, "  store i32 {i}, ptr %p{next}");
    }
    writeln!(out, "  ret void\n}}");
}

fn vectors(out: &mut Text, n: usize) {
    writeln!(out, "define <8 x i16> @f(<8 x i16> %v0, i16 %x) {{");
    for (i, next) in (0..n).zip(1..) {
        writeln!(
            out,
            "  %a{i} = insertelement <8 x i16> %v{i}, i16 %x, i32 {}
  %s{i} = shufflevector <8 x i16> %a{i}, <8 x i16> %v0,
    <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>
  %v{next} = add <8 x i16> %s{i}, %v{i}",
            i % 8
        );
    }
    writeln!(out, "  ret <8 x i16> %v{n}\n}}");
}

/// PTX has no `nand` atomic, so each splits the block.
fn expansions(out: &mut Text, n: usize) {
    writeln!(out, "define i32 @f(ptr addrspace(1) %p, i32 %v0) {{");
    for (i, next) in (0..n).zip(1..) {
        writeln!(out, "  %v{next} = atomicrmw nand ptr addrspace(1) %p, i32 %v{i} monotonic");
    }
    writeln!(out, "  ret i32 %v{n}\n}}");
}

fn calls(out: &mut Text, n: usize) {
    writeln!(out, "define i32 @f(i32 %v0) {{");
    (0..n).for_each(|i| writeln!(out, "  %v{} = call i32 @g{i}(i32 %v{i})", i + 1));
    writeln!(out, "  ret i32 %v{n}\n}}");
    (0..n).for_each(|i| writeln!(out, "declare i32 @g{i}(i32)"));
}

fn begin_with_slots(out: &mut Text, n: usize) {
    writeln!(out, "define i32 @f(ptr %p, i32 %v0) {{\nb0:");
    (0..n).for_each(|i| writeln!(out, "  %slot{i} = alloca i32"));
}

fn escaping_slots(out: &mut Text, n: usize, has_markers: bool) {
    writeln!(out, "declare void @llvm.lifetime.start.p0(ptr)");
    writeln!(out, "declare void @llvm.lifetime.end.p0(ptr)");
    begin_with_slots(out, n);
    for i in 0..n {
        let mark = |out: &mut Text, event| {
            if has_markers {
                writeln!(out, "  call void @llvm.lifetime.{event}.p0(ptr %slot{i})");
            }
        };
        mark(out, "start");
        writeln!(out, "  store i32 %v0, ptr %slot{i}\n  store volatile ptr %slot{i}, ptr %p");
        mark(out, "end");
    }
    writeln!(out, "  ret i32 0\n}}");
}

/// Ends a function by summing the `i32`s at `%slot0`, `%slot1` and so on.
fn return_sum_of_slots(out: &mut Text, n: usize) {
    for (i, next) in (0..n).zip(1..) {
        writeln!(out, "  %a{i} = load i32, ptr %slot{i}\n  %v{next} = add i32 %v{i}, %a{i}");
    }
    writeln!(out, "  ret i32 %v{n}\n}}");
}

fn slots_in_a_block(out: &mut Text, n: usize) {
    begin_with_slots(out, n);
    (0..n).for_each(|i| writeln!(out, "  store i32 %v0, ptr %slot{i}"));
    return_sum_of_slots(out, n);
}

/// Each slot is written in a branch of its own, and all are read at the end.
fn slots_across_blocks(out: &mut Text, n: usize) {
    begin_with_slots(out, n);
    for (i, next) in (0..n).zip(1..) {
        writeln!(
            out,
            "  store i32 0, ptr %slot{i}
  %c{i} = icmp slt i32 %v0, {i}
  br i1 %c{i}, label %then{i}, label %b{next}
then{i}:
  store i32 %v0, ptr %slot{i}
  br label %b{next}
b{next}:"
        );
    }
    return_sum_of_slots(out, n);
}

/// Each slot is written in one block and read in the next, and every block may leave. If the exit
/// reads the slots too, they would need a phi each, with an entry for every block.
fn slots_and_exits(out: &mut Text, n: usize, exit_reads: bool) {
    begin_with_slots(out, n + 1);
    for (i, next) in (0..n).zip(1..) {
        writeln!(
            out,
            "  %x{i} = load i32, ptr %slot{i}
  %y{i} = xor i32 %x{i}, %v0
  store i32 %y{i}, ptr %slot{next}
  %c{i} = load volatile i1, ptr %p
  br i1 %c{i}, label %exit, label %b{next}
b{next}:"
        );
    }
    writeln!(out, "  ret i32 %y{}\nexit:", n - 1);
    return_sum_of_slots(out, if exit_reads { n } else { 0 });
}

/// Counters in memory, as a front end leaves them.
fn slots_in_nested_loops(out: &mut Text, n: usize) {
    begin_with_slots(out, n);
    for i in 0..n {
        writeln!(out, "  store i32 0, ptr %slot{i}\n  br label %loop{i}\nloop{i}:");
    }
    for i in (0..n).rev() {
        writeln!(
            out,
            "  %i{i} = load i32, ptr %slot{i}
  %j{i} = add i32 %i{i}, 1
  store i32 %j{i}, ptr %slot{i}
  %c{i} = icmp ult i32 %j{i}, %v0
  br i1 %c{i}, label %loop{i}, label %done{i}
done{i}:"
        );
    }
    writeln!(out, "  ret i32 %j0\n}}");
}

fn fields(out: &mut Text, n: usize) {
    writeln!(out, "define i32 @f(i32 %v0) {{\n  %array = alloca [{n} x i32]");
    for i in 0..n {
        writeln!(out, "  %slot{i} = getelementptr inbounds i32, ptr %array, i64 {i}");
        writeln!(out, "  store i32 %v0, ptr %slot{i}");
    }
    return_sum_of_slots(out, n);
}

fn adjacent(out: &mut Text, n: usize, attribute: &str) {
    writeln!(out, "define ptx_kernel void @f(ptr {attribute} %from, ptr {attribute} %to) {{");
    let align = |i: usize| [16, 4, 8, 4][i % 4];
    let load = |out: &mut Text, i| {
        writeln!(out, "  %p{i} = getelementptr inbounds float, ptr %from, i64 {i}");
        writeln!(out, "  %v{i} = load float, ptr %p{i}, align {}", align(i));
    };
    let store = |out: &mut Text, i| {
        writeln!(out, "  %q{i} = getelementptr inbounds float, ptr %to, i64 {i}");
        writeln!(out, "  store float %v{i}, ptr %q{i}, align {}", align(i));
    };
    // One half takes turns, and the other has all its loads first.
    for i in 0..n / 2 {
        load(out, i);
        store(out, i);
    }
    (n / 2..n).for_each(|i| load(out, i));
    (n / 2..n).rev().for_each(|i| store(out, i));
    writeln!(out, "  ret void\n}}");
}
