; Variables come after those that they name, or after a declaration if that is impossible.
; flags: -mcpu=sm_80
@left = addrspace(1) global ptr addrspace(1) @right
@right = addrspace(1) global { i64, ptr } { i64 7, ptr addrspacecast (ptr addrspace(1) @left to ptr) }
@short = addrspace(1) global { i16, i16 } { i16 ptrtoint (ptr addrspace(1) @pool to i16), i16 9 }
@pool = addrspace(1) global [1000000000 x i8] zeroinitializer
@callback = addrspace(4) constant ptr @later

define void @later() {
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.1
; .target sm_80
; .address_size 64
; .visible .func later();
; .extern .global .align 8 .u64 left[1];
; .visible .global .align 8 .u64 right[2] = {7, generic(left)};
; .visible .global .align 8 .u64 left[1] = {right};
; .visible .global .align 1 .u8 pool[1000000000];
; .visible .global .align 8 .u8 short[4] = {0xFF(pool), 0xFF00(pool), 9};
; .visible .const .align 8 .u64 callback[1] = {later};
; .visible .func later()
; {
;     ret;
; }
