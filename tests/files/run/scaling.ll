; `ldexp`, `frexp` and `powi`.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2

; run: scale_f16(3, 4) == 48
; run: scale_f16(0x1p-24, 39) == 32768
; run: scale_f16(0x1p-24, 40) == inf
; run: scale_f16(65504, -39) == 0x1p-23
; run: scale_f16(-65504, -40) == -0x1p-24
; run: scale_f16(65504, -41) == 0
; run: scale_f16(1, -25) == 0
; run: scale_f16(0x1.004p0, -25) == 0x1p-24
; run: scale_f16(3, -25) == 0x1p-23
; run: scale_f16(0x1.404p1, -24) == 0x1.8p-23
; run: scale_f16(0x1.004p-14, -1) == 0x1p-15
; run: scale_f16(-0x1p-24, 0x7FFFFFFF) == -inf
; run: scale_f16(65504, -0x80000000) == 0
; run: scale_f16(-0, 0x7FFFFFFF) == -0
; run: scale_f16(inf, -0x80000000) == inf
; run: scale_f16(nan, 1) == nan
define half @scale_f16(half %a, i32 %b) {
  %r = call half @llvm.ldexp.f16.i32(half %a, i32 %b)
  ret half %r
}

; run: split_f16(1) == [0.5, 1]
; run: split_f16(-12) == [-0.75, 4]
; run: split_f16(65504) == [0x1.ffcp-1, 16]
; run: split_f16(0x1p-14) == [0.5, -13]
; run: split_f16(0x1.ff8p-15) == [0x1.ff8p-1, -14]
; run: split_f16(-0x1.8p-23) == [-0.75, -22]
; run: split_f16(0x1p-24) == [0.5, -23]
; run: split_f16(-0) == [-0, 0]
; run: split_f16(-inf) == [-inf, _]
; run: split_f16(nan) == [nan, _]
define { half, i32 } @split_f16(half %a) {
  %r = call { half, i32 } @llvm.frexp.f16.i32(half %a)
  ret { half, i32 } %r
}

; run: power_f16(3, 5) == 243
; run: power_f16(-1.5, 3) == -3.375
; run: power_f16(2, -7) == 0x1p-7
; run: power_f16(nan, 0) == 1
; run: power_f16(-1, 0x7FFFFFFF) == -1
; run: power_f16(-1, -0x80000000) == 1
; run: power_f16(-0, -3) == -inf
; run: power_f16(2, 16) == inf
; run: power_f16(2, 15) == 32768
define half @power_f16(half %a, i32 %b) {
  %r = call half @llvm.powi.f16.i32(half %a, i32 %b)
  ret half %r
}

; run: scale_bf16(3, 4) == 48
; run: scale_bf16(0x1p-133, 260) == 0x1p127
; run: scale_bf16(0x1p-133, 261) == inf
; run: scale_bf16(0x1.fep127, -260) == 0x1p-132
; run: scale_bf16(-0x1.fep127, -261) == -0x1p-133
; run: scale_bf16(0x1.fep127, -262) == 0
; run: scale_bf16(1, -134) == 0
; run: scale_bf16(0x1.02p0, -134) == 0x1p-133
; run: scale_bf16(3, -134) == 0x1p-132
; run: scale_bf16(0x1.42p1, -133) == 0x1.8p-132
; run: scale_bf16(0x1.02p-126, -1) == 0x1p-127
; run: scale_bf16(-0x1p-133, 0x7FFFFFFF) == -inf
; run: scale_bf16(0x1.fep127, -0x80000000) == 0
; run: scale_bf16(-0, 0x7FFFFFFF) == -0
; run: scale_bf16(inf, -0x80000000) == inf
; run: scale_bf16(nan, 1) == nan
define bfloat @scale_bf16(bfloat %a, i32 %b) {
  %r = call bfloat @llvm.ldexp.bf16.i32(bfloat %a, i32 %b)
  ret bfloat %r
}

; run: split_bf16(1) == [0.5, 1]
; run: split_bf16(-12) == [-0.75, 4]
; run: split_bf16(0x1.fep127) == [0x1.fep-1, 128]
; run: split_bf16(0x1p-126) == [0.5, -125]
; run: split_bf16(0x1.fcp-127) == [0x1.fcp-1, -126]
; run: split_bf16(-0x1.8p-132) == [-0.75, -131]
; run: split_bf16(0x1p-133) == [0.5, -132]
; run: split_bf16(-0) == [-0, 0]
; run: split_bf16(-inf) == [-inf, _]
; run: split_bf16(nan) == [nan, _]
define { bfloat, i32 } @split_bf16(bfloat %a) {
  %r = call { bfloat, i32 } @llvm.frexp.bf16.i32(bfloat %a)
  ret { bfloat, i32 } %r
}

; run: power_bf16(3, 5) == 243
; run: power_bf16(-1.5, 3) == -3.375
; run: power_bf16(2, -7) == 0x1p-7
; run: power_bf16(nan, 0) == 1
; run: power_bf16(-1, 0x7FFFFFFF) == -1
; run: power_bf16(-1, -0x80000000) == 1
; run: power_bf16(-0, -3) == -inf
; run: power_bf16(2, 128) == inf
; run: power_bf16(2, 127) == 0x1p127
define bfloat @power_bf16(bfloat %a, i32 %b) {
  %r = call bfloat @llvm.powi.bf16.i32(bfloat %a, i32 %b)
  ret bfloat %r
}

