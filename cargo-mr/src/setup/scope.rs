//! Which of the crate's own types a name stands for, and what is written about that type.

use std::collections::BTreeMap;

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{DeriveInput, FnArg, GenericArgument, PathArguments, ReturnType, Type, parse_quote};

use crate::source::attributes::derives;
use crate::source::index::{Definition, ImplBlock, Index, TypeKind};
use crate::source::syntax::last_name;

/// A struct or enum of the crate.
#[derive(Clone, Copy)]
pub struct Own<'a> {
    pub index: &'a Index,
    /// An index into [`Index::types`].
    pub id: usize,
    pub item: &'a DeriveInput,
}

/// The entry of [`Index::types`] that `path` names in `module`.
pub fn resolve(index: &Index, path: &syn::Path, module: &[String]) -> Option<usize> {
    let mut steps: Vec<String> = path.segments.iter().map(|it| it.ident.to_string()).collect();
    if let Some(import) = index.imports.iter().find(|it| it.module == module && it.name == steps[0]) {
        steps.splice(..1, import.path.iter().cloned());
    }
    let (name, way) = steps.split_last()?;
    let is_own = |first: &String| {
        matches!(&**first, "crate" | "self" | "super")
            || (!matches!(&**first, "std" | "alloc")
                && index.types.iter().any(|it| it.module[1..].contains(first)))
    };
    if !way.first().is_none_or(is_own) {
        return None;
    }
    // A glob or a re-export may have brought it here, so the nearest of that name is taken.
    let named = index.types.iter().enumerate().filter(|(_, it)| it.name == *name);
    let nearest = named.rev().max_by_key(|(_, it)| {
        let is_meant = way.last().map_or(it.module == module, |last| it.module.last() == Some(last));
        (is_meant, it.module.iter().zip(module).take_while(|(a, b)| a == b).count(), it.module != module)
    });
    nearest.map(|(id, _)| id)
}

impl<'a> Own<'a> {
    /// `None` for an alias.
    pub fn at(index: &'a Index, id: usize) -> Option<Self> {
        let TypeKind::Data(item) = &index.types[id].kind else { return None };
        Some(Self { index, id, item })
    }

    /// The type itself, or what it is a reference to.
    pub fn of(index: &'a Index, ty: &Type, module: &[String]) -> Option<Self> {
        let Type::Path(named) = pointee(ty) else { return None };
        Self::at(index, resolve(index, &named.path, module)?)
    }

    pub fn name(&self) -> &'a str {
        &self.index.types[self.id].name
    }

    pub fn module(&self) -> &'a [String] {
        &self.index.types[self.id].module
    }

    pub fn fields(&self) -> Vec<&'a syn::Field> {
        match &self.item.data {
            syn::Data::Struct(record) => record.fields.iter().collect(),
            syn::Data::Enum(choice) => choice.variants.iter().flat_map(|it| &it.fields).collect(),
            syn::Data::Union(_) => Vec::new(),
        }
    }

    pub fn hides_fields_from(&self, module: &[String]) -> bool {
        let is_private = |field: &&syn::Field| matches!(field.vis, syn::Visibility::Inherited);
        matches!(self.item.data, syn::Data::Struct(_))
            && !module.starts_with(self.module())
            && self.fields().iter().any(is_private)
    }

    pub fn is(&self, ty: &Type, module: &[String]) -> bool {
        !matches!(ty, Type::Reference(_))
            && Self::of(self.index, ty, module).is_some_and(|it| it.id == self.id)
    }

    /// Its blocks for the trait of this name.
    pub fn blocks_of(&self, name: &str) -> impl Iterator<Item = &'a ImplBlock> {
        let is_of_trait = move |it: &&ImplBlock| it.of_trait.as_ref().is_some_and(|it| last_name(it) == name);
        self.index.blocks.iter().filter(is_of_trait).filter(|it| self.is(&it.self_type, &it.module))
    }

    pub fn implements(&self, name: &str) -> bool {
        derives(&self.item.attrs, name) || self.blocks_of(name).next().is_some()
    }
}

pub fn pointee(ty: &Type) -> &Type {
    match ty {
        Type::Reference(reference) => pointee(&reference.elem),
        Type::Paren(inner) => pointee(&inner.elem),
        other => other,
    }
}

/// Whether the crate is `no_std` in some build of its tests.
pub fn may_lack_std(index: &Index) -> bool {
    let mut lines = index.files[0].text.lines();
    lines.any(|line| line.starts_with("#![") && line.contains("no_std") && !line.contains("test"))
}

/// The type that owns what a `&str` or a `&[T]` lends, as the crate can write it. Any other is its own.
pub fn owned(index: &Index, lent: &Type) -> Type {
    let way = |module| may_lack_std(index).then(|| quote!(std::#module::));
    match lent {
        Type::Slice(syn::TypeSlice { elem, .. }) => {
            let way = way(quote!(vec));
            parse_quote!(#way Vec<#elem>)
        }
        Type::Path(named) if named.path.is_ident("str") => {
            let way = way(quote!(string));
            parse_quote!(#way String)
        }
        other => other.clone(),
    }
}

/// `[K, V]` for `Map<K, V>`, and `[T]` for `Iterator<Item = T>`.
pub fn type_arguments(path: &syn::Path) -> Vec<&Type> {
    let Some(PathArguments::AngleBracketed(list)) = path.segments.last().map(|it| &it.arguments) else {
        return Vec::new();
    };
    let types = list.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) | GenericArgument::AssocType(syn::AssocType { ty, .. }) => Some(ty),
        _ => None,
    });
    types.collect()
}

/// The name and type of each parameter but `self`. One that is a pattern has no name.
pub fn parameters(function: &Definition) -> impl Iterator<Item = (Option<&syn::Ident>, &Type)> {
    function.signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(typed) => match &*typed.pat {
            syn::Pat::Ident(name) => Some((Some(&name.ident), &*typed.ty)),
            _ => Some((None, &*typed.ty)),
        },
        FnArg::Receiver(_) => None,
    })
}

pub fn returned(function: &Definition) -> Option<&Type> {
    if let ReturnType::Type(_, ty) = &function.signature.output { Some(ty) } else { None }
}

/// What `Self` and the generic parameters stand for.
#[derive(Clone, Default)]
pub struct Bindings(pub BTreeMap<String, TokenStream>);

impl Bindings {
    /// Binds `Self`, after the generic parameters that it may hold.
    pub fn with_self(mut self, block: Option<&ImplBlock>) -> Self {
        if let Some(block) = block {
            self.0.insert("Self".to_owned(), self.apply(&block.self_type).into_token_stream());
        }
        self
    }

    pub fn apply(&self, ty: &Type) -> Type {
        syn::parse2(self.replace(ty.to_token_stream())).unwrap_or_else(|_| ty.clone())
    }

    fn replace(&self, tokens: TokenStream) -> TokenStream {
        let replaced = tokens.into_iter().map(|token| match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), self.replace(group.stream())).into_token_stream()
            }
            other => self.0.get(&other.to_string()).cloned().unwrap_or_else(|| other.into()),
        });
        replaced.collect()
    }
}
