; Division by constants, at the dividends where a reciprocal that is slightly off would show.
; Each function gives the quotient and the remainder.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2

; run: u8_by_7(6) == [0, 6]
; run: u8_by_7(252) == [36, 0]
; run: u8_by_7(251) == [35, 6]
; run: u8_by_7(255) == [36, 3]
define { i8, i8 } @u8_by_7(i8 %a) {
  %quotient = udiv i8 %a, 7
  %rest = urem i8 %a, 7
  %half = insertvalue { i8, i8 } poison, i8 %quotient, 0
  %r = insertvalue { i8, i8 } %half, i8 %rest, 1
  ret { i8, i8 } %r
}

; run: u16_by_3(2) == [0, 2]
; run: u16_by_3(65535) == [21845, 0]
; run: u16_by_3(65534) == [21844, 2]
define { i16, i16 } @u16_by_3(i16 %a) {
  %quotient = udiv i16 %a, 3
  %rest = urem i16 %a, 3
  %half = insertvalue { i16, i16 } poison, i16 %quotient, 0
  %r = insertvalue { i16, i16 } %half, i16 %rest, 1
  ret { i16, i16 } %r
}

; run: u16_by_7(6) == [0, 6]
; run: u16_by_7(65534) == [9362, 0]
; run: u16_by_7(65533) == [9361, 6]
; run: u16_by_7(65535) == [9362, 1]
define { i16, i16 } @u16_by_7(i16 %a) {
  %quotient = udiv i16 %a, 7
  %rest = urem i16 %a, 7
  %half = insertvalue { i16, i16 } poison, i16 %quotient, 0
  %r = insertvalue { i16, i16 } %half, i16 %rest, 1
  ret { i16, i16 } %r
}

; run: u16_by_65535(65534) == [0, 65534]
; run: u16_by_65535(65535) == [1, 0]
define { i16, i16 } @u16_by_65535(i16 %a) {
  %quotient = udiv i16 %a, -1
  %rest = urem i16 %a, -1
  %half = insertvalue { i16, i16 } poison, i16 %quotient, 0
  %r = insertvalue { i16, i16 } %half, i16 %rest, 1
  ret { i16, i16 } %r
}

; run: u24_by_10(9) == [0, 9]
; run: u24_by_10(0xFFFFFA) == [0x199999, 0]
; run: u24_by_10(0xFFFFF9) == [0x199998, 9]
; run: u24_by_10(0xFFFFFF) == [0x199999, 5]
define { i24, i24 } @u24_by_10(i24 %a) {
  %quotient = udiv i24 %a, 10
  %rest = urem i24 %a, 10
  %half = insertvalue { i24, i24 } poison, i24 %quotient, 0
  %r = insertvalue { i24, i24 } %half, i24 %rest, 1
  ret { i24, i24 } %r
}

