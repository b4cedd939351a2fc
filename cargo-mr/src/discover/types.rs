//! The types of parameters and their fields, as far as the function's own file tells.

use std::collections::HashMap;

use syn::spanned::Spanned;
use syn::visit::Visit;

use crate::source::SourceFile;
use crate::workspace::Function;

#[derive(Clone, Debug, Default)]
pub struct Types {
    parameters: HashMap<String, String>,
    /// By the names of the struct and of the field.
    fields: HashMap<(String, String), String>,
}

impl Types {
    pub fn new(function: &Function, file: &SourceFile) -> Self {
        struct Structs<'a>(&'a SourceFile, HashMap<(String, String), String>);
        impl Visit<'_> for Structs<'_> {
            fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
                for (index, field) in item.fields.iter().enumerate() {
                    let name = field.ident.as_ref().map_or(index.to_string(), ToString::to_string);
                    self.1.insert((item.ident.to_string(), name), self.0.slice(field.ty.span()).to_owned());
                }
            }
        }
        let mut structs = Structs(file, HashMap::new());
        structs.visit_file(&file.syntax);
        let owner = function.name.trim_start_matches('<').split([':', ' ']).next().unwrap_or_default();
        let parameters = function.parameters.iter().map(|it| (it.name.clone(), it.ty.replace("Self", owner)));
        Self { parameters: parameters.collect(), fields: structs.1 }
    }

    /// The type of `order.kind`, without any `&`.
    pub fn of(&self, path: &str) -> Option<&str> {
        let mut steps = path.split('.');
        let root = owned(self.parameters.get(steps.next()?)?);
        steps.try_fold(root, |whole, field| {
            let name = whole.split('<').next()?.rsplit("::").next()?.trim();
            self.fields.get(&(name.to_owned(), field.to_owned())).map(|ty| owned(ty))
        })
    }
}

fn owned(ty: &str) -> &str {
    let Some(rest) = ty.trim().strip_prefix('&').map(str::trim_start) else { return ty.trim() };
    let rest =
        if rest.starts_with('\'') { rest.split_once(' ').map_or(rest, |(_, rest)| rest) } else { rest };
    rest.strip_prefix("mut ").unwrap_or(rest).trim()
}

/// The `T` of `Option<T>`, `Vec<T>`, `[T]` or `[T; 3]`.
pub fn inner(ty: &str) -> Option<&str> {
    let (_, rest) = ty.split_once(['<', '['])?;
    Some(owned(rest.strip_suffix(['>', ']'])?.split(';').next()?))
}
