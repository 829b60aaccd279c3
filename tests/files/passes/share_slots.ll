; `first` and `second` are never alive together. `carried` is alive round the loop, with both.
; flags: -mcpu=sm_80 --stop-after=share-slots

define void @slots(i1 %again) {
entry:
  %first = alloca [4 x i32]
  %second = alloca [8 x i32]
  %carried = alloca [2 x i32]
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @use(ptr %first)
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  call void @llvm.lifetime.end.p0(ptr %second)
  call void @llvm.lifetime.start.p0(ptr %carried)
  br i1 %again, label %loop, label %done
done:
  call void @llvm.lifetime.end.p0(ptr %carried)
  ret void
}

declare void @use(ptr)

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80 --stop-after=share-slots
; slots {
; b0:
;     v0: i1 = load<weak, none, param, 4>($param0)
;     v1: i64 = to_generic<local>($stack0)
;     v2: i64 = to_generic<local>($stack0)
;     v3: i64 = to_generic<local>($stack2)
;     jump b1
; b1:
;     lifetime_start($stack0)
;     begin_call
;     store<weak, none, param, 8>($call_param0, v1)
;     call<uniform>([], @use, [$call_param0], [])
;     end_call
;     lifetime_end($stack0)
;     lifetime_start($stack0)
;     lifetime_end($stack0)
;     lifetime_start($stack2)
;     branch(v0) b1 b2
; b2:
;     lifetime_end($stack2)
;     return
; }
