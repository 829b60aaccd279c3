; Without a version, the lowest that has the instruction. A version that is given is never raised.
; flags: -mcpu=sm_30 -mattr=+ptx62
; flags: -mcpu=sm_30
; flags: -mcpu=sm_30 -mattr=+ptx61
; flags: -mcpu=sm_20
define i32 @lanes() {
  %mask = call i32 @llvm.nvvm.activemask()
  ret i32 %mask
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_30 -mattr=+ptx62
; .version 6.2
; .target sm_30
; .address_size 64
; .visible .func (.param .b32 $L_result) lanes()
; {
;     .reg .b32 %r<2>;
;     activemask.b32 %r1;
;     st.param.b32 [$L_result], %r1;
;     ret;
; }
;
; $ ptx-llc -mcpu=sm_30
; .version 6.2
; .target sm_30
; .address_size 64
; .visible .func (.param .b32 $L_result) lanes()
; {
;     .reg .b32 %r<2>;
;     activemask.b32 %r1;
;     st.param.b32 [$L_result], %r1;
;     ret;
; }
;
; $ ptx-llc -mcpu=sm_30 -mattr=+ptx61
; activemask.ll:7:3: error: `llvm.nvvm.activemask` needs hasPTX62, which sm_30 with PTX 6.1 does not meet
;   %mask = call i32 @llvm.nvvm.activemask()
;   ^
; help: pass -mattr=+ptx62
; (exit status 1)
;
; $ ptx-llc -mcpu=sm_20
; activemask.ll:7:3: error: `llvm.nvvm.activemask` needs hasPTX62 and hasSM30, which sm_20 with PTX 3.2 does not meet
;   %mask = call i32 @llvm.nvvm.activemask()
;   ^
; help: pass -mcpu=sm_30 -mattr=+ptx62
; (exit status 1)
