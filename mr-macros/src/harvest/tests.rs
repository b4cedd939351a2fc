use super::{Harvest, SourceFile};
use crate::signature::Function;
use quote::ToTokens;
use std::sync::Arc;

/// The harvest of the first item of a file.
fn harvest(file: &str) -> Harvest {
    let syn::Item::Fn(first) = syn::parse_file(file).unwrap().items.remove(0) else { panic!("no function") };
    let function = Function::new(&[], first.sig, first.block.to_token_stream(), None).unwrap();
    Harvest::of_body(&function, &function.body, Arc::new(SourceFile::of(file.into())))
}

fn text(expr: &syn::Expr) -> String {
    expr.to_token_stream().to_string().replace(' ', "")
}

/// Each constant, with the parameters that may leave their window for it.
fn numbers(file: &str) -> Vec<(String, u64)> {
    harvest(file).constants.iter().map(|it| (text(&it.expr), it.directly | it.indirectly)).collect()
}

fn lengths(body: &str) -> Vec<String> {
    harvest(&format!("fn f(xs: &[u8]) {{ {body} }}")).lengths.iter().map(text).collect()
}

#[test]
fn lengths_are_told_from_other_numbers() {
    for body in [
        "xs.len() <= 50",
        "let n = xs.iter().count() as u32; n + 1 > 50",
        "match xs.len() { 0..50 => 1, _ => 2 }",
        "xs.len() % 50",
        "xs.chunks_exact(50)",
        "&xs[..50]",
        "Vec::with_capacity(50)",
        "vec![99; 50]",
        "[99; 50]",
        "for (at, x) in xs.iter().enumerate() { if at == 50 || *x == 99 {} }",
        "let mut n = 0; for x in xs { n += 1; if n > 50 {} }",
    ] {
        assert_eq!(lengths(body), ["50"], "{body}");
    }
    assert!(lengths("xs[0] > 50 && xs.len() > 2").is_empty());
}

#[test]
fn a_callee_gives_only_what_it_compares_with_a_parameter() {
    let file = r#"
        fn f(a: u32, b: u32, s: &str) -> u32 { tiers::rate(b) + fixed(1) + Parser::new().skip(s) }
        mod tiers { const TOP: u32 = 5 * K; const K: u32 = 1000; pub fn rate(n: u32) -> u32 { if n > TOP { 7 } else { 8 } } }
        mod other { fn rate(n: u32) -> bool { n > 6000 } }
        fn fixed(n: u32) -> bool { n > 7000 }
        impl<'a> Parser<'a> { fn skip(&self, s: &str) { log("unused"); s.trim().strip_prefix(PREFIX) } }
        const PREFIX: &str = "Bearer ";
    "#;
    assert_eq!(numbers(file), [("(5)*(1000)".into(), 0b10), ("1".into(), 0)]);
    assert_eq!(harvest(file).texts, ["Bearer "]);
}

#[test]
fn values_are_followed_through_arguments_tables_and_results() {
    for file in [
        "fn f(n: u32) { above(same(n), limit()) } fn above(a: u32, b: u32) { a > b } fn same(n: u32) { return n; } fn limit() { 9000 }",
        "fn f(ns: &[u32]) { ns.iter().any(big) } fn big(n: &u32) { TOPS.iter().any(|top| n > top) } static TOPS: [u32; 1] = [9000];",
        "fn f(n: u32) { even(n) } fn even(n: u32) { match n { TOP => odd(n), _ => f(n) } } fn odd(n: u32) { even(n) } const TOP: u32 = 9000;",
    ] {
        assert_eq!(numbers(file), [("9000".into(), 1)], "{file}");
    }
}

#[test]
fn a_callee_does_not_make_a_count_huge() {
    let reached = |body: &str, limit: &str| {
        let found =
            numbers(&format!("fn f(n: u64) {{ guard(n); {body} }} fn guard(n: u64) {{ n > {limit} }}"));
        found[0].1 != 0
    };
    for body in ["for _ in 0..n {}", "(0..n).sum()", "vec![0; n as usize]", "while i < n {}", "f(n - 1)"] {
        assert!(!reached(body, "1_000_000") && !reached(body, "u64::MAX"), "{body}");
    }
    assert!(reached("for _ in 0..n {}", "2000") && reached("f(n / 2)", "1_000_000"));
}

#[test]
fn at_the_limit_the_compared_constants_stay() {
    let table: Vec<String> = (1..=300).map(|number| number.to_string()).collect();
    let found = harvest(&format!("fn f(n: u32) {{ let table = [{}]; n > 9000 }}", table.join(",")));
    assert!(found.is_cut_short && text(&found.constants[0].expr) == "9000");
}

#[test]
fn constants_that_name_each_other_end() {
    assert!(
        numbers("fn f(n: u32) { g(n) } fn g(n: u32) { n > A } const A: u32 = B; const B: u32 = A;")
            .is_empty()
    );
}
