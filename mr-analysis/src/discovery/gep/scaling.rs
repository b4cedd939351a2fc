//! Linear scaling: evolution supplies the shapes, and least squares the constants.
//!
//! With genes `g`, the follow-up's output `y` is fitted as `a + Σ b*g`, and as the quotient
//! `(a + Σ b*g)/(1 - Σ c*g)`, which is linear too once the divisor is multiplied out.

use super::gene::{Column, GENES, ROWS};
use crate::discovery::linear::{Basis, typical};

/// How well some genes give the follow-up's output.
pub(super) enum Scaled {
    /// The mean relative error.
    Approximate(f64),
    /// The genes give `y`, or its square, to within rounding.
    Exact,
}

/// Fits genes to the follow-up's output, which is its `target`.
pub(super) struct Scaler {
    target: Column,
    /// Makes errors relative.
    weights: Column,
    noise: f64,
    basis: Basis,
}

fn product(left: &Column, right: &Column) -> Column {
    std::array::from_fn(|row| left[row] * right[row])
}

impl Scaler {
    pub fn new(target: Column, noise: f64) -> Self {
        let usual = typical(target);
        Self { target, weights: target.map(|y| (y.abs() + usual).recip()), noise, basis: Basis::default() }
    }

    /// Also says which genes were of use: finite, and not implied by those before.
    pub fn scale(&mut self, genes: &[Column; GENES]) -> (Scaled, [bool; GENES]) {
        let Self { target, weights, noise, basis } = self;
        basis.reset(ROWS);
        basis.project(weights);
        basis.add();
        let useful = genes.each_ref().map(|gene| {
            let is_new = basis.project(&product(gene, weights)) > 1e3 * *noise;
            is_new.then(|| basis.add()).is_some()
        });
        let used = || genes.iter().zip(useful).filter_map(|(gene, useful)| useful.then_some(gene));
        let weighted = product(target, weights);
        let plain = basis.project(&weighted);
        if plain <= *noise {
            return (Scaled::Exact, useful);
        }
        let (sum, above) = (basis.weights(), basis.rank());
        for gene in used() {
            if basis.project(&product(gene, &weighted)) <= *noise {
                return (Scaled::Exact, useful);
            }
            basis.add();
        }
        if basis.project(&weighted) <= *noise {
            return (Scaled::Exact, useful);
        }
        let quotient = basis.weights();
        basis.add();
        if basis.project(&product(target, &weighted)) <= *noise {
            return (Scaled::Exact, useful);
        }

        let combine = |start: f64, sign: f64, coefficients: &[f64]| {
            used().zip(coefficients).fold([start; ROWS], |sum, (gene, coefficient)| {
                std::array::from_fn(|row| sum[row] + sign * coefficient * gene[row])
            })
        };
        let error = |above: Column, below: Column| {
            let miss = |row: usize| ((above[row] / below[row] - target[row]) * weights[row]).abs().min(1.0);
            (0..ROWS).map(miss).sum::<f64>() / ROWS as f64
        };
        let of_sum = error(combine(sum[0], 1.0, &sum[1..]), [1.0; ROWS]);
        let of_quotient =
            error(combine(quotient[0], 1.0, &quotient[1..]), combine(1.0, -1.0, &quotient[above..]));
        (Scaled::Approximate(of_sum.min(of_quotient)), useful)
    }
}
