; A handle is named where an instruction takes its kind. Elsewhere only `mov.u64` can read it, which
; for a sampler needs PTX 4.3. Declaring a sampler is enough to change the texture mode.
; flags: -mcpu=sm_30
; flags: -mcpu=sm_30 -mtriple=nvptx64-nvidia-nvcl -O0
@texture = addrspace(1) global i64 0
@sampler = addrspace(1) global i64 0

define ptx_kernel void @handles(i64 %surface, ptr addrspace(1) %out) {
  %texture = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @texture)
  %width = call i32 @llvm.nvvm.txq.width(i64 %texture)
  call void @llvm.nvvm.sust.b.1d.i32.trap(i64 %surface, i32 0, i32 %width)
  %mistaken = call i32 @llvm.nvvm.txq.width(i64 %surface)
  store volatile i32 %mistaken, ptr addrspace(1) %out
  store volatile i64 %surface, ptr addrspace(1) %out
  store volatile ptr addrspace(1) @sampler, ptr addrspace(1) %out
  ret void
}

!nvvm.annotations = !{!0, !1, !2}
!0 = !{ptr addrspace(1) @texture, !"texture", i32 1}
!1 = !{ptr addrspace(1) @sampler, !"sampler", i32 1}
!2 = !{ptr @handles, !"wroimage", i32 0}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_30
; .version 4.3
; .target sm_30, texmode_independent
; .address_size 64
; .visible .global .texref texture;
; .visible .global .samplerref sampler;
; .visible .entry handles(
;     .param .u64 $L_param0,
;     .param .u64 .ptr .global .align 1 $L_param1
; )
; {
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<4>;
;     mov.u64 %rd1, sampler;
;     ld.param.b64 %rd2, [$L_param0];
;     ld.param.b64 %rd3, [$L_param1];
;     txq.width.b32 %r1, [texture];
;     mov.b32 %r2, 0;
;     sust.b.1d.b32.trap [%rd2, {%r2}], {%r1};
;     txq.width.b32 %r3, [%rd2];
;     st.volatile.global.b32 [%rd3], %r3;
;     st.volatile.global.b64 [%rd3], %rd2;
;     st.volatile.global.b64 [%rd3], %rd1;
;     ret;
; }
;
; $ ptx-llc -mcpu=sm_30 -mtriple=nvptx64-nvidia-nvcl -O0
; .version 4.3
; .target sm_30, texmode_independent
; .address_size 64
; .global .texref texture;
; .global .samplerref sampler;
; .entry handles(
;     .param .surfref $L_param0,
;     .param .u64 .ptr .global .align 1 $L_param1
; )
; {
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<4>;
;     mov.u64 %rd1, sampler;
;     mov.u64 %rd2, $L_param0;
;     ld.param.b64 %rd3, [$L_param1];
;     txq.width.b32 %r1, [texture];
;     mov.b32 %r2, 0;
;     sust.b.1d.b32.trap [$L_param0, {%r2}], {%r1};
;     txq.width.b32 %r3, [%rd2];
;     st.volatile.global.b32 [%rd3], %r3;
;     st.volatile.global.b64 [%rd3], %rd2;
;     st.volatile.global.b64 [%rd3], %rd1;
;     ret;
; }
