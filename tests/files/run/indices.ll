; Constants move out of indices only where the narrow sums cannot wrap.
; flags: -mcpu=sm_80 -O0
; flags: -mcpu=sm_80 -O2

; `row + i` alone would overflow.
; run: signed(&i8[10, 11, 12], 0x80000000, -1, 0x80000000) == 10
; run: signed(&i8[10, 11, 12], -4, 5, 0) == 12
define i8 @signed(ptr %p, i32 %row, i32 %i, i32 %back) {
  %undo = zext i32 %back to i64
  %base = getelementptr i8, ptr %p, i64 %undo
  %next = add nsw i32 %i, 1
  %index = add nsw i32 %next, %row
  %at = getelementptr i8, ptr %base, i32 %index
  %r = load i8, ptr %at
  ret i8 %r
}

; run: unsigned(&i32[10, 11, 12, 13], 1, 0) == 12
; run: unsigned(&i32[10, 11, 12, 13], 0, 2) == 13
define i32 @unsigned(ptr %p, i32 %row, i32 %i) {
  %next = or disjoint i32 %i, 1
  %index = add nuw i32 %row, %next
  %wide = zext i32 %index to i64
  %at = getelementptr i32, ptr %p, i64 %wide
  %r = load i32, ptr %at
  ret i32 %r
}

; run: inner_wraps(&i32[10, 11, 12], 1, -1) == 11
define i32 @inner_wraps(ptr %p, i32 %row, i32 %i) {
  %next = add i32 %i, 1
  %index = add nuw i32 %row, %next
  %wide = zext i32 %index to i64
  %at = getelementptr i32, ptr %p, i64 %wide
  %r = load i32, ptr %at
  ret i32 %r
}

; run: outer_wraps(&i32[10, 11, 12], -1, 2) == 12
define i32 @outer_wraps(ptr %p, i32 %row, i32 %i) {
  %next = add nuw i32 %i, 1
  %index = add i32 %row, %next
  %wide = zext i32 %index to i64
  %at = getelementptr i32, ptr %p, i64 %wide
  %r = load i32, ptr %at
  ret i32 %r
}
