; A pointer that is always shared is narrowed, through a loop. One that may be either stays generic,
; and a parameter that names its space is left alone.
; flags: -mcpu=sm_80 -nvptx-short-ptr -print-after=dead-code
@tile = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @k(ptr %out, ptr addrspace(3) %given, i1 %c) {
entry:
  %start = addrspacecast ptr addrspace(3) @tile to ptr
  br label %loop
loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  %value = load i32, ptr %at
  %next = getelementptr i32, ptr %at, i64 1
  %more = icmp ne i32 %value, 0
  br i1 %more, label %loop, label %done
done:
  %either = select i1 %c, ptr %out, ptr %next
  store i32 1, ptr %either
  store i32 2, ptr %out
  store i32 3, ptr addrspace(3) %given
  ret void
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80 -nvptx-short-ptr -print-after=dead-code
; // k after dead-code
; b0:
;     v0: i64 = load<weak, none, param, 8>($param0)
;     v1: i64 = from_generic<global>(v0)
;     v2: i32 = load<weak, none, param, 4>($param1)
;     v3: i8 = load<weak, none, param, 1>($param2)
;     v4: i16 = anyext(v3)
;     v5: i16 = and(v4, 1)
;     v6: i1 = icmp<ne>(v5, 0)
;     jump b1(@tile)
; b1(v7: i32):
;     v8: i32 = load<weak, none, shared, 4>(v7)
;     v9: i32 = add(v7, 4)
;     v10: i64 = zext(v9)
;     v11: i64 = to_generic<shared>(v10)
;     v12: i1 = icmp<ne>(v8, 0)
;     branch(v12) b1(v9) b2
; b2:
;     v13: i64 = select(v6, v0, v11)
;     store<weak, none, generic, 4>(v13, 1)
;     store<weak, none, global, 4>(v1, 2)
;     store<weak, none, shared, 4>(v2, 3)
;     return
