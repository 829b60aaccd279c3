; Constant flags choose the modifiers, and leave out the operands that go with them. The second
; call has the signature of older releases of LLVM.
; flags: -mcpu=sm_100a
; flags: -mcpu=sm_90
define void @copy(ptr addrspace(7) %to, ptr addrspace(3) %barrier, ptr %map, i32 %x, i16 %blocks, i64 %policy) {
  call void @llvm.nvvm.cp.async.bulk.tensor.g2s.tile.1d(ptr addrspace(7) %to, ptr addrspace(3) %barrier, ptr %map, i32 %x, i16 %blocks, i64 0, i1 true, i1 false, i32 2)
  call void @llvm.nvvm.cp.async.bulk.tensor.g2s.tile.2d(ptr addrspace(7) %to, ptr addrspace(3) %barrier, ptr %map, i32 %x, i32 %x, i16 0, i64 %policy, i1 false, i1 true)
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_100a
; .version 8.6
; .target sm_100a
; .address_size 64
; .visible .func copy(
;     .param .b64 $L_param0,
;     .param .b64 $L_param1,
;     .param .b64 $L_param2,
;     .param .b32 $L_param3,
;     .param .b32 $L_param4,
;     .param .b64 $L_param5
; )
; {
;     .reg .b16 %rs<3>;
;     .reg .b32 %r<2>;
;     .reg .b64 %rd<6>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.param.b64 %rd2, [$L_param1];
;     ld.param.b64 %rd3, [$L_param2];
;     ld.param.b32 %r1, [$L_param3];
;     ld.param.b16 %rs1, [$L_param4];
;     ld.param.b64 %rd4, [$L_param5];
;     mov.b64 %rd5, 0;
;     cp.async.bulk.tensor.1d.shared::cluster.global.tile.mbarrier::complete_tx::bytes.multicast::cluster.cta_group::2 [%rd1], [%rd3, {%r1}], [%rd2], %rs1;
;     mov.b16 %rs2, 0;
;     cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes.L2::cache_hint [%rd1], [%rd3, {%r1, %r1}], [%rd2], %rd4;
;     ret;
; }
;
; $ ptx-llc -mcpu=sm_90
; tensor_copy.ll:6:3: error: `llvm.nvvm.cp.async.bulk.tensor.g2s.tile.1d` needs hasTensorMemory and hasBulkCopy, which sm_90 with PTX 7.8 does not meet
;   call void @llvm.nvvm.cp.async.bulk.tensor.g2s.tile.1d(ptr addrspace(7) %to, ptr addrspace(3) %barrie
;   ^
; help: pass -mcpu=sm_100f -mattr=+ptx88
; (exit status 1)
