use crate::plant::{plant, tenth};
use mr_runtime::metamorphic;
use statrs::distribution::{Binomial, Continuous, ContinuousCDF, Discrete, Exp, Normal, StudentsT};
use statrs::function::{beta, gamma, logistic};
use statrs::statistics::Statistics;

#[metamorphic(source(xs = vec(-1000..1000, 1..50)))]
#[metamorphic(dmo = "Shuffle(xs)", rel = "eq(f)")]
#[metamorphic(vars(k: f64), dmo = "Add(xs, k)", rel = "eq(f + k)")]
fn mean(xs: &[f64]) -> f64 {
    plant(xs.mean(), tenth!(xs[0] in -1000..1000))
}

#[metamorphic(source(xs = vec(-1000..1000, 2..50)))]
#[metamorphic(dmo = "Reverse(xs)", rel = "eq(f)")]
#[metamorphic(vars(k: f64), dmo = "Add(xs, k)", rel = "eq(f)")]
#[metamorphic(dmo = "Scale(xs, 3)", rel = "eq(9*f)")]
fn variance(xs: &[f64]) -> f64 {
    plant(xs.variance(), tenth!(xs[0] in -1000..1000))
}

#[metamorphic(source(xs = vec(0..100, 2..50)))]
#[metamorphic(dmo = "Add(xs, 273.15)", rel = "eq(f)")]
#[metamorphic(dmo = "Scale(xs, -1.8)", rel = "eq(1.8*f)")]
fn std_dev(xs: &[f64]) -> f64 {
    plant(xs.std_dev(), tenth!(xs[0] in 0..100))
}

#[metamorphic(source(pairs = vec((-100..100, -100..100), 2..30)))]
#[metamorphic(dmo = "Shuffle(pairs)", rel = "eq(f)")]
#[metamorphic(dmo = "Add(pairs, 10)", rel = "eq(f)")]
fn covariance(pairs: &[(f64, f64)]) -> f64 {
    let (xs, ys): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
    plant(xs.covariance(ys), tenth!(pairs[0].0 in -100..100))
}

#[metamorphic(source(xs = vec(0.01..100, 1..30)), dmo = "Scale(xs, 3)", rel = "eq(3*f)")]
fn geometric_mean(xs: &[f64]) -> f64 {
    plant(xs.geometric_mean(), tenth!(xs[0] in 0.01..100))
}

#[metamorphic(source(xs = vec(0.01..100, 1..30)), dmo = "Shuffle(xs)", rel = "eq(f)")]
fn harmonic_mean(xs: &[f64]) -> f64 {
    plant(xs.harmonic_mean(), tenth!(xs[0] in 0.01..100))
}

#[metamorphic(source(x = -10..10, mean = -10..10, deviation = 0.1..10))]
#[metamorphic(dmo = "x = 2*mean - x", rel = "eq(1 - f)")]
#[metamorphic(vars(k: f64 = -100..100), dmo = "Add(x, k), Add(mean, k)", rel = "eq(f)")]
fn normal_cdf(x: f64, mean: f64, deviation: f64) -> f64 {
    plant(Normal::new(mean, deviation).unwrap().cdf(x), tenth!(x in -10..10))
}

#[metamorphic(source(x = -10..10, mean = -10..10, deviation = 0.1..10))]
#[metamorphic(dmo = "Scale(x, 3), Scale(mean, 3), Scale(deviation, 3)", rel = "eq(f/3)")]
fn normal_pdf(x: f64, mean: f64, deviation: f64) -> f64 {
    plant(Normal::new(mean, deviation).unwrap().pdf(x), tenth!(x in -10..10))
}

#[metamorphic(source(p = 0.001..0.999), dmo = "p = 1 - p", rel = "eq(-f)")]
fn normal_quantile(p: f64) -> f64 {
    plant(Normal::standard().inverse_cdf(p), tenth!(p in 0.001..0.999))
}

#[metamorphic(source(x = 0..10, rate = 0.1..5), dmo = "Double(x)", rel = "1 - f2 == (1 - f)*(1 - f)")]
fn exponential_cdf(x: f64, rate: f64) -> f64 {
    plant(Exp::new(rate).unwrap().cdf(x), tenth!(x in 0..10))
}

#[metamorphic(domain(x = -10..10, freedom = 1..50), dmo = "Neg(x)", rel = "f + f2 == 1")]
fn students_cdf(x: f64, freedom: f64) -> f64 {
    plant(StudentsT::new(0.0, 1.0, freedom).unwrap().cdf(x), tenth!(x in -10..10))
}

#[metamorphic(domain(p = 0.01..=0.99, n = 1..50, k = 0..50), valid = "k <= n")]
#[metamorphic(dmo = "p = 1 - p, k = n - k", rel = "eq(f)")]
fn binomial_pmf(p: f64, n: u64, k: u64) -> f64 {
    plant(Binomial::new(p, n).unwrap().pmf(k), tenth!(p in 0.01..0.99))
}

#[metamorphic(domain(a = 0.1..20, b = 0.1..20), dmo = "Inc(a)", rel = "eq(f*a/(a + b))")]
fn beta(a: f64, b: f64) -> f64 {
    plant(beta::beta(a, b), tenth!(a in 0.1..20))
}

#[metamorphic(domain(x = 0.1..50), dmo = "Inc(x)", rel = "eq(f + 1/x)")]
fn digamma(x: f64) -> f64 {
    plant(gamma::digamma(x), tenth!(x in 0.1..50))
}

#[metamorphic(domain(x = -30..30), dmo = "Neg(x)", rel = "eq(1 - f)")]
fn logistic(x: f64) -> f64 {
    plant(logistic::logistic(x), tenth!(x in -30..30))
}
