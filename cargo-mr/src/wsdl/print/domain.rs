//! What the schema allows, in the attribute language.

use std::collections::VecDeque;

use super::Printer;
use super::layout::filled;
use crate::wsdl::model::{Count, Domain, Field, Filter, Literal, Scalar, Simple, Type, Values};

/// A greater limit is checked, but is not drawn up to, since requests would be huge.
const MOST_ITEMS_DRAWN: u64 = 100;
const MOST_CHARACTERS_DRAWN: u64 = 1000;
/// A limit of this size is that of somebody's integer type.
const NO_LIMIT: u64 = i32::MAX as u64;
/// A longer list of texts becomes a constant.
const LONGEST_LIST: usize = 50;
/// How many fields of a function's records are looked at, nearest first.
const MOST_FIELDS: usize = 256;

impl Printer<'_> {
    /// The entries of a function's `domain`. A field's `#[draw]` binds only the source, so each is named again here.
    pub(super) fn domains(&mut self, inputs: &[(String, &Field)]) -> Vec<String> {
        let (service, mut entries, mut budget) = (self.service, Vec::new(), MOST_FIELDS);
        let mut waiting =
            VecDeque::from_iter(inputs.iter().map(|(name, field)| (name.clone(), *field, Vec::new())));
        while let Some((path, field, mut around)) = waiting.pop_front() {
            entries.extend(self.domain(field).map(|domain| format!("{path} = {domain}")));
            let is_open =
                |id: &_| !field.is_recursive && !around.contains(id) && !service.records[id].is_choice;
            let Some(id) = field.record().filter(is_open) else { continue };
            around.push(id);
            let items = "[..]".repeat(usize::from(field.is_list()) + usize::from(field.is_optional()));
            for (name, inner) in self.records[&id].1.iter().zip(&service.records[&id].fields).take(budget) {
                waiting.push_back((format!("{path}{items}.{name}"), inner, around.clone()));
                budget -= 1;
            }
        }
        entries
    }

    /// `None` if the field may be whatever its type is drawn as.
    pub(super) fn domain(&mut self, field: &Field) -> Option<String> {
        let (own, default) = match &field.of_type {
            Type::Simple(simple) => (self.simple(simple, &field.name), default(simple.scalar)),
            Type::Record(_) => (None, "any()"),
        };
        let optional = |domain| if field.is_optional() { format!("option({domain})") } else { domain };
        match field.is_list() {
            true if own.is_some() || is_limited(field.count) => {
                let item = optional(own.unwrap_or(default.to_owned()));
                Some(sized("vec", &item, field.count, MOST_ITEMS_DRAWN, "len()"))
            }
            _ => own.map(optional),
        }
    }

    fn simple(&mut self, simple: &Simple, field: &str) -> Option<String> {
        let Domain { values, filters } = simple.domain.as_ref().ok()?;
        let literal = |value: &Literal| literal(value, simple.scalar);
        let mut text = match values {
            Values::Any if filters.is_empty() => return None,
            Values::Text { alphabet: None, lengths } if !is_limited(*lengths) => return None,
            Values::Any => default(simple.scalar).to_owned(),
            Values::Listed(values) => {
                let values = Vec::from_iter(values.iter().map(literal));
                format!("one_of({})", self.listed(&values, simple, field))
            }
            Values::Range { low, high, includes_high } => {
                let marks = if *includes_high && high.is_some() { "..=" } else { ".." };
                [low, high].map(|end| end.as_ref().map(literal).unwrap_or_default()).join(marks)
            }
            Values::Text { alphabet, lengths } => {
                let alphabet =
                    alphabet.map_or("..".to_owned(), |(first, last)| format!("{first:?}..={last:?}"));
                sized("text", &alphabet, *lengths, MOST_CHARACTERS_DRAWN, "chars().count()")
            }
            Values::Pattern { expression, lengths } => {
                self.features.insert("pattern");
                let limit = format!(".lengths({}..={})", lengths.least, lengths.most.min(NO_LIMIT));
                format!("mr_soap::pattern({expression:?}){}", if is_limited(*lengths) { &limit } else { "" })
            }
        };
        if !filters.is_empty() && (matches!(values, Values::Range { .. }) || text == "..") {
            text = format!("({text})");
        }
        for filter in filters {
            text += &match filter {
                Filter::Above(bound) => format!(".filter(mr_soap::above({bound:?}))"),
                Filter::Digits { total, fraction } => {
                    format!(".filter(mr_soap::digits({total}, {fraction}))")
                }
                Filter::Matches(expression) => {
                    self.features.insert("pattern");
                    format!(".filter(mr_soap::matches({expression:?}))")
                }
            };
        }
        Some(text)
    }

    /// An array of the values, or the name of one.
    fn listed(&mut self, values: &[String], simple: &Simple, field: &str) -> String {
        let array = format!("[{}]", values.join(", "));
        if simple.scalar != Scalar::Text || array.len() <= LONGEST_LIST {
            return array;
        }
        let items = Vec::from_iter(values.iter().map(|value| format!("{value},")));
        let lines = filled("    ", items.iter().map(String::as_str));
        let define = |name: &str| format!("const {name}: [&str; {}] = [\n{lines}];\n", values.len());
        self.constant(simple.name.as_deref().unwrap_or(field), array, define)
    }
}

fn is_limited(count: Count) -> bool {
    count.least > 0 || count.most < NO_LIMIT
}

/// A `vec` or a `text`. `size` is the method that measures one.
fn sized(form: &str, items: &str, Count { least, most }: Count, most_drawn: u64, size: &str) -> String {
    match most {
        _ if most == least => format!("{form}({items}, {least})"),
        _ if most <= most_drawn => format!("{form}({items}, {least}..={most})"),
        NO_LIMIT.. => format!("{form}({items}, {least}..)"),
        _ => format!("{form}({items}, {least}..).filter(|it| it.{size} <= {most})"),
    }
}

/// The domain that a type has when none is given. For a number, `any()` would draw huge ones.
fn default(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "any()",
        Scalar::Text => "text(.., 0..)",
        _ => "..",
    }
}

fn literal(value: &Literal, scalar: Scalar) -> String {
    match value {
        Literal::Bool(value) => value.to_string(),
        Literal::Integer(value) => value.to_string(),
        Literal::Float(value) => format!("{value:?}"),
        Literal::Text(text) => format!("{text:?}"),
        Literal::Spelt(text) => format!("mr_soap::value::<{}>({text:?})", scalar.rust()),
    }
}
