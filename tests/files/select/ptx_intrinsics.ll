; The constants of `ptx.` intrinsics become the modifiers and selectors that the docs give for them.
; flags: -mcpu=sm_100a -mattr=+ptx88
define ptx_kernel void @arithmetic(ptr addrspace(1) %out, i32 %a, i32 %b, half %h) {
  %lop = call i32 @ptx.lop3.b32(i32 %a, i32 %b, i32 7, i32 232)
  %merged = call i32 @ptx.vadd.s32.u32.s32.sat.merge(i32 %lop, i32 1, i32 %b, i32 0, i32 %a, i32 6)
  %negated = call i32 @ptx.vmad.s32.s32.u32.shr7(i32 %merged, i32 5, i32 %b, i32 4, i32 %a, i32 1)
  %bytes = call i32 @ptx.vabsdiff4.u32.u32.u32.add(i32 %negated, i32 u0x3210, i32 %b, i32 u0x4567, i32 0, i32 11)
  %halves = call i32 @ptx.vset2.s32.s32(i32 5, i32 %bytes, i32 u0x01, i32 %b, i32 u0x32, i32 %a, i32 2)
  %packed = call i32 @ptx.cvt.pack.sat.u8.s32(i32 %halves, i32 %b, i32 0)
  %float = call float @ptx.cvt.f32.s32(i32 %packed, i32 3, i1 false, i1 true)
  %mixed = call float @ptx.add.rz.f32.f16(half %h, float %float)
  %less = call i32 @ptx.set.u32.f32(i32 8, float %mixed, float 1.0)
  store i32 %less, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @memory(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %policy = call i64 @ptx.createpolicy.fractional(i32 4, i32 0, float 0.5)
  %next = getelementptr i8, ptr addrspace(1) %p, i64 16
  %v = call <4 x float> @ptx.ld.nc.v4f32.p1(ptr addrspace(1) %next, i32 12, i32 0, i32 2, i64 %policy, i1 true)
  call void @ptx.st.p1.v4f32(ptr addrspace(1) %q, <4 x float> %v, i32 0, i32 0, i32 3, i32 0, i64 %policy, i1 false)
  call void @ptx.red.add.v4.f32(ptr addrspace(1) %p, <4 x float> %v, i32 4, i32 2, i64 %policy, i1 true)
  %unused = call i32 @ptx.ld.i32.p1(ptr addrspace(1) %p, i32 3, i32 3, i32 0, i32 0, i32 0, i64 %policy, i1 false)
  %sum = call <2 x half> @ptx.multimem.ld_reduce.add.acc.f32.f16x2(ptr addrspace(1) %p, i32 2, i32 3)
  call void @ptx.multimem.st.f16x2(ptr addrspace(1) %q, <2 x half> %sum, i32 0, i32 0)
  ret void
}

declare i32 @ptx.lop3.b32(i32, i32, i32, i32)
declare i32 @ptx.vadd.s32.u32.s32.sat.merge(i32, i32, i32, i32, i32, i32)
declare i32 @ptx.vmad.s32.s32.u32.shr7(i32, i32, i32, i32, i32, i32)
declare i32 @ptx.vabsdiff4.u32.u32.u32.add(i32, i32, i32, i32, i32, i32)
declare i32 @ptx.vset2.s32.s32(i32, i32, i32, i32, i32, i32, i32)
declare i32 @ptx.cvt.pack.sat.u8.s32(i32, i32, i32)
declare float @ptx.cvt.f32.s32(i32, i32, i1, i1)
declare float @ptx.add.rz.f32.f16(half, float)
declare i32 @ptx.set.u32.f32(i32, float, float)
declare i64 @ptx.createpolicy.fractional(i32, i32, float)
declare <4 x float> @ptx.ld.nc.v4f32.p1(ptr addrspace(1), i32, i32, i32, i64, i1)
declare i32 @ptx.ld.i32.p1(ptr addrspace(1), i32, i32, i32, i32, i32, i64, i1)
declare void @ptx.st.p1.v4f32(ptr addrspace(1), <4 x float>, i32, i32, i32, i32, i64, i1)
declare void @ptx.red.add.v4.f32(ptr addrspace(1), <4 x float>, i32, i32, i64, i1)
declare <2 x half> @ptx.multimem.ld_reduce.add.acc.f32.f16x2(ptr addrspace(1), i32, i32)
declare void @ptx.multimem.st.f16x2(ptr addrspace(1), <2 x half>, i32, i32)

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_100a -mattr=+ptx88
; .version 8.8
; .target sm_100a
; .address_size 64
; .visible .entry arithmetic(
;     .param .u64 .ptr .global .align 1 $L_param0,
;     .param .u32 $L_param1,
;     .param .u32 $L_param2,
;     .param .align 2 .b8 $L_param3[2]
; )
; {
;     .reg .b16 %rs<2>;
;     .reg .b32 %r<14>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.param.b32 %r1, [$L_param1];
;     ld.param.b32 %r2, [$L_param2];
;     ld.param.b16 %rs1, [$L_param3];
;     mov.b32 %r3, 7;
;     lop3.b32 %r4, %r1, %r2, %r3, 232;
;     vadd.s32.u32.s32.sat %r5.h1, %r4.b0, %r2, %r1;
;     vmad.s32.s32.u32.shr7 %r6, -%r5.h0, %r2.b3, %r1;
;     mov.b32 %r7, 0;
;     vabsdiff4.u32.u32.u32.add %r8.b310, %r6.b3210, %r2.b4567, %r7;
;     vset2.s32.s32.ge %r9.h1, %r8.h01, %r2.h32, %r1;
;     cvt.pack.sat.u8.s32.b32 %r10, %r9, %r2, 0;
;     cvt.rm.sat.f32.s32 %r11, %r10;
;     add.rz.f32.f16 %r12, %rs1, %r11;
;     set.ltu.u32.f32 %r13, %r12, 0f3F800000;
;     st.global.b32 [%rd1], %r13;
;     ret;
; }
; .visible .entry memory(
;     .param .u64 .ptr .global .align 1 $L_param0,
;     .param .u64 .ptr .global .align 1 $L_param1
; )
; {
;     .reg .b32 %r<8>;
;     .reg .b64 %rd<4>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.param.b64 %rd2, [$L_param1];
;     mov.b32 %r1, 0f3F000000;
;     createpolicy.fractional.L2::evict_last.b64 %rd3, %r1;
;     ld.global.nc.L1::no_allocate.L2::cache_hint.L2::128B.v4.b32 {%r2, %r3, %r4, %r5}, [%rd1+16], %rd3;
;     st.global.cs.v4.b32 [%rd2], {%r2, %r3, %r4, %r5};
;     red.release.gpu.global.L2::cache_hint.add.v4.f32 [%rd1], {%r2, %r3, %r4, %r5}, %rd3;
;     ld.acquire.sys.global.b32 %r6, [%rd1];
;     multimem.ld_reduce.relaxed.sys.global.add.acc::f32.f16x2 %r7, [%rd1];
;     multimem.st.global.f16x2 [%rd2], %r7;
;     ret;
; }
