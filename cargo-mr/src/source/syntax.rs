//! Small questions about syntax trees.

use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Block, Expr, Signature, Token, Type};

/// Whether one of the attributes is a `#[cfg]`.
pub fn is_conditional(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("cfg"))
}

/// `area` for `shapes::area`.
pub fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.unraw().to_string()).unwrap_or_default()
}

/// `Panel` for `&'a shapes::Panel<T>`.
pub fn type_name(ty: &Type) -> String {
    match ty {
        Type::Path(path) => last_name(&path.path),
        Type::Reference(reference) => type_name(&reference.elem),
        other => other.span().source_text().unwrap_or_default(),
    }
}

/// The arguments of a macro call, if they are expressions between commas or semicolons.
pub fn macro_arguments(call: &syn::Macro) -> Option<Vec<Expr>> {
    let parser = |input: syn::parse::ParseStream| {
        let mut arguments = Vec::new();
        while !input.is_empty() {
            arguments.push(input.parse()?);
            if !input.is_empty() && input.parse::<Option<Token![;]>>()?.is_none() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(arguments)
    };
    call.parse_body_with(parser).ok()
}

/// A function, a method or a trait's default method.
pub struct FnItem<'a> {
    pub attributes: &'a [Attribute],
    pub signature: &'a Signature,
    pub body: &'a Block,
}

/// The functions of `file` that are inside no other.
pub fn functions(file: &syn::File) -> Vec<FnItem<'_>> {
    struct Collector<'a>(Vec<FnItem<'a>>);
    impl<'a> Visit<'a> for Collector<'a> {
        fn visit_item_fn(&mut self, item: &'a syn::ItemFn) {
            self.0.push(FnItem { attributes: &item.attrs, signature: &item.sig, body: &item.block });
        }

        fn visit_impl_item_fn(&mut self, item: &'a syn::ImplItemFn) {
            self.0.push(FnItem { attributes: &item.attrs, signature: &item.sig, body: &item.block });
        }

        fn visit_trait_item_fn(&mut self, item: &'a syn::TraitItemFn) {
            let default = item.default.as_ref();
            self.0.extend(default.map(|body| FnItem { attributes: &item.attrs, signature: &item.sig, body }));
        }
    }
    let mut collector = Collector(Vec::new());
    collector.visit_file(file);
    collector.0
}
