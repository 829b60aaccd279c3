; Atomic updates of parts of a word, of floats and of the stack, alone and under contention.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2
; flags: -mcpu=sm_70 -O2 -nvptx-short-ptr

; run: xchg_i8(&i32[0x5A5A5AFD] -> [0x5A5A5A06], 0, 6) == -3
; run: xchg_i8(&i32[0x65A5A5A] -> [0xFD5A5A5A], 3, -3) == 6
define i8 @xchg_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw xchg ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: add_i8(&i32[0xFD5A5A5A] -> [0x35A5A5A], 3, 6) == -3
; run: add_i8(&i32[0x5A065A5A] -> [0x5A035A5A], 2, -3) == 6
define i8 @add_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw add ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: sub_i8(&i32[0xFD5A5A5A] -> [0xF75A5A5A], 3, 6) == -3
; run: sub_i8(&i32[0x5A065A5A] -> [0x5A095A5A], 2, -3) == 6
define i8 @sub_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw sub ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: and_i8(&i32[0xFD5A5A5A] -> [0x45A5A5A], 3, 6) == -3
; run: and_i8(&i32[0x5A065A5A] -> [0x5A045A5A], 2, -3) == 6
define i8 @and_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw and ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: nand_i8(&i32[0x5A5A5AFD] -> [0x5A5A5AFB], 0, 6) == -3
; run: nand_i8(&i32[0x65A5A5A] -> [0xFB5A5A5A], 3, -3) == 6
define i8 @nand_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw nand ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: or_i8(&i32[0x5AFD5A5A] -> [0x5AFF5A5A], 2, 6) == -3
; run: or_i8(&i32[0x5A5A065A] -> [0x5A5AFF5A], 1, -3) == 6
define i8 @or_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw or ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: xor_i8(&i32[0xFD5A5A5A] -> [0xFB5A5A5A], 3, 6) == -3
; run: xor_i8(&i32[0x5A065A5A] -> [0x5AFB5A5A], 2, -3) == 6
define i8 @xor_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw xor ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: max_i8(&i32[0xFD5A5A5A] -> [0x65A5A5A], 3, 6) == -3
; run: max_i8(&i32[0x5A065A5A], 2, -3) == 6
define i8 @max_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw max ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: min_i8(&i32[0xFD5A5A5A], 3, 6) == -3
; run: min_i8(&i32[0x5A065A5A] -> [0x5AFD5A5A], 2, -3) == 6
define i8 @min_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw min ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: umax_i8(&i32[0x5A5A5AFD], 0, 6) == -3
; run: umax_i8(&i32[0x65A5A5A] -> [0xFD5A5A5A], 3, -3) == 6
define i8 @umax_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw umax ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: umin_i8(&i32[0x5A5A5AFD] -> [0x5A5A5A06], 0, 6) == -3
; run: umin_i8(&i32[0x65A5A5A], 3, -3) == 6
define i8 @umin_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw umin ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: uinc_wrap_i8(&i32[0x5A5AFD5A] -> [0x5A5A005A], 1, 6) == -3
; run: uinc_wrap_i8(&i32[0x5A5A5A06] -> [0x5A5A5A07], 0, -3) == 6
; run: uinc_wrap_i8(&i32[0x5A5A5A] -> [0x15A5A5A], 3, 9) == 0
define i8 @uinc_wrap_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw uinc_wrap ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: udec_wrap_i8(&i32[0x5A5AFD5A] -> [0x5A5A065A], 1, 6) == -3
; run: udec_wrap_i8(&i32[0x5A5A5A06] -> [0x5A5A5A05], 0, -3) == 6
; run: udec_wrap_i8(&i32[0x5A5A5A] -> [0x95A5A5A], 3, 9) == 0
define i8 @udec_wrap_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw udec_wrap ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: usub_cond_i8(&i32[0x5A5AFD5A] -> [0x5A5AF75A], 1, 6) == -3
; run: usub_cond_i8(&i32[0x5A5A5A06], 0, -3) == 6
define i8 @usub_cond_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw usub_cond ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: usub_sat_i8(&i32[0x5A5A5AFD] -> [0x5A5A5AF7], 0, 6) == -3
; run: usub_sat_i8(&i32[0x65A5A5A] -> [0x5A5A5A], 3, -3) == 6
define i8 @usub_sat_i8(ptr %word, i32 %index, i8 %b) {
  %p = getelementptr i8, ptr %word, i32 %index
  %old = atomicrmw usub_sat ptr %p, i8 %b monotonic
  ret i8 %old
}

