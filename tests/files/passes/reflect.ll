; The branch for newer processors holds an instruction that sm_60 lacks.
; flags: -mcpu=sm_60 -O0
; flags: -mcpu=sm_80 -O0 -print-after=prune
@arch = private constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)

define void @pause() {
  %sm = call i32 @__nvvm_reflect(ptr @arch)
  %new = icmp sge i32 %sm, 700
  br i1 %new, label %sleep, label %done
sleep:
  call void @llvm.nvvm.nanosleep(i32 10)
  br label %done
done:
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_60 -O0
; .version 5.0
; .target sm_60
; .address_size 64
; .global .align 1 .u8 arch[12] = {95, 95, 67, 85, 68, 65, 95, 65, 82, 67, 72};
; .visible .func pause()
; {
;     ret;
; }
;
; $ ptx-llc -mcpu=sm_80 -O0 -print-after=prune
; // after prune
; pause {
; b0:
;     v0: i64 = to_generic<global>(@arch)
;     jump b1
; b1:
;     llvm.nvvm.nanosleep(10)
;     jump b2
; b2:
;     return
; }
