//! Finding a described function in its file, and the place and style for one more attribute.

use std::ops::Range;

use anyhow::{Result, bail};
use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Meta, Token};

use super::{Arguments, SourceFile, Splice, syntax};
use crate::workspace::Function;

/// An annotated function in a [`SourceFile`].
pub struct Located<'a> {
    pub file: &'a SourceFile,

    /// Its `metamorphic` attributes, in order. Never empty.
    pub markers: Vec<Marker>,
}

/// A `metamorphic` attribute, under whatever path or name, and inside any depth of `cfg_attr`.
pub struct Marker {
    /// The whole `#[..]`.
    pub range: Range<usize>,
    /// The path as written: `mr_runtime::metamorphic`.
    pub path: String,
    /// The conditions of the `cfg_attr`s around it, outermost first.
    pub conditions: Vec<String>,
    pub arguments: Arguments,
}

/// Where an inserted attribute goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// On a line of its own, if the function's last attribute is.
    OwnLine,
    /// With no line break, so that no line number changes.
    SameLine,
}

impl SourceFile {
    /// Fails for a function that a macro wrote, and if the file has changed since the build.
    pub fn locate(&self, function: &Function) -> Result<Located<'_>> {
        let lines: Vec<usize> = function.tests.iter().map(|test| test.line).collect();
        self.locate_at(function.short_name(), function.line, &lines)
    }

    fn locate_at(&self, name: &str, line: usize, attribute_lines: &[usize]) -> Result<Located<'_>> {
        let name = name.trim_start_matches("r#");
        let is_wanted = |ident: &syn::Ident| ident.unraw() == name && ident.span().start().line == line;
        let function = syntax::functions(&self.syntax).into_iter().rfind(|it| is_wanted(&it.signature.ident));
        let attributes = function.map_or(&[][..], |it| it.attributes);
        let all = || attributes.iter().flat_map(|it| self.markers(it, &it.meta, &[]));
        let mut names = AttributeNames(vec!["metamorphic".to_owned()]);
        names.visit_file(&self.syntax);
        let is_named = |marker: &Marker| {
            names.0.iter().any(|name| marker.path.rsplit("::").next().map(str::trim) == Some(name))
        };
        let mut markers: Vec<Marker> =
            all().filter(|it| is_named(it) || it.arguments.is_relation()).collect();
        if markers.is_empty() {
            // Another file may have renamed the attribute. Then only its line shows that it is ours.
            let line_of = |marker: &Marker| self.text[..marker.range.start].matches('\n').count() + 1;
            markers.extend(all().find(|marker| attribute_lines.contains(&line_of(marker))));
        }
        if !markers.is_empty() {
            return Ok(Located { file: self, markers });
        }
        bail!(
            "cannot find `fn {name}` with its attribute at {}:{line}: a macro writes it, or the file has just changed",
            self.path.display()
        )
    }

    /// Each attribute that `meta` stands for, as if it were ours.
    fn markers(&self, attribute: &Attribute, meta: &Meta, conditions: &[String]) -> Vec<Marker> {
        let tokens = match meta {
            Meta::NameValue(_) => return Vec::new(),
            Meta::Path(_) => TokenStream::new(),
            Meta::List(list) if list.path.is_ident("cfg_attr") => {
                let mut tokens = list.tokens.clone().into_iter();
                let condition: TokenStream =
                    tokens.by_ref().take_while(|token| token.to_string() != ",").collect();
                let conditions = [conditions, &[self.slice(condition.span()).to_owned()]].concat();
                let inner = syn::parse::Parser::parse2(
                    Punctuated::<Meta, Token![,]>::parse_terminated,
                    tokens.collect(),
                );
                return inner
                    .iter()
                    .flatten()
                    .flat_map(|meta| self.markers(attribute, meta, &conditions))
                    .collect();
            }
            Meta::List(list) => list.tokens.clone(),
        };
        vec![Marker {
            range: self.range(attribute.span()),
            path: self.slice(meta.path().span()).to_owned(),
            conditions: conditions.to_vec(),
            arguments: Arguments::new(tokens),
        }]
    }
}

