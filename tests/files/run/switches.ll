; Switches: jump tables, ranges and searches, tried on each side of every case.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2

; run: dense(2) == 0
; run: dense(3) == 1
; run: dense(4) == 2
; run: dense(5) == 3
; run: dense(6) == 0
; run: dense(7) == 1
; run: dense(8) == 4
; run: dense(9) == 4
; run: dense(10) == 5
; run: dense(11) == 0
define i32 @dense(i32 %x) {
entry:
  switch i32 %x, label %exit [
    i32 3, label %case1
    i32 4, label %case2
    i32 5, label %case3
    i32 7, label %case1
    i32 8, label %case4
    i32 9, label %case4
    i32 10, label %case5
  ]
case1:
  br label %exit
case2:
  br label %exit
case3:
  br label %exit
case4:
  br label %exit
case5:
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 1, %case1 ], [ 2, %case2 ], [ 3, %case3 ], [ 4, %case4 ], [ 5, %case5 ]
  ret i32 %r
}

; run: across_zero(-3) == 0
; run: across_zero(-2) == 1
; run: across_zero(-1) == 2
; run: across_zero(0) == 3
; run: across_zero(1) == 4
; run: across_zero(2) == 5
; run: across_zero(3) == 0
define i32 @across_zero(i8 %x) {
entry:
  switch i8 %x, label %exit [
    i8 -2, label %case1
    i8 -1, label %case2
    i8 0, label %case3
    i8 1, label %case4
    i8 2, label %case5
  ]
case1:
  br label %exit
case2:
  br label %exit
case3:
  br label %exit
case4:
  br label %exit
case5:
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 1, %case1 ], [ 2, %case2 ], [ 3, %case3 ], [ 4, %case4 ], [ 5, %case5 ]
  ret i32 %r
}

; run: across_the_sign(-128) == 4
; run: across_the_sign(-127) == 5
; run: across_the_sign(-126) == 1
; run: across_the_sign(-125) == 0
; run: across_the_sign(124) == 0
; run: across_the_sign(125) == 1
; run: across_the_sign(126) == 2
; run: across_the_sign(127) == 3
define i32 @across_the_sign(i8 %x) {
entry:
  switch i8 %x, label %exit [
    i8 125, label %case1
    i8 126, label %case2
    i8 127, label %case3
    i8 -128, label %case4
    i8 -127, label %case5
    i8 -126, label %case1
  ]
case1:
  br label %exit
case2:
  br label %exit
case3:
  br label %exit
case4:
  br label %exit
case5:
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 1, %case1 ], [ 2, %case2 ], [ 3, %case3 ], [ 4, %case4 ], [ 5, %case5 ]
  ret i32 %r
}

; run: full(-2) == 3
; run: full(-1) == 4
; run: full(0) == 1
; run: full(1) == 2
define i32 @full(i2 %x) {
entry:
  switch i2 %x, label %exit [
    i2 0, label %case1
    i2 1, label %case2
    i2 -2, label %case3
    i2 -1, label %case4
  ]
case1:
  br label %exit
case2:
  br label %exit
case3:
  br label %exit
case4:
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 1, %case1 ], [ 2, %case2 ], [ 3, %case3 ], [ 4, %case4 ]
  ret i32 %r
}

; run: odd_width(-4096) == 1
; run: odd_width(-4095) == 2
; run: odd_width(-4094) == 3
; run: odd_width(-4093) == 4
; run: odd_width(-4092) == 0
; run: odd_width(-4091) == 5
; run: odd_width(-4090) == 0
define i32 @odd_width(i13 %x) {
entry:
  switch i13 %x, label %exit [
    i13 -4096, label %case1
    i13 -4095, label %case2
    i13 -4094, label %case3
    i13 -4093, label %case4
    i13 -4091, label %case5
  ]
case1:
  br label %exit
case2:
  br label %exit
case3:
  br label %exit
case4:
  br label %exit
case5:
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 1, %case1 ], [ 2, %case2 ], [ 3, %case3 ], [ 4, %case4 ], [ 5, %case5 ]
  ret i32 %r
}

; run: high(1) == 0
; run: high(0xFFFFFFFF) == 0
; run: high(0x100000000) == 1
; run: high(0x100000001) == 2
; run: high(0x100000002) == 3
; run: high(0x100000003) == 4
; run: high(0x100000004) == 5
; run: high(0x100000005) == 0
; run: high(0x200000001) == 0
define i32 @high(i64 %x) {
entry:
  switch i64 %x, label %exit [
    i64 4294967296, label %case1
    i64 4294967297, label %case2
    i64 4294967298, label %case3
    i64 4294967299, label %case4
    i64 4294967300, label %case5
  ]
case1:
  br label %exit
case2:
  br label %exit
case3:
  br label %exit
case4:
  br label %exit
case5:
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 1, %case1 ], [ 2, %case2 ], [ 3, %case3 ], [ 4, %case4 ], [ 5, %case5 ]
  ret i32 %r
}

; run: wide(0) == 0
; run: wide(0xFFFFFFFFFFFFFFFD) == 0
; run: wide(0xFFFFFFFFFFFFFFFE) == 1
; run: wide(0xFFFFFFFFFFFFFFFF) == 2
; run: wide(0x10000000000000000) == 3
; run: wide(0x10000000000000001) == 4
; run: wide(0x10000000000000002) == 5
; run: wide(0x10000000000000003) == 0
; run: wide(0x10000000100000000) == 0
define i32 @wide(i128 %x) {
entry:
  switch i128 %x, label %exit [
    i128 18446744073709551614, label %case1
    i128 18446744073709551615, label %case2
    i128 18446744073709551616, label %case3
    i128 18446744073709551617, label %case4
    i128 18446744073709551618, label %case5
  ]
case1:
  br label %exit
case2:
  br label %exit
case3:
  br label %exit
case4:
  br label %exit
case5:
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 1, %case1 ], [ 2, %case2 ], [ 3, %case3 ], [ 4, %case4 ], [ 5, %case5 ]
  ret i32 %r
}

; run: sparse(-0x80000000) == 1
; run: sparse(-0x7FFFFFFF) == 0
; run: sparse(-1001) == 0
; run: sparse(-1000) == 2
; run: sparse(-999) == 0
; run: sparse(9) == 0
; run: sparse(10) == 3
; run: sparse(11) == 4
; run: sparse(12) == 5
; run: sparse(13) == 1
; run: sparse(14) == 2
; run: sparse(15) == 0
; run: sparse(4999) == 0
; run: sparse(5000) == 3
; run: sparse(5001) == 0
; run: sparse(0x7FFFFFFE) == 0
; run: sparse(0x7FFFFFFF) == 4
define i32 @sparse(i32 %x) {
entry:
  switch i32 %x, label %exit [
    i32 -2147483648, label %case1
    i32 -1000, label %case2
    i32 10, label %case3
    i32 11, label %case4
    i32 12, label %case5
    i32 13, label %case1
    i32 14, label %case2
    i32 5000, label %case3
    i32 2147483647, label %case4
  ]
case1:
  br label %exit
case2:
  br label %exit
case3:
  br label %exit
case4:
  br label %exit
case5:
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ 1, %case1 ], [ 2, %case2 ], [ 3, %case3 ], [ 4, %case4 ], [ 5, %case5 ]
  ret i32 %r
}
