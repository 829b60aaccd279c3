; A block that never returns must not seem to fall through to the barrier.
; flags: -mcpu=sm_60
declare void @abandon() noreturn

define ptx_kernel void @k(i1 %bad) {
  br i1 %bad, label %fail, label %meet
fail:
  call void @abandon()
  unreachable
meet:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_60
; .version 5.0
; .target sm_60
; .address_size 64
; .extern .func abandon();
; .visible .entry k(
;     .param .u8 $L_param0
; )
; {
;     .reg .pred %p<2>;
;     .reg .b16 %rs<3>;
;     ld.param.b8 %rs1, [$L_param0];
;     and.b16 %rs2, %rs1, 1;
;     setp.ne.b16 %p1, %rs2, 0;
;     @!%p1 bra $L_2;
;     {
;     call.uni abandon, ();
;     }
;     trap;
;     exit;
; $L_2:
;     bar.sync 0;
;     ret;
; }
