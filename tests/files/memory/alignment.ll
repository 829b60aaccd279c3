; A vector access needs its full alignment.
; flags: -mcpu=sm_80
define ptx_kernel void @k(ptr %from, ptr %to) {
  %v = load <4 x float>, ptr %from, align 16
  store <4 x float> %v, ptr %to, align 8
  %w = load i32, ptr %from, align 2
  store i32 %w, ptr %to, align 4
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .entry k(
;     .param .u64 .ptr .align 1 $L_param0,
;     .param .u64 .ptr .align 1 $L_param1
; )
; {
;     .reg .b16 %rs<3>;
;     .reg .b32 %r<6>;
;     .reg .b64 %rd<5>;
;     ld.param.b64 %rd1, [$L_param0];
;     cvta.to.global.u64 %rd2, %rd1;
;     ld.param.b64 %rd3, [$L_param1];
;     cvta.to.global.u64 %rd4, %rd3;
;     ld.global.v4.b32 {%r1, %r2, %r3, %r4}, [%rd2];
;     st.global.v2.b32 [%rd4], {%r1, %r2};
;     st.global.v2.b32 [%rd4+8], {%r3, %r4};
;     ld.global.b16 %rs1, [%rd2];
;     ld.global.b16 %rs2, [%rd2+2];
;     mov.b32 %r5, {%rs1, %rs2};
;     st.global.b32 [%rd4], %r5;
;     ret;
; }
