//! The numbers behind the names that debug-information nodes use in text.

/// For each prefix, runs of names with consecutive numbers. `-` stands for an unused number.
const RUNS: &[(&str, &[(i64, &str)])] = &[
    (
        "DW_TAG_",
        &[
            (0x01, "array_type class_type - enumeration_type formal_parameter"),
            (0x08, "imported_declaration - - - - member - pointer_type reference_type"),
            (0x12, "string_type structure_type - subroutine_type typedef union_type"),
            (0x19, "variant - - inheritance - module ptr_to_member_type set_type subrange_type"),
            (0x24, "base_type - const_type - - - friend"),
            (0x2f, "template_type_parameter template_value_parameter - - variant_part variable"),
            (0x35, "volatile_type - restrict_type interface_type namespace imported_module"),
            (0x3b, "unspecified_type - imported_unit"),
            (0x42, "rvalue_reference_type template_alias - - - atomic_type - - - immutable_type"),
            (0x4106, "GNU_template_template_param GNU_template_parameter_pack"),
        ],
    ),
    (
        "DW_ATE_",
        &[
            (0x01, "address boolean complex_float float signed signed_char unsigned unsigned_char"),
            (0x09, "imaginary_float packed_decimal numeric_string edited signed_fixed"),
            (0x0e, "unsigned_fixed decimal_float UTF UCS ASCII"),
        ],
    ),
    (
        "DW_OP_",
        &[
            (0x10, "constu consts - - - - swap - xderef"),
            (0x23, "plus_uconst"),
            (0x9f, "stack_value"),
        ],
    ),
    (
        "DW_LANG_",
        &[
            (0x01, "C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2"),
            (0x0b, "Java C99 Ada95 Fortran95 PLI ObjC ObjC_plus_plus UPC D Python OpenCL Go"),
            (0x17, "Modula3 Haskell C_plus_plus_03 C_plus_plus_11 OCaml Rust C11 Swift Julia"),
            (0x20, "Dylan C_plus_plus_14 Fortran03 Fortran08 RenderScript BLISS Kotlin Zig"),
            (0x28, "Crystal - C_plus_plus_17 C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012 HIP"),
            (0x31, "Assembly C_sharp Mojo GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL"),
        ],
    ),
    ("DW_VIRTUALITY_", &[(0, "none virtual pure_virtual")]),
];

/// The number of an enumerator or a flag, if translation has any use for it.
pub fn number(name: &[u8]) -> Option<i64> {
    Some(match name {
        b"NoDebug" => 0,
        b"FullDebug" | b"DIFlagPrivate" | b"DISPFlagVirtual" => 1,
        b"LineTablesOnly" | b"DIFlagProtected" | b"DISPFlagPureVirtual" => 2,
        b"DebugDirectivesOnly" | b"DIFlagPublic" => 3,
        b"DIFlagFwdDecl" | b"DISPFlagLocalToUnit" => 1 << 2,
        b"DIFlagVirtual" => 1 << 5,
        b"DIFlagArtificial" => 1 << 6,
        b"DIFlagPrototyped" => 1 << 8,
        b"DIFlagVector" => 1 << 11,
        b"DIFlagStaticMember" => 1 << 12,
        b"DIFlagBitField" => 1 << 19,
        b"DIFlagTypePassByValue" => 1 << 22,
        b"DIFlagTypePassByReference" => 1 << 23,
        b"DIFlagEnumClass" => 1 << 24,
        _ => return in_runs(name),
    })
}

fn in_runs(name: &[u8]) -> Option<i64> {
    let (name, runs) = RUNS
        .iter()
        .find_map(|(prefix, runs)| Some((name.strip_prefix(prefix.as_bytes())?, runs)))?;
    runs.iter().filter(|_| name != b"-").find_map(|(first, names)| {
        let distance = names.as_bytes().split(|&byte| byte == b' ').position(|it| it == name)?;
        Some(first + distance as i64)
    })
}
