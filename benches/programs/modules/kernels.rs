//! Kernels of any size, in the style of optimised CUDA.
//!
//! Each instruction is one indented line, so that [`crate::samples`] can add debug information.

use std::fmt::Write;

/// Gives the text of a kernel with this name and size.
pub type Kernel = fn(&str, usize) -> String;

/// Appends a line to a string, which cannot fail.
macro_rules! put {
    ($out:expr, $($text:tt)*) => {{ _ = writeln!($out, $($text)*); }};
}

/// Defines `%thread`, and the thread's position in the grid as `%index` and `%wide`.
fn begin(name: &str) -> String {
    format!(
        "define ptx_kernel void @{name}(ptr noalias readonly %in, ptr noalias %out, i32 %n) {{
entry:
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul nuw nsw i32 %block, %size
  %index = add nuw nsw i32 %first, %thread
  %wide = zext nneg i32 %index to i64
  %from = getelementptr inbounds float, ptr %in, i64 %wide
  %to = getelementptr inbounds float, ptr %out, i64 %wide
"
    )
}

/// A weighted sum of neighbours, with a test of the bounds for each.
pub fn stencil(name: &str, taps: usize) -> String {
    let mut out = begin(name);
    put!(out, "  %sum0 = load float, ptr %from, align 4\n  br label %tap0\ntap0:");
    for (i, next) in (0..taps).zip(1..) {
        put!(
            out,
            "  %at{i} = add nuw nsw i32 %index, {next}
  %inside{i} = icmp slt i32 %at{i}, %n
  br i1 %inside{i}, label %add{i}, label %tap{next}
add{i}:
  %p{i} = getelementptr inbounds float, ptr %from, i64 {next}
  %x{i} = load float, ptr %p{i}, align 4
  %weighted{i} = fmul contract float %x{i}, {next}.5
  %more{i} = fadd contract float %sum{i}, %weighted{i}
  br label %tap{next}
tap{next}:
  %sum{next} = phi float [ %more{i}, %add{i} ], [ %sum{i}, %tap{i} ]"
        );
    }
    put!(out, "  store float %sum{taps}, ptr %to, align 4\n  ret void\n}}");
    out
}

/// Sums some items in each thread, then across each warp.
pub fn reduce(name: &str, items: usize) -> String {
    let mut out = begin(name);
    put!(out, "  %sum0 = load float, ptr %from, align 4");
    for (i, next) in (0..items).zip(1..) {
        put!(
            out,
            "  %step{i} = mul nsw i32 %n, {next}
  %offset{i} = sext i32 %step{i} to i64
  %p{i} = getelementptr inbounds float, ptr %from, i64 %offset{i}
  %x{i} = load float, ptr %p{i}, align 4
  %sum{next} = fadd float %sum{i}, %x{i}"
        );
    }
    for (i, distance) in (items..).zip([16, 8, 4, 2, 1]) {
        let arguments = format!("i32 -1, float %sum{i}, i32 {distance}, i32 31");
        put!(out, "  %x{i} = call float @llvm.nvvm.shfl.sync.down.f32({arguments})");
        put!(out, "  %sum{} = fadd float %sum{i}, %x{i}", i + 1);
    }
    put!(
        out,
        "  %lane = and i32 %thread, 31
  %leads = icmp eq i32 %lane, 0
  br i1 %leads, label %write, label %done
write:
  store float %sum{}, ptr %to, align 4
  br label %done
done:
  ret void
}}",
        items + 5
    );
    out
}

