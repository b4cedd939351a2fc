//! Types as a test can name them: with no `Self`, generic parameter or lifetime of the function.

use super::{Function, Owner, bare_type};
use proc_macro2::{Group, TokenStream, TokenTree};
use syn::Ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Type, parse_quote};

impl Function {
    /// A type as a test can name it. `opaque` stands in for an `impl Trait` or `dyn Trait` in it.
    pub fn concrete(
        &self,
        mut of_type: Type,
        types: &[(Ident, TokenStream)],
        opaque: Option<&TokenStream>,
    ) -> Type {
        if let Some(given) = opaque.filter(|_| {
            !crate::tokens::has_word(&of_type, "impl") && !matches!(bare_type(&of_type), Type::Reference(_))
        }) {
            of_type = syn::parse2(given.clone()).unwrap_or(of_type);
        }
        Concrete { owner: self.owner.as_ref(), types, opaque, depth: 0 }.visit_type_mut(&mut of_type);
        of_type
    }
}

/// A type from `Function::concrete`, with `'_` for each `'static`.
pub fn with_any_lifetime(of_type: TokenStream) -> TokenStream {
    let elided = of_type.into_iter().map(|token| match token {
        TokenTree::Ident(word) if word == "static" => Ident::new("_", word.span()).into(),
        TokenTree::Group(group) => {
            TokenTree::Group(Group::new(group.delimiter(), with_any_lifetime(group.stream())))
        }
        other => other,
    });
    elided.collect()
}

struct Concrete<'a> {
    owner: Option<&'a Owner>,
    types: &'a [(Ident, TokenStream)],
    opaque: Option<&'a TokenStream>,
    depth: usize,
}

impl Concrete<'_> {
    fn replacement(&self, of_type: &Type) -> Option<Type> {
        let path = match of_type {
            Type::ImplTrait(_) | Type::TraitObject(_) => return syn::parse2(self.opaque?.clone()).ok(),
            Type::Path(path) if path.qself.is_none() => &path.path,
            _ => return None,
        };
        let names: Vec<&Ident> = path.segments.iter().map(|segment| &segment.ident).collect();
        match names[..] {
            [only] if only == "Self" => Some(self.owner?.of_type.clone()),
            [only] => syn::parse2(self.types.iter().find(|(name, _)| name == only)?.1.clone()).ok(),
            [first, item] if first == "Self" => {
                Some(self.owner?.associated_types.iter().find(|(name, _)| name == item)?.1.clone())
            }
            _ => None,
        }
    }
}

impl VisitMut for Concrete<'_> {
    fn visit_type_mut(&mut self, of_type: &mut Type) {
        // `types(T = Vec<T>)` must not go round for ever.
        const DEEPEST: usize = 4;
        match self.replacement(of_type).filter(|_| self.depth < DEEPEST) {
            Some(replacement) => {
                *of_type = replacement;
                self.depth += 1;
                self.visit_type_mut(of_type);
                self.depth -= 1;
            }
            None => visit_mut::visit_type_mut(self, of_type),
        }
    }

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime = Some(parse_quote!('static));
        self.visit_type_mut(&mut reference.elem);
    }

    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}

    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        *lifetime = parse_quote!('static);
    }
}
