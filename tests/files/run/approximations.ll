; What flags allow to be fused or approximated, on arguments for which that is still exact.
; flags: -mcpu=sm_80
; flags: -mcpu=sm_80 -fp-contract=fast -nvptx-prec-sqrtf32=0

; run: fused_f32(2, 3, 4) == 10
define float @fused_f32(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %r = fadd contract float %c, %product
  ret float %r
}

; run: fused_f16(2, 3, 4) == 10
define half @fused_f16(half %a, half %b, half %c) {
  %product = fmul contract half %a, %b
  %r = fadd contract half %c, %product
  ret half %r
}

; run: fused_f16_by_flag(2, 3, 4) == 10
define half @fused_f16_by_flag(half %a, half %b, half %c) {
  %product = fmul half %a, %b
  %r = fadd half %c, %product
  ret half %r
}

; run: inverse_root(4) == 0.5
define float @inverse_root(float %a) {
  %root = call afn float @llvm.sqrt.f32(float %a)
  %r = fdiv afn float 1.0, %root
  ret float %r
}

; run: inverse_root_by_flag(4) == 0.5
define float @inverse_root_by_flag(float %a) {
  %root = call float @llvm.nvvm.sqrt.f(float %a)
  %r = fdiv float 1.0, %root
  ret float %r
}

; run: inverse_approximate_root(4) == 0.5
define float @inverse_approximate_root(float %a) {
  %root = call float @llvm.nvvm.sqrt.approx.f(float %a)
  %r = fdiv float 1.0, %root
  ret float %r
}

; run: approximate_root(4) == 2
; run: approximate_root(0x1p-148) == 0
define float @approximate_root(float %a) {
  %r = call float @llvm.nvvm.sqrt.approx.ftz.f(float %a)
  ret float %r
}

; run: sin_f32(0) == 0
define float @sin_f32(float %a) {
  %r = call afn float @llvm.sin.f32(float %a)
  ret float %r
}

; run: cos_f32(0) == 1
define float @cos_f32(float %a) {
  %r = call afn float @llvm.cos.f32(float %a)
  ret float %r
}

; run: exp2_f32(3) == 8
define float @exp2_f32(float %a) {
  %r = call afn float @llvm.exp2.f32(float %a)
  ret float %r
}

; run: log2_f32(8) == 3
define float @log2_f32(float %a) {
  %r = call afn float @llvm.log2.f32(float %a)
  ret float %r
}

; run: tanh_f32(inf) == 1
define float @tanh_f32(float %a) {
  %r = call afn float @llvm.tanh.f32(float %a)
  ret float %r
}

; run: exp2_f16(3) == 8
define half @exp2_f16(half %a) {
  %r = call half @llvm.exp2.f16(half %a)
  ret half %r
}
