//! Values that must become the type of a parameter or a field.

use super::literal::literal;
use super::scope::{Emitter, Use};
use super::value::{holds_computed, is_computed};
use crate::tokens::{as_call, bare, unraw};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

impl Emitter<'_> {
    /// An `Option` of the expression in the type that `witness` carries, which is `None` if it does not fit.
    pub(super) fn converted(&mut self, expr: &Expr, witness: &TokenStream) -> TokenStream {
        let (rt, span) = (self.rt, expr.span());
        if let Expr::Tuple(tuple) = bare(expr)
            && holds_computed(expr)
        {
            let parts: Vec<_> = tuple
                .elems
                .iter()
                .enumerate()
                .map(|(at, part)| {
                    let at = syn::Index::from(at);
                    let part = self.converted(
                        part,
                        &quote_spanned!(span=> #rt::Type::of_field(#witness, |__mr_whole| &__mr_whole.#at)),
                    );
                    quote!(#rt::or_skip(#part))
                })
                .collect();
            return quote_spanned!(span=> ::core::option::Option::Some((#(#parts,)*)));
        }
        let (value, is_number) =
            (self.lent_or_owned(expr), is_computed(expr) || literal(expr, false).is_some());
        let ladder = if is_number {
            quote!(computed)
        } else if self.purpose == Use::Setting {
            quote!(written)
        } else {
            quote!(derived)
        };
        self.convert(&ladder, &value, witness, span)
    }

    /// A value for a conversion, which takes references as well.
    pub(super) fn lent_or_owned(&mut self, expr: &Expr) -> TokenStream {
        let is_output = self
            .root_of(expr)
            .is_some_and(|root| !self.frame.bindings.iter().any(|binding| unraw(&binding.ident) == root));
        if is_output || matches!(bare(expr), Expr::Index(_)) {
            let place = self.place(expr);
            quote!(&#place)
        } else if as_call(expr).is_some_and(|(name, _)| name == "Ok") {
            self.operand(expr)
        } else {
            self.owned_operand(expr)
        }
    }

    pub(super) fn convert(
        &self,
        ladder: &TokenStream,
        value: &TokenStream,
        witness: &TokenStream,
        span: Span,
    ) -> TokenStream {
        let rt = self.rt;
        quote_spanned!(span=> (match #value { __mr_value => #rt::#ladder(&__mr_value, #witness).mr_convert(__mr_value) }))
    }
}
