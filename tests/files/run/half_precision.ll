; `bfloat` and `half` where the target has no instruction for them. Nothing is rounded twice.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2
; flags: -mcpu=sm_80 -O2

; run: f32_to_bf16(0x1.01p0) == 1
; run: f32_to_bf16(0x1.010002p0) == 0x1.02p0
; run: f32_to_bf16(-0x1.03p0) == -0x1.04p0
; run: f32_to_bf16(0x1.02fffep0) == 0x1.02p0
; run: f32_to_bf16(0x1p-134) == 0
; run: f32_to_bf16(0x1.004p-134) == 0x1p-133
; run: f32_to_bf16(-0x1p-149) == -0
; run: f32_to_bf16(0x1.fe7f8p127) == 0x1.fep127
; run: f32_to_bf16(0x1.ffp127) == inf
; run: f32_to_bf16(-0x1.fffffep127) == -inf
; run: f32_to_bf16(-inf) == -inf
; run: f32_to_bf16(nan) == nan
; run: f32_to_bf16(0x7F800001) == nan
define bfloat @f32_to_bf16(float %a) {
  %r = fptrunc float %a to bfloat
  ret bfloat %r
}

; run: bf16_to_f32(-0x1p-133) == -0x1p-133
; run: bf16_to_f32(0x1.fep127) == 0x1.fep127
; run: bf16_to_f32(-0) == -0
; run: bf16_to_f32(inf) == inf
; run: bf16_to_f32(nan) == nan
define float @bf16_to_f32(bfloat %a) {
  %r = fpext bfloat %a to float
  ret float %r
}

; run: f64_to_bf16(0x1.01p0) == 1
; run: f64_to_bf16(0x1.0100000000001p0) == 0x1.02p0
; run: f64_to_bf16(-0x1.03p0) == -0x1.04p0
; run: f64_to_bf16(0x1.02fffffffffffp0) == 0x1.02p0
; run: f64_to_bf16(0x1p-134) == 0
; run: f64_to_bf16(0x1.0000000000001p-134) == 0x1p-133
; run: f64_to_bf16(-0x1p-1074) == -0
; run: f64_to_bf16(0x1.fe7f8p127) == 0x1.fep127
; run: f64_to_bf16(0x1.ffp127) == inf
; run: f64_to_bf16(-0x1.fffffffffffffp1023) == -inf
; run: f64_to_bf16(-inf) == -inf
; run: f64_to_bf16(nan) == nan
; run: f64_to_bf16(0xFFF0000000000001) == nan
define bfloat @f64_to_bf16(double %a) {
  %r = fptrunc double %a to bfloat
  ret bfloat %r
}

; run: bf16_to_f64(-0x1p-133) == -0x1p-133
; run: bf16_to_f64(0x1.fep127) == 0x1.fep127
; run: bf16_to_f64(-0) == -0
; run: bf16_to_f64(inf) == inf
; run: bf16_to_f64(nan) == nan
define double @bf16_to_f64(bfloat %a) {
  %r = fpext bfloat %a to double
  ret double %r
}

; run: u16_to_bf16(0) == 0
; run: u16_to_bf16(16448) == 16384
; run: u16_to_bf16(16449) == 16512
; run: u16_to_bf16(16575) == 16512
; run: u16_to_bf16(65535) == 65536
define bfloat @u16_to_bf16(i16 %a) {
  %r = uitofp i16 %a to bfloat
  ret bfloat %r
}

; run: s16_to_bf16(0) == 0
; run: s16_to_bf16(-16448) == -16384
; run: s16_to_bf16(-16449) == -16512
; run: s16_to_bf16(-32768) == -32768
define bfloat @s16_to_bf16(i16 %a) {
  %r = sitofp i16 %a to bfloat
  ret bfloat %r
}

