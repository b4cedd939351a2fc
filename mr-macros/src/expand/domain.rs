//! Turns a domain into the code that builds its generator.
//!
//! The parameter's type is handed down as a *witness*, an expression of type `Type<T>`. Under `.map` there may be none,
//! and the domain then has the type that Rust would give it.

use super::literal::{has_float_literal, literal};
use super::scope::Emitter;
use crate::errors::nearest;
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
    form.split('(').next().unwrap_or(form)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// It must tell what lies outside it, as in `domain(..)`.
    Limits,
    Values,
}

type Witness<'w> = Option<&'w TokenStream>;

impl Emitter<'_> {
    pub fn domain(&mut self, expr: &Expr, witness: Witness, needs: Needs) -> TokenStream {
        let (rt, span, text) = (self.rt, expr.span(), spelling::expression(bare(expr)));
        match bare(expr) {
            Expr::Range(range) => {
                let witness = witness.cloned().unwrap_or_else(|| self.natural_type(range));
                let [low, high] = self.ends(range, &quote!(__mr_type));
                quote_spanned!(span=> (match #witness { __mr_type => #rt::range(__mr_type, #low, #high, #text) }))
            }
            Expr::Tuple(tuple) if !tuple.elems.is_empty() => {
                let parts = tuple.elems.iter().enumerate().map(|(at, part)| {
                    let at = syn::Index { index: at as u32, span: part.span() };
                    let witness = witness.map(|whole| quote_spanned!(span=> #rt::Type::of_field(#whole, |__mr_whole| &__mr_whole.#at)));
                    self.domain(part, witness.as_ref(), needs)
                });
                let parts: Vec<_> = parts.collect();
                quote_spanned!(span=> #rt::tuple((#(#parts,)*)))
            }
            Expr::MethodCall(call) if call.method == "map" && call.args.len() == 1 => {
                self.refuse_as_limit(&call.method, needs);
                let inner = self.domain(&call.receiver, self.input_type(&call.args[0]).as_ref(), Needs::Values);
                let map = self.plain(&call.args[0]);
                self.adapted(quote_spanned!(span=> #rt::mapped(#inner, #map)), witness, expr)
            }
            _ => match as_call(expr) {
                Some((name, operands)) if FORMS.iter().any(|form| name == name_of(form)) => self.named_form(expr, name, &operands, witness, needs),
                Some((name, _)) if name == "like" => self.wrong(name, "`like` stands alone in `vars`, as in `vars(y = like(x))`"),
                call => match call.and_then(|(name, _)| Some((name, nearest(&name.to_string(), FORMS.map(name_of))?))) {
                    Some((name, near)) => self.wrong(name, &format!("unknown domain `{name}`; did you mean `{near}`? For a function of your own, write `self::{name}`")),
                    None => self.single(expr, witness, &text),
                },
            },
        }
    }

    fn wrong(&mut self, tokens: &impl quote::ToTokens, message: &str) -> TokenStream {
        self.errors.at(tokens, message);
        TokenStream::new()
    }

    fn refuse_as_limit(&mut self, name: &Ident, needs: Needs) {
        if needs == Needs::Limits {
            self.errors.at(name, format!("`{name}` cannot tell which values lie outside it, and `domain` binds every call; put it in `source(..)`"));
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
        let (rt, span, text) = (self.rt, expr.span(), spelling::expression(bare(expr)));
        let inside = |step: TokenStream| witness.map(|whole| quote_spanned!(span=> #rt::#step(#whole)));
        let known_or =
            |natural: TokenStream| witness.cloned().unwrap_or_else(|| quote!(#rt::Type::<#natural>::IT));
        match (name.to_string().as_str(), operands) {
            ("any", []) => {
                let witness = known_or(quote!(_));
                quote_spanned!(span=> #rt::any(#witness))
            }
            ("one_of", [values]) => self.one_of(values, witness, &text),
            ("vec", [items, lengths]) => {
                let (items, lengths) =
                    (self.domain(items, inside(quote!(item_of)).as_ref(), needs), self.lengths(lengths));
                let witness = known_or(quote!(#rt::Vec<_>));
                quote_spanned!(span=> #rt::sequence_of(#witness, #items, #lengths))
            }
            ("text", [alphabet, lengths]) => {
                let alphabet = if as_call(alphabet).is_some_and(|(name, _)| name == "any") {
                    quote!(#rt::AnyChar)
                } else {
                    self.place(alphabet)
                };
                let (lengths, witness) = (self.lengths(lengths), known_or(quote!(#rt::String)));
                quote_spanned!(span=> #rt::text(#witness, &#alphabet, #lengths, #text))
            }
            ("option", [inner]) => {
                let inner = self.domain(inner, inside(quote!(some_of)).as_ref(), needs);
                quote_spanned!(span=> #rt::option(#inner))
            }
            ("each", [items]) => {
                let items = self.domain(items, inside(quote!(item_of)).as_ref(), needs);
                quote_spanned!(span=> #rt::each(#items))
            }
            ("strategy", [strategy]) => {
                self.refuse_as_limit(name, needs);
                self.adapted(quote_spanned!(span=> #rt::strategy(#strategy)), witness, expr)
            }
            ("arbitrary", []) => {
                self.refuse_as_limit(name, needs);
                let witness = known_or(quote!(_));
                quote_spanned!(span=> #rt::arbitrary(#witness))
            }
            _ => {
                let form = FORMS.iter().find(|form| name == name_of(form)).unwrap_or(&"");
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
        let (rt, Some(witness)) = (self.rt, witness) else { return domain };
        let converted = self.convert(&quote!(written), &quote!(__mr_drawn), witness, expr.span());
        quote_spanned!(expr.span()=> #rt::mapped(#domain, move |__mr_drawn| #rt::or_skip(#converted)))
    }

    fn sameness(&self, witness: Witness) -> TokenStream {
        let rt = self.rt;
        witness.map_or(quote!(|_, _| true), |witness| quote!(#rt::sameness(#witness).mr_same()))
    }

    fn one_of(&mut self, values: &Expr, witness: Witness, text: &str) -> TokenStream {
        let (rt, span, same) = (self.rt, values.span(), self.sameness(witness));
        let list = match (bare(values), witness) {
            (Expr::Array(array), Some(witness)) if !array.elems.is_empty() => {
                let items = array
                    .elems
                    .iter()
                    .map(|item| (self.converted(item, witness), spelling::expression(item)));
                let items: Vec<_> = items.map(|(item, text)| quote!(#rt::or_refuse(#item, #text))).collect();
                quote_spanned!(span=> #rt::Vec::from([#(#items),*]))
            }
            (Expr::Array(array), _) if array.elems.is_empty() => {
                self.wrong(values, "`one_of([])` has no values to draw")
            }
            _ => {
                let converted =
                    witness.map(|witness| self.convert(&quote!(written), &quote!(__mr_item), witness, span));
                let item = converted
                    .map_or(quote!(__mr_item), |converted| quote!(#rt::or_refuse(#converted, #text)));
                let values = self.rust(values);
                quote_spanned!(span=> #rt::listed(#values, |__mr_item| #item, #text))
            }
        };
        quote_spanned!(span=> #rt::one_of(#list, #same, #text))
    }

    /// One value, or a range that has a name.
    fn single(&mut self, expr: &Expr, witness: Witness, text: &str) -> TokenStream {
        let (rt, span, same) = (self.rt, expr.span(), self.sameness(witness));
        let Some(witness) = witness else {
            let value = self.plain(expr);
            return quote_spanned!(span=> #rt::one_of(#rt::Vec::from([#value]), #same, #text));
        };
        let value = self.lent_or_owned(expr);
        let given = self.convert(&quote!(given), &value, witness, span);
        quote_spanned!(span=> #rt::domain_of(#given, #same, #text))
    }

    fn ends(&mut self, range: &ExprRange, witness: &TokenStream) -> [TokenStream; 2] {
        let rt = self.rt;
        let values = [&range.start, &range.end]
            .map(|end| end.as_deref().and_then(|end| literal(end, true)).map(|end| end.nearest));
        let is_closed = matches!(range.limits, RangeLimits::Closed(_));
        // Integers above 2^53 may differ where their nearest floats do not.
        if let [Some(low), Some(high)] = values
            && (low > high || (low == high && !is_closed && low.abs() < 1e15))
        {
            self.errors.at(range, format!("the range `{}` is empty", spelling::expression(range)));
        }
        [(&range.start, true), (&range.end, is_closed)].map(|(end, included)| {
            let Some(end) = end else { return quote!(#rt::Bound::Unbounded) };
            let (value, bound) =
                (self.operand(end), if included { quote!(Included) } else { quote!(Excluded) });
            quote_spanned!(end.span()=> #rt::Bound::#bound(#rt::end(#witness, &#value)))
        })
    }

    fn lengths(&mut self, expr: &Expr) -> TokenStream {
        let (rt, text) = (self.rt, spelling::expression(bare(expr)));
        let lengths = match bare(expr) {
            Expr::Range(range) => {
                let [low, high] = self.ends(range, &quote!(#rt::Type::<usize>::IT));
                quote!(#rt::Ends(#low, #high))
            }
            _ => self.operand(expr),
        };
        quote_spanned!(expr.span()=> #rt::lengths(&#lengths, #text))
    }

    /// The type that Rust would give a range's values.
    fn natural_type(&mut self, range: &ExprRange) -> TokenStream {
        let (rt, ends) = (self.rt, || [&range.start, &range.end].into_iter().flatten());
        let typed = ends().find(|end| literal(end, false).is_none()).map(|mut end| {
            while let Expr::Binary(binary) = bare(end) {
                end = if literal(&binary.left, false).is_none() { &binary.left } else { &binary.right };
            }
            end
        });
        let is_wide =
            ends().any(|end| literal(end, false).is_some_and(|end| end.nearest.abs() > f64::from(i32::MAX)));
        let sample = match typed {
            Some(end) if literal(end, false).is_none() => self.plain(end),
            _ if ends().any(|end| has_float_literal(end)) => quote!(0.0),
            _ if is_wide => quote!(0i64),
            _ => quote!(0),
        };
        quote_spanned!(range.span()=> #rt::Type::of(&(#sample)))
    }

    /// The type that the function given to `map` says it takes.
    fn input_type(&self, map: &Expr) -> Option<TokenStream> {
        let rt = self.rt;
        match bare(map) {
            Expr::Closure(closure) => match closure.inputs.first()? {
                Pat::Type(syn::PatType { ty, .. }) => Some(quote!(#rt::Type::<#ty>::IT)),
                _ => None,
            },
            Expr::Path(path) => {
                let text = spelling::expression(path);
                let is_generic =
                    ["from", "into", "from_iter", "Some", "Ok", "Box::new", "Rc::new", "Arc::new"]
                        .iter()
                        .any(|name| {
                            text.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with(':'))
                        });
                (!is_generic).then(|| quote!(#rt::input_of(&#path)))
            }
            _ => None,
        }
    }
}
