; Counting, reversing and shifting bits, and casts, at widths that each take another way.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_90 -mattr=+ptx80 -O2

; run: ctpop_i16(61922) == 9
; run: ctpop_i16(-1) == 16
define i16 @ctpop_i16(i16 %a) {
  %r = call i16 @llvm.ctpop.i16(i16 %a)
  ret i16 %r
}

; run: ctpop_i64(0xF1E2D3C4B5A69788) == 33
; run: ctpop_i64(-1) == 64
define i64 @ctpop_i64(i64 %a) {
  %r = call i64 @llvm.ctpop.i64(i64 %a)
  ret i64 %r
}

; run: ctpop_i128(0xF1E2D3C4B5A69788796A5B4C3D2E1F0B) == 67
; run: ctpop_i128(-1) == 128
define i128 @ctpop_i128(i128 %a) {
  %r = call i128 @llvm.ctpop.i128(i128 %a)
  ret i128 %r
}

; run: ctlz_i12(0) == 12
; run: ctlz_i12(1) == 11
; run: ctlz_i12(1536) == 1
define i12 @ctlz_i12(i12 %a) {
  %r = call i12 @llvm.ctlz.i12(i12 %a, i1 false)
  ret i12 %r
}

; run: cttz_i8(0) == 8
; run: cttz_i8(1) == 0
; run: cttz_i8(96) == 5
define i8 @cttz_i8(i8 %a) {
  %r = call i8 @llvm.cttz.i8(i8 %a, i1 false)
  ret i8 %r
}

; run: cttz_i64(0) == 64
; run: cttz_i64(1) == 0
; run: cttz_i64(0x6000000000000000) == 61
define i64 @cttz_i64(i64 %a) {
  %r = call i64 @llvm.cttz.i64(i64 %a, i1 false)
  ret i64 %r
}

; run: bitreverse_i12(3870) == 1935
define i12 @bitreverse_i12(i12 %a) {
  %r = call i12 @llvm.bitreverse.i12(i12 %a)
  ret i12 %r
}

; run: bitreverse_i128(0xF1E2D3C4B5A69788796A5B4C3D2E1F0B) == 0xD0F874BC32DA569E11E965AD23CB478F
define i128 @bitreverse_i128(i128 %a) {
  %r = call i128 @llvm.bitreverse.i128(i128 %a)
  ret i128 %r
}

; run: bswap_i16(61922) == 58097
define i16 @bswap_i16(i16 %a) {
  %r = call i16 @llvm.bswap.i16(i16 %a)
  ret i16 %r
}

; run: bswap_i48(0xF1E2D3C4B5A6) == 0xA6B5C4D3E2F1
define i48 @bswap_i48(i48 %a) {
  %r = call i48 @llvm.bswap.i48(i48 %a)
  ret i48 %r
}

; run: fshl_i24(0xABCDEF, 0x123456, 4) == 0xBCDEF1
; run: fshl_i24(0xABCDEF, 0x123456, 24) == 0xABCDEF
; run: fshl_i24(0xABCDEF, 0x123456, 47) == 0x891A2B
define i24 @fshl_i24(i24 %a, i24 %b, i24 %c) {
  %r = call i24 @llvm.fshl.i24(i24 %a, i24 %b, i24 %c)
  ret i24 %r
}

; run: fshr_i24(0xABCDEF, 0x123456, 4) == 0xF12345
; run: fshr_i24(0xABCDEF, 0x123456, 24) == 0x123456
; run: fshr_i24(0xABCDEF, 0x123456, 47) == 0x579BDE
define i24 @fshr_i24(i24 %a, i24 %b, i24 %c) {
  %r = call i24 @llvm.fshr.i24(i24 %a, i24 %b, i24 %c)
  ret i24 %r
}

; run: odd_to_odd(0xABCDE) == 0xCDE
define i12 @odd_to_odd(i20 %a) {
  %r = trunc i20 %a to i12
  ret i12 %r
}

; run: even_to_odd(0x123456789A) == 0x89A
define i12 @even_to_odd(i64 %a) {
  %r = trunc i64 %a to i12
  ret i12 %r
}

; run: extended_to_odd(-2) == -2
define i40 @extended_to_odd(i16 %a) {
  %r = sext i16 %a to i40
  ret i40 %r
}

; run: widening_products(-3, 5) == [-15, 0x4FFFFFFF1]
define {i64, i64} @widening_products(i32 %a, i32 %b) {
  %sa = sext i32 %a to i64
  %sb = sext i32 %b to i64
  %ua = zext i32 %a to i64
  %ub = zext i32 %b to i64
  %signed = mul i64 %sa, %sb
  %unsigned = mul i64 %ua, %ub
  %first = insertvalue {i64, i64} poison, i64 %signed, 0
  %r = insertvalue {i64, i64} %first, i64 %unsigned, 1
  ret {i64, i64} %r
}

; run: packed([-1, 7], [2, 3]) == [1, 3]
; run: packed([1, -9], [4, -5]) == [4, -14]
define <2 x i16> @packed(<2 x i16> %a, <2 x i16> %b) {
  %sum = add <2 x i16> %a, %b
  %r = call <2 x i16> @llvm.smin.v2i16(<2 x i16> %sum, <2 x i16> %b)
  ret <2 x i16> %r
}

; run: lanes([1, 2, 3, -4], [5, 6]) == [-4, 2, 6]
define <3 x i16> @lanes(<4 x i8> %bytes, <2 x i16> %pair) {
  %wide = sext <4 x i8> %bytes to <4 x i16>
  %frozen = freeze <2 x i16> %pair
  %second = extractelement <2 x i16> %frozen, i32 1
  %picked = shufflevector <4 x i16> %wide, <4 x i16> poison, <3 x i32> <i32 3, i32 1, i32 0>
  %r = insertelement <3 x i16> %picked, i16 %second, i32 2
  ret <3 x i16> %r
}
