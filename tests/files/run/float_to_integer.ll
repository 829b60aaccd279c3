; Floats to integers of wide and odd widths, with and without saturation.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2

; run: f16_to_u128(-0.75) == 0
; run: f16_to_u128(1234) == 1234
; run: f16_to_u128(65504) == 65504
define i128 @f16_to_u128(half %a) {
  %r = fptoui half %a to i128
  ret i128 %r
}

; run: f16_to_s128(-0.75) == 0
; run: f16_to_s128(1234) == 1234
; run: f16_to_s128(65504) == 65504
define i128 @f16_to_s128(half %a) {
  %r = fptosi half %a to i128
  ret i128 %r
}

; run: bf16_to_u128(-0.75) == 0
; run: bf16_to_u128(1232) == 1232
; run: bf16_to_u128(0x1.fep63) == 0xFF00000000000000
; run: bf16_to_u128(0x1p64) == 0x10000000000000000
; run: bf16_to_u128(0x1.02p126) == 0x40800000000000000000000000000000
; run: bf16_to_u128(0x1.fep127) == 0xFF000000000000000000000000000000
define i128 @bf16_to_u128(bfloat %a) {
  %r = fptoui bfloat %a to i128
  ret i128 %r
}

; run: bf16_to_s128(-0.75) == 0
; run: bf16_to_s128(1232) == 1232
; run: bf16_to_s128(0x1.fep63) == 0xFF00000000000000
; run: bf16_to_s128(0x1p64) == 0x10000000000000000
; run: bf16_to_s128(0x1.02p126) == 0x40800000000000000000000000000000
; run: bf16_to_s128(-0x1p127) == -0x80000000000000000000000000000000
; run: bf16_to_s128(-0x1.fep126) == -0x7F800000000000000000000000000000
define i128 @bf16_to_s128(bfloat %a) {
  %r = fptosi bfloat %a to i128
  ret i128 %r
}

; run: f32_to_u65(-0.75) == 0
; run: f32_to_u65(1234.5) == 1234
; run: f32_to_u65(0x1.fffffep63) == 0xFFFFFF0000000000
; run: f32_to_u65(0x1p64) == 0x10000000000000000
; run: f32_to_u65(0x1.000002p63) == 0x8000010000000000
; run: f32_to_u65(0x1.fffffep64) == 0x1FFFFFE0000000000
define i65 @f32_to_u65(float %a) {
  %r = fptoui float %a to i65
  ret i65 %r
}

; run: f32_to_s65(-0.75) == 0
; run: f32_to_s65(1234.5) == 1234
; run: f32_to_s65(0x1.fffffep63) == 0xFFFFFF0000000000
; run: f32_to_s65(0x1.000002p63) == 0x8000010000000000
; run: f32_to_s65(-0x1p64) == -0x10000000000000000
; run: f32_to_s65(-0x1.fffffep63) == -0xFFFFFF0000000000
define i65 @f32_to_s65(float %a) {
  %r = fptosi float %a to i65
  ret i65 %r
}

; run: f32_to_u128(-0.75) == 0
; run: f32_to_u128(1234.5) == 1234
; run: f32_to_u128(0x1.fffffep63) == 0xFFFFFF0000000000
; run: f32_to_u128(0x1p64) == 0x10000000000000000
; run: f32_to_u128(0x1.000002p126) == 0x40000080000000000000000000000000
; run: f32_to_u128(0x1.fffffep127) == 0xFFFFFF00000000000000000000000000
define i128 @f32_to_u128(float %a) {
  %r = fptoui float %a to i128
  ret i128 %r
}

; run: f32_to_s128(-0.75) == 0
; run: f32_to_s128(1234.5) == 1234
; run: f32_to_s128(0x1.fffffep63) == 0xFFFFFF0000000000
; run: f32_to_s128(0x1p64) == 0x10000000000000000
; run: f32_to_s128(0x1.000002p126) == 0x40000080000000000000000000000000
; run: f32_to_s128(-0x1p127) == -0x80000000000000000000000000000000
; run: f32_to_s128(-0x1.fffffep126) == -0x7FFFFF80000000000000000000000000
define i128 @f32_to_s128(float %a) {
  %r = fptosi float %a to i128
  ret i128 %r
}

