//! Values that must become the type of a parameter or a field.

use super::literal::literal;
use super::scope::{Emitter, Use};
use super::value::{holds_computed, is_computed};
use crate::tokens::{as_call, bare};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

impl Emitter<'_> {
    /// An `Option` of the expression in the type that `witness` carries, which is `None` if it does not fit.
    pub(super) fn converted(&mut self, expr: &Expr, witness: &TokenStream) -> TokenStream {
        let span = expr.span();
        if let Expr::Tuple(tuple) = bare(expr)
            && holds_computed(expr)
        {
            let mut parts = TokenStream::new();
            for (at, part) in tuple.elems.iter().enumerate() {
                let at = syn::Index::from(at);
                let part = self.converted(
                    part,
                    &quote_spanned!(span=> __mr::Type::of_field(#witness, |__mr_whole| &__mr_whole.#at)),
                );
                parts.extend(quote_spanned!(span=> __mr::or_skip(#part),));
            }
            return quote_spanned!(span=> ::core::option::Option::Some((#parts)));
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
        let is_output = self.root_of(expr).is_some_and(|root| self.binding_named(&root).is_none());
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
        quote_spanned!(span=> (match #value { __mr_value => __mr::#ladder(&__mr_value, #witness).mr_convert(__mr_value) }))
    }
}
