//! LLVM bitcode to PTX.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use ptx_isel_fuzz::{compile, compiler};

fuzz_target!(|input: &[u8]| -> Corpus {
    if !ptx_isel_llvm::is_bitcode(input) {
        return Corpus::Reject;
    }
    compile(&compiler(input), input);
    Corpus::Keep
});
