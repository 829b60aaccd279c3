; flags: -mcpu=sm_80
define void @f() {
  call void @llvm.nvvm.teleport()
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; unknown_intrinsic.ll:3:3: error: unknown intrinsic `llvm.nvvm.teleport`
;   call void @llvm.nvvm.teleport()
;   ^
; (exit status 1)
