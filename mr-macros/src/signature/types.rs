//! What the spelling of a type tells about it.

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{PathSegment, Type, parse_quote, parse_quote_spanned};

/// How an argument reaches the function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Value,
    Shared,
    Mutable,
}

impl Passing {
    pub fn of(declared: &Type) -> Passing {
        match bare_type(declared) {
            Type::Reference(reference) if reference.mutability.is_some() => Passing::Mutable,
            Type::Reference(_) => Passing::Shared,
            _ => Passing::Value,
        }
    }
}

/// A type that is spelt as a primitive number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Primitive {
    Integer,
    F32,
    F64,
}

impl Primitive {
    pub fn of(of_type: &Type) -> Option<Primitive> {
        let Type::Path(syn::TypePath { qself: None, path, .. }) = bare_type(of_type) else { return None };
        match path.get_ident()?.to_string().as_str() {
            "f64" => Some(Primitive::F64),
            "f32" => Some(Primitive::F32),
            "i8" | "i16" | "i32" | "i64" | "i128" | "isize" | "u8" | "u16" | "u32" | "u64" | "u128"
            | "usize" => Some(Primitive::Integer),
            _ => None,
        }
    }
}

/// How a test holds a value of some declared type. For `&str` it owns a `String`, and the pointee is `str`.
#[derive(Clone)]
pub struct Storage {
    pub owned: Type,
    pub passing: Passing,
    /// The declared type without its `&` or `&mut`.
    pub pointee: Type,
    pub primitive: Option<Primitive>,
}

impl Storage {
    pub fn of(declared: &Type) -> Storage {
        let passing = Passing::of(declared);
        let pointee = match bare_type(declared) {
            Type::Reference(reference) => bare_type(&reference.elem),
            other => other,
        };
        let points_to = |name| {
            passing != Passing::Value
                && last_segment(pointee).is_some_and(|last| last.ident == name && last.arguments.is_none())
        };
        let owned = match pointee {
            Type::Slice(syn::TypeSlice { elem, .. }) => {
                parse_quote_spanned!(pointee.span()=> __mr::Vec<#elem>)
            }
            _ if points_to("str") => parse_quote!(__mr::String),
            // `Path` may be the user's own, and `ToOwned` suits either.
            _ if points_to("Path") => {
                parse_quote_spanned!(pointee.span()=> <#pointee as __mr::ToOwned>::Owned)
            }
            _ => pointee.clone(),
        };
        Storage { owned, passing, pointee: pointee.clone(), primitive: Primitive::of(pointee) }
    }
}

/// Looks through parentheses, and the invisible groups of `macro_rules!`.
pub fn bare_type(of_type: &Type) -> &Type {
    match of_type {
        Type::Paren(inner) => bare_type(&inner.elem),
        Type::Group(inner) => bare_type(&inner.elem),
        _ => of_type,
    }
}

pub fn last_segment(of_type: &Type) -> Option<&PathSegment> {
    if let Type::Path(path) = bare_type(of_type) { path.path.segments.last() } else { None }
}

pub fn is_unit(of_type: &Type) -> bool {
    matches!(bare_type(of_type), Type::Tuple(tuple) if tuple.elems.is_empty())
}

/// Whether the type, or any type inside it, passes the test.
pub fn any_type(of_type: &Type, test: impl Fn(&Type) -> bool) -> bool {
    struct AllTypes<'a>(Vec<&'a Type>);
    impl<'a> Visit<'a> for AllTypes<'a> {
        fn visit_type(&mut self, of_type: &'a Type) {
            self.0.push(of_type);
            visit::visit_type(self, of_type);
        }
    }
    let mut all = AllTypes(Vec::new());
    all.visit_type(of_type);
    all.0.into_iter().any(test)
}

pub fn has_impl_trait(of_type: &Type) -> bool {
    any_type(of_type, |inner| matches!(inner, Type::ImplTrait(_)))
}

pub fn has_trait_object(of_type: &Type) -> bool {
    any_type(of_type, |inner| matches!(inner, Type::TraitObject(_)))
}

/// Whether a test cannot store a value until `types` says what it is, as for `impl Trait` and `&dyn Trait`.
pub fn is_opaque(of_type: &Type) -> bool {
    let lends_object = |inner: &Type| matches!(inner, Type::Reference(lent) if matches!(bare_type(&lent.elem), Type::TraitObject(_)));
    has_impl_trait(of_type) || (Passing::of(of_type) != Passing::Value && any_type(of_type, lends_object))
}

/// False for the common outputs that are plainly no iterator, and are in no `Option` or `Result` of one.
pub fn may_be_iterator(of_type: &Type) -> bool {
    let Some(last) = last_segment(of_type) else {
        return !matches!(bare_type(of_type), Type::Reference(_) | Type::Tuple(_) | Type::Array(_));
    };
    match (last.ident.to_string().as_str(), &last.arguments) {
        ("Option" | "Result", syn::PathArguments::AngleBracketed(arguments)) => {
            match arguments.args.first() {
                Some(syn::GenericArgument::Type(inner)) => may_be_iterator(inner),
                _ => true,
            }
        }
        ("bool" | "char" | "String" | "Vec", _) => false,
        _ => Primitive::of(of_type).is_none(),
    }
}

/// Whether clones of a value may share state. They cannot if its type is spelt with std's plain data alone.
pub fn may_share_state(of_type: &Type) -> bool {
    const PLAIN: &str = "bool char str String Vec VecDeque LinkedList BinaryHeap BTreeMap BTreeSet HashMap HashSet \
                         Option Result Box Rc Arc Cow Duration PathBuf Range RangeInclusive";
    any_type(of_type, |inner| match last_segment(inner) {
        Some(last) => {
            Primitive::of(inner).is_none() && PLAIN.split_whitespace().all(|name| last.ident != name)
        }
        None => matches!(inner, Type::Macro(_) | Type::TraitObject(_)),
    })
}
