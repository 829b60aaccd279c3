; flags: -mcpu=sm_80

define ptx_kernel void @bounded_store(ptr %out, i32 %n, float %x) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %store, label %done
store:
  %p = getelementptr float, ptr %out, i32 %i
  store float %x, ptr %p
  br label %done
done:
  ret void
}

; A whole block takes this branch or not, and returns early.
define ptx_kernel void @uniform(ptr %out, i32 %n) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %inside = icmp ult i32 %block, %n
  br i1 %inside, label %work, label %done
work:
  %is_first = icmp eq i32 %block, 0
  br i1 %is_first, label %wait, label %store
wait:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %store
store:
  store i32 1, ptr %out
  br label %done
done:
  ret void
}

; Launch bounds decide the test, and make the size a constant.
define ptx_kernel void @launch_bounds(ptr %out) "nvvm.reqntid"="64" {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %inside = icmp slt i32 %x, %size
  br i1 %inside, label %store, label %done
store:
  %row = sdiv i32 %x, 8
  %sum = add i32 %row, %y
  store i32 %sum, ptr %out
  br label %done
done:
  ret void
}

define ptx_kernel void @unused_result(ptr %count) {
  atomicrmw add ptr %count, i32 1 syncscope("device") monotonic
  ret void
}

; The fence could not acquire from a `red`.
define ptx_kernel void @unused_result_before_a_fence(ptr %count) {
  atomicrmw add ptr %count, i32 1 syncscope("device") monotonic
  fence syncscope("device") acquire
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .entry bounded_store(
;     .param .u64 .ptr .align 1 $L_param0,
;     .param .u32 $L_param1,
;     .param .f32 $L_param2
; )
; {
;     .reg .pred %p<2>;
;     .reg .b32 %r<4>;
;     .reg .b64 %rd<5>;
;     ld.param.b64 %rd1, [$L_param0];
;     cvta.to.global.u64 %rd2, %rd1;
;     ld.param.b32 %r1, [$L_param1];
;     ld.param.b32 %r2, [$L_param2];
;     mov.u32 %r3, %tid.x;
;     setp.lt.s32 %p1, %r3, %r1;
;     mul.wide.s32 %rd3, %r3, 4;
;     add.s64 %rd4, %rd2, %rd3;
;     @%p1 st.global.b32 [%rd4], %r2;
;     ret;
; }
; .visible .entry uniform(
;     .param .u64 .ptr .align 1 $L_param0,
;     .param .u32 $L_param1
; )
; {
;     .reg .pred %p<3>;
;     .reg .b32 %r<3>;
;     .reg .b64 %rd<3>;
;     ld.param.b64 %rd1, [$L_param0];
;     cvta.to.global.u64 %rd2, %rd1;
;     ld.param.b32 %r1, [$L_param1];
;     mov.u32 %r2, %ctaid.x;
;     setp.lt.u32 %p1, %r2, %r1;
;     @!%p1 ret.uni;
;     setp.eq.b32 %p2, %r2, 0;
;     @!%p2 bra.uni $L_4;
;     bar.sync 0;
; $L_4:
;     st.global.b32 [%rd2], 1;
;     ret.uni;
; }
; .visible .entry launch_bounds(
;     .param .u64 .ptr .align 1 $L_param0
; )
; .reqntid 64
; {
;     .reg .b32 %r<3>;
;     .reg .b64 %rd<3>;
;     ld.param.b64 %rd1, [$L_param0];
;     cvta.to.global.u64 %rd2, %rd1;
;     mov.u32 %r1, %tid.x;
;     shr.u32 %r2, %r1, 3;
;     st.global.b32 [%rd2], %r2;
;     ret;
; }
; .visible .entry unused_result(
;     .param .u64 .ptr .align 1 $L_param0
; )
; {
;     .reg .b64 %rd<3>;
;     ld.param.b64 %rd1, [$L_param0];
;     cvta.to.global.u64 %rd2, %rd1;
;     red.relaxed.gpu.global.add.u32 [%rd2], 1;
;     ret;
; }
; .visible .entry unused_result_before_a_fence(
;     .param .u64 .ptr .align 1 $L_param0
; )
; {
;     .reg .b32 %r<2>;
;     .reg .b64 %rd<3>;
;     ld.param.b64 %rd1, [$L_param0];
;     cvta.to.global.u64 %rd2, %rd1;
;     atom.relaxed.gpu.global.add.u32 %r1, [%rd2], 1;
;     fence.acq_rel.gpu;
;     ret;
; }
