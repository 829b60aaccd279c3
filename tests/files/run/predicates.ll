; The truth tables of operations on `i1`, which as a signed number is 0 or -1.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_90 -mattr=+ptx80 -O2

; run: add_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [0, 1, 1, 0]
define <4 x i8> @add_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = add <4 x i1> %a, %b
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}

; run: sub_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [0, 1, 1, 0]
define <4 x i8> @sub_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = sub <4 x i1> %a, %b
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}

; run: mul_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [0, 0, 0, 1]
define <4 x i8> @mul_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = mul <4 x i1> %a, %b
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}

; run: eq_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [1, 0, 0, 1]
define <4 x i8> @eq_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = icmp eq <4 x i1> %a, %b
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}

; run: ne_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [0, 1, 1, 0]
define <4 x i8> @ne_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = icmp ne <4 x i1> %a, %b
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}

; run: slt_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [0, 0, 1, 0]
define <4 x i8> @slt_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = icmp slt <4 x i1> %a, %b
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}

; run: umin_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [0, 0, 0, 1]
define <4 x i8> @umin_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = call <4 x i1> @llvm.umin.v4i1(<4 x i1> %a, <4 x i1> %b)
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}

; run: umax_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [0, 1, 1, 1]
define <4 x i8> @umax_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = call <4 x i1> @llvm.umax.v4i1(<4 x i1> %a, <4 x i1> %b)
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}

; run: smin_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [0, 1, 1, 1]
define <4 x i8> @smin_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = call <4 x i1> @llvm.smin.v4i1(<4 x i1> %a, <4 x i1> %b)
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}

; run: smax_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [0, 0, 0, 1]
define <4 x i8> @smax_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = call <4 x i1> @llvm.smax.v4i1(<4 x i1> %a, <4 x i1> %b)
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}

; run: fshl_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [0, 0, 1, 1]
define <4 x i8> @fshl_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = call <4 x i1> @llvm.fshl.v4i1(<4 x i1> %a, <4 x i1> %b, <4 x i1> %b)
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}

; run: fshr_i1([0, 0, 1, 1], [0, 1, 0, 1]) == [0, 1, 0, 1]
define <4 x i8> @fshr_i1(<4 x i8> %x, <4 x i8> %y) {
  %a = trunc <4 x i8> %x to <4 x i1>
  %b = trunc <4 x i8> %y to <4 x i1>
  %c = call <4 x i1> @llvm.fshr.v4i1(<4 x i1> %a, <4 x i1> %b, <4 x i1> %b)
  %r = zext <4 x i1> %c to <4 x i8>
  ret <4 x i8> %r
}
