; Shapes that `combine` rules and larger patterns look for.
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2

@tile = internal addrspace(3) global [4 x i32] poison

; run: identities(-7, 9) == -7
define i32 @identities(i32 %a, i32 %b) {
  %same = mul i32 %a, 1
  %quotient = sdiv i32 %same, 1
  %ones = or i32 %b, -1
  %kept = and i32 %quotient, %ones
  %flipped = xor i32 %kept, -1
  %back = xor i32 %flipped, -1
  %r = call i32 @llvm.fshl.i32(i32 %back, i32 %b, i32 64)
  ret i32 %r
}

; run: negated_choice(1, 5, 6) == 6
; run: negated_choice(0, 5, 6) == 5
define i32 @negated_choice(i1 %p, i32 %a, i32 %b) {
  %not = xor i1 %p, true
  %r = select i1 %not, i32 %a, i32 %b
  ret i32 %r
}

; run: negated_branch(1, &i32[0]) == 6
; run: negated_branch(0, &i32[0] -> [1]) == 5
define i32 @negated_branch(i1 %p, ptr %flag) {
  %not = xor i1 %p, true
  br i1 %not, label %then, label %else
then:
  store i32 1, ptr %flag
  ret i32 5
else:
  ret i32 6
}

; run: casts(0x1122338455667788) == 0xFFFFFF84
define i64 @casts(i64 %a) {
  %shifted = lshr i64 %a, 32
  %high = trunc i64 %shifted to i32
  %short = trunc i32 %high to i16
  %byte = trunc i16 %short to i8
  %wider = sext i8 %byte to i16
  %widest = sext i16 %wider to i32
  %r = zext i32 %widest to i64
  ret i64 %r
}

; run: unsigned_eighth(-1) == 0x1FFFFFFF
define i32 @unsigned_eighth(i32 %a) {
  %r = udiv i32 %a, 8
  ret i32 %r
}

; run: exact_eighth(-24) == -3
define i32 @exact_eighth(i32 %a) {
  %r = sdiv exact i32 %a, 8
  ret i32 %r
}

; run: known_space(1, 1) == [1, 0, 1]
; run: known_space(1, 2) == [1, 0, 0]
define [3 x i1] @known_space(i32 %i, i32 %j) {
  %first = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  %second = getelementptr i32, ptr addrspace(3) @tile, i32 %j
  %p = addrspacecast ptr addrspace(3) %first to ptr
  %q = addrspacecast ptr addrspace(3) %second to ptr
  %is_shared = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  %is_global = call i1 @llvm.nvvm.isspacep.global(ptr %p)
  %is_same = icmp eq ptr %p, %q
  %one = insertvalue [3 x i1] poison, i1 %is_shared, 0
  %two = insertvalue [3 x i1] %one, i1 %is_global, 1
  %r = insertvalue [3 x i1] %two, i1 %is_same, 2
  ret [3 x i1] %r
}

; run: negated(5) == -5
define i32 @negated(i32 %a) {
  %r = mul i32 %a, -1
  ret i32 %r
}
