//! Brings all of a function's attributes together.
//!
//! An attribute cannot recognise its siblings, which may be renamed or qualified. So each one only adds its arguments
//! to a hidden attribute at the end of the list. That one runs last, and sees them all.

mod harness;
mod methods;

pub use harness::warning_without_harness;

use crate::signature::Function;
use mr_syntax::attribute::runtime_path;
use mr_syntax::errors::fail;
use mr_syntax::tokens::{has_word, is_punct, split_at_commas};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Item, ItemImpl, Meta, Path, Result, Signature, Visibility};

/// What the hidden attribute finds when it runs.
pub struct Collected {
    /// What stays in the user's code. The copy of a method does not.
    pub item: TokenStream,
    pub function: Result<Function>,
    /// The arguments of each `#[metamorphic(..)]`, in parentheses that carry its span.
    pub arguments: Vec<Group>,
}

/// A function whose body stays as tokens, since each of its attributes would otherwise parse it again.
struct FreeFunction {
    attributes: Vec<Attribute>,
    visibility: Visibility,
    signature: Signature,
    body: TokenStream,
}

impl Parse for FreeFunction {
    fn parse(input: ParseStream) -> Result<Self> {
        let (attributes, visibility, signature) =
            (Attribute::parse_outer(input)?, input.parse()?, input.parse()?);
        if !input.peek(syn::token::Brace) {
            return Err(input.error("expected a body"));
        }
        Ok(FreeFunction { attributes, visibility, signature, body: input.parse()? })
    }
}

/// Expands one `#[metamorphic(..)]`, by moving its arguments to the hidden attribute.
pub fn defer(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let arguments = parenthesized(arguments, Span::call_site());
    if let Ok(FreeFunction { attributes, visibility, signature, body }) = syn::parse2(item.clone()) {
        let others = attributes.iter().filter(|attribute| hidden_arguments(attribute).is_none());
        let all: Vec<Group> = deferred(&attributes).chain([arguments]).collect();
        let runtime = private_runtime(&all);
        return quote!(#(#others)* #[#runtime::metamorphic(#(#all)*)] #visibility #signature #body);
    }
    match syn::parse2(item.clone()) {
        Ok(Item::Impl(block)) => methods::defer(&arguments, block),
        // The compiler has told the user about a syntax error in the item already.
        Err(_) if has_word(&item, "fn") && syn::parse2::<syn::TraitItemFn>(item.clone()).is_err() => item,
        _ => {
            let message =
                "`#[metamorphic]` goes on a function with a body, or on an `impl` block and its methods";
            let error = syn::Error::new(Span::call_site(), message).into_compile_error();
            quote!(#item #error)
        }
    }
}

/// Reads the input of the hidden attribute.
pub fn finish(arguments: TokenStream, item: TokenStream) -> Collected {
    let mut arguments: Vec<Group> = groups(arguments).collect();
    if let Ok(function) = syn::parse2(item.clone()) {
        return Collected { item, function: free_function(function), arguments };
    }
    if let Ok(copy) = syn::parse2::<ItemImpl>(item.clone()) {
        arguments.extend(deferred(&copy.attrs));
        return Collected { item: TokenStream::new(), function: Function::method(copy), arguments };
    }
    let message =
        "another attribute has turned this function into something else; put `#[metamorphic]` on a wrapper";
    Collected { function: fail(&item, message), item, arguments }
}

fn free_function(FreeFunction { attributes, signature, body, .. }: FreeFunction) -> Result<Function> {
    if signature.receiver().is_some() || has_word(&signature, "Self") {
        let message = "a method needs a bare `#[metamorphic]` on its `impl` block too, which turns on the attributes inside";
        return fail(&signature.ident, message);
    }
    Function::new(&attributes, signature, body, None)
}

/// The path that `crate = ..` gives. It is needed before the arguments are parsed, to name the hidden attribute.
pub fn given_runtime(arguments: TokenStream) -> Option<Path> {
    let pieces = split_at_commas(arguments);
    let piece = pieces.iter().find(|piece| is_key(piece, "crate"))?;
    runtime_path(piece[2..].iter().cloned().collect()).ok()
}

/// The path of the runtime's `__private` module.
pub fn private_runtime<'a>(arguments: impl IntoIterator<Item = &'a Group>) -> TokenStream {
    match arguments.into_iter().find_map(|group| given_runtime(group.stream())) {
        Some(runtime) => quote!(#runtime::__private),
        None => quote!(::mr_runtime::__private),
    }
}

/// Whether these tokens start with `key =`.
fn is_key(tokens: &[TokenTree], key: &str) -> bool {
    matches!(tokens.first(), Some(TokenTree::Ident(first)) if first == key) && is_punct(tokens.get(1), '=')
}

fn parenthesized(arguments: TokenStream, span: Span) -> Group {
    let mut group = Group::new(Delimiter::Parenthesis, arguments);
    group.set_span(span);
    group
}

fn groups(tokens: TokenStream) -> impl Iterator<Item = Group> {
    tokens
        .into_iter()
        .filter_map(|token| if let TokenTree::Group(group) = token { Some(group) } else { None })
}

/// What an attribute holds, if it is the hidden one.
fn hidden_arguments(attribute: &Attribute) -> Option<TokenStream> {
    let Meta::List(list) = &attribute.meta else { return None };
    let mut names = list.path.segments.iter().rev().map(|segment| &segment.ident);
    (names.next()? == "metamorphic" && names.next()? == "__private").then(|| list.tokens.to_token_stream())
}

/// The arguments that earlier attributes have deferred.
fn deferred(attributes: &[Attribute]) -> impl Iterator<Item = Group> {
    attributes.iter().filter_map(hidden_arguments).flat_map(groups)
}
