; Division at wide and odd widths.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2

; run: divide_u3(7, 1) == 7
; run: divide_u3(7, 3) == 2
; run: divide_u3(7, 7) == 1
; run: divide_u3(6, 7) == 0
; run: divide_u3(7, 5) == 1
; run: divide_u3(0, 5) == 0
; run: divide_u3(4, 3) == 1
; run: divide_u3(2, 3) == 0
; run: divide_u3(5, 4) == 1
define i3 @divide_u3(i3 %a, i3 %b) {
  %r = udiv i3 %a, %b
  ret i3 %r
}

; run: divide_s3(-4, 1) == -4
; run: divide_s3(-4, 3) == -1
; run: divide_s3(-4, -4) == 1
; run: divide_s3(3, -4) == 0
; run: divide_s3(3, -1) == -3
; run: divide_s3(-3, 2) == -1
; run: divide_s3(3, -2) == -1
; run: divide_s3(-4, -1) == 4
define i3 @divide_s3(i3 %a, i3 %b) {
  %r = sdiv i3 %a, %b
  ret i3 %r
}

; run: rest_u3(7, 1) == 0
; run: rest_u3(7, 3) == 1
; run: rest_u3(7, 7) == 0
; run: rest_u3(6, 7) == 6
; run: rest_u3(7, 5) == 2
; run: rest_u3(0, 5) == 0
; run: rest_u3(4, 3) == 1
; run: rest_u3(2, 3) == 2
; run: rest_u3(5, 4) == 1
define i3 @rest_u3(i3 %a, i3 %b) {
  %r = urem i3 %a, %b
  ret i3 %r
}

; run: rest_s3(-4, 1) == 0
; run: rest_s3(-4, 3) == -1
; run: rest_s3(-4, -4) == 0
; run: rest_s3(3, -4) == 3
; run: rest_s3(3, -1) == 0
; run: rest_s3(-3, 2) == -1
; run: rest_s3(3, -2) == 1
; run: rest_s3(-4, -1) == 0
define i3 @rest_s3(i3 %a, i3 %b) {
  %r = srem i3 %a, %b
  ret i3 %r
}

; run: divide_u8(255, 1) == 255
; run: divide_u8(255, 3) == 85
; run: divide_u8(255, 255) == 1
; run: divide_u8(254, 255) == 0
; run: divide_u8(255, 129) == 1
; run: divide_u8(0, 5) == 0
; run: divide_u8(158, 9) == 17
; run: divide_u8(9, 3) == 3
; run: divide_u8(5, 158) == 0
define i8 @divide_u8(i8 %a, i8 %b) {
  %r = udiv i8 %a, %b
  ret i8 %r
}

; run: divide_s8(-128, 1) == -128
; run: divide_s8(-128, 3) == -42
; run: divide_s8(-128, -128) == 1
; run: divide_s8(127, -128) == 0
; run: divide_s8(127, -1) == -127
; run: divide_s8(-3, 2) == -1
; run: divide_s8(3, -2) == -1
; run: divide_s8(-98, -4) == 24
define i8 @divide_s8(i8 %a, i8 %b) {
  %r = sdiv i8 %a, %b
  ret i8 %r
}

; run: rest_u8(255, 1) == 0
; run: rest_u8(255, 3) == 0
; run: rest_u8(255, 255) == 0
; run: rest_u8(254, 255) == 254
; run: rest_u8(255, 129) == 126
; run: rest_u8(0, 5) == 0
; run: rest_u8(158, 9) == 5
; run: rest_u8(9, 3) == 0
; run: rest_u8(5, 158) == 5
define i8 @rest_u8(i8 %a, i8 %b) {
  %r = urem i8 %a, %b
  ret i8 %r
}

