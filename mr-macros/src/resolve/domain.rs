//! Hands an input's type down through its domain, and resolves the expressions in it.

use super::scope::{Scope, stand_in};
use crate::ir::{Domain, Ends, Form, Kind, Lengths, Term, TypeOf};
use mr_syntax::domain::{self as syntax, Purpose};
use mr_syntax::literal::{Literal, has_float_literal};
use mr_syntax::print;
use mr_syntax::target::Access;
use mr_syntax::tokens::bare;
use quote::quote;
use std::ops::Bound;
use syn::spanned::Spanned;
use syn::{Expr, Pat};

impl Scope<'_> {
    pub fn domain(self, expr: &Expr, of_type: TypeOf, purpose: Purpose) -> Domain {
        match self.keep(syntax::Domain::parse(expr, purpose)) {
            Some(domain) => self.part(&domain, Some(of_type)),
            None => Domain {
                form: Box::new(Form::Value(of_type, stand_in())),
                text: String::new(),
                span: expr.span(),
            },
        }
    }

    /// Under `.map` the type may be unknown.
    fn part(self, domain: &syntax::Domain, of_type: Option<TypeOf>) -> Domain {
        let span = domain.expr.span();
        let whole = |form| Domain { form: Box::new(form), text: domain.text(), span };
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
            syntax::Form::Map { input, function } => {
                converted(Form::Map(self.part(input, argument_type(function)), self.plain(function)))
            }
            syntax::Form::Any => Form::Any(of_type),
            syntax::Form::OneOf(values) => self.one_of(values, of_type),
            syntax::Form::Vec { items, lengths } => {
                let items = self.part(items, inside(TypeOf::Item));
                Form::Vec(of_type, items, self.lengths(lengths))
            }
            syntax::Form::Text { alphabet, lengths } => {
                Form::Text(of_type, alphabet.map(|alphabet| self.place(alphabet)), self.lengths(lengths))
            }
            syntax::Form::Option(inner) => Form::Option(self.part(inner, inside(TypeOf::Some))),
            syntax::Form::Each(items) => Form::Each(self.part(items, inside(TypeOf::Item))),
            syntax::Form::Strategy(strategy) => converted(Form::Strategy(Box::new((*strategy).clone()))),
            syntax::Form::Arbitrary => Form::Arbitrary(of_type),
            syntax::Form::Value => match of_type {
                Some(of_type) => Form::Value(of_type, self.convertible(domain.expr)),
                None => Form::OneOf(None, vec![self.plain(domain.expr)]),
            },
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
