//! Types as a test can name them: with no `Self`, generic parameter or lifetime of the function.

use super::types::has_impl_trait;
use super::{Function, Owner, Parameter, Passing, generic_name};
use mr_syntax::attribute::Settings;
use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, Lifetime, Type};

/// `types(T = Vec<T>)` must not be substituted for ever.
const MOST_SUBSTITUTIONS: usize = 4;

impl Function {
    /// The type of a value that a test stores, in which every lifetime is `'static`.
    pub fn stored_type(&self, declared: &Type, settings: &Settings) -> Type {
        self.substitution(settings, "'static").apply(declared)
    }

    /// A type in the path of a call. The arguments are borrowed only for a group, so the compiler picks lifetimes.
    pub fn called_type(&self, declared: &Type, settings: &Settings) -> Type {
        self.substitution(settings, "'_").apply(declared)
    }

    /// As `called_type`, with `_` for each generic parameter that a fixture settles.
    pub fn inferred_type(&self, declared: &Type, settings: &Settings) -> Type {
        let inferred = self.open_generics(settings).map(generic_name).collect();
        Substitution { inferred, ..self.substitution(settings, "'_") }.apply(declared)
    }

    /// As `stored_type`, where `types(name = T)` may stand in for an `impl Trait` or `dyn Trait`.
    pub fn parameter_type(&self, Parameter { label, declared }: &Parameter, settings: &Settings) -> Type {
        let is_generic = self.generics().any(|generic| generic_name(generic) == label);
        let opaque = if is_generic { None } else { given_type(settings, label) };
        // For `Box<dyn Trait>` the given type is that of the whole parameter.
        let whole =
            opaque.clone().filter(|_| !has_impl_trait(declared) && Passing::of(declared) == Passing::Value);
        Substitution { opaque, ..self.substitution(settings, "'static") }
            .apply(whole.as_ref().unwrap_or(declared))
    }

    fn substitution<'a>(&'a self, settings: &'a Settings, lifetime: &str) -> Substitution<'a> {
        let lifetime = Lifetime::new(lifetime, Span::call_site());
        Substitution {
            owner: self.owner.as_ref(),
            settings,
            opaque: None,
            inferred: Vec::new(),
            lifetime,
            depth: 0,
        }
    }
}

fn given_type(settings: &Settings, name: &str) -> Option<Type> {
    syn::parse2(settings.given_type(name)?.clone()).ok()
}

/// Replaces what only the function can name.
struct Substitution<'a> {
    owner: Option<&'a Owner>,
    settings: &'a Settings,
    /// What stands in for `impl Trait` and `dyn Trait`.
    opaque: Option<Type>,
    inferred: Vec<&'a Ident>,
    lifetime: Lifetime,
    depth: usize,
}

impl Substitution<'_> {
    fn apply(mut self, declared: &Type) -> Type {
        let mut concrete = declared.clone();
        self.visit_type_mut(&mut concrete);
        concrete
    }

    fn replacement(&self, of_type: &Type) -> Option<Type> {
        let names: Vec<&Ident> = match of_type {
            Type::ImplTrait(_) | Type::TraitObject(_) => return self.opaque.clone(),
            Type::Path(named) if named.qself.is_none() => {
                named.path.segments.iter().map(|it| &it.ident).collect()
            }
            _ => return None,
        };
        match names[..] {
            [only] if only == "Self" => Some(self.owner?.self_type.clone()),
            [only] if self.inferred.contains(&only) => Some(syn::parse_quote!(_)),
            [only] => given_type(self.settings, &only.to_string()),
            [first, item] if first == "Self" => {
                self.owner?.associated_types.iter().find(|(name, _)| name == item).map(|(_, it)| it.clone())
            }
            _ => None,
        }
    }
}

impl VisitMut for Substitution<'_> {
    fn visit_type_mut(&mut self, of_type: &mut Type) {
        if self.depth < MOST_SUBSTITUTIONS
            && let Some(replacement) = self.replacement(of_type)
        {
            *of_type = replacement;
            self.depth += 1;
            self.visit_type_mut(of_type);
            self.depth -= 1;
            return;
        }
        match of_type {
            // Its lifetimes are its own.
            Type::FnPtr(_) => return,
            Type::Reference(reference) => reference.lifetime = Some(self.lifetime.clone()),
            _ => {}
        }
        visit_mut::visit_type_mut(self, of_type);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        *lifetime = self.lifetime.clone();
    }

    fn visit_bound_lifetimes_mut(&mut self, _: &mut syn::BoundLifetimes) {}

    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}
