; Variables that are values, as in an optimised build.
define ptx_kernel void @kernel(ptr %out, i32 %limit) !dbg !10 {
entry:
    #dbg_value(i32 %limit, !11, !DIExpression(), !30)
    #dbg_value(i32 -7, !12, !DIExpression(), !30)
    #dbg_value(float 1.0, !13, !DIExpression(), !30)
    #dbg_value(i32 0, !14, !DIExpression(), !30)
    #dbg_value(i32 %limit, !15, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !30)
    #dbg_value(i32 %limit, !16, !DIExpression(), !30)
    #dbg_value(!DIArgList(i32 %limit, i32 2), !17, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_mul, DW_OP_stack_value), !30)
  %dead = mul i32 %limit, %limit, !dbg !30
    #dbg_value(i32 %dead, !18, !DIExpression(), !30)
  br label %loop, !dbg !30
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    #dbg_value(i32 %i, !14, !DIExpression(), !30)
    #dbg_value(i32 %i, !19, !DIExpression(), !30)
  %loaded = load volatile i32, ptr %out, !dbg !30
    #dbg_value(i32 %loaded, !20, !DIExpression(), !30)
  %next = add i32 %i, %loaded, !dbg !30
    #dbg_value(i32 poison, !16, !DIExpression(), !30)
  %done = icmp sge i32 %next, %limit, !dbg !30
  br i1 %done, label %exit, label %loop, !dbg !30
exit:
  ret void, !dbg !30
}

!10 = distinct !DISubprogram(name: "kernel", scope: !1, file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!21})
!11 = !DILocalVariable(name: "limit", arg: 2, scope: !10, type: !4)
!12 = !DILocalVariable(name: "constant", scope: !10, type: !4)
!13 = !DILocalVariable(name: "one", scope: !10, type: !5)
!14 = !DILocalVariable(name: "reassigned", scope: !10, type: !4)
!15 = !DILocalVariable(name: "computed", scope: !10, type: !4)
!16 = !DILocalVariable(name: "lost", scope: !10, type: !4)
!17 = !DILocalVariable(name: "combined", scope: !10, type: !4)
!18 = !DILocalVariable(name: "dead", scope: !10, type: !4)
!19 = !DILocalVariable(name: "merged", scope: !10, type: !4)
!20 = !DILocalVariable(name: "loaded", scope: !10, type: !4)
!21 = !DILocalVariable(name: "never_mentioned", arg: 1, scope: !10, type: !4)
!30 = !DILocation(line: 2, column: 1, scope: !10)
