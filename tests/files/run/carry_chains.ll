; Carry chains of several lengths, with and without a carry that comes in.
; flags: -mcpu=sm_50 -O0
; flags: -mcpu=sm_90 -O2

; run: add_one_word(-1, 1) == [0, 1]
; run: add_one_word(0x82, 0xB7) == [0x139, 0]
define { i32, i32 } @add_one_word(i32 %a, i32 %b) {
  %d = call { i32, i32 } @ptx.add.cc.u32(i32 %a, i32 %b)
  ret { i32, i32 } %d
}

; run: add_384_bits([-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], 1) == [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
; run: add_384_bits([0x7F, 1, -1, 1, 0x80000000, 0x80000000, 0, 0xFFFFFFFE, 1, 1, 1, 1], [0, 1, 1, -1, 1, 1, 0xFFFFFFFE, 0, 0xFFFFFFFE, 1, 0, -1], 0) == [0x7F, 2, 0, 1, 0x80000002, 0x80000001, 0xFFFFFFFE, 0xFFFFFFFE, -1, 2, 1, 0, 1]
define { <12 x i32>, i32 } @add_384_bits(<12 x i32> %a, <12 x i32> %b, i32 %in) {
  %d = call { <12 x i32>, i32 } @ptx.addc.cc.u32(<12 x i32> %a, <12 x i32> %b, i32 %in)
  ret { <12 x i32>, i32 } %d
}

; run: subtract([0, 0, 0], [1, 0, 0]) == [-1, -1, -1, -1]
; run: subtract([0xFFFFFFFFFFFFFFFE, 0x17, 0x8000000000000000], [0, 0xFFFFFFFFFFFFFFFE, 0x8000000000000000]) == [0xFFFFFFFFFFFFFFFE, 0x19, -1, -1]
define { <3 x i64>, i64 } @subtract(<3 x i64> %a, <3 x i64> %b) {
  %d = call { <3 x i64>, i64 } @ptx.sub.cc.u64(<3 x i64> %a, <3 x i64> %b)
  ret { <3 x i64>, i64 } %d
}

; run: subtract_more([0, 0, 0, 0], [0, 0, 0, 0], -1) == [-1, -1, -1, -1, -1]
; run: subtract_more([-1, 0xFFFFFFFE, 1, 0x80000000], [1, -1, -1, -1], 0) == [0xFFFFFFFE, -1, 1, 0x80000000, -1]
define { <4 x i32>, i32 } @subtract_more(<4 x i32> %a, <4 x i32> %b, i32 %in) {
  %d = call { <4 x i32>, i32 } @ptx.subc.cc.u32(<4 x i32> %a, <4 x i32> %b, i32 %in)
  ret { <4 x i32>, i32 } %d
}

; run: low_halves([-1, -1, -1], [-1, -1, -1], [-1, -1, -1]) == [0, 1, 1, 1]
; run: low_halves([0, 0, 0x79], [-1, 0xE9, 1], [0x1C, 0xFFFFFFFE, 1]) == [0x1C, 0xFFFFFFFE, 0x7A, 0]
define { <3 x i32>, i32 } @low_halves(<3 x i32> %a, <3 x i32> %b, <3 x i32> %c) {
  %d = call { <3 x i32>, i32 } @ptx.mad.lo.cc.u32(<3 x i32> %a, <3 x i32> %b, <3 x i32> %c)
  ret { <3 x i32>, i32 } %d
}

; run: high_halves([-1, -1], [-1, -1], [-1, -1], 1) == [0xFFFFFFFFFFFFFFFE, 0xFFFFFFFFFFFFFFFE, 1]
; run: high_halves([0x42, 0x43], [0, 0xFFFFFFFFFFFFFFFE], [1, 0xFFFFFFFFFFFFFFFE], 0) == [1, 0x40, 1]
define { <2 x i64>, i64 } @high_halves(<2 x i64> %a, <2 x i64> %b, <2 x i64> %c, i64 %in) {
  %d = call { <2 x i64>, i64 } @ptx.madc.hi.cc.u64(<2 x i64> %a, <2 x i64> %b, <2 x i64> %c, i64 %in)
  ret { <2 x i64>, i64 } %d
}

; run: whole_products([-1, -1, -1, -1], [-1, -1, -1, -1], [-1, -1, -1, -1, -1, -1, -1, -1]) == [0, 0xFFFFFFFE, 1, 0xFFFFFFFE, 1, 0xFFFFFFFE, 1, 0xFFFFFFFE, 1]
; run: whole_products([1, 0x80000000, 0x80000000, 0xFFFFFFFE], [0xFFFFFFFE, -1, 0xFFFFFFFE, 0], [0x80000000, 0x5B, -1, 0, -1, 0, 0xB6, -1]) == [0x7FFFFFFE, 0x5C, 0x7FFFFFFF, 0x80000000, -1, 0x7FFFFFFF, 0xB6, -1, 0]
define { <8 x i32>, i32 } @whole_products(<4 x i32> %a, <4 x i32> %b, <8 x i32> %c) {
  %d = call { <8 x i32>, i32 } @ptx.mad.wide.cc.u32(<4 x i32> %a, <4 x i32> %b, <8 x i32> %c)
  ret { <8 x i32>, i32 } %d
}

; run: one_product(-1, -1, [-1, -1], 1) == [1, 0xFFFFFFFE, 1]
; run: one_product(0x80000000, 0xFFFFFFFE, [0x87, -1], 0) == [0x87, 0x7FFFFFFE, 1]
define { <2 x i32>, i32 } @one_product(i32 %a, i32 %b, <2 x i32> %c, i32 %in) {
  %d = call { <2 x i32>, i32 } @ptx.madc.wide.cc.u32(i32 %a, i32 %b, <2 x i32> %c, i32 %in)
  ret { <2 x i32>, i32 } %d
}

declare { i32, i32 } @ptx.add.cc.u32(i32, i32)
declare { <12 x i32>, i32 } @ptx.addc.cc.u32(<12 x i32>, <12 x i32>, i32)
declare { <3 x i64>, i64 } @ptx.sub.cc.u64(<3 x i64>, <3 x i64>)
declare { <4 x i32>, i32 } @ptx.subc.cc.u32(<4 x i32>, <4 x i32>, i32)
declare { <3 x i32>, i32 } @ptx.mad.lo.cc.u32(<3 x i32>, <3 x i32>, <3 x i32>)
declare { <2 x i64>, i64 } @ptx.madc.hi.cc.u64(<2 x i64>, <2 x i64>, <2 x i64>, i64)
declare { <8 x i32>, i32 } @ptx.mad.wide.cc.u32(<4 x i32>, <4 x i32>, <8 x i32>)
declare { <2 x i32>, i32 } @ptx.madc.wide.cc.u32(i32, i32, <2 x i32>, i32)
