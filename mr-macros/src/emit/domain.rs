//! Prints the code that builds a domain's generator.

use super::dispatch;
use super::primitive::literal;
use super::term::{convert, path};
use crate::ir::{Conversion, Domain, Ends, Form, Lengths, Link, Relink, Term, TypeOf};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::ops::Bound;

impl ToTokens for TypeOf {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            TypeOf::Named(of_type, span) => quote_spanned!(*span=> __mr::Type::<#of_type>::IT),
            TypeOf::Value(value) => quote_spanned!(value.span=> __mr::Type::of(&#value)),
            TypeOf::Input(input) => quote!(#input.of_type()),
            TypeOf::Argument(function) => quote!(__mr::input_of(&#function)),
            TypeOf::Part(whole, parts, span) => {
                let path = path(parts);
                quote_spanned!(*span=> __mr::Type::of_field(#whole, |__mr_whole| &__mr_whole #path))
            }
            TypeOf::Item(whole, span) => quote_spanned!(*span=> __mr::item_of(#whole)),
            TypeOf::Some(whole, span) => quote_spanned!(*span=> __mr::some_of(#whole)),
            TypeOf::EntryField => quote!(__mr_field),
        });
    }
}

impl ToTokens for Domain {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (span, text) = (self.span, &self.text);
        tokens.extend(match &*self.form {
            Form::Range(of_type, ends) => match literal_range(ends, text) {
                Some(range) => quote_spanned!(span=> __mr::literal_range(#of_type, #range)),
                None => {
                    let ends = bounds(ends, &quote!(__mr_type));
                    quote_spanned!(span=> (match #of_type { __mr_type => __mr::range(__mr_type, #ends, #text) }))
                }
            },
            Form::Tuple(parts) => quote_spanned!(span=> __mr::tuple((#(#parts,)*))),
            Form::Map(input, function) => quote_spanned!(span=> __mr::mapped(#input, #function)),
            Form::FilterMap(input, function) => quote_spanned!(span=> __mr::filter_mapped(#input, #function)),
            Form::Filter(input, predicate) => quote_spanned!(span=> __mr::filtered(#input, #predicate)),
            Form::Or(domains) => quote_spanned!(span=> __mr::either([#(#domains),*])),
            Form::Converted(inner, to) => {
                let converted = convert(Conversion::Written, quote!(__mr_drawn), to, span);
                quote_spanned!(span=> __mr::mapped(#inner, move |__mr_drawn| __mr::or_skip(#converted)))
            }
            Form::Any(of_type) => {
                let of_type = known_or(of_type, quote!(_));
                quote_spanned!(span=> __mr::any(#of_type))
            }
            Form::OneOf(of_type, values) => {
                let same = sameness(of_type.as_ref());
                quote_spanned!(span=> __mr::one_of(__mr::Vec::from([#(#values),*]), #same, #text))
            }
            Form::OneOfIterable(of_type, values) => {
                let item = of_type.as_ref().map_or(quote!(__mr_item), |to| {
                    let converted = convert(Conversion::Written, quote!(__mr_item), to, span);
                    quote!(__mr::or_refuse(#converted, #text))
                });
                let same = sameness(of_type.as_ref());
                quote_spanned!(span=> __mr::one_of(__mr::listed(#values, |__mr_item| #item, #text), #same, #text))
            }
            Form::Vec(of_type, items, lengths) => {
                let of_type = known_or(of_type, quote!(__mr::Vec<_>));
                quote_spanned!(span=> __mr::sequence_of(#of_type, #items, #lengths))
            }
            Form::Text(of_type, alphabet, lengths) => {
                let of_type = known_or(of_type, quote!(__mr::String));
                let alphabet = alphabet_or_any(alphabet);
                quote_spanned!(span=> __mr::text(#of_type, &#alphabet, #lengths, #text))
            }
            Form::Arranged(of_type, items, lengths, arrangement) => {
                let named = |name| Ident::new(name, span);
                let list = named(if arrangement.is_distinct { "distinct" } else { "list" });
                let collected = named(if arrangement.is_sorted { "collected_sorted" } else { "collected" });
                quote_spanned!(span=> __mr::#collected(#of_type, __mr::#list(#items, #lengths)))
            }
            Form::Chars(alphabet) => {
                let alphabet = alphabet_or_any(alphabet);
                quote_spanned!(span=> __mr::characters(&#alphabet, #text))
            }
            Form::Evaluated(inner) => quote_spanned!(span=> __mr::evaluated(move || #inner)),
            Form::Option(inner) => quote_spanned!(span=> __mr::option(#inner)),
            Form::Each(items) => quote_spanned!(span=> __mr::each(#items)),
            Form::Strategy(strategy) => quote_spanned!(span=> __mr::strategy(#strategy)),
            Form::Arbitrary(of_type) => {
                let of_type = known_or(of_type, quote!(_));
                quote_spanned!(span=> __mr::arbitrary(#of_type))
            }
            Form::Linked(link, of_type) => {
                let link = &link.variable;
                quote_spanned!(span=> #link.stand_in(#of_type))
            }
            Form::Value(None, value) => {
                let start = quote_spanned!(span=> __mr::given_alone(&__mr_value));
 let start = dispatch::on(quote_spanned!(span=> &__mr_value), start, span);
 let given = quote_spanned!(span=> #start.mr_convert(__mr_value));
                let same = sameness(None);
                quote_spanned!(span=> __mr::domain_of(match #value { __mr_value => #given }, #same, #text))
            }
            Form::Value(Some(of_type), value) => {
                let (given, same) = (convert(Conversion::Domain, value, of_type, span), sameness(Some(of_type)));
                quote_spanned!(span=> __mr::domain_of(#given, #same, #text))
            }
        });
    }
}

impl ToTokens for Relink {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Link { variable, domain, .. } = &*self.link;
        let (drawn, values): (Vec<_>, Vec<_>) = self.replaced.iter().cloned().unzip();
        let replaced = (!drawn.is_empty()).then(|| quote!(let (#(#drawn,)*) = (#(#values,)*);));
        tokens.extend(quote!(#variable.set(|__mr_field| { #replaced #domain });));
    }
}

impl ToTokens for Lengths {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Lengths::Range(ends, text, span) => match literal_range(ends, text) {
                Some(range) => quote!(__mr::literal_lengths(#range)),
                None => {
                    let ends = bounds(ends, &quote!(__mr::Type::<usize>::IT));
                    quote_spanned!(*span=> __mr::lengths(&__mr::Ends(#ends), #text))
                }
            },
            Lengths::Value(value, text, span) => quote_spanned!(*span=> __mr::lengths(&#value, #text)),
        });
    }
}

fn alphabet_or_any(alphabet: &Option<Term>) -> TokenStream {
    alphabet.as_ref().map_or(quote!(__mr::AnyChar), ToTokens::to_token_stream)
}

fn known_or(of_type: &Option<TypeOf>, inferred: TokenStream) -> TokenStream {
    of_type.as_ref().map_or_else(|| quote!(__mr::Type::<#inferred>::IT), ToTokens::to_token_stream)
}

/// The function that tells whether a value is one of those listed. A domain of unknown type is never asked.
fn sameness(of_type: Option<&TypeOf>) -> TokenStream {
    of_type.map_or(quote!(|_, _| true), |of_type| quote!(__mr::sameness(#of_type).mr_same()))
}

/// The fast path for a range of two literals, which is one constant and needs no calls; see docs/performance.md.
pub fn literal_range(ends: &Ends, text: &str) -> Option<TokenStream> {
    let [low, high] = ends.literals.as_ref()?.each_ref().map(literal);
    let includes_high = matches!(ends.bounds[1], Bound::Included(_));
    Some(quote!(&__mr::LiteralRange(#low, #high, #includes_high, #text)))
}

fn bounds(ends: &Ends, of_type: &TokenStream) -> TokenStream {
    let [low, high] = ends.bounds.each_ref().map(|bound| match bound {
        Bound::Included(end) => quote_spanned!(end.span=> __mr::Bound::Included(__mr::end(#of_type, &#end))),
        Bound::Excluded(end) => quote_spanned!(end.span=> __mr::Bound::Excluded(__mr::end(#of_type, &#end))),
        Bound::Unbounded => quote!(__mr::Bound::Unbounded),
    });
    quote!(#low, #high)
}
