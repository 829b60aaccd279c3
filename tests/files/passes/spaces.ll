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
; // after dead-code
; k {
; b0:
;     v0: i64 = load<weak, none, param, 8>($param0)
;     v1: i64 = from_generic<global>(v0)
;     v2: i64 = to_generic<global>(v1)
;     v3: i32 = load<weak, none, param, 4>($param1)
;     v4: i8 = load<weak, none, param, 1>($param2)
;     v5: i16 = anyext(v4)
;     v6: i16 = and(v5, 1)
;     v7: i1 = icmp<ne>(v6, 0)
;     jump b1(@tile)
; b1(v8: i32):
;     v9: i32 = load<weak, none, shared, 4>(v8)
;     v10: i32 = add(v8, 4)
;     v11: i64 = zext(v10)
;     v12: i64 = to_generic<shared>(v11)
;     v13: i1 = icmp<ne>(v9, 0)
;     branch(v13) b1(v10) b2
; b2:
;     v14: i64 = select(v7, v2, v12)
;     store<weak, none, generic, 4>(v14, 1)
;     store<weak, none, global, 4>(v1, 2)
;     store<weak, none, shared, 4>(v3, 3)
;     return
; }
