//! A function's attributes, as its author wrote them.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;

use mr_runtime::wire::Purpose;

use crate::source::{Marker, SourceFile};
use crate::workspace::{Function, Test};

/// The attributes of one function. There are none for a function that a macro wrote.
#[derive(Default)]
pub struct Attributes {
    /// Those that hold settings for all of its relations.
    pub settings: Vec<String>,
    shared_seed: Option<u64>,
    all: Vec<Written>,
}

/// One attribute in the source.
struct Written {
    lines: RangeInclusive<usize>,
    text: String,
    seed: Option<u64>,
}

impl Attributes {
    pub fn of_each(root: &Path, functions: &[Function]) -> Vec<Self> {
        let mut files = HashMap::new();
        let each = functions.iter().map(|function| {
            let file =
                files.entry(&function.path).or_insert_with(|| SourceFile::read(root, &function.path).ok());
            let located = file.as_ref().and_then(|file| file.locate(function).ok());
            located.map(|it| Self::new(it.file, &it.markers)).unwrap_or_default()
        });
        each.collect()
    }

    fn new(file: &SourceFile, markers: &[Marker]) -> Self {
        let mut found = Self::default();
        for marker in markers {
            let (before, text) = (&file.text[..marker.range.start], &file.text[marker.range.clone()]);
            let first = before.matches('\n').count() + 1;
            let indent = before.rsplit('\n').next().unwrap_or_default();
            let lines: Vec<&str> =
                text.lines().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
            let seed =
                marker.arguments.get("seed").and_then(|it| syn::parse2::<syn::LitInt>(it.value()?).ok());
            let seed = seed.and_then(|digits| digits.base10_parse().ok());
            if !marker.arguments.is_relation() && !marker.arguments.is_empty() {
                found.settings.push(lines.join("\n"));
                found.shared_seed = found.shared_seed.or(seed);
            }
            found.all.push(Written { lines: first..=first + lines.len() - 1, text: lines.join("\n"), seed });
        }
        found
    }

    /// `None` also if several share the test's line.
    fn own(&self, test: &Test) -> Option<&Written> {
        let mut on_line = self.all.iter().filter(|it| it.lines.contains(&test.line));
        on_line.next().filter(|_| on_line.next().is_none())
    }

    pub fn seed(&self, test: &Test) -> Option<u64> {
        self.own(test).and_then(|it| it.seed).or(self.shared_seed)
    }

    /// The test's attribute, or else one made from its description.
    pub fn text(&self, test: &Test) -> String {
        if let Some(own) = self.own(test) {
            return own.text.clone();
        }
        if test.purpose == Purpose::Special {
            return String::new();
        }
        let entries = |key: &str, entries: &[(String, String)]| -> Vec<String> {
            entries.iter().map(|(target, domain)| format!("{key}({target} = {domain})")).collect()
        };
        let quoted = |key: &str, texts: &[String]| -> Vec<String> {
            texts.iter().filter(|text| !text.is_empty()).map(|text| format!("{key} = {text:?}")).collect()
        };
        let claim = if test.compose.is_empty() {
            [quoted("dmo", std::slice::from_ref(&test.dmo)), quoted("rel", std::slice::from_ref(&test.rel))]
                .concat()
        } else {
            vec![test.statement()]
        };
        let vars = test.vars.iter().map(|var| {
            let colon = if var.ty.is_empty() { "" } else { ": " };
            format!("vars({}{colon}{} = {})", var.name, var.ty, var.domain)
        });
        let arguments = [
            entries("domain", &test.domain),
            quoted("valid", &test.valid),
            entries("source", &test.source),
            vars.collect(),
            quoted("when", &test.when),
            claim,
        ];
        format!("#[metamorphic({})]", arguments.concat().join(", "))
    }
}