; run: rest_s8(-128, 1) == 0
; run: rest_s8(-128, 3) == -2
; run: rest_s8(-128, -128) == 0
; run: rest_s8(127, -128) == 127
; run: rest_s8(127, -1) == 0
; run: rest_s8(-3, 2) == -1
; run: rest_s8(3, -2) == 1
; run: rest_s8(-98, -4) == -2
define i8 @rest_s8(i8 %a, i8 %b) {
  %r = srem i8 %a, %b
  ret i8 %r
}

; run: divide_u24(0xFFFFFF, 1) == 0xFFFFFF
; run: divide_u24(0xFFFFFF, 3) == 0x555555
; run: divide_u24(0xFFFFFF, 0xFFFFFF) == 1
; run: divide_u24(0xFFFFFE, 0xFFFFFF) == 0
; run: divide_u24(0xFFFFFF, 0x800001) == 1
; run: divide_u24(0, 5) == 0
; run: divide_u24(0x9E3779, 2531) == 4096
; run: divide_u24(2531, 3) == 843
; run: divide_u24(5, 0x9E3779) == 0
define i24 @divide_u24(i24 %a, i24 %b) {
  %r = udiv i24 %a, %b
  ret i24 %r
}

; run: divide_s24(-0x800000, 1) == -0x800000
; run: divide_s24(-0x800000, 3) == -0x2AAAAA
; run: divide_s24(-0x800000, -0x800000) == 1
; run: divide_s24(0x7FFFFF, -0x800000) == 0
; run: divide_s24(0x7FFFFF, -1) == -0x7FFFFF
; run: divide_s24(-3, 2) == -1
; run: divide_s24(3, -2) == -1
; run: divide_s24(-0x61C887, -1265) == 5065
define i24 @divide_s24(i24 %a, i24 %b) {
  %r = sdiv i24 %a, %b
  ret i24 %r
}

; run: rest_u24(0xFFFFFF, 1) == 0
; run: rest_u24(0xFFFFFF, 3) == 0
; run: rest_u24(0xFFFFFF, 0xFFFFFF) == 0
; run: rest_u24(0xFFFFFE, 0xFFFFFF) == 0xFFFFFE
; run: rest_u24(0xFFFFFF, 0x800001) == 0x7FFFFE
; run: rest_u24(0, 5) == 0
; run: rest_u24(0x9E3779, 2531) == 1913
; run: rest_u24(2531, 3) == 2
; run: rest_u24(5, 0x9E3779) == 5
define i24 @rest_u24(i24 %a, i24 %b) {
  %r = urem i24 %a, %b
  ret i24 %r
}

; run: rest_s24(-0x800000, 1) == 0
; run: rest_s24(-0x800000, 3) == -2
; run: rest_s24(-0x800000, -0x800000) == 0
; run: rest_s24(0x7FFFFF, -0x800000) == 0x7FFFFF
; run: rest_s24(0x7FFFFF, -1) == 0
; run: rest_s24(-3, 2) == -1
; run: rest_s24(3, -2) == 1
; run: rest_s24(-0x61C887, -1265) == -1102
define i24 @rest_s24(i24 %a, i24 %b) {
  %r = srem i24 %a, %b
  ret i24 %r
}

; run: divide_u65(0x1FFFFFFFFFFFFFFFF, 1) == 0x1FFFFFFFFFFFFFFFF
; run: divide_u65(0x1FFFFFFFFFFFFFFFF, 3) == 0xAAAAAAAAAAAAAAAA
; run: divide_u65(0x1FFFFFFFFFFFFFFFF, 0x1FFFFFFFFFFFFFFFF) == 1
; run: divide_u65(0x1FFFFFFFFFFFFFFFE, 0x1FFFFFFFFFFFFFFFF) == 0
; run: divide_u65(0x1FFFFFFFFFFFFFFFF, 0x10000000000000001) == 1
; run: divide_u65(0, 5) == 0
; run: divide_u65(0x13C6EF372FE94F82B, 0x13C6EF373) == 0xFFFFFFFF
; run: divide_u65(0x13C6EF372, 3) == 0x697A5126
; run: divide_u65(5, 0x13C6EF372FE94F82B) == 0
define i65 @divide_u65(i65 %a, i65 %b) {
  %r = udiv i65 %a, %b
  ret i65 %r
}

