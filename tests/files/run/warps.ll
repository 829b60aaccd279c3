; What the four threads of a small warp exchange. Each reads its word and writes the answer back.
; flags: -mcpu=sm_80 -O0
; flags: -mcpu=sm_90 -O2

define ptr @own(ptr %words) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %at = getelementptr i32, ptr %words, i32 %lane
  ret ptr %at
}

; run: shuffle_up<<<1, 4>>>(&i32[6, -3, 12, 6] -> [6, 6, -3, 12])
define ptx_kernel void @shuffle_up(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.shfl.sync.up.i32(i32 15, i32 %a, i32 1, i32 0)
  store i32 %r, ptr %at
  ret void
}

; run: shuffle_down<<<1, 4>>>(&i32[6, -3, 12, 6] -> [-3, 12, 6, 6])
define ptx_kernel void @shuffle_down(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 15, i32 %a, i32 1, i32 3)
  store i32 %r, ptr %at
  ret void
}

; run: shuffle_bfly<<<1, 4>>>(&i32[6, -3, 12, 6] -> [-3, 6, 6, 12])
define ptx_kernel void @shuffle_bfly(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 15, i32 %a, i32 1, i32 3)
  store i32 %r, ptr %at
  ret void
}

; run: shuffle_idx<<<1, 4>>>(&i32[6, -3, 12, 6] -> [-3, -3, -3, -3])
define ptx_kernel void @shuffle_idx(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 15, i32 %a, i32 1, i32 3)
  store i32 %r, ptr %at
  ret void
}

; run: reduce_add<<<1, 4>>>(&i32[6, -3, 12, 6] -> [21, 21, 21, 21])
define ptx_kernel void @reduce_add(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.redux.sync.add(i32 %a, i32 15)
  store i32 %r, ptr %at
  ret void
}

; run: reduce_min<<<1, 4>>>(&i32[6, -3, 12, 6] -> [-3, -3, -3, -3])
define ptx_kernel void @reduce_min(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.redux.sync.min(i32 %a, i32 15)
  store i32 %r, ptr %at
  ret void
}

; run: reduce_max<<<1, 4>>>(&i32[6, -3, 12, 6] -> [12, 12, 12, 12])
define ptx_kernel void @reduce_max(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.redux.sync.max(i32 %a, i32 15)
  store i32 %r, ptr %at
  ret void
}

; run: reduce_umin<<<1, 4>>>(&i32[6, -3, 12, 6] -> [6, 6, 6, 6])
define ptx_kernel void @reduce_umin(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.redux.sync.umin(i32 %a, i32 15)
  store i32 %r, ptr %at
  ret void
}

; run: reduce_umax<<<1, 4>>>(&i32[6, -3, 12, 6] -> [-3, -3, -3, -3])
define ptx_kernel void @reduce_umax(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.redux.sync.umax(i32 %a, i32 15)
  store i32 %r, ptr %at
  ret void
}

; run: reduce_and<<<1, 4>>>(&i32[6, -3, 12, 6] -> [4, 4, 4, 4])
define ptx_kernel void @reduce_and(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.redux.sync.and(i32 %a, i32 15)
  store i32 %r, ptr %at
  ret void
}

; run: reduce_or<<<1, 4>>>(&i32[6, -3, 12, 6] -> [-1, -1, -1, -1])
define ptx_kernel void @reduce_or(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.redux.sync.or(i32 %a, i32 15)
  store i32 %r, ptr %at
  ret void
}

; run: reduce_xor<<<1, 4>>>(&i32[6, -3, 12, 6] -> [-15, -15, -15, -15])
define ptx_kernel void @reduce_xor(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.redux.sync.xor(i32 %a, i32 15)
  store i32 %r, ptr %at
  ret void
}

; run: vote_all<<<1, 4>>>(&i32[0, 0, 0, 0] -> [0, 0, 0, 0])
; run: vote_all<<<1, 4>>>(&i32[0, 1, 1, 0] -> [0, 0, 0, 0])
; run: vote_all<<<1, 4>>>(&i32[1, 1, 1, 1] -> [1, 1, 1, 1])
define ptx_kernel void @vote_all(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %p = trunc i32 %a to i1
  %q = call i1 @llvm.nvvm.vote.all.sync(i32 15, i1 %p)
  %r = zext i1 %q to i32
  store i32 %r, ptr %at
  ret void
}

; run: vote_any<<<1, 4>>>(&i32[0, 0, 0, 0] -> [0, 0, 0, 0])
; run: vote_any<<<1, 4>>>(&i32[0, 1, 1, 0] -> [1, 1, 1, 1])
; run: vote_any<<<1, 4>>>(&i32[1, 1, 1, 1] -> [1, 1, 1, 1])
define ptx_kernel void @vote_any(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %p = trunc i32 %a to i1
  %q = call i1 @llvm.nvvm.vote.any.sync(i32 15, i1 %p)
  %r = zext i1 %q to i32
  store i32 %r, ptr %at
  ret void
}

; run: vote_uni<<<1, 4>>>(&i32[0, 0, 0, 0] -> [1, 1, 1, 1])
; run: vote_uni<<<1, 4>>>(&i32[0, 1, 1, 0] -> [0, 0, 0, 0])
; run: vote_uni<<<1, 4>>>(&i32[1, 1, 1, 1] -> [1, 1, 1, 1])
define ptx_kernel void @vote_uni(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %p = trunc i32 %a to i1
  %q = call i1 @llvm.nvvm.vote.uni.sync(i32 15, i1 %p)
  %r = zext i1 %q to i32
  store i32 %r, ptr %at
  ret void
}

; run: match_any<<<1, 4>>>(&i32[6, -3, 12, 6] -> [9, 2, 4, 9])
define ptx_kernel void @match_any(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %r = call i32 @llvm.nvvm.match.any.sync.i32(i32 15, i32 %a)
  store i32 %r, ptr %at
  ret void
}

; run: match_all<<<1, 4>>>(&i32[6, -3, 12, 6] -> [0, 0, 0, 0])
; run: match_all<<<1, 4>>>(&i32[5, 5, 5, 5] -> [15, 15, 15, 15])
define ptx_kernel void @match_all(ptr %words) {
  %at = call ptr @own(ptr %words)
  %a = load i32, ptr %at
  %both = call {i32, i1} @llvm.nvvm.match.all.sync.i32p(i32 15, i32 %a)
  %r = extractvalue {i32, i1} %both, 0
  store i32 %r, ptr %at
  ret void
}
