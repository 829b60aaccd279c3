; NVVM's intrinsics that are rewritten, the retired ones among them.
; flags: -mcpu=sm_86 -O0
; flags: -mcpu=sm_90 -O2

; run: mulhi_i(-2, 3) == -1
define i32 @mulhi_i(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.mulhi.i(i32 %a, i32 %b)
  ret i32 %r
}

; run: mulhi_ull(-2, 3) == 2
define i64 @mulhi_ull(i64 %a, i64 %b) {
  %r = call i64 @llvm.nvvm.mulhi.ull(i64 %a, i64 %b)
  ret i64 %r
}

; run: abs_ll(-5) == 5
define i64 @abs_ll(i64 %a) {
  %r = call i64 @llvm.nvvm.abs.ll(i64 %a)
  ret i64 %r
}

; run: min_i(-1, 1) == -1
define i32 @min_i(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.min.i(i32 %a, i32 %b)
  ret i32 %r
}

; run: min_ui(-1, 1) == 1
define i32 @min_ui(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.min.ui(i32 %a, i32 %b)
  ret i32 %r
}

; run: max_ll(-1, 1) == 1
define i64 @max_ll(i64 %a, i64 %b) {
  %r = call i64 @llvm.nvvm.max.ll(i64 %a, i64 %b)
  ret i64 %r
}

; run: max_us(-1, 1) == -1
define i16 @max_us(i16 %a, i16 %b) {
  %r = call i16 @llvm.nvvm.max.us(i16 %a, i16 %b)
  ret i16 %r
}

; run: clz_ll(6) == 61
; run: clz_ll(0) == 64
define i32 @clz_ll(i64 %a) {
  %r = call i32 @llvm.nvvm.clz.ll(i64 %a)
  ret i32 %r
}

; run: popc_ll(-2) == 63
define i32 @popc_ll(i64 %a) {
  %r = call i32 @llvm.nvvm.popc.ll(i64 %a)
  ret i32 %r
}

; run: brev32(6) == 0x60000000
define i32 @brev32(i32 %a) {
  %r = call i32 @llvm.nvvm.brev32(i32 %a)
  ret i32 %r
}

; run: swap_lo_hi_b64(0x1122334455667788) == 0x5566778811223344
define i64 @swap_lo_hi_b64(i64 %a) {
  %r = call i64 @llvm.nvvm.swap.lo.hi.b64(i64 %a)
  ret i64 %r
}

; run: rotate_b32(0x12345678, 36) == 0x23456781
define i32 @rotate_b32(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.rotate.b32(i32 %a, i32 %b)
  ret i32 %r
}

; run: rotate_b64(0x1122334455667788, 8) == 0x2233445566778811
define i64 @rotate_b64(i64 %a, i32 %b) {
  %r = call i64 @llvm.nvvm.rotate.b64(i64 %a, i32 %b)
  ret i64 %r
}

; run: rotate_right_b64(0x1122334455667788, 8) == 0x8811223344556677
define i64 @rotate_right_b64(i64 %a, i32 %b) {
  %r = call i64 @llvm.nvvm.rotate.right.b64(i64 %a, i32 %b)
  ret i64 %r
}

; run: move_i32(7) == 7
define i32 @move_i32(i32 %a) {
  %r = call i32 @llvm.nvvm.move.i32(i32 %a)
  ret i32 %r
}

; run: bitcast_f2i(1) == 0x3F800000
define i32 @bitcast_f2i(float %a) {
  %r = call i32 @llvm.nvvm.bitcast.f2i(float %a)
  ret i32 %r
}

; run: lohi_i2d(1, 0x3FF00000) == 0x1.0000000000001p0
define double @lohi_i2d(i32 %a, i32 %b) {
  %r = call double @llvm.nvvm.lohi.i2d(i32 %a, i32 %b)
  ret double %r
}

; run: d2i_lo(0x1.0000000000001p0) == 1
define i32 @d2i_lo(double %a) {
  %r = call i32 @llvm.nvvm.d2i.lo(double %a)
  ret i32 %r
}

; run: d2i_hi(0x1.0000000000001p0) == 0x3FF00000
define i32 @d2i_hi(double %a) {
  %r = call i32 @llvm.nvvm.d2i.hi(double %a)
  ret i32 %r
}

; run: h2f(0xC100) == -2.5
define float @h2f(i16 %a) {
  %r = call float @llvm.nvvm.h2f(i16 %a)
  ret float %r
}

; run: f2h_rn(2051) == 0x6802
define i16 @f2h_rn(float %a) {
  %r = call i16 @llvm.nvvm.f2h.rn(float %a)
  ret i16 %r
}

