; Rules whose instructions the simulator lacks, or that stop the thread.
; flags: -mcpu=sm_100a

define ptx_kernel void @rules(ptr addrspace(1) %out, float %high, float %low, i32 %rank) {
  %packed = call i16 @llvm.nvvm.ff.to.e2m1x2.rn.satfinite(float %high, float %low)
  %pair = call <2 x half> @llvm.nvvm.e2m1x2.to.f16x2.rn.relu(i16 %packed)
  store volatile <2 x half> %pair, ptr addrspace(1) %out
  %clock = call i64 @llvm.ptx.read.clock64()
  %near = inttoptr i64 %clock to ptr addrspace(3)
  %far = call ptr addrspace(3) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) %near, i32 %rank)
  store volatile ptr addrspace(3) %far, ptr addrspace(1) %out
  call void @llvm.nvvm.fence.sc.cluster()
  call void @llvm.debugtrap()
  store i32 0, ptr addrspace(4) null
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_100a
; .version 8.6
; .target sm_100a
; .address_size 64
; .visible .entry rules(
;     .param .u64 .ptr .global .align 1 $L_param0,
;     .param .f32 $L_param1,
;     .param .f32 $L_param2,
;     .param .u32 $L_param3
; )
; {
;     .reg .b8 %rb<3>;
;     .reg .b16 %rs<2>;
;     .reg .b32 %r<5>;
;     .reg .b64 %rd<4>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.param.b32 %r1, [$L_param1];
;     ld.param.b32 %r2, [$L_param2];
;     ld.param.b32 %r3, [$L_param3];
;     cvt.rn.satfinite.e2m1x2.f32 %rb1, %r1, %r2;
;     cvt.u16.u8 %rs1, %rb1;
;     cvt.u8.u16 %rb2, %rs1;
;     cvt.rn.relu.f16x2.e2m1x2 %r4, %rb2;
;     st.volatile.global.b32 [%rd1], %r4;
;     mov.u64 %rd2, %clock64;
;     mapa.shared::cluster.u64 %rd3, %rd2, %r3;
;     st.volatile.global.b64 [%rd1], %rd3;
;     fence.sc.cluster;
;     brkpt;
;     trap;
;     ret;
; }
