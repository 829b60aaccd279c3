; Variadic, indirect and recursive calls, and a stack that grows.
; flags: -mcpu=sm_52 -O0
; flags: -mcpu=sm_52 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2 -nvptx-short-ptr

%gathered = type { i32, double, i64, i16, <4 x float>, i8, i128, float }

define void @gather(ptr %out, ...) {
  %list = alloca ptr
  %copy = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, double
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %skipped = va_arg ptr %list, i64
  %c = va_arg ptr %copy, i64
  %d = va_arg ptr %list, i16
  %e = va_arg ptr %list, <4 x float>
  %f = va_arg ptr %list, i8
  %g = va_arg ptr %list, i128
  %h = va_arg ptr %list, float
  call void @llvm.va_end.p0(ptr %list)
  %1 = insertvalue %gathered poison, i32 %a, 0
  %2 = insertvalue %gathered %1, double %b, 1
  %3 = insertvalue %gathered %2, i64 %c, 2
  %4 = insertvalue %gathered %3, i16 %d, 3
  %5 = insertvalue %gathered %4, <4 x float> %e, 4
  %6 = insertvalue %gathered %5, i8 %f, 5
  %7 = insertvalue %gathered %6, i128 %g, 6
  %8 = insertvalue %gathered %7, float %h, 7
  store %gathered %8, ptr %out
  ret void
}

; run: variadic(&%gathered[_ * 11] -> [-1, 2.5, 3, 4, 5, 6, 7, 8, 9, -10, 11], [5, 6, 7, 8])
define ptx_kernel void @variadic(ptr %out, <4 x float> %v) {
  call void (ptr, ...) @gather(ptr %out, i32 -1, double 2.5, i64 3, i16 4, <4 x float> %v, i8 9, i128 -10, float 11.0)
  ret void
}

define <3 x i16> @doubled(<3 x i16> %v, i1 %unused) {
  %r = add <3 x i16> %v, %v
  ret <3 x i16> %r
}

define <3 x i16> @negated(<3 x i16> %v, i1 %really) {
  %minus = sub <3 x i16> zeroinitializer, %v
  %r = select i1 %really, <3 x i16> %minus, <3 x i16> %v
  ret <3 x i16> %r
}

@negated_again = alias <3 x i16> (<3 x i16>, i1), ptr @negated
@table = addrspace(4) constant [3 x ptr] [ptr @doubled, ptr @negated, ptr @negated_again]

; run: indirect(0, [1, 2, 0x8001]) == [2, 4, 2]
; run: indirect(1, [1, 2, 3]) == [-1, -2, -3]
; run: indirect(2, [4, 0, -6]) == [-4, 0, 6]
define <3 x i16> @indirect(i32 %which, <3 x i16> %v) {
  %at = getelementptr ptr, ptr addrspace(4) @table, i32 %which
  %callee = load ptr, ptr addrspace(4) %at
  %r = call <3 x i16> %callee(<3 x i16> %v, i1 true)
  ret <3 x i16> %r
}

; Each call keeps its own slot.
; run: factorial(25) == 15511210043330985984000000
define i96 @factorial(i96 %n) {
  %slot = alloca i96
  store volatile i96 %n, ptr %slot
  %is_last = icmp eq i96 %n, 0
  br i1 %is_last, label %last, label %deeper
last:
  ret i96 1
deeper:
  %less = sub i96 %n, 1
  %rest = call i96 @factorial(i96 %less)
  %own = load volatile i96, ptr %slot
  %product = mul i96 %own, %rest
  ret i96 %product
}

; Sums the last element of a new array of each length up to `n`, and the low bits of its address.
; run: growing(4) == 10
define i32 @growing(i32 %n) {
entry:
  br label %next
next:
  %length = phi i32 [ 1, %entry ], [ %longer, %next ]
  %sum = phi i32 [ 0, %entry ], [ %total, %next ]
  %top = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i32 %length, align 64
  %end = getelementptr i32, ptr %array, i32 %length
  %last = getelementptr i32, ptr %end, i32 -1
  store volatile i32 %length, ptr %last
  %value = load volatile i32, ptr %last
  %address = ptrtoint ptr %array to i32
  %excess = urem i32 %address, 64
  call void @llvm.stackrestore.p0(ptr %top)
  %term = add i32 %value, %excess
  %total = add i32 %sum, %term
  %longer = add i32 %length, 1
  %done = icmp eq i32 %length, %n
  br i1 %done, label %exit, label %next
exit:
  ret i32 %total
}
