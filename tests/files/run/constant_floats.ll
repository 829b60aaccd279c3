; Arithmetic on float constants, which is folded only where flushing cannot matter.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_90 -O2

; run: third() == 1051372203
define i32 @third() {
  %r = fdiv float 1.0, 3.0
  %bits = bitcast float %r to i32
  ret i32 %bits
}

; run: mixed() == -7.5
define double @mixed() {
  %sum = fadd double 1.0, 0.5
  %difference = fsub double 2.0, 7.0
  %r = fmul double %sum, %difference
  ret double %r
}

; run: flushed() == 0
define i32 @flushed() "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = fmul float 0x3820000000000000, 0.125
  %bits = bitcast float %r to i32
  ret i32 %bits
}
