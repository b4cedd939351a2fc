//! The function under test: its parameters, the names that they bind, and how a test stores and passes each.

mod concrete;

pub use concrete::with_any_lifetime;

use crate::errors::fail;
use crate::spelling;
use crate::tokens::unraw;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Block, FnArg, GenericArgument, GenericParam, Generics, Ident, ImplItem, ItemImpl, Member, Pat, Path,
    PathArguments,
};
use syn::{ReceiverKind, Result, ReturnType, Safety, Signature, Type, parse_quote, parse_quote_spanned};

pub struct Function {
    pub signature: Signature,
    pub body: Block,
    pub owner: Option<Owner>,
    pub parameters: Vec<Parameter>,
    pub names: Vec<Name>,
    pub is_deprecated: bool,
}

/// The `impl` block of a method.
pub struct Owner {
    pub of_type: Type,
    pub of_trait: Option<Path>,
    pub generics: Generics,
    associated_types: Vec<(Ident, Type)>,
}

pub struct Parameter {
    /// Its name, or the text of its pattern.
    pub label: String,
    pub declared: Type,
}

/// A name that a parameter binds.
#[derive(Clone)]
pub struct Name {
    pub ident: Ident,
    pub parameter: usize,
    /// The way from the parameter to the part that a pattern names.
    pub path: Vec<Part>,
    /// Whether the pattern binds that part by reference.
    pub by_reference: bool,
}

#[derive(Clone)]
pub enum Part {
    Field(Member),
    Element(usize),
}

impl ToTokens for Part {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Part::Field(member) => quote!(.#member),
            Part::Element(at) => quote!([#at]),
        });
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Value,
    Shared,
    Mutable,
}

/// How a test holds a value of some declared type.
#[derive(Clone)]
pub struct Storage {
    pub owned: TokenStream,
    pub passing: Passing,
    /// What a reference points to: `str`, where a `String` is stored.
    pub pointee: Type,
}

/// What `f` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Returned,
    /// The `&mut` parameters after the call.
    State,
    StateInOk,
}

pub fn bare_type(of_type: &Type) -> &Type {
    match of_type {
        Type::Paren(inner) => bare_type(&inner.elem),
        Type::Group(inner) => bare_type(&inner.elem),
        _ => of_type,
    }
}

fn last_segment(of_type: &Type) -> Option<&syn::PathSegment> {
    if let Type::Path(path) = bare_type(of_type) { path.path.segments.last() } else { None }
}

fn is_unit(of_type: &Type) -> bool {
    matches!(bare_type(of_type), Type::Tuple(tuple) if tuple.elems.is_empty())
}

