//! Hands an input's type down through its domain, and resolves the expressions in it.

use super::scope::{Key, Scope, stand_in};
use crate::ir::{Domain, Ends, Form, Kind, Lengths, Term, TypeOf};
use mr_syntax::domain::{self as syntax, Arrangement, Purpose};
use mr_syntax::literal::{Literal, has_float_literal};
use mr_syntax::print;
use mr_syntax::target::Access;
use mr_syntax::tokens::bare;
use quote::quote;
use std::ops::Bound;
use syn::spanned::Spanned;
use syn::{Expr, Pat, parse_quote, parse_quote_spanned};

impl Scope<'_> {
    pub fn domain(self, expr: &Expr, of_type: TypeOf, purpose: Purpose) -> Domain {
        match self.keep(syntax::Domain::parse(expr, purpose)) {
            Some(domain) => self.part(&domain, Some(of_type)),
            None => Domain {
                form: Box::new(Form::Value(Some(of_type), stand_in())),
                text: String::new(),
                span: expr.span(),
            },
        }
    }

    /// Under `.map` the type may be unknown.
    pub fn part(self, domain: &syntax::Domain, of_type: Option<TypeOf>) -> Domain {
        let span = domain.expr.span();
        let whole = |form| Domain { form: Box::new(form), text: domain.text(), span };
        if let Some(linked) = of_type.as_ref().and_then(|of_type| self.linked(domain, of_type)) {
            return whole(linked);
        }
        let or_named = |inferred| of_type.clone().unwrap_or_else(|| TypeOf::Named(Box::new(inferred), span));
        let inside = |step: fn(_, _) -> TypeOf| of_type.clone().map(|outer| step(Box::new(outer), span));
        let converted = |form| match of_type.clone() {
            Some(to) => Form::Converted(whole(form), to),
            None => form,
        };
        let form = match &domain.form {
            syntax::Form::Range(range) => {
                Form::Range(of_type.unwrap_or_else(|| self.inferred_type(range)), self.ends(range))
            }
            syntax::Form::Tuple(parts) => {
                let part = |(at, part): (usize, &syntax::Domain)| {
                    let field = Access::Field(syn::Index { index: at as u32, span: part.expr.span() }.into());
                    self.part(
                        part,
                        of_type.clone().map(|tuple| TypeOf::Part(Box::new(tuple), vec![field], span)),
                    )
                };
                Form::Tuple(parts.iter().enumerate().map(part).collect())
            }
            syntax::Form::Map { input, function } => converted(Form::Map(
                self.part(input, argument_type(function)),
                self.domain_function(function),
            )),
            syntax::Form::FilterMap { input, function } => converted(Form::FilterMap(
                self.part(input, argument_type(function)),
                self.domain_function(function),
            )),
            syntax::Form::Filter { input, predicate } => {
                Form::Filter(self.part(input, of_type), self.domain_function(&as_closure(predicate)))
            }
            syntax::Form::Or(all) => {
                Form::Or(all.iter().map(|one| self.part(one, of_type.clone())).collect())
            }
            syntax::Form::Any => Form::Any(of_type),
            syntax::Form::OneOf(values) => self.one_of(values, of_type),
            &syntax::Form::Vec { ref items, lengths, arrangement } => {
                let (items, lengths) = (self.part(items, inside(TypeOf::Item)), self.lengths(&lengths));
                if arrangement == Arrangement::default() {
                    Form::Vec(of_type, items, lengths)
                } else {
                    Form::Arranged(or_named(parse_quote!(__mr::Vec<_>)), items, lengths, arrangement)
                }
            }
            &syntax::Form::Text { alphabet, lengths, arrangement } => {
                let (alphabet, lengths) = (alphabet.map(|it| self.place(it)), self.lengths(&lengths));
                if arrangement == Arrangement::default() {
                    Form::Text(of_type, alphabet, lengths)
                } else {
                    let chars = whole(Form::Chars(alphabet));
                    Form::Arranged(or_named(parse_quote!(__mr::String)), chars, lengths, arrangement)
                }
            }
            syntax::Form::Option(inner) => Form::Option(self.part(inner, inside(TypeOf::Some))),
            syntax::Form::Each(items) => Form::Each(self.part(items, inside(TypeOf::Item))),
            syntax::Form::Strategy(strategy) => converted(Form::Strategy(Box::new((*strategy).clone()))),
            syntax::Form::Arbitrary => Form::Arbitrary(of_type),
            syntax::Form::Value => {
                let value = match of_type {
                    Some(_) => Form::Value(of_type, self.convertible(domain.expr)),
                    None => Form::Value(None, self.plain(domain.expr)),
                };
                // One that reads inputs is evaluated for each draw anyway.
                let is_made = !matches!(bare(domain.expr), Expr::Lit(_) | Expr::Unary(_) | Expr::Binary(_));
                if is_made && self.key != Key::Domain { Form::Evaluated(whole(value)) } else { value }
            }
        };
        whole(form)
    }

    fn one_of(self, values: &Expr, of_type: Option<TypeOf>) -> Form {
        let (Expr::Array(array), Some(to)) = (bare(values), &of_type) else {
            return Form::OneOfIterable(of_type, self.value(values));
        };
        let item = |item| Kind::OrRefuse(self.converted(item, to.clone()), print::expression(item)).term();
        let items = array.elems.iter().map(item).collect();
        Form::OneOf(of_type, items)
    }

    fn ends(self, range: &syntax::Range) -> Ends {
        let bound = |end: Option<&Expr>, kind: fn(Term) -> _| {
            end.map_or(Bound::Unbounded, |end| kind(self.operand(end)))
        };
        let upper = if range.includes_end { Bound::Included } else { Bound::Excluded };
        Ends {
            bounds: [bound(range.start, Bound::Included), bound(range.end, upper)],
            literals: range.literal_ends(),
        }
    }

    fn lengths(self, syntax::Lengths { expr, range }: &syntax::Lengths) -> Lengths {
        let text = print::expression(bare(expr));
        match range {
            Some(range) => Lengths::Range(self.ends(range), text, expr.span()),
            None => Lengths::Value(self.operand(expr), text, expr.span()),
        }
    }

    /// The type that Rust would give a range's values: that of the first operand that is no literal, if there is one.
    fn inferred_type(self, range: &syntax::Range) -> TypeOf {
        let ends = || range.start.into_iter().chain(range.end);
        let is_typed = |expr: &Expr| Literal::untyped(expr).is_none();
        let mut typed = ends().find(|end| is_typed(end));
        while let Some(Expr::Binary(binary)) = typed.map(bare) {
            typed = Some(if is_typed(&binary.left) { &binary.left } else { &binary.right });
        }
        let is_wide = |end: Literal| end.nearest.abs() > f64::from(i32::MAX);
        let sample = match typed {
            Some(end) if is_typed(end) => self.plain(end),
            _ if ends().any(has_float_literal) => Kind::Verbatim(quote!(0.0)).term(),
            _ if ends().filter_map(Literal::untyped).any(is_wide) => Kind::Verbatim(quote!(0i64)).term(),
            _ => Kind::Verbatim(quote!(0)).term(),
        };
        TypeOf::Value(Kind::Paren(sample).at(range.expr.span()))
    }
}

/// Wraps a function's name in a closure, so that a predicate on `&str` serves a `String`.
fn as_closure(predicate: &Expr) -> Expr {
    match bare(predicate) {
        Expr::Path(path) => parse_quote_spanned!(path.span()=> |__mr_drawn| #path(__mr_drawn)),
        _ => predicate.clone(),
    }
}

/// The type that the function given to `map` says it takes.
fn argument_type(function: &Expr) -> Option<TypeOf> {
    match bare(function) {
        Expr::Closure(closure) => match closure.inputs.first()? {
            Pat::Type(typed) => Some(TypeOf::Named(typed.ty.clone(), proc_macro2::Span::call_site())),
            _ => None,
        },
        Expr::Path(path) => {
            let names: Vec<String> =
                path.path.segments.iter().map(|segment| print::of_type(segment)).collect();
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let is_generic = matches!(
                names[..],
                [.., "from" | "into" | "from_iter" | "Some" | "Ok"] | [.., "Box" | "Rc" | "Arc", "new"]
            );
            (!is_generic).then(|| TypeOf::Argument(path.clone()))
        }
        _ => None,
    }
}
