//! The numbers that the search reads from each output.

use mr_runtime::value::{Path, Precision, Step, Value};

const MOST_FIELDS: usize = 8;

/// One number that is read from each output.
#[derive(Clone, Debug)]
pub struct View {
    /// What follows the output's name to give it: nothing, `.total`, `.len()`.
    pub(super) access: String,
    pub(super) kind: ViewKind,
    /// The part of the output that is read.
    part: Path,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ViewKind {
    Number(Precision),
    /// A weighted mean of a list's numbers. A linear rule for each element is one for the mean too.
    Elements(Precision),
    /// 0 or 1.
    Truth,
    /// A hash, which can only show that two outputs are equal.
    Identity,
}

/// How a call ended, as the views see it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Outcome {
    /// One number for each [`View`].
    Returned(Vec<f64>),
    /// `None` or `Err`.
    Refused,
    Panicked,
}

impl Outcome {
    pub fn of(output: Option<&Value>, views: &[View]) -> Outcome {
        match output.map(Value::unwrapped) {
            Some(Some(value)) => {
                Outcome::Returned(views.iter().map(|view| view.read(value).unwrap_or(f64::NAN)).collect())
            }
            Some(None) => Outcome::Refused,
            None => Outcome::Panicked,
        }
    }

    pub fn is_finite(&self) -> bool {
        matches!(self, Outcome::Returned(numbers) if numbers.iter().all(|it| it.is_finite()))
    }
}

impl View {
    /// The views that suit all of `outputs`, which are of the type `type_name`.
    pub fn all(outputs: &[Value], type_name: &str) -> Vec<View> {
        let values: Vec<&Value> = outputs.iter().filter_map(Value::unwrapped).collect();
        let is_wrapped =
            outputs.iter().any(|output| !output.unwrapped().is_some_and(|it| std::ptr::eq(it, output)));
        let all = |test: fn(&Value) -> bool| !values.is_empty() && values.iter().all(|value| test(value));
        let precision = precision(&values, type_name);
        let mut views = Vec::new();
        let mut add = |part: Path, text: &str, kind| {
            let is_direct = text.is_empty() || !is_wrapped;
            let access = if is_direct { text.to_owned() } else { format!("?{text}") };
            views.push(View { access, kind, part });
        };

        let whole = if all(|value| value.as_f64().is_some()) {
            ViewKind::Number(precision)
        } else if all(|value| matches!(value, Value::Bool(_))) {
            ViewKind::Truth
        } else {
            ViewKind::Identity
        };
        add(Path::default(), "", whole);
        if all(|value| value.length().is_some()) {
            let text = if all(|it| matches!(it, Value::Str(_))) { ".chars().count()" } else { ".len()" };
            add(Path(vec![Step::Length]), text, ViewKind::Number(Precision::Integer));
        }
        if all(|value| matches!(value, Value::List(items) if items.iter().all(|it| it.as_f64().is_some()))) {
            add(Path::default(), "", ViewKind::Elements(precision));
        }
        for field in fields(&values, type_name) {
            add(field.clone(), &field.to_string(), ViewKind::Number(precision));
        }
        views
    }

    fn read(&self, value: &Value) -> Option<f64> {
        match (self.kind, value) {
            (ViewKind::Number(_), _) if self.part.0 == [Step::Length] => Some(value.length()? as f64),
            (ViewKind::Number(_), _) => number_at(value, &self.part),
            (ViewKind::Elements(_), Value::List(items)) => weighted_mean(items),
            (ViewKind::Truth, Value::Bool(truth)) => Some(f64::from(u8::from(*truth))),
            // Few enough bits that neighbouring hashes are never equal within rounding.
            (ViewKind::Identity, _) => value.is_finite().then(|| (value.fingerprint() >> 22) as f64),
            _ => None,
        }
    }

    /// Whether it can only tell that two outputs are equal.
    pub fn is_opaque(&self) -> bool {
        self.kind == ViewKind::Identity
    }

    pub(super) fn is_a_length(&self) -> bool {
        self.part.0 == [Step::Length]
    }

