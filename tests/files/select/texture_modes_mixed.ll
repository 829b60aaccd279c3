; One module cannot have both kinds of texture, and one for OpenCL has separate samplers.
; flags: -mcpu=sm_50
; flags: -mcpu=sm_50 -mtriple=nvptx64-nvidia-nvcl
define float @unified(i64 %texture) {
  %texel = call { float, float, float, float } @llvm.nvvm.tex.unified.1d.v4f32.s32(i64 %texture, i32 0)
  %red = extractvalue { float, float, float, float } %texel, 0
  ret float %red
}

define float @separate(i64 %texture, i64 %sampler) {
  %texel = call { float, float, float, float } @llvm.nvvm.tld4.r.2d.v4f32.f32(i64 %texture, i64 %sampler, float 0.0, float 0.0)
  %red = extractvalue { float, float, float, float } %texel, 0
  ret float %red
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_50
; texture_modes_mixed.ll:5:3: error: `llvm.nvvm.tex.unified.1d.v4f32.s32` takes no sampler, but this module's textures need one
;   %texel = call { float, float, float, float } @llvm.nvvm.tex.unified.1d.v4f32.s32(i64 %texture, i32 0
;   ^
; help: PTX has one texture mode for a whole module, and samplers are separate if it is for OpenCL, declares a sampler or uses one anywhere
; (exit status 1)
;
; $ ptx-llc -mcpu=sm_50 -mtriple=nvptx64-nvidia-nvcl
; texture_modes_mixed.ll:5:3: error: `llvm.nvvm.tex.unified.1d.v4f32.s32` takes no sampler, but this module's textures need one
;   %texel = call { float, float, float, float } @llvm.nvvm.tex.unified.1d.v4f32.s32(i64 %texture, i32 0
;   ^
; help: PTX has one texture mode for a whole module, and samplers are separate if it is for OpenCL, declares a sampler or uses one anywhere
; (exit status 1)
