; Without `.rn`, ptxas would fuse these.
; flags: -mcpu=sm_80
; flags: -mcpu=sm_80 -fp-contract=fast -denormal-fp-math-f32=preserve-sign
define float @f(float %a, float %b, float %c) {
  %p = fmul contract float %a, %b
  %s = fadd float %p, %c
  ret float %s
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 $L_result) f(
;     .param .b32 $L_param0,
;     .param .b32 $L_param1,
;     .param .b32 $L_param2
; )
; {
;     .reg .b32 %r<6>;
;     ld.param.b32 %r1, [$L_param0];
;     ld.param.b32 %r2, [$L_param1];
;     ld.param.b32 %r3, [$L_param2];
;     mul.f32 %r4, %r1, %r2;
;     add.rn.f32 %r5, %r4, %r3;
;     st.param.b32 [$L_result], %r5;
;     ret;
; }
;
; $ ptx-llc -mcpu=sm_80 -fp-contract=fast -denormal-fp-math-f32=preserve-sign
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 $L_result) f(
;     .param .b32 $L_param0,
;     .param .b32 $L_param1,
;     .param .b32 $L_param2
; )
; {
;     .reg .b32 %r<5>;
;     ld.param.b32 %r1, [$L_param0];
;     ld.param.b32 %r2, [$L_param1];
;     ld.param.b32 %r3, [$L_param2];
;     fma.rn.ftz.f32 %r4, %r1, %r2, %r3;
;     st.param.b32 [$L_result], %r4;
;     ret;
; }
