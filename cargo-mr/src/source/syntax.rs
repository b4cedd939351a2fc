//! Small questions about syntax trees.

use std::ops::Range;

use mr_runtime::wire::Parameter;
use mr_syntax::tokens::is_punct;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Block, Expr, Signature, Token, Type};

/// Whether one of the attributes is a `#[cfg]`.
pub fn is_conditional(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("cfg"))
}

/// The bytes of an item, without its outer attributes and doc comments.
pub fn after_attributes(item: &impl ToTokens) -> Range<usize> {
    let tokens = Vec::from_iter(item.to_token_stream());
    let head = tokens.iter().step_by(2).find(|token| !is_punct(Some(token), '#'));
    let bytes = |token: Option<&TokenTree>| token.map_or(0..0, |it| it.span().byte_range());
    bytes(head).start..bytes(tokens.last()).end
}

/// `area` for `shapes::area`.
pub fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.unraw().to_string()).unwrap_or_default()
}

/// `Panel` for `&'a shapes::Panel<T>`.
pub fn type_name(ty: &Type) -> String {
    match ty {
        Type::Path(path) => last_name(&path.path),
        Type::Reference(reference) => type_name(&reference.elem),
        other => other.span().source_text().unwrap_or_default(),
    }
}

/// Every name in `tokens`.
pub fn names_in(tokens: TokenStream) -> Vec<String> {
    let names = tokens.into_iter().flat_map(|token| match token {
        TokenTree::Group(group) => names_in(group.stream()),
        TokenTree::Ident(name) => vec![name.unraw().to_string()],
        _ => Vec::new(),
    });
    names.collect()
}

/// Whether a type of this name can be changed through a shared reference.
pub fn is_shared_mutable(name: &str) -> bool {
    ["Cell", "Mutex", "Lock", "Sender", "Lazy"].iter().any(|end| name.ends_with(end))
        || name.starts_with("Atomic")
}

/// The arguments of a macro call, if they are expressions between commas or semicolons.
pub fn macro_arguments(call: &syn::Macro) -> Option<Vec<Expr>> {
    let parser = |input: syn::parse::ParseStream| {
        let mut arguments = Vec::new();
        while !input.is_empty() {
            arguments.push(input.parse()?);
            if !input.is_empty() && input.parse::<Option<Token![;]>>()?.is_none() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(arguments)
    };
    call.parse_body_with(parser).ok()
}

/// A function, a method or a trait's default method.
pub struct FnItem<'a> {
    pub attributes: &'a [Attribute],
    pub signature: &'a Signature,
    pub body: &'a Block,
}

/// The functions of `file` that are inside no other.
pub fn functions(file: &syn::File) -> Vec<FnItem<'_>> {
    struct Collector<'a>(Vec<FnItem<'a>>);
    impl<'a> Visit<'a> for Collector<'a> {
        fn visit_item_fn(&mut self, item: &'a syn::ItemFn) {
            self.0.push(FnItem { attributes: &item.attrs, signature: &item.sig, body: &item.block });
        }

        fn visit_impl_item_fn(&mut self, item: &'a syn::ImplItemFn) {
            self.0.push(FnItem { attributes: &item.attrs, signature: &item.sig, body: &item.block });
        }

        fn visit_trait_item_fn(&mut self, item: &'a syn::TraitItemFn) {
            let default = item.default.as_ref();
            self.0.extend(default.map(|body| FnItem { attributes: &item.attrs, signature: &item.sig, body }));
        }
    }
    let mut collector = Collector(Vec::new());
    collector.visit_file(file);
    collector.0
}

/// The names by which a relation knows a parameter: several for a pattern such as `(x, y)`, and none for `_`.
pub fn bindings(parameter: &Parameter) -> Vec<String> {
    struct Names(Vec<String>);
    impl syn::visit::Visit<'_> for Names {
        fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
            self.0.push(pattern.ident.to_string());
        }
    }
    let mut names = Names(Vec::new());
    match syn::parse::Parser::parse_str(syn::Pat::parse_single, &parameter.name) {
        Ok(pattern) => syn::visit::Visit::visit_pat(&mut names, &pattern),
        Err(_) => names.0.push(parameter.name.clone()),
    }
    names.0
}
