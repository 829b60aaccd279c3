; `.alias` cannot name a kernel, so its body is printed under both names.
; flags: -mcpu=sm_80
@other = alias void (), ptr @function
@launch = alias void (), ptr @kernel

define void @function() {
  ret void
}

define ptx_kernel void @kernel() "nvvm.maxntid"="64,2" "nvvm.minctasm"="2" {
  call void @other()
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .func other();
; .visible .func function();
; .visible .entry launch()
; .maxntid 64, 2
; .minnctapersm 2
; {
;     {
;     call.uni function, ();
;     }
;     ret;
; }
; .visible .func function()
; {
;     ret;
; }
; .visible .entry kernel()
; .maxntid 64, 2
; .minnctapersm 2
; {
;     {
;     call.uni function, ();
;     }
;     ret;
; }
; .alias other, function;
