; flags: -mcpu=sm_50 -O0
; flags: -mcpu=sm_90 -O2

; With 4 bits after the point, 24 / 8 is 1.5 / 0.5.
; run: quotient(24, 8) == 48
; run: quotient(-24, 8) == -48
; run: quotient(-16, 48) == -6
; run: quotient(100, 1) == 127
; run: quotient(-128, -16) == 127
; run: quotient(100, -1) == -128
define i8 @quotient(i8 %a, i8 %b) {
  %r = call i8 @llvm.sdiv.fix.sat.i8(i8 %a, i8 %b, i32 4)
  ret i8 %r
}

; run: unsigned_quotient(0x100000000, 0x300000000) == 0x55555555
define i64 @unsigned_quotient(i64 %a, i64 %b) {
  %r = call i64 @llvm.udiv.fix.i64(i64 %a, i64 %b, i32 32)
  ret i64 %r
}

; run: product(-24, 40) == -60
define i16 @product(i16 %a, i16 %b) {
  %r = call i16 @llvm.smul.fix.i16(i16 %a, i16 %b, i32 4)
  ret i16 %r
}

; run: carryless(3, 3) == 5
; run: carryless(0xFFFFFFFF, 0xFFFFFFFF) == 0x55555555
define i32 @carryless(i32 %a, i32 %b) {
  %r = call i32 @llvm.clmul.i32(i32 %a, i32 %b)
  ret i32 %r
}

; run: fill(&float[0, 0, 0, 0] -> [1.5, 1.5, 1.5, 0], 3) == 3
; run: fill(&float[], 0) == 0
define i64 @fill(ptr %p, i64 %count) {
entry:
  call void @llvm.experimental.memset.pattern.p0.f32.i64(ptr align 4 %p, float 1.5, i64 %count, i1 false)
  br label %done
done:
  %r = phi i64 [ %count, %entry ]
  ret i64 %r
}

; run: relative(&i32[0, 12, 5, 77], 4) == 77
define i32 @relative(ptr %table, i32 %offset) {
  %p = call ptr @llvm.load.relative.i32(ptr %table, i32 %offset)
  %r = load i32, ptr %p
  ret i32 %r
}

; run: caller() == 0
define i64 @caller() {
  %p = call ptr @llvm.returnaddress(i32 0)
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; Internal variables that point to each other, and to themselves.
@first = internal addrspace(1) global { ptr addrspace(1), i32 } { ptr addrspace(1) @second, i32 1 }
@second = internal addrspace(1) global { ptr addrspace(1), i32 } { ptr addrspace(1) @first, i32 2 }
@own = private addrspace(1) global ptr addrspace(1) @own

; run: cycle() == 1
define i32 @cycle() {
  %own = load ptr addrspace(1), ptr addrspace(1) @own
  %is_own = icmp eq ptr addrspace(1) %own, @own
  %there = load ptr addrspace(1), ptr addrspace(1) @first
  %back = load ptr addrspace(1), ptr addrspace(1) %there
  %field = getelementptr i8, ptr addrspace(1) %back, i64 8
  %value = load i32, ptr addrspace(1) %field
  %r = select i1 %is_own, i32 %value, i32 0
  ret i32 %r
}
