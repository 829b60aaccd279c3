; Assembly that names an address may access it, whether or not it has `sideeffect`.
; flags: -mcpu=sm_80

; run: reads(&i64[0] -> [0x200000001]) == 1
define i32 @reads(ptr %p) {
  store i32 1, ptr %p, align 8
  %seen = call i32 asm "ld.u32 $0, [$1];", "=r,l"(ptr %p)
  %q = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %q
  ret i32 %seen
}

; run: writes(&i64[0x500000003] -> [0x600000003]) == 9
define i32 @writes(ptr %p) {
  %first = load i32, ptr %p, align 8
  %old = call i32 asm "atom.add.u32 $0, [$1+4], 1;", "=r,l"(ptr %p)
  %q = getelementptr i8, ptr %p, i64 4
  %second = load i32, ptr %q
  %sum = add i32 %first, %second
  ret i32 %sum
}