; run: u32_to_bf16(0) == 0
; run: u32_to_bf16(0x40400000) == 0x1p30
; run: u32_to_bf16(0x40400001) == 0x1.02p30
; run: u32_to_bf16(0x40BFFFFF) == 0x1.02p30
; run: u32_to_bf16(0xFFFFFFFF) == 0x1p32
define bfloat @u32_to_bf16(i32 %a) {
  %r = uitofp i32 %a to bfloat
  ret bfloat %r
}

; run: s32_to_bf16(0) == 0
; run: s32_to_bf16(-0x40400000) == -0x1p30
; run: s32_to_bf16(-0x40400001) == -0x1.02p30
; run: s32_to_bf16(-0x80000000) == -0x1p31
define bfloat @s32_to_bf16(i32 %a) {
  %r = sitofp i32 %a to bfloat
  ret bfloat %r
}

; run: u64_to_bf16(0) == 0
; run: u64_to_bf16(0x4040000000000000) == 0x1p62
; run: u64_to_bf16(0x4040000000000001) == 0x1.02p62
; run: u64_to_bf16(0x40BFFFFFFFFFFFFF) == 0x1.02p62
; run: u64_to_bf16(0xFFFFFFFFFFFFFFFF) == 0x1p64
define bfloat @u64_to_bf16(i64 %a) {
  %r = uitofp i64 %a to bfloat
  ret bfloat %r
}

; run: s64_to_bf16(0) == 0
; run: s64_to_bf16(-0x4040000000000000) == -0x1p62
; run: s64_to_bf16(-0x4040000000000001) == -0x1.02p62
; run: s64_to_bf16(-0x8000000000000000) == -0x1p63
define bfloat @s64_to_bf16(i64 %a) {
  %r = sitofp i64 %a to bfloat
  ret bfloat %r
}

; run: fused_bf16(0x1.02p0, 1.5, 0) == 0x1.84p0
; run: fused_bf16(0x1.02p0, 1.5, -0x1p-133) == 0x1.82p0
; run: fused_bf16(0x1.06p0, 1.5, 0x1p-133) == 0x1.8ap0
; run: fused_bf16(0x1.06p0, -1.5, -0x1p-133) == -0x1.8ap0
; run: fused_bf16(0x1.02p0, 0x1.02p0, -0x1.04p0) == 0x1p-14
; run: fused_bf16(0x1.fep127, 2, -0x1.fep127) == 0x1.fep127
; run: fused_bf16(0x1.fep127, 0x1.fep127, -inf) == -inf
; run: fused_bf16(0x1.fep127, 2, 0x1.fep127) == inf
; run: fused_bf16(0x1p-133, 0.5, 0) == 0
; run: fused_bf16(0x1p-133, 0.5, 0x1p-133) == 0x1p-132
; run: fused_bf16(0x1p-133, -0x1p-133, 0) == -0
; run: fused_bf16(0x1p-133, -0x1p-133, 1) == 1
; run: fused_bf16(-0, 1, -0) == -0
; run: fused_bf16(2, 3, -6) == 0
; run: fused_bf16(inf, 0, 1) == nan
define bfloat @fused_bf16(bfloat %a, bfloat %b, bfloat %c) {
  %r = call bfloat @llvm.fma.bf16(bfloat %a, bfloat %b, bfloat %c)
  ret bfloat %r
}

; run: sum_bf16(1, 0x1p-8) == 1
; run: sum_bf16(0x1.02p0, 0x1p-8) == 0x1.04p0
; run: sum_bf16(-0, -0) == -0
; run: sum_bf16(1, -1) == 0
; run: sum_bf16(0x1p-133, 0x1p-133) == 0x1p-132
; run: sum_bf16(0x1.fep127, 0x1.fep127) == inf
define bfloat @sum_bf16(bfloat %a, bfloat %b) {
  %r = fadd bfloat %a, %b
  ret bfloat %r
}

; run: product_bf16(0x1.02p0, 1.5) == 0x1.84p0
; run: product_bf16(-1, 0) == -0
; run: product_bf16(0, 0) == 0
; run: product_bf16(0x1.8p-132, 0.5) == 0x1p-132
; run: product_bf16(0x1.fep127, -2) == -inf
define bfloat @product_bf16(bfloat %a, bfloat %b) {
  %r = fmul bfloat %a, %b
  ret bfloat %r
}

