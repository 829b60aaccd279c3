; A chain of tied operands stays in one register; a value that is used again is copied first.
; flags: -mcpu=sm_80
define i32 @f(i32 %x, i1 %p) {
  %a = call i32 asm "add.s32 $0, $1, $2;", "=r,0,n"(i32 %x, i32 4)
  %b = call i32 asm "@$2 neg.s32 $0, $1; // $$", "=r,0,b"(i32 %a, i1 %p)
  %c = add i32 %b, %x
  ret i32 %c
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 $L_result) f(
;     .param .b32 $L_param0,
;     .param .b32 $L_param1
; )
; {
;     .reg .pred %p<2>;
;     .reg .b16 %rs<3>;
;     .reg .b32 %r<4>;
;     ld.param.b32 %r1, [$L_param0];
;     ld.param.b8 %rs1, [$L_param1];
;     and.b16 %rs2, %rs1, 1;
;     setp.ne.b16 %p1, %rs2, 0;
;     mov.b32 %r2, %r1;
;     add.s32 %r2, %r2, 4;
;     @%p1 neg.s32 %r2, %r2; // $
;     add.s32 %r3, %r2, %r1;
;     st.param.b32 [$L_result], %r3;
;     ret;
; }
