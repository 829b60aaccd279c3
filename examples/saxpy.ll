; y[i] = a * x[i] + y[i], one element for each thread.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @saxpy(i32 %n, float %a, ptr noalias readonly %x, ptr %y) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %size
  %i = add i32 %first, %thread
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %work, label %done

work:
  %x.at = getelementptr float, ptr %x, i32 %i
  %y.at = getelementptr float, ptr %y, i32 %i
  %x.i = load float, ptr %x.at
  %y.i = load float, ptr %y.at
  %sum = call float @llvm.fmuladd.f32(float %a, float %x.i, float %y.i)
  store float %sum, ptr %y.at
  br label %done

done:
  ret void
}

; The tests compile this file with these flags, and launch it.
; flags: -mcpu=sm_50
; flags: -mcpu=sm_90
; run: saxpy<<<2, 2>>>(3, 2, &float[1, 2, 3, 4], &float[10, 20, 30, 40] -> [12, 24, 36, 40])