; run: quotient_bf16(1, 3) == 0x1.56p-2
; run: quotient_bf16(0x1p-133, 0x1.8p-132) == 0x1.56p-2
; run: quotient_bf16(-1, 0x1.fep127) == -0x1p-128
; run: quotient_bf16(0x1.fep127, 0x1p-133) == inf
define bfloat @quotient_bf16(bfloat %a, bfloat %b) {
  %r = fdiv bfloat %a, %b
  ret bfloat %r
}

; run: f32_to_f16(0x1.002p0) == 1
; run: f32_to_f16(0x1.002002p0) == 0x1.004p0
; run: f32_to_f16(-0x1.006p0) == -0x1.008p0
; run: f32_to_f16(0x1.005ffep0) == 0x1.004p0
; run: f32_to_f16(0x1p-25) == 0
; run: f32_to_f16(0x1.004p-25) == 0x1p-24
; run: f32_to_f16(-0x1p-149) == -0
; run: f32_to_f16(0x1.ffcffep15) == 65504
; run: f32_to_f16(65520) == inf
; run: f32_to_f16(-0x1.fffffep127) == -inf
; run: f32_to_f16(-inf) == -inf
; run: f32_to_f16(nan) == nan
; run: f32_to_f16(0x7F800001) == nan
define half @f32_to_f16(float %a) {
  %r = fptrunc float %a to half
  ret half %r
}

; run: f16_to_f32(-0x1p-24) == -0x1p-24
; run: f16_to_f32(65504) == 65504
; run: f16_to_f32(-0) == -0
; run: f16_to_f32(inf) == inf
; run: f16_to_f32(nan) == nan
define float @f16_to_f32(half %a) {
  %r = fpext half %a to float
  ret float %r
}

; run: f64_to_f16(0x1.002p0) == 1
; run: f64_to_f16(0x1.0020000000001p0) == 0x1.004p0
; run: f64_to_f16(-0x1.006p0) == -0x1.008p0
; run: f64_to_f16(0x1.005ffffffffffp0) == 0x1.004p0
; run: f64_to_f16(0x1p-25) == 0
; run: f64_to_f16(0x1.0000000000001p-25) == 0x1p-24
; run: f64_to_f16(-0x1p-1074) == -0
; run: f64_to_f16(0x1.ffcffep15) == 65504
; run: f64_to_f16(65520) == inf
; run: f64_to_f16(-0x1.fffffffffffffp1023) == -inf
; run: f64_to_f16(-inf) == -inf
; run: f64_to_f16(nan) == nan
; run: f64_to_f16(0xFFF0000000000001) == nan
define half @f64_to_f16(double %a) {
  %r = fptrunc double %a to half
  ret half %r
}

; run: f16_to_f64(-0x1p-24) == -0x1p-24
; run: f16_to_f64(65504) == 65504
; run: f16_to_f64(-0) == -0
; run: f16_to_f64(inf) == inf
; run: f16_to_f64(nan) == nan
define double @f16_to_f64(half %a) {
  %r = fpext half %a to double
  ret double %r
}

; run: u16_to_f16(0) == 0
; run: u16_to_f16(16392) == 16384
; run: u16_to_f16(16393) == 16400
; run: u16_to_f16(16407) == 16400
; run: u16_to_f16(65535) == inf
define half @u16_to_f16(i16 %a) {
  %r = uitofp i16 %a to half
  ret half %r
}

; run: s16_to_f16(0) == 0
; run: s16_to_f16(-16392) == -16384
; run: s16_to_f16(-16393) == -16400
; run: s16_to_f16(-32768) == -32768
define half @s16_to_f16(i16 %a) {
  %r = sitofp i16 %a to half
  ret half %r
}

