; Arithmetic that reports overflow or saturates, on either side of each limit.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_90 -mattr=+ptx80 -O2

; run: uadd_i32(-2, 1) == [-1, 0]
; run: uadd_i32(-2, 2) == [0, 1]
; run: uadd_i32(5, 0) == [5, 0]
define {i32, i1} @uadd_i32(i32 %a, i32 %b) {
  %r = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  ret {i32, i1} %r
}

; run: usub_i64(3, 3) == [0, 0]
; run: usub_i64(3, 4) == [-1, 1]
; run: usub_i64(-1, 1) == [-2, 0]
define {i64, i1} @usub_i64(i64 %a, i64 %b) {
  %r = call {i64, i1} @llvm.usub.with.overflow.i64(i64 %a, i64 %b)
  ret {i64, i1} %r
}

; run: sadd_i16(32766, 1) == [32767, 0]
; run: sadd_i16(32767, 1) == [-32768, 1]
; run: sadd_i16(-32768, -1) == [32767, 1]
; run: sadd_i16(-32768, 0) == [-32768, 0]
define {i16, i1} @sadd_i16(i16 %a, i16 %b) {
  %r = call {i16, i1} @llvm.sadd.with.overflow.i16(i16 %a, i16 %b)
  ret {i16, i1} %r
}

; run: ssub_i32(-1, 0x7FFFFFFF) == [-0x80000000, 0]
; run: ssub_i32(-2, 0x7FFFFFFF) == [0x7FFFFFFF, 1]
; run: ssub_i32(0, -0x80000000) == [-0x80000000, 1]
; run: ssub_i32(-0x80000000, 0) == [-0x80000000, 0]
define {i32, i1} @ssub_i32(i32 %a, i32 %b) {
  %r = call {i32, i1} @llvm.ssub.with.overflow.i32(i32 %a, i32 %b)
  ret {i32, i1} %r
}

; run: umul_i24(4095, 4097) == [-1, 0]
; run: umul_i24(4096, 4096) == [0, 1]
; run: umul_i24(-1, -1) == [1, 1]
define {i24, i1} @umul_i24(i24 %a, i24 %b) {
  %r = call {i24, i1} @llvm.umul.with.overflow.i24(i24 %a, i24 %b)
  ret {i24, i1} %r
}

; run: smul_i8(8, -16) == [-128, 0]
; run: smul_i8(8, 16) == [-128, 1]
; run: smul_i8(-1, -128) == [-128, 1]
; run: smul_i8(-3, -5) == [15, 0]
define {i8, i1} @smul_i8(i8 %a, i8 %b) {
  %r = call {i8, i1} @llvm.smul.with.overflow.i8(i8 %a, i8 %b)
  ret {i8, i1} %r
}

; run: umul_i128(0xFFFFFFFFFFFFFFFF, 0x10000000000000001) == [-1, 0]
; run: umul_i128(0x10000000000000000, 0x10000000000000000) == [0, 1]
; run: umul_i128(-1, -1) == [1, 1]
define {i128, i1} @umul_i128(i128 %a, i128 %b) {
  %r = call {i128, i1} @llvm.umul.with.overflow.i128(i128 %a, i128 %b)
  ret {i128, i1} %r
}

; run: smul_i128(0x8000000000000000, -0x10000000000000000) == [-0x80000000000000000000000000000000, 0]
; run: smul_i128(0x8000000000000000, 0x10000000000000000) == [-0x80000000000000000000000000000000, 1]
; run: smul_i128(-1, -0x80000000000000000000000000000000) == [-0x80000000000000000000000000000000, 1]
; run: smul_i128(-3, -5) == [15, 0]
define {i128, i1} @smul_i128(i128 %a, i128 %b) {
  %r = call {i128, i1} @llvm.smul.with.overflow.i128(i128 %a, i128 %b)
  ret {i128, i1} %r
}

; run: uadd_sat_i32(-2, 1) == -1
; run: uadd_sat_i32(-2, 2) == -1
; run: uadd_sat_i32(5, 0) == 5
define i32 @uadd_sat_i32(i32 %a, i32 %b) {
  %r = call i32 @llvm.uadd.sat.i32(i32 %a, i32 %b)
  ret i32 %r
}

