; `atom` is undefined on local memory, and a device function's pointer may point there.
; flags: -mcpu=sm_80
define i32 @count(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 %old
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 $L_result) count(
;     .param .b64 $L_param0
; )
; {
;     .reg .pred %p<2>;
;     .reg .b32 %r<3>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [$L_param0];
;     isspacep.local %p1, %rd1;
;     @%p1 ld.b32 %r1, [%rd1];
;     add.s32 %r2, %r1, 1;
;     @%p1 st.b32 [%rd1], %r2;
;     @!%p1 atom.relaxed.sys.add.u32 %r1, [%rd1], 1;
;     st.param.b32 [$L_result], %r1;
;     ret;
; }