; run: f32_to_u256(-0.75) == 0
; run: f32_to_u256(1234.5) == 1234
; run: f32_to_u256(0x1.fffffep63) == 0xFFFFFF0000000000
; run: f32_to_u256(0x1p64) == 0x10000000000000000
; run: f32_to_u256(0x1.fffffep127) == 0xFFFFFF00000000000000000000000000
define i256 @f32_to_u256(float %a) {
  %r = fptoui float %a to i256
  ret i256 %r
}

; run: f32_to_s256(-0.75) == 0
; run: f32_to_s256(1234.5) == 1234
; run: f32_to_s256(0x1.fffffep63) == 0xFFFFFF0000000000
; run: f32_to_s256(0x1p64) == 0x10000000000000000
; run: f32_to_s256(0x1.fffffep127) == 0xFFFFFF00000000000000000000000000
define i256 @f32_to_s256(float %a) {
  %r = fptosi float %a to i256
  ret i256 %r
}

; run: f64_to_u65(-0.75) == 0
; run: f64_to_u65(1234.5) == 1234
; run: f64_to_u65(0x1.fffffffffffffp63) == 0xFFFFFFFFFFFFF800
; run: f64_to_u65(0x1p64) == 0x10000000000000000
; run: f64_to_u65(0x1.0000000000001p63) == 0x8000000000000800
; run: f64_to_u65(0x1.fffffffffffffp64) == 0x1FFFFFFFFFFFFF000
define i65 @f64_to_u65(double %a) {
  %r = fptoui double %a to i65
  ret i65 %r
}

; run: f64_to_s65(-0.75) == 0
; run: f64_to_s65(1234.5) == 1234
; run: f64_to_s65(0x1.fffffffffffffp63) == 0xFFFFFFFFFFFFF800
; run: f64_to_s65(0x1.0000000000001p63) == 0x8000000000000800
; run: f64_to_s65(-0x1p64) == -0x10000000000000000
; run: f64_to_s65(-0x1.fffffffffffffp63) == -0xFFFFFFFFFFFFF800
define i65 @f64_to_s65(double %a) {
  %r = fptosi double %a to i65
  ret i65 %r
}

; run: f64_to_u128(-0.75) == 0
; run: f64_to_u128(1234.5) == 1234
; run: f64_to_u128(0x1.fffffffffffffp63) == 0xFFFFFFFFFFFFF800
; run: f64_to_u128(0x1p64) == 0x10000000000000000
; run: f64_to_u128(0x1.0000000000001p126) == 0x40000000000004000000000000000000
; run: f64_to_u128(0x1.fffffffffffffp127) == 0xFFFFFFFFFFFFF8000000000000000000
define i128 @f64_to_u128(double %a) {
  %r = fptoui double %a to i128
  ret i128 %r
}

; run: f64_to_s128(-0.75) == 0
; run: f64_to_s128(1234.5) == 1234
; run: f64_to_s128(0x1.fffffffffffffp63) == 0xFFFFFFFFFFFFF800
; run: f64_to_s128(0x1p64) == 0x10000000000000000
; run: f64_to_s128(0x1.0000000000001p126) == 0x40000000000004000000000000000000
; run: f64_to_s128(-0x1p127) == -0x80000000000000000000000000000000
; run: f64_to_s128(-0x1.fffffffffffffp126) == -0x7FFFFFFFFFFFFC000000000000000000
define i128 @f64_to_s128(double %a) {
  %r = fptosi double %a to i128
  ret i128 %r
}

; run: f64_to_u256(-0.75) == 0
; run: f64_to_u256(1234.5) == 1234
; run: f64_to_u256(0x1.fffffffffffffp63) == 0xFFFFFFFFFFFFF800
; run: f64_to_u256(0x1p64) == 0x10000000000000000
; run: f64_to_u256(0x1.0000000000001p254) == 0x4000000000000400000000000000000000000000000000000000000000000000
; run: f64_to_u256(0x1.fffffffffffffp255) == 0xFFFFFFFFFFFFF800000000000000000000000000000000000000000000000000
define i256 @f64_to_u256(double %a) {
  %r = fptoui double %a to i256
  ret i256 %r
}

; run: f64_to_s256(-0.75) == 0
; run: f64_to_s256(1234.5) == 1234
; run: f64_to_s256(0x1.fffffffffffffp63) == 0xFFFFFFFFFFFFF800
; run: f64_to_s256(0x1p64) == 0x10000000000000000
; run: f64_to_s256(0x1.0000000000001p254) == 0x4000000000000400000000000000000000000000000000000000000000000000
; run: f64_to_s256(-0x1p255) == -0x8000000000000000000000000000000000000000000000000000000000000000
; run: f64_to_s256(-0x1.fffffffffffffp254) == -0x7FFFFFFFFFFFFC00000000000000000000000000000000000000000000000000
define i256 @f64_to_s256(double %a) {
  %r = fptosi double %a to i256
  ret i256 %r
}

