; A texture and a separate sampler need PTX 4.3 if they are in registers.
; flags: -mtriple=nvptx64-nvidia-nvcl -mcpu=sm_30 -mattr=+ptx42
; flags: -mtriple=nvptx64-nvidia-nvcl -mcpu=sm_30
define ptx_kernel void @named(i64 %texture, i64 %sampler, ptr addrspace(1) %out) {
  %texel = call { float, float, float, float } @llvm.nvvm.tex.1d.v4f32.s32(i64 %texture, i64 %sampler, i32 0)
  store { float, float, float, float } %texel, ptr addrspace(1) %out, align 16
  ret void
}

define float @in_registers(i64 %texture, i64 %sampler) {
  %texel = call { float, float, float, float } @llvm.nvvm.tex.1d.v4f32.s32(i64 %texture, i64 %sampler, i32 0)
  %red = extractvalue { float, float, float, float } %texel, 0
  ret float %red
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @named, !"rdoimage", i32 0}
!1 = !{ptr @named, !"sampler", i32 1}

; ---- expected ----
;
; $ ptx-llc -mtriple=nvptx64-nvidia-nvcl -mcpu=sm_30 -mattr=+ptx42
; separate_sampler.ll:11:3: error: `llvm.nvvm.tex.1d.v4f32.s32` needs hasIndirectSamplers, which sm_30 with PTX 4.2 does not meet
;   %texel = call { float, float, float, float } @llvm.nvvm.tex.1d.v4f32.s32(i64 %texture, i64 %sampler,
;   ^
; help: pass -mattr=+ptx43
; (exit status 1)
;
; $ ptx-llc -mtriple=nvptx64-nvidia-nvcl -mcpu=sm_30
; .version 4.3
; .target sm_30, texmode_independent
; .address_size 64
; .entry named(
;     .param .texref $L_param0,
;     .param .samplerref $L_param1,
;     .param .u64 .ptr .global .align 1 $L_param2
; )
; {
;     .reg .b32 %r<6>;
;     .reg .b64 %rd<2>;
;     ld.param.b64 %rd1, [$L_param2];
;     mov.b32 %r1, 0;
;     tex.1d.v4.f32.s32 {%r2, %r3, %r4, %r5}, [$L_param0, $L_param1, {%r1}];
;     st.global.v4.b32 [%rd1], {%r2, %r3, %r4, %r5};
;     ret;
; }
; .func (.param .b32 $L_result) in_registers(
;     .param .b64 $L_param0,
;     .param .b64 $L_param1
; )
; {
;     .reg .b32 %r<6>;
;     .reg .b64 %rd<3>;
;     ld.param.b64 %rd1, [$L_param0];
;     ld.param.b64 %rd2, [$L_param1];
;     mov.b32 %r1, 0;
;     tex.1d.v4.f32.s32 {%r2, %r3, %r4, %r5}, [%rd1, %rd2, {%r1}];
;     st.param.b32 [$L_result], %r2;
;     ret;
; }
