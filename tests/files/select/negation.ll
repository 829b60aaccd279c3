; Negation is neither `neg` nor a `sub` of 0, which ptxas unrolls wrongly as the bound of a loop.
; flags: -mcpu=sm_80
define i64 @negate(i64 %a) {
  %r = sub i64 0, %a
  ret i64 %r
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func (.param .b64 $L_result) negate(
;     .param .b64 $L_param0
; )
; {
;     .reg .b64 %rd<4>;
;     ld.param.b64 %rd1, [$L_param0];
;     not.b64 %rd2, %rd1;
;     add.s64 %rd3, %rd2, 1;
;     st.param.b64 [$L_result], %rd3;
;     ret;
; }
