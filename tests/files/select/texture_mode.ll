; A separate sampler changes the mode of a CUDA module. In the unified mode, `ptxas` would take it
; for the coordinates, and those for offsets.
; flags: -mcpu=sm_30
define float @sample(i64 %texture, i64 %sampler, float %x, float %y) {
  %texel = call { float, float, float, float } @llvm.nvvm.tex.2d.v4f32.f32(i64 %texture, i64 %sampler, float %x, float %y)
  %red = extractvalue { float, float, float, float } %texel, 0
  ret float %red
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_30
; .version 4.3
; .target sm_30, texmode_independent
; .address_size 64
; .visible .func (.param .b32 $L_result) sample(
;     .param .b64 $L_param0,
;     .param .b64 $L_param1,
;     .param .b32 $L_param2,
;     .param .b32 $L_param3
; )
; {
;     .reg .b32 %r<7>;
;     .reg .b64 %rd<3>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.param.b64 %rd2, [$L_param1];
;     ld.param.b32 %r1, [$L_param2];
;     ld.param.b32 %r2, [$L_param3];
;     tex.2d.v4.f32.f32 {%r3, %r4, %r5, %r6}, [%rd1, %rd2, {%r1, %r2}];
;     st.param.b32 [$L_result], %r3;
;     ret;
; }
