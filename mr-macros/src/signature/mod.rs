//! The function under test: its parameters, the names that they bind, and what its output is.

mod concrete;
mod defaults;
mod fixtures;
mod names;
pub mod types;

pub use names::Name;
pub use types::{Passing, Primitive, Storage};

use mr_syntax::errors::fail;
use mr_syntax::names::snake_case;
use mr_syntax::print;
use mr_syntax::tokens::unraw;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{FnArg, GenericArgument, GenericParam, Generics, Ident, ImplItem, ItemImpl, Path, PathArguments};
use syn::{ReceiverKind, Result, ReturnType, Safety, Signature, Type, parse_quote_spanned};
use types::{any_type, bare_type, is_unit, last_segment};

/// A function or method that has `#[metamorphic]`.
pub struct Function {
    pub signature: Signature,
    pub body: TokenStream,
    pub owner: Option<Owner>,
    pub parameters: Vec<Parameter>,
    /// All that the parameters' patterns bind.
    pub names: Vec<Name>,
    pub is_deprecated: bool,
}

/// The `impl` block of a method.
pub struct Owner {
    pub self_type: Type,
    pub of_trait: Option<Path>,
    pub generics: Generics,
    associated_types: Vec<(Ident, Type)>,
}

/// A parameter, or `self`.
pub struct Parameter {
    /// Its name, or the text of its pattern.
    pub label: String,
    pub declared: Type,
}

/// What `f` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Returned,
    /// The `&mut` parameters after the call, for a function that returns `()`.
    State,
    /// The same inside `Ok`, for a function that returns `Result<(), E>`.
    StateInOk,
}

impl Function {
    /// The one method of a copied `impl` block.
    pub fn method(block: ItemImpl) -> Result<Function> {
        let (mut associated_types, mut method) = (Vec::new(), None);
        for item in block.items {
            match item {
                ImplItem::Type(alias) => associated_types.push((alias.ident, alias.ty)),
                ImplItem::Fn(function) => method = Some(function),
                _ => {}
            }
        }
        let Some(method) = method else { return fail(&block.self_ty, "this block has no method") };
        let of_trait = block.trait_.map(|(path, _)| path);
        let owner = Owner { self_type: *block.self_ty, of_trait, generics: block.generics, associated_types };
        Function::new(&method.attrs, method.sig, method.block.to_token_stream(), Some(owner))
    }

    pub fn new(
        attributes: &[syn::Attribute],
        signature: Signature,
        body: TokenStream,
        owner: Option<Owner>,
    ) -> Result<Function> {
        if let Safety::Unsafe(keyword) = &signature.safety {
            let message = "drawn inputs cannot keep the promises that an `unsafe fn` relies on; put the attribute on a safe wrapper";
            return fail(keyword, message);
        }
        let (mut parameters, mut names) = (Vec::new(), Vec::new());
        for (at, input) in signature.inputs.iter().enumerate() {
            let declared = declared_type(input);
            let bound = names::bound_by(input, at, matches!(bare_type(&declared), Type::Reference(_)));
            let label = match (bound.iter().find(|name| name.path.is_empty()), input) {
                (Some(whole), _) => whole.ident.to_string(),
                (None, FnArg::Typed(typed)) => print::expression(&typed.pat),
                (None, FnArg::Receiver(_)) => "self".into(),
            };
            parameters.push(Parameter { label, declared });
            names.extend(bound);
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
            Some(Owner { self_type, of_trait: Some(path), .. }) => {
                format!("<{} as {}>::{name}", print::of_type(self_type), print::of_type(path))
            }
            Some(Owner { self_type, .. }) => format!("{}::{name}", print::of_type(self_type)),
        }
    }

    /// `mr_area`, `mr_panel_price` or `mr_panel_outline_outline`. Users rely on these names.
    pub fn module(&self) -> String {
        let mut words = vec!["mr".to_owned()];
        if let Some(Owner { self_type, of_trait, generics, .. }) = &self.owner {
            words.push(type_words(&print::of_type(self_type), generics));
            words.extend(of_trait.iter().map(|path| type_words(&print::of_type(path), generics)));
        }
        words.push(unraw(&self.signature.ident));
        words.join("_")
    }

