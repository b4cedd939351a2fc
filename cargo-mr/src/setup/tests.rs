//! The plans for small crates.

use mr_syntax::print;

use super::plan::plan;
use crate::source::index::Index;

/// The settings of the function `g`, or the reason for which it has no plan.
fn planned(source: &str, with: &[&str]) -> String {
    let index = Index::of(&[("lib.rs", source)]);
    let function = index.functions.iter().find(|it| it.name == "g").unwrap();
    let with = Vec::from_iter(with.iter().map(|it| it.to_string()));
    plan(&index, function, &with).map_or_else(|why| why, |plan| print::one_line(&plan.settings.join("; ")))
}

#[test]
fn a_generic_parameter_gets_a_type_that_meets_its_bounds() {
    for (source, settings) in [
        (
            "fn g<I, T: Ord, const N: usize>(a: I) -> T where I: IntoIterator<Item = T> {}",
            "types(N = 3, I = Vec<i64>, T = i64)",
        ),
        ("fn g(a: impl AsRef<str>, b: impl Into<f64>) -> u8 {}", "types(b = f64)"),
        (
            "struct O<'a>(&'a u8); impl From<usize> for O<'_> {} fn g<'a, T: Into<O<'a>>>(o: T) -> u8 {}",
            "types(T = usize)",
        ),
        (
            "trait S {} mod m { pub struct A(pub u8); impl S for A {} } fn g(s: &dyn S) -> u8 {}",
            "types(s = crate::m::A)",
        ),
    ] {
        assert_eq!(planned(source, &[]), settings);
    }
    assert_eq!(planned("fn g<T>(a: T) -> T {}", &["types(T = f64)"]), "types(T = f64)");
    assert_eq!(planned("fn g<F: Fn()>(a: F) -> u8 {}", &["fixture(a = h)"]), "fixture(a = h)");
}

#[test]
fn a_history_takes_only_the_safe_methods_that_callers_have() {
    let source = "pub struct Log(Vec<String>);
            impl Log {
                pub fn with_room(room: usize) -> Self { Log(Vec::with_capacity(room)) }
                pub fn add(&mut self, line: &str) {}
                pub fn cut(&mut self, at: usize) { self.0.remove(at); }
                pub fn last(&mut self) -> String { self.0.pop().unwrap() }
                pub fn save(&mut self, path: &str) { File::create(path); }
                fn raw(&mut self) {}
                pub fn g(&self) -> usize {}
            }";
    let settings = "vars(self_at_first: Log); \
                        source(self = history( self_at_first.clone(), |it, line: String| it.add(&line), ))";
    assert_eq!(planned(source, &[]), settings);
}

#[test]
fn a_refusal_names_its_cause() {
    for (source, cause) in [
        ("unsafe fn g(a: u8) -> u8 {}", "it is `unsafe`"),
        ("trait T { fn g(&self) -> u8 { 0 } }", "a trait's default method"),
        ("fn g(a: u8) {}", "it returns nothing"),
        ("struct A<'a>(&'a str); fn g(a: Vec<A>) -> u8 {}", "`A` borrows"),
        ("struct A(u8); impl Drop for A {} fn g(a: A) -> u8 {}", "`A` has a `Drop`"),
        ("type B = A; enum A { F(fn()) } fn g(b: B) -> u8 {}", "in `A`, a `fn()` cannot be drawn"),
    ] {
        assert!(planned(source, &[]).contains(cause), "{}", planned(source, &[]));
    }
}

#[test]
fn a_namesake_of_another_crate_is_left_alone() {
    let source = "mod a { pub struct Duration(u8); } use std::time::Duration; fn g(d: Duration) -> u8 {}";
    assert_eq!(planned(source, &[]), "");
}
