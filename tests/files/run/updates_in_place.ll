; A register that is updated in place is not shared with a value that is still needed.
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2

; run: keeps_earlier_values(2, 1) == [2, 2, 6]
; run: keeps_earlier_values(2, 3) == [2, 18, 54]
define { i32, i32, i32 } @keeps_earlier_values(i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %next, %loop ]
  %old = phi i32 [ %start, %entry ], [ %new, %loop ]
  %new = call i32 asm "mul.lo.s32 $0, $0, 3;", "=r,0"(i32 %old)
  %next = sub i32 %left, 1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  %0 = insertvalue { i32, i32, i32 } poison, i32 %start, 0
  %1 = insertvalue { i32, i32, i32 } %0, i32 %old, 1
  %2 = insertvalue { i32, i32, i32 } %1, i32 %new, 2
  ret { i32, i32, i32 } %2
}

; The two edges of the first branch pass different constants.
; run: may_skip(0) == 7
; run: may_skip(2) == 9
define i32 @may_skip(i32 %n) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %left = phi i32 [ %n, %entry ], [ %next, %loop ]
  %old = phi i32 [ 1, %entry ], [ %new, %loop ]
  %new = call i32 asm "mul.lo.s32 $0, $0, 3;", "=r,0"(i32 %old)
  %next = sub i32 %left, 1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  %last = phi i32 [ 7, %entry ], [ %new, %loop ]
  ret i32 %last
}

; The assembly reads its second input after it has changed the first.
; run: reads_late(10) == 21
define i32 @reads_late(i32 %a) {
  %d = call i32 asm "add.s32 $0, $0, 1; add.s32 $0, $0, $2;", "=r,0,r"(i32 %a, i32 %a)
  ret i32 %d
}
