//! The start of a dispatch on the types of the user's expressions.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};

/// `start`, unless `operand` does not compile.
///
/// An unknown name or field leaves the operand's type open, so every candidate would suit it, and the compiler would add
/// errors about them. But a tuple with a broken part is broken as a whole, and no method is looked up on its fields.
pub fn on(operand: impl ToTokens, start: TokenStream, span: Span) -> TokenStream {
    quote_spanned!(span=> (#start, #operand).0)
}
