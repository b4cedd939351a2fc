//! A function's signature, in the terms in which two functions are seen to fit together.

use mr_syntax::print;
use quote::ToTokens;
use syn::{FnArg, GenericParam, ReceiverKind, Type, parse_quote};

use crate::setup::generics::{bounds_of, opaque_bounds, stand_in};
use crate::setup::scope::{Bindings, Own, owned, parameters, pointee, resolve, returned, type_arguments};
use crate::source::index::{Definition, Index, TypeKind};
use crate::source::syntax::last_name;

const PRIMITIVES: &str = "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 bool char";

/// A type, with no regard to references, aliases or who owns the data: `&str` and `String` are one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    List(Box<Kind>),
    Tuple(Vec<Kind>),
    Named(String, Vec<Kind>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    Shared,
    Mutable,
}

/// A parameter, or what a function gives.
#[derive(Clone, Debug)]
pub struct Typed {
    pub kind: Kind,
    pub passing: Passing,
    /// The type of an entry of `vars` that holds such a value.
    pub owned: String,
    pub is_copy: bool,
    pub has_display: bool,
}

/// How a call is written.
#[derive(Clone, Debug)]
pub enum Syntax {
    Path(String),
    /// On the first argument.
    Method(String),
    /// Between two arguments, or before one.
    Operator(&'static str),
}

/// A function as the module of the function under study sees it.
#[derive(Clone, Debug)]
pub struct Callable {
    pub name: String,
    pub syntax: Syntax,
    /// With their names. `self` comes first.
    pub inputs: Vec<(String, Typed)>,
    /// Out of its `Option` or `Result`. `None` if it returns nothing.
    pub output: Option<Typed>,
    /// The method that tells an absent output: `is_none` or `is_err`.
    pub is_absent: Option<&'static str>,
}

impl Kind {
    fn of(index: &Index, ty: &Type, module: &[String]) -> Kind {
        let kind = |ty: &Type| Kind::of(index, ty, module);
        match pointee(ty) {
            Type::Slice(it) => Kind::List(Box::new(kind(&it.elem))),
            Type::Array(it) => Kind::Named(format!("[{}]", print::expression(&it.len)), vec![kind(&it.elem)]),
            Type::Tuple(it) => Kind::Tuple(it.elems.iter().map(kind).collect()),
            Type::Path(named) => {
                let (name, arguments) = (last_name(&named.path), type_arguments(&named.path));
                let definition = resolve(index, &named.path, module).map(|id| &index.types[id]);
                match (&*name, &arguments[..], definition.map(|it| (&it.kind, &it.module))) {
                    (_, [], Some((TypeKind::Alias(ty), module))) => Kind::of(index, ty, module),
                    ("str" | "String", [], None) => Kind::Text,
                    ("Vec", [item], None) => Kind::List(Box::new(kind(item))),
                    ("Cow" | "Box", [inner], None) => kind(inner),
                    _ => Kind::Named(name, arguments.into_iter().map(kind).collect()),
                }
            }
            other => Kind::Named(print::of_type(other), Vec::new()),
        }
    }

    pub fn is(&self, wanted: &str) -> bool {
        matches!(self, Kind::Named(name, _) if name == wanted)
    }

    pub fn is_primitive(&self) -> bool {
        PRIMITIVES.split(' ').any(|name| self.is(name))
    }

    /// Whether it is text or bytes, which other values are written as.
    pub fn is_encoding(&self) -> bool {
        *self == Kind::Text || matches!(self, Kind::List(item) if item.is("u8"))
    }

    /// Whether it is made of primitives, strings, lists, tuples and `Option`, whose traits are known.
    pub fn is_standard(&self) -> bool {
        match self {
            Kind::Text => true,
            Kind::List(item) => item.is_standard(),
            Kind::Tuple(parts) => parts.iter().all(Kind::is_standard),
            Kind::Named(name, parts) => {
                self.is_primitive()
                    || ((name == "Option" || name == "Ordering") && parts.iter().all(Kind::is_standard))
            }
        }
    }
}

impl Typed {
    fn of(index: &Index, ty: &Type, module: &[String]) -> Self {
        let (kind, own) = (Kind::of(index, ty, module), Own::of(index, ty, module));
        Self {
            passing: match ty {
                Type::Reference(it) if it.mutability.is_some() => Passing::Mutable,
                Type::Reference(_) => Passing::Shared,
                _ => Passing::Value,
            },
            owned: print::of_type(&owned(index, pointee(ty))),
            is_copy: kind.is_primitive() || own.is_some_and(|it| it.implements("Copy")),
            has_display: own.is_some_and(|it| it.implements("Display")),
            kind,
        }
    }

    pub fn text() -> Self {
        let owned = "String".to_owned();
        Self { kind: Kind::Text, passing: Passing::Value, owned, is_copy: false, has_display: false }
    }

