//! Whether a run met an output that is finite and present, and a second output.
//!
//! Outputs are known only by their `Debug` text. Where that leaves room for doubt, the function gets the benefit.

use super::{Doubt, FEWEST_ALIKE};
use crate::exec::{Function, Purpose, Test};
use crate::value::Value;

#[derive(Default)]
pub(super) struct Outputs {
    function: Option<&'static Function>,
    wants_substance: bool,
    wants_second: bool,
    /// The first output, and the first that held an infinite or absent value.
    first: Option<(String, Value)>,
    blank: Option<String>,
    groups: u64,
}

/// What an output holds. Of a container's parts, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Empty,
    /// An infinity, a NaN, a `None` or an `Err`.
    Blank,
    Substance,
}

impl Outputs {
    pub(super) fn wanted_of(test: &'static Test) -> Outputs {
        let (attribute, is_relation) = (&test.attribute, test.purpose == Purpose::Relation);
        // Whoever chose the inputs may have chosen a flat piece of the function.
        let draws_freely =
            attribute.when.is_empty() && attribute.source.is_empty() && attribute.domain.is_empty();
        Outputs {
            function: Some(test.function),
            wants_substance: is_relation && !test.names_blank,
            wants_second: is_relation && draws_freely && !test.names_output,
            ..Outputs::default()
        }
    }

    pub(super) fn is_watching(&self) -> bool {
        self.wants_substance || self.wants_second
    }

    /// Takes the outputs of one group. `None` is one that could not be read.
    pub(super) fn add(&mut self, glimpses: &[Option<String>]) {
        for glimpse in glimpses {
            match glimpse {
                Some(text) => self.add_output(text),
                None => (self.wants_substance, self.wants_second) = (false, false),
            }
        }
        self.groups += u64::from(!glimpses.is_empty());
        // Collections that are always empty are no infinite or absent values.
        self.wants_substance &= self.blank.is_some() || self.groups < FEWEST_ALIKE;
    }

    fn add_output(&mut self, text: &str) {
        if !self.is_watching() || self.first.as_ref().is_some_and(|(first, _)| first == text) {
            return;
        }
        let value = Value::parse(text);
        match content(&value) {
            // The function's own enum may have a variant of this name.
            Content::Blank if text == "None" && !self.is_in_output_type("Option") => {
                self.wants_substance = false
            }
            Content::Substance => self.wants_substance = false,
            Content::Blank => _ = self.blank.get_or_insert_with(|| text.into()),
            Content::Empty => {}
        }
        if let Some((_, first)) = &self.first {
            // The two zeros have different texts.
            self.wants_second &= *first == value;
        } else {
            self.wants_second &= !self.may_be_only_output(&value) && !hides_its_value(text);
            self.first = Some((text.into(), value));
        }
    }

    /// Whether this is how a check says that all is well, or all that its type shows of any value.
    fn may_be_only_output(&self, value: &Value) -> bool {
        match value {
            Value::Bool(truth) => *truth,
            Value::Tuple(parts) => parts.iter().all(|part| self.may_be_only_output(part)),
            Value::Variant(name, parts) if parts.is_empty() => self.is_in_output_type(name),
            Value::Variant(name, parts) if name == "Ok" || name == "Some" => {
                parts.iter().all(|part| self.may_be_only_output(part))
            }
            Value::Other(text) => !text.contains(|it: char| it.is_ascii_digit()),
            _ => false,
        }
    }

    /// A method's name is searched too, since it says what `Self` is.
    fn is_in_output_type(&self, word: &str) -> bool {
        let texts = self.function.into_iter().flat_map(|function| [function.output, function.name]);
        texts.flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_')).any(|it| it == word)
    }

    pub(super) fn is_in_doubt(&self) -> bool {
        (self.wants_substance && self.blank.is_some()) || (self.wants_second && self.first.is_some())
    }

    pub(super) fn doubt(&self) -> Option<Doubt> {
        let blank = self.blank.clone().filter(|_| self.wants_substance);
        let only = self.first.as_ref().filter(|_| self.wants_second);
        blank.map(Doubt::BlankOutputs).or_else(|| only.map(|(text, _)| Doubt::OneOutput(text.clone())))
    }
}

/// Whether the text stands in for what it does not show, as that of a secret or a handle does.
fn hides_its_value(text: &str) -> bool {
    let text = text.to_lowercase();
    [".. }", "..)", "...", "***", "redacted", "hidden", "opaque"].iter().any(|mark| text.contains(mark))
}

fn content(value: &Value) -> Content {
    fn of_parts<'v>(parts: impl IntoIterator<Item = &'v Value>) -> Content {
        parts.into_iter().map(content).max().unwrap_or(Content::Empty)
    }
    match value {
        Value::Float(number) if !number.is_finite() => Content::Blank,
        Value::Variant(name, _) if name == "None" || name == "Err" => Content::Blank,
        // Many errors have a text of their own form.
        Value::Other(text) if text.starts_with("Err(") => Content::Blank,
        Value::Variant(_, parts) | Value::Tuple(parts) if !parts.is_empty() => of_parts(parts),
        Value::List(items) | Value::Set(items) => of_parts(items),
        Value::Map(entries) => of_parts(entries.iter().map(|(_, item)| item)),
        Value::Struct { fields, hides_fields: false, .. } => of_parts(fields.iter().map(|(_, field)| field)),
        _ => Content::Substance,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_is_blank_only_if_it_holds_nothing_else() {
        let is_blank = |text| content(&Value::parse(text)) == Content::Blank;
        for text in [
            "-inf",
            "Some([inf, NaN])",
            "(None, [])",
            "[Err(3)]",
            "Err(line 2: bad)",
            "{1: None}",
            "Span { from: None }",
        ] {
            assert!(is_blank(text), "{text}");
        }
        for text in ["[]", "(inf, 0)", "[None, Some(())]", "\"inf\"", "Span { from: None, .. }", "Missing"] {
            assert!(!is_blank(text), "{text}");
        }
    }
}
