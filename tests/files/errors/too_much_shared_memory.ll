; flags: -mcpu=sm_80
@tile = internal addrspace(3) global [12289 x i32] undef

define ptx_kernel void @fill(i32 %at) {
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %at
  store volatile i32 1, ptr addrspace(3) %p
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; too_much_shared_memory.ll:4:24: error: this kernel uses 49156 bytes of shared memory; the limit is 49152
; define ptx_kernel void @fill(i32 %at) {
;                        ^
; help: declare the array `external`, and size it at the launch
; (exit status 1)
