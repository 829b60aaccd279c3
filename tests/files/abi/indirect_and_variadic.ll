; flags: -mcpu=sm_80
declare void @log(i32, ...)

define void @f(ptr %callback) {
  %x = call double %callback(half 1.0)
  call void (i32, ...) @log(i32 1, i8 2, double %x)
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .extern .func log(
;     .param .b32 $L_param0,
;     .param .b64 $L_param1
; );
; .visible .func f(
;     .param .b64 $L_param0
; )
; {
;     .reg .b16 %rs<2>;
;     .reg .b64 %rd<4>;
;     .local .align 8 .b8 $L_stack4[16];
;     ld.param.b64 %rd1, [$L_param0];
;     {
;     .param .align 2 .b8 $L_arg0[2];
;     .param .b64 $L_returned;
;     $L_prototype0: .callprototype (.param .b64 _) _ (.param .align 2 .b8 _[2]);
;     mov.b16 %rs1, 0x3C00;
;     st.param.b16 [$L_arg0], %rs1;
;     call ($L_returned), %rd1, ($L_arg0), $L_prototype0;
;     ld.param.b64 %rd2, [$L_returned];
;     }
;     st.local.b8 [$L_stack4], 2;
;     st.local.b64 [$L_stack4+8], %rd2;
;     cvta.local.u64 %rd3, $L_stack4;
;     {
;     .param .b32 $L_arg0;
;     .param .b64 $L_arg1;
;     st.param.b32 [$L_arg0], 1;
;     st.param.b64 [$L_arg1], %rd3;
;     call.uni log, ($L_arg0, $L_arg1);
;     }
;     ret;
; }
