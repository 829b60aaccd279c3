; What bounds decide, and the values just past them, which they must not.
; flags: -mcpu=sm_50 -O0
; flags: -mcpu=sm_90 -O2

; run: compare(99) == [1, 0, 0, 1, 1, 0]
; run: compare(0) == [1, 1, 0, 1, 0, 0]
define [6 x i1] @compare(i32 range(i32 0, 100) %a) {
  %below = icmp ult i32 %a, 100
  %below_last = icmp slt i32 %a, 99
  %above = icmp sgt i32 %a, 99
  %signed = icmp slt i32 %a, 100
  %last = icmp uge i32 %a, 99
  %past = icmp eq i32 %a, 100
  %1 = insertvalue [6 x i1] poison, i1 %below, 0
  %2 = insertvalue [6 x i1] %1, i1 %below_last, 1
  %3 = insertvalue [6 x i1] %2, i1 %above, 2
  %4 = insertvalue [6 x i1] %3, i1 %signed, 3
  %5 = insertvalue [6 x i1] %4, i1 %last, 4
  %6 = insertvalue [6 x i1] %5, i1 %past, 5
  ret [6 x i1] %6
}

; run: wrapping_range(-5) == 1
define i1 @wrapping_range(i32 range(i32 -5, 5) %a) {
  %r = icmp ugt i32 %a, 100
  ret i1 %r
}

; run: narrow_division(4000000000, 7) == 571428571
define i64 @narrow_division(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %r = sdiv i64 %x, %y
  ret i64 %r
}

; run: round_trip(0x7FFF) == 0x7FFF
define i32 @round_trip(i32 range(i32 0, 32768) %a) {
  %short = trunc i32 %a to i16
  %r = sext i16 %short to i32
  ret i32 %r
}

; run: mixed_product(-3, 0xFFFFFFFF, 5) == -6442450926
define i64 @mixed_product(i32 %a, i32 %b, i32 %c) {
  %half = lshr i32 %b, 1
  %x = sext i32 %a to i64
  %y = zext i32 %half to i64
  %z = zext nneg i32 %c to i64
  %first = mul i64 %x, %y
  %second = mul i64 %x, %z
  %r = sub i64 %first, %second
  ret i64 %r
}

; The bound is on the whole block, not on each axis.
; run: positions<<<2, 4>>>(&i32[0 * 8] -> [2, 3, 4, 5, 2, 3, 4, 5])
define ptx_kernel void @positions(ptr %out) "nvvm.maxntid"="2,2" {
  %thread = call range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call range(i32 0, 2) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %blocks = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %start = mul i32 %block, %size
  %index = add i32 %start, %thread
  %kept = and i32 %thread, 3
  %value = add i32 %kept, %blocks
  %p = getelementptr i32, ptr %out, i32 %index
  store i32 %value, ptr %p
  ret void
}
