//! How the inputs of the sampled groups were spread.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mr_runtime::value::Value;
use mr_runtime::wire::Group;

use crate::text::{compact, excerpt};

const MOST_SPREADS: usize = 12;
const MOST_BINS: usize = 20;
const MOST_SHARES: usize = 6;
/// The template's `viewBox`.
const WIDTH: f64 = 200.0;
const HEIGHT: f64 = 40.0;

/// How one part of the inputs was spread.
pub struct Spread {
    /// `a`, `self.width` or `xs.len()`.
    pub label: String,
    pub chart: Chart,
}

pub enum Chart {
    /// `bars` is an SVG path.
    Histogram { low: String, high: String, bars: String },
    /// The commonest values, each with its share.
    Shares(Vec<(String, f64)>),
}

#[derive(Default)]
struct Column {
    numbers: Vec<f64>,
    names: Vec<String>,
    has_fields: bool,
}

/// In the order in which they were met.
type Columns = Vec<(String, Column)>;

/// `histories` names the inputs whose text is a line for the start and then one for each step.
pub fn of(groups: &[Group], histories: &[String]) -> Vec<Spread> {
    let mut columns = Columns::new();
    for (name, text) in groups.iter().flat_map(|group| &group.inputs) {
        if histories.contains(name) {
            let steps = text.lines().skip(1).count();
            column(format!("steps of {name}"), &mut columns).numbers.push(steps as f64);
        } else {
            collect(name.clone(), &Value::parse(text), &mut columns);
        }
    }
    // A struct has a name like a variant's, but always the same one.
    columns.retain(|(_, Column { names, has_fields, .. })| {
        !has_fields || names.iter().any(|name| *name != names[0])
    });
    let spread = |(label, column): (String, Column)| Spread { label, chart: column.chart() };
    columns.into_iter().take(MOST_SPREADS).map(spread).collect()
}

fn collect(label: String, value: &Value, columns: &mut Columns) {
    let mut length = |length: usize| column(format!("{label}.len()"), columns).numbers.push(length as f64);
    match value {
        Value::Str(text) => length(text.len()),
        Value::Map(entries) => length(entries.len()),
        Value::List(items) | Value::Set(items) => {
            length(items.len());
            items.iter().for_each(|item| collect(format!("{label}[..]"), item, columns));
        }
        Value::Tuple(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| collect(format!("{label}.{index}"), item, columns));
        }
        Value::Struct { name, fields, .. } => {
            let own = column(label.clone(), columns);
            own.names.push(name.clone());
            own.has_fields |= !fields.is_empty();
            fields.iter().for_each(|(field, item)| collect(format!("{label}.{field}"), item, columns));
        }
        Value::Variant(name, items) => {
            column(label.clone(), columns).names.push(name.clone());
            for (index, item) in items.iter().enumerate() {
                let field = if items.len() == 1 { String::new() } else { format!(".{index}") };
                collect(format!("{label} ({name}{field})"), item, columns);
            }
        }
        leaf => match leaf.as_f64().filter(|number| number.is_finite()) {
            Some(number) => column(label, columns).numbers.push(number),
            None => column(label, columns).names.push(leaf.to_string()),
        },
    }
}

fn column(label: String, columns: &mut Columns) -> &mut Column {
    let index = columns.iter().position(|(other, _)| *other == label).unwrap_or_else(|| {
        columns.push((label, Column::default()));
        columns.len() - 1
    });
    &mut columns[index].1
}

impl Column {
    fn chart(self) -> Chart {
        let (low, high) =
            self.numbers.iter().fold((f64::MAX, f64::MIN), |(low, high), &it| (it.min(low), it.max(high)));
        if self.names.is_empty() && low < high {
            let bars = bars(&bins(&self.numbers, low, high));
            return Chart::Histogram { low: compact(low), high: compact(high), bars };
        }
        let total = (self.names.len() + self.numbers.len()) as f64;
        let number = |&number: &f64| if low < high { "a finite number".to_owned() } else { compact(number) };
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for name in self.names.iter().map(|name| excerpt(name, 40)).chain(self.numbers.iter().map(number)) {
            *counts.entry(name).or_default() += 1;
        }
        let mut counts: Vec<(String, usize)> = counts.into_iter().collect();
        counts.sort_by_key(|(_, count)| Reverse(*count));
        if counts.len() > MOST_SHARES {
            let rest = counts.split_off(MOST_SHARES - 1);
            counts.push((format!("{} others", rest.len()), rest.iter().map(|(_, count)| count).sum()));
        }
        Chart::Shares(counts.into_iter().map(|(name, count)| (name, count as f64 / total)).collect())
    }
}

/// Whole numbers get bins of a whole width, or some bins would hold more values than others.
fn bins(numbers: &[f64], low: f64, high: f64) -> Vec<usize> {
    // Halves, since the difference of two floats may overflow.
    let half_span = high / 2.0 - low / 2.0;
    let (count, half_width) = if half_span < 1e9 && numbers.iter().all(|number| number.fract() == 0.0) {
        let values = high - low + 1.0;
        let width = (values / MOST_BINS as f64).ceil();
        ((values / width).ceil() as usize, width / 2.0)
    } else {
        (MOST_BINS, half_span / MOST_BINS as f64)
    };
    let mut counts = vec![0; count];
    for number in numbers {
        counts[(((number / 2.0 - low / 2.0) / half_width) as usize).min(count - 1)] += 1;
    }
    counts
}

fn bars(counts: &[usize]) -> String {
    let (step, most) = (WIDTH / counts.len() as f64, counts.iter().copied().max().unwrap_or(1) as f64);
    let bar = |(index, &count): (usize, &usize)| {
        let (left, height) = (index as f64 * step, (count as f64 / most * HEIGHT).ceil());
        format!("M{left:.0} {HEIGHT}v-{height}h{:.0}v{height}", step - 1.5)
    };
    counts.iter().enumerate().filter(|(_, count)| **count > 0).map(bar).collect()
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn every_number_falls_into_a_bin_and_the_ends_into_the_outer_ones() {
        let mut rng = SmallRng::seed_from_u64(3);
        for _ in 0..500 {
            let (scale, whole) = (10f64.powi(rng.random_range(1..=308)), rng.random());
            let draw = |_| rng.random_range(-1.7..1.7) * scale;
            let mut numbers: Vec<f64> =
                (0..50).map(draw).map(|it: f64| if whole { it.round() } else { it }).collect();
            numbers.sort_by(f64::total_cmp);
            let counts = bins(&numbers, numbers[0], numbers[49]);
            assert_eq!(counts.iter().sum::<usize>(), 50);
            assert!(counts.len() <= MOST_BINS && counts[0] > 0 && counts[counts.len() - 1] > 0, "{counts:?}");
        }
        assert_eq!(bins(&[1.0, 2.0, 2.0, 4.0], 1.0, 4.0), [1, 2, 0, 1]);
    }

    #[test]
    fn a_value_is_taken_apart() {
        let mut columns = Columns::new();
        collect(
            "p".to_owned(),
            &Value::parse(r#"Panel { size: (1, 2.5), tags: ["a"], coat: Some(3) }"#),
            &mut columns,
        );
        let labels: Vec<&str> = columns.iter().map(|(label, _)| label.as_str()).collect();
        assert_eq!(
            labels,
            ["p", "p.size.0", "p.size.1", "p.tags.len()", "p.tags[..].len()", "p.coat", "p.coat (Some)"]
        );
    }
}
