; A product is folded into a sum from either side, but only if nothing else needs it.
; flags: -mcpu=sm_80
define i32 @commuted(i32 %a, i32 %b, i32 %c) {
  %p = mul i32 %a, %b
  %s = add i32 %c, %p
  ret i32 %s
}

define i32 @shared_product(i32 %a, i32 %b) {
  %p = mul i32 %a, %b
  %s = add i32 %p, 7
  %x = xor i32 %s, %p
  ret i32 %x
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 $L_result) commuted(
;     .param .b32 $L_param0,
;     .param .b32 $L_param1,
;     .param .b32 $L_param2
; )
; {
;     .reg .b32 %r<5>;
;     ld.param.b32 %r1, [$L_param0];
;     ld.param.b32 %r2, [$L_param1];
;     ld.param.b32 %r3, [$L_param2];
;     mad.lo.s32 %r4, %r1, %r2, %r3;
;     st.param.b32 [$L_result], %r4;
;     ret;
; }
; .visible .func (.param .b32 $L_result) shared_product(
;     .param .b32 $L_param0,
;     .param .b32 $L_param1
; )
; {
;     .reg .b32 %r<6>;
;     ld.param.b32 %r1, [$L_param0];
;     ld.param.b32 %r2, [$L_param1];
;     mul.lo.s32 %r3, %r1, %r2;
;     add.s32 %r4, %r3, 7;
;     xor.b32 %r5, %r4, %r3;
;     st.param.b32 [$L_result], %r5;
;     ret;
; }