; run: i2f_rm(-16777217) == -16777218
; run: i2f_rm(16777219) == 16777218
define float @i2f_rm(i32 %a) {
  %r = call float @llvm.nvvm.i2f.rm(i32 %a)
  ret float %r
}

; run: ull2d_rz(-1) == 0x1.fffffffffffffp63
define double @ull2d_rz(i64 %a) {
  %r = call double @llvm.nvvm.ull2d.rz(i64 %a)
  ret double %r
}

; run: f2i_rn(2.5) == 2
; run: f2i_rn(-1.5) == -2
define i32 @f2i_rn(float %a) {
  %r = call i32 @llvm.nvvm.f2i.rn(float %a)
  ret i32 %r
}

; run: f2i_rz(1.75) == 1
; run: f2i_rz(-1.75) == -1
define i32 @f2i_rz(float %a) {
  %r = call i32 @llvm.nvvm.f2i.rz(float %a)
  ret i32 %r
}

; run: d2ll_rm(1.75) == 1
; run: d2ll_rm(-1.25) == -2
define i64 @d2ll_rm(double %a) {
  %r = call i64 @llvm.nvvm.d2ll.rm(double %a)
  ret i64 %r
}

; run: f2ui_rp_ftz(1.25) == 2
; run: f2ui_rp_ftz(0x1p-149) == 0
define i32 @f2ui_rp_ftz(float %a) {
  %r = call i32 @llvm.nvvm.f2ui.rp.ftz(float %a)
  ret i32 %r
}

; run: d2f_rp(0x1.0000000000001p0) == 0x1.000002p0
define float @d2f_rp(double %a) {
  %r = call float @llvm.nvvm.d2f.rp(double %a)
  ret float %r
}

; run: round_f(2.5) == 2
; run: round_f(1.5) == 2
define float @round_f(float %a) {
  %r = call float @llvm.nvvm.round.f(float %a)
  ret float %r
}

; run: floor_d(-1.25) == -2
define double @floor_d(double %a) {
  %r = call double @llvm.nvvm.floor.d(double %a)
  ret double %r
}

; run: ceil_ftz_f(1.25) == 2
; run: ceil_ftz_f(0x1p-149) == 0
define float @ceil_ftz_f(float %a) {
  %r = call float @llvm.nvvm.ceil.ftz.f(float %a)
  ret float %r
}

; run: saturate_f(1.5) == 1
; run: saturate_f(-1) == 0
; run: saturate_f(nan) == 0
define float @saturate_f(float %a) {
  %r = call float @llvm.nvvm.saturate.f(float %a)
  ret float %r
}

; run: fabs_ftz_f(-2) == 2
; run: fabs_ftz_f(-0x1p-149) == 0
define float @fabs_ftz_f(float %a) {
  %r = call float @llvm.nvvm.fabs.ftz.f(float %a)
  ret float %r
}

; run: fabs_d(-2) == 2
define double @fabs_d(double %a) {
  %r = call double @llvm.nvvm.fabs.d(double %a)
  ret double %r
}

; run: ex2_approx_f(3) == 8
define float @ex2_approx_f(float %a) {
  %r = call float @llvm.nvvm.ex2.approx.f(float %a)
  ret float %r
}

; run: tanh_approx_f32(-inf) == -1
define float @tanh_approx_f32(float %a) {
  %r = call float @llvm.nvvm.tanh.approx.f32(float %a)
  ret float %r
}

; run: abs_bf16(-2) == 2
define bfloat @abs_bf16(bfloat %a) {
  %r = call bfloat @llvm.nvvm.abs.bf16(bfloat %a)
  ret bfloat %r
}

; run: neg_bf16(0x4000) == 0xC000
define i16 @neg_bf16(i16 %a) {
  %r = call i16 @llvm.nvvm.neg.bf16(i16 %a)
  ret i16 %r
}

; run: fma_rn_relu_bf16(0x4000, 0x4040, 0x3F80) == 0x40E0
; run: fma_rn_relu_bf16(0xC000, 0x4040, 0x3F80) == 0
define i16 @fma_rn_relu_bf16(i16 %a, i16 %b, i16 %c) {
  %r = call i16 @llvm.nvvm.fma.rn.relu.bf16(i16 %a, i16 %b, i16 %c)
  ret i16 %r
}

; run: fmin_bf16x2(0x40003F80, 0x3F804000) == 0x3F803F80
define i32 @fmin_bf16x2(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.fmin.bf16x2(i32 %a, i32 %b)
  ret i32 %r
}

; run: warpsize() == 32
define i32 @warpsize() {
  %r = call i32 @llvm.nvvm.read.ptx.sreg.warpsize()
  ret i32 %r
}
