; NVVM's integer intrinsics that are single instructions.
; flags: -mcpu=sm_70 -O0
; flags: -mcpu=sm_90 -O2

; run: mul24_i(0x1FFFFFE, 3) == -6
define i32 @mul24_i(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.mul24.i(i32 %a, i32 %b)
  ret i32 %r
}

; run: mul24_ui(0x1FFFFFE, 3) == 0x2FFFFFA
define i32 @mul24_ui(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.mul24.ui(i32 %a, i32 %b)
  ret i32 %r
}

; run: sad_i(-1, 2, 10) == 13
define i32 @sad_i(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.nvvm.sad.i(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; run: sad_ui(-1, 2, 10) == 7
define i32 @sad_ui(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.nvvm.sad.ui(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; run: idp4a_s_s(0x010203FF, 0x0A0A0AFE, 100) == 162
define i32 @idp4a_s_s(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.nvvm.idp4a.s.s(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; run: idp4a_u_s(0x010203FF, 0x0A0A0AFE, 100) == -350
define i32 @idp4a_u_s(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.nvvm.idp4a.u.s(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; run: prmt(0x33221100, 0xF7665544, 0xF170) == 0xFF11F700
define i32 @prmt(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.nvvm.prmt(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; run: prmt_f4e(0x33221100, 0x77665544, 1) == 0x44332211
define i32 @prmt_f4e(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.nvvm.prmt.f4e(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; run: prmt_rc8(0x33221100, 2) == 0x22222222
define i32 @prmt_rc8(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.prmt.rc8(i32 %a, i32 %b)
  ret i32 %r
}

; run: fshl_clamp(0x11223344, 0x55667788, 8) == 0x22334455
; run: fshl_clamp(1, 2, 40) == 2
define i32 @fshl_clamp(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.nvvm.fshl.clamp.i32(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; run: fshr_clamp(0x11223344, 0x55667788, 8) == 0x44556677
; run: fshr_clamp(1, 2, 40) == 1
define i32 @fshr_clamp(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.nvvm.fshr.clamp.i32(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; run: flo_u(-4) == 31
; run: flo_u(0) == -1
define i32 @flo_u(i32 %a) {
  %r = call i32 @llvm.nvvm.flo.u.i32(i32 %a, i1 false)
  ret i32 %r
}

; run: flo_s(-4) == 30
define i32 @flo_s(i32 %a) {
  %r = call i32 @llvm.nvvm.flo.s.i32(i32 %a, i1 true)
  ret i32 %r
}

; run: bmsk_clamp(4, 8) == 0xFF0
; run: bmsk_clamp(4, 40) == 0xFFFFFFF0
define i32 @bmsk_clamp(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.bmsk.clamp(i32 %a, i32 %b)
  ret i32 %r
}

; run: bmsk_wrap(4, 40) == 0xFF0
define i32 @bmsk_wrap(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.bmsk.wrap(i32 %a, i32 %b)
  ret i32 %r
}

; run: sext_wrap(0x1F0, 40) == -16
define i32 @sext_wrap(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.sext.wrap(i32 %a, i32 %b)
  ret i32 %r
}

; run: zext_clamp(0x1F0, 8) == 0xF0
; run: zext_clamp(0x1F0, 40) == 0x1F0
define i32 @zext_clamp(i32 %a, i32 %b) {
  %r = call i32 @llvm.nvvm.zext.clamp(i32 %a, i32 %b)
  ret i32 %r
}
