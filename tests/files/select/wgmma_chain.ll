; An accumulator keeps its registers from the fence to the wait, and around the loop.
; flags: -mcpu=sm_90a
; flags: -mcpu=sm_90
define ptx_kernel void @chain(ptr addrspace(1) %out, i64 %a, i64 %b, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <4 x float> [ zeroinitializer, %entry ], [ %done, %loop ]
  %ready = call <4 x float> @ptx.wgmma.fence.v4f32(<4 x float> %sum)
  %first = call <4 x float> @ptx.wgmma.mma_async.m64n8k16.f32.f16(<4 x float> %ready, i64 %a, i64 %b, i1 true, i32 1, i32 1, i32 0, i32 0)
  %second = call <4 x float> @ptx.wgmma.mma_async.m64n8k16.f32.f16(<4 x float> %first, i64 %b, i64 %a, i1 true, i32 -1, i32 1, i32 0, i32 1)
  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()
  %done = call <4 x float> @ptx.wgmma.wait_group.v4f32(<4 x float> %second, i32 0)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store <4 x float> %done, ptr addrspace(1) %out
  ret void
}

declare <4 x float> @ptx.wgmma.fence.v4f32(<4 x float>)
declare <4 x float> @ptx.wgmma.mma_async.m64n8k16.f32.f16(<4 x float>, i64, i64, i1, i32, i32, i32, i32)
declare <4 x float> @ptx.wgmma.wait_group.v4f32(<4 x float>, i32)

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_90a
; .version 8.0
; .target sm_90a
; .address_size 64
; .visible .entry chain(
;     .param .u64 .ptr .global .align 1 $L_param0,
;     .param .u64 $L_param1,
;     .param .u64 $L_param2,
;     .param .u32 $L_param3
; )
; {
;     .reg .pred %p<4>;
;     .reg .b32 %r<7>;
;     .reg .b64 %rd<4>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.param.b64 %rd2, [$L_param1];
;     ld.param.b64 %rd3, [$L_param2];
;     ld.param.b32 %r1, [$L_param3];
;     mov.b32 %r2, 0;
;     mov.b32 %r3, 0f00000000;
;     mov.b32 %r4, 0f00000000;
;     mov.b32 %r5, 0f00000000;
;     mov.b32 %r6, 0f00000000;
; $L_1:
;     wgmma.fence.sync.aligned;
;     mov.pred %p1, 1;
;     wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%r3, %r4, %r5, %r6}, %rd2, %rd3, %p1, 1, 1, 0, 0;
;     mov.pred %p2, 1;
;     wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%r3, %r4, %r5, %r6}, %rd3, %rd2, %p2, -1, 1, 0, 1;
;     wgmma.commit_group.sync.aligned;
;     wgmma.wait_group.sync.aligned 0;
;     add.s32 %r2, %r2, 1;
;     setp.lt.s32 %p3, %r2, %r1;
;     @%p3 bra $L_1;
;     st.global.v4.b32 [%rd1], {%r3, %r4, %r5, %r6};
;     ret;
; }
;
; $ ptx-llc -mcpu=sm_90
; wgmma_chain.ll:10:3: error: `ptx.wgmma.fence` needs hasPTX80 and hasSM90a, which sm_90 with PTX 7.8 does not meet
;   %ready = call <4 x float> @ptx.wgmma.fence.v4f32(<4 x float> %sum)
;   ^
; help: pass -mcpu=sm_90a -mattr=+ptx80
; (exit status 1)