    /// The type and const parameters of the block and of the function.
    pub fn generics(&self) -> impl Iterator<Item = &GenericParam> {
        self.owner
            .iter()
            .map(|owner| &owner.generics)
            .chain([&self.signature.generics])
            .flat_map(without_lifetimes)
    }

    pub fn return_type(&self) -> Option<&Type> {
        if let ReturnType::Type(_, returned) = &self.signature.output { Some(returned) } else { None }
    }

    /// Whether it is `async`, or returns a type such as `impl Future<..>` or `BoxFuture<..>`.
    pub fn is_async(&self) -> bool {
        let is_future = |path: &Path| {
            path.segments
                .iter()
                .any(|part| part.ident.to_string().ends_with("Future") && !part.arguments.is_none())
        };
        let names_future = |of_type: &Type| match of_type {
            Type::Path(named) => is_future(&named.path),
            Type::ImplTrait(syn::TypeImplTrait { bounds, .. })
            | Type::TraitObject(syn::TypeTraitObject { bounds, .. }) => bounds
                .iter()
                .any(|bound| matches!(bound, syn::TypeParamBound::Trait(bound) if is_future(&bound.path))),
            _ => false,
        };
        self.signature.asyncness.is_some()
            || self.return_type().is_some_and(|returned| any_type(returned, names_future))
    }

    /// `None` if the function has no output at all.
    pub fn output(&self) -> Option<Output> {
        let has_state =
            self.parameters.iter().any(|parameter| Passing::of(&parameter.declared) == Passing::Mutable);
        match self.return_type().map(bare_type) {
            Some(Type::Never(_)) => None,
            Some(returned) if has_state && is_result_of_unit(returned) => Some(Output::StateInOk),
            Some(returned) if !is_unit(returned) => Some(Output::Returned),
            _ => has_state.then_some(Output::State),
        }
    }
}

fn declared_type(input: &FnArg) -> Type {
    match input {
        FnArg::Typed(syn::PatType { ty, .. })
        | FnArg::Receiver(syn::Receiver { kind: ReceiverKind::Typed(_, ty), .. }) => (**ty).clone(),
        FnArg::Receiver(syn::Receiver {
            kind: ReceiverKind::Reference(_, _, mutable), self_token, ..
        }) => {
            parse_quote_spanned!(self_token.span=> &#mutable Self)
        }
        FnArg::Receiver(receiver) => parse_quote_spanned!(receiver.self_token.span=> Self),
    }
}

/// `Result<(), E>`, an alias such as `io::Result<()>`, or `fmt::Result`.
fn is_result_of_unit(of_type: &Type) -> bool {
    let (Type::Path(named), Some(last)) = (of_type, last_segment(of_type)) else { return false };
    match &last.arguments {
        PathArguments::AngleBracketed(arguments) => {
            last.ident.to_string().ends_with("Result")
                && matches!(arguments.args.first(), Some(GenericArgument::Type(first)) if is_unit(first))
        }
        _ => {
            last.ident == "Result"
                && named.path.segments.iter().nth_back(1).is_some_and(|it| it.ident == "fmt")
        }
    }
}

pub fn without_lifetimes(generics: &Generics) -> impl Iterator<Item = &GenericParam> {
    generics.params.iter().filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
}

pub fn generic_name(parameter: &GenericParam) -> &Ident {
    match parameter {
        GenericParam::Type(parameter) => &parameter.ident,
        GenericParam::Const(parameter) => &parameter.ident,
        GenericParam::Lifetime(parameter) => &parameter.lifetime.ident,
    }
}

/// A type in snake case, without module paths, lifetimes and generic parameters: `Matrix<f32>` gives `matrix_f32`.
fn type_words(text: &str, generics: &Generics) -> String {
    let text = text.replace("&mut ", "&").replace('&', " Ref ");
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric() && !"_:'#".contains(c))
        .filter(|path| !path.starts_with('\''))
        .filter_map(|path| path.rsplit(':').next())
        .filter(|word| generics.params.iter().all(|parameter| generic_name(parameter) != word))
        .collect();
    let words = snake_case(&words.join("_"));
    if words.is_empty() { snake_case(&text) } else { words }
}