; run: f16_to_u8_sat(nan) == 0
; run: f16_to_u8_sat(inf) == 255
; run: f16_to_u8_sat(-inf) == 0
; run: f16_to_u8_sat(-1.5) == 0
; run: f16_to_u8_sat(255.875) == 255
; run: f16_to_u8_sat(256) == 255
; run: f16_to_u8_sat(-256.25) == 0
define i8 @f16_to_u8_sat(half %a) {
  %r = call i8 @llvm.fptoui.sat.i8.f16(half %a)
  ret i8 %r
}

; run: f16_to_s8_sat(nan) == 0
; run: f16_to_s8_sat(inf) == 127
; run: f16_to_s8_sat(-inf) == -128
; run: f16_to_s8_sat(-1.5) == -1
; run: f16_to_s8_sat(127.9375) == 127
; run: f16_to_s8_sat(128) == 127
; run: f16_to_s8_sat(-128.125) == -128
define i8 @f16_to_s8_sat(half %a) {
  %r = call i8 @llvm.fptosi.sat.i8.f16(half %a)
  ret i8 %r
}

; run: f16_to_u24_sat(nan) == 0
; run: f16_to_u24_sat(inf) == 0xFFFFFF
; run: f16_to_u24_sat(-inf) == 0
; run: f16_to_u24_sat(-1.5) == 0
; run: f16_to_u24_sat(65504) == 65504
define i24 @f16_to_u24_sat(half %a) {
  %r = call i24 @llvm.fptoui.sat.i24.f16(half %a)
  ret i24 %r
}

; run: f16_to_s24_sat(nan) == 0
; run: f16_to_s24_sat(inf) == 0x7FFFFF
; run: f16_to_s24_sat(-inf) == -0x800000
; run: f16_to_s24_sat(-1.5) == -1
; run: f16_to_s24_sat(65504) == 65504
define i24 @f16_to_s24_sat(half %a) {
  %r = call i24 @llvm.fptosi.sat.i24.f16(half %a)
  ret i24 %r
}

; run: f16_to_u128_sat(nan) == 0
; run: f16_to_u128_sat(inf) == 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: f16_to_u128_sat(-inf) == 0
; run: f16_to_u128_sat(-1.5) == 0
; run: f16_to_u128_sat(65504) == 65504
define i128 @f16_to_u128_sat(half %a) {
  %r = call i128 @llvm.fptoui.sat.i128.f16(half %a)
  ret i128 %r
}

; run: f16_to_s128_sat(nan) == 0
; run: f16_to_s128_sat(inf) == 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: f16_to_s128_sat(-inf) == -0x80000000000000000000000000000000
; run: f16_to_s128_sat(-1.5) == -1
; run: f16_to_s128_sat(65504) == 65504
define i128 @f16_to_s128_sat(half %a) {
  %r = call i128 @llvm.fptosi.sat.i128.f16(half %a)
  ret i128 %r
}

; run: bf16_to_u65_sat(nan) == 0
; run: bf16_to_u65_sat(inf) == 0x1FFFFFFFFFFFFFFFF
; run: bf16_to_u65_sat(-inf) == 0
; run: bf16_to_u65_sat(-1.5) == 0
; run: bf16_to_u65_sat(0x1.fep64) == 0x1FE00000000000000
; run: bf16_to_u65_sat(0x1p65) == 0x1FFFFFFFFFFFFFFFF
; run: bf16_to_u65_sat(-0x1.02p65) == 0
define i65 @bf16_to_u65_sat(bfloat %a) {
  %r = call i65 @llvm.fptoui.sat.i65.bf16(bfloat %a)
  ret i65 %r
}

; run: bf16_to_s65_sat(nan) == 0
; run: bf16_to_s65_sat(inf) == 0xFFFFFFFFFFFFFFFF
; run: bf16_to_s65_sat(-inf) == -0x10000000000000000
; run: bf16_to_s65_sat(-1.5) == -1
; run: bf16_to_s65_sat(0x1.fep63) == 0xFF00000000000000
; run: bf16_to_s65_sat(0x1p64) == 0xFFFFFFFFFFFFFFFF
; run: bf16_to_s65_sat(-0x1.02p64) == -0x10000000000000000
define i65 @bf16_to_s65_sat(bfloat %a) {
  %r = call i65 @llvm.fptosi.sat.i65.bf16(bfloat %a)
  ret i65 %r
}

