; `memcpy`, `memmove` and `memset`, short, long and of a length that is not constant.
; Each test numbers the bytes of a buffer, and gives a hash of them after the transfer.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2

@buffer = addrspace(1) global [400 x i8] zeroinitializer, align 16

; Gives the sum of each byte times 31 to the power of its distance from the end, and sets byte `i`
; to `i % 251`.
; run: hash_and_number() == 0
define i32 @hash_and_number() {
entry:
  br label %next
next:
  %i = phi i32 [ 0, %entry ], [ %following, %next ]
  %old = phi i32 [ 0, %entry ], [ %hash, %next ]
  %at = getelementptr i8, ptr addrspace(1) @buffer, i32 %i
  %byte = load i8, ptr addrspace(1) %at
  %term = zext i8 %byte to i32
  %scaled = mul i32 %old, 31
  %hash = add i32 %scaled, %term
  %number = urem i32 %i, 251
  %low = trunc i32 %number to i8
  store i8 %low, ptr addrspace(1) %at
  %following = add i32 %i, 1
  %done = icmp eq i32 %following, 400
  br i1 %done, label %exit, label %next
exit:
  ret i32 %hash
}

; run: copy_short(16, 368) == 0x218B7728
define i32 @copy_short(i32 %to, i32 %from) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  %q = getelementptr i8, ptr addrspacecast (ptr addrspace(1) @buffer to ptr), i32 %from
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 16 %p, ptr align 16 %q, i64 31, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}

; run: copy_long(0, 208) == 0xF4C9127D
define i32 @copy_long(i32 %to, i32 %from) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  %q = getelementptr i8, ptr addrspacecast (ptr addrspace(1) @buffer to ptr), i32 %from
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 16 %p, ptr align 16 %q, i64 191, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}

; run: copy_unaligned(1, 270) == 0x570B674D
define i32 @copy_unaligned(i32 %to, i32 %from) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  %q = getelementptr i8, ptr addrspacecast (ptr addrspace(1) @buffer to ptr), i32 %from
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 1 %p, ptr align 1 %q, i64 130, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}

; run: copy_any(8, 200, 0) == 0xAD22518D
; run: copy_any(8, 200, 1) == 0xA0E7F8CD
; run: copy_any(8, 200, 8) == 0x233EB18D
; run: copy_any(8, 200, 15) == 0x7CB250CD
; run: copy_any(8, 200, 192) == 0xA40B27D2
define i32 @copy_any(i32 %to, i32 %from, i64 %length) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  %q = getelementptr i8, ptr addrspacecast (ptr addrspace(1) @buffer to ptr), i32 %from
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 8 %p, ptr align 8 %q, i64 %length, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}

; run: copy_byte_count(200, 0, 199) == 0x5AB6AC95
define i32 @copy_byte_count(i32 %to, i32 %from, i8 %length) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  %q = getelementptr i8, ptr addrspacecast (ptr addrspace(1) @buffer to ptr), i32 %from
  call void @llvm.memcpy.p1.p0.i8(ptr addrspace(1) align 4 %p, ptr align 4 %q, i8 %length, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}

; run: move_short(4, 8) == 0x306F1C09
; run: move_short(8, 4) == 0x6BB4E911
define i32 @move_short(i32 %to, i32 %from) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  %q = getelementptr i8, ptr addrspacecast (ptr addrspace(1) @buffer to ptr), i32 %from
  call void @llvm.memmove.p1.p0.i64(ptr addrspace(1) align 4 %p, ptr align 4 %q, i64 45, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}

; run: move_long(16, 32) == 0xDD2C9C7D
; run: move_long(32, 16) == 0x7EC4269D
; run: move_long(48, 48) == 0xAD22518D
define i32 @move_long(i32 %to, i32 %from) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  %q = getelementptr i8, ptr addrspacecast (ptr addrspace(1) @buffer to ptr), i32 %from
  call void @llvm.memmove.p1.p0.i64(ptr addrspace(1) align 16 %p, ptr align 16 %q, i64 303, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}

; run: move_unaligned(1, 2) == 0x60ECE50D
; run: move_unaligned(2, 1) == 0x864D550D
define i32 @move_unaligned(i32 %to, i32 %from) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  %q = getelementptr i8, ptr addrspacecast (ptr addrspace(1) @buffer to ptr), i32 %from
  call void @llvm.memmove.p1.p0.i64(ptr addrspace(1) align 1 %p, ptr align 1 %q, i64 200, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}

; run: move_any(4, 8, 0) == 0xAD22518D
; run: move_any(4, 8, 3) == 0xB1BE3689
; run: move_any(4, 8, 4) == 0xB483328D
; run: move_any(4, 8, 391) == 0x1E12C449
; run: move_any(8, 4, 0) == 0xAD22518D
; run: move_any(8, 4, 3) == 0xE5B48E91
; run: move_any(8, 4, 4) == 0xD828F08D
; run: move_any(8, 4, 391) == 0x7B7320D1
define i32 @move_any(i32 %to, i32 %from, i32 %length) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  %q = getelementptr i8, ptr addrspacecast (ptr addrspace(1) @buffer to ptr), i32 %from
  call void @llvm.memmove.p1.p0.i32(ptr addrspace(1) align 4 %p, ptr align 4 %q, i32 %length, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}

; run: set_short(8, 171) == 0x296A5D75
define i32 @set_short(i32 %to, i8 %byte) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 8 %p, i8 %byte, i64 23, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}

; run: set_long(16, 128) == 0x7B3AF01C
define i32 @set_long(i32 %to, i8 %byte) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 16 %p, i8 %byte, i64 383, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}

; run: set_any(16, 254, 0) == 0xAD22518D
; run: set_any(16, 254, 1) == 0x9E921ADF
; run: set_any(16, 254, 16) == 0xA792FF85
; run: set_any(16, 254, 47) == 0xA68DB0B6
; run: set_any(16, 254, 384) == 0x50A0C008
define i32 @set_any(i32 %to, i8 %byte, i16 %length) {
  %p = getelementptr i8, ptr addrspace(1) @buffer, i32 %to
  call void @llvm.memset.p1.i16(ptr addrspace(1) align 16 %p, i8 %byte, i16 %length, i1 false)
  %hash = call i32 @hash_and_number()
  ret i32 %hash
}
