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
; variants.ll:7:3: error: internal error after the pass `select`: the operands do not fit
;   %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %not)
;   ^
; (exit status 1)
