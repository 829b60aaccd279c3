; A kernel's `byval` parameter is read in place, but copied if it is written. No parameter is
; declared with an alignment above 128.
; flags: -mcpu=sm_80
%pair = type { i32, i32 }
declare void @inspect(ptr)

define ptx_kernel void @reads(ptr byval(%pair) %p, ptr %out) {
  %at = getelementptr %pair, ptr %p, i64 0, i32 1
  %second = load i32, ptr %at
  store i32 %second, ptr %out
  ret void
}

define ptx_kernel void @escapes(ptr byval(%pair) %p) {
  call void @inspect(ptr %p)
  ret void
}

define void @overaligned(ptr byval(%pair) align 512 %p) {
  call void @inspect(ptr %p)
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .extern .func inspect(
;     .param .b64 $L_param0
; );
; .visible .entry reads(
;     .param .align 4 .b8 $L_param0[8],
;     .param .u64 .ptr .align 1 $L_param1
; )
; {
;     .reg .b32 %r<2>;
;     .reg .b64 %rd<3>;
;     ld.param.b64 %rd1, [$L_param1];
;     cvta.to.global.u64 %rd2, %rd1;
;     ld.param.b32 %r1, [$L_param0+4];
;     st.global.b32 [%rd2], %r1;
;     ret;
; }
; .visible .entry escapes(
;     .param .align 4 .b8 $L_param0[8]
; )
; {
;     .reg .b32 %r<3>;
;     .reg .b64 %rd<2>;
;     .local .align 8 .b8 $L_stack1[8];
;     ld.param.b32 %r1, [$L_param0];
;     ld.param.b32 %r2, [$L_param0+4];
;     st.local.v2.b32 [$L_stack1], {%r1, %r2};
;     cvta.local.u64 %rd1, $L_stack1;
;     {
;     .param .b64 $L_arg0;
;     st.param.b64 [$L_arg0], %rd1;
;     call.uni inspect, ($L_arg0);
;     }
;     ret;
; }
; .visible .func overaligned(
;     .param .align 128 .b8 $L_param0[8]
; )
; {
;     .reg .b64 %rd<3>;
;     .local .align 512 .b8 $L_stack1[8];
;     ld.param.b64 %rd1, [$L_param0];
;     st.local.b64 [$L_stack1], %rd1;
;     cvta.local.u64 %rd2, $L_stack1;
;     {
;     .param .b64 $L_arg0;
;     st.param.b64 [$L_arg0], %rd2;
;     call.uni inspect, ($L_arg0);
;     }
;     ret;
; }
