; The accesses of an unrolled loop share one address.
; flags: -mcpu=sm_80
define float @row_sum(ptr addrspace(1) %p, i32 %row, i32 %i) {
  %i1 = or disjoint i32 %i, 1
  %index1 = add nsw i32 %i1, %row
  %at1 = getelementptr float, ptr addrspace(1) %p, i32 %index1
  %a = load float, ptr addrspace(1) %at1
  %i2 = or disjoint i32 %i, 2
  %index2 = add nsw i32 %i2, %row
  %at2 = getelementptr float, ptr addrspace(1) %p, i32 %index2
  %b = load float, ptr addrspace(1) %at2
  %sum = fadd float %a, %b
  ret float %sum
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 $L_result) row_sum(
;     .param .b64 $L_param0,
;     .param .b32 $L_param1,
;     .param .b32 $L_param2
; )
; {
;     .reg .b32 %r<6>;
;     .reg .b64 %rd<6>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.param.b32 %r1, [$L_param1];
;     ld.param.b32 %r2, [$L_param2];
;     mul.wide.s32 %rd2, %r1, 4;
;     mul.wide.s32 %rd3, %r2, 4;
;     add.s64 %rd4, %rd1, %rd2;
;     add.s64 %rd5, %rd4, %rd3;
;     ld.global.b32 %r3, [%rd5+4];
;     ld.global.b32 %r4, [%rd5+8];
;     add.rn.f32 %r5, %r3, %r4;
;     st.param.b32 [$L_result], %r5;
;     ret;
; }