; run: u32_to_f16(0) == 0
; run: u32_to_f16(32784) == 32768
; run: u32_to_f16(32785) == 32800
; run: u32_to_f16(32815) == 32800
; run: u32_to_f16(0xFFFFFFFF) == inf
define half @u32_to_f16(i32 %a) {
  %r = uitofp i32 %a to half
  ret half %r
}

; run: s32_to_f16(0) == 0
; run: s32_to_f16(-32784) == -32768
; run: s32_to_f16(-32785) == -32800
; run: s32_to_f16(-0x80000000) == -inf
define half @s32_to_f16(i32 %a) {
  %r = sitofp i32 %a to half
  ret half %r
}

; run: u64_to_f16(0) == 0
; run: u64_to_f16(32784) == 32768
; run: u64_to_f16(32785) == 32800
; run: u64_to_f16(32815) == 32800
; run: u64_to_f16(0xFFFFFFFFFFFFFFFF) == inf
define half @u64_to_f16(i64 %a) {
  %r = uitofp i64 %a to half
  ret half %r
}

; run: s64_to_f16(0) == 0
; run: s64_to_f16(-32784) == -32768
; run: s64_to_f16(-32785) == -32800
; run: s64_to_f16(-0x8000000000000000) == -inf
define half @s64_to_f16(i64 %a) {
  %r = sitofp i64 %a to half
  ret half %r
}

; run: fused_f16(0x1.004p0, 1.5, 0) == 0x1.808p0
; run: fused_f16(0x1.004p0, 1.5, -0x1p-24) == 0x1.804p0
; run: fused_f16(0x1.00cp0, 1.5, 0x1p-24) == 0x1.814p0
; run: fused_f16(0x1.00cp0, -1.5, -0x1p-24) == -0x1.814p0
; run: fused_f16(0x1.004p0, 0x1.004p0, -0x1.008p0) == 0x1p-20
; run: fused_f16(65504, 2, -65504) == 65504
; run: fused_f16(65504, 65504, -inf) == -inf
; run: fused_f16(65504, 2, 65504) == inf
; run: fused_f16(0x1p-24, 0.5, 0) == 0
; run: fused_f16(0x1p-24, 0.5, 0x1p-24) == 0x1p-23
; run: fused_f16(0x1p-24, -0x1p-24, 0) == -0
; run: fused_f16(0x1p-24, -0x1p-24, 1) == 1
; run: fused_f16(-0, 1, -0) == -0
; run: fused_f16(2, 3, -6) == 0
; run: fused_f16(inf, 0, 1) == nan
define half @fused_f16(half %a, half %b, half %c) {
  %r = call half @llvm.fma.f16(half %a, half %b, half %c)
  ret half %r
}

; run: sum_f16(1, 0x1p-11) == 1
; run: sum_f16(0x1.004p0, 0x1p-11) == 0x1.008p0
; run: sum_f16(-0, -0) == -0
; run: sum_f16(1, -1) == 0
; run: sum_f16(0x1p-24, 0x1p-24) == 0x1p-23
; run: sum_f16(65504, 65504) == inf
define half @sum_f16(half %a, half %b) {
  %r = fadd half %a, %b
  ret half %r
}

; run: product_f16(0x1.004p0, 1.5) == 0x1.808p0
; run: product_f16(-1, 0) == -0
; run: product_f16(0, 0) == 0
; run: product_f16(0x1.8p-23, 0.5) == 0x1p-23
; run: product_f16(65504, -2) == -inf
define half @product_f16(half %a, half %b) {
  %r = fmul half %a, %b
  ret half %r
}

; run: quotient_f16(1, 3) == 0x1.554p-2
; run: quotient_f16(0x1p-24, 0x1.8p-23) == 0x1.554p-2
; run: quotient_f16(-1, 65504) == -0x1p-16
; run: quotient_f16(65504, 0x1p-24) == inf
define half @quotient_f16(half %a, half %b) {
  %r = fdiv half %a, %b
  ret half %r
}
