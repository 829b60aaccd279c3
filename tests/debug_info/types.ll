@list = addrspace(1) global [32 x i8] zeroinitializer, !dbg !10
@option = addrspace(4) constant [8 x i8] zeroinitializer, !dbg !40

!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "list", scope: !12, type: !13, isLocal: false, isDefinition: true)
!12 = !DINamespace(name: "space", scope: null)
!13 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Node", scope: !12, size: 256, elements: !{!14, !15, !16, !17}, templateParams: !{!18})
!14 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !13, baseType: !20, size: 64)
!15 = !DIDerivedType(tag: DW_TAG_member, name: "data", scope: !13, baseType: !21, size: 96, offset: 64)
!16 = !DIDerivedType(tag: DW_TAG_member, name: "flags", scope: !13, baseType: !4, size: 5, offset: 163, flags: DIFlagPublic | DIFlagBitField, extraData: i64 160)
!17 = !DIDerivedType(tag: DW_TAG_member, name: "sign", scope: !13, baseType: !22, flags: DIFlagStaticMember, extraData: i32 -1)
!18 = !DITemplateTypeParameter(name: "T", type: !5)
!20 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !13, size: 64)
!21 = !DICompositeType(tag: DW_TAG_array_type, baseType: !5, size: 96, elements: !{!DISubrange(count: 3)})
!22 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Sign", baseType: !4, size: 32, elements: !{!DIEnumerator(name: "Minus", value: -1)})

!40 = !DIGlobalVariableExpression(var: !41, expr: !DIExpression())
!41 = distinct !DIGlobalVariable(name: "option", scope: !0, type: !42, isLocal: false, isDefinition: true)
!42 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Option", size: 64, elements: !{!43})
!43 = distinct !DICompositeType(tag: DW_TAG_variant_part, scope: !42, size: 64, elements: !{!45, !46}, discriminator: !44)
!44 = !DIDerivedType(tag: DW_TAG_member, name: "which", scope: !42, baseType: !47, size: 8, flags: DIFlagArtificial)
!45 = !DIDerivedType(tag: DW_TAG_member, name: "None", scope: !43, baseType: !47, size: 8, extraData: i8 -1)
!46 = !DIDerivedType(tag: DW_TAG_member, name: "Some", scope: !43, baseType: !4, size: 32, offset: 32)
!47 = !DIBasicType(name: "u8", size: 8, encoding: DW_ATE_unsigned)
