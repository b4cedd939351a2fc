//! Whether any values of a type's fields make a valid value, and how the crate itself makes and changes one.

use mr_syntax::tokens::has_word;
use syn::{Expr, Safety, Stmt, Type, Visibility};

use super::effects;
use super::scope::{Own, parameters, returned, type_arguments};
use crate::source::index::{Definition, ImplBlock};
use crate::source::syntax::last_name;

/// A function that makes a value of a type from other things.
pub struct Constructor<'a> {
    /// An index into the index's functions.
    pub id: usize,
    pub function: &'a Definition,
    pub answer: Answer,
}

/// What a constructor gives its value in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    Value,
    Option,
    Result,
}

impl Constructor<'_> {
    fn checks(&self) -> bool {
        self.answer != Answer::Value || effects::asserts(self.function)
    }

    pub fn makes_an_empty_one(&self) -> bool {
        !self.has_parameters() && self.answer == Answer::Value && self.function.block.is_some()
    }

    pub fn has_parameters(&self) -> bool {
        !self.function.signature.inputs.is_empty()
    }
}

fn openness(visibility: &Visibility) -> u8 {
    match visibility {
        Visibility::Inherited => 0,
        Visibility::Restricted(_) => 1,
        Visibility::Public(_) => 2,
    }
}

impl<'a> Own<'a> {
    /// Whether `Draw` may be derived: nothing in the crate suggests that some values of the fields are invalid.
    pub fn is_plain(&self) -> bool {
        let (fields, constructors) = (self.fields(), self.constructors());
        if matches!(self.item.data, syn::Data::Enum(_)) || constructors.iter().any(|it| self.only_stores(it))
        {
            return true;
        }
        if fields.iter().all(|it| matches!(it.vis, Visibility::Public(_))) {
            // A parser refuses text, which says nothing of the fields.
            let guards = |it: &Constructor| it.checks() && matches!(&*it.function.name, "new" | "try_new");
            return !constructors.iter().any(guards);
        }
        // In a private type, private fields are the habit and need not hide anything.
        let is_open = fields.iter().all(|it| openness(&it.vis) >= openness(&self.item.vis));
        let shapes_it =
            |it: &Constructor| it.has_parameters() && (it.function.block.is_some() || it.checks());
        let starts_empty = self.implements("Default") || constructors.iter().any(|it| !it.has_parameters());
        is_open && !constructors.iter().any(shapes_it) && !(starts_empty && self.changers().next().is_some())
    }

