//! Choosing a type for each generic parameter, `impl Trait` and `&dyn Trait`.

use mr_syntax::print;
use syn::{Generics, Type, TypeParamBound, WherePredicate, parse_quote};

use super::scope::{Own, owned, pointee, type_arguments};
use crate::source::index::Index;
use crate::source::syntax::last_name;

/// The length that a `const N: usize` gets.
pub const LENGTH: usize = 3;

/// The type that meets some bounds.
pub enum StandIn {
    /// The attribute takes this one unasked.
    Default(Type),
    Chosen(Type),
}

impl StandIn {
    pub fn ty(&self) -> &Type {
        let (Self::Default(ty) | Self::Chosen(ty)) = self;
        ty
    }
}

/// All the bounds that `lists` put on the parameter of this name.
pub fn bounds_of<'a>(name: &syn::Ident, lists: &[&'a Generics]) -> Vec<&'a TypeParamBound> {
    let inline =
        lists.iter().flat_map(|it| it.type_params()).filter(|it| it.ident == *name).map(|it| &it.bounds);
    let clauses = lists.iter().flat_map(|it| &it.where_clause).flat_map(|it| &it.predicates);
    let further = clauses.filter_map(|predicate| match predicate {
        WherePredicate::Type(it) if *name == print::of_type(&it.bounded_ty) => Some(&it.bounds),
        _ => None,
    });
    inline.chain(further).flatten().collect()
}

/// The bounds of a parameter's type, if it is `impl Trait` or a reference to that or to `dyn Trait`.
pub fn opaque_bounds(ty: &Type) -> Option<Vec<&TypeParamBound>> {
    match pointee(ty) {
        Type::ImplTrait(syn::TypeImplTrait { bounds, .. })
        | Type::TraitObject(syn::TypeTraitObject { bounds, .. }) => Some(bounds.iter().collect()),
        _ => None,
    }
}

/// A type for `bounds`, as `module` writes it. The error names the bound that no drawn value meets.
pub fn stand_in(index: &Index, module: &[String], bounds: &[&TypeParamBound]) -> Result<StandIn, String> {
    let traits = bounds.iter().filter_map(|bound| match bound {
        TypeParamBound::Trait(bound) => Some(&bound.path),
        _ => None,
    });
    let mut found = None;
    for path in traits {
        let (name, argument) = (last_name(path), type_arguments(path).first().copied());
        found = found.or(match (&*name, argument) {
            (own, _) if index.traits.contains(own) => {
                Some(StandIn::Chosen(implementor(index, module, own).ok_or_else(|| print::of_type(path))?))
            }
            ("Into" | "AsRef" | "Borrow" | "TryInto", Some(target)) => {
                Some(convertible(index, module, &name, target))
            }
            ("IntoIterator", Some(item)) if !matches!(item, Type::Reference(_)) => {
                Some(StandIn::Chosen(owned(index, &parse_quote!([#item]))))
            }
            ("IntoIterator", None) => Some(StandIn::Chosen(owned(index, &parse_quote!([i64])))),
            ("Float" | "FloatCore" | "Real" | "RealField", _) => Some(StandIn::Chosen(parse_quote!(f64))),
            ("Unsigned", _) => Some(StandIn::Chosen(parse_quote!(u32))),
            (
                "Fn"
                | "FnMut"
                | "FnOnce"
                | "Iterator"
                | "IntoIterator"
                | "ExactSizeIterator"
                | "DoubleEndedIterator"
                | "Read"
                | "BufRead"
                | "Write"
                | "Rng"
                | "RngCore"
                | "Hasher"
                | "BuildHasher"
                | "Future",
                _,
            ) => return Err(print::of_type(path)),
            _ => None,
        });
    }
    // It has std's usual traits, and sums of drawn values stay far from its ends.
    Ok(found.unwrap_or_else(|| StandIn::Chosen(parse_quote!(i64))))
}

fn convertible(index: &Index, module: &[String], how: &str, target: &Type) -> StandIn {
    let name = if let Type::Path(named) = target { last_name(&named.path) } else { String::new() };
    let owned = match &*name {
        "OsStr" | "Cow" => owned(index, &parse_quote!(str)),
        "Path" => parse_quote!(std::path::PathBuf),
        _ => match Own::of(index, target, module) {
            // What borrows cannot be drawn, but something that converts to it may be.
            Some(own) if own.item.generics.lifetimes().next().is_some() => {
                let sources =
                    own.blocks_of("From").filter_map(|it| type_arguments(it.of_trait.as_ref()?).pop());
                let is_primitive =
                    |ty: &&Type| print::of_type(ty).chars().all(|it| it.is_lowercase() || it.is_numeric());
                sources.into_iter().find(is_primitive).unwrap_or(target).clone()
            }
            _ => owned(index, target),
        },
    };
    match (how, &*name, target) {
        ("Into", "String" | "PathBuf" | "Vec", _)
        | ("AsRef", "str" | "Path", _)
        | ("AsRef", _, Type::Slice(_)) => StandIn::Default(owned),
        _ => StandIn::Chosen(owned),
    }
}

/// A type that implements the crate's own trait: a plain one if there is one.
fn implementor(index: &Index, module: &[String], name: &str) -> Option<Type> {
    let blocks =
        index.blocks.iter().filter(|it| it.of_trait.as_ref().is_some_and(|it| last_name(it) == name));
    let types = blocks.filter(|it| it.generics.params.is_empty()).filter_map(|block| {
        let Some(own) = Own::of(index, &block.self_type, &block.module) else {
            let is_sized =
                !matches!(&block.self_type, Type::Slice(_)) && print::of_type(&block.self_type) != "str";
            return is_sized.then(|| (false, block.self_type.clone()));
        };
        let way = if own.module() == module {
            Vec::new()
        } else {
            [&["crate".to_owned()], &own.module()[1..]].concat()
        };
        let path = [way, vec![own.name().to_owned()]].concat().join("::");
        Some((!own.is_plain() || own.fields().is_empty(), syn::parse_str(&path).ok()?))
    });
    types.min_by_key(|(is_poor, _)| *is_poor).map(|(_, ty)| ty)
}
