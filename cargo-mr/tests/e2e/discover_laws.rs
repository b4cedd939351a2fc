//! The laws that `cargo mr discover` finds on text, on a type with a `Debug` of its own, and across functions.

use crate::harness::Fixture;

#[test]
fn inverses_methods_and_a_rare_exception_are_found() {
    let fixture = Fixture::new("discover_laws", include_str!("../data/discover_laws.rs"));
    let run = fixture.mr(&["discover", "--all", "--no-gep", "--cases=2000", "--seed=1"]).expect(0);
    run.says("f? == value")
        .says("f.is_none() || f(&f?.to_string()) == f")
        .says("Lower(text) => eq(f)")
        .says("after(self).size() == self.size() + 1")
        .says("self.push(item) => eq(f + 1)")
        .says(r#"f.replace(char::is_whitespace, "") == text.replace(char::is_whitespace, "")"#)
        .says(r#"f.to_lowercase().matches(char::is_alphanumeric).eq(name"#)
        .says("f? == n, vars n: i128 = 1..=49151")
        .says(r#"f(&format!("0x{:x}", n)) == f"#)
        .says("Inc(point.x) => f2.x == f.x - 1")
        .says("f(&f) == f")
        .says(r#"key(name = "İ")"#);
}