; run: usub_sat_i8(3, 3) == 0
; run: usub_sat_i8(3, 4) == 0
; run: usub_sat_i8(-1, 1) == -2
define i8 @usub_sat_i8(i8 %a, i8 %b) {
  %r = call i8 @llvm.usub.sat.i8(i8 %a, i8 %b)
  ret i8 %r
}

; run: sadd_sat_i32(0x7FFFFFFE, 1) == 0x7FFFFFFF
; run: sadd_sat_i32(0x7FFFFFFF, 1) == 0x7FFFFFFF
; run: sadd_sat_i32(-0x80000000, -1) == -0x80000000
; run: sadd_sat_i32(-0x80000000, 0) == -0x80000000
define i32 @sadd_sat_i32(i32 %a, i32 %b) {
  %r = call i32 @llvm.sadd.sat.i32(i32 %a, i32 %b)
  ret i32 %r
}

; run: ssub_sat_i32(-1, 0x7FFFFFFF) == -0x80000000
; run: ssub_sat_i32(-2, 0x7FFFFFFF) == -0x80000000
; run: ssub_sat_i32(0, -0x80000000) == 0x7FFFFFFF
; run: ssub_sat_i32(-0x80000000, 0) == -0x80000000
define i32 @ssub_sat_i32(i32 %a, i32 %b) {
  %r = call i32 @llvm.ssub.sat.i32(i32 %a, i32 %b)
  ret i32 %r
}

; run: sadd_sat_i64(0x7FFFFFFFFFFFFFFE, 1) == 0x7FFFFFFFFFFFFFFF
; run: sadd_sat_i64(0x7FFFFFFFFFFFFFFF, 1) == 0x7FFFFFFFFFFFFFFF
; run: sadd_sat_i64(-0x8000000000000000, -1) == -0x8000000000000000
; run: sadd_sat_i64(-0x8000000000000000, 0) == -0x8000000000000000
define i64 @sadd_sat_i64(i64 %a, i64 %b) {
  %r = call i64 @llvm.sadd.sat.i64(i64 %a, i64 %b)
  ret i64 %r
}

; run: ssub_sat_i8(-1, 127) == -128
; run: ssub_sat_i8(-2, 127) == -128
; run: ssub_sat_i8(0, -128) == 127
; run: ssub_sat_i8(-128, 0) == -128
define i8 @ssub_sat_i8(i8 %a, i8 %b) {
  %r = call i8 @llvm.ssub.sat.i8(i8 %a, i8 %b)
  ret i8 %r
}

; run: ushl_sat_i16(3, 14) == -16384
; run: ushl_sat_i16(3, 15) == -1
define i16 @ushl_sat_i16(i16 %a, i16 %b) {
  %r = call i16 @llvm.ushl.sat.i16(i16 %a, i16 %b)
  ret i16 %r
}

; run: sshl_sat_i32(1, 30) == 0x40000000
; run: sshl_sat_i32(1, 31) == 0x7FFFFFFF
; run: sshl_sat_i32(-2, 30) == -0x80000000
; run: sshl_sat_i32(-3, 30) == -0x80000000
define i32 @sshl_sat_i32(i32 %a, i32 %b) {
  %r = call i32 @llvm.sshl.sat.i32(i32 %a, i32 %b)
  ret i32 %r
}

; run: scmp(-1, 1) == -1
; run: scmp(1, -1) == 1
; run: scmp(4, 4) == 0
define i8 @scmp(i32 %a, i32 %b) {
  %r = call i8 @llvm.scmp.i8.i32(i32 %a, i32 %b)
  ret i8 %r
}

; run: ucmp(-1, 1) == 1
; run: ucmp(1, -1) == -1
; run: ucmp(4, 4) == 0
define i8 @ucmp(i32 %a, i32 %b) {
  %r = call i8 @llvm.ucmp.i8.i32(i32 %a, i32 %b)
  ret i8 %r
}
