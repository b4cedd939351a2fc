//! Tests whose groups all hold and show nothing, and faults that only a NaN or a very large number reveals.

mod shows_nothing {
    use mr_runtime::{Draw, metamorphic};

    #[metamorphic(domain(prices = vec(1..100, 1..4)), dmo = "Double(prices)", rel = "eq(2*f)")]
    fn cheapest(prices: &[f32]) -> Option<f32> {
        Some(prices.iter().copied().fold(f32::NEG_INFINITY, f32::min))
    }

    #[metamorphic(domain(n = 0..3), dmo = "Neg(by)", rel = "eq(f)", cases = 5)]
    fn quotients(n: i32, by: i32) -> Vec<Option<i32>> {
        (0..n).map(|item| item.checked_div(by.clamp(0, 0))).collect()
    }

    fn has_prefix(code: u32) -> bool {
        code / 1_000_000 == 978
    }

    #[metamorphic(dmo = "Add(code, 11)", rel = "eq(f)")]
    fn is_book(code: u32) -> bool {
        has_prefix(code) && code.is_multiple_of(11)
    }

    #[metamorphic(domain(hour = 0..=24), dmo = "PeriT(hour, 24)", rel = "eq(f)", name = whole)]
    #[metamorphic(source(hour = 0..=24), valid = "hour <= 24", dmo = "PeriT(hour, 24)", rel = "eq(f)", name = by_valid)]
    fn minutes(hour: u32, minute: u32) -> u32 {
        hour % 24 * 60 + minute
    }

    #[derive(Clone, Debug, Draw)]
    struct Arrow {
        length: f64,
        turns: f64,
    }

    #[metamorphic(domain(arrow.turns = 0..=1), dmo = "Inc(arrow.turns)", rel = "eq(f)", cases = 100)]
    fn reach(arrow: Arrow) -> f64 {
        arrow.length * (std::f64::consts::TAU * arrow.turns).cos()
    }
}

mod extremes {
    use mr_runtime::metamorphic;

    const READINGS: [f64; 3] = [2.0, -2.0, f64::NAN];

    #[metamorphic(domain(x = one_of(READINGS)), dmo = "Neg(x)", rel = "eq(-f)", name = by_operator)]
    #[metamorphic(domain(x = one_of(READINGS)), dmo = "x = std::ops::Neg::neg(x)", rel = "eq(-f)", name = by_assignment)]
    fn sign(x: f64) -> i32 {
        if x > 0.0 { 1 } else { -1 }
    }

    #[metamorphic(domain(xs = vec(one_of(READINGS), 1..4)), dmo = "Neg(xs)", rel = "eq(-f)")]
    fn votes(xs: &[f64]) -> i32 {
        xs.iter().map(|&x| sign(x)).sum()
    }

    #[metamorphic(domain(x = f32::NEG_INFINITY..=0.0), dmo = "Double(x)", rel = "le(f)")]
    fn level(x: f32) -> i32 {
        if x.is_finite() { 0 } else { panic!("no level for {x}") }
    }

    #[metamorphic(domain(x = 0.0..=f64::INFINITY), dmo = "Double(x)", rel = "ge(f)")]
    fn whole_part(x: f64) -> u32 {
        x as u64 as u32
    }
}