; run: scale_f32(3, 4) == 48
; run: scale_f32(0x1p-149, 276) == 0x1p127
; run: scale_f32(0x1p-149, 277) == inf
; run: scale_f32(0x1.fffffep127, -276) == 0x1p-148
; run: scale_f32(-0x1.fffffep127, -277) == -0x1p-149
; run: scale_f32(0x1.fffffep127, -278) == 0
; run: scale_f32(1, -150) == 0
; run: scale_f32(0x1.000002p0, -150) == 0x1p-149
; run: scale_f32(3, -150) == 0x1p-148
; run: scale_f32(0x1.400002p1, -149) == 0x1.8p-148
; run: scale_f32(0x1.000002p-126, -1) == 0x1p-127
; run: scale_f32(-0x1p-149, 0x7FFFFFFF) == -inf
; run: scale_f32(0x1.fffffep127, -0x80000000) == 0
; run: scale_f32(-0, 0x7FFFFFFF) == -0
; run: scale_f32(inf, -0x80000000) == inf
; run: scale_f32(nan, 1) == nan
define float @scale_f32(float %a, i32 %b) {
  %r = call float @llvm.ldexp.f32.i32(float %a, i32 %b)
  ret float %r
}

; run: split_f32(1) == [0.5, 1]
; run: split_f32(-12) == [-0.75, 4]
; run: split_f32(0x1.fffffep127) == [0x1.fffffep-1, 128]
; run: split_f32(0x1p-126) == [0.5, -125]
; run: split_f32(0x1.fffffcp-127) == [0x1.fffffcp-1, -126]
; run: split_f32(-0x1.8p-148) == [-0.75, -147]
; run: split_f32(0x1p-149) == [0.5, -148]
; run: split_f32(-0) == [-0, 0]
; run: split_f32(-inf) == [-inf, _]
; run: split_f32(nan) == [nan, _]
define { float, i32 } @split_f32(float %a) {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float %a)
  ret { float, i32 } %r
}

; run: power_f32(3, 5) == 243
; run: power_f32(-1.5, 3) == -3.375
; run: power_f32(2, -7) == 0x1p-7
; run: power_f32(nan, 0) == 1
; run: power_f32(-1, 0x7FFFFFFF) == -1
; run: power_f32(-1, -0x80000000) == 1
; run: power_f32(-0, -3) == -inf
; run: power_f32(2, 128) == inf
; run: power_f32(2, 127) == 0x1p127
define float @power_f32(float %a, i32 %b) {
  %r = call float @llvm.powi.f32.i32(float %a, i32 %b)
  ret float %r
}

; run: scale_f64(3, 4) == 48
; run: scale_f64(0x1p-1074, 2097) == 0x1p1023
; run: scale_f64(0x1p-1074, 2098) == inf
; run: scale_f64(0x1.fffffffffffffp1023, -2097) == 0x1p-1073
; run: scale_f64(-0x1.fffffffffffffp1023, -2098) == -0x1p-1074
; run: scale_f64(0x1.fffffffffffffp1023, -2099) == 0
; run: scale_f64(1, -1075) == 0
; run: scale_f64(0x1.0000000000001p0, -1075) == 0x1p-1074
; run: scale_f64(3, -1075) == 0x1p-1073
; run: scale_f64(0x1.4000000000001p1, -1074) == 0x1.8p-1073
; run: scale_f64(0x1.0000000000001p-1022, -1) == 0x1p-1023
; run: scale_f64(-0x1p-1074, 0x7FFFFFFF) == -inf
; run: scale_f64(0x1.fffffffffffffp1023, -0x80000000) == 0
; run: scale_f64(-0, 0x7FFFFFFF) == -0
; run: scale_f64(inf, -0x80000000) == inf
; run: scale_f64(nan, 1) == nan
define double @scale_f64(double %a, i32 %b) {
  %r = call double @llvm.ldexp.f64.i32(double %a, i32 %b)
  ret double %r
}

; run: split_f64(1) == [0.5, 1]
; run: split_f64(-12) == [-0.75, 4]
; run: split_f64(0x1.fffffffffffffp1023) == [0x1.fffffffffffffp-1, 1024]
; run: split_f64(0x1p-1022) == [0.5, -1021]
; run: split_f64(0x1.ffffffffffffep-1023) == [0x1.ffffffffffffep-1, -1022]
; run: split_f64(-0x1.8p-1073) == [-0.75, -1072]
; run: split_f64(0x1p-1074) == [0.5, -1073]
; run: split_f64(-0) == [-0, 0]
; run: split_f64(-inf) == [-inf, _]
; run: split_f64(nan) == [nan, _]
define { double, i32 } @split_f64(double %a) {
  %r = call { double, i32 } @llvm.frexp.f64.i32(double %a)
  ret { double, i32 } %r
}

; run: power_f64(3, 5) == 243
; run: power_f64(-1.5, 3) == -3.375
; run: power_f64(2, -7) == 0x1p-7
; run: power_f64(nan, 0) == 1
; run: power_f64(-1, 0x7FFFFFFF) == -1
; run: power_f64(-1, -0x80000000) == 1
; run: power_f64(-0, -3) == -inf
; run: power_f64(2, 1024) == inf
; run: power_f64(2, 1023) == 0x1p1023
define double @power_f64(double %a, i32 %b) {
  %r = call double @llvm.powi.f64.i32(double %a, i32 %b)
  ret double %r
}
