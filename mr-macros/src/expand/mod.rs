//! Emits a function's tests.
//!
//! Generated code knows the runtime as `__mr`.
//!
//! The code of each test goes in a function beside the user's, so that its expressions see exactly what that module
//! sees. The module `mr_<fn>` holds only the `#[test]` functions, which reach it through `super`. That path does not
//! resolve from inside a function body, where tests would never run, so the mistake is a compile error, which
//! the function's name words. The same goes for an `impl` block that lacks the attribute.

mod call;
mod callee;
mod constants;
mod convert;
mod describe;
pub mod domain;
mod group;
mod guide;
mod inputs;
mod literal;
mod mutate;
mod plain;
mod primitive;
mod relation;
mod scope;
mod value;

pub use scope::Emitter;

use crate::errors::Errors;
use crate::harvest::Harvest;
use crate::lists::mapped;
use crate::plan::{Purpose, Test};
use crate::signature::Function;
use crate::spelling;
use crate::tokens::rehome;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Ident, Result, ReturnType};

/// The function that holds the tests' code, and the module that runs it.
pub fn tests(
    function: &Function,
    body: &TokenStream,
    tests: &[Test],
    runtime: &TokenStream,
) -> Result<[TokenStream; 2]> {
    let mut errors = Errors::default();
    let here = function.signature.ident.span().resolved_at(Span::call_site());
    let module = Ident::new(&function.module(), here);
    let holder = format_ident!("__{module}_must_be_at_module_level_or_in_a_metamorphic_impl", span = here);
    let (mut bodies, mut descriptions, mut wrappers) = (quote!(), quote!(), quote!());
    for (at, test) in tests.iter().enumerate() {
        let name = format_ident!("__mr_test_{at}");
        let built = group::body(function, test, &mut errors);
        let code = &built.code;
        bodies.extend(rehome(
            quote!(fn #name(__mr_run: &mut __mr::Run<'_>) { #code }),
            function.owner.is_some(),
        ));
        descriptions.extend(describe::test(function, test, &built, &name));
        descriptions.extend(quote!(,));
        wrappers.extend(wrapper(test, at, &holder));
    }
    errors.finish()?;
    let described = described(function, &module, constants_of(function, body, &mut bodies));
    // An `allow` is an error under `forbid`, so there is one only where the call needs it.
    let allowed = function.is_deprecated.then(|| quote!(#[allow(deprecated)]));
    let holder = quote! {
        #allowed
        fn #holder() -> &'static [#runtime::Test] {
            use #runtime as __mr;
            let _ = self::#holder;
            #bodies
            const __MR_FUNCTION: __mr::Function = #described;
            &[#descriptions]
        }
    };
    Ok([holder, quote!(mod #module { #wrappers })])
}

/// Names a function that gives the constants of the body, and adds it to `items` if there are any.
fn constants_of(function: &Function, body: &TokenStream, items: &mut TokenStream) -> TokenStream {
    let harvested = constants::code(&Harvest::of_body(function, body), &quote!(__mr_constants));
    if harvested.is_empty() {
        return quote!(__mr::no_constants);
    }
    let is_plain = function.owner.as_ref().is_some_and(|owner| owner.generics.params.is_empty());
    let own_type = if is_plain { callee::own_type(function, &[]) } else { quote!() };
    let item = quote!(fn __mr_constants(__mr_constants: &mut __mr::Constants) { #own_type #harvested });
    rehome(item, function.owner.is_some()).to_tokens(items);
    quote!(__mr_constants)
}

fn wrapper(test: &Test, at: usize, holder: &Ident) -> TokenStream {
    let mut name = test.name.clone();
    name.set_span(name.span().resolved_at(Span::call_site()));
    let run = if test.stages[0].settings.timeout_ms.is_some() { quote!(run_watched) } else { quote!(run) };
    let ignored = matches!(test.purpose, Purpose::Discover)
        .then(|| quote!(#[ignore = "no relation yet: run `cargo mr discover`"]));
    quote! {
        #[::core::prelude::v1::test]
        #ignored
        fn #name() {
            super::#holder()[#at].#run();
        }
    }
}

fn described(function: &Function, module: &Ident, constants: TokenStream) -> TokenStream {
    let (name, module) = (function.title(), module.to_string());
    let parameters = mapped(&function.parameters, |parameter| {
        let (label, declared) = (&parameter.label, spelling::of_type(&parameter.declared));
        quote!((#label, #declared))
    });
    let output = match &function.signature.output {
        ReturnType::Type(_, returned) => spelling::of_type(returned),
        ReturnType::Default => "()".into(),
    };
    let line = quote_spanned!(function.signature.ident.span()=> ::core::line!());
    quote! {
        __mr::Function {
            name: #name,
            module: ::core::module_path!(),
            tests: #module,
            package: ::core::option_env!("CARGO_PKG_NAME"),
            file: ::core::file!(),
            line: #line,
            parameters: &[#(#parameters),*],
            output: #output,
            constants: #constants,
        }
    }
}
