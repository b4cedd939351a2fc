//! Types as a test can name them: with no `Self`, generic parameter or lifetime of the function.

use super::{Function, Owner, bare_type, type_from};
use crate::lists::{each, mapped};
use crate::tokens::has_word;
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};
use syn::{GenericArgument, Ident, Lifetime, Path, PathArguments, ReturnType, Type, TypeParamBound};

impl Function {
    /// A type as a test can name it. `opaque` stands in for an `impl Trait` or `dyn Trait` in it.
    pub fn concrete(
        &self,
        declared: &dyn ToTokens,
        types: &[(Ident, TokenStream)],
        opaque: Option<&TokenStream>,
    ) -> Type {
        let mut of_type = type_from(declared);
        if let Some(given) = opaque
            && !has_word(declared, "impl")
            && !matches!(bare_type(&of_type), Type::Reference(_))
        {
            of_type = type_from(given);
        }
        Concrete { owner: self.owner.as_ref(), types, opaque, depth: 0 }.of_type(&mut of_type);
        of_type
    }
}

/// A type from `Function::concrete`, with `'_` for each `'static`.
pub fn with_any_lifetime(of_type: TokenStream) -> TokenStream {
    let mut elided = TokenStream::new();
    for token in of_type {
        elided.append(match token {
            TokenTree::Ident(word) if word == "static" => Ident::new("_", word.span()).into(),
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), with_any_lifetime(group.stream())).into()
            }
            other => other,
        });
    }
    elided
}

fn forever() -> Lifetime {
    Lifetime::new("'static", Span::call_site())
}

fn named<'a>(types: &'a [(Ident, TokenStream)], wanted: &Ident) -> Option<&'a TokenStream> {
    Some(&types.iter().find(|(name, _)| name == wanted)?.1)
}

struct Concrete<'a> {
    owner: Option<&'a Owner>,
    types: &'a [(Ident, TokenStream)],
    opaque: Option<&'a TokenStream>,
    depth: usize,
}

impl Concrete<'_> {
    fn replacement(&self, of_type: &Type) -> Option<&TokenStream> {
        let path = match of_type {
            Type::ImplTrait(_) | Type::TraitObject(_) => return self.opaque,
            Type::Path(path) if path.qself.is_none() => &path.path,
            _ => return None,
        };
        match mapped(&path.segments, |segment| &segment.ident)[..] {
            [only] if only == "Self" => Some(&self.owner?.of_type),
            [only] => named(self.types, only),
            [first, item] if first == "Self" => named(&self.owner?.associated_types, item),
            _ => None,
        }
    }

    fn of_type(&mut self, of_type: &mut Type) {
        // `types(T = Vec<T>)` must not go round for ever.
        const DEEPEST: usize = 4;
        if self.depth < DEEPEST
            && let Some(replacement) = self.replacement(of_type)
            && let Ok(replacement) = syn::parse2(replacement.clone())
        {
            *of_type = replacement;
            self.depth += 1;
            self.of_type(of_type);
            self.depth -= 1;
            return;
        }
        match of_type {
            Type::Array(syn::TypeArray { elem, .. })
            | Type::Group(syn::TypeGroup { elem, .. })
            | Type::Paren(syn::TypeParen { elem, .. })
            | Type::Ptr(syn::TypePtr { elem, .. })
            | Type::Slice(syn::TypeSlice { elem, .. }) => self.of_type(elem),
            Type::Reference(reference) => {
                reference.lifetime = Some(forever());
                self.of_type(&mut reference.elem);
            }
            Type::Tuple(tuple) => each(&mut tuple.elems, |element| self.of_type(element)),
            Type::Path(path) => {
                if let Some(qualifier) = &mut path.qself {
                    self.of_type(&mut qualifier.ty);
                }
                self.path(&mut path.path);
            }
            Type::ImplTrait(syn::TypeImplTrait { bounds, .. })
            | Type::TraitObject(syn::TypeTraitObject { bounds, .. }) => {
                each(bounds, |bound| match bound {
                    TypeParamBound::Trait(bound) => self.path(&mut bound.path),
                    TypeParamBound::Lifetime(lifetime) => *lifetime = forever(),
                    _ => {}
                });
            }
            _ => {}
        }
    }

    fn path(&mut self, path: &mut Path) {
        each(&mut path.segments, |segment| match &mut segment.arguments {
            PathArguments::AngleBracketed(angled) => each(&mut angled.args, |argument| match argument {
                GenericArgument::Lifetime(lifetime) => *lifetime = forever(),
                GenericArgument::Type(ty) | GenericArgument::AssocType(syn::AssocType { ty, .. }) => {
                    self.of_type(ty)
                }
                _ => {}
            }),
            PathArguments::Parenthesized(call) => {
                each(&mut call.inputs, |input| self.of_type(&mut input.ty));
                if let ReturnType::Type(_, output) = &mut call.output {
                    self.of_type(output);
                }
            }
            PathArguments::None => {}
        });
    }
}
