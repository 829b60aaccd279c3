; Variables in memory, as in an unoptimised build.
@tile.0 = internal addrspace(3) global [4 x i32] undef, !dbg !20

define void @callee(ptr byval(i32) %copy, ptr %pointer) noinline optnone !dbg !30 {
  %slot = alloca i32
    #dbg_declare(ptr %copy, !31, !DIExpression(), !34)
    #dbg_declare(ptr %pointer, !32, !DIExpression(), !34)
    #dbg_declare(ptr %slot, !33, !DIExpression(), !34)
  %a = load i32, ptr %copy, !dbg !34
  store i32 %a, ptr %pointer, !dbg !34
  store i32 %a, ptr %slot, !dbg !34
  ret void, !dbg !34
}

define ptx_kernel void @kernel(ptr byval(i32) %first, i32 %second) noinline optnone !dbg !10 {
  %slot = alloca i32
  %pair = alloca [2 x i32]
  %unused = alloca i32
  store i32 %second, ptr %slot
    #dbg_declare(ptr %slot, !12, !DIExpression(), !16)
    #dbg_declare(ptr %first, !11, !DIExpression(), !16)
    #dbg_declare(ptr %unused, !15, !DIExpression(), !16)
  %a = load i32, ptr %first, !dbg !16
  %high = getelementptr i32, ptr %pair, i64 1, !dbg !17
    #dbg_declare(ptr %high, !14, !DIExpression(), !17)
  store i32 %a, ptr %high, !dbg !17
  store i32 %a, ptr addrspace(3) @tile.0, !dbg !16
  ret void, !dbg !16
}

!10 = distinct !DISubprogram(name: "kernel", scope: !1, file: !1, line: 10, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocalVariable(name: "first", arg: 1, scope: !10, type: !4)
!12 = !DILocalVariable(name: "second", arg: 2, scope: !10, type: !4)
!13 = distinct !DILexicalBlock(scope: !10, file: !1, line: 12)
!14 = !DILocalVariable(name: "inner", scope: !13, type: !4)
!15 = !DILocalVariable(name: "unused", scope: !10, type: !4)
!16 = !DILocation(line: 11, column: 3, scope: !10)
!17 = !DILocation(line: 13, column: 5, scope: !13)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression(DW_OP_constu, 8, DW_OP_swap, DW_OP_xderef))
!21 = distinct !DIGlobalVariable(name: "tile", scope: !10, type: !4, isLocal: true, isDefinition: true)
!30 = distinct !DISubprogram(name: "callee", scope: !1, file: !1, line: 2, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!31 = !DILocalVariable(name: "copy", arg: 1, scope: !30, type: !4)
!32 = !DILocalVariable(name: "indirect", arg: 2, scope: !30, type: !4)
!33 = !DILocalVariable(name: "local", scope: !30, type: !4)
!34 = !DILocation(line: 3, column: 3, scope: !30)
