//! Whether the `Debug` text of a call's output and `&mut` arguments shows all that the call did.
//!
//! The two versions of a function run in two processes, so that text is all that can be compared. It is whole only if
//! every type in it has the standard `Debug`. One that is written by hand may round, or leave fields out with no sign.

use std::collections::BTreeSet;

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{FnArg, Meta, ReturnType, Type};

use crate::source::Arguments;
use crate::source::index::{Definition, Index};
use crate::source::syntax::{is_shared_mutable, last_name};

/// The standard types that print all that they hold.
const WHOLE: &str = "bool char str i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 String Vec VecDeque \
    LinkedList BinaryHeap BTreeMap BTreeSet HashMap HashSet Option Result Box Rc Arc Cow Cell RefCell Ordering Reverse \
    Wrapping Duration Path PathBuf OsStr OsString CStr CString Range RangeInclusive Bound ControlFlow PhantomData \
    IpAddr Ipv4Addr Ipv6Addr SocketAddr ParseIntError ParseFloatError TryFromIntError Utf8Error FromUtf8Error Infallible";

/// Why the text may hide something, if it may.
pub fn hidden_output(index: &Index, function: &Definition) -> Option<String> {
    let mut walk = Walk { index, function, seen: BTreeSet::new(), parameters: Vec::new(), hidden: None };
    if let ReturnType::Type(_, output) = &function.signature.output {
        walk.visit_type(output);
    }
    let own_type: Option<Type> = function.owner.as_ref().and_then(|owner| syn::parse_str(owner).ok());
    for input in &function.signature.inputs {
        let (ty, is_mut) = match input {
            FnArg::Typed(it) => {
                (Some(&*it.ty), matches!(&*it.ty, Type::Reference(it) if it.mutability.is_some()))
            }
            FnArg::Receiver(it) => {
                let written = it.to_token_stream().to_string();
                (own_type.as_ref(), written.contains('&') && written.contains("mut "))
            }
        };
        let Some(ty) = ty else { continue };
        if is_mut {
            walk.visit_type(ty);
        }
        if let Some(name) = index.mentions(ty.to_token_stream()).iter().find(|name| is_shared_mutable(name)) {
            return Some(format!("it may change the `{name}` in an argument, which no output shows"));
        }
    }
    walk.hidden.map(|name| format!("the `Debug` text of `{name}` may not show all of it"))
}

struct Walk<'a> {
    index: &'a Index,
    function: &'a Definition,
    seen: BTreeSet<String>,
    /// The generic parameters of the type whose fields are being walked. Its arguments are walked where they are given.
    parameters: Vec<String>,
    /// The first type that is not known to be printed whole.
    hidden: Option<String>,
}

impl Walk<'_> {
    fn hide(&mut self, ty: &impl Spanned) {
        self.hidden.get_or_insert_with(|| ty.span().source_text().unwrap_or_default());
    }

    fn named(&mut self, name: String, path: &syn::Path) {
        let index = self.index;
        let given = self.given_types(&name);
        if self.parameters.contains(&name) || !self.seen.insert(name.clone()) {
            // It is dealt with elsewhere.
        } else if name == "Self" {
            // In a field, it is the type whose fields are being walked.
            self.function.owner.iter().for_each(|owner| self.named(owner.clone(), path));
        } else if !given.is_empty() {
            given.iter().for_each(|ty| self.visit_type(ty));
        } else if index.with_own_debug.contains(&name) {
            self.hidden.get_or_insert(name);
        } else if let Some(parameters) = index.type_parameters.get(&name) {
            let outer = std::mem::replace(&mut self.parameters, parameters.clone());
            index.parts.get(&name).into_iter().flatten().for_each(|part| self.visit_type(part));
            self.parameters = outer;
        } else if !name.starts_with("NonZero") && !WHOLE.split_whitespace().any(|whole| whole == name) {
            self.hide(path);
        }
    }

    /// What `types(..)` gives the generic parameter `name`, in any of the function's attributes.
    fn given_types(&self, name: &str) -> Vec<Type> {
        let lists = crate::source::attributes::all(&self.function.attributes).filter_map(|meta| match meta {
            Meta::List(list) if !list.path.is_ident("doc") => Some(Arguments::new(list.tokens)),
            _ => None,
        });
        let given = |arguments: Arguments| {
            let settings = arguments.get("types").map(|_| arguments.attribute().settings)?;
            syn::parse2(settings.given_type(name)?.to_token_stream()).ok()
        };
        lists.filter_map(given).collect()
    }
}

impl<'ast> Visit<'ast> for Walk<'_> {
    fn visit_expr(&mut self, _: &'ast syn::Expr) {}

    fn visit_type(&mut self, ty: &'ast Type) {
        match ty {
            Type::Path(syn::TypePath { qself: None, path, .. }) => {
                let name = last_name(path);
                let arguments = match path.segments.last().map(|segment| &segment.arguments) {
                    Some(syn::PathArguments::AngleBracketed(list)) => list.args.len(),
                    _ => 0,
                };
                // `io::Result<T>` has an error type that is not written.
                if name == "Result" && arguments < 2 && !self.index.aliases.contains(&name) {
                    self.hide(ty);
                }
                self.named(name, path);
                visit::visit_type(self, ty);
            }
            Type::Array(_)
            | Type::Slice(_)
            | Type::Tuple(_)
            | Type::Reference(_)
            | Type::Paren(_)
            | Type::Never(_) => visit::visit_type(self, ty),
            _ => self.hide(ty),
        }
    }
}

#[test]
fn only_standard_and_derived_debug_text_is_whole() {
    let types = "
        #[derive(Debug)] struct Plain<T> { all: Vec<T>, next: Option<Box<Self>> }
        #[cfg_attr(test, derive(Clone, Debug))] enum Either { Left(u8), Right(Secret) }
        struct Secret(u8);
        #[derive(Debug)] struct Trimmed { #[debug(skip)] cents: u8 }
        #[derive(Debug)] struct Counter(std::cell::Cell<u8>);
        type Pair = (u8, Plain<String>);";
    let hidden = |function: &str| {
        let index = Index::of(&[("lib.rs", &format!("{types} {function} {{}}"))]);
        hidden_output(&index, &index.functions[0]).map(|why| why.rsplit('`').nth(1).unwrap().to_owned())
    };
    assert_eq!(hidden("fn f(secret: &Secret) -> Result<Pair, [f64; 2]>"), None);
    assert_eq!(hidden("#[metamorphic(types(T = u8))] fn f<T>(all: &mut [T]) -> Option<T>"), None);
    for (function, culprit) in [
        ("fn f() -> Plain<Either>", "Secret"),
        ("fn f(secret: &mut Secret) -> u8", "Secret"),
        ("#[metamorphic(types(T = Secret))] fn f<T>() -> T", "Secret"),
        ("fn f() -> Trimmed", "Trimmed"),
        ("fn f() -> other::Money", "other::Money"),
        ("fn f() -> io::Result<u8>", "io::Result<u8>"),
        ("fn f(counter: &Counter) -> u8", "Cell"),
    ] {
        assert_eq!(hidden(function).as_deref(), Some(culprit), "{function}");
    }
}
