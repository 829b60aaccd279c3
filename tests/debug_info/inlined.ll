; `outer` is inlined twice, each time with `inner` in it, and the two copies are interleaved.
define ptx_kernel void @kernel(ptr %out) !dbg !10 {
    #dbg_value(i32 1, !13, !DIExpression(), !30)
  store volatile i32 1, ptr %out, !dbg !30
    #dbg_value(i32 2, !13, !DIExpression(), !31)
  store volatile i32 2, ptr %out, !dbg !31
  store volatile i32 3, ptr %out, !dbg !30
  ret void, !dbg !DILocation(line: 4, column: 1, scope: !10)
}

!10 = distinct !DISubprogram(name: "kernel", scope: !1, file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!11 = distinct !DISubprogram(name: "outer", scope: !14, file: !14, line: 10, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!12 = distinct !DISubprogram(name: "inner", linkageName: "_Z", scope: !14, file: !14, line: 20, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!13 = !DILocalVariable(name: "n", arg: 1, scope: !12, type: !4)
!14 = !DIFile(filename: "/usr/util.h", directory: "/src")
!20 = distinct !DILocation(line: 2, column: 5, scope: !10)
!21 = distinct !DILocation(line: 3, column: 5, scope: !10)
!22 = distinct !DILocation(line: 11, column: 7, scope: !11, inlinedAt: !20)
!23 = distinct !DILocation(line: 11, column: 7, scope: !11, inlinedAt: !21)
!30 = !DILocation(line: 21, column: 9, scope: !12, inlinedAt: !22)
!31 = !DILocation(line: 21, column: 9, scope: !12, inlinedAt: !23)
