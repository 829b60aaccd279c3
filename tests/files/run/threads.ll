; Shared memory, barriers and warps.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2 -nvptx-short-ptr

@tile = internal addrspace(3) global [64 x i32] poison

; Each thread takes the number of the one 48 places on, which is mostly in the other warp.
; run: rotate<<<2, 64>>>(&i32[_ * 128] -> [3 * 16, 0 * 16, 1 * 16, 2 * 16, 7 * 16, 4 * 16, 5 * 16, 6 * 16])
define ptx_kernel void @rotate(ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %first = mul i32 %block, %size
  %index = add i32 %first, %thread
  %number = lshr i32 %index, 4
  %own = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %thread
  store i32 %number, ptr %own
  call void @llvm.nvvm.barrier0()
  %ahead = add i32 %thread, 48
  %other = urem i32 %ahead, %size
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %taken = load i32, ptr addrspace(3) %theirs
  %at = getelementptr i32, ptr %out, i32 %index
  store i32 %taken, ptr %at
  ret void
}

; Every lane ends with the sum of the lane numbers, and with the mask of the odd lanes.
; run: butterfly<<<1, 32>>>(&i32[_ * 32] -> [496 * 32], &i32[_ * 32] -> [0xAAAAAAAA * 32])
define ptx_kernel void @butterfly(ptr %sums, ptr %masks) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  br label %next
next:
  %distance = phi i32 [ 16, %entry ], [ %nearer, %next ]
  %own = phi i32 [ %lane, %entry ], [ %sum, %next ]
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %own, i32 %distance, i32 31)
  %sum = add i32 %own, %other
  %nearer = lshr i32 %distance, 1
  %done = icmp eq i32 %nearer, 0
  br i1 %done, label %exit, label %next
exit:
  %is_odd = trunc i32 %lane to i1
  %mask = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %is_odd)
  %sum_at = getelementptr i32, ptr %sums, i32 %lane
  store i32 %sum, ptr %sum_at
  %mask_at = getelementptr i32, ptr %masks, i32 %lane
  store i32 %mask, ptr %mask_at
  ret void
}
