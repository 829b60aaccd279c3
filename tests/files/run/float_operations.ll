; Floating-point operations that are expanded, or that only some targets have.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_80 -O2
; flags: -mcpu=sm_90 -O2

; run: root(2) == 0x1.6a09e667f3bcdp0
; run: root(-0) == -0
; run: root(-1) == nan
define double @root(double %a) {
  %r = call double @llvm.sqrt.f64(double %a)
  ret double %r
}

; run: multiply_add(2, 3, 4) == 10
define float @multiply_add(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}

; run: multiply_add_pairs([2, -1], [3, 5], [4, 0.5]) == [10, -4.5]
define <2 x half> @multiply_add_pairs(<2 x half> %a, <2 x half> %b, <2 x half> %c) {
  %r = call <2 x half> @llvm.fmuladd.v2f16(<2 x half> %a, <2 x half> %b, <2 x half> %c)
  ret <2 x half> %r
}

; run: canonical(-0) == -0
; run: canonical(0x1p-149) == 0x1p-149
; run: canonical(1.5) == 1.5
define float @canonical(float %a) {
  %r = call float @llvm.canonicalize.f32(float %a)
  ret float %r
}

; run: minimum(1, 2) == 1
; run: minimum(0, -0) == -0
; run: minimum(1, nan) == nan
define double @minimum(double %a, double %b) {
  %r = call double @llvm.minimum.f64(double %a, double %b)
  ret double %r
}

; run: maximum(1, 2) == 2
; run: maximum(-0, 0) == 0
; run: maximum(nan, 1) == nan
define float @maximum(float %a, float %b) {
  %r = call float @llvm.maximum.f32(float %a, float %b)
  ret float %r
}

; run: least_half(1, -2) == -2
; run: least_half(nan, 3) == 3
define half @least_half(half %a, half %b) {
  %r = call half @llvm.minnum.f16(half %a, half %b)
  ret half %r
}

; run: round(0.5) == 1
; run: round(0x1.fffffep-2) == 0
; run: round(-2.5) == -3
; run: round(-0.25) == -0
; run: round(8388609) == 8388609
define float @round(float %a) {
  %r = call float @llvm.round.f32(float %a)
  ret float %r
}

; run: floor([-1.5, 2.5, 0.75]) == [-2, 2, 0]
define <3 x float> @floor(<3 x float> %a) {
  %r = call <3 x float> @llvm.floor.v3f32(<3 x float> %a)
  ret <3 x float> %r
}

; run: ceil([-1.5, 2.5, 0.75]) == [-1, 3, 1]
define <3 x float> @ceil(<3 x float> %a) {
  %r = call <3 x float> @llvm.ceil.v3f32(<3 x float> %a)
  ret <3 x float> %r
}

; run: trunc([-1.5, 2.5, 0.75]) == [-1, 2, 0]
define <3 x float> @trunc(<3 x float> %a) {
  %r = call <3 x float> @llvm.trunc.v3f32(<3 x float> %a)
  ret <3 x float> %r
}

; run: rint([-1.5, 2.5, 0.75]) == [-2, 2, 1]
define <3 x float> @rint(<3 x float> %a) {
  %r = call <3 x float> @llvm.rint.v3f32(<3 x float> %a)
  ret <3 x float> %r
}

; run: magnitude(-3) == 3
; run: magnitude(-0) == 0
define bfloat @magnitude(bfloat %a) {
  %r = call bfloat @llvm.fabs.bf16(bfloat %a)
  ret bfloat %r
}

; run: magnitudes([-3, -0]) == [3, 0]
; run: magnitudes([2, inf]) == [2, inf]
define <2 x half> @magnitudes(<2 x half> %a) {
  %r = call <2 x half> @llvm.fabs.v2f16(<2 x half> %a)
  ret <2 x half> %r
}

; run: with_sign(3, -0) == -3
; run: with_sign(-3, 1) == 3
define half @with_sign(half %a, half %b) {
  %r = call half @llvm.copysign.f16(half %a, half %b)
  ret half %r
}

; run: with_signs([3, -2], [-0, 1]) == [-3, 2]
; run: with_signs([-3, 2], [1, -1]) == [3, -2]
define <2 x half> @with_signs(<2 x half> %a, <2 x half> %b) {
  %r = call <2 x half> @llvm.copysign.v2f16(<2 x half> %a, <2 x half> %b)
  ret <2 x half> %r
}

; run: negated_pair([0, -2]) == [-0, 2]
define <2 x half> @negated_pair(<2 x half> %a) {
  %r = fneg <2 x half> %a
  ret <2 x half> %r
}

; run: difference(5, 2) == 3
; run: difference(2, 2) == 0
; run: difference(-0, 0) == -0
define bfloat @difference(bfloat %a, bfloat %b) {
  %r = fsub bfloat %a, %b
  ret bfloat %r
}

; run: below(1, 2) == 1
; run: below(2, 2) == 0
; run: below(nan, 2) == 1
define i1 @below(half %a, half %b) {
  %r = fcmp ult half %a, %b
  ret i1 %r
}

; run: never(nan) == 0
define i1 @never(float %a) {
  %r = fcmp false float %a, %a
  ret i1 %r
}

; run: always(nan) == 1
define i1 @always(float %a) {
  %r = fcmp true float %a, %a
  ret i1 %r
}

; run: narrowed_pair([2049, -2051]) == [2048, -2052]
define <2 x half> @narrowed_pair(<2 x float> %a) {
  %r = fptrunc <2 x float> %a to <2 x half>
  ret <2 x half> %r
}

; run: quick_rest(7.5, 2) == 1.5
; run: quick_rest(-7.5, 2) == -1.5
; run: quick_rest(3, inf) == 3
define float @quick_rest(float %a, float %b) {
  %r = frem afn float %a, %b
  ret float %r
}
