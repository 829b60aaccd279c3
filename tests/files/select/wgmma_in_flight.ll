; A product is still in flight where paths join: after a loop that may be skipped, and after a
; product that is optional. Any move of the accumulator there would make `ptxas` wait for it.
; flags: -mcpu=sm_90a
define ptx_kernel void @in_flight(ptr addrspace(1) %out, i64 %a, i64 %b, i32 %n) {
entry:
  %start = load <4 x float>, ptr addrspace(1) %out
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi <4 x float> [ %start, %entry ], [ %joined, %latch ]
  %ready = call <4 x float> @ptx.wgmma.fence.v4f32(<4 x float> %sum)
  %first = call <4 x float> @ptx.wgmma.mma_async.m64n8k16.f32.f16(<4 x float> %ready, i64 %a, i64 %b, i1 true, i32 1, i32 1, i32 0, i32 0)
  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()
  %is_short = icmp eq i32 %i, 7
  br i1 %is_short, label %latch, label %further
further:
  %again = call <4 x float> @ptx.wgmma.fence.v4f32(<4 x float> %first)
  %second = call <4 x float> @ptx.wgmma.mma_async.m64n8k16.f32.f16(<4 x float> %again, i64 %b, i64 %a, i1 true, i32 1, i32 1, i32 0, i32 0)
  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()
  br label %latch
latch:
  %joined = phi <4 x float> [ %first, %loop ], [ %second, %further ]
  call void @llvm.nvvm.wgmma.wait_group.sync.aligned(i64 1)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %last = phi <4 x float> [ %start, %entry ], [ %joined, %latch ]
  %done = call <4 x float> @ptx.wgmma.wait_group.v4f32(<4 x float> %last, i32 0)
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
; .visible .entry in_flight(
;     .param .u64 .ptr .global .align 1 $L_param0,
;     .param .u64 $L_param1,
;     .param .u64 $L_param2,
;     .param .u32 $L_param3
; )
; {
;     .reg .pred %p<6>;
;     .reg .b32 %r<7>;
;     .reg .b64 %rd<4>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.param.b64 %rd2, [$L_param1];
;     ld.param.b64 %rd3, [$L_param2];
;     ld.param.b32 %r1, [$L_param3];
;     ld.global.v4.b32 {%r2, %r3, %r4, %r5}, [%rd1];
;     setp.gt.s32 %p1, %r1, 0;
;     mov.b32 %r6, 0;
;     @!%p1 bra.uni $L_2;
; $L_1:
;     wgmma.fence.sync.aligned;
;     mov.pred %p2, 1;
;     wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%r2, %r3, %r4, %r5}, %rd2, %rd3, %p2, 1, 1, 0, 0;
;     wgmma.commit_group.sync.aligned;
;     setp.eq.b32 %p3, %r6, 7;
;     @%p3 bra $L_3;
;     wgmma.fence.sync.aligned;
;     mov.pred %p4, 1;
;     wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%r2, %r3, %r4, %r5}, %rd3, %rd2, %p4, 1, 1, 0, 0;
;     wgmma.commit_group.sync.aligned;
; $L_3:
;     wgmma.wait_group.sync.aligned 1;
;     add.s32 %r6, %r6, 1;
;     setp.lt.s32 %p5, %r6, %r1;
;     @%p5 bra $L_1;
; $L_2:
;     wgmma.wait_group.sync.aligned 0;
;     st.global.v4.b32 [%rd1], {%r2, %r3, %r4, %r5};
;     ret;
; }
