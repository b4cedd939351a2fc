//! The macro never panics, and what it emits is Rust, whatever the attribute says.

use crate::expand;
use proc_macro2::TokenStream;
use quote::quote;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng, rngs::SmallRng};

const FUNCTIONS: [&str; 5] = [
    "fn area(a: f64, b: f64) -> f64 { if a > 20.0 { LIMIT * 2.0 } else { a * b } }",
    "async fn r#match<T: Ord>(a: &mut [T], (b, _): (u8, impl Copy)) -> Result<(), E> { todo!() }",
    "fn none() -> u8 { match 1 << 200 { 0..=9 | MAX => b'x', _ => 1e999 } }",
    "impl<'x> Shape for &'x Größe { fn at(&self, a: &'x str, b: Self::Out) -> Self { self } }",
    "fn odd(&a: &u8, [b, rest @ ..]: [u8; 3], f2: Point) -> u8 { 0 }",
];

const KEYS: [&str; 22] = [
    "dmo = D",
    "dmo = (D, D)",
    "rel = R",
    "rel = R",
    "when = E",
    "valid = E",
    "domain(T = S)",
    "source(T = S, T = S)",
    "vars(k: u8 = S)",
    "vars(y = like(T))",
    "example(T = E, f = E)",
    "tol(abs = E)",
    "name = n",
    "name = m",
    "compose(n, m)",
    "compose(n, n)",
    "cases = E",
    "types(T = u8, b = u8)",
    "output = a",
    "block_on = E",
    "crate = E",
    "__discover",
];

/// What each capital stands for: a mutation, a relation, a source, a target or an expression.
fn expansions(symbol: char) -> &'static [&'static str] {
    match symbol {
        'D' => &[
            "Inc(T)",
            "Swap(T, T)",
            "Half_Neg(T, T)",
            "Add(T, E)",
            "Shuffle(T)",
            "Append(T, E)",
            "Repeat(T, E)",
            "T = E",
            "Inc()",
            "E",
        ],
        'R' => &[
            "eq(E)",
            "eq(f)",
            "gt(E)",
            "R && R",
            "E || R",
            "!(R)",
            "f(D) == E",
            "f(D, E) < f2",
            "if E { R } else { R }",
            "match E { _ => R }",
            "eq()",
            "E",
        ],
        'S' => &[
            "E..E",
            "..=E",
            "any()",
            "vec(S, S)",
            "text(E, S)",
            "one_of([E, E])",
            "(S, S)",
            "(S).map(|a| E)",
            "option(S)",
            "each(S)",
            "E",
        ],
        'T' => &["a", "a", "b", "self", "a.0", "b[E]", "*a", "k", "f"],
        _ => &[
            "a",
            "b",
            "f",
            "f2",
            "1",
            "-0.5",
            "1e400",
            "340282366920938463463374607431768211456",
            "'é'",
            "\"{a} {\"",
            "None",
            "[]",
            "E + E",
            "E / E",
            "(E < E)",
            "-E",
            "&E",
            "f(E, E)",
            "f()",
            "after(T)",
            "E.abs()",
            "E.get(E)",
            "(E as u8)",
            "|b| E",
            "{ let a = E; E }",
            "vec![E]",
            "[E, E]",
            "(E, E)",
            "Ok(E)",
            "Point { a, b: E }",
            "a[E..]",
            "(1 << E)",
            "a.iter().all(|x| *x > E)",
        ],
    }
}

fn expanded(form: &str, depth: usize, rng: &mut SmallRng) -> String {
    let is_word = |at: usize| {
        form[..at].ends_with(char::is_alphabetic) || form[at + 1..].starts_with(char::is_alphabetic)
    };
    let expand = |(at, symbol): (usize, char)| match symbol {
        'D' | 'R' | 'S' | 'T' | 'E' if !is_word(at) && !form.starts_with("types") => {
            let forms = expansions(symbol);
            expanded(if depth > 3 { forms[0] } else { forms.choose(rng).unwrap() }, depth + 1, rng)
        }
        _ => symbol.into(),
    };
    form.char_indices().map(expand).collect()
}

fn attribute(rng: &mut SmallRng) -> String {
    let mut forms = if rng.random() { vec!["dmo = D", "rel = R"] } else { Vec::new() };
    forms.extend((0..rng.random_range(0..3)).map(|_| KEYS.choose(rng).unwrap()));
    let keys = forms.into_iter().map(|form| match expanded(form, 0, rng).split_once(" = ") {
        Some((key, value)) if !key.contains('(') && rng.random() => format!("{key} = {value:?}"),
        Some((key, value)) => format!("{key} = {value}"),
        None => form.into(),
    });
    let mut text: Vec<char> = keys.collect::<Vec<_>>().join(", ").chars().collect();
    // A slip of the finger.
    if !text.is_empty() && rng.random_ratio(1, 4) {
        let at = rng.random_range(0..text.len());
        text[at] = *[' ', ',', '=', '.', '_', '"', '|', '<', '#', 'ß', '0', ':'].choose(rng).unwrap();
    }
    text.into_iter().collect()
}

fn expansion(attributes: &[TokenStream], function: &str) -> String {
    expand(quote!(#((#attributes))*), function.parse().unwrap()).to_string()
}

#[test]
fn random_attributes_give_tests_or_errors() {
    let (mut rng, mut accepted) = (SmallRng::seed_from_u64(1), 0);
    for _ in 0..2500 {
        let texts: Vec<String> = (0..rng.random_range(1..3)).map(|_| attribute(&mut rng)).collect();
        let attributes: Vec<TokenStream> =
            texts.iter().map(|text| text.parse().unwrap_or_default()).collect();
        let function = FUNCTIONS[rng.random_range(0..2 * FUNCTIONS.len()).saturating_sub(FUNCTIONS.len())];
        let Ok(code) = std::panic::catch_unwind(|| expansion(&attributes, function)) else {
            panic!("{texts:?} on {function}")
        };
        let (has_tests, has_errors) =
            (code.contains("must_be_at_module_level"), code.contains("compile_error"));
        assert!(has_tests != has_errors, "{texts:?} on {function}");
        assert!(syn::parse_str::<syn::File>(&code).is_ok(), "{texts:?} on {function} gives {code}");
        accepted += usize::from(has_tests);
    }
    assert!(accepted > 200, "only {accepted} reached the code generator");
}

#[test]
fn nesting_is_refused_past_its_limit_and_expands_below_it() {
    let relation = |open: &str, close: &str, depth| {
        let text = format!("eq({}f{})", open.repeat(depth), close.repeat(depth));
        expansion(&[quote!(dmo = "Inc(a)", rel = #text)], FUNCTIONS[0])
    };
    // The compiler gives macros a stack of 8 MB.
    let checks = std::thread::Builder::new().stack_size(8 << 20).spawn(move || {
        for (open, close, allowed) in [
            ("(", ")", 30),
            ("-", "", 120),
            ("a + ", "", 120),
            ("", ".abs()", 60),
            ("|a, b| ", "", 30),
            ("&", "", 120),
            ("", " as u8", 120),
        ] {
            assert!(!relation(open, close, allowed).contains("compile_error"), "{open}{close}");
            assert!(relation(open, close, 20_000).contains("nests deeper than the limit"), "{open}{close}");
        }
    });
    checks.unwrap().join().unwrap();
}

#[test]
fn a_call_on_a_closures_variable_is_not_the_source_call() {
    let code = expansion(&[quote!(rel = "[1.0].into_iter().all(|a| f(a, b) == b)")], FUNCTIONS[0]);
    assert!(code.contains(r#"Written ("f(a, b)")"#), "{code}");
}
