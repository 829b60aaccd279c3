; Most kinds of instruction, constant and attribute, as LLVM 22 encodes them.
target triple = "nvptx64-nvidia-cuda"

module asm ".global .b32 from_asm;"

%pair = type { i32, double }

@counter = addrspace(1) global i32 -7, align 8
@tile = internal addrspace(3) global [16 x float] undef
@text = private addrspace(4) constant [3 x i8] c"ok\00"
@table = weak addrspace(1) global [3 x i16] [i16 1, i16 -2, i16 3]
@wide = addrspace(1) global i128 -18446744073709551617
@mixed = addrspace(1) global { %pair, ptr addrspace(1) } {
  %pair { i32 1, double 2.5 },
  ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 4)
}

@other_name = alias i32 (i8, ptr), ptr @helper

declare i32 @variadic(ptr, ...)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define signext i32 @helper(i8 zeroext range(i8 0, 9) %small, ptr byval(%pair) align 8 %copy) {
  %loaded = load %pair, ptr %copy
  %first = extractvalue %pair %loaded, 0
  %widened = zext nneg i8 %small to i32
  %changed = insertvalue %pair %loaded, i32 %widened, 0
  %slot = alloca %pair, align 16
  store volatile %pair %changed, ptr %slot
  %result = call i32 (ptr, ...) @variadic(ptr %slot, i32 %first, double 1.0)
  ret i32 %result
}

define ptx_kernel void @flow(ptr noalias readonly %in, ptr %out, i32 %n) "nvvm.maxntid"="64" {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  switch i32 %n, label %loop [ i32 0, label %never  i32 -3, label %loop ]
done:
  ; These come before the definition of %next.
  %negated = fneg float %next
  store float %negated, ptr %out
  store float %next, ptr addrspace(3) @tile
  ret void
loop:
  %i = phi i32 [ %thread, %entry ], [ %thread, %entry ], [ %step, %loop ]
  %sum = phi nsz float [ 0.0, %entry ], [ 0.0, %entry ], [ %next, %loop ]
  %address = getelementptr inbounds float, ptr %in, i32 %i
  %item = load float, ptr %address, !invariant.load !0
  %square = fmul contract float %item, %item
  %total = fadd contract float %sum, %square
  %is_small = fcmp olt float %total, 1.0e+3
  %next = select i1 %is_small, float %total, float %sum
  %step = add nsw i32 %i, 1
  %again = icmp slt i32 %step, %n
  br i1 %again, label %loop, label %done, !llvm.loop !1
never:
  unreachable
}

define <4 x i32> @lanes(<4 x i32> %a, i32 %b) {
  %frozen = freeze i32 %b
  %inserted = insertelement <4 x i32> %a, i32 %frozen, i64 1
  %mixed = shufflevector <4 x i32> %inserted, <4 x i32> splat (i32 5), <4 x i32> <i32 1, i32 4, i32 poison, i32 0>
  %lane = extractelement <4 x i32> %mixed, i32 0
  %read = call i32 asm sideeffect "add.s32 $0, $1, 1;", "=r,r"(i32 %lane)
  %last = insertelement <4 x i32> %mixed, i32 %read, i32 2
  ret <4 x i32> %last
}

define i96 @odd_width(i96 %a) {
  %small = add i96 %a, -5
  %large = xor i96 %small, -18446744073709551617
  ret i96 %large
}

define i1 @atomics(ptr addrspace(1) %p) {
  %old = atomicrmw umax ptr addrspace(1) @counter, i32 3 syncscope("block") monotonic
  %seen = load atomic i32, ptr addrspace(1) %p acquire, align 4
  %both = cmpxchg ptr addrspace(1) %p, i32 %seen, i32 %old syncscope("device") release acquire
  fence syncscope("cluster") seq_cst
  store atomic i32 0, ptr addrspace(1) %p release, align 4
  %swapped = extractvalue { i32, i1 } %both, 1
  ret i1 %swapped
}

!0 = !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