; run: add_i16(&i32[0xFFFD5A5A] -> [0x35A5A], 1, 6) == -3
; run: add_i16(&i32[0x5A5A0006] -> [0x5A5A0003], 0, -3) == 6
define i16 @add_i16(ptr %word, i32 %index, i16 %b) {
  %p = getelementptr i16, ptr %word, i32 %index
  %old = atomicrmw add ptr %p, i16 %b monotonic
  ret i16 %old
}

; run: min_i16(&i32[0xFFFD5A5A], 1, 6) == -3
; run: min_i16(&i32[0x5A5A0006] -> [0x5A5AFFFD], 0, -3) == 6
define i16 @min_i16(ptr %word, i32 %index, i16 %b) {
  %p = getelementptr i16, ptr %word, i32 %index
  %old = atomicrmw min ptr %p, i16 %b monotonic
  ret i16 %old
}

; run: xchg_i16(&i32[0x5A5AFFFD] -> [0x5A5A0006], 0, 6) == -3
; run: xchg_i16(&i32[0x65A5A] -> [0xFFFD5A5A], 1, -3) == 6
define i16 @xchg_i16(ptr %word, i32 %index, i16 %b) {
  %p = getelementptr i16, ptr %word, i32 %index
  %old = atomicrmw xchg ptr %p, i16 %b monotonic
  ret i16 %old
}

; run: nand_i32(&i32[-3] -> [-5], 6) == -3
; run: nand_i32(&i32[6] -> [-5], -3) == 6
define i32 @nand_i32(ptr %p, i32 %b) {
  %old = atomicrmw nand ptr %p, i32 %b monotonic
  ret i32 %old
}

; run: uinc_wrap_i32(&i32[-3] -> [0], 6) == -3
; run: uinc_wrap_i32(&i32[6] -> [7], -3) == 6
define i32 @uinc_wrap_i32(ptr %p, i32 %b) {
  %old = atomicrmw uinc_wrap ptr %p, i32 %b monotonic
  ret i32 %old
}

; run: udec_wrap_i32(&i32[-3] -> [6], 6) == -3
; run: udec_wrap_i32(&i32[6] -> [5], -3) == 6
define i32 @udec_wrap_i32(ptr %p, i32 %b) {
  %old = atomicrmw udec_wrap ptr %p, i32 %b monotonic
  ret i32 %old
}

; run: sub_i64(&i64[-3] -> [-9], 6) == -3
; run: sub_i64(&i64[6] -> [9], -3) == 6
define i64 @sub_i64(ptr %p, i64 %b) {
  %old = atomicrmw sub ptr %p, i64 %b monotonic
  ret i64 %old
}

; run: max_i64(&i64[-3] -> [6], 6) == -3
; run: max_i64(&i64[6], -3) == 6
define i64 @max_i64(ptr %p, i64 %b) {
  %old = atomicrmw max ptr %p, i64 %b monotonic
  ret i64 %old
}

; run: umin_i64(&i64[-3] -> [6], 6) == -3
; run: umin_i64(&i64[6], -3) == 6
define i64 @umin_i64(ptr %p, i64 %b) {
  %old = atomicrmw umin ptr %p, i64 %b monotonic
  ret i64 %old
}

; run: udec_wrap_i64(&i64[-3] -> [6], 6) == -3
; run: udec_wrap_i64(&i64[6] -> [5], -3) == 6
define i64 @udec_wrap_i64(ptr %p, i64 %b) {
  %old = atomicrmw udec_wrap ptr %p, i64 %b monotonic
  ret i64 %old
}

; run: swap_byte(&i32[0x11228344] -> [0x1122FF44], 0x83, 0xFF) == [0x83, 1]
; run: swap_byte(&i32[0x11228344], 0x44, 0xFF) == [0x83, 0]
define { i8, i1 } @swap_byte(ptr %word, i8 %expected, i8 %new) {
  %p = getelementptr i8, ptr %word, i32 1
  %r = cmpxchg ptr %p, i8 %expected, i8 %new seq_cst seq_cst
  ret { i8, i1 } %r
}

