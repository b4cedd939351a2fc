//! Turns a domain into the code that builds its generator.
//!
//! The parameter's type is handed down as a *witness*, an expression of type `Type<T>`. Under `.map` there may be none,
//! and the domain then has the type that Rust would give it.

use super::literal::{has_float_literal, literal};
use super::scope::Emitter;
use crate::errors::nearest;
use crate::lists::{mapped, pieces};
use crate::spelling;
use crate::tokens::{as_call, bare};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprRange, Ident, Pat, RangeLimits};

const FORMS: [&str; 8] = [
    "any()",
    "one_of([1, 2, 3])",
    "vec(1..100, 0..20)",
    "text('a'..='z', 0..20)",
    "option(1..100)",
    "each(1..100)",
    "strategy(s)",
    "arbitrary()",
];

fn name_of(form: &str) -> &str {
    pieces(form, |c| c == '(')[0]
}

fn form_of(name: &Ident) -> Option<&'static str> {
    FORMS.iter().find(|form| name == name_of(form)).copied()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// It must tell what lies outside it, as in `domain(..)`.
    Limits,
    Values,
}

/// What is wrong with calling a function of this name for a domain, if it is not likely to be the user's.
fn misused(name: &Ident) -> Option<String> {
    if name == "like" {
        return Some("`like` stands alone in `vars`, as in `vars(y = like(x))`".into());
    }
    let names = mapped(&FORMS, |form| name_of(form));
    let near = nearest(&name.to_string(), &names)?;
    Some(format!(
        "unknown domain `{name}`; did you mean `{near}`? For a function of your own, write `self::{name}`"
    ))
}

