; Atomic accesses of 128 bits.
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2

; run: xchg_i128(&i128[0x10000000000000000] -> [1], 1) == 0x10000000000000000
; run: xchg_i128(&i128[5] -> [-0x10000000000000000], -0x10000000000000000) == 5
define i128 @xchg_i128(ptr %p, i128 %b) {
  %old = atomicrmw xchg ptr %p, i128 %b monotonic
  ret i128 %old
}

; run: sub_i128(&i128[0x10000000000000000] -> [0xFFFFFFFFFFFFFFFF], 1) == 0x10000000000000000
; run: sub_i128(&i128[5] -> [0x10000000000000005], -0x10000000000000000) == 5
define i128 @sub_i128(ptr %p, i128 %b) {
  %old = atomicrmw sub ptr %p, i128 %b monotonic
  ret i128 %old
}

; run: nand_i128(&i128[0x10000000000000000] -> [-1], 1) == 0x10000000000000000
; run: nand_i128(&i128[5] -> [-1], -0x10000000000000000) == 5
define i128 @nand_i128(ptr %p, i128 %b) {
  %old = atomicrmw nand ptr %p, i128 %b monotonic
  ret i128 %old
}

; run: min_i128(&i128[0x10000000000000000] -> [1], 1) == 0x10000000000000000
; run: min_i128(&i128[5] -> [-0x10000000000000000], -0x10000000000000000) == 5
define i128 @min_i128(ptr %p, i128 %b) {
  %old = atomicrmw min ptr %p, i128 %b monotonic
  ret i128 %old
}

; run: umax_i128(&i128[0x10000000000000000], 1) == 0x10000000000000000
; run: umax_i128(&i128[5] -> [-0x10000000000000000], -0x10000000000000000) == 5
define i128 @umax_i128(ptr %p, i128 %b) {
  %old = atomicrmw umax ptr %p, i128 %b monotonic
  ret i128 %old
}

; run: swap(&i128[0x10000000000000002] -> [-1], 0x10000000000000002, -1) == [0x10000000000000002, 1]
; run: swap(&i128[0x10000000000000002], 2, -1) == [0x10000000000000002, 0]
define { i128, i1 } @swap(ptr %p, i128 %expected, i128 %new) {
  %r = cmpxchg ptr %p, i128 %expected, i128 %new seq_cst seq_cst
  ret { i128, i1 } %r
}

; run: crowd<<<1, 32>>>(&i128[1] -> [0x100000000000000001])
define ptx_kernel void @crowd(ptr %p) {
  atomicrmw add ptr %p, i128 9223372036854775808 monotonic
  ret void
}

; run: on_the_stack(0x10000000000000000) == 0xFFFFFFFFFFFFFFFF
define i128 @on_the_stack(i128 %a) {
  %slot = alloca i128
  store atomic i128 %a, ptr %slot release, align 16
  call i128 @sub_i128(ptr %slot, i128 1)
  %new = load atomic i128, ptr %slot acquire, align 16
  ret i128 %new
}
