; Orderings and scopes that are rewritten. The simulator cannot tell them apart.
; flags: -mcpu=sm_70 -mattr=+ptx82

define ptx_kernel void @one_thread(ptr addrspace(1) %p) {
  %a = load atomic i32, ptr addrspace(1) %p syncscope("singlethread") acquire, align 4
  fence syncscope("singlethread") seq_cst
  store atomic i32 %a, ptr addrspace(1) %p syncscope("singlethread") release, align 4
  ret void
}

define ptx_kernel void @no_clusters(ptr addrspace(1) %p) {
  %a = load atomic i32, ptr addrspace(1) %p syncscope("cluster") acquire, align 4
  fence syncscope("cluster") release
  store atomic i32 %a, ptr addrspace(1) %p syncscope("cluster") release, align 4
  atomicrmw xchg ptr addrspace(1) %p, i32 1 syncscope("cluster") acq_rel
  cmpxchg ptr addrspace(1) %p, i32 1, i32 2 syncscope("cluster") acquire monotonic
  ret void
}

define ptx_kernel void @in_one_order(ptr addrspace(1) %p) {
  %a = load atomic i32, ptr addrspace(1) %p seq_cst, align 4
  store atomic i32 %a, ptr addrspace(1) %p seq_cst, align 4
  ret void
}

define ptx_kernel void @also_volatile(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  %a = load atomic volatile i32, ptr addrspace(1) %p monotonic, align 4
  store atomic volatile i32 %a, ptr addrspace(3) %q monotonic, align 4
  %b = load atomic volatile i32, ptr addrspace(3) %q monotonic, align 4
  store atomic volatile i32 %b, ptr addrspace(1) %p monotonic, align 4
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_70 -mattr=+ptx82
; .version 8.2
; .target sm_70
; .address_size 64
; .visible .entry one_thread(
;     .param .u64 .ptr .global .align 1 $L_param0
; )
; {
;     .reg .b32 %r<2>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.volatile.global.b32 %r1, [%rd1];
;     st.volatile.global.b32 [%rd1], %r1;
;     ret;
; }
; .visible .entry no_clusters(
;     .param .u64 .ptr .global .align 1 $L_param0
; )
; {
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.acquire.gpu.global.b32 %r1, [%rd1];
;     fence.acq_rel.gpu;
;     st.release.gpu.global.b32 [%rd1], %r1;
;     atom.acq_rel.gpu.global.exch.b32 %r2, [%rd1], 1;
;     atom.acquire.gpu.global.cas.b32 %r3, [%rd1], 1, 2;
;     ret;
; }
; .visible .entry in_one_order(
;     .param .u64 .ptr .global .align 1 $L_param0
; )
; {
;     .reg .b32 %r<2>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [$L_param0];
;     fence.sc.sys;
;     ld.acquire.sys.global.b32 %r1, [%rd1];
;     fence.sc.sys;
;     st.release.sys.global.b32 [%rd1], %r1;
;     ret;
; }
; .visible .entry also_volatile(
;     .param .u64 .ptr .global .align 1 $L_param0,
;     .param .u64 .ptr .shared .align 1 $L_param1
; )
; {
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<3>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.param.b64 %rd2, [$L_param1];
;     ld.mmio.relaxed.sys.global.b32 %r1, [%rd1];
;     cvt.u32.u64 %r2, %rd2;
;     st.volatile.shared.b32 [%r2], %r1;
;     ld.volatile.shared.b32 %r3, [%r2];
;     st.mmio.relaxed.sys.global.b32 [%rd1], %r3;
;     ret;
; }
