; Addresses in initial values: cyclic, offset, generic, unaligned and cut short. Constructors.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2 -nvptx-short-ptr

%node = type { ptr, i32 }
@first = addrspace(1) global %node { ptr addrspacecast (ptr addrspace(1) @second to ptr), i32 1 }
@second = addrspace(1) global %node { ptr addrspacecast (ptr addrspace(4) @third to ptr), i32 20 }
@third = addrspace(4) constant %node { ptr addrspacecast (ptr addrspace(1) @first to ptr), i32 300 }
@loop = addrspace(1) global %node { ptr addrspacecast (ptr addrspace(1) @loop to ptr), i32 7 }

define i32 @walk(ptr %start, i32 %count) {
entry:
  br label %next
next:
  %node = phi ptr [ %start, %entry ], [ %link, %next ]
  %sum = phi i32 [ 0, %entry ], [ %total, %next ]
  %left = phi i32 [ %count, %entry ], [ %fewer, %next ]
  %link = load ptr, ptr %node
  %at = getelementptr %node, ptr %node, i64 0, i32 1
  %value = load i32, ptr %at
  %total = add i32 %sum, %value
  %fewer = sub i32 %left, 1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %next
exit:
  ret i32 %total
}

; run: ring(5) == 342
define i32 @ring(i32 %count) {
  %sum = call i32 @walk(ptr addrspacecast (ptr addrspace(1) @first to ptr), i32 %count)
  ret i32 %sum
}

; run: own_address(3) == 21
define i32 @own_address(i32 %count) {
  %sum = call i32 @walk(ptr addrspacecast (ptr addrspace(1) @loop to ptr), i32 %count)
  ret i32 %sum
}

@text = addrspace(1) global [4 x i8] c"wxyz"
@packed = addrspace(1) global <{ i8, ptr addrspace(1), i8 }>
  <{ i8 1, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @text, i64 2), i8 2 }>

; run: unaligned() == 0x79
define i8 @unaligned() {
  %p = load ptr addrspace(1), ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @packed, i64 1), align 1
  %letter = load i8, ptr addrspace(1) %p
  ret i8 %letter
}

@short = addrspace(1) global { i32, i16, i16 } {
  i32 ptrtoint (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @text, i64 3) to i32),
  i16 ptrtoint (ptr addrspace(1) @text to i16),
  i16 77
}

; Each field less the address of `text`.
; run: cut_short() == [3, 0, 77]
define { i32, i16, i16 } @cut_short() {
  %all = load volatile { i32, i16, i16 }, ptr addrspace(1) @short
  %word = extractvalue { i32, i16, i16 } %all, 0
  %half = extractvalue { i32, i16, i16 } %all, 1
  %a = sub i32 %word, ptrtoint (ptr addrspace(1) @text to i32)
  %b = sub i16 %half, ptrtoint (ptr addrspace(1) @text to i16)
  %1 = insertvalue { i32, i16, i16 } %all, i32 %a, 0
  %2 = insertvalue { i32, i16, i16 } %1, i16 %b, 1
  ret { i32, i16, i16 } %2
}

; Each constructor and destructor appends a digit.
@digits = addrspace(1) global i32 9
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 1000, ptr @two, ptr null }, { i32, ptr, ptr } { i32 200, ptr @one, ptr null }
]
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @one, ptr null }, { i32, ptr, ptr } { i32 1000, ptr @two, ptr null }
]

; run: nvptx$device$init()
; run: append(0) == 9120
; run: nvptx$device$fini()
; run: append(0) == 9120210
define i32 @append(i32 %digit) {
  %old = load i32, ptr addrspace(1) @digits
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr addrspace(1) @digits
  ret i32 %new
}

define internal void @one() {
  call i32 @append(i32 1)
  ret void
}

define internal void @two() {
  call i32 @append(i32 2)
  ret void
}
