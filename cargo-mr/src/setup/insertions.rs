//! The text that a plan adds to the source, and where.

use std::collections::{BTreeMap, BTreeSet};

use mr_syntax::print;
use syn::parse_quote;

use super::invariants::Answer;
use super::needs::{Ability, Argument, ConstructorCall, Need};
use super::plan::markers;
use super::scope::may_lack_std;
use super::select::Crate;
use crate::source::index::Index;
use crate::source::{Placement, line_break};

/// Text to add at one place of a file.
pub struct Insertion {
    /// An index into [`Index::files`].
    pub file: usize,
    /// An offset into the index's text of the file.
    pub at: usize,
    /// Its lines have no indentation and end in `\n` alone, but for the last.
    text: String,
    side: Side,
    /// What it does, for the user. Empty for an attribute of a function.
    pub summary: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    /// An attribute, in front of the item at this place.
    Before,
    /// An item, after the one that ends at this place.
    After,
}

impl Insertion {
    /// The offset and the text, with the indentation and the line breaks of the file.
    pub fn laid_out(&self, source: &str, placement: Placement) -> (usize, String) {
        if placement == Placement::SameLine {
            // The end of a file may be in a comment.
            let gap = if self.at == source.len() { '\n' } else { ' ' };
            return (self.at, format!("{gap}{} ", print::one_line(&self.text)));
        }
        let line = source[..self.at].rsplit('\n').next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        let (line_break, rest) = (line_break(source), source[self.at..].lines().next().unwrap_or_default());
        let text = self.text.replace('\n', &format!("{line_break}{indent}"));
        match self.side {
            Side::Before if line == indent => (self.at, format!("{text}{line_break}{indent}")),
            Side::Before => (self.at, format!("{text} ")),
            Side::After if rest.is_empty() && line.is_empty() => {
                (self.at, format!("{line_break}{text}{line_break}"))
            }
            Side::After => {
                let comment = if rest.trim_start().starts_with("//") { rest.len() } else { 0 };
                (self.at + comment, format!("{line_break}{line_break}{indent}{text}"))
            }
        }
    }
}

/// Writes the insertions for one crate.
pub struct Writer<'a> {
    pub of: &'a Crate,
    /// What the crate calls mr-runtime.
    pub runtime: String,
}

