//! Notices a target with `harness = false`, in which the compiler drops every `#[test]` without a word.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

/// A warning at `span`, if the tests that are about to be emitted can never run.
pub fn warning_without_harness(span: Span) -> Option<TokenStream> {
    // A macro runs inside the compiler. Cargo gives that `--test` for a harness, and otherwise only `--cfg test`.
    let arguments: Vec<_> = std::env::args_os().collect();
    let is_test = arguments.windows(2).any(|pair| pair[0] == "--cfg" && pair[1] == "test");
    let note = "this target has `harness = false`, so the relations of this function are never checked; \
                move it to the library, or to a target that has the standard test harness";
    // On stable Rust, a macro can warn only through `deprecated`.
    (is_test && !arguments.iter().any(|argument| argument == "--test")).then(|| {
        quote_spanned! {span=>
            const _: () = {
                #[deprecated(note = #note)]
                const METAMORPHIC_TESTS: () = ();
                METAMORPHIC_TESTS
            };
        }
    })
}
