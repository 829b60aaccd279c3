; flags: -mcpu=sm_80
define i32 @f(i1 %c) {
  br i1 %c, label %set, label %use
set:
  %x = add i32 1, 2
  br label %use
use:
  ret i32 %x
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; use_without_definition.ll:8:3: error: an operand is not defined on every path to this instruction
;   ret i32 %x
;   ^
; (exit status 1)
