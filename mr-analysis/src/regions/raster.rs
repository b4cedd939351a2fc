//! Samples, binned into a grid for drawing.

use super::Samples;
use crate::space::Outcome;

/// What the samples in one cell showed. Skipped ones count only where nothing was checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Empty,
    Skipped,
    Held,
    /// Some held and some were violated.
    Mixed,
    Violated,
}

/// Rows of cells, from the low end of the vertical axis up.
#[derive(Clone, Debug)]
pub struct Raster {
    pub columns: usize,
    pub rows: usize,
    cells: Vec<Cell>,
}

impl Raster {
    /// Bins `samples` along the axes `across` and `up`, into at most `size` columns and rows. There are fewer
    /// where an axis has fewer values, or where many cells would stay empty.
    pub fn of(samples: &Samples, across: usize, up: Option<usize>, size: (usize, usize)) -> Self {
        const SAMPLES_IN_A_CELL: f64 = 9.0;
        let axes = samples.axes();
        let mut counts = [
            axes[across].value_count().min(size.0 as f64),
            up.map_or(1.0, |up| axes[up].value_count().min(size.1 as f64)),
        ];
        while counts[0] * counts[1] * SAMPLES_IN_A_CELL > samples.len().max(100) as f64 {
            counts[usize::from(counts[1] / size.1 as f64 > counts[0] / size.0 as f64 && counts[1] > 1.0)] -=
                1.0;
        }
        let [columns, rows] = counts.map(|count| count.max(1.0) as usize);
        let mut cells = vec![Cell::Empty; columns * rows];
        for (point, outcome) in samples.iter() {
            let bin = |axis: usize, count: usize| {
                ((axes[axis].position(point[axis]) * count as f64) as usize).min(count - 1)
            };
            let cell = &mut cells[up.map_or(0, |up| bin(up, rows)) * columns + bin(across, columns)];
            *cell = match (*cell, outcome) {
                (Cell::Empty, Outcome::Skipped) => Cell::Skipped,
                (cell, Outcome::Skipped) => cell,
                (Cell::Empty | Cell::Skipped | Cell::Held, Outcome::Held) => Cell::Held,
                (Cell::Empty | Cell::Skipped | Cell::Violated, Outcome::Violated) => Cell::Violated,
                _ => Cell::Mixed,
            };
        }
        Self { columns, rows, cells }
    }

    pub fn row(&self, row: usize) -> &[Cell] {
        &self.cells[row * self.columns..][..self.columns]
    }
}

#[test]
fn skipped_samples_are_kept_apart_from_those_that_held() {
    use crate::space::{Axis, AxisKind};
    use Outcome::{Held, Skipped, Violated};
    let mut samples = Samples::new(vec![Axis::new("n", AxisKind::Int, 0.0, 4.0)]);
    for (value, outcomes) in
        [[Skipped, Skipped], [Skipped, Held], [Violated, Held], [Violated, Skipped]].iter().enumerate()
    {
        outcomes.iter().for_each(|&outcome| samples.push(&[value as f64], outcome));
    }
    let raster = Raster::of(&samples, 0, None, (60, 16));
    assert_eq!(raster.row(0), [Cell::Skipped, Cell::Held, Cell::Mixed, Cell::Violated, Cell::Empty]);
}
