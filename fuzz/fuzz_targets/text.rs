//! LLVM text to PTX.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use ptx_isel_fuzz::{compile, compiler, mutate};

const FAMILIES: &[&str] = &[
    "i1 i2 i7 i8 i16 i24 i32 i33 i64 i65 i128 i200 half bfloat float double fp128 ptr void",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
    "fadd fsub fmul fdiv frem",
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast",
    "eq ne ugt uge ult ule sgt sge slt sle oeq one olt ord uno",
    "smin smax umin umax abs ctpop ctlz cttz bswap bitreverse fshl fshr",
    "unordered monotonic acquire release acq_rel seq_cst",
    "undef poison zeroinitializer null true false",
    "private internal weak linkonce_odr common external extern_weak appending",
    "byval sret byref signext zeroext noalias readonly",
];

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate(data, size, most, seed, FAMILIES)
});

fuzz_target!(|input: &[u8]| compile(&compiler(input), input));
