; Every predicate, on operands in every relation.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_90 -O2

; run: icmp(1, 2) == [0, 1, 1, 1, 0, 0, 1, 1, 0, 0]
; run: icmp(2, 2) == [1, 0, 0, 1, 0, 1, 0, 1, 0, 1]
; run: icmp(2, 1) == [0, 1, 0, 0, 1, 1, 0, 0, 1, 1]
; run: icmp(-1, 1) == [0, 1, 1, 1, 0, 0, 0, 0, 1, 1]
; run: icmp(1, -1) == [0, 1, 0, 0, 1, 1, 1, 1, 0, 0]
define [10 x i1] @icmp(i32 %a, i32 %b) {
  %eq = icmp eq i32 %a, %b
  %ne = icmp ne i32 %a, %b
  %slt = icmp slt i32 %a, %b
  %sle = icmp sle i32 %a, %b
  %sgt = icmp sgt i32 %a, %b
  %sge = icmp sge i32 %a, %b
  %ult = icmp ult i32 %a, %b
  %ule = icmp ule i32 %a, %b
  %ugt = icmp ugt i32 %a, %b
  %uge = icmp uge i32 %a, %b
  %to.eq = insertvalue [10 x i1] poison, i1 %eq, 0
  %to.ne = insertvalue [10 x i1] %to.eq, i1 %ne, 1
  %to.slt = insertvalue [10 x i1] %to.ne, i1 %slt, 2
  %to.sle = insertvalue [10 x i1] %to.slt, i1 %sle, 3
  %to.sgt = insertvalue [10 x i1] %to.sle, i1 %sgt, 4
  %to.sge = insertvalue [10 x i1] %to.sgt, i1 %sge, 5
  %to.ult = insertvalue [10 x i1] %to.sge, i1 %ult, 6
  %to.ule = insertvalue [10 x i1] %to.ult, i1 %ule, 7
  %to.ugt = insertvalue [10 x i1] %to.ule, i1 %ugt, 8
  %r = insertvalue [10 x i1] %to.ugt, i1 %uge, 9
  ret [10 x i1] %r
}

; run: fcmp(1, 2) == [0, 1, 1, 1, 0, 0, 1, 0, 1, 1, 1, 0, 0, 0]
; run: fcmp(0, -0) == [1, 0, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0, 1, 0]
; run: fcmp(2, 1) == [0, 1, 0, 0, 1, 1, 1, 0, 1, 0, 0, 1, 1, 0]
; run: fcmp(nan, 1) == [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1]
; run: fcmp(1, nan) == [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1]
define [14 x i1] @fcmp(float %a, float %b) {
  %oeq = fcmp oeq float %a, %b
  %one = fcmp one float %a, %b
  %olt = fcmp olt float %a, %b
  %ole = fcmp ole float %a, %b
  %ogt = fcmp ogt float %a, %b
  %oge = fcmp oge float %a, %b
  %ord = fcmp ord float %a, %b
  %ueq = fcmp ueq float %a, %b
  %une = fcmp une float %a, %b
  %ult = fcmp ult float %a, %b
  %ule = fcmp ule float %a, %b
  %ugt = fcmp ugt float %a, %b
  %uge = fcmp uge float %a, %b
  %uno = fcmp uno float %a, %b
  %to.oeq = insertvalue [14 x i1] poison, i1 %oeq, 0
  %to.one = insertvalue [14 x i1] %to.oeq, i1 %one, 1
  %to.olt = insertvalue [14 x i1] %to.one, i1 %olt, 2
  %to.ole = insertvalue [14 x i1] %to.olt, i1 %ole, 3
  %to.ogt = insertvalue [14 x i1] %to.ole, i1 %ogt, 4
  %to.oge = insertvalue [14 x i1] %to.ogt, i1 %oge, 5
  %to.ord = insertvalue [14 x i1] %to.oge, i1 %ord, 6
  %to.ueq = insertvalue [14 x i1] %to.ord, i1 %ueq, 7
  %to.une = insertvalue [14 x i1] %to.ueq, i1 %une, 8
  %to.ult = insertvalue [14 x i1] %to.une, i1 %ult, 9
  %to.ule = insertvalue [14 x i1] %to.ult, i1 %ule, 10
  %to.ugt = insertvalue [14 x i1] %to.ule, i1 %ugt, 11
  %to.uge = insertvalue [14 x i1] %to.ugt, i1 %uge, 12
  %r = insertvalue [14 x i1] %to.uge, i1 %uno, 13
  ret [14 x i1] %r
}
