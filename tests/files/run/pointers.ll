; Pointers that are not what they seem: in another space, or to memory that something else changes.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_90 -O2

@cells = internal addrspace(3) global [2 x i32] poison, align 8

; run: copies_into_parameter([1, 2], &i32[3, 4] -> [4, 4])
define ptx_kernel void @copies_into_parameter(ptr byval([2 x i32]) align 4 %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 8, i1 false)
  %second = getelementptr i32, ptr %p, i64 1
  %word = load i32, ptr %second
  store i32 %word, ptr %q
  ret void
}

define ptr @shared_cell() noinline {
  ret ptr addrspacecast (ptr addrspace(3) @cells to ptr)
}

; A kernel's parameters point to global memory, but a callee's result need not.
; run: writes_through_result(&i32[_] -> [7])
define ptx_kernel void @writes_through_result(ptr %out) {
  %cell = call ptr @shared_cell()
  store i32 7, ptr %cell
  %word = load i32, ptr addrspace(3) @cells
  store i32 %word, ptr %out
  ret void
}

; The two loads are neighbours, but the generic store between them hits the second.
; run: store_between_loads(5) == 6
define i32 @store_between_loads(i32 %a) {
  %cell = call ptr @shared_cell()
  store <2 x i32> <i32 1, i32 100>, ptr %cell
  %first = load i32, ptr addrspace(3) @cells, align 8
  %next = getelementptr i32, ptr %cell, i64 1
  store i32 %a, ptr %next
  %second = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @cells, i64 1)
  %sum = add i32 %first, %second
  ret i32 %sum
}
