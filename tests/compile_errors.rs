//! Each message of the macros, with where it points. `TRYBUILD=overwrite` writes the .stderr files anew.

#[test]
fn compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
