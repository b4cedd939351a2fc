//! Each message of the macros, with where it points. `TRYBUILD=overwrite` writes the .stderr files anew,
//! which a new release of Rust may call for: types.stderr has the compiler's words around ours.

#[test]
fn compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
