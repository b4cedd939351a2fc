//! Prints the checked tests as Rust. Nothing here can fail. The generated code knows the runtime as `__mr`.
//!
//! The code of each test goes in a function beside the user's, so that its expressions see exactly what that module
//! sees. The module `mr_<fn>` holds only the `#[test]` functions, which reach it through `super`. That path does not
//! resolve from inside a function body or an `impl` block, where tests would never run. So the mistake is a compile
//! error, and the function is named so that the error explains itself.

mod built;
mod call;
mod compare;
mod constants;
mod describe;
mod dispatch;
mod domain;
mod hygiene;
mod primitive;
mod setup;
mod step;
mod term;

pub use hygiene::with_one_hygiene;

use crate::ir::{Position, Suite, Test};
use crate::plan::Purpose;
use crate::signature::{Function, generic_name};
use mr_syntax::attribute::Settings;
use mr_syntax::names::TEST_MARK;
use mr_syntax::tokens::has_word;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{GenericParam, Ident, parse_quote};

/// The function that holds the tests' code, and the module that runs it.
pub fn suite(suite: &Suite, runtime: &TokenStream) -> TokenStream {
    let Suite { function, tests, .. } = suite;
    let here = function.signature.ident.span().resolved_at(Span::call_site());
    let module = Ident::new(&function.module(), here);
    let holder = format_ident!("__{module}_must_be_at_module_level_or_in_a_metamorphic_impl", span = here);
    let names: Vec<Ident> = (0..tests.len()).map(|at| format_ident!("__mr_test_{at}")).collect();
    let bodies = tests.iter().zip(&names).map(|(test, name)| body(function, test, name));
    let (constants_name, constants) = constants_function(suite);
    let items = with_one_hygiene(quote!(#(#bodies)* #constants), function.owner.is_some());
    let described = describe::function(function, &module, &holder, &constants_name);
    let descriptions = tests.iter().zip(&names).map(|(test, name)| describe::test(test, name));
    let wrappers = tests.iter().enumerate().map(|(at, test)| wrapper(test, at, &holder));
    // An `allow` is an error under `forbid`, so there is one only where the call needs it.
    let allowed = function.is_deprecated.then(|| quote!(#[allow(deprecated)]));
    let gate = suite.is_gated.then(|| quote!(#[cfg(test)]));
    quote! {
        #gate
        #allowed
        fn #holder() -> &'static [#runtime::Test] {
            use #runtime as __mr;
            let _ = self::#holder;
            #items
            const __MR_FUNCTION: __mr::Function = #described;
            &[#(#descriptions,)*]
        }

        #gate
        mod #module { #(#wrappers)* }
    }
}

/// The function that sets a test up, and hands the runtime the closure that runs one group.
fn body(function: &Function, test: &Test, name: &Ident) -> TokenStream {
    let Test { setup, arguments, verdict, .. } = test;
    let aliases = aliases(function, test.plan.settings());
    let constants = constants::add_to(&quote!(__mr_setup.constants), &test.constants);
    let steps = step::steps(&test.steps, Position::default());
    quote! {
        fn #name(__mr_setup: &mut __mr::Setup<'_>) {
            #aliases
            #constants
            #(#setup)*
            __mr_setup.drive(&mut |__mr_group| {
                #(let mut #arguments;)*
                #steps
                let __mr_held = #verdict;
                if __mr_held { __mr::Held } else { __mr::Violated }
            });
        }
    }
}

/// Gives each generic parameter, and `Self`, its meaning in a test.
fn aliases(function: &Function, settings: &Settings) -> TokenStream {
    let open: Vec<&Ident> = function.open_generics(settings).map(generic_name).collect();
    let generics =
        function.generics().filter(|generic| !open.contains(&generic_name(generic))).map(|generic| {
            let name = generic_name(generic);
            if let GenericParam::Const(syn::ConstParam { ty, .. }) = generic {
                let value = settings.given_type(&name.to_string());
                return quote!(const #name: #ty = #value;);
            }
            let value = function.stored_type(&parse_quote!(#name), settings);
            quote!(type #name = #value;)
        });
    generics.chain(self_alias(function, settings)).collect()
}

fn self_alias(function: &Function, settings: &Settings) -> Option<TokenStream> {
    let self_type = function.stored_type(&function.owner.as_ref()?.self_type, settings);
    // What a fixture settles stays a parameter, which `Self::new(..)` leaves to the compiler.
    let open = function.open_generics(settings).map(generic_name);
    let open: Vec<&Ident> = open.filter(|name| has_word(&self_type, &name.to_string())).collect();
    let open = (!open.is_empty()).then(|| quote!(<#(#open),*>));
    Some(quote!(type Self #open = #self_type;))
}

/// The path of a function that gives the body's constants, and its definition if it needs one.
fn constants_function(Suite { function, constants, .. }: &Suite) -> (TokenStream, TokenStream) {
    if constants.is_empty() {
        return (quote!(__mr::no_constants), TokenStream::new());
    }
    let is_generic = function.owner.as_ref().is_some_and(|owner| !owner.generics.params.is_empty());
    let alias = if is_generic { None } else { self_alias(function, &Settings::default()) };
    let name = quote!(__mr_constants);
    let added = constants::add_to(&name, constants);
    let definition = quote!(fn #name(#name: &mut __mr::Constants) { #alias #added });
    (name, definition)
}

/// The `#[test]` function.
fn wrapper(Test { plan, .. }: &Test, at: usize, holder: &Ident) -> TokenStream {
    let mut name = plan.name.clone();
    name.set_span(name.span().resolved_at(Span::call_site()));
    let run = if plan.settings().timeout_ms.is_some() { quote!(run_watched) } else { quote!(run) };
    let path_end = format!("::{name}\n");
    let ignored = matches!(plan.purpose, Purpose::Discover)
        .then(|| quote!(#[ignore = "no relation yet: run `cargo mr discover`"]));
    quote! {
        #[::core::prelude::v1::test]
        #ignored
        fn #name() {
            ::core::hint::black_box(::core::concat!(#TEST_MARK, ::core::module_path!(), #path_end));
            super::#holder()[#at].#run();
        }
    }
}
