; Each ordering of each kind of access, with fences alone and with PTX's memory model. The offset
; tells which is which: 4 is monotonic, 8 acquire, 12 release, 16 acq_rel and 20 seq_cst.
; flags: -mcpu=sm_60
; flags: -mcpu=sm_70

@words = internal addrspace(1) global [6 x i32] zeroinitializer

define ptx_kernel void @accesses() {
  %monotonic = getelementptr i32, ptr addrspace(1) @words, i64 1
  %acquire = getelementptr i32, ptr addrspace(1) @words, i64 2
  %release = getelementptr i32, ptr addrspace(1) @words, i64 3
  %acq_rel = getelementptr i32, ptr addrspace(1) @words, i64 4
  %seq_cst = getelementptr i32, ptr addrspace(1) @words, i64 5
  load atomic i32, ptr addrspace(1) %monotonic monotonic, align 4
  load atomic i32, ptr addrspace(1) %acquire acquire, align 4
  load atomic i32, ptr addrspace(1) %seq_cst seq_cst, align 4
  store atomic i32 1, ptr addrspace(1) %monotonic monotonic, align 4
  store atomic i32 1, ptr addrspace(1) %release release, align 4
  store atomic i32 1, ptr addrspace(1) %seq_cst seq_cst, align 4
  atomicrmw xchg ptr addrspace(1) %monotonic, i32 1 monotonic
  atomicrmw xchg ptr addrspace(1) %acquire, i32 1 acquire
  atomicrmw xchg ptr addrspace(1) %release, i32 1 release
  atomicrmw xchg ptr addrspace(1) %acq_rel, i32 1 acq_rel
  atomicrmw xchg ptr addrspace(1) %seq_cst, i32 1 seq_cst
  cmpxchg ptr addrspace(1) %monotonic, i32 1, i32 2 monotonic monotonic
  cmpxchg ptr addrspace(1) %acquire, i32 1, i32 2 acquire monotonic
  cmpxchg ptr addrspace(1) %release, i32 1, i32 2 release monotonic
  cmpxchg ptr addrspace(1) %acq_rel, i32 1, i32 2 acq_rel monotonic
  cmpxchg ptr addrspace(1) %seq_cst, i32 1, i32 2 seq_cst monotonic
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_60
; .version 5.0
; .target sm_60
; .address_size 64
; .global .align 4 .u8 words[24];
; .visible .entry accesses()
; {
;     .reg .b32 %r<14>;
;     ld.volatile.global.b32 %r1, [words+4];
;     ld.volatile.global.b32 %r2, [words+8];
;     membar.sys;
;     membar.sys;
;     ld.volatile.global.b32 %r3, [words+20];
;     membar.sys;
;     st.volatile.global.b32 [words+4], 1;
;     membar.sys;
;     st.volatile.global.b32 [words+12], 1;
;     membar.sys;
;     st.volatile.global.b32 [words+20], 1;
;     membar.sys;
;     atom.sys.global.exch.b32 %r4, [words+4], 1;
;     atom.sys.global.exch.b32 %r5, [words+8], 1;
;     membar.sys;
;     membar.sys;
;     atom.sys.global.exch.b32 %r6, [words+12], 1;
;     membar.sys;
;     atom.sys.global.exch.b32 %r7, [words+16], 1;
;     membar.sys;
;     membar.sys;
;     atom.sys.global.exch.b32 %r8, [words+20], 1;
;     membar.sys;
;     atom.sys.global.cas.b32 %r9, [words+4], 1, 2;
;     atom.sys.global.cas.b32 %r10, [words+8], 1, 2;
;     membar.sys;
;     membar.sys;
;     atom.sys.global.cas.b32 %r11, [words+12], 1, 2;
;     membar.sys;
;     atom.sys.global.cas.b32 %r12, [words+16], 1, 2;
;     membar.sys;
;     membar.sys;
;     atom.sys.global.cas.b32 %r13, [words+20], 1, 2;
;     membar.sys;
;     ret;
; }
;
; $ ptx-llc -mcpu=sm_70
; .version 6.0
; .target sm_70
; .address_size 64
; .global .align 4 .u8 words[24];
; .visible .entry accesses()
; {
;     .reg .b32 %r<14>;
;     ld.relaxed.sys.global.b32 %r1, [words+4];
;     ld.acquire.sys.global.b32 %r2, [words+8];
;     fence.sc.sys;
;     ld.acquire.sys.global.b32 %r3, [words+20];
;     st.relaxed.sys.global.b32 [words+4], 1;
;     st.release.sys.global.b32 [words+12], 1;
;     fence.sc.sys;
;     st.release.sys.global.b32 [words+20], 1;
;     atom.relaxed.sys.global.exch.b32 %r4, [words+4], 1;
;     atom.acquire.sys.global.exch.b32 %r5, [words+8], 1;
;     atom.release.sys.global.exch.b32 %r6, [words+12], 1;
;     atom.acq_rel.sys.global.exch.b32 %r7, [words+16], 1;
;     fence.sc.sys;
;     atom.acquire.sys.global.exch.b32 %r8, [words+20], 1;
;     atom.relaxed.sys.global.cas.b32 %r9, [words+4], 1, 2;
;     atom.acquire.sys.global.cas.b32 %r10, [words+8], 1, 2;
;     atom.release.sys.global.cas.b32 %r11, [words+12], 1, 2;
;     atom.acq_rel.sys.global.cas.b32 %r12, [words+16], 1, 2;
;     fence.sc.sys;
;     atom.acquire.sys.global.cas.b32 %r13, [words+20], 1, 2;
;     ret;
; }
