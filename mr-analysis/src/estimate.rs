//! Measured values with their 95% confidence intervals.

/// The 97.5% quantile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// A measured value and its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// What was measured.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end. It is infinite if the data do not bound it.
    pub high: f64,
}

impl Estimate {
    /// The share `hits / total`, with Wilson's interval, which stays sound near 0 and 1. With no trial at all
    /// the value is 0 and the interval is the whole of 0 to 1.
    pub(crate) fn share(hits: u64, total: u64) -> Self {
        if total == 0 {
            return Self { value: 0.0, low: 0.0, high: 1.0 };
        }
        let n = total as f64;
        let value = hits as f64 / n;
        let weight = Z * Z / n;
        let centre = (value + weight / 2.0) / (1.0 + weight);
        let reach = (weight * value * (1.0 - value) + weight * weight / 4.0).sqrt() / (1.0 + weight);
        let low = if hits == 0 { 0.0 } else { centre - reach };
        let high = if hits == total { 1.0 } else { centre + reach };
        Self { value, low, high }
    }

    /// The mean of counts that are at least 1, with Student's interval.
    pub(crate) fn mean_count(counts: &[u64]) -> Self {
        let n = counts.len() as f64;
        let value = counts.iter().sum::<u64>() as f64 / n;
        if counts.len() < 2 {
            return Self { value, low: 1.0, high: f64::INFINITY };
        }
        let variance = counts.iter().map(|&count| (count as f64 - value).powi(2)).sum::<f64>() / (n - 1.0);
        let reach = student(n - 1.0) * (variance / n).sqrt();
        Self { value, low: (value - reach).max(1.0), high: value + reach }
    }

    /// Whether `value` lies in the interval.
    pub fn covers(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// The 97.5% quantile of Student's distribution, by its expansion around the normal one.
fn student(freedom: f64) -> f64 {
    if freedom == 1.0 {
        // The expansion is a tenth short here, and within 1% from 2 on.
        return (0.475 * std::f64::consts::PI).tan();
    }
    Z + [1.5895, 2.5558, 2.8225, 2.3723].iter().fold(0.0, |sum, term| (sum + term) / freedom)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::space::Rng;

    #[test]
    fn intervals_match_the_tables() {
        let share = Estimate::share(10, 100);
        assert!((share.low - 0.0552).abs() < 1e-4 && (share.high - 0.1744).abs() < 1e-4, "{share:?}");
        assert_eq!((Estimate::share(0, 7).low, Estimate::share(7, 7).high), (0.0, 1.0));
        for (freedom, quantile) in [(1.0, 12.706), (2.0, 4.303), (9.0, 2.262), (100.0, 1.984)] {
            assert!((student(freedom) / quantile - 1.0).abs() < 0.01, "{freedom}");
        }
        assert_eq!(Estimate::mean_count(&[5]), Estimate { value: 5.0, low: 1.0, high: f64::INFINITY });
    }

    #[test]
    fn the_interval_of_a_share_covers_the_truth_19_times_in_20() {
        let mut rng = Rng::seed_from_u64(1);
        for truth in [0.01, 0.3, 0.95] {
            let mut hits = || (0..1000).filter(|_| rng.random_bool(truth)).count() as u64;
            let covered = (0..2000).filter(|_| Estimate::share(hits(), 1000).covers(truth)).count();
            assert!((1860..=1950).contains(&covered), "{covered} of 2000 at {truth}");
        }
    }
}