impl Located<'_> {
    /// A whole attribute with these arguments, in the style of the function's own.
    pub fn attribute(&self, arguments: &str) -> String {
        // The least conditional one, so that the new relation runs whenever any does.
        let model = self.markers.iter().min_by_key(|marker| marker.conditions.concat().len());
        let model = model.expect("a located function has an attribute");
        let renamed = model.arguments.get("crate").filter(|_| model.arguments.is_relation());
        let renamed =
            renamed.map_or(String::new(), |it| format!(", {}", self.file.slice(it.tokens().span())));
        let inner = format!("{}({arguments}{renamed})", model.path);
        let wrap = |inner, condition| format!("cfg_attr({condition}, {inner})");
        format!("#[{}]", model.conditions.iter().rev().fold(inner, wrap))
    }

    /// Adds an [`attribute`](Self::attribute) after the function's last one of ours.
    pub fn insertion(&self, arguments: &str, placement: Placement) -> Splice {
        let (text, attribute) = (&self.file.text, self.attribute(arguments));
        let last = &self.markers.last().expect("a located function has an attribute").range;
        let rest = text[last.end..].split_inclusive('\n').next().unwrap_or_default();
        let after = rest.trim();
        let ends_line = after.is_empty() || (after.starts_with("//") && !after.starts_with("///"));
        if placement == Placement::SameLine || !ends_line {
            return Splice { range: last.end..last.end, text: format!(" {attribute}") };
        }
        let line = text[..last.start].rsplit('\n').next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let line_break = if rest.ends_with("\r\n") { "\r\n" } else { "\n" };
        let next_line = last.end + rest.len();
        Splice { range: next_line..next_line, text: format!("{indent}{attribute}{line_break}") }
    }
}

/// Collects the names that a file imports our attribute under.
struct AttributeNames(Vec<String>);

impl Visit<'_> for AttributeNames {
    fn visit_use_rename(&mut self, import: &syn::UseRename) {
        if import.ident == "metamorphic" {
            self.0.push(import.rename.to_string());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::splice;

    /// `new` is the whole expected file, with the insertion between `«` and `»`.
    #[track_caller]
    fn check(new: &str) {
        let (before, rest) = new.split_once('«').unwrap();
        let old = format!("{before}{}", rest.split_once('»').unwrap().1);
        let line = old[..old.find("fn g").unwrap()].matches('\n').count() + 1;
        let file = SourceFile::parse("lib.rs".as_ref(), old).unwrap();
        let insertion = file.locate_at("g", line, &[1]).unwrap().insertion("X", Placement::OwnLine);
        assert_eq!(splice(&file.text, &[insertion]).0, new.replace(['«', '»'], ""));
    }

    #[test]
    fn no_other_byte_changes() {
        check(
            "\u{feff}// größe 面积\r\nmod m {\r\n\t#[metamorphic] // é\r\n«\t#[metamorphic(X)]\r\n»\tfn g() {}\r\n}",
        );
        check("\u{feff}#[metamorphic]\n«#[metamorphic(X)]\n»#[inline]\nfn g() {}");
        check("#!/bin/run é\n#[metamorphic]« #[metamorphic(X)]» fn g() {}");
        check("#[metamorphic]« #[metamorphic(X)]» /* a\n b */ fn g() {}");
        check(
            "#[metamorphic]\nimpl A {\n  #[metamorphic(\n    rel = x,\n  )]\n«  #[metamorphic(X)]\n»  fn g() {} }",
        );
    }

    #[test]
    fn the_style_is_the_functions_own() {
        check("#[cfg_attr(test, mr::metamorphic)]\n«#[cfg_attr(test, mr::metamorphic(X))]\n»fn g() {}");
        check(
            "#[cfg_attr(all(a, b), inline, cfg_attr(c, metamorphic))]\n«#[cfg_attr(all(a, b), cfg_attr(c, metamorphic(X)))]\n»fn g() {}",
        );
        check("use m::metamorphic as mr;\n#[mr]\n«#[mr(X)]\n»fn g() {}");
        check("#[renamed_elsewhere]\n«#[renamed_elsewhere(X)]\n»fn g() {}");
        check("#[metamorphic(rel = r, crate = a::b)]\n«#[metamorphic(X, crate = a::b)]\n»fn g() {}");
    }

    #[test]
    fn a_function_from_a_macro_is_refused() {
        let file = SourceFile::parse("lib.rs".as_ref(), "make!(g);".to_owned()).unwrap();
        assert!(file.locate_at("g", 1, &[1]).err().unwrap().to_string().contains("a macro writes it"));
    }
}
