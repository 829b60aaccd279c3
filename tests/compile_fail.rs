//! Each mistake in a description is a compile error that points into the `.isa` file.
//!
//! After changing a message, run `TRYBUILD=overwrite cargo test --test compile_fail`.

#[test]
fn mistakes_are_compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/*.rs");
}