    pub(super) fn precision(&self) -> Precision {
        match self.kind {
            ViewKind::Number(precision) => precision,
            ViewKind::Elements(precision) => precision.max(Precision::Double),
            ViewKind::Truth | ViewKind::Identity => Precision::Integer,
        }
    }
}

/// The numeric fields that all of `values` have, if they are tuples or structs.
fn fields(values: &[&Value], type_name: &str) -> Vec<Path> {
    let Some(first) = values.first() else { return Vec::new() };
    // An enum's fields cannot be reached with a dot. Its variants differ in name, from each other and from the type.
    let is_record = |value: &&Value| match value {
        Value::Tuple(_) => true,
        Value::Struct { .. } => value.name() == first.name(),
        Value::Variant(name, _) => {
            value.name() == first.name() && (type_name.contains(name) || type_name.contains("Self"))
        }
        _ => false,
    };
    if !values.iter().all(is_record) {
        return Vec::new();
    }
    let is_field = |path: &Path| path.0.iter().all(|step| matches!(step, Step::Field(_)));
    let is_everywhere = |path: &Path| values.iter().all(|value| number_at(value, path).is_some());
    first
        .numbers()
        .into_iter()
        .map(|(path, _)| path)
        .filter(is_field)
        .filter(is_everywhere)
        .take(MOST_FIELDS)
        .collect()
}

fn number_at(value: &Value, path: &Path) -> Option<f64> {
    path.0.iter().try_fold(value, |value, step| value.part(step)?.unwrapped())?.as_f64()
}

fn precision(values: &[&Value], type_name: &str) -> Precision {
    let numbers: Vec<(Path, &Value)> = values.iter().flat_map(|value| value.numbers()).collect();
    // No view reads the numbers of a map.
    let is_read = |path: &Path| !path.0.iter().any(|step| matches!(step, Step::Key(_)));
    if !numbers.iter().any(|(path, number)| matches!(number, Value::Float(_)) && is_read(path)) {
        return Precision::Integer;
    }
    // The name of a struct does not give the types of its fields, so there only their digits can tell.
    let numbers = numbers.iter().filter_map(|(_, number)| number.as_f64());
    if type_name.contains("f32") || (!type_name.contains("f64") && print_as_singles(numbers)) {
        Precision::Single
    } else {
        Precision::Double
    }
}

/// An `f32` prints as the shortest decimal that it is nearest to.
fn print_as_singles(numbers: impl Iterator<Item = f64> + Clone) -> bool {
    // Any decimal of up to seven digits prints so, whatever its type.
    let is_long = |number: &f64| {
        number.fract() != 0.0 && number.to_string().replace('.', "").trim_matches(['0', '-']).len() >= 8
    };
    let mut finite = numbers.filter(|number| number.is_finite());
    finite.clone().filter(is_long).count() > 20
        && finite.all(|number| (number as f32).to_string().parse() == Ok(number))
}

/// The weights differ by position, so that a change of order shows. An empty list reads as 0.
fn weighted_mean(items: &[Value]) -> Option<f64> {
    let weight = |index: usize| (index as f64 + 2.0).sqrt();
    let total: f64 = (0..items.len()).map(weight).sum();
    items.iter().enumerate().map(|(index, item)| Some(item.as_f64()? * weight(index) / total)).sum()
}

#[test]
fn single_precision_in_a_field_is_told_from_short_decimals() {
    let kind = |number: fn(u16) -> String| {
        let outputs: Vec<Value> =
            (1..200).map(|n| Value::parse(&format!("Bill {{ total: {} }}", number(n)))).collect();
        View::all(&outputs, "shop::Bill")
            .into_iter()
            .find(|view| view.access == ".total")
            .map(|view| view.kind)
    };
    assert_eq!(kind(|n| format!("{:?}", f32::from(n).sqrt())), Some(ViewKind::Number(Precision::Single)));
    assert_eq!(kind(|n| format!("{}.{n:03}", 1000 + n)), Some(ViewKind::Number(Precision::Double)));
}
