; `frem` is exact, however large the quotient, and has the sign of the dividend.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2

; run: rest_f16(5.5, 2) == 1.5
; run: rest_f16(-6, 3) == -0
; run: rest_f16(6, -3) == 0
; run: rest_f16(-7, -4) == -3
; run: rest_f16(1, -3) == 1
; run: rest_f16(3, 3) == 0
; run: rest_f16(65504, 3.5) == 1.5
; run: rest_f16(-65504, 0x1.998p-4) == -0x1.898p-4
; run: rest_f16(65504, 0x1.6p-21) == 0x1.8p-22
; run: rest_f16(65504, 0x1p-24) == 0
; run: rest_f16(65504, 49120) == 16384
; run: rest_f16(0x1.8p-14, 0x1p-14) == 0x1p-15
; run: rest_f16(0x1.4p-12, 0x1.cp-22) == 0x1.8p-23
; run: rest_f16(-0x1.ap-21, 0x1.4p-22) == -0x1.8p-23
; run: rest_f16(0x1p-24, 65504) == 0x1p-24
; run: rest_f16(-0, 1) == -0
; run: rest_f16(0, -0x1p-24) == 0
; run: rest_f16(1, 0) == nan
; run: rest_f16(0, 0) == nan
; run: rest_f16(inf, 2) == nan
; run: rest_f16(-2.5, inf) == -2.5
; run: rest_f16(inf, inf) == nan
; run: rest_f16(nan, 1) == nan
; run: rest_f16(1, nan) == nan
; run: rest_f16(0, nan) == nan
define half @rest_f16(half %a, half %b) {
  %r = frem half %a, %b
  ret half %r
}

; run: rest_bf16(5.5, 2) == 1.5
; run: rest_bf16(-6, 3) == -0
; run: rest_bf16(6, -3) == 0
; run: rest_bf16(-7, -4) == -3
; run: rest_bf16(1, -3) == 1
; run: rest_bf16(3, 3) == 0
; run: rest_bf16(0x1.fep127, 3.5) == 3
; run: rest_bf16(-0x1.fep127, 0x1.9ap-4) == -0x1.a4p-5
; run: rest_bf16(0x1.fep127, 0x1.6p-130) == 0x1.4p-131
; run: rest_bf16(0x1.fep127, 0x1p-133) == 0
; run: rest_bf16(0x1.fep127, 0x1.7ep127) == 0x1p126
; run: rest_bf16(0x1.8p-126, 0x1p-126) == 0x1p-127
; run: rest_bf16(0x1.4p-124, 0x1.cp-131) == 0x1.8p-132
; run: rest_bf16(-0x1.ap-130, 0x1.4p-131) == -0x1.8p-132
; run: rest_bf16(0x1p-133, 0x1.fep127) == 0x1p-133
; run: rest_bf16(-0, 1) == -0
; run: rest_bf16(0, -0x1p-133) == 0
; run: rest_bf16(1, 0) == nan
; run: rest_bf16(0, 0) == nan
; run: rest_bf16(inf, 2) == nan
; run: rest_bf16(-2.5, inf) == -2.5
; run: rest_bf16(inf, inf) == nan
; run: rest_bf16(nan, 1) == nan
; run: rest_bf16(1, nan) == nan
; run: rest_bf16(0, nan) == nan
define bfloat @rest_bf16(bfloat %a, bfloat %b) {
  %r = frem bfloat %a, %b
  ret bfloat %r
}

; run: rest_f32(5.5, 2) == 1.5
; run: rest_f32(-6, 3) == -0
; run: rest_f32(6, -3) == 0
; run: rest_f32(-7, -4) == -3
; run: rest_f32(1, -3) == 1
; run: rest_f32(3, 3) == 0
; run: rest_f32(0x1.fffffep127, 3.5) == 0
; run: rest_f32(-0x1.fffffep127, 0x1.99999ap-4) == -0x1.9999a4p-5
; run: rest_f32(0x1.fffffep127, 0x1.6p-146) == 0x1.4p-146
; run: rest_f32(0x1.fffffep127, 0x1p-149) == 0
; run: rest_f32(0x1.fffffep127, 0x1.7ffffep127) == 0x1p126
; run: rest_f32(0x1.8p-126, 0x1p-126) == 0x1p-127
; run: rest_f32(0x1.4p-124, 0x1.cp-147) == 0x1.8p-147
; run: rest_f32(-0x1.ap-146, 0x1.4p-147) == -0x1.8p-148
; run: rest_f32(0x1p-149, 0x1.fffffep127) == 0x1p-149
; run: rest_f32(-0, 1) == -0
; run: rest_f32(0, -0x1p-149) == 0
; run: rest_f32(1, 0) == nan
; run: rest_f32(0, 0) == nan
; run: rest_f32(inf, 2) == nan
; run: rest_f32(-2.5, inf) == -2.5
; run: rest_f32(inf, inf) == nan
; run: rest_f32(nan, 1) == nan
; run: rest_f32(1, nan) == nan
; run: rest_f32(0, nan) == nan
define float @rest_f32(float %a, float %b) {
  %r = frem float %a, %b
  ret float %r
}

; run: rest_f64(5.5, 2) == 1.5
; run: rest_f64(-6, 3) == -0
; run: rest_f64(6, -3) == 0
; run: rest_f64(-7, -4) == -3
; run: rest_f64(1, -3) == 1
; run: rest_f64(3, 3) == 0
; run: rest_f64(0x1.fffffffffffffp1023, 3.5) == 1.5
; run: rest_f64(-0x1.fffffffffffffp1023, 0x1.999999999999ap-4) == -0x1.99999999999ap-5
; run: rest_f64(0x1.fffffffffffffp1023, 0x1.6p-1071) == 0x1p-1072
; run: rest_f64(0x1.fffffffffffffp1023, 0x1p-1074) == 0
; run: rest_f64(0x1.fffffffffffffp1023, 0x1.7ffffffffffffp1023) == 0x1p1022
; run: rest_f64(0x1.8p-1022, 0x1p-1022) == 0x1p-1023
; run: rest_f64(0x1.4p-1020, 0x1.cp-1072) == 0x1.8p-1073
; run: rest_f64(-0x1.ap-1071, 0x1.4p-1072) == -0x1.8p-1073
; run: rest_f64(0x1p-1074, 0x1.fffffffffffffp1023) == 0x1p-1074
; run: rest_f64(-0, 1) == -0
; run: rest_f64(0, -0x1p-1074) == 0
; run: rest_f64(1, 0) == nan
; run: rest_f64(0, 0) == nan
; run: rest_f64(inf, 2) == nan
; run: rest_f64(-2.5, inf) == -2.5
; run: rest_f64(inf, inf) == nan
; run: rest_f64(nan, 1) == nan
; run: rest_f64(1, nan) == nan
; run: rest_f64(0, nan) == nan
define double @rest_f64(double %a, double %b) {
  %r = frem double %a, %b
  ret double %r
}
