//! Least squares, one column at a time, by modified Gram-Schmidt.

/// The span of the columns that have been added.
#[derive(Default)]
pub(super) struct Basis {
    rows: usize,
    /// Orthonormal columns, end to end.
    directions: Vec<f64>,
    /// The upper triangle that turns directions back into columns, column after column.
    triangle: Vec<f64>,
    rank: usize,
    /// Of the column projected last: its part along each direction, and what remains.
    along: Vec<f64>,
    remainder: Vec<f64>,
}

impl Basis {
    /// Empties the basis, but keeps its memory.
    pub fn reset(&mut self, rows: usize) {
        (self.rows, self.rank) = (rows, 0);
        self.directions.clear();
        self.triangle.clear();
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The share of `column` that the basis does not explain, from 0 to 1. It is NaN if the column is not
    /// finite.
    pub fn project(&mut self, column: &[f64]) -> f64 {
        self.remainder.clear();
        self.remainder.extend_from_slice(column);
        self.along.clear();
        for direction in self.directions.chunks_exact(self.rows) {
            let part = dot(direction, &self.remainder);
            self.remainder.iter_mut().zip(direction).for_each(|(rest, unit)| *rest -= part * unit);
            self.along.push(part);
        }
        match dot(column, column) {
            0.0 => 0.0,
            whole if whole.is_finite() => (dot(&self.remainder, &self.remainder) / whole).sqrt(),
            _ => f64::NAN,
        }
    }

    /// Adds the column that was projected last.
    pub fn add(&mut self) {
        let length = dot(&self.remainder, &self.remainder).sqrt();
        let scale = length.recip();
        self.directions.extend(self.remainder.iter().map(|rest| rest * scale));
        self.triangle.extend_from_slice(&self.along);
        self.triangle.push(length);
        self.rank += 1;
    }

    /// The weights of the added columns that best give the one projected last.
    pub fn weights(&self) -> Vec<f64> {
        let mut weights = self.along.clone();
        for index in (0..weights.len()).rev() {
            let column = &self.triangle[index * (index + 1) / 2..][..=index];
            weights[index] /= column[index];
            let weight = weights[index];
            weights.iter_mut().zip(&column[..index]).for_each(|(earlier, part)| *earlier -= weight * part);
        }
        weights
    }
}

/// Four running sums, so that the compiler may use vector instructions.
pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((lefts, left_rest), (rights, right_rest)) = (left.as_chunks::<4>(), right.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (left, right) in lefts.iter().zip(rights) {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    sums.iter().sum::<f64>() + left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// The median size of the numbers that are finite and not zero, or 1.
pub(super) fn typical(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let mut sizes: Vec<f64> = numbers.into_iter().map(f64::abs).filter(|it| it.is_normal()).collect();
    let middle = sizes.len() / 2;
    if sizes.is_empty() { 1.0 } else { *sizes.select_nth_unstable_by(middle, f64::total_cmp).1 }
}

#[test]
fn any_combination_of_columns_is_recovered() {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand::rngs::SmallRng::seed_from_u64(1);
    let mut basis = Basis::default();
    for count in 1..20 {
        let rows = count + 10;
        let mut numbers = |count| (0..count).map(|_| rng.random_range(-9.0..9.0)).collect::<Vec<f64>>();
        let (weights, mut target) = (numbers(count), vec![0.0; rows]);
        basis.reset(rows);
        for weight in &weights {
            let column = numbers(rows);
            target.iter_mut().zip(&column).for_each(|(sum, part)| *sum += weight * part);
            assert!(basis.project(&column) > 0.01);
            basis.add();
        }
        assert!(basis.project(&target) < 1e-13);
        assert!(basis.weights().iter().zip(&weights).all(|(found, wanted)| (found - wanted).abs() < 1e-11));
    }
}
