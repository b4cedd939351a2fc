//! The types that stand in for `impl Into<String>` and its kin, where `types` gives none.

use super::types::{bare_type, has_impl_trait, last_segment};
use super::{Function, Parameter};
use mr_syntax::attribute::GivenType;
use mr_syntax::print;
use proc_macro2::TokenStream;
use quote::quote;
use syn::visit::Visit;
use syn::{GenericArgument, Ident, PathArguments, Type, TypeImplTrait, TypeParamBound, WherePredicate};

impl Function {
    /// An entry of `types` for each generic parameter and `impl Trait` whose bounds suggest one.
    pub fn default_types(&self) -> Vec<GivenType> {
        let generics = &self.signature.generics;
        let named = generics.type_params().filter_map(|generic| {
            let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
            let further = clauses.filter_map(|predicate| match predicate {
                WherePredicate::Type(it) if generic.ident == print::of_type(&it.bounded_ty) => {
                    Some(&it.bounds)
                }
                _ => None,
            });
            let value = generic.bounds.iter().chain(further.flatten()).find_map(stand_in)?;
            Some(GivenType { name: generic.ident.clone(), value })
        });
        let opaque = self.parameters.iter().filter_map(|Parameter { label, declared }| {
            let value = only_impl_trait(declared)?.bounds.iter().find_map(stand_in)?;
            Some(GivenType { name: syn::parse_str::<Ident>(label).ok()?, value })
        });
        named.chain(opaque).collect()
    }
}

fn only_impl_trait(of_type: &Type) -> Option<&TypeImplTrait> {
    struct All<'a>(Vec<&'a TypeImplTrait>);
    impl<'a> Visit<'a> for All<'a> {
        fn visit_type_impl_trait(&mut self, opaque: &'a TypeImplTrait) {
            self.0.push(opaque);
        }
    }
    let mut all = All(Vec::new());
    all.visit_type(of_type);
    if let [only] = all.0[..] { Some(only) } else { None }
}

/// The owned text, path or list that meets a bound.
fn stand_in(bound: &TypeParamBound) -> Option<TokenStream> {
    let TypeParamBound::Trait(bound) = bound else { return None };
    let last = bound.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    let GenericArgument::Type(target) = arguments.args.first()? else { return None };
    let name = last_segment(target).map(|last| last.ident.to_string()).unwrap_or_default();
    match (last.ident.to_string().as_str(), name.as_str(), bare_type(target)) {
        _ if has_impl_trait(target) => None,
        ("Into", "String" | "PathBuf" | "Vec", _) => Some(quote!(#target)),
        ("AsRef", "str", _) => Some(quote!(__mr::String)),
        ("AsRef", "Path", _) => Some(quote!(<#target as __mr::ToOwned>::Owned)),
        ("AsRef", _, Type::Slice(syn::TypeSlice { elem, .. })) => Some(quote!(__mr::Vec<#elem>)),
        _ => None,
    }
}
