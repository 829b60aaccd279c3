; NVVM's intrinsics for addresses, loads, atomics and barriers, the retired ones among them.
; flags: -mcpu=sm_70 -O0
; flags: -mcpu=sm_90 -O2 -nvptx-short-ptr

@cell = internal addrspace(3) global i32 poison

; run: loads(&i32[1, 20, 300, 4000]) == 4321
define i32 @loads(ptr %p) {
  %global = call ptr addrspace(1) @llvm.nvvm.ptr.gen.to.global.p1.p0(ptr %p)
  %first = call i32 @llvm.nvvm.ldg.global.i.i32.p1(ptr addrspace(1) %global, i32 4)
  %global.1 = getelementptr i32, ptr addrspace(1) %global, i32 1
  %p.1 = call ptr @llvm.nvvm.ptr.global.to.gen.p0.p1(ptr addrspace(1) %global.1)
  %second = call i32 @llvm.nvvm.ldg.global.i.i32.p0(ptr %p.1, i32 4)
  %global.2 = getelementptr i32, ptr addrspace(1) %global, i32 2
  %third = call i32 @llvm.nvvm.ldu.global.i.i32.p1(ptr addrspace(1) %global.2, i32 4)
  %moved = call ptr @llvm.nvvm.move.ptr.p0(ptr %p)
  call void @llvm.nvvm.compiler.warn.p0(ptr %moved)
  %p.3 = getelementptr i32, ptr %moved, i32 3
  %fourth = load i32, ptr %p.3
  %two = add i32 %first, %second
  %three = add i32 %two, %third
  %r = add i32 %three, %fourth
  ret i32 %r
}

; run: through_generic(5) == 5
define i32 @through_generic(i32 %a) {
  %slot = alloca ptr
  store volatile ptr addrspacecast (ptr addrspace(3) @cell to ptr), ptr %slot
  %p = load volatile ptr, ptr %slot
  %shared = call ptr addrspace(3) @llvm.nvvm.ptr.gen.to.shared.p3.p0(ptr %p)
  store i32 %a, ptr addrspace(3) %shared
  %r = load i32, ptr addrspace(3) @cell
  ret i32 %r
}

; run: increment(&i32[4] -> [5], 5) == 4
; run: increment(&i32[5] -> [0], 5) == 5
define i32 @increment(ptr %p, i32 %most) {
  %r = call i32 @llvm.nvvm.atomic.load.inc.32.p0(ptr %p, i32 %most)
  ret i32 %r
}

; run: greatest_in_block(&i32[-4] -> [3], 3) == -4
define i32 @greatest_in_block(ptr %p, i32 %a) {
  %r = call i32 @llvm.nvvm.atomic.max.gen.i.cta.i32.p0(ptr %p, i32 %a)
  ret i32 %r
}

; run: exchange_in_block(&i64[1] -> [2], 1, 2) == 1
; run: exchange_in_block(&i64[2], 1, 2) == 2
define i64 @exchange_in_block(ptr %p, i64 %expected, i64 %new) {
  %r = call i64 @llvm.nvvm.atomic.cas.gen.i.cta.i64.p0(ptr %p, i64 %expected, i64 %new)
  ret i64 %r
}

; The first `n` of 64 threads vote for it.
; run: ballot<<<1, 64>>>(&i32[_, _, _] -> [0, 0, 0], 0)
; run: ballot<<<1, 64>>>(&i32[_, _, _] -> [40, 0, 1], 40)
; run: ballot<<<1, 64>>>(&i32[_, _, _] -> [64, 1, 1], 64)
define ptx_kernel void @ballot(ptr %out, i32 %n) {
  %thread = call i32 @llvm.ptx.read.tid.x()
  %is_for = icmp ult i32 %thread, %n
  %vote = select i1 %is_for, i32 6, i32 0
  call void @llvm.nvvm.barrier.n(i32 1)
  call void @llvm.nvvm.barrier(i32 2, i32 64)
  call void @llvm.nvvm.barrier.sync(i32 3)
  call void @llvm.nvvm.barrier.sync.cnt(i32 4, i32 64)
  %count = call i32 @llvm.nvvm.barrier0.popc(i32 %vote)
  %all = call i32 @llvm.nvvm.barrier0.and(i32 %vote)
  %any = call i32 @llvm.nvvm.barrier0.or(i32 %vote)
  %one = insertvalue [3 x i32] poison, i32 %count, 0
  %two = insertvalue [3 x i32] %one, i32 %all, 1
  %three = insertvalue [3 x i32] %two, i32 %any, 2
  store [3 x i32] %three, ptr %out
  ret void
}

; run: lower_lanes<<<1, 4>>>(&i32[_ * 4] -> [0, 1, 3, 7])
define ptx_kernel void @lower_lanes(ptr %out) {
  %lane = call i32 @llvm.ptx.read.laneid()
  %mask = call i32 @llvm.ptx.read.lanemask.lt()
  %at = getelementptr i32, ptr %out, i32 %lane
  store i32 %mask, ptr %at
  ret void
}