/// The runtime's description of a range that has literals at both ends and is not empty.
pub(super) fn literal_range(expr: &Expr) -> Option<TokenStream> {
    let Expr::Range(range) = bare(expr) else { return None };
    let (low, high) = (literal(range.start.as_deref()?, false)?, literal(range.end.as_deref()?, false)?);
    if !low.is_exact() || !high.is_exact() || low.nearest >= high.nearest {
        return None;
    }
    let (low, high, is_closed) = (low.code(), high.code(), matches!(range.limits, RangeLimits::Closed(_)));
    let text = spelling::expression(range);
    Some(quote!(&__mr::LiteralRange(#low, #high, #is_closed, #text)))
}

type Witness<'w> = Option<&'w TokenStream>;

impl Emitter<'_> {
    pub fn domain(&mut self, expr: &Expr, witness: Witness, needs: Needs) -> TokenStream {
        let (span, text) = (expr.span(), spelling::expression(bare(expr)));
        match bare(expr) {
            Expr::Range(range) => {
                self.refuse_if_empty(range);
                let witness = witness.cloned().unwrap_or_else(|| self.natural_type(range));
                if let Some(range) = literal_range(expr) {
                    return quote_spanned!(span=> __mr::literal_range(#witness, #range));
                }
                let [low, high] = self.ends(range, &quote!(__mr_type));
                quote_spanned!(span=> (match #witness { __mr_type => __mr::range(__mr_type, #low, #high, #text) }))
            }
            Expr::Tuple(tuple) if !tuple.elems.is_empty() => {
                let mut parts = TokenStream::new();
                for (at, part) in tuple.elems.iter().enumerate() {
                    let at = syn::Index { index: at as u32, span: part.span() };
                    let witness = witness.map(|whole| quote_spanned!(span=> __mr::Type::of_field(#whole, |__mr_whole| &__mr_whole.#at)));
                    parts.extend(self.domain(part, witness.as_ref(), needs));
                    parts.extend(quote!(,));
                }
                quote_spanned!(span=> __mr::tuple((#parts)))
            }
            Expr::MethodCall(call) if call.method == "map" && call.args.len() == 1 => {
                self.refuse_as_limit(&call.method, needs);
                let inner =
                    self.domain(&call.receiver, self.input_type(&call.args[0]).as_ref(), Needs::Values);
                let map = self.plain(&call.args[0]);
                self.adapted(quote_spanned!(span=> __mr::mapped(#inner, #map)), witness, expr)
            }
            _ => match as_call(expr) {
                Some((name, operands)) if form_of(name).is_some() => {
                    self.named_form(expr, name, &operands, witness, needs)
                }
                Some((name, _)) => match misused(name) {
                    Some(message) => self.wrong(name, &message),
                    None => self.single(expr, witness, &text),
                },
                None => self.single(expr, witness, &text),
            },
        }
    }

    fn wrong(&mut self, tokens: &dyn quote::ToTokens, message: &str) -> TokenStream {
        self.errors.at(tokens, message);
        TokenStream::new()
    }

    fn refuse_as_limit(&mut self, name: &Ident, needs: Needs) {
        if needs == Needs::Limits {
            self.errors.at(name, &format!("`{name}` cannot tell which values lie outside it, and `domain` binds every call; put it in `source(..)`"));
        }
    }

    fn named_form(
        &mut self,
        expr: &Expr,
        name: &Ident,
        operands: &[&Expr],
        witness: Witness,
        needs: Needs,
    ) -> TokenStream {
        let (span, text) = (expr.span(), spelling::expression(bare(expr)));
        let inside = |step: TokenStream| witness.map(|whole| quote_spanned!(span=> __mr::#step(#whole)));
        let known_or =
            |natural: TokenStream| witness.cloned().unwrap_or_else(|| quote!(__mr::Type::<#natural>::IT));
        match (name.to_string().as_str(), operands) {
            ("any", []) => {
                let witness = known_or(quote!(_));
                quote_spanned!(span=> __mr::any(#witness))
            }
            ("one_of", [values]) => self.one_of(values, witness, &text),
            ("vec", [items, lengths]) => {
                let (items, lengths) =
                    (self.domain(items, inside(quote!(item_of)).as_ref(), needs), self.lengths(lengths));
                let witness = known_or(quote!(__mr::Vec<_>));
                quote_spanned!(span=> __mr::sequence_of(#witness, #items, #lengths))
            }
            ("text", [alphabet, lengths]) => {
                let alphabet = if as_call(alphabet).is_some_and(|(name, _)| name == "any") {
                    quote!(__mr::AnyChar)
                } else {
                    self.place(alphabet)
                };
                let (lengths, witness) = (self.lengths(lengths), known_or(quote!(__mr::String)));
                quote_spanned!(span=> __mr::text(#witness, &#alphabet, #lengths, #text))
            }
            ("option", [inner]) => {
                let inner = self.domain(inner, inside(quote!(some_of)).as_ref(), needs);
                quote_spanned!(span=> __mr::option(#inner))
            }
            ("each", [items]) => {
                let items = self.domain(items, inside(quote!(item_of)).as_ref(), needs);
                quote_spanned!(span=> __mr::each(#items))
            }
            ("strategy", [strategy]) => {
                self.refuse_as_limit(name, needs);
                self.adapted(quote_spanned!(span=> __mr::strategy(#strategy)), witness, expr)
            }
            ("arbitrary", []) => {
                self.refuse_as_limit(name, needs);
                let witness = known_or(quote!(_));
                quote_spanned!(span=> __mr::arbitrary(#witness))
            }
            _ => {
                let form = form_of(name).unwrap_or("");
                self.wrong(
                    expr,
                    &format!(
                        "`{name}` is given {} operand{}; write it as `{form}`",
                        operands.len(),
                        if operands.len() == 1 { "" } else { "s" }
                    ),
                )
            }
        }
    }

    /// Converts what a generator of the user's gives, such as a `&str` for a `String`.
    fn adapted(&self, domain: TokenStream, witness: Witness, expr: &Expr) -> TokenStream {
        let Some(witness) = witness else { return domain };
        let converted = self.convert(&quote!(written), &quote!(__mr_drawn), witness, expr.span());
        quote_spanned!(expr.span()=> __mr::mapped(#domain, move |__mr_drawn| __mr::or_skip(#converted)))
    }

    fn sameness(&self, witness: Witness) -> TokenStream {
        witness.map_or(quote!(|_, _| true), |witness| quote!(__mr::sameness(#witness).mr_same()))
    }

    fn one_of(&mut self, values: &Expr, witness: Witness, text: &str) -> TokenStream {
        let (span, same) = (values.span(), self.sameness(witness));
        let list = match (bare(values), witness) {
            (Expr::Array(array), Some(witness)) if !array.elems.is_empty() => {
                let items = mapped(&array.elems, |item| {
                    let (item, text) = (self.converted(item, witness), spelling::expression(item));
                    quote!(__mr::or_refuse(#item, #text))
                });
                quote_spanned!(span=> __mr::Vec::from([#(#items),*]))
            }
            (Expr::Array(array), _) if array.elems.is_empty() => {
                self.wrong(values, "`one_of([])` has no values to draw")
            }
            _ => {
                let converted =
                    witness.map(|witness| self.convert(&quote!(written), &quote!(__mr_item), witness, span));
                let item = converted
                    .map_or(quote!(__mr_item), |converted| quote!(__mr::or_refuse(#converted, #text)));
                let values = self.rust(values);
                quote_spanned!(span=> __mr::listed(#values, |__mr_item| #item, #text))
            }
        };
        quote_spanned!(span=> __mr::one_of(#list, #same, #text))
    }

    /// One value, or a range that has a name.
    fn single(&mut self, expr: &Expr, witness: Witness, text: &str) -> TokenStream {
        let (span, same) = (expr.span(), self.sameness(witness));
        let Some(witness) = witness else {
            let value = self.plain(expr);
            return quote_spanned!(span=> __mr::one_of(__mr::Vec::from([#value]), #same, #text));
        };
        let value = self.lent_or_owned(expr);
        let given = self.convert(&quote!(given), &value, witness, span);
        quote_spanned!(span=> __mr::domain_of(#given, #same, #text))
    }

    fn refuse_if_empty(&mut self, range: &ExprRange) {
        let nearest = |end: &Option<Box<Expr>>| Some(literal(end.as_deref()?, true)?.nearest);
        let is_closed = matches!(range.limits, RangeLimits::Closed(_));
        // Integers above 2^53 may differ where their nearest floats do not.
        if let (Some(low), Some(high)) = (nearest(&range.start), nearest(&range.end))
            && (low > high || (low == high && !is_closed && low.abs() < 1e15))
        {
            self.errors.at(range, &format!("the range `{}` is empty", spelling::expression(range)));
        }
    }

    fn ends(&mut self, range: &ExprRange, witness: &TokenStream) -> [TokenStream; 2] {
        let mut bound = |end: &Option<Box<Expr>>, included| {
            let Some(end) = end else { return quote!(__mr::Bound::Unbounded) };
            let (value, bound) =
                (self.operand(end), if included { quote!(Included) } else { quote!(Excluded) });
            quote_spanned!(end.span()=> __mr::Bound::#bound(__mr::end(#witness, &#value)))
        };
        [bound(&range.start, true), bound(&range.end, matches!(range.limits, RangeLimits::Closed(_)))]
    }

    fn lengths(&mut self, expr: &Expr) -> TokenStream {
        if let Some(range) = literal_range(expr) {
            return quote!(__mr::literal_lengths(#range));
        }
        let text = spelling::expression(bare(expr));
        let lengths = match bare(expr) {
            Expr::Range(range) => {
                self.refuse_if_empty(range);
                let [low, high] = self.ends(range, &quote!(__mr::Type::<usize>::IT));
                quote!(__mr::Ends(#low, #high))
            }
            _ => self.operand(expr),
        };
        quote_spanned!(expr.span()=> __mr::lengths(&#lengths, #text))
    }

    /// The type that Rust would give a range's values.
    fn natural_type(&mut self, range: &ExprRange) -> TokenStream {
        let mut ends = Vec::new();
        if let Some(start) = &range.start {
            ends.push(&**start);
        }
        if let Some(end) = &range.end {
            ends.push(&**end);
        }
        let mut typed = ends.iter().find(|end| literal(end, false).is_none()).copied();
        while let Some(Expr::Binary(binary)) = typed.map(bare) {
            typed = Some(if literal(&binary.left, false).is_none() { &binary.left } else { &binary.right });
        }
        let is_wide =
            |end: &&Expr| matches!(literal(end, false), Some(end) if end.nearest.abs() > f64::from(i32::MAX));
        let sample = match typed {
            Some(end) if literal(end, false).is_none() => self.plain(end),
            _ if ends.iter().any(|end| has_float_literal(end)) => quote!(0.0),
            _ if ends.iter().any(is_wide) => quote!(0i64),
            _ => quote!(0),
        };
        quote_spanned!(range.span()=> __mr::Type::of(&(#sample)))
    }

    /// The type that the function given to `map` says it takes.
    fn input_type(&self, map: &Expr) -> Option<TokenStream> {
        match bare(map) {
            Expr::Closure(closure) => match closure.inputs.first()? {
                Pat::Type(syn::PatType { ty, .. }) => Some(quote!(__mr::Type::<#ty>::IT)),
                _ => None,
            },
            Expr::Path(path) => {
                let text = spelling::expression(path);
                let is_generic =
                    ["from", "into", "from_iter", "Some", "Ok", "Box::new", "Rc::new", "Arc::new"]
                        .iter()
                        .any(|name| {
                            text.strip_suffix(*name)
                                .is_some_and(|rest| rest.is_empty() || rest.ends_with(':'))
                        });
                (!is_generic).then(|| quote!(__mr::input_of(&#path)))
            }
            _ => None,
        }
    }
}
