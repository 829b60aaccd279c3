; Variants that need more than an instruction's own intrinsic: folded negations, promises of
; uniformity, registers of a byte and signed carry chains.
; flags: -mcpu=sm_100a
define ptx_kernel void @negated(ptr addrspace(1) %out, i32 %a) {
  %p = call i1 @ptx.testp.normal.f32(float 1.0)
  %not = xor i1 %p, true
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %not)
  %count = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %not)
  %less = call i32 @ptx.set.and.s32.s32(i32 2, i32 %votes, i32 %count, i1 %not)
  %sum = call { i32, i32 } @ptx.mad.hi.cc.s32(i32 %less, i32 %a, i32 1)
  store { i32, i32 } %sum, ptr addrspace(1) %out, align 8
  ret void
}

define ptx_kernel void @uniform(i32 %a) {
  %p = icmp eq i32 %a, 9
  %same = call i1 @ptx.uni.i1(i1 %p)
  br i1 %same, label %exit, label %choose
choose:
  %index = call i32 @ptx.uni.i32(i32 %a)
  switch i32 %index, label %exit [ i32 1, label %odd  i32 2, label %even  i32 3, label %odd  i32 4, label %even ]
odd:
  call void @ptx.pmevent(i32 1)
  br label %exit
even:
  call void @ptx.ret.uni()
  br label %exit
exit:
  ret void
}

define ptx_kernel void @uniform_from_zero(i32 %a, i1 %p) {
  %same = call i1 @ptx.uni.i1(i1 %p)
  %not = xor i1 %same, true
  br i1 %not, label %exit, label %choose
choose:
  %index = call i32 @ptx.uni.i32(i32 %a)
  switch i32 %index, label %exit [ i32 0, label %even  i32 2, label %even  i32 4, label %even  i32 6, label %even ]
even:
  call void @ptx.pmevent(i32 0)
  br label %exit
exit:
  ret void
}

define ptx_kernel void @bytes(ptr addrspace(1) %p) {
  %sum = call <4 x i8> @ptx.multimem.ld_reduce.add.v4.e4m3(ptr addrspace(1) %p, i32 0, i32 0)
  %last = extractelement <4 x i8> %sum, i32 3
  store i8 %last, ptr addrspace(1) %p
  call void @ptx.st.async.release.i8(ptr addrspace(1) %p, i8 %last, i32 2)
  call void @ptx.multimem.st.v4.e4m3(ptr addrspace(1) %p, <4 x i8> <i8 1, i8 2, i8 poison, i8 4>, i32 0, i32 0)
  ret void
}

declare i1 @ptx.testp.normal.f32(float)
declare i32 @ptx.set.and.s32.s32(i32, i32, i32, i1)
declare { i32, i32 } @ptx.mad.hi.cc.s32(i32, i32, i32)
declare i1 @ptx.uni.i1(i1)
declare i32 @ptx.uni.i32(i32)
declare void @ptx.pmevent(i32)
declare void @ptx.ret.uni()
declare <4 x i8> @ptx.multimem.ld_reduce.add.v4.e4m3(ptr addrspace(1), i32, i32)
declare void @ptx.multimem.st.v4.e4m3(ptr addrspace(1), <4 x i8>, i32, i32)
declare void @ptx.st.async.release.i8(ptr addrspace(1), i8, i32)

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_100a
; .version 8.7
; .target sm_100a
; .address_size 64
; .visible .entry negated(
;     .param .u64 .ptr .global .align 1 $L_param0,
;     .param .u32 $L_param1
; )
; {
;     .reg .pred %p<2>;
;     .reg .b32 %r<7>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.param.b32 %r1, [$L_param1];
;     testp.normal.f32 %p1, 0f3F800000;
;     vote.sync.ballot.b32 %r2, !%p1, -1;
;     bar.red.popc.u32 %r3, 0, !%p1;
;     set.lt.and.s32.s32 %r4, %r2, %r3, !%p1;
;     mad.hi.cc.s32 %r5, %r4, %r1, 1;
;     addc.u32 %r6, 0, 0;
;     st.global.v2.b32 [%rd1], {%r5, %r6};
;     ret;
; }
; .visible .entry uniform(
;     .param .u32 $L_param0
; )
; {
;     .reg .pred %p<4>;
;     .reg .b32 %r<4>;
;     ld.param.b32 %r1, [$L_param0];
;     setp.eq.b32 %p1, %r1, 9;
;     mov.pred %p2, %p1;
;     @%p2 ret.uni;
;     mov.b32 %r2, %r1;
;     add.s32 %r3, %r2, -1;
;     setp.gt.u32 %p3, %r3, 3;
;     @%p3 ret.uni;
;     $L_table1: .branchtargets $L_3, $L_4, $L_3, $L_4;
;     brx.idx.uni %r3, $L_table1;
; $L_3:
;     pmevent 1;
;     ret.uni;
; $L_4:
;     ret.uni;
;     ret.uni;
; }
; .visible .entry uniform_from_zero(
;     .param .u32 $L_param0,
;     .param .u8 $L_param1
; )
; {
;     .reg .pred %p<4>;
;     .reg .b16 %rs<3>;
;     .reg .b32 %r<3>;
;     ld.param.b32 %r1, [$L_param0];
;     ld.param.b8 %rs1, [$L_param1];
;     and.b16 %rs2, %rs1, 1;
;     setp.ne.b16 %p1, %rs2, 0;
;     mov.pred %p2, %p1;
;     @!%p2 ret.uni;
;     mov.b32 %r2, %r1;
;     setp.gt.u32 %p3, %r2, 6;
;     @%p3 ret.uni;
;     $L_table2: .branchtargets $L_3, $L_1, $L_3, $L_1, $L_3, $L_1, $L_3;
;     brx.idx.uni %r2, $L_table2;
; $L_3:
;     pmevent 0;
; $L_1:
;     ret.uni;
; }
; .visible .entry bytes(
;     .param .u64 .ptr .global .align 1 $L_param0
; )
; {
;     .reg .b8 %rb<9>;
;     .reg .b16 %rs<6>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [$L_param0];
;     multimem.ld_reduce.global.add.v4.e4m3 {%rb1, %rb2, %rb3, %rb4}, [%rd1];
;     cvt.u16.u8 %rs1, %rb4;
;     st.global.b8 [%rd1], %rs1;
;     st.async.release.gpu.global.b8 [%rd1], %rb4;
;     mov.b16 %rs2, 1;
;     cvt.u8.u16 %rb5, %rs2;
;     mov.b16 %rs3, 2;
;     cvt.u8.u16 %rb6, %rs3;
;     mov.b16 %rs4, 0;
;     cvt.u8.u16 %rb7, %rs4;
;     mov.b16 %rs5, 4;
;     cvt.u8.u16 %rb8, %rs5;
;     multimem.st.global.v4.e4m3 [%rd1], {%rb5, %rb6, %rb7, %rb8};
;     ret;
; }