; run: add_half(&<2 x half>[1, 2] -> [1, 2.5], 0.5) == 2
define half @add_half(ptr %pair, half %b) {
  %p = getelementptr half, ptr %pair, i32 1
  %old = atomicrmw fadd ptr %p, half %b monotonic
  ret half %old
}

; run: subtract_bfloat(&<2 x bfloat>[1, 2] -> [-2, 2], 3) == 1
define bfloat @subtract_bfloat(ptr %p, bfloat %b) {
  %old = atomicrmw fsub ptr %p, bfloat %b monotonic
  ret bfloat %old
}

; A loop that compared floats rather than bits would never end on a NaN.
; run: larger_double(&double[nan] -> [-1], -1) == nan
; run: larger_double(&double[2], nan) == 2
define double @larger_double(ptr %p, double %b) {
  %old = atomicrmw fmax ptr %p, double %b acq_rel
  ret double %old
}

; Twelve threads add 100 to each byte, and no carry reaches the next.
; run: crowd<<<1, 48>>>(&i32[0x03020100] -> [0xB3B2B1B0], &double[0] -> [24])
define ptx_kernel void @crowd(ptr %word, ptr %total) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %index = and i32 %thread, 3
  %p = getelementptr i8, ptr %word, i32 %index
  atomicrmw add ptr %p, i8 100 monotonic
  atomicrmw fadd ptr %total, double 0.5 monotonic
  ret void
}

; A strong exchange does not fail because a neighbour in the word has changed.
; run: neighbours<<<1, 16>>>(&<4 x i8>[0 * 16] -> [7 * 16], &i32[0] -> [16])
define ptx_kernel void @neighbours(ptr %bytes, ptr %successes) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr i8, ptr %bytes, i32 %thread
  %r = cmpxchg ptr %p, i8 0, i8 7 monotonic monotonic
  %succeeded = extractvalue { i8, i1 } %r, 1
  %count = zext i1 %succeeded to i32
  atomicrmw add ptr %successes, i32 %count monotonic
  ret void
}

@tile = internal addrspace(3) global i32 poison

; The pointer is to the stack, to shared memory or to global memory. Each gives 5 + 2 + 9.
; run: anywhere(0, &i32[1]) == 16
; run: anywhere(1, &i32[1]) == 16
; run: anywhere(2, &i32[1] -> [9]) == 16
define i32 @anywhere(i32 %where, ptr %global) {
  %slot = alloca i32
  %is_stack = icmp eq i32 %where, 0
  %is_shared = icmp eq i32 %where, 1
  %other = select i1 %is_shared, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %global
  %p = select i1 %is_stack, ptr %slot, ptr %other
  store atomic i32 5, ptr %p release, align 4
  %first = atomicrmw sub ptr %p, i32 3 seq_cst
  %pair = cmpxchg ptr %p, i32 2, i32 9 acquire monotonic
  cmpxchg ptr %p, i32 2, i32 100 monotonic monotonic
  %second = extractvalue { i32, i1 } %pair, 0
  %third = load atomic i32, ptr %p acquire, align 4
  %sum = add i32 %first, %second
  %total = add i32 %sum, %third
  ret i32 %total
}

; The slot has one byte, so no word around it may be touched.
; run: byte_on_the_stack(200) == 44
define i8 @byte_on_the_stack(i8 %b) {
  %slot = alloca i8
  store i8 100, ptr %slot
  call i8 @add_i8(ptr %slot, i32 0, i8 %b)
  %new = load i8, ptr %slot
  ret i8 %new
}

; A kernel's pointer that was read from memory may point to the stack too.
; run: escaped(&float[_] -> [3.5])
define ptx_kernel void @escaped(ptr %out) {
  %slot = alloca float
  %holder = alloca ptr
  store float 1.0, ptr %slot
  store volatile ptr %slot, ptr %holder
  %p = load volatile ptr, ptr %holder
  atomicrmw fadd ptr %p, float 2.0 monotonic
  atomicrmw fadd ptr %slot, float 0.5 monotonic
  %sum = load float, ptr %slot
  store float %sum, ptr %out
  ret void
}