; run: u32_by_3(2) == [0, 2]
; run: u32_by_3(0xFFFFFFFF) == [0x55555555, 0]
; run: u32_by_3(0xFFFFFFFE) == [0x55555554, 2]
define { i32, i32 } @u32_by_3(i32 %a) {
  %quotient = udiv i32 %a, 3
  %rest = urem i32 %a, 3
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: u32_by_7(6) == [0, 6]
; run: u32_by_7(0xFFFFFFFC) == [0x24924924, 0]
; run: u32_by_7(0xFFFFFFFB) == [0x24924923, 6]
; run: u32_by_7(0xFFFFFFFF) == [0x24924924, 3]
define { i32, i32 } @u32_by_7(i32 %a) {
  %quotient = udiv i32 %a, 7
  %rest = urem i32 %a, 7
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: u32_by_14(13) == [0, 13]
; run: u32_by_14(0xFFFFFFFC) == [0x12492492, 0]
; run: u32_by_14(0xFFFFFFFB) == [0x12492491, 13]
; run: u32_by_14(0xFFFFFFFF) == [0x12492492, 3]
define { i32, i32 } @u32_by_14(i32 %a) {
  %quotient = udiv i32 %a, 14
  %rest = urem i32 %a, 14
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: u32_by_641(640) == [0, 640]
; run: u32_by_641(0xFFFFFD80) == [0x663D80, 0]
; run: u32_by_641(0xFFFFFD7F) == [0x663D7F, 640]
; run: u32_by_641(0xFFFFFFFF) == [0x663D80, 639]
define { i32, i32 } @u32_by_641(i32 %a) {
  %quotient = udiv i32 %a, 641
  %rest = urem i32 %a, 641
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: u32_by_0x80000001(0x80000000) == [0, 0x80000000]
; run: u32_by_0x80000001(0x80000001) == [1, 0]
; run: u32_by_0x80000001(0xFFFFFFFF) == [1, 0x7FFFFFFE]
define { i32, i32 } @u32_by_0x80000001(i32 %a) {
  %quotient = udiv i32 %a, -2147483647
  %rest = urem i32 %a, -2147483647
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: u64_by_7(6) == [0, 6]
; run: u64_by_7(0xFFFFFFFFFFFFFFFE) == [0x2492492492492492, 0]
; run: u64_by_7(0xFFFFFFFFFFFFFFFD) == [0x2492492492492491, 6]
; run: u64_by_7(0xFFFFFFFFFFFFFFFF) == [0x2492492492492492, 1]
define { i64, i64 } @u64_by_7(i64 %a) {
  %quotient = udiv i64 %a, 7
  %rest = urem i64 %a, 7
  %half = insertvalue { i64, i64 } poison, i64 %quotient, 0
  %r = insertvalue { i64, i64 } %half, i64 %rest, 1
  ret { i64, i64 } %r
}

; run: u64_by_10(9) == [0, 9]
; run: u64_by_10(0xFFFFFFFFFFFFFFFA) == [0x1999999999999999, 0]
; run: u64_by_10(0xFFFFFFFFFFFFFFF9) == [0x1999999999999998, 9]
; run: u64_by_10(0xFFFFFFFFFFFFFFFF) == [0x1999999999999999, 5]
define { i64, i64 } @u64_by_10(i64 %a) {
  %quotient = udiv i64 %a, 10
  %rest = urem i64 %a, 10
  %half = insertvalue { i64, i64 } poison, i64 %quotient, 0
  %r = insertvalue { i64, i64 } %half, i64 %rest, 1
  ret { i64, i64 } %r
}

; run: u64_by_0x7FFFFFFFFFFFFFFF(0x7FFFFFFFFFFFFFFE) == [0, 0x7FFFFFFFFFFFFFFE]
; run: u64_by_0x7FFFFFFFFFFFFFFF(0xFFFFFFFFFFFFFFFE) == [2, 0]
; run: u64_by_0x7FFFFFFFFFFFFFFF(0xFFFFFFFFFFFFFFFD) == [1, 0x7FFFFFFFFFFFFFFE]
; run: u64_by_0x7FFFFFFFFFFFFFFF(0xFFFFFFFFFFFFFFFF) == [2, 1]
define { i64, i64 } @u64_by_0x7FFFFFFFFFFFFFFF(i64 %a) {
  %quotient = udiv i64 %a, 9223372036854775807
  %rest = urem i64 %a, 9223372036854775807
  %half = insertvalue { i64, i64 } poison, i64 %quotient, 0
  %r = insertvalue { i64, i64 } %half, i64 %rest, 1
  ret { i64, i64 } %r
}

; run: u64_by_0xFFFFFFFFFFFFFFFD(0xFFFFFFFFFFFFFFFC) == [0, 0xFFFFFFFFFFFFFFFC]
; run: u64_by_0xFFFFFFFFFFFFFFFD(0xFFFFFFFFFFFFFFFD) == [1, 0]
; run: u64_by_0xFFFFFFFFFFFFFFFD(0xFFFFFFFFFFFFFFFF) == [1, 2]
define { i64, i64 } @u64_by_0xFFFFFFFFFFFFFFFD(i64 %a) {
  %quotient = udiv i64 %a, -3
  %rest = urem i64 %a, -3
  %half = insertvalue { i64, i64 } poison, i64 %quotient, 0
  %r = insertvalue { i64, i64 } %half, i64 %rest, 1
  ret { i64, i64 } %r
}

; run: u128_by_10(9) == [0, 9]
; run: u128_by_10(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFA) == [0x19999999999999999999999999999999, 0]
; run: u128_by_10(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF9) == [0x19999999999999999999999999999998, 9]
; run: u128_by_10(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == [0x19999999999999999999999999999999, 5]
define { i128, i128 } @u128_by_10(i128 %a) {
  %quotient = udiv i128 %a, 10
  %rest = urem i128 %a, 10
  %half = insertvalue { i128, i128 } poison, i128 %quotient, 0
  %r = insertvalue { i128, i128 } %half, i128 %rest, 1
  ret { i128, i128 } %r
}

; run: u128_by_0x400000000000000000(0x3FFFFFFFFFFFFFFFFF) == [0, 0x3FFFFFFFFFFFFFFFFF]
; run: u128_by_0x400000000000000000(0xFFFFFFFFFFFFFFC00000000000000000) == [0x3FFFFFFFFFFFFFF, 0]
; run: u128_by_0x400000000000000000(0xFFFFFFFFFFFFFFBFFFFFFFFFFFFFFFFF) == [0x3FFFFFFFFFFFFFE, 0x3FFFFFFFFFFFFFFFFF]
; run: u128_by_0x400000000000000000(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == [0x3FFFFFFFFFFFFFF, 0x3FFFFFFFFFFFFFFFFF]
define { i128, i128 } @u128_by_0x400000000000000000(i128 %a) {
  %quotient = udiv i128 %a, 1180591620717411303424
  %rest = urem i128 %a, 1180591620717411303424
  %half = insertvalue { i128, i128 } poison, i128 %quotient, 0
  %r = insertvalue { i128, i128 } %half, i128 %rest, 1
  ret { i128, i128 } %r
}

; run: s8_by_minus_128(127) == [0, 127]
; run: s8_by_minus_128(0) == [0, 0]
; run: s8_by_minus_128(-1) == [0, -1]
; run: s8_by_minus_128(-128) == [1, 0]
; run: s8_by_minus_128(1) == [0, 1]
define { i8, i8 } @s8_by_minus_128(i8 %a) {
  %quotient = sdiv i8 %a, -128
  %rest = srem i8 %a, -128
  %half = insertvalue { i8, i8 } poison, i8 %quotient, 0
  %r = insertvalue { i8, i8 } %half, i8 %rest, 1
  ret { i8, i8 } %r
}

; run: s16_by_2(1) == [0, 1]
; run: s16_by_2(32766) == [16383, 0]
; run: s16_by_2(32765) == [16382, 1]
; run: s16_by_2(32767) == [16383, 1]
; run: s16_by_2(-1) == [0, -1]
; run: s16_by_2(-2) == [-1, 0]
; run: s16_by_2(-32765) == [-16382, -1]
; run: s16_by_2(-32768) == [-16384, 0]
define { i16, i16 } @s16_by_2(i16 %a) {
  %quotient = sdiv i16 %a, 2
  %rest = srem i16 %a, 2
  %half = insertvalue { i16, i16 } poison, i16 %quotient, 0
  %r = insertvalue { i16, i16 } %half, i16 %rest, 1
  ret { i16, i16 } %r
}

; run: s16_by_7(6) == [0, 6]
; run: s16_by_7(32767) == [4681, 0]
; run: s16_by_7(32766) == [4680, 6]
; run: s16_by_7(-1) == [0, -1]
; run: s16_by_7(-7) == [-1, 0]
; run: s16_by_7(-32766) == [-4680, -6]
; run: s16_by_7(-32768) == [-4681, -1]
define { i16, i16 } @s16_by_7(i16 %a) {
  %quotient = sdiv i16 %a, 7
  %rest = srem i16 %a, 7
  %half = insertvalue { i16, i16 } poison, i16 %quotient, 0
  %r = insertvalue { i16, i16 } %half, i16 %rest, 1
  ret { i16, i16 } %r
}

; run: s16_by_minus_15(14) == [0, 14]
; run: s16_by_minus_15(32760) == [-2184, 0]
; run: s16_by_minus_15(32759) == [-2183, 14]
; run: s16_by_minus_15(32767) == [-2184, 7]
; run: s16_by_minus_15(-1) == [0, -1]
; run: s16_by_minus_15(-15) == [1, 0]
; run: s16_by_minus_15(-32759) == [2183, -14]
; run: s16_by_minus_15(-32768) == [2184, -8]
define { i16, i16 } @s16_by_minus_15(i16 %a) {
  %quotient = sdiv i16 %a, -15
  %rest = srem i16 %a, -15
  %half = insertvalue { i16, i16 } poison, i16 %quotient, 0
  %r = insertvalue { i16, i16 } %half, i16 %rest, 1
  ret { i16, i16 } %r
}

; run: s32_by_3(2) == [0, 2]
; run: s32_by_3(0x7FFFFFFE) == [0x2AAAAAAA, 0]
; run: s32_by_3(0x7FFFFFFD) == [0x2AAAAAA9, 2]
; run: s32_by_3(0x7FFFFFFF) == [0x2AAAAAAA, 1]
; run: s32_by_3(-1) == [0, -1]
; run: s32_by_3(-3) == [-1, 0]
; run: s32_by_3(-0x7FFFFFFD) == [-0x2AAAAAA9, -2]
; run: s32_by_3(-0x80000000) == [-0x2AAAAAAA, -2]
define { i32, i32 } @s32_by_3(i32 %a) {
  %quotient = sdiv i32 %a, 3
  %rest = srem i32 %a, 3
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: s32_by_7(6) == [0, 6]
; run: s32_by_7(0x7FFFFFFE) == [0x12492492, 0]
; run: s32_by_7(0x7FFFFFFD) == [0x12492491, 6]
; run: s32_by_7(0x7FFFFFFF) == [0x12492492, 1]
; run: s32_by_7(-1) == [0, -1]
; run: s32_by_7(-7) == [-1, 0]
; run: s32_by_7(-0x7FFFFFFD) == [-0x12492491, -6]
; run: s32_by_7(-0x80000000) == [-0x12492492, -2]
define { i32, i32 } @s32_by_7(i32 %a) {
  %quotient = sdiv i32 %a, 7
  %rest = srem i32 %a, 7
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: s32_by_16(15) == [0, 15]
; run: s32_by_16(0x7FFFFFF0) == [0x7FFFFFF, 0]
; run: s32_by_16(0x7FFFFFEF) == [0x7FFFFFE, 15]
; run: s32_by_16(0x7FFFFFFF) == [0x7FFFFFF, 15]
; run: s32_by_16(-1) == [0, -1]
; run: s32_by_16(-16) == [-1, 0]
; run: s32_by_16(-0x7FFFFFEF) == [-0x7FFFFFE, -15]
; run: s32_by_16(-0x80000000) == [-0x8000000, 0]
define { i32, i32 } @s32_by_16(i32 %a) {
  %quotient = sdiv i32 %a, 16
  %rest = srem i32 %a, 16
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: s32_by_minus_5(4) == [0, 4]
; run: s32_by_minus_5(0x7FFFFFFD) == [-0x19999999, 0]
; run: s32_by_minus_5(0x7FFFFFFC) == [-0x19999998, 4]
; run: s32_by_minus_5(0x7FFFFFFF) == [-0x19999999, 2]
; run: s32_by_minus_5(-1) == [0, -1]
; run: s32_by_minus_5(-5) == [1, 0]
; run: s32_by_minus_5(-0x7FFFFFFC) == [0x19999998, -4]
; run: s32_by_minus_5(-0x80000000) == [0x19999999, -3]
define { i32, i32 } @s32_by_minus_5(i32 %a) {
  %quotient = sdiv i32 %a, -5
  %rest = srem i32 %a, -5
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: s32_by_minus_16(15) == [0, 15]
; run: s32_by_minus_16(0x7FFFFFF0) == [-0x7FFFFFF, 0]
; run: s32_by_minus_16(0x7FFFFFEF) == [-0x7FFFFFE, 15]
; run: s32_by_minus_16(0x7FFFFFFF) == [-0x7FFFFFF, 15]
; run: s32_by_minus_16(-1) == [0, -1]
; run: s32_by_minus_16(-16) == [1, 0]
; run: s32_by_minus_16(-0x7FFFFFEF) == [0x7FFFFFE, -15]
; run: s32_by_minus_16(-0x80000000) == [0x8000000, 0]
define { i32, i32 } @s32_by_minus_16(i32 %a) {
  %quotient = sdiv i32 %a, -16
  %rest = srem i32 %a, -16
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: s32_by_0x7FFFFFFF(0x7FFFFFFE) == [0, 0x7FFFFFFE]
; run: s32_by_0x7FFFFFFF(0x7FFFFFFF) == [1, 0]
; run: s32_by_0x7FFFFFFF(-1) == [0, -1]
; run: s32_by_0x7FFFFFFF(-0x7FFFFFFF) == [-1, 0]
; run: s32_by_0x7FFFFFFF(-0x7FFFFFFE) == [0, -0x7FFFFFFE]
; run: s32_by_0x7FFFFFFF(-0x80000000) == [-1, -1]
define { i32, i32 } @s32_by_0x7FFFFFFF(i32 %a) {
  %quotient = sdiv i32 %a, 2147483647
  %rest = srem i32 %a, 2147483647
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: s32_by_minus_0x80000000(0x7FFFFFFF) == [0, 0x7FFFFFFF]
; run: s32_by_minus_0x80000000(0) == [0, 0]
; run: s32_by_minus_0x80000000(-1) == [0, -1]
; run: s32_by_minus_0x80000000(-0x80000000) == [1, 0]
; run: s32_by_minus_0x80000000(1) == [0, 1]
define { i32, i32 } @s32_by_minus_0x80000000(i32 %a) {
  %quotient = sdiv i32 %a, -2147483648
  %rest = srem i32 %a, -2147483648
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %r = insertvalue { i32, i32 } %half, i32 %rest, 1
  ret { i32, i32 } %r
}

; run: s64_by_3(2) == [0, 2]
; run: s64_by_3(0x7FFFFFFFFFFFFFFE) == [0x2AAAAAAAAAAAAAAA, 0]
; run: s64_by_3(0x7FFFFFFFFFFFFFFD) == [0x2AAAAAAAAAAAAAA9, 2]
; run: s64_by_3(0x7FFFFFFFFFFFFFFF) == [0x2AAAAAAAAAAAAAAA, 1]
; run: s64_by_3(-1) == [0, -1]
; run: s64_by_3(-3) == [-1, 0]
; run: s64_by_3(-0x7FFFFFFFFFFFFFFD) == [-0x2AAAAAAAAAAAAAA9, -2]
; run: s64_by_3(-0x8000000000000000) == [-0x2AAAAAAAAAAAAAAA, -2]
define { i64, i64 } @s64_by_3(i64 %a) {
  %quotient = sdiv i64 %a, 3
  %rest = srem i64 %a, 3
  %half = insertvalue { i64, i64 } poison, i64 %quotient, 0
  %r = insertvalue { i64, i64 } %half, i64 %rest, 1
  ret { i64, i64 } %r
}

; run: s64_by_15(14) == [0, 14]
; run: s64_by_15(0x7FFFFFFFFFFFFFF8) == [0x888888888888888, 0]
; run: s64_by_15(0x7FFFFFFFFFFFFFF7) == [0x888888888888887, 14]
; run: s64_by_15(0x7FFFFFFFFFFFFFFF) == [0x888888888888888, 7]
; run: s64_by_15(-1) == [0, -1]
; run: s64_by_15(-15) == [-1, 0]
; run: s64_by_15(-0x7FFFFFFFFFFFFFF7) == [-0x888888888888887, -14]
; run: s64_by_15(-0x8000000000000000) == [-0x888888888888888, -8]
define { i64, i64 } @s64_by_15(i64 %a) {
  %quotient = sdiv i64 %a, 15
  %rest = srem i64 %a, 15
  %half = insertvalue { i64, i64 } poison, i64 %quotient, 0
  %r = insertvalue { i64, i64 } %half, i64 %rest, 1
  ret { i64, i64 } %r
}

; run: s64_by_minus_0x10000000000(0xFFFFFFFFFF) == [0, 0xFFFFFFFFFF]
; run: s64_by_minus_0x10000000000(0x7FFFFF0000000000) == [-0x7FFFFF, 0]
; run: s64_by_minus_0x10000000000(0x7FFFFEFFFFFFFFFF) == [-0x7FFFFE, 0xFFFFFFFFFF]
; run: s64_by_minus_0x10000000000(0x7FFFFFFFFFFFFFFF) == [-0x7FFFFF, 0xFFFFFFFFFF]
; run: s64_by_minus_0x10000000000(-1) == [0, -1]
; run: s64_by_minus_0x10000000000(-0x10000000000) == [1, 0]
; run: s64_by_minus_0x10000000000(-0x7FFFFEFFFFFFFFFF) == [0x7FFFFE, -0xFFFFFFFFFF]
; run: s64_by_minus_0x10000000000(-0x8000000000000000) == [0x800000, 0]
define { i64, i64 } @s64_by_minus_0x10000000000(i64 %a) {
  %quotient = sdiv i64 %a, -1099511627776
  %rest = srem i64 %a, -1099511627776
  %half = insertvalue { i64, i64 } poison, i64 %quotient, 0
  %r = insertvalue { i64, i64 } %half, i64 %rest, 1
  ret { i64, i64 } %r
}

; run: s64_by_0x4000000000000001(0x4000000000000000) == [0, 0x4000000000000000]
; run: s64_by_0x4000000000000001(0x4000000000000001) == [1, 0]
; run: s64_by_0x4000000000000001(0x7FFFFFFFFFFFFFFF) == [1, 0x3FFFFFFFFFFFFFFE]
; run: s64_by_0x4000000000000001(-1) == [0, -1]
; run: s64_by_0x4000000000000001(-0x4000000000000001) == [-1, 0]
; run: s64_by_0x4000000000000001(-0x4000000000000000) == [0, -0x4000000000000000]
; run: s64_by_0x4000000000000001(-0x8000000000000000) == [-1, -0x3FFFFFFFFFFFFFFF]
define { i64, i64 } @s64_by_0x4000000000000001(i64 %a) {
  %quotient = sdiv i64 %a, 4611686018427387905
  %rest = srem i64 %a, 4611686018427387905
  %half = insertvalue { i64, i64 } poison, i64 %quotient, 0
  %r = insertvalue { i64, i64 } %half, i64 %rest, 1
  ret { i64, i64 } %r
}

; run: s128_by_minus_10(9) == [0, 9]
; run: s128_by_minus_10(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFF8) == [-0xCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCC, 0]
; run: s128_by_minus_10(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFF7) == [-0xCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCB, 9]
; run: s128_by_minus_10(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == [-0xCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCC, 7]
; run: s128_by_minus_10(-1) == [0, -1]
; run: s128_by_minus_10(-10) == [1, 0]
; run: s128_by_minus_10(-0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFF7) == [0xCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCB, -9]
; run: s128_by_minus_10(-0x80000000000000000000000000000000) == [0xCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCC, -8]
define { i128, i128 } @s128_by_minus_10(i128 %a) {
  %quotient = sdiv i128 %a, -10
  %rest = srem i128 %a, -10
  %half = insertvalue { i128, i128 } poison, i128 %quotient, 0
  %r = insertvalue { i128, i128 } %half, i128 %rest, 1
  ret { i128, i128 } %r
}

; run: s128_by_0x400000000000000000(0x3FFFFFFFFFFFFFFFFF) == [0, 0x3FFFFFFFFFFFFFFFFF]
; run: s128_by_0x400000000000000000(0x7FFFFFFFFFFFFFC00000000000000000) == [0x1FFFFFFFFFFFFFF, 0]
; run: s128_by_0x400000000000000000(0x7FFFFFFFFFFFFFBFFFFFFFFFFFFFFFFF) == [0x1FFFFFFFFFFFFFE, 0x3FFFFFFFFFFFFFFFFF]
; run: s128_by_0x400000000000000000(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == [0x1FFFFFFFFFFFFFF, 0x3FFFFFFFFFFFFFFFFF]
; run: s128_by_0x400000000000000000(-1) == [0, -1]
; run: s128_by_0x400000000000000000(-0x400000000000000000) == [-1, 0]
; run: s128_by_0x400000000000000000(-0x7FFFFFFFFFFFFFBFFFFFFFFFFFFFFFFF) == [-0x1FFFFFFFFFFFFFE, -0x3FFFFFFFFFFFFFFFFF]
; run: s128_by_0x400000000000000000(-0x80000000000000000000000000000000) == [-0x200000000000000, 0]
define { i128, i128 } @s128_by_0x400000000000000000(i128 %a) {
  %quotient = sdiv i128 %a, 1180591620717411303424
  %rest = srem i128 %a, 1180591620717411303424
  %half = insertvalue { i128, i128 } poison, i128 %quotient, 0
  %r = insertvalue { i128, i128 } %half, i128 %rest, 1
  ret { i128, i128 } %r
}
