//! Prints comparisons, and the `?` and the count of absent outputs that go with them.

use super::primitive::Number;
use super::step::{group, skip};
use super::term::on_both_sides;
use crate::ir::{IfAbsent, Position, Site, Term};
use mr_syntax::relation::Comparison;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

pub fn comparison(comparison: Comparison) -> TokenStream {
    match comparison {
        Comparison::Eq => quote!(__mr::Comparator::Eq),
        Comparison::Ne => quote!(__mr::Comparator::Ne),
        Comparison::Lt => quote!(__mr::Comparator::Lt),
        Comparison::Le => quote!(__mr::Comparator::Le),
        Comparison::Gt => quote!(__mr::Comparator::Gt),
        Comparison::Ge => quote!(__mr::Comparator::Ge),
    }
}

/// What compares `__mr_left` and `__mr_right` in the best way that their types allow.
fn comparer(how: Comparison, is_with_error: bool, span: Span) -> TokenStream {
    let question = match how.is_order() {
        true => quote!(__mr::Order),
        false if is_with_error => quote!(__mr::SameError),
        false => quote!(__mr::Equality),
    };
    let sides = on_both_sides(quote_spanned!(span=> __mr::sides(__mr_left, __mr_right)), span);
    quote_spanned!(span=> #sides.mr_open::<#question>())
}

pub fn exactly(how: Comparison, left: &Term, right: &Term, span: Span) -> TokenStream {
    let op = comparison(how);
    if let Some((Number { code: left, .. }, Number { code: right, .. })) =
        Number::of(left).zip(Number::of(right))
    {
        return quote_spanned!(span=> __mr::test_numbers(#left, #right, #op));
    }
    let comparer = comparer(how, false, span);
    quote_spanned! {span=>
        (match (&#left, &#right) {
            __mr_sides @ (__mr_left, __mr_right) => #comparer.mr_plainly(__mr_left, __mr_right, #op),
        })
    }
}

/// A reference to the runtime's `Site`.
fn described(how: Comparison, site: &Site) -> TokenStream {
    let (op, Site { left, right, is_negated, needs_value, names_errors, any_order, left_is_output, id, .. }) =
        (comparison(how), site);
    quote! {
        &__mr::Site {
            op: #op, left: #left, right: #right, negated: #is_negated, left_is_output: #left_is_output,
            needs_value: #needs_value, names_errors: #names_errors, any_order: #any_order, id: #id,
        }
    }
}

/// The result goes through `__mr_held`, so that a shared group is given back before the next comparison borrows it.
pub fn judge(how: Comparison, left: &Term, right: &Term, site: &Site, span: Span) -> TokenStream {
    let (described, group) = (described(how, site), group(site.position));
    if let Some((Number { code: left, .. }, Number { code: right, .. })) =
        Number::of(left).zip(Number::of(right))
    {
        return quote_spanned! {span=>
            ({
                let __mr_held = __mr::judge_numbers(#left, #right, &mut #group.comparison, #described);
                __mr_held
            })
        };
    }
    let comparer = comparer(how, site.is_with_error, span);
    quote_spanned! {span=>
        (match (&#left, &#right) {
            __mr_sides @ (__mr_left, __mr_right) => {
                let __mr_held = #comparer.mr_judge(__mr_left, __mr_right, &mut #group.comparison, #described);
                __mr_held
            }
        })
    }
}

pub fn note_output(output: impl ToTokens, position: Position) -> TokenStream {
    let group = group(position);
    quote!(#group.comparison.outputs.note(__mr::presence(&#output).mr_is_absent(&#output));)
}

pub fn tried(inner: &Term, if_absent: &IfAbsent, span: Span) -> TokenStream {
    let no_outputs = skip(quote!(NoOutputs), Position::default());
    let leave = match if_absent {
        IfAbsent::Judge(site) => {
            let (group, site) = (group(site.position), described(Comparison::Ne, site));
            quote!(if #group.comparison.is_violated_by(&__mr_absent, #site) { return __mr::Violated } else { #no_outputs })
        }
        IfAbsent::NoOutputs => no_outputs,
        IfAbsent::Misfit => skip(quote!(Misfit), Position::default()),
    };
    quote_spanned! {span=>
        (match __mr::split(#inner) {
            ::core::result::Result::Ok(__mr_value) => __mr_value,
            ::core::result::Result::Err(__mr_absent) => #leave,
        })
    }
}