; run: f32_to_u1_sat(nan) == 0
; run: f32_to_u1_sat(inf) == 1
; run: f32_to_u1_sat(-inf) == 0
; run: f32_to_u1_sat(-1.5) == 0
; run: f32_to_u1_sat(0x1.fffffep0) == 1
; run: f32_to_u1_sat(2) == 1
; run: f32_to_u1_sat(-0x1.000002p1) == 0
define i1 @f32_to_u1_sat(float %a) {
  %r = call i1 @llvm.fptoui.sat.i1.f32(float %a)
  ret i1 %r
}

; run: f32_to_s1_sat(nan) == 0
; run: f32_to_s1_sat(inf) == 0
; run: f32_to_s1_sat(-inf) == -1
; run: f32_to_s1_sat(-1.5) == -1
; run: f32_to_s1_sat(0x1.fffffep-1) == 0
; run: f32_to_s1_sat(1) == 0
; run: f32_to_s1_sat(-0x1.000002p0) == -1
define i1 @f32_to_s1_sat(float %a) {
  %r = call i1 @llvm.fptosi.sat.i1.f32(float %a)
  ret i1 %r
}

; run: f32_to_u32_sat(nan) == 0
; run: f32_to_u32_sat(inf) == 0xFFFFFFFF
; run: f32_to_u32_sat(-inf) == 0
; run: f32_to_u32_sat(-1.5) == 0
; run: f32_to_u32_sat(0x1.fffffep31) == 0xFFFFFF00
; run: f32_to_u32_sat(0x1p32) == 0xFFFFFFFF
; run: f32_to_u32_sat(-0x1.000002p32) == 0
define i32 @f32_to_u32_sat(float %a) {
  %r = call i32 @llvm.fptoui.sat.i32.f32(float %a)
  ret i32 %r
}

; run: f32_to_s32_sat(nan) == 0
; run: f32_to_s32_sat(inf) == 0x7FFFFFFF
; run: f32_to_s32_sat(-inf) == -0x80000000
; run: f32_to_s32_sat(-1.5) == -1
; run: f32_to_s32_sat(0x1.fffffep30) == 0x7FFFFF80
; run: f32_to_s32_sat(0x1p31) == 0x7FFFFFFF
; run: f32_to_s32_sat(-0x1.000002p31) == -0x80000000
define i32 @f32_to_s32_sat(float %a) {
  %r = call i32 @llvm.fptosi.sat.i32.f32(float %a)
  ret i32 %r
}

; run: f32_to_u128_sat(nan) == 0
; run: f32_to_u128_sat(inf) == 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: f32_to_u128_sat(-inf) == 0
; run: f32_to_u128_sat(-1.5) == 0
; run: f32_to_u128_sat(0x1.fffffep127) == 0xFFFFFF00000000000000000000000000
define i128 @f32_to_u128_sat(float %a) {
  %r = call i128 @llvm.fptoui.sat.i128.f32(float %a)
  ret i128 %r
}

; run: f32_to_s128_sat(nan) == 0
; run: f32_to_s128_sat(inf) == 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: f32_to_s128_sat(-inf) == -0x80000000000000000000000000000000
; run: f32_to_s128_sat(-1.5) == -1
; run: f32_to_s128_sat(0x1.fffffep126) == 0x7FFFFF80000000000000000000000000
; run: f32_to_s128_sat(0x1p127) == 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: f32_to_s128_sat(-0x1.000002p127) == -0x80000000000000000000000000000000
define i128 @f32_to_s128_sat(float %a) {
  %r = call i128 @llvm.fptosi.sat.i128.f32(float %a)
  ret i128 %r
}

; run: f32_to_u256_sat(nan) == 0
; run: f32_to_u256_sat(inf) == 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: f32_to_u256_sat(-inf) == 0
; run: f32_to_u256_sat(-1.5) == 0
; run: f32_to_u256_sat(0x1.fffffep127) == 0xFFFFFF00000000000000000000000000
define i256 @f32_to_u256_sat(float %a) {
  %r = call i256 @llvm.fptoui.sat.i256.f32(float %a)
  ret i256 %r
}