; run: divide_s65(-0x10000000000000000, 1) == -0x10000000000000000
; run: divide_s65(-0x10000000000000000, 3) == -0x5555555555555555
; run: divide_s65(-0x10000000000000000, -0x10000000000000000) == 1
; run: divide_s65(0xFFFFFFFFFFFFFFFF, -0x10000000000000000) == 0
; run: divide_s65(0xFFFFFFFFFFFFFFFF, -1) == -0xFFFFFFFFFFFFFFFF
; run: divide_s65(-3, 2) == -1
; run: divide_s65(3, -2) == -1
; run: divide_s65(-0xC3910C8D016B07D5, -0x9E3779B9) == 0x13C6EF373
define i65 @divide_s65(i65 %a, i65 %b) {
  %r = sdiv i65 %a, %b
  ret i65 %r
}

; run: rest_u65(0x1FFFFFFFFFFFFFFFF, 1) == 0
; run: rest_u65(0x1FFFFFFFFFFFFFFFF, 3) == 1
; run: rest_u65(0x1FFFFFFFFFFFFFFFF, 0x1FFFFFFFFFFFFFFFF) == 0
; run: rest_u65(0x1FFFFFFFFFFFFFFFE, 0x1FFFFFFFFFFFFFFFF) == 0x1FFFFFFFFFFFFFFFE
; run: rest_u65(0x1FFFFFFFFFFFFFFFF, 0x10000000000000001) == 0xFFFFFFFFFFFFFFFE
; run: rest_u65(0, 5) == 0
; run: rest_u65(0x13C6EF372FE94F82B, 0x13C6EF373) == 0x13B03EB9E
; run: rest_u65(0x13C6EF372, 3) == 0
; run: rest_u65(5, 0x13C6EF372FE94F82B) == 5
define i65 @rest_u65(i65 %a, i65 %b) {
  %r = urem i65 %a, %b
  ret i65 %r
}

; run: rest_s65(-0x10000000000000000, 1) == 0
; run: rest_s65(-0x10000000000000000, 3) == -1
; run: rest_s65(-0x10000000000000000, -0x10000000000000000) == 0
; run: rest_s65(0xFFFFFFFFFFFFFFFF, -0x10000000000000000) == 0xFFFFFFFFFFFFFFFF
; run: rest_s65(0xFFFFFFFFFFFFFFFF, -1) == 0
; run: rest_s65(-3, 2) == -1
; run: rest_s65(3, -2) == 1
; run: rest_s65(-0xC3910C8D016B07D5, -0x9E3779B9) == -0x9C76BEBA
define i65 @rest_s65(i65 %a, i65 %b) {
  %r = srem i65 %a, %b
  ret i65 %r
}

