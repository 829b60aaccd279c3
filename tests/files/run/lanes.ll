; The intrinsics that move or number lanes.
; flags: -mcpu=sm_50 -O0
; flags: -mcpu=sm_90 -O2

; run: splice([1, 2, 3], [4, 5, 6]) == [2, 3, 4, 3, 4, 5, 2, 3, 4]
define [3 x <3 x i32>] @splice(<3 x i32> %a, <3 x i32> %b) {
  %left = call <3 x i32> @llvm.vector.splice.left.v3i32(<3 x i32> %a, <3 x i32> %b, i32 1)
  %right = call <3 x i32> @llvm.vector.splice.right.v3i32(<3 x i32> %a, <3 x i32> %b, i32 1)
  %old = call <3 x i32> @llvm.experimental.vector.splice.v3i32(<3 x i32> %a, <3 x i32> %b, i32 -2)
  %1 = insertvalue [3 x <3 x i32>] poison, <3 x i32> %left, 0
  %2 = insertvalue [3 x <3 x i32>] %1, <3 x i32> %right, 1
  %3 = insertvalue [3 x <3 x i32>] %2, <3 x i32> %old, 2
  ret [3 x <3 x i32>] %3
}

; run: interleave([1, 2], [3, 4], [5, 6]) == [1, 3, 5, 2, 4, 6]
define <6 x i16> @interleave(<2 x i16> %a, <2 x i16> %b, <2 x i16> %c) {
  %r = call <6 x i16> @llvm.vector.interleave3.v6i16(<2 x i16> %a, <2 x i16> %b, <2 x i16> %c)
  ret <6 x i16> %r
}

; run: deinterleave([0, 1, 2, 3, 4, 5, 6, 7]) == [0, 2, 4, 6, 1, 3, 5, 7]
define { <4 x i8>, <4 x i8> } @deinterleave(<8 x i8> %a) {
  %r = call { <4 x i8>, <4 x i8> } @llvm.vector.deinterleave2.v8i8(<8 x i8> %a)
  ret { <4 x i8>, <4 x i8> } %r
}

; run: compress([10, 20, 30, 40], 0xA) == [20, 40, 2, 3]
; run: compress([10, 20, 30, 40], 0xF) == [10, 20, 30, 40]
; run: compress([10, 20, 30, 40], 0) == [0, 1, 2, 3]
define <4 x i32> @compress(<4 x i32> %a, i4 %bits) {
  %mask = bitcast i4 %bits to <4 x i1>
  %rest = call <4 x i32> @llvm.stepvector.v4i32()
  %r = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %a, <4 x i1> %mask, <4 x i32> %rest)
  ret <4 x i32> %r
}

; run: active(5, 7) == 3
; run: active(254, 255) == 1
; run: active(9, 7) == 0
; run: active(0, 200) == 15
define i4 @active(i8 %base, i8 %limit) {
  %mask = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 %base, i8 %limit)
  %r = bitcast <4 x i1> %mask to i4
  ret i4 %r
}

; run: first([0, 0, 8, 1]) == 2
; run: first([0, 0, 0, 0]) == 4
define i32 @first(<4 x i16> %a) {
  %r = call i32 @llvm.experimental.cttz.elts.i32.v4i16(<4 x i16> %a, i1 false)
  ret i32 %r
}

; run: expand(&i32[7, 8], 0xA) == [-1, 7, -1, 8]
; run: expand(&i32[], 0) == [-1, -1, -1, -1]
define <4 x i32> @expand(ptr %p, i4 %bits) {
  %mask = bitcast i4 %bits to <4 x i1>
  %r = call <4 x i32> @llvm.masked.expandload.v4i32(ptr align 4 %p, <4 x i1> %mask, <4 x i32> splat (i32 -1))
  ret <4 x i32> %r
}

; run: pack(&i16[0, 0, 0] -> [1, 4, 0], 0x9, [1, 2, 3, 4])
define void @pack(ptr %p, i4 %bits, <4 x i16> %v) {
  %mask = bitcast i4 %bits to <4 x i1>
  call void @llvm.masked.compressstore.v4i16(<4 x i16> %v, ptr %p, <4 x i1> %mask)
  ret void
}
