; Typed pointers, `byval` without a type, and annotations, in a syntax that LLVM 3.8 to 11 read.
target triple = "nvptx64-nvidia-cuda"

%node = type { i32, [2 x %node]* }

@tile = internal addrspace(3) global [8 x i32] undef, align 4
@text = internal addrspace(1) constant [3 x i8] c"ok\00"

declare void @print(i8*)

define float @halve(float %x) {
  %half = fdiv fast float %x, 3.0
  ret float %half
}

define void @kernel(%node* byval align 8 %node, i32* %out) {
  %field = getelementptr inbounds %node, %node* %node, i64 0, i32 0
  %value = load i32, i32* %field, align 4
  store i32 %value, i32 addrspace(3)* getelementptr inbounds ([8 x i32], [8 x i32] addrspace(3)* @tile, i64 0, i64 2), align 4
  %old = atomicrmw add i32* %out, i32 %value monotonic
  %lane = call i32 asm "mov.u32 $0, %laneid;", "=r"()
  %both = cmpxchg i32* %out, i32 %old, i32 %lane seq_cst monotonic
  call void @print(i8* addrspacecast (i8 addrspace(1)* getelementptr inbounds ([3 x i8], [3 x i8] addrspace(1)* @text, i64 0, i64 0) to i8*))
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (%node*, i32*)* @kernel, !"kernel", i32 1, !"maxntidx", i32 128}
