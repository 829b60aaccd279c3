; Only the address of a shared variable can be taken in 32 bits.
; flags: -mcpu=sm_80
@shared = addrspace(3) global [64 x i32] undef
@global = addrspace(1) global i32 0

define void @index_by_address() {
  %index = ptrtoint ptr addrspace(1) @global to i64
  %at = getelementptr i8, ptr addrspace(3) @shared, i64 %index
  store i32 1, ptr addrspace(3) %at
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .shared .align 4 .u8 shared[256];
; .visible .global .align 4 .u8 global[4];
; .visible .func index_by_address()
; {
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<2>;
;     mov.b32 %r1, shared;
;     mov.b64 %rd1, global;
;     cvt.u32.u64 %r2, %rd1;
;     add.s32 %r3, %r1, %r2;
;     st.shared.b32 [%r3], 1;
;     ret;
; }
