//! What a relation can say of a function's output. Only its `Debug` text shows what it is, so a few calls are made.

use std::time::{Duration, Instant};

use mr_runtime::value::Value;
use mr_runtime::wire::{Calls, Request};
use mr_syntax::operator::MappingRule;

use crate::driver::Session;
use crate::workspace::Test;

const MOST_CALLS: u64 = 200;
const ENOUGH_SAMPLES: usize = 8;
const TIME: Duration = Duration::from_secs(1);
const MOST_STEPS: usize = 3;

pub struct Output {
    /// What a `rel` calls the source's output: `f`, unless the function renames it.
    pub name: String,
    /// Whether it is an `Option` or a `Result`.
    may_be_absent: bool,
    /// The whole output, whose path is empty, and then its fields. There are none if no call gave a value.
    parts: Vec<Part>,
}

struct Part {
    /// `total`, `size.0` or `lines.len()`.
    path: String,
    has_arithmetic: bool,
    has_order: bool,
}

impl Output {
    /// A call that fails is passed over here. The run of the relation reports it.
    pub(super) fn of(test: &Test, session: &mut Session) -> Self {
        let request = Request { calls: Calls::Source, text: true, ..Request::default() };
        let (mut samples, start) = (Vec::<Value>::new(), Instant::now());
        session.unbuffered = true;
        for seed in 0..MOST_CALLS {
            let Ok(groups) = session.draw(seed, 1, &request) else { break };
            let outputs =
                groups.iter().flat_map(|group| &group.calls).filter_map(|call| call.output.as_deref());
            samples.extend(outputs.map(Value::parse));
            if samples.iter().filter_map(Value::unwrapped).count() >= ENOUGH_SAMPLES || start.elapsed() > TIME
            {
                break;
            }
        }
        Self::new(&test.output, &samples)
    }

    pub fn new(name: &str, samples: &[Value]) -> Self {
        let is_wrapped = |value: &Value| matches!(value.name(), Some("Some" | "None" | "Ok" | "Err"));
        let mut parts = Vec::new();
        add(String::new(), samples.iter().filter_map(Value::unwrapped).collect(), 0, &mut parts);
        Self { name: name.to_owned(), may_be_absent: samples.iter().any(is_wrapped), parts }
    }

    /// The paths of the parts that a relation may be about, apart from the whole.
    pub fn fields(&self) -> Vec<&str> {
        self.parts.iter().skip(1).map(|part| &*part.path).collect()
    }

    /// The source's and the follow-up's value of a field: `f?.total` and `f2?.total`.
    pub fn access(&self, field: &str) -> [String; 2] {
        let mark = if self.may_be_absent { "?" } else { "" };
        ["", "2"].map(|call| format!("{}{call}{mark}.{field}", self.name))
    }

    /// Whether the rule is worth offering for this field, or for the whole.
    pub fn suits(&self, field: Option<&str>, rule: MappingRule) -> bool {
        self.parts.iter().find(|part| part.path == field.unwrap_or_default()).is_none_or(|part| match rule {
            MappingRule::Same => true,
            MappingRule::Order(_) => part.has_order,
            _ => part.has_arithmetic,
        })
    }
}

/// Adds the part of which these are `samples`, and those inside it.
fn add(path: String, samples: Vec<&Value>, steps: usize, parts: &mut Vec<Part>) {
    let Some(&first) = samples.first() else { return };
    let inner = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
    let has_order = is_number(first) || matches!(first, Value::Bool(_));
    parts.push(Part {
        path: path.clone(),
        has_arithmetic: samples.iter().all(|it| has_arithmetic(it)),
        has_order,
    });
    if first.length().is_some() {
        parts.push(Part { path: inner("len()"), has_arithmetic: true, has_order: true });
    }
    // The variants of an enum have no fields in common, and a field that may be absent is compared whole.
    let is_record = samples.iter().all(|it| it.name() == first.name() && it.unwrapped() == Some(it));
    if is_record && steps < MOST_STEPS {
        for (index, (name, _)) in fields(first).into_iter().enumerate() {
            let values = samples.iter().filter_map(|sample| Some(fields(sample).get(index)?.1));
            add(inner(&name), values.collect(), steps + 1, parts);
        }
    }
}

fn fields(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Struct { fields, .. } => fields.iter().map(|(name, field)| (name.clone(), field)).collect(),
        Value::Tuple(fields) | Value::Variant(_, fields) => {
            (0..).map(|it: usize| it.to_string()).zip(fields).collect()
        }
        _ => Vec::new(),
    }
}

/// Text in a form of its own, such as a `Duration`'s, may well be one.
fn is_number(value: &Value) -> bool {
    matches!(value.unwrapped(), Some(Value::Int(_) | Value::Float(_) | Value::Other(_)) | None)
}

fn has_arithmetic(value: &Value) -> bool {
    match value {
        Value::List(items) | Value::Tuple(items) => items.iter().all(has_arithmetic),
        _ => is_number(value),
    }
}

#[test]
fn the_fields_of_an_output_are_found_inside_a_result() {
    let output =
        |texts: &[&str]| Output::new("f", &texts.iter().map(|it| Value::parse(it)).collect::<Vec<_>>());
    let bill = output(&["Err(Empty)", r#"Ok(Bill { total: 2.5, size: (1, 2), note: "a", tip: Some(1) })"#]);
    assert_eq!(bill.fields(), ["total", "size", "size.0", "size.1", "note", "note.len()", "tip"]);
    assert_eq!(bill.access("total"), ["f?.total", "f2?.total"]);
    let negates =
        [None, Some("total"), Some("size"), Some("note")].map(|it| bill.suits(it, MappingRule::Negated));
    assert_eq!(negates, [false, true, true, false]);
    assert!(output(&["Circle(1.0)", "Square(2.0)"]).fields().is_empty());
    assert!(output(&[]).suits(None, MappingRule::Negated));
}
