; Common operations, for the rules of a mutated description to meet.

define i32 @integers(i32 %a, i32 %b, i64 %c, i8 %d, i128 %e) {
  %product = mul i32 %a, %b
  %sum = add i32 %product, 3
  %difference = sub i32 %sum, %a
  %quotient = udiv i32 %difference, 8
  %rest = srem i32 %quotient, %b
  %wide = zext i32 %rest to i64
  %shifted = shl i64 %wide, %c
  %masked = and i64 %shifted, 255
  %widest = sext i64 %masked to i128
  %mixed = xor i128 %widest, %e
  %high = lshr i128 %mixed, 70
  %byte = trunc i128 %high to i8
  %signs = ashr i8 %byte, %d
  %either = or i8 %signs, %d
  %less = icmp slt i8 %either, %d
  %least = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %count = call i32 @llvm.ctpop.i32(i32 %least)
  %chosen = select i1 %less, i32 %count, i32 %sum
  ret i32 %chosen
}

define void @floats(ptr %p, half %h, double %d) {
entry:
  %a = load float, ptr %p
  %b = fpext half %h to float
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, 1.0
  %c = fptrunc double %d to float
  %quotient = fdiv float %sum, %c
  %less = fcmp olt float %quotient, %a
  br i1 %less, label %store, label %done
store:
  %whole = fptosi float %quotient to i16
  %next = getelementptr i16, ptr %p, i64 4
  store i16 %whole, ptr %next
  br label %done
done:
  ret void
}
