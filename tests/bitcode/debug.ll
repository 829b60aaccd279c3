; Calls of the debug intrinsics, which LLVM 14 keeps and LLVM 22 turns into records.
target triple = "nvptx64-nvidia-cuda"

@mode = addrspace(1) global i32 0, align 4, !dbg !20

define i32 @twice(i32 %x) !dbg !4 {
  %array = alloca [3 x i32], align 4
  call void @llvm.dbg.declare(metadata [3 x i32]* %array, metadata !10, metadata !DIExpression()), !dbg !13
  call void @llvm.dbg.value(metadata i32 %x, metadata !9, metadata !DIExpression()), !dbg !13
  %first = getelementptr [3 x i32], [3 x i32]* %array, i64 0, i64 0, !dbg !13
  store volatile i32 %x, i32* %first, align 4, !dbg !13
  %sum = add i32 %x, %x, !dbg !14
  ret i32 %sum, !dbg !17
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, producer: "by hand", emissionKind: FullDebug, globals: !{!20})
!1 = !DIFile(filename: "twice.cu", directory: "/src")
!2 = !DIFile(filename: "inlined.h", directory: "/src")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "twice", scope: !1, file: !1, line: 3, type: !5, scopeLine: 4, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{!6, !6})
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DINamespace(name: "inner", scope: null, exportSymbols: true)
!8 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Mode", scope: !7, baseType: !6, size: 32, elements: !{!DIEnumerator(name: "Off", value: -2)})
!9 = !DILocalVariable(name: "x", arg: 1, scope: !4, file: !1, line: 3, type: !6)
!10 = !DILocalVariable(name: "array", scope: !4, file: !1, line: 5, type: !11)
!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !12, size: 96, elements: !{!DISubrange(count: 3)})
!12 = !DIDerivedType(tag: DW_TAG_typedef, name: "word", file: !1, line: 1, baseType: !6)
!13 = !DILocation(line: 5, column: 7, scope: !4)
!14 = !DILocation(line: 21, column: 2, scope: !15, inlinedAt: !16)
!15 = distinct !DISubprogram(name: "add", linkageName: "_Z3addii", scope: !2, file: !2, line: 20, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!16 = distinct !DILocation(line: 6, column: 9, scope: !4)
!17 = !DILocation(line: 7, column: 3, scope: !4)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "mode", scope: !7, file: !1, line: 2, type: !8, isLocal: false, isDefinition: true)
