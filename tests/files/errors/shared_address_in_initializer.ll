; flags: -mcpu=sm_80
@tile = addrspace(3) global [4 x i32] undef
@where = addrspace(1) global ptr addrspace(3) @tile

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; shared_address_in_initializer.ll:3:1: error: the variable `where` holds the address of `tile`, but shared memory has none before a kernel runs
; @where = addrspace(1) global ptr addrspace(3) @tile
; ^
; (exit status 1)