impl Storage {
    pub fn of(declared: &Type, runtime: &TokenStream) -> Storage {
        let (passing, pointee) = match bare_type(declared) {
            Type::Reference(reference) if reference.mutability.is_some() => {
                (Passing::Mutable, bare_type(&reference.elem))
            }
            Type::Reference(reference) => (Passing::Shared, bare_type(&reference.elem)),
            other => (Passing::Value, other),
        };
        let is_named = |name| {
            passing != Passing::Value
                && last_segment(pointee).is_some_and(|last| last.ident == name && last.arguments.is_none())
        };
        let owned = match pointee {
            Type::Slice(syn::TypeSlice { elem, .. }) => quote_spanned!(pointee.span()=> #runtime::Vec<#elem>),
            _ if is_named("str") => quote!(#runtime::String),
            // `Path` may be the user's own, and `ToOwned` suits either.
            _ if is_named("Path") => quote_spanned!(pointee.span()=> <#pointee as #runtime::ToOwned>::Owned),
            _ => pointee.to_token_stream(),
        };
        Storage { owned, passing, pointee: pointee.clone() }
    }
}

fn bind(pattern: &Pat, at: Name, names: &mut Vec<Name>) {
    let mut parts = |patterns: Vec<(Part, &Pat)>| {
        // After `..`, positions count from an end that only the compiler knows.
        for (part, pattern) in
            patterns.into_iter().take_while(|(_, pattern)| !matches!(pattern, Pat::Rest(_)))
        {
            bind(pattern, Name { path: [&at.path[..], &[part]].concat(), ..at.clone() }, names);
        }
    };
    let numbered = |(at, pattern)| (Part::Field(Member::from(at)), pattern);
    match pattern {
        Pat::Tuple(tuple) => parts(tuple.elems.iter().enumerate().map(numbered).collect()),
        Pat::TupleStruct(tuple) => parts(tuple.elems.iter().enumerate().map(numbered).collect()),
        Pat::Struct(record) => parts(
            record.fields.iter().map(|field| (Part::Field(field.member.clone()), &*field.pat)).collect(),
        ),
        Pat::Slice(slice) => {
            let is_rest = |pattern: &&Pat| matches!(pattern, Pat::Ident(named) if named.subpat.as_ref().is_some_and(|(_, inner)| matches!(**inner, Pat::Rest(_))));
            parts(
                slice
                    .elems
                    .iter()
                    .take_while(|pattern| !is_rest(pattern))
                    .enumerate()
                    .map(|(at, pattern)| (Part::Element(at), pattern))
                    .collect(),
            );
        }
        Pat::Paren(inner) => bind(&inner.pat, at, names),
        Pat::Reference(inner) => bind(&inner.pat, Name { by_reference: false, ..at }, names),
        Pat::Ident(named) => {
            names.push(Name {
                ident: named.ident.clone(),
                by_reference: at.by_reference || named.by_ref.is_some(),
                ..at.clone()
            });
            if let Some((_, inner)) = &named.subpat {
                bind(inner, at, names);
            }
        }
        _ => {}
    }
}

impl Function {
    pub fn method(block: ItemImpl) -> Result<Function> {
        let (mut associated_types, mut method) = (Vec::new(), None);
        for item in block.items {
            match item {
                ImplItem::Type(alias) => associated_types.push((alias.ident, alias.ty)),
                ImplItem::Fn(function) => method = Some(function),
                _ => {}
            }
        }
        let Some(method) = method else { return fail(block.self_ty, "this block has no method") };
        let owner = Owner {
            of_type: *block.self_ty,
            of_trait: block.trait_.map(|(path, _)| path),
            generics: block.generics,
            associated_types,
        };
        Function::new(&method.attrs, method.sig, method.block, Some(owner))
    }

    pub fn new(
        attributes: &[syn::Attribute],
        signature: Signature,
        body: Block,
        owner: Option<Owner>,
    ) -> Result<Function> {
        if let Safety::Unsafe(keyword) = &signature.safety {
            return fail(
                keyword,
                "drawn inputs cannot keep the promises that an `unsafe fn` relies on; put the attribute on a safe wrapper",
            );
        }
        let (mut parameters, mut names) = (Vec::new(), Vec::new());
        for (parameter, input) in signature.inputs.iter().enumerate() {
            let (pattern, declared): (Pat, Type) = match input {
                FnArg::Typed(typed) => ((*typed.pat).clone(), (*typed.ty).clone()),
                FnArg::Receiver(receiver) => {
                    let span = receiver.self_token.span;
                    let declared = match &receiver.kind {
                        ReceiverKind::Typed(_, declared) => (**declared).clone(),
                        ReceiverKind::Reference(_, _, mutable) => parse_quote_spanned!(span=> &#mutable Self),
                        _ => parse_quote_spanned!(span=> Self),
                    };
                    let named = syn::PatIdent {
                        attrs: Vec::new(),
                        by_ref: None,
                        mutability: None,
                        ident: Ident::new("self", span),
                        subpat: None,
                    };
                    (Pat::Ident(named), declared)
                }
            };
            let by_reference = matches!(bare_type(&declared), Type::Reference(_));
            bind(
                &pattern,
                Name { ident: Ident::new("_", Span::call_site()), parameter, path: Vec::new(), by_reference },
                &mut names,
            );
            let whole = names.iter().find(|name| name.parameter == parameter && name.path.is_empty());
            parameters.push(Parameter {
                label: whole.map_or_else(|| spelling::expression(&pattern), |name| name.ident.to_string()),
                declared,
            });
        }
        let is_deprecated = attributes.iter().any(|attribute| attribute.path().is_ident("deprecated"));
        Ok(Function { signature, body, owner, parameters, names, is_deprecated })
    }

    pub fn labels(&self) -> Vec<String> {
        self.parameters.iter().map(|parameter| parameter.label.clone()).collect()
    }

    /// `area`, `Panel::price` or `<Panel as Outline>::outline`.
    pub fn title(&self) -> String {
        let name = &self.signature.ident;
        match &self.owner {
            None => name.to_string(),
            Some(Owner { of_type, of_trait: Some(path), .. }) => {
                format!("<{} as {}>::{name}", spelling::of_type(of_type), spelling::of_type(path))
            }
            Some(Owner { of_type, .. }) => format!("{}::{name}", spelling::of_type(of_type)),
        }
    }

    /// `mr_area`, `mr_panel_price` or `mr_panel_outline_outline`. This is promised to stay.
    pub fn module(&self) -> String {
        let mut words = vec!["mr".to_owned()];
        if let Some(owner) = &self.owner {
            let of_trait = owner.of_trait.clone().map(|path| parse_quote!(#path));
            words.extend(
                [Some(owner.of_type.clone()), of_trait]
                    .into_iter()
                    .flatten()
                    .map(|of_type| type_words(of_type, &owner.generics)),
            );
        }
        words.push(unraw(&self.signature.ident));
        words.join("_")
    }

    /// The type and const parameters of the block and of the function.
    pub fn generics(&self) -> impl Iterator<Item = &GenericParam> {
        let of_owner = self.owner.iter().flat_map(|owner| &owner.generics.params);
        of_owner
            .chain(&self.signature.generics.params)
            .filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
    }

    /// `None` if the function has no output at all.
    pub fn output(&self) -> Option<Output> {
        let is_mutable = |parameter: &Parameter| matches!(bare_type(&parameter.declared), Type::Reference(reference) if reference.mutability.is_some());
        let has_state = self.parameters.iter().any(is_mutable);
        let returned = match &self.signature.output {
            ReturnType::Type(_, returned) if matches!(bare_type(returned), Type::Never(_)) => return None,
            ReturnType::Type(_, returned) if !is_unit(returned) => returned,
            _ => return has_state.then_some(Output::State),
        };
        let holds_unit = last_segment(returned)
            .filter(|last| last.ident.to_string().ends_with("Result"))
            .is_some_and(|last| match &last.arguments {
                PathArguments::AngleBracketed(arguments) => {
                    matches!(arguments.args.first(), Some(GenericArgument::Type(first)) if is_unit(first))
                }
                _ => spelling::of_type(returned).ends_with("fmt::Result"),
            });
        Some(if holds_unit && has_state { Output::StateInOk } else { Output::Returned })
    }
}

pub fn generic_name(parameter: &GenericParam) -> &Ident {
    match parameter {
        GenericParam::Type(parameter) => &parameter.ident,
        GenericParam::Const(parameter) => &parameter.ident,
        GenericParam::Lifetime(parameter) => &parameter.lifetime.ident,
    }
}

/// A type in snake case, without module paths, lifetimes and generic parameters: `Matrix<f32>` gives `matrix_f32`.
fn type_words(of_type: Type, generics: &Generics) -> String {
    let text = spelling::of_type(&of_type).replace("&mut ", "&").replace('&', " Ref ");
    let paths = text
        .split(|c: char| !c.is_alphanumeric() && !"_:'#".contains(c))
        .filter(|word| !word.is_empty() && !word.starts_with('\''));
    let words = paths
        .filter_map(|path| path.rsplit(':').next())
        .filter(|word| !generics.params.iter().any(|parameter| generic_name(parameter) == word));
    let words = spelling::snake_case(&words.collect::<Vec<_>>().join("_"));
    if words.is_empty() { spelling::snake_case(&text) } else { words }
}
