; The two parameters trade places on every round, which takes a third register.
; flags: -mcpu=sm_80 -print-after=read,select,layout
define i32 @swap(i32 %n) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ %n, %entry ], [ %a, %loop ]
  %more = icmp ult i32 %a, %b
  br i1 %more, label %loop, label %done
done:
  ret i32 %a
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80 -print-after=read,select,layout
; // after read
; swap {
; b0(v0: i32):
;     jump b1(1, v0)
; b1(v1: i32, v2: i32):
;     v3: i1 = icmp<ult>(v1, v2)
;     branch(v3) b1(v2, v1) b2
; b2:
;     return(v1)
; }
; // after select
; swap {
; $L_0:
;     ld.param.b32 %r1, [$L_param0];
;     copy %r2 = 1, %r3 = %r1;
;     bra.uni $L_1;
; $L_1:
;     copy %r4 = %r2;
;     setp.lt.u32 %p1, %r4, %r3;
;     copy %r2 = %r3, %r3 = %r4;
;     @%p1 bra $L_1;
;     bra.uni $L_2;
; $L_2:
;     st.param.b32 [$L_result], %r4;
;     ret;
; }
; // after layout
; swap {
; $L_0:
;     ld.param.b32 %r1, [$L_param0];
;     mov.b32 %r2, 1;
; $L_1:
;     mov.b32 %r3, %r2;
;     setp.lt.u32 %p1, %r3, %r1;
;     mov.b32 %r2, %r1;
;     mov.b32 %r1, %r3;
;     @%p1 bra $L_1;
; $L_2:
;     st.param.b32 [$L_result], %r3;
;     ret;
; }
