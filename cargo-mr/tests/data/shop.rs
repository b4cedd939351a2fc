use mr_runtime::metamorphic;

/// The fault: up to 23 kg travel free, where the allowance is 20.
#[metamorphic(domain(kg = 0..60, fare = 100..2000))]
#[metamorphic(name = heavier, when = "kg >= 20", dmo = "Inc(kg)", rel = "eq(f + 0.015*fare)")]
#[metamorphic(name = dearer, dmo = "Double(fare)", rel = "eq(2*f)")]
pub fn baggage_fee(kg: f64, fare: f64) -> f64 {
    if kg <= 23.0 { 0.0 } else { (kg - 20.0) * fare * 0.015 }
}

#[metamorphic(valid = "a > 0 && b > 0")]
#[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
#[metamorphic(dmo = "Inc_Double(a)", rel = "eq(2*f + 2*b)")]
pub fn area(a: f64, b: f64) -> f64 {
    a * b
}

#[metamorphic(domain(hours = 1..=24))]
#[metamorphic(name = longer, dmo = "Inc(hours)", rel = "gt(f)")]
#[metamorphic(name = coupon, source(coupon = false), dmo = "coupon = true", rel = "eq(f / 2)")]
pub fn parking_fee(hours: u32, coupon: bool) -> f64 {
    if hours > 24 {
        return 150.0;
    }
    let fee = f64::from(5 * hours + hours.saturating_sub(2));
    if coupon { fee * 0.5 } else { fee }
}

#[metamorphic(domain(prices = vec(0.01..500, 0..20)))]
#[metamorphic(dmo = "Shuffle(prices)", rel = "eq(f)")]
#[metamorphic(example(prices = vec![1.0, 2.5], f = 3.5))]
pub fn total(prices: &[f64]) -> f64 {
    prices.iter().sum()
}
