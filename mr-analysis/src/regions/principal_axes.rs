//! The principal axes of a cloud of points.

/// The directions in which a cloud of points spreads, and how far.
pub(super) struct PrincipalAxes {
    centre: Vec<f64>,
    /// Each principal direction, longest first, with the side of the box that has the cloud's variance along it.
    pub(super) sides: Vec<(f64, Vec<f64>)>,
}

impl PrincipalAxes {
    /// `widths` has, for each dimension, the width of the band that a point stands for.
    pub(super) fn of(points: &[Vec<f64>], widths: &[f64]) -> Self {
        let (count, dimensions) = (points.len() as f64, 0..widths.len());
        let mean = |term: &dyn Fn(&Vec<f64>) -> f64| points.iter().map(term).sum::<f64>() / count;
        let centre: Vec<f64> = dimensions.clone().map(|i| mean(&|point| point[i])).collect();
        // A uniform spread over a length has a variance of a twelfth of its square.
        let entry = |i: usize, j: usize| {
            let band = if i == j { widths[i] * widths[i] } else { 0.0 };
            12.0 * mean(&|point| (point[i] - centre[i]) * (point[j] - centre[j])) + band
        };
        let matrix = dimensions.clone().map(|i| dimensions.clone().map(|j| entry(i, j)).collect()).collect();
        let mut sides = eigenpairs(matrix);
        sides.iter_mut().for_each(|(square, _)| *square = square.max(0.0).sqrt());
        sides.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self { centre, sides }
    }

    pub(super) fn length(&self) -> f64 {
        self.sides[0].0
    }

    /// The side and the direction in which the cloud is thinnest.
    pub(super) fn thinnest(&self) -> &(f64, Vec<f64>) {
        &self.sides[self.sides.len() - 1]
    }

    /// How far `point` is from the plane that fits the cloud best.
    pub(super) fn height(&self, point: &[f64]) -> f64 {
        let offsets = point.iter().zip(&self.centre).map(|(position, centre)| position - centre);
        offsets.zip(&self.thinnest().1).map(|(offset, part)| offset * part).sum::<f64>().abs()
    }
}

/// The eigenvalues and eigenvectors of a small symmetric matrix, by Jacobi's rotations.
fn eigenpairs(mut matrix: Vec<Vec<f64>>) -> Vec<(f64, Vec<f64>)> {
    const SWEEPS: usize = 12;
    let size = matrix.len();
    let mut vectors: Vec<Vec<f64>> =
        (0..size).map(|i| (0..size).map(|j| f64::from(i == j)).collect()).collect();
    for (p, q) in (0..SWEEPS).flat_map(|_| (0..size).flat_map(|p| (0..p).map(move |q| (p, q)))) {
        if matrix[p][q] == 0.0 {
            continue;
        }
        let (sin, cos) = ((2.0 * matrix[p][q] / (matrix[p][p] - matrix[q][q])).atan() / 2.0).sin_cos();
        let rotate = |a: f64, b: f64| (cos * a + sin * b, cos * b - sin * a);
        for row in &mut matrix {
            (row[p], row[q]) = rotate(row[p], row[q]);
        }
        for rows in [&mut matrix, &mut vectors] {
            (rows[p], rows[q]) = rows[p].iter().zip(&rows[q]).map(|(&a, &b)| rotate(a, b)).unzip();
        }
    }
    vectors.into_iter().enumerate().map(|(index, vector)| (matrix[index][index], vector)).collect()
}

#[test]
fn eigenpairs_satisfy_their_equation() {
    use rand::{RngExt, SeedableRng};
    let mut rng = crate::space::Rng::seed_from_u64(1);
    for size in (1..=12).cycle().take(60) {
        let noise: Vec<f64> = (0..size * size).map(|_| rng.random_range(-2..=2).into()).collect();
        let row = |i: usize| (0..size).map(|j| noise[i.min(j) * size + i.max(j)]).collect();
        let matrix: Vec<Vec<f64>> = (0..size).map(row).collect();
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        for (value, vector) in eigenpairs(matrix.clone()) {
            assert!((dot(&vector, &vector) - 1.0).abs() < 1e-9);
            assert!(
                matrix.iter().zip(&vector).all(|(row, part)| (dot(row, &vector) - value * part).abs() < 1e-9)
            );
        }
    }
}