    pub fn passed(&self, passing: Passing) -> Self {
        Self { passing, ..self.clone() }
    }
}

impl Callable {
    /// `None` if a parameter is a pattern, or a generic one has no type that could be drawn.
    pub fn of(index: &Index, function: &Definition, from: &[String]) -> Option<Self> {
        let (module, generics) = (&function.module, &function.signature.generics);
        let block = function.block.map(|block| &index.blocks[block]);
        let mut bindings = Bindings::default();
        for generic in &generics.params {
            if let GenericParam::Type(it) = generic {
                let ty =
                    bindings.apply(stand_in(index, module, &bounds_of(&it.ident, &[generics])).ok()?.ty());
                bindings.0.insert(it.ident.to_string(), ty.into_token_stream());
            }
        }
        let bindings = bindings.with_self(block);
        let concrete = |ty: &Type| {
            let mut associated = block.iter().flat_map(|it| &it.associated_types);
            let meant = associated.find(|(name, _)| print::of_type(ty) == format!("Self::{name}"));
            bindings.apply(meant.map_or(ty, |(_, ty)| ty))
        };

        let mut inputs = Vec::new();
        if let Some(FnArg::Receiver(receiver)) = function.signature.inputs.first() {
            let ty: Type = match receiver.kind {
                ReceiverKind::Reference(_, _, Some(_)) => parse_quote!(&mut Self),
                ReceiverKind::Reference(..) => parse_quote!(&Self),
                _ => parse_quote!(Self),
            };
            inputs.push(("self".to_owned(), Typed::of(index, &concrete(&ty), module)));
        }
        for (name, ty) in parameters(function) {
            let stand_in =
                opaque_bounds(ty).map(|bounds| stand_in(index, module, &bounds)).transpose().ok()?;
            let ty = concrete(stand_in.as_ref().map_or(ty, |it| it.ty()));
            inputs.push((name?.to_string(), Typed::of(index, &ty, module)));
        }
        let returned = returned(function).map(concrete);
        let (output, is_absent) = match &returned {
            Some(Type::Path(named)) => match (last_name(&named.path), type_arguments(&named.path).first()) {
                (name, Some(inner)) if name == "Option" => (Some(*inner), Some("is_none")),
                (name, Some(inner)) if name.ends_with("Result") => (Some(*inner), Some("is_err")),
                _ => (returned.as_ref(), None),
            },
            other => (other.as_ref(), None),
        };
        let output =
            output.map(|ty| Typed::of(index, ty, module)).filter(|it| it.kind != Kind::Tuple(Vec::new()));
        Some(Self {
            name: function.name.clone(),
            syntax: syntax(index, function, from),
            inputs,
            output,
            is_absent,
        })
    }

    /// What `f` is: the output, or else the one parameter that the function changes.
    pub fn result(&self) -> Option<Typed> {
        let changed: Vec<&Typed> = self.types().filter(|it| it.passing == Passing::Mutable).collect();
        match (&self.output, &changed[..]) {
            (None, [state]) => Some(state.passed(Passing::Value)),
            (output, _) => output.clone(),
        }
    }

    pub fn types(&self) -> impl Iterator<Item = &Typed> {
        self.inputs.iter().map(|(_, typed)| typed)
    }

    pub fn receiver(&self) -> Option<&Typed> {
        self.inputs.first().filter(|(name, _)| name == "self").map(|(_, typed)| typed)
    }

    pub fn changes_nothing(&self) -> bool {
        self.types().all(|it| it.passing != Passing::Mutable)
    }
}

fn syntax(index: &Index, function: &Definition, from: &[String]) -> Syntax {
    let in_scope = |name: &str, module: &[String]| {
        let is_imported = index.imports.iter().any(|it| it.module == from && it.name == name);
        if module == from || is_imported {
            return name.to_owned();
        }
        ["crate"]
            .into_iter()
            .chain(module[1..].iter().map(String::as_str))
            .chain([name])
            .collect::<Vec<_>>()
            .join("::")
    };
    let name = function.signature.ident.to_string();
    let Some(block) = function.block.map(|block| &index.blocks[block]) else {
        // The attribute has its own meaning for these.
        let is_taken = ["f", "eq", "ne", "lt", "le", "gt", "ge", "after", "unordered"].contains(&&*name);
        let is_local = is_taken && function.module == from;
        return Syntax::Path(if is_local {
            format!("self::{name}")
        } else {
            in_scope(&name, &function.module)
        });
    };
    let owner = match Own::of(index, &block.self_type, &block.module) {
        Some(own) => in_scope(own.name(), own.module()),
        None => format!("<{}>", print::of_type(&block.self_type)),
    };
    match function.implemented_trait.as_deref() {
        Some("FromStr") => Syntax::Method(format!("parse::<{owner}>")),
        Some("Add") => Syntax::Operator("+"),
        Some("Sub" | "Neg") => Syntax::Operator("-"),
        Some("Mul") => Syntax::Operator("*"),
        Some("Div") => Syntax::Operator("/"),
        _ if function.signature.receiver().is_some() => Syntax::Method(name),
        _ => Syntax::Path(format!("{owner}::{name}")),
    }
}