    /// The likeliest to give every value comes first.
    pub fn constructors(&self) -> Vec<Constructor<'a>> {
        let functions = self.index.functions.iter().enumerate();
        let mut found: Vec<Constructor> = functions
            .filter(|(_, it)| it.signature.receiver().is_none() && self.offers(it))
            .filter(|(_, it)| {
                parameters(it).all(|(_, ty)| !has_word(ty, "Self") && !has_word(ty, self.name()))
            })
            .filter_map(|(id, function)| Some(Constructor { id, function, answer: self.answer(function)? }))
            .collect();
        found.sort_by_key(|Constructor { function, .. }| {
            let reads_text = function.name.contains("parse") || function.name == "from_str";
            let is_new = matches!(&*function.name, "new" | "try_new");
            (!is_new, reads_text, function.block.is_none(), function.implemented_trait.is_some())
        });
        found
    }

    /// Its own methods that take `&mut self`, each with its index.
    pub fn changers(&self) -> impl Iterator<Item = (usize, &'a Definition)> {
        let changes = |it: &Definition| {
            it.signature
                .receiver()
                .is_some_and(|it| matches!(it.kind, syn::ReceiverKind::Reference(_, _, Some(_))))
        };
        let functions = self.index.functions.iter().enumerate();
        functions.filter(move |(_, it)| changes(it) && it.implemented_trait.is_none() && self.offers(it))
    }

    pub fn block_of(&self, function: &Definition) -> Option<&'a ImplBlock> {
        function.block.map(|block| &self.index.blocks[block])
    }

    /// Whether whoever sees the type may call this function. A more private one may break what the others keep.
    fn offers(&self, function: &Definition) -> bool {
        let belongs = match self.block_of(function) {
            Some(block) => {
                function.owner.as_deref() == Some(self.name()) && self.is(&block.self_type, &block.module)
            }
            None => function.owner.is_none() && function.module == self.module(),
        };
        let is_visible = match function.implemented_trait.as_deref() {
            Some(name) => matches!(name, "From" | "TryFrom" | "FromStr"),
            None => openness(&function.visibility) >= openness(&self.item.vis),
        };
        belongs
            && is_visible
            && !(function.is_nested || function.is_test_code || function.name.contains("unchecked"))
            && (!function.conditional || self.index.types[self.id].conditional)
            && !matches!(function.signature.safety, Safety::Unsafe(_))
            && function.signature.asyncness.is_none()
    }

    fn answer(&self, function: &Definition) -> Option<Answer> {
        let is_it = |ty: &Type| match ty {
            Type::Path(named) => named.path.is_ident("Self") || self.is(ty, &function.module),
            _ => false,
        };
        let ty @ Type::Path(named) = returned(function)? else { return None };
        let holds_it = type_arguments(&named.path).first().is_some_and(|it| is_it(it));
        match last_name(&named.path) {
            _ if is_it(ty) => Some(Answer::Value),
            name if holds_it && name == "Option" => Some(Answer::Option),
            name if holds_it && name.ends_with("Result") => Some(Answer::Result),
            _ => None,
        }
    }

    /// Whether it puts a parameter of its own into each field, and does nothing else.
    fn only_stores(&self, constructor: &Constructor) -> bool {
        let is_type = |path: &syn::Path| path.is_ident("Self") || last_name(path) == self.name();
        let values: Vec<&Expr> = match &constructor.function.body.stmts[..] {
            [Stmt::Expr(Expr::Struct(it), None)] if is_type(&it.path) && it.rest.is_none() => {
                it.fields.iter().map(|field| &field.expr).collect()
            }
            [Stmt::Expr(Expr::Call(it), None)] if matches!(&*it.func, Expr::Path(it) if is_type(&it.path)) => {
                it.args.iter().collect()
            }
            _ => return false,
        };
        let mut unused: Vec<_> = parameters(constructor.function).collect();
        values.into_iter().all(|value| {
            let stored = match value {
                Expr::MethodCall(call)
                    if ["into", "to_owned", "to_string", "to_vec"].iter().any(|it| call.method == it) =>
                {
                    &*call.receiver
                }
                other => other,
            };
            let Expr::Path(stored) = stored else { return false };
            let at = unused.iter().position(|(name, _)| name.is_some_and(|name| stored.path.is_ident(name)));
            // `cents: cents.into()` may widen a `u8`, and then most values of the field cannot be made.
            let is_whole = |ty: &Type| matches!(value, Expr::Path(_)) || !matches!(ty, Type::Path(_));
            at.is_some_and(|at| is_whole(unused.remove(at).1)) || last_name(&stored.path) == "PhantomData"
        })
    }
}

#[test]
fn a_type_is_plain_unless_the_crate_guards_its_fields() {
    let is_plain = |source: &str| {
        let index = crate::source::index::Index::of(&[("lib.rs", source)]);
        Own::at(&index, 0).unwrap().is_plain()
    };
    for plain in [
        "pub struct A { pub x: u8 } impl A { pub fn parse(text: &str) -> Option<A> { None } }",
        "pub struct A(String, u8); impl A { pub fn new(a: &str, b: u8) -> Self { Self(a.to_owned(), b) } }",
        "struct A { x: u8 } fn mean(xs: &[u8]) -> A { A { x: xs[0] } }",
        "pub enum A { B(u8) }",
    ] {
        assert!(is_plain(plain), "{plain}");
    }
    for guarded in [
        "pub struct A { x: u8 }",
        "pub struct A { pub x: u8 } impl A { pub fn new(x: u8) -> Self { assert!(x > 0); A { x } } }",
        "pub struct A(u8); impl A { fn raw(x: u8) -> Self { A(x) } pub fn new_unchecked(x: u8) -> Self { A(x) } }",
        "pub struct A(u8, u8); impl A { pub fn square(x: u8) -> Self { A(x, x) } }",
        "pub struct A(i64); impl A { pub fn new(x: u8) -> Self { A(x.into()) } }",
        "struct A(u8); fn checked(x: u8) -> Option<A> { (x < 9).then_some(A(x)) }",
        "struct A(u8); impl A { fn new(x: u8) -> A { A(x.min(9)) } }",
        "#[derive(Default)] struct A(Vec<u8>); impl A { fn add(&mut self, x: u8) {} }",
    ] {
        assert!(!is_plain(guarded), "{guarded}");
    }
}
