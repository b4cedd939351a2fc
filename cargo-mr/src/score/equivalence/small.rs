//! Makes short inputs from a few small values, in which every pattern of equal and exchanged parts soon occurs.

use mr_runtime::value::{Field, Precision, Shape, ShapeKind, Window};
use mr_runtime::wire::{Choice, Tape};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// There are none if a shape does not say how it lies on the tape. The test program drops those that are not valid.
pub fn small_inputs(inputs: &[Field], count: usize, seed: u64) -> Vec<Tape> {
    let mut rng = SmallRng::seed_from_u64(seed);
    let input = |_| {
        let mut writer = Writer { values: rng.random_range(2..=4), rng: &mut rng, choices: Vec::new() };
        inputs.iter().try_for_each(|input| writer.write(&input.shape))?;
        Some(Tape(writer.choices))
    };
    (0..count).filter_map(input).collect()
}

struct Writer<'r> {
    rng: &'r mut SmallRng,
    /// How many values each number or character is taken from.
    values: u32,
    choices: Vec<Choice>,
}

impl Writer<'_> {
    fn write(&mut self, shape: &Shape) -> Option<()> {
        match &shape.kind {
            ShapeKind::Number(Precision::Integer, window) => _ = self.whole(window, -1.0, self.values),
            ShapeKind::Number(_, window) => {
                let value = self.near(window, -1.0, self.values);
                self.choices.push(Choice::Float(value));
            }
            ShapeKind::Char(window) => _ = self.whole(window, b'a'.into(), self.values),
            ShapeKind::OneOf(options) => _ = self.option(options.len()),
            ShapeKind::Collection { lengths, item, .. } => {
                (0..self.whole(lengths, 0.0, 6)).try_for_each(|_| self.write(item))?;
            }
            ShapeKind::Array { length, item } => (0..*length).try_for_each(|_| self.write(item))?,
            ShapeKind::Tuple(fields) => fields.iter().try_for_each(|field| self.write(&field.shape))?,
            ShapeKind::Variants(variants) => {
                let fields = &variants[self.option(variants.len())].fields;
                fields.iter().try_for_each(|field| self.write(&field.shape))?;
            }
            ShapeKind::Mapped(inner) => self.write(inner)?,
            ShapeKind::Overwritten { .. } | ShapeKind::Recursive | ShapeKind::Opaque => return None,
        }
        Some(())
    }

    /// One of `count` values a step of 1 apart, which start as near to `first` as the window allows.
    fn near(&mut self, window: &Window, first: f64, count: u32) -> f64 {
        let first = first.min(window.high - f64::from(count - 1)).max(window.low);
        (first + f64::from(self.rng.random_range(0..count))).min(window.high)
    }

    fn whole(&mut self, window: &Window, first: f64, count: u32) -> i128 {
        let value = self.near(window, first, count) as i128;
        self.choices.push(Choice::Int(value));
        value
    }

    /// A single option takes no choice.
    fn option(&mut self, count: usize) -> usize {
        let index = self.rng.random_range(0..count);
        self.choices.extend((count > 1).then_some(Choice::Int(index as i128)));
        index
    }
}
