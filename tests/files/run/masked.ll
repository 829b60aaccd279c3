; Masked accesses touch only the lanes that are on, even where the others are out of bounds.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2 -nvptx-short-ptr

; run: load(&i16[1, 2, 3, 4], 0xF) == [1, 2, 3, 4]
; run: load(&i16[1, 2, 3], 0x5) == [1, -2, 3, -4]
; run: load(&i16[], 0) == [-1, -2, -3, -4]
define <4 x i16> @load(ptr %p, i4 %bits) {
  %mask = bitcast i4 %bits to <4 x i1>
  %r = call <4 x i16> @llvm.masked.load.v4i16.p0(ptr %p, i32 2, <4 x i1> %mask, <4 x i16> <i16 -1, i16 -2, i16 -3, i16 -4>)
  ret <4 x i16> %r
}

; run: store(&double[0, 0, 0] -> [1, 0, 3], 0x5, [1, 2, 3])
; run: store(&double[0, 0] -> [0, 2], 0x2, [1, 2, 3])
; run: store(&double[], 0, [1, 2, 3])
define void @store(ptr %p, i3 %bits, <3 x double> %v) {
  %mask = bitcast i3 %bits to <3 x i1>
  call void @llvm.masked.store.v3f64.p0(<3 x double> %v, ptr %p, i32 8, <3 x i1> %mask)
  ret void
}

; run: constant_mask(&i32[1, 2, 3] -> [1, 1, 9])
define void @constant_mask(ptr %p) {
  %v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, i32 4, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i32> splat (i32 9))
  %next = getelementptr i32, ptr %p, i64 1
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr %next, i32 4, <4 x i1> <i1 1, i1 1, i1 0, i1 0>)
  ret void
}

; A negative index turns its lane off. Of two stores to one place, the later lane wins.
; run: exchange(&i8[10, 20, 30] -> [4, 20, 1], [2, -900, 0, 0]) == [30, 0, 10, 10]
define <4 x i8> @exchange(ptr %p, <4 x i32> %indices) {
  %mask = icmp sge <4 x i32> %indices, zeroinitializer
  %places = getelementptr i8, ptr %p, <4 x i32> %indices
  %old = call <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr> %places, i32 1, <4 x i1> %mask, <4 x i8> zeroinitializer)
  call void @llvm.masked.scatter.v4i8.v4p0(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x ptr> %places, i32 1, <4 x i1> %mask)
  ret <4 x i8> %old
}
