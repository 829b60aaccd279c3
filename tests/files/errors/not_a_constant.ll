; flags: -mcpu=sm_80
define void @f(i32 %n) {
  call void @llvm.nvvm.cp.async.wait.group(i32 %n)
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; not_a_constant.ll:3:3: error: argument 1 of `llvm.nvvm.cp.async.wait.group` must be a constant
;   call void @llvm.nvvm.cp.async.wait.group(i32 %n)
;   ^
; (exit status 1)
