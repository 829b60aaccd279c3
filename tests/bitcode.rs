//! The bitcode reader, on files that `llvm-as < NAME.ll > NAME.VERSION.bc` made.

use ptx_isel::{Compiler, Error, Report};

/// The name, the text and the bitcode.
macro_rules! fixture {
    ($name:literal, $version:literal) => {
        (
            concat!($name, ".", $version),
            include_bytes!(concat!("bitcode/", $name, ".ll")),
            include_bytes!(concat!("bitcode/", $name, ".", $version, ".bc")),
        )
    };
}

const FIXTURES: &[(&str, &[u8], &[u8])] = &[
    fixture!("typed_pointers", "4"),
    fixture!("typed_pointers", "7"),
    fixture!("debug", "14"),
    fixture!("debug", "22"),
    fixture!("instructions", "22"),
];

fn compiler() -> Compiler {
    Compiler::new("sm_90".parse().unwrap())
}

fn compile(input: &[u8]) -> Result<String, Error> {
    compiler().compile(input).map(|ptx| ptx.to_string())
}

/// The header that LLVM writes for Apple's targets, and the padding.
fn wrapped(bitcode: &[u8]) -> Vec<u8> {
    let header = [0x0B17_C0DE, 0, 20, bitcode.len() as u32, 0].map(u32::to_le_bytes);
    [header.as_flattened(), bitcode, &[0; 12]].concat()
}

fn assert_located(error: &Error, input: &[u8], what: &str) {
    let is_inside = error.offset().is_some_and(|offset| offset as usize <= input.len());
    assert!(is_inside, "{what}: `{error}` is at {:?}", error.offset());
}

#[test]
fn gives_the_same_ptx_as_text() {
    for (name, text, bitcode) in FIXTURES {
        assert_eq!(compile(bitcode).unwrap(), compile(text).unwrap(), "{name}");
    }
}

#[test]
fn looks_inside_a_wrapper() {
    for (name, text, bitcode) in FIXTURES {
        assert_eq!(compile(&wrapped(bitcode)).unwrap(), compile(text).unwrap(), "{name}");
    }
}

#[test]
fn refuses_a_file_cut_at_any_length() {
    let compiler = compiler();
    for (name, _, bitcode) in FIXTURES {
        let wrapped = wrapped(bitcode);
        let cuts = (1..bitcode.len()).map(|length| &bitcode[..length]);
        for cut in cuts.chain((1..bitcode.len()).map(|length| &wrapped[..length])) {
            let what = format!("{name}, cut to {} bytes", cut.len());
            assert_located(&compiler.compile(cut).expect_err(&what), cut, &what);
        }
    }
}

#[test]
fn survives_flipped_bits() {
    let compiler = compiler();
    for (name, _, bitcode) in FIXTURES {
        for at in (0..bitcode.len()).step_by(3) {
            let mut corrupt = bitcode.to_vec();
            corrupt[at] ^= 1 << (at % 7);
            if let Err(error) = compiler.compile(&corrupt) {
                assert_located(&error, &corrupt, &format!("{name}, changed at byte {at}"));
            }
        }
    }
}

#[test]
fn reports_a_byte_instead_of_a_line() {
    let input = b"BC\xC0\xDE\n\n\n\n\n\n\n\n\n\n\n\n";
    let report = Report { error: &compile(input).unwrap_err(), name: "in.o", input }.to_string();
    assert_eq!(report, "in.o: error: expected a block at byte 4\n");
}