; run: divide_u128(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, 1) == 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: divide_u128(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, 3) == 0x55555555555555555555555555555555
; run: divide_u128(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == 1
; run: divide_u128(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFE, 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == 0
; run: divide_u128(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, 0x80000000000000000000000000000001) == 1
; run: divide_u128(0, 5) == 0
; run: divide_u128(0x9E3779B97F4A7C15F39CC0605CEDC834, 0x9E3779B97F4A7C15) == 0x10000000000000001
; run: divide_u128(0x9E3779B97F4A7C15, 3) == 0x34BD28932A6E295C
; run: divide_u128(5, 0x9E3779B97F4A7C15F39CC0605CEDC834) == 0
define i128 @divide_u128(i128 %a, i128 %b) {
  %r = udiv i128 %a, %b
  ret i128 %r
}

; run: divide_s128(-0x80000000000000000000000000000000, 1) == -0x80000000000000000000000000000000
; run: divide_s128(-0x80000000000000000000000000000000, 3) == -0x2AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
; run: divide_s128(-0x80000000000000000000000000000000, -0x80000000000000000000000000000000) == 1
; run: divide_s128(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, -0x80000000000000000000000000000000) == 0
; run: divide_s128(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, -1) == -0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: divide_s128(-3, 2) == -1
; run: divide_s128(3, -2) == -1
; run: divide_s128(-0x61C8864680B583EA0C633F9FA31237CC, -0x4F1BBCDCBFA53E0A) == 0x13C6EF372FE94F82F
define i128 @divide_s128(i128 %a, i128 %b) {
  %r = sdiv i128 %a, %b
  ret i128 %r
}

; run: rest_u128(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, 1) == 0
; run: rest_u128(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, 3) == 0
; run: rest_u128(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == 0
; run: rest_u128(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFE, 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFE
; run: rest_u128(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, 0x80000000000000000000000000000001) == 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFE
; run: rest_u128(0, 5) == 0
; run: rest_u128(0x9E3779B97F4A7C15F39CC0605CEDC834, 0x9E3779B97F4A7C15) == 0x556546A6DDA34C1F
; run: rest_u128(0x9E3779B97F4A7C15, 3) == 1
; run: rest_u128(5, 0x9E3779B97F4A7C15F39CC0605CEDC834) == 5
define i128 @rest_u128(i128 %a, i128 %b) {
  %r = urem i128 %a, %b
  ret i128 %r
}

; run: rest_s128(-0x80000000000000000000000000000000, 1) == 0
; run: rest_s128(-0x80000000000000000000000000000000, 3) == -2
; run: rest_s128(-0x80000000000000000000000000000000, -0x80000000000000000000000000000000) == 0
; run: rest_s128(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, -0x80000000000000000000000000000000) == 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
; run: rest_s128(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, -1) == 0
; run: rest_s128(-3, 2) == -1
; run: rest_s128(3, -2) == 1
; run: rest_s128(-0x61C8864680B583EA0C633F9FA31237CC, -0x4F1BBCDCBFA53E0A) == -0x3FCBDBE695DA23F6
define i128 @rest_s128(i128 %a, i128 %b) {
  %r = srem i128 %a, %b
  ret i128 %r
}

; run: divide_u256(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, 0x8000000000000000000000000000000000000000000000000000000000000001) == 1
; run: divide_u256(0x9E3779B97F4A7C15F39CC0605CEDC834, 3) == 0x34BD28932A6E295CA6899575744F42BC
define i256 @divide_u256(i256 %a, i256 %b) {
  %r = udiv i256 %a, %b
  ret i256 %r
}

; run: divide_s256(-0x8000000000000000000000000000000000000000000000000000000000000000, -0x8000000000000000000000000000000000000000000000000000000000000000) == 1
; run: divide_s256(-3, 2) == -1
; run: divide_s256(-0x9E3779B97F4A7C15F39CC0605CEDC8341082276BF3A27251F, 0x278DDE6E5FD29F057CE73018173B720D) == -0x400000000000000000
define i256 @divide_s256(i256 %a, i256 %b) {
  %r = sdiv i256 %a, %b
  ret i256 %r
}

; run: rest_u256(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF, 0x8000000000000000000000000000000000000000000000000000000000000001) == 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFE
; run: rest_u256(0x9E3779B97F4A7C15F39CC0605CEDC834, 3) == 0
define i256 @rest_u256(i256 %a, i256 %b) {
  %r = urem i256 %a, %b
  ret i256 %r
}

; run: rest_s256(-0x8000000000000000000000000000000000000000000000000000000000000000, -0x8000000000000000000000000000000000000000000000000000000000000000) == 0
; run: rest_s256(-3, 2) == -1
; run: rest_s256(-0x9E3779B97F4A7C15F39CC0605CEDC8341082276BF3A27251F, 0x278DDE6E5FD29F057CE73018173B720D) == -0x1082276BF3A27251F
define i256 @rest_s256(i256 %a, i256 %b) {
  %r = srem i256 %a, %b
  ret i256 %r
}
