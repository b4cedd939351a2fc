//! Prints the statements that run once, before any group.

use super::compare::comparison;
use super::domain::literal_range;
use super::term::path;
use crate::harvest::parameter_bit;
use crate::ir::{Entry, Form, Guide, Input, Setup, TypeOf};
use mr_syntax::domain::Purpose;
use mr_syntax::target::Access;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;

impl ToTokens for Setup {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Setup::Setting(key, value) => quote_spanned!(key.span()=> __mr_setup.#key(&#value);),
            Setup::ExactTolerance => quote!(__mr_setup.tolerance = __mr::Tolerance::Exact;),
            Setup::OwnTolerance => quote!(__mr_setup.has_own_tol();),
            Setup::Tolerance(amounts, span) => {
                let amounts = amounts.iter().map(|amount| amount.as_ref().map_or(quote!(0u8), |it| quote!(#it)));
                let given = quote_spanned!(*span=> given(#(&#amounts),*));
                quote!(__mr_setup.tolerance = __mr::Tolerance::#given;)
            }
            Setup::Input(it) => ranged_input(it).unwrap_or_else(|| input(it)),
            Setup::History(it) => super::built::history_input(it),
            Setup::Guide(Guide { input, is_from_when, path, comparison: how, bound }) => {
                let (op, found) = (comparison(*how), quote!(__mr::constant(__mr_bound).mr_found(__mr_bound)));
                quote!(match &#bound { __mr_bound => #input.guide(__mr_setup, #is_from_when, &[#(#path),*], #op, #found) })
            }
            Setup::Prepare(input, parameter) => {
                let parameters = parameter.map_or(0, parameter_bit);
                quote!(#input.prepare(__mr_setup, #parameters);)
            }
        });
    }
}

/// The fast path for the commonest input, which has one range of literals; see docs/performance.md.
fn ranged_input(Input { variable, label, of_type, is_drawable, entries, .. }: &Input) -> Option<TokenStream> {
    let [Entry { purpose, path, domain }] = &entries[..] else { return None };
    let (Form::Range(_, ends), true) = (&*domain.form, *is_drawable && path.is_empty()) else { return None };
    let (range, limits) = (literal_range(ends, &domain.text)?, *purpose == Purpose::Limit);
    Some(
        quote_spanned!(of_type.span()=> let mut #variable = __mr::ranged_input(__mr_setup, #label, #of_type, #range, #limits);),
    )
}

pub fn input(input: &Input) -> TokenStream {
    let Input { variable, label, of_type, is_drawable, entries, own_domain, model } = input;
    let span = of_type.span();
    let mut code = if *is_drawable {
        quote_spanned!(span=> let mut #variable = __mr::drawable_input(#label, #of_type);)
    } else {
        quote_spanned!(span=> let mut #variable = __mr::input_with_domain(#label, __mr::abilities(#of_type).mr_abilities());)
    };
    code.extend(
        input.links().iter().map(|link| &link.variable).map(|link| quote!(let #link = __mr::link();)),
    );
    let has_whole_source =
        entries.iter().any(|entry| entry.path.is_empty() && entry.purpose == Purpose::Draw);
    for Entry { purpose, path: parts, domain } in entries {
        let (span, limits) = (domain.span, *purpose == Purpose::Limit);
        if parts.is_empty() {
            code.extend(match purpose {
                Purpose::Limit => quote_spanned!(span=> #variable.domain(&|| #domain);),
                Purpose::Draw => quote_spanned!(span=> #variable.source(__mr_setup, #domain);),
            });
            continue;
        }
        let field = field(of_type, parts, span);
        if limits {
            code.extend(quote_spanned!(span=> #variable.field_limit(#field, |__mr_field| #domain);));
        }
        if !limits || !has_whole_source {
            code.extend(quote_spanned!(span=> #variable.field_source(__mr_setup, #limits, #field, |__mr_field| #domain);));
        }
    }
    code.extend(own_domain.iter().map(|domain| quote!(#variable.draw_from(#domain);)));
    if let Some((model, parts)) = model {
        let names =
            parts.iter().map(|part| if matches!(part, Access::Each) { "[]".into() } else { part.name() });
        code.extend(quote!(#variable.follow(&mut #model, &[#(#names),*]);));
    }
    code
}

/// The runtime's `Field`, which is built in one piece for each stretch between two `[..]`.
fn field(whole: &TypeOf, parts: &[Access], span: Span) -> TokenStream {
    let each = parts.iter().rposition(|part| matches!(part, Access::Each));
    let (function, start, rest) = match each {
        Some(at) => (quote!(field_of_rows), field(whole, &parts[..at], span), &parts[at + 1..]),
        None => (quote!(field), whole.to_token_stream(), parts),
    };
    let (names, path) = (rest.iter().map(Access::name), path(rest));
    let place = if rest.is_empty() { quote!(*__mr_whole) } else { quote_spanned!(span=> __mr_whole #path) };
    quote_spanned!(span=> __mr::#function(#start, &[#(#names),*], |__mr_whole| &#place, |__mr_whole| &mut #place))
}
