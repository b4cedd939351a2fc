//! The solution of lessons/5_strength.md.

use mr_runtime::metamorphic;

/// What a deposit grows to, when interest of `percent` is added at the end of each year.
#[metamorphic(domain(deposit = 1..=1_000_000, percent = 0..=20, years = 0..=50))]
#[metamorphic(name = never_shrinks, dmo = "Inc(years)", rel = "ge(f)")]
#[metamorphic(name = twice_the_deposit, dmo = "Double(deposit)", rel = "eq(2*f)")]
#[metamorphic(name = one_more_year, dmo = "Inc(years)", rel = "eq(f * (1 + percent / 100))")]
#[metamorphic(example(deposit = 100.0, years = 0, f = 100.0))]
// The program. Leave everything from here down as it is.
pub fn savings(deposit: f64, percent: f64, years: u32) -> f64 {
    let mut balance = deposit;
    for _ in 0..years {
        balance += balance * percent / 100.0;
    }
    balance
}

#[test]
fn examples() {
    assert_eq!(savings(100.0, 10.0, 1), 110.0);
    assert_eq!(savings(100.0, 10.0, 2), 121.0);
    assert_eq!(savings(500.0, 0.0, 40), 500.0);
}
