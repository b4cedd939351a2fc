//! How an attribute on a function can write a type, of which the test program gives only the whole path.

use mr_runtime::wire::{FunctionInfo, Parameter};
use mr_syntax::print;
use syn::visit::Visit;

use crate::inputs::mentions;

/// The types that are in scope at one function.
#[derive(Clone, Debug)]
pub struct TypeNames {
    module: String,
    /// The method's own type, and then what its file imports.
    in_scope: Vec<String>,
    /// The aliases of tuples that its file declares.
    tuples: Vec<String>,
}

impl TypeNames {
    pub fn new(function: &FunctionInfo, file: &syn::File) -> Self {
        let owner = function.name.trim_start_matches('<').split([':', ' ']).next().unwrap_or_default();
        let mut names =
            Self { module: function.module.clone(), in_scope: vec![owner.to_owned()], tuples: Vec::new() };
        names.visit_file(file);
        names
    }

    pub fn owner(&self) -> &str {
        &self.in_scope[0]
    }

    /// Whether a written type holds a tuple.
    pub fn is_tuple(&self, written: &str) -> bool {
        written.contains('(') || self.tuples.iter().any(|alias| mentions(written, alias))
    }

    /// `Zone` for `shop::geo::Zone`, if that is in scope. The spelling in `parameter` comes first.
    pub fn spell(&self, type_name: &str, parameter: Option<&Parameter>) -> Option<String> {
        let path = type_name.trim_start_matches('&').split('<').next()?;
        let (module, name) = path.rsplit_once("::").unwrap_or(("", path));
        // A `&str` parameter is drawn as a `String`.
        let is_it =
            |word: &&str| word.rsplit("::").next() == Some(name) || (name == "String" && *word == "str");
        let is_gap = |it: char| !it.is_alphanumeric() && !"_:".contains(it);
        if let Some(written) = parameter.and_then(|it| it.ty.split(is_gap).find(is_it)) {
            return Some(written.to_owned());
        }
        if module.is_empty() || module == self.module || self.in_scope.iter().any(|it| it == name) {
            return Some(name.to_owned());
        }
        match path.split_once("::")? {
            ("core", _) => Some(path.to_owned()),
            (owner, rest) => {
                (self.module.split("::").next() == Some(owner)).then(|| format!("crate::{rest}"))
            }
        }
    }
}

impl Visit<'_> for TypeNames {
    fn visit_use_name(&mut self, import: &syn::UseName) {
        self.in_scope.push(import.ident.to_string());
    }

    fn visit_item_type(&mut self, alias: &syn::ItemType) {
        if print::of_type(&alias.ty).contains('(') {
            self.tuples.push(alias.ident.to_string());
        }
    }
}

#[test]
fn a_type_is_written_as_the_function_would_write_it() {
    let names = TypeNames { module: "shop::post".into(), in_scope: vec!["Rate".into()], tuples: Vec::new() };
    let parameter = Parameter { name: "to".into(), ty: "Option<&geo::Zone>".into() };
    let spell = |type_name| names.spell(type_name, Some(&parameter));
    assert_eq!(spell("shop::geo::Zone").as_deref(), Some("geo::Zone"));
    assert_eq!(spell("shop::post::Class<u8>").as_deref(), Some("Class"));
    assert_eq!(spell("money::private::Rate").as_deref(), Some("Rate"));
    assert_eq!(spell("shop::geo::Side").as_deref(), Some("crate::geo::Side"));
    assert_eq!(spell("money::private::Coin"), None);
}
