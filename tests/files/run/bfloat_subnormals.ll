; Flushing `float` leaves `bfloat` alone, also where `float` stands in for it.
; flags: -mcpu=sm_50 -O0 -denormal-fp-math-f32=preserve-sign
; flags: -mcpu=sm_75 -O2 -denormal-fp-math-f32=preserve-sign
; flags: -mcpu=sm_80 -O2 -denormal-fp-math-f32=preserve-sign
; flags: -mcpu=sm_90 -O2 -denormal-fp-math-f32=preserve-sign

; run: arithmetic(0x0006, 0x0004) == [0x000A, 1.5, 0x0006, 0x0002, 1]
define [5 x bfloat] @arithmetic(bfloat %a, bfloat %b) {
  %sum = fadd bfloat %a, %b
  %quotient = fdiv bfloat %a, %b
  %larger = call bfloat @llvm.maximum.bf16(bfloat %a, bfloat %b)
  %rest = frem bfloat %a, %b
  %up = call bfloat @llvm.ceil.bf16(bfloat %a)
  %1 = insertvalue [5 x bfloat] poison, bfloat %sum, 0
  %2 = insertvalue [5 x bfloat] %1, bfloat %quotient, 1
  %3 = insertvalue [5 x bfloat] %2, bfloat %larger, 2
  %4 = insertvalue [5 x bfloat] %3, bfloat %rest, 3
  %5 = insertvalue [5 x bfloat] %4, bfloat %up, 4
  ret [5 x bfloat] %5
}

; run: less(0x0001, 0x0002) == 1
define i1 @less(bfloat %a, bfloat %b) {
  %r = fcmp olt bfloat %a, %b
  ret i1 %r
}

; run: widen(0x0001) == 0x1p-133
define double @widen(bfloat %a) {
  %r = fpext bfloat %a to double
  ret double %r
}

; run: narrow(0x1p-132) == 0x0002
define bfloat @narrow(double %a) {
  %r = fptrunc double %a to bfloat
  ret bfloat %r
}
