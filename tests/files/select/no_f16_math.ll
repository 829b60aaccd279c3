; Without f16 arithmetic an operation is done in f32, but an intrinsic keeps its instruction.
; flags: -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -nvptx-no-f16-math
define half @both(half %a, half %b) {
  %sum = fadd half %a, %b
  %result = call half @llvm.nvvm.fma.rn.f16(half %sum, half %a, half %b)
  ret half %result
}

; ---- expected ----
;
; $ ptx-llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -nvptx-no-f16-math
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .align 2 .b8 $L_result[2]) both(
;     .param .align 2 .b8 $L_param0[2],
;     .param .align 2 .b8 $L_param1[2]
; )
; {
;     .reg .b16 %rs<5>;
;     .reg .b32 %r<4>;
;     ld.param.b16 %rs1, [$L_param0];
;     ld.param.b16 %rs2, [$L_param1];
;     cvt.f32.f16 %r1, %rs1;
;     cvt.f32.f16 %r2, %rs2;
;     add.rn.f32 %r3, %r1, %r2;
;     cvt.rn.f16.f32 %rs3, %r3;
;     fma.rn.f16 %rs4, %rs3, %rs1, %rs2;
;     st.param.b16 [$L_result], %rs4;
;     ret;
; }
