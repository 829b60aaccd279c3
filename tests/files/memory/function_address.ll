; `ptxas` refuses a function's name as the address of an access, so it is moved to a register.
; flags: -mcpu=sm_80
define i32 @reads_itself() {
  %word = load i32, ptr getelementptr (i8, ptr @reads_itself, i64 4)
  ret i32 %word
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b32 $L_result) reads_itself()
; {
;     .reg .b32 %r<2>;
;     .reg .b64 %rd<2>;
;     mov.b64 %rd1, reads_itself;
;     ld.b32 %r1, [%rd1+4];
;     st.param.b32 [$L_result], %r1;
;     ret;
; }
