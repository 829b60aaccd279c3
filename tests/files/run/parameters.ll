; Parameters of odd widths, aggregates, `byval` at any alignment, and kernels under another name.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2 -nvptx-short-ptr

; run: widen(&i128[_ * 6] -> [1, 5, -3, 0xABCDEF, -2, 0x1FFFFFFFFFFFFFFFE], 1, 5, 0xABCDEF, -2, -2)
; run: widen(&i128[_ * 6] -> [0, 3, 3, 1, 0x7FFFFFFFFFFF, 9], 0, 3, 1, 0x7FFFFFFFFFFF, 9)
define ptx_kernel void @widen(ptr %out, i1 %a, i3 %b, i24 %c, i48 %d, i65 %e) {
  %a.wide = zext i1 %a to i128
  %b.wide = zext i3 %b to i128
  %b.signed = sext i3 %b to i128
  %c.wide = zext i24 %c to i128
  %d.signed = sext i48 %d to i128
  %e.wide = zext i65 %e to i128
  %1 = insertvalue [6 x i128] poison, i128 %a.wide, 0
  %2 = insertvalue [6 x i128] %1, i128 %b.wide, 1
  %3 = insertvalue [6 x i128] %2, i128 %b.signed, 2
  %4 = insertvalue [6 x i128] %3, i128 %c.wide, 3
  %5 = insertvalue [6 x i128] %4, i128 %d.signed, 4
  %6 = insertvalue [6 x i128] %5, i128 %e.wide, 5
  store [6 x i128] %6, ptr %out
  ret void
}

; run: signed_sum(-100, 200) == 100
; run: signed_sum(-100, 1) == -99
define signext i8 @signed_sum(i8 signext %a, i8 zeroext %b) {
  %sum = add i8 %a, %b
  ret i8 %sum
}

; run: unsigned_difference(1, 2) == 0x1FFF
define zeroext i13 @unsigned_difference(i13 %a, i13 %b) {
  %difference = sub i13 %a, %b
  ret i13 %difference
}

%mixed = type { i8, <3 x half>, i1, double, [2 x i24] }

define %mixed @replace_double(%mixed %m, double %x) {
  %changed = insertvalue %mixed %m, double %x, 3
  ret %mixed %changed
}

; run: relay([200, 1, -2, 0.5, 1, 7, 0x123456, -1]) == [200, 1, -2, 0.5, 1, 2.25, 0x123456, -1]
define %mixed @relay(%mixed %m) {
  %changed = call %mixed @replace_double(%mixed %m, double 2.25)
  ret %mixed %changed
}

%page = type [5 x i32]

; Gives the second word plus the low bits of the address, and overwrites its own copy.
define i32 @second_word(ptr byval(%page) align 1024 %p) {
  %at = getelementptr i32, ptr %p, i64 1
  %word = load volatile i32, ptr %at
  store volatile i32 0, ptr %at
  %address = ptrtoint ptr %p to i32
  %excess = urem i32 %address, 1024
  %sum = add i32 %word, %excess
  ret i32 %sum
}

; run: overaligned([10, 21, 30, 40, 50], &i32[_] -> [42])
define ptx_kernel void @overaligned(ptr byval(%page) %p, ptr %out) {
  %copy = alloca %page, align 1024
  %page = load %page, ptr %p
  store %page %page, ptr %copy
  %first = call i32 @second_word(ptr byval(%page) align 1024 %copy)
  %again = call i32 @second_word(ptr byval(%page) align 1024 %copy)
  %sum = add i32 %first, %again
  store i32 %sum, ptr %out
  ret void
}

; Each thread changes its own copy of the parameter.
; run: written<<<1, 3>>>([10, 20, 30, 40, 50], &i32[_ * 3] -> [20, 21, 20])
; run: exported<<<1, 2>>>([0, -5, 0, 0, 0], &i32[_, _] -> [-5, -4])
@exported = alias void (ptr, ptr), ptr @written
define ptx_kernel void @written(ptr byval(%page) align 256 %p, ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr %p, i32 %thread
  %old = load i32, ptr %own
  %new = add i32 %old, 1
  store i32 %new, ptr %own
  %second = getelementptr i32, ptr %p, i32 1
  %word = load i32, ptr %second
  %at = getelementptr i32, ptr %out, i32 %thread
  store i32 %word, ptr %at
  ret void
}
