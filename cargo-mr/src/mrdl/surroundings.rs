//! What a function's source says beyond the description of its tests.

use std::path::Path;

use mr_syntax::attribute::Settings;
use syn::spanned::Spanned;
use syn::{Expr, Item};

use crate::source::{Arguments, SourceFile};
use crate::workspace::{Function, Test};

/// A function's attributes and the constants of its module. It is empty for a function that a macro wrote, and
/// for one that is not at hand.
#[derive(Default)]
pub struct Surroundings {
    /// The attributes that hold settings for all of the function's relations.
    settings: Vec<Arguments>,
    /// The attributes of its relations, each with its line.
    relations: Vec<(usize, Arguments)>,
    /// The constants of its module.
    constants: Vec<(String, Expr)>,
}

impl Surroundings {
    pub fn of(function: &Function, root: &Path) -> Self {
        let mut found = Self::default();
        let Ok(file) = SourceFile::read(root, &function.path) else { return found };
        for marker in file.locate(function).map(|located| located.markers).unwrap_or_default() {
            if marker.arguments.is_relation() {
                let line = file.text[..marker.range.start].matches('\n').count() + 1;
                found.relations.push((line, marker.arguments));
            } else {
                found.settings.push(marker.arguments);
            }
        }
        for item in module_at(&file.syntax.items, function.line) {
            if let Item::Const(constant) = item {
                found.constants.push((constant.ident.to_string(), (*constant.expr).clone()));
            }
        }
        found
    }

    #[cfg(test)]
    pub(super) fn with_settings(arguments: &str) -> Self {
        Self { settings: vec![arguments.parse().unwrap()], ..Self::default() }
    }

    /// The settings that all relations share, attribute by attribute.
    pub(super) fn shared(&self) -> Vec<Settings> {
        self.settings.iter().map(|arguments| arguments.attribute().settings).collect()
    }

    /// Whether `test` has the key, in its own attribute or a shared one.
    pub(super) fn has(&self, test: &Test, key: &str) -> bool {
        let own = self.relations.iter().filter(|(line, _)| *line == test.line).map(|(_, it)| it);
        own.chain(&self.settings).any(|arguments| arguments.get(key).is_some())
    }

    /// Every definition of the constant: `cfg` may give it several.
    pub(super) fn constant(&self, name: &str) -> Vec<&Expr> {
        self.constants.iter().filter(|(other, _)| other == name).map(|(_, value)| value).collect()
    }
}

/// The items of the innermost module around `line`.
fn module_at(items: &[Item], line: usize) -> &[Item] {
    let inner = items.iter().find_map(|item| match item {
        Item::Mod(module) if (module.span().start().line..=module.span().end().line).contains(&line) => {
            module.content.as_ref()
        }
        _ => None,
    });
    inner.map_or(items, |(_, items)| module_at(items, line))
}
