; Shapes that have an instruction of their own.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_90 -mattr=+ptx80 -O2

; run: high_product(-2, 0x40000000) == -1
define i32 @high_product(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %high = lshr i64 %product, 32
  %r = trunc i64 %high to i32
  ret i32 %r
}

; run: wide_sums(-2, 0x40000000, 1) == 2147483649
define i64 @wide_sums(i32 %a, i32 %b, i64 %c) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %sum = add i64 %product, %c
  %scaled = mul i64 %x, -2147483647
  %more = add i64 %scaled, %sum
  %r = add i64 %more, 2
  ret i64 %r
}

; run: unsigned_wide_sums(0xFFFFFFFF, 2, 1) == 17179869181
define i64 @unsigned_wide_sums(i32 %a, i32 %b, i64 %c) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  %sum = add i64 %product, %c
  %scaled = mul i64 %y, 4294967295
  %r = add i64 %scaled, %sum
  ret i64 %r
}

; run: both(-17, 5) == [-2, -3]
define [2 x i64] @both(i64 %a, i64 %b) {
  %rest = srem i64 %a, %b
  %quotient = sdiv i64 %a, %b
  %1 = insertvalue [2 x i64] poison, i64 %rest, 0
  %2 = insertvalue [2 x i64] %1, i64 %quotient, 1
  ret [2 x i64] %2
}

; run: by_successor(1, 7, 2, 4, 9) == [21, 7, 70]
; run: by_successor(0, 7, 2, 4, 9) == [21, 35, 7]
define [3 x i32] @by_successor(i1 %p, i32 %a, i32 %b, i32 %c, i32 %d) {
  %b1 = add i32 %b, 1
  %c1 = add i32 %c, 1
  %d1 = add i32 %d, 1
  %unless = select i1 %p, i32 1, i32 %c1
  %when = select i1 %p, i32 %d1, i32 1
  %x = mul i32 %a, %b1
  %y = mul i32 %a, %unless
  %z = mul i32 %a, %when
  %1 = insertvalue [3 x i32] poison, i32 %x, 0
  %2 = insertvalue [3 x i32] %1, i32 %y, 1
  %3 = insertvalue [3 x i32] %2, i32 %z, 2
  ret [3 x i32] %3
}

; run: scaled(-3, 0x30000000, -2) == [-60, 0x3C0000000, -16]
define [3 x i64] @scaled(i32 %a, i32 %b, i16 %c) {
  %a5 = mul nsw i32 %a, 5
  %b5 = mul nuw i32 %b, 5
  %wide_a = sext i32 %a5 to i64
  %wide_b = zext i32 %b5 to i64
  %wide_c = sext i16 %c to i64
  %x = shl i64 %wide_a, 2
  %y = shl i64 %wide_b, 2
  %z = shl i64 %wide_c, 3
  %1 = insertvalue [3 x i64] poison, i64 %x, 0
  %2 = insertvalue [3 x i64] %1, i64 %y, 1
  %3 = insertvalue [3 x i64] %2, i64 %z, 2
  ret [3 x i64] %3
}

; run: fields(0x1234F678, 0xAAAAAAAA) == [0xF6, -10, 0xAAAA678A, 0x34F678AA]
define [4 x i32] @fields(i32 %a, i32 %b) {
  %down = lshr i32 %a, 8
  %unsigned = and i32 %down, 255
  %up = shl i32 %a, 16
  %signed = ashr i32 %up, 24
  %moved = shl i32 %a, 4
  %field = and i32 %moved, 65520
  %kept = and i32 %b, -65521
  %inserted = or i32 %kept, %field
  %left = shl i32 %a, 8
  %right = lshr i32 %b, 24
  %funnel = or i32 %left, %right
  %1 = insertvalue [4 x i32] poison, i32 %unsigned, 0
  %2 = insertvalue [4 x i32] %1, i32 %signed, 1
  %3 = insertvalue [4 x i32] %2, i32 %inserted, 2
  %4 = insertvalue [4 x i32] %3, i32 %funnel, 3
  ret [4 x i32] %4
}

; run: blend(0xF0, 0x12, 0x34) == [0x14, 0x14]
define [2 x i32] @blend(i32 %mask, i32 %a, i32 %b) {
  %differing = xor i32 %a, %b
  %flips = and i32 %differing, %mask
  %x = xor i32 %flips, %b
  %others = xor i32 %mask, -1
  %from_a = and i32 %mask, %a
  %from_b = and i32 %others, %b
  %y = or i32 %from_a, %from_b
  %1 = insertvalue [2 x i32] poison, i32 %x, 0
  %2 = insertvalue [2 x i32] %1, i32 %y, 1
  ret [2 x i32] %2
}

; run: magnitude(-9) == 9
; run: magnitude(4) == 4
define i32 @magnitude(i32 %a) {
  %negated = mul i32 %a, -1
  %is_natural = icmp sgt i32 %a, -1
  %r = select i1 %is_natural, i32 %a, i32 %negated
  ret i32 %r
}

; run: bytes([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, -11]) == [3, 0, 6, 5, 1, -11, 2, 8, 7, 7, 9, 0]
define <12 x i8> @bytes(<12 x i8> %a) {
  %r = shufflevector <12 x i8> %a, <12 x i8> poison, <12 x i32> <i32 3, i32 0, i32 6, i32 5, i32 1, i32 11, i32 2, i32 8, i32 7, i32 7, i32 9, i32 0>
  ret <12 x i8> %r
}

; run: any_byte([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, -11], 11) == -11
; run: any_byte([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, -11], 6) == 6
; run: any_byte([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, -11], 1) == 1
define i8 @any_byte(<12 x i8> %a, i32 %index) {
  %r = extractelement <12 x i8> %a, i32 %index
  ret i8 %r
}

; run: loaded_byte(&i8[-1]) == 256
define i16 @loaded_byte(ptr %p) {
  %byte = load i8, ptr %p
  %wide = zext i8 %byte to i16
  %r = add i16 %wide, 1
  ret i16 %r
}

; run: smaller([1, 5, nan, -0], [2, 4, 7, 0]) == [1, 4, 7, 0]
define <4 x half> @smaller(<4 x half> %a, <4 x half> %b) {
  %less = fcmp olt <4 x half> %a, %b
  %r = select <4 x i1> %less, <4 x half> %a, <4 x half> %b
  ret <4 x half> %r
}

; run: clamped_sums([65000, 1], [1000, 2]) == [65535, 3]
define <2 x i16> @clamped_sums(<2 x i16> %a, <2 x i16> %b) {
  %r = call <2 x i16> @llvm.uadd.sat.v2i16(<2 x i16> %a, <2 x i16> %b)
  ret <2 x i16> %r
}