; run: f32_to_s256_sat(nan) == 0
; run: f32_to_s256_sat(inf) == 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: f32_to_s256_sat(-inf) == -0x8000000000000000000000000000000000000000000000000000000000000000
; run: f32_to_s256_sat(-1.5) == -1
; run: f32_to_s256_sat(0x1.fffffep127) == 0xFFFFFF00000000000000000000000000
define i256 @f32_to_s256_sat(float %a) {
  %r = call i256 @llvm.fptosi.sat.i256.f32(float %a)
  ret i256 %r
}

; run: f64_to_u13_sat(nan) == 0
; run: f64_to_u13_sat(inf) == 8191
; run: f64_to_u13_sat(-inf) == 0
; run: f64_to_u13_sat(-1.5) == 0
; run: f64_to_u13_sat(0x1.fffffffffffffp12) == 8191
; run: f64_to_u13_sat(8192) == 8191
; run: f64_to_u13_sat(-0x1.0000000000001p13) == 0
define i13 @f64_to_u13_sat(double %a) {
  %r = call i13 @llvm.fptoui.sat.i13.f64(double %a)
  ret i13 %r
}

; run: f64_to_s13_sat(nan) == 0
; run: f64_to_s13_sat(inf) == 4095
; run: f64_to_s13_sat(-inf) == -4096
; run: f64_to_s13_sat(-1.5) == -1
; run: f64_to_s13_sat(0x1.fffffffffffffp11) == 4095
; run: f64_to_s13_sat(4096) == 4095
; run: f64_to_s13_sat(-0x1.0000000000001p12) == -4096
define i13 @f64_to_s13_sat(double %a) {
  %r = call i13 @llvm.fptosi.sat.i13.f64(double %a)
  ret i13 %r
}

; run: f64_to_u64_sat(nan) == 0
; run: f64_to_u64_sat(inf) == 0xFFFFFFFFFFFFFFFF
; run: f64_to_u64_sat(-inf) == 0
; run: f64_to_u64_sat(-1.5) == 0
; run: f64_to_u64_sat(0x1.fffffffffffffp63) == 0xFFFFFFFFFFFFF800
; run: f64_to_u64_sat(0x1p64) == 0xFFFFFFFFFFFFFFFF
; run: f64_to_u64_sat(-0x1.0000000000001p64) == 0
define i64 @f64_to_u64_sat(double %a) {
  %r = call i64 @llvm.fptoui.sat.i64.f64(double %a)
  ret i64 %r
}

; run: f64_to_s64_sat(nan) == 0
; run: f64_to_s64_sat(inf) == 0x7FFFFFFFFFFFFFFF
; run: f64_to_s64_sat(-inf) == -0x8000000000000000
; run: f64_to_s64_sat(-1.5) == -1
; run: f64_to_s64_sat(0x1.fffffffffffffp62) == 0x7FFFFFFFFFFFFC00
; run: f64_to_s64_sat(0x1p63) == 0x7FFFFFFFFFFFFFFF
; run: f64_to_s64_sat(-0x1.0000000000001p63) == -0x8000000000000000
define i64 @f64_to_s64_sat(double %a) {
  %r = call i64 @llvm.fptosi.sat.i64.f64(double %a)
  ret i64 %r
}

; run: f64_to_u128_sat(nan) == 0
; run: f64_to_u128_sat(inf) == 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: f64_to_u128_sat(-inf) == 0
; run: f64_to_u128_sat(-1.5) == 0
; run: f64_to_u128_sat(0x1.fffffffffffffp127) == 0xFFFFFFFFFFFFF8000000000000000000
; run: f64_to_u128_sat(0x1p128) == 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: f64_to_u128_sat(-0x1.0000000000001p128) == 0
define i128 @f64_to_u128_sat(double %a) {
  %r = call i128 @llvm.fptoui.sat.i128.f64(double %a)
  ret i128 %r
}

; run: f64_to_s128_sat(nan) == 0
; run: f64_to_s128_sat(inf) == 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: f64_to_s128_sat(-inf) == -0x80000000000000000000000000000000
; run: f64_to_s128_sat(-1.5) == -1
; run: f64_to_s128_sat(0x1.fffffffffffffp126) == 0x7FFFFFFFFFFFFC000000000000000000
; run: f64_to_s128_sat(0x1p127) == 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: f64_to_s128_sat(-0x1.0000000000001p127) == -0x80000000000000000000000000000000
define i128 @f64_to_s128_sat(double %a) {
  %r = call i128 @llvm.fptosi.sat.i128.f64(double %a)
  ret i128 %r
}
