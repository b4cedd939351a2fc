//! The function under test: its parameters, the names that they bind, and how a test stores and passes each.

mod concrete;
mod names;

pub use concrete::with_any_lifetime;
pub use names::{Name, Part};

use crate::errors::fail;
use crate::lists::{holds, joined, mapped, pieces};
use crate::spelling;
use crate::tokens::unraw;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, GenericArgument, GenericParam, Generics, Ident, ImplItem, ItemImpl, PathArguments};
use syn::{ReceiverKind, Result, ReturnType, Safety, Signature, Type};

pub struct Function {
    pub signature: Signature,
    pub body: TokenStream,
    pub owner: Option<Owner>,
    pub parameters: Vec<Parameter>,
    pub names: Vec<Name>,
    pub is_deprecated: bool,
}

/// The `impl` block of a method.
pub struct Owner {
    pub of_type: TokenStream,
    pub of_trait: Option<TokenStream>,
    pub generics: Generics,
    associated_types: Vec<(Ident, TokenStream)>,
}

pub struct Parameter {
    /// Its name, or the text of its pattern.
    pub label: String,
    pub declared: Type,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Value,
    Shared,
    Mutable,
}

#[derive(Clone, Copy)]
pub enum Primitive {
    Integer,
    Single,
    Double,
}

impl Primitive {
    pub fn of(of_type: &Type) -> Option<Primitive> {
        let Type::Path(syn::TypePath { qself: None, path, .. }) = bare_type(of_type) else { return None };
        match path.get_ident()?.to_string().as_str() {
            "f64" => Some(Primitive::Double),
            "f32" => Some(Primitive::Single),
            "i8" | "i16" | "i32" | "i64" | "i128" | "isize" | "u8" | "u16" | "u32" | "u64" | "u128"
            | "usize" => Some(Primitive::Integer),
            _ => None,
        }
    }
}

/// How a test holds a value of some declared type.
#[derive(Clone)]
pub struct Storage {
    pub owned: TokenStream,
    pub passing: Passing,
    /// What a reference points to: `str`, where a `String` is stored.
    pub pointee: TokenStream,
    pub primitive: Option<Primitive>,
}

/// What `f` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Returned,
    /// The `&mut` parameters after the call.
    State,
    StateInOk,
}

fn type_from(tokens: &dyn ToTokens) -> Type {
    let tokens = tokens.to_token_stream();
    syn::parse2(tokens.clone()).unwrap_or(Type::Verbatim(tokens))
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
    pub fn of(declared: &Type) -> Storage {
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
            Type::Slice(syn::TypeSlice { elem, .. }) => quote_spanned!(pointee.span()=> __mr::Vec<#elem>),
            _ if is_named("str") => quote!(__mr::String),
            // `Path` may be the user's own, and `ToOwned` suits either.
            _ if is_named("Path") => quote_spanned!(pointee.span()=> <#pointee as __mr::ToOwned>::Owned),
            _ => pointee.to_token_stream(),
        };
        Storage { owned, passing, pointee: pointee.to_token_stream(), primitive: Primitive::of(pointee) }
    }
}

fn declared_type(input: &FnArg) -> TokenStream {
    match input {
        FnArg::Typed(syn::PatType { ty, .. })
        | FnArg::Receiver(syn::Receiver { kind: ReceiverKind::Typed(_, ty), .. }) => ty.to_token_stream(),
        FnArg::Receiver(syn::Receiver {
            kind: ReceiverKind::Reference(_, _, mutable), self_token, ..
        }) => quote_spanned!(self_token.span=> &#mutable Self),
        FnArg::Receiver(receiver) => quote_spanned!(receiver.self_token.span=> Self),
    }
}

impl Function {
    pub fn method(block: ItemImpl) -> Result<Function> {
        let (mut associated_types, mut method) = (Vec::new(), None);
        for item in block.items {
            match item {
                ImplItem::Type(alias) => associated_types.push((alias.ident, alias.ty.to_token_stream())),
                ImplItem::Fn(function) => method = Some(function),
                _ => {}
            }
        }
        let Some(method) = method else { return fail(&block.self_ty, "this block has no method") };
        let owner = Owner {
            of_type: block.self_ty.to_token_stream(),
            of_trait: block.trait_.map(|(path, _)| path.to_token_stream()),
            generics: block.generics,
            associated_types,
        };
        Function::new(&method.attrs, method.sig, method.block.to_token_stream(), Some(owner))
    }

    pub fn new(
        attributes: &[syn::Attribute],
        signature: Signature,
        body: TokenStream,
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
            let declared = type_from(&declared_type(input));
            let (ident, by_reference) =
                (Ident::new("_", Span::call_site()), matches!(bare_type(&declared), Type::Reference(_)));
            let whole = Name { ident, parameter, path: Vec::new(), by_reference };
            let mut label = String::new();
            match input {
                FnArg::Typed(typed) => {
                    names::bind(&typed.pat, whole, &mut names);
                    label = spelling::expression(&typed.pat);
                }
                FnArg::Receiver(receiver) => {
                    names.push(Name { ident: Ident::new("self", receiver.self_token.span), ..whole })
                }
            }
            if let Some(name) = names.iter().find(|name| name.parameter == parameter && name.path.is_empty())
            {
                label = name.ident.to_string();
            }
            parameters.push(Parameter { label, declared });
        }
        let is_deprecated = attributes.iter().any(|attribute| attribute.path().is_ident("deprecated"));
        Ok(Function { signature, body, owner, parameters, names, is_deprecated })
    }

    pub fn labels(&self) -> Vec<String> {
        mapped(&self.parameters, |parameter| parameter.label.clone())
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
            words.push(type_words(&owner.of_type, &owner.generics));
            if let Some(of_trait) = &owner.of_trait {
                words.push(type_words(of_trait, &owner.generics));
            }
        }
        words.push(unraw(&self.signature.ident));
        joined(&words, "_")
    }

    /// The type and const parameters of the block and of the function.
    pub fn generics(&self) -> Vec<&GenericParam> {
        let mut generics = self.owner.as_ref().map_or(Vec::new(), |owner| without_lifetimes(&owner.generics));
        generics.append(&mut without_lifetimes(&self.signature.generics));
        generics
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

pub fn without_lifetimes(generics: &Generics) -> Vec<&GenericParam> {
    let mut kept = Vec::new();
    for parameter in &generics.params {
        if !matches!(parameter, GenericParam::Lifetime(_)) {
            kept.push(parameter);
        }
    }
    kept
}

pub fn generic_name(parameter: &GenericParam) -> &Ident {
    match parameter {
        GenericParam::Type(parameter) => &parameter.ident,
        GenericParam::Const(parameter) => &parameter.ident,
        GenericParam::Lifetime(parameter) => &parameter.lifetime.ident,
    }
}

/// A type in snake case, without module paths, lifetimes and generic parameters: `Matrix<f32>` gives `matrix_f32`.
fn type_words(of_type: &TokenStream, generics: &Generics) -> String {
    let text = spelling::of_type(of_type).replace("&mut ", "&").replace("&", " Ref ");
    let (parameters, mut words) =
        (mapped(&generics.params, |parameter| generic_name(parameter).to_string()), Vec::new());
    for path in pieces(&text, |c| !c.is_alphanumeric() && !"_:'#".contains(c)) {
        if let Some(word) = pieces(path, |c| c == ':').pop()
            && !path.starts_with('\'')
            && !holds(&parameters, word)
        {
            words.push(word.to_owned());
        }
    }
    let words = spelling::snake_case(&joined(&words, "_"));
    if words.is_empty() { spelling::snake_case(&text) } else { words }
}
