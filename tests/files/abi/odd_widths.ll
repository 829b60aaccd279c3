; A kernel's parameters take their storage sizes; a device function's are at least 32 bits.
; flags: -mcpu=sm_80
declare signext i8 @narrow(i5 signext, i40 zeroext)

define ptx_kernel void @k(i5 %small, i40 %large, ptr %out) {
  %r = call signext i8 @narrow(i5 signext %small, i40 zeroext %large)
  store i8 %r, ptr %out
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .extern .func (.param .b32 $L_result) narrow(
;     .param .b32 $L_param0,
;     .param .b64 $L_param1
; );
; .visible .entry k(
;     .param .u8 $L_param0,
;     .param .u64 $L_param1,
;     .param .u64 .ptr .align 1 $L_param2
; )
; {
;     .reg .b16 %rs<6>;
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<5>;
;     ld.param.b8 %rs1, [$L_param0];
;     ld.param.b32 %r1, [$L_param1];
;     ld.param.b8 %rs2, [$L_param1+4];
;     cvt.u32.u8 %r2, %rs2;
;     mov.b64 %rd1, {%r1, %r2};
;     ld.param.b64 %rd2, [$L_param2];
;     cvta.to.global.u64 %rd3, %rd2;
;     {
;     .param .b32 $L_arg0;
;     .param .b64 $L_arg1;
;     .param .b32 $L_returned;
;     shl.b16 %rs3, %rs1, 11;
;     shr.s16 %rs4, %rs3, 11;
;     cvt.s32.s16 %r3, %rs4;
;     st.param.b32 [$L_arg0], %r3;
;     and.b64 %rd4, %rd1, 1099511627775;
;     st.param.b64 [$L_arg1], %rd4;
;     call.uni ($L_returned), narrow, ($L_arg0, $L_arg1);
;     ld.param.b8 %rs5, [$L_returned];
;     }
;     st.global.b8 [%rd3], %rs5;
;     ret;
; }