impl Writer<'_> {
    fn index(&self) -> &Index {
        &self.of.index
    }

    fn renaming(&self) -> Option<String> {
        (self.runtime != "mr_runtime").then(|| format!("crate = {}", self.runtime))
    }

    /// The whole attribute with these arguments, which may be empty.
    pub fn attribute(&self, arguments: &str) -> String {
        let all: Vec<String> =
            [arguments.to_owned()].into_iter().chain(self.renaming()).filter(|it| !it.is_empty()).collect();
        let list = if all.is_empty() { String::new() } else { format!("({})", all.join(", ")) };
        format!("#[cfg_attr(test, {}::metamorphic{list})]", self.runtime)
    }

    pub fn on_function(&self, function: usize, arguments: &str) -> Insertion {
        let function = &self.index().functions[function];
        let text = self.attribute(arguments);
        Insertion { file: function.file, at: function.head, text, side: Side::Before, summary: String::new() }
    }

    /// The attribute that turns on those of the methods, unless the block has it.
    pub fn on_block(&self, block: usize) -> Option<Insertion> {
        let block = &self.index().blocks[block];
        let of_trait =
            block.of_trait.as_ref().map_or(String::new(), |it| format!("{} for ", print::of_type(it)));
        markers(block).next().is_none().then(|| Insertion {
            file: block.file,
            at: block.range.start,
            text: self.attribute(""),
            side: Side::Before,
            summary: format!(
                "Turned the attributes on for `impl {of_trait}{}`",
                print::of_type(&block.self_type)
            ),
        })
    }

    /// What edition 2015 needs to find the runtime, and a `no_std` crate to find what `others` use of std.
    pub fn extern_crates(&self, others: &[Insertion]) -> Vec<Insertion> {
        let root = &self.index().files[0].text;
        let is_old = self.of.program.target.edition == cargo_metadata::Edition::E2015;
        let lacks_std = may_lack_std(self.index()) && others.iter().any(|it| it.text.contains("std::"));
        let needed = [is_old.then_some(&*self.runtime), lacks_std.then_some("std")];
        let items = needed.into_iter().flatten().map(|name| format!("extern crate {name};"));
        let insertion = |item| Insertion {
            file: 0,
            at: root.len(),
            text: format!("#[cfg(test)]\n{item}"),
            side: Side::After,
            summary: format!("Added `{item}`"),
        };
        items.filter(|item| !root.contains(item)).map(insertion).collect()
    }

    /// One insertion for the derives of each type, and one for each `Draw` that is written out.
    pub fn for_types(&self, needs: &BTreeSet<&Need>) -> Vec<Insertion> {
        let (mut derived, mut insertions) = (BTreeMap::<usize, Vec<Ability>>::new(), Vec::new());
        for need in needs {
            match need {
                Need::Derive { ty, ability } => derived.entry(*ty).or_default().push(*ability),
                // A function beside a plain type sees its fields, and one elsewhere can do with the same `Draw`.
                Need::Constructed { ty, .. }
                    if needs.contains(&Need::Derive { ty: *ty, ability: Ability::Draw }) => {}
                Need::Constructed { ty, call } => insertions.push(self.draw(*ty, call)),
            }
        }
        insertions.extend(derived.iter().map(|(ty, abilities)| self.derive(*ty, abilities)));
        insertions
    }

    fn derive(&self, ty: usize, abilities: &[Ability]) -> Insertion {
        let definition = &self.index().types[ty];
        let names = Vec::from_iter(abilities.iter().map(|it| format!("{it:?}"))).join(", ");
        let paths = names.replace("Draw", &format!("{}::Draw", self.runtime));
        let renaming = self.renaming().filter(|_| abilities.contains(&Ability::Draw));
        Insertion {
            file: definition.file,
            at: definition.range.start,
            text: format!(
                "#[cfg_attr(test, derive({paths}){})]",
                renaming.map_or(String::new(), |it| format!(", draw({it})"))
            ),
            side: Side::Before,
            summary: format!("Derived {names} for `{}`", definition.name),
        }
    }

    /// It goes after the constructor's block, where the types of the arguments are in scope.
    fn draw(&self, ty: usize, call: &ConstructorCall) -> Insertion {
        let (function, definition) = (&self.index().functions[call.function], &self.index().types[ty]);
        let (block, runtime, name) =
            (function.block.map(|it| &self.index().blocks[it]), &self.runtime, &function.signature.ident);
        let mut generics = block.map(|it| it.generics.clone()).unwrap_or_default();
        let draw: syn::Path =
            syn::parse_str(&format!("{runtime}::Draw")).unwrap_or_else(|_| parse_quote!(Draw));
        generics.type_params_mut().for_each(|it| it.bounds.push(parse_quote!(#draw)));
        let bounds =
            generics.where_clause.as_ref().map_or(String::new(), |it| format!(" {}", print::of_type(it)));
        let own = block.map_or(definition.name.clone(), |it| print::of_type(&it.self_type));
        let callee = match block.map(|it| &it.of_trait) {
            Some(Some(of_trait)) => format!("<Self as {}>::{name}", print::of_type(of_trait)),
            Some(None) => format!("Self::{name}"),
            None => format!("self::{name}"),
        };
        let body = draw_body(&callee, call).replace('\n', "\n        ");
        let text = format!(
            "#[cfg(test)]\nimpl{} {runtime}::Draw for {own}{bounds} {{\n    \
             fn draw(source: &mut {runtime}::Source) -> Self {{\n        {body}\n    }}\n}}",
            print::of_type(&generics)
        );
        Insertion {
            file: function.file,
            at: block.map_or(function.body_range().end, |it| it.range.end),
            text,
            side: Side::After,
            summary: format!("Wrote a `Draw` for `{}` that calls `{}`", definition.name, function.title()),
        }
    }
}

fn draw_body(callee: &str, ConstructorCall { arguments, answer, may_panic, .. }: &ConstructorCall) -> String {
    let draws: String =
        arguments.iter().map(|it| format!("let {}: {} = source.draw();\n", it.name, it.owned)).collect();
    let call = format!("{callee}({})", Vec::from_iter(arguments.iter().map(Argument::passed)).join(", "));
    let caught = format!("std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {call})).ok()");
    let attempt = match (answer, may_panic) {
        (Answer::Value, false) => return draws + &call,
        (Answer::Option, false) => call,
        (Answer::Result, false) => format!("{call}.ok()"),
        (Answer::Value, true) => caught,
        (Answer::Option, true) => format!("{caught}?"),
        (Answer::Result, true) => format!("{caught}?.ok()"),
    };
    format!("source.draw_valid(|source| {{\n    {}\n}})", (draws + &attempt).replace('\n', "\n    "))
}
