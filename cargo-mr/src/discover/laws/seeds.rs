//! Texts that a parser accepts, which drawing seldom finds.

use std::collections::BTreeSet;
use std::path::Path;

use mr_runtime::value::{Field, Value};
use mr_runtime::wire::{Group, Scope, Style, Tape};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use super::callable::Kind;
use super::neighbours::Neighbourhood;
use crate::discover::connection::{Connection, source_output};
use crate::discover::inputs::Parts;
use crate::inputs::{Part, mentions};
use crate::setup::effects;
use crate::source::reach::reached;

/// A function that accepts more than one drawn text in this many needs no seeds.
const SELDOM: usize = 4;
const MOST_LITERALS: usize = 500;
const LONGEST: usize = 40;
/// How many are written into each relation.
const MOST_WRITTEN: usize = 8;
/// A text from a test may name a real file or server.
const PLACES: [&str; 8] = ["path", "file", "filename", "dir", "folder", "host", "address", "command"];
const SYSTEM: [&str; 4] = ["fs", "net", "env", "process"];

/// The texts for one parameter.
pub struct Seeds {
    pub parameter: String,
    /// Its place among the arguments of a call.
    pub place: usize,
    pub texts: Vec<String>,
}

impl Seeds {
    /// The literals in the function's docs and in the tests of its package, if it reads one text and may refuse it.
    pub fn literals(around: &Neighbourhood, package: &Path) -> Option<Self> {
        let (own, index, function) = (&around.own, around.index, around.definition());
        let mut texts = own.inputs.iter().enumerate().filter(|(_, (_, it))| it.kind == Kind::Text);
        let (Some((place, (parameter, _))), None) = (texts.next(), texts.next()) else { return None };
        let may_refuse = own.is_absent.is_some() || own.output.as_ref()?.kind.is("bool");
        let names = reached(index, around.id).names;
        let is_closed = effects::outside(index, around.id).is_none()
            && !SYSTEM.iter().any(|it| names.contains(*it))
            && !parameter.split('_').any(|word| PLACES.contains(&word));
        if !may_refuse || !is_closed {
            return None;
        }
        let mut texts = Vec::new();
        function.attributes.iter().for_each(|it| collect(it.to_token_stream(), &mut texts));
        let is_about_it = |text: &str| {
            [Some(&function.name), function.owner.as_ref()].into_iter().flatten().any(|it| mentions(text, it))
        };
        let tests = std::fs::read_dir(package.join("tests")).into_iter().flatten().flatten();
        let tests: BTreeSet<_> =
            tests.map(|it| it.path()).filter(|it| it.extension().is_some_and(|it| it == "rs")).collect();
        let tests = tests.iter().filter_map(|path| std::fs::read_to_string(path).ok());
        let sources = [&index.files[function.file]].into_iter().chain(&index.files).map(|it| it.text.clone());
        for text in sources.chain(tests).filter(|text| is_about_it(text)) {
            collect(text.parse().unwrap_or_default(), &mut texts);
        }
        let mut seen = BTreeSet::new();
        texts.retain(|text| !text.is_empty() && text.len() <= LONGEST && seen.insert(text.clone()));
        texts.truncate(MOST_LITERALS);
        Some(Self { parameter: parameter.clone(), place, texts })
    }

    /// Keeps the texts that the function accepts. `None` if it needs no seeds, or may be given none.
    pub fn accepted(mut self, connection: &mut Connection, seed: u64) -> Option<Self> {
        let shapes = connection.session.shapes(Style::Mixed, Scope::Source).ok()?;
        let (operand, Field { shape, .. }) =
            shapes.iter().enumerate().find(|(_, it)| it.name == self.parameter)?;
        let drawn = connection.draw(seed, 200, Style::Mixed).ok()?;
        let is_confined = Part { path: self.parameter.clone(), shape }.is_confined(connection.test);
        if is_confined || SELDOM * drawn.iter().filter(|it| is_accepted(it)).count() > drawn.len() {
            return None;
        }
        let parts = Parts::whole(&shapes);
        let mut input = drawn.iter().find_map(|group| parts.input(group))?;
        let with_text = |text: &String| {
            input[operand] = Value::Str(text.clone());
            parts.tape(&input)
        };
        let tapes: Vec<Tape> = self.texts.iter().map(with_text).collect::<Option<_>>()?;
        self.texts.clear();
        self.add(&connection.run(&tapes, Scope::Source).ok()?);
        Some(self)
    }

    /// Adds the text of each group that the function accepted.
    pub fn add(&mut self, groups: &[Group]) {
        for group in groups.iter().filter(|it| is_accepted(it)) {
            if let Some(Value::Str(text)) =
                group.calls[0].arguments.get(self.place).map(|it| Value::parse(it))
                && (1..=LONGEST).contains(&text.len())
                && !self.texts.contains(&text)
            {
                self.texts.push(text);
            }
        }
    }

    /// A `source` that draws some of the texts as often as any other. `None` if there are none.
    pub fn source(&self) -> Option<String> {
        // Each text is to bring characters, or kinds of character side by side, that the others lack.
        let features = |text: &str| {
            let class = |it: char| match it {
                '0'..='9' => '0',
                'a'..='z' => 'a',
                'A'..='Z' => 'A',
                other => other,
            };
            let classes: Vec<char> = text.chars().map(class).collect();
            classes
                .windows(2)
                .map(|pair| (pair[0], pair[1]))
                .chain(text.chars().map(|it| (it, '\0')))
                .collect::<BTreeSet<_>>()
        };
        let (mut covered, mut chosen) = (BTreeSet::new(), Vec::new());
        while chosen.len() < MOST_WRITTEN {
            let gain = |text: &&String| features(text).difference(&covered).count();
            let Some(best) = self.texts.iter().rev().max_by_key(gain).filter(|it| gain(it) > 0) else {
                break;
            };
            covered.extend(features(best));
            chosen.push(best);
        }
        (!chosen.is_empty()).then(|| format!("source({} = one_of({chosen:?}).or(any()))", self.parameter))
    }
}

fn is_accepted(group: &Group) -> bool {
    source_output(group).is_some_and(|it| it.unwrapped().is_some_and(|it| *it != Value::Bool(false)))
}

/// Adds each string literal, and of a doc comment what stands in quotes or backticks.
fn collect(tokens: TokenStream, texts: &mut Vec<String>) {
    let is_doc = tokens.clone().into_iter().next().is_some_and(|first| first.to_string() == "doc");
    for token in tokens {
        match token {
            TokenTree::Group(group) => collect(group.stream(), texts),
            TokenTree::Literal(literal) => match syn::Lit::new(literal) {
                syn::Lit::Str(line) if is_doc => {
                    for mark in ['"', '`'] {
                        texts.extend(line.value().split(mark).skip(1).step_by(2).map(str::to_owned));
                    }
                }
                syn::Lit::Str(text) => texts.push(text.value()),
                _ => {}
            },
            _ => {}
        }
    }
}