/// Rounds of an add-rotate-xor hash, with a histogram of the states.
pub fn hash(name: &str, rounds: usize) -> String {
    let mut out = begin(name);
    put!(out, "  %a0 = load i32, ptr %from, align 4\n  %b0 = xor i32 %index, %n");
    for (i, next) in (0..rounds).zip(1..) {
        put!(
            out,
            "  %sum{i} = add i32 %a{i}, %b{i}
  %turned{i} = call i32 @llvm.fshl.i32(i32 %b{i}, i32 %b{i}, i32 {})
  %b{next} = xor i32 %turned{i}, %sum{i}
  %odd{i} = icmp ult i32 %sum{i}, %a{i}
  %key{i} = select i1 %odd{i}, i32 {i}, i32 -1640531527
  %a{next} = mul i32 %sum{i}, %key{i}",
            5 + i * 7 % 23
        );
        if i % 4 == 3 {
            put!(
                out,
                "  %bin{i} = urem i32 %b{next}, 251
  %slot{i} = zext nneg i32 %bin{i} to i64
  %count{i} = getelementptr inbounds i32, ptr %out, i64 %slot{i}
  %old{i} = atomicrmw add ptr %count{i}, i32 1 syncscope(\"device\") monotonic, align 4"
            );
        }
    }
    put!(out, "  store i32 %a{rounds}, ptr %to, align 4\n  ret void\n}}");
    out
}

/// A loop over tiles in shared memory, unrolled `depth` times, with 8 by 8 sums in registers.
pub fn matmul(name: &str, depth: usize) -> String {
    let mut out = begin(name);
    let cells = || (0..8).flat_map(|row| (0..8).map(move |column| (row, column)));
    put!(
        out,
        "  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %own = getelementptr inbounds float, ptr %shared, i32 %thread
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]"
    );
    for (r, c) in cells() {
        put!(out, "  %c{r}.{c}.0 = phi float [ 0.0, %entry ], [ %c{r}.{c}.{depth}, %loop ]");
    }
    put!(
        out,
        "  %source = getelementptr inbounds float, ptr %from, i32 %k
  %item = load float, ptr %source, align 4
  store float %item, ptr %own, align 4
  call void @llvm.nvvm.barrier0()"
    );
    for (k, next) in (0..depth).zip(1..) {
        for i in 0..16 {
            let (offset, align) = ((16 * k + i) % 3072, [16, 4, 8, 4][i % 4]);
            put!(out, "  %p{i}.{k} = getelementptr inbounds float, ptr %shared, i64 {offset}");
            put!(out, "  %x{i}.{k} = load float, ptr %p{i}.{k}, align {align}");
        }
        for (r, c) in cells() {
            let arguments = format!("float %x{r}.{k}, float %x{}.{k}, float %c{r}.{c}.{k}", 8 + c);
            put!(out, "  %c{r}.{c}.{next} = call float @llvm.fma.f32({arguments})");
        }
    }
    put!(
        out,
        "  call void @llvm.nvvm.barrier0()
  %k.next = add nuw nsw i32 %k, {depth}
  %again = icmp slt i32 %k.next, %n
  br i1 %again, label %loop, label %done
done:"
    );
    for (r, c) in cells() {
        put!(out, "  %q{r}.{c} = getelementptr inbounds float, ptr %to, i64 {}", 1024 * r + c);
        put!(out, "  store float %c{r}.{c}.{depth}, ptr %q{r}.{c}, align 4");
    }
    put!(out, "  ret void\n}}");
    out
}

/// Applies some of the [`series`] in turn.
pub fn activation(name: &str, calls: usize) -> String {
    let mut out = begin(name);
    put!(out, "  %x0 = load float, ptr %from, align 4");
    (0..calls).for_each(|i| put!(out, "  %x{} = call float @series{i}(float %x{i})", i + 1));
    put!(out, "  store float %x{calls}, ptr %to, align 4\n  ret void\n}}");
    (0..calls).for_each(|i| put!(out, "declare float @series{i}(float)"));
    out
}

/// A polynomial, as a maths library has them.
pub fn series(name: &str, terms: usize) -> String {
    let mut out = format!("define float @{name}(float %x) {{\n  %y0 = fmul float %x, %x\n");
    for (i, next) in (0..terms).zip(1..) {
        put!(out, "  %y{next} = call float @llvm.fma.f32(float %y{i}, float %x, float {i}.25)");
    }
    put!(out, "  ret float %y{terms}\n}}");
    out
}
