; flags: -mcpu=sm_60
; flags: -mcpu=sm_80
; flags: -mcpu=sm_80 --relaxed-atomicrmw
define ptx_kernel void @k(ptr %flag, ptr %count) {
  %seen = load atomic i32, ptr %flag acquire, align 4
  %old = atomicrmw add ptr %count, i32 %seen seq_cst
  store atomic i32 %old, ptr %flag syncscope("block") release, align 4
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_60
; .version 5.0
; .target sm_60
; .address_size 64
; .visible .entry k(
;     .param .u64 .ptr .align 1 $L_param0,
;     .param .u64 .ptr .align 1 $L_param1
; )
; {
;     .reg .b32 %r<3>;
;     .reg .b64 %rd<5>;
;     ld.param.b64 %rd1, [$L_param0];
;     cvta.to.global.u64 %rd2, %rd1;
;     ld.param.b64 %rd3, [$L_param1];
;     cvta.to.global.u64 %rd4, %rd3;
;     ld.volatile.global.b32 %r1, [%rd2];
;     membar.sys;
;     membar.sys;
;     atom.sys.global.add.u32 %r2, [%rd4], %r1;
;     membar.sys;
;     membar.cta;
;     st.volatile.global.b32 [%rd2], %r2;
;     ret;
; }
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .entry k(
;     .param .u64 .ptr .align 1 $L_param0,
;     .param .u64 .ptr .align 1 $L_param1
; )
; {
;     .reg .b32 %r<3>;
;     .reg .b64 %rd<5>;
;     ld.param.b64 %rd1, [$L_param0];
;     cvta.to.global.u64 %rd2, %rd1;
;     ld.param.b64 %rd3, [$L_param1];
;     cvta.to.global.u64 %rd4, %rd3;
;     ld.acquire.sys.global.b32 %r1, [%rd2];
;     fence.sc.sys;
;     atom.acquire.sys.global.add.u32 %r2, [%rd4], %r1;
;     st.release.cta.global.b32 [%rd2], %r2;
;     ret;
; }
;
; $ ptx-llc -mcpu=sm_80 --relaxed-atomicrmw
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .entry k(
;     .param .u64 .ptr .align 1 $L_param0,
;     .param .u64 .ptr .align 1 $L_param1
; )
; {
;     .reg .b32 %r<3>;
;     .reg .b64 %rd<5>;
;     ld.param.b64 %rd1, [$L_param0];
;     cvta.to.global.u64 %rd2, %rd1;
;     ld.param.b64 %rd3, [$L_param1];
;     cvta.to.global.u64 %rd4, %rd3;
;     ld.acquire.sys.global.b32 %r1, [%rd2];
;     atom.relaxed.gpu.global.add.u32 %r2, [%rd4], %r1;
;     st.release.cta.global.b32 [%rd2], %r2;
;     ret;
; }
