use mr_runtime::{Draw, metamorphic};
use std::collections::{BTreeMap, BTreeSet};

/// The fault: up to 23 kg travel free, where the allowance is 20.
#[metamorphic(domain(kg = 0..60, fare = 100..2000))]
#[metamorphic(name = heavier, when = "kg >= 20", dmo = "Inc(kg)", rel = "eq(f + 0.015*fare)")]
#[metamorphic(name = dearer, dmo = "Double(fare)", rel = "eq(2*f)")]
#[metamorphic(name = both, compose(dearer, dearer))]
pub fn fee(kg: f64, fare: f64) -> f64 {
    if kg <= 23.0 { 0.0 } else { (kg - 20.0) * fare * 0.015 }
}

#[metamorphic(domain(n = 0..200))]
#[metamorphic(name = step, source(n = 0..100), vars(k: u32 = 1..=100), dmo = "Add(n, k)", rel = "eq(f + k)")]
#[metamorphic(name = concave, when = "n > 0", rel = "f(n - 1) + f(n + 1) <= 2*f")]
#[metamorphic(name = two_sources, vars(m = like(n)), rel = "f(n + m) <= f + f(m)")]
#[metamorphic(example(n = 160, f = 150))]
pub fn capped(n: u32) -> u32 {
    n.min(150)
}

#[metamorphic(dmo = "Shuffle(xs)", rel = "eq(f)")]
#[metamorphic(dmo = "Append(xs, 7)", rel = "eq(f + 7)")]
#[metamorphic(dmo = "Repeat(xs, 2)", rel = "eq(2*f)")]
pub fn total(xs: &[i32]) -> i32 {
    xs.iter().sum()
}

#[metamorphic(dmo = "Reverse(text)", rel = "eq(f)")]
#[metamorphic(dmo = "Prepend(text, ' ')", rel = "eq(f + 1)")]
pub fn spaces(text: &str) -> usize {
    text.chars().filter(|&c| c == ' ').count()
}

#[metamorphic(name = higher, dmo = "Inc(least)", rel = "f2.is_subset(&f)")]
pub fn above(set: &BTreeSet<i8>, least: i8) -> BTreeSet<i8> {
    set.iter().copied().filter(|&x| x >= least).collect()
}

#[metamorphic(dmo = "Rotate(votes)", rel = "eq(f)")]
pub fn tally(votes: Vec<bool>) -> BTreeMap<bool, usize> {
    let mut counts = BTreeMap::new();
    for vote in votes {
        *counts.entry(vote).or_default() += 1;
    }
    counts
}

/// The fault: a coupon is ignored for a price over 70.
#[metamorphic(domain(price = 0..100, coupon = option(1..10)))]
#[metamorphic(name = dearer, dmo = "Inc(price)", rel = "eq(f + 1)")]
pub fn discounted(price: u8, coupon: Option<u8>) -> Option<u8> {
    if price > 70 { Some(price) } else { price.checked_sub(coupon.unwrap_or(0)) }
}

#[derive(Clone, Debug, Draw)]
pub enum Zone {
    Home,
    Abroad,
}

#[derive(Clone, Debug, Draw)]
pub struct Parcel {
    zone: Zone,
    #[draw(0.0..50.0)]
    kg: f64,
}

#[metamorphic]
impl Parcel {
    /// The relation is false abroad.
    #[metamorphic(name = heavier, dmo = "Inc(self.kg)", rel = "eq(f + 2)")]
    pub fn postage(&self, member: bool) -> f64 {
        match self.zone {
            Zone::Home => 3.0 + 2.0 * self.kg,
            Zone::Abroad if member => 5.0 + 2.0 * self.kg,
            Zone::Abroad => 9.0 + 4.5 * self.kg,
        }
    }
}

pub mod order {
    #[mr_runtime::metamorphic(types(T = i16))]
    #[mr_runtime::metamorphic(dmo = Swap(a, b), rel = eq(f))]
    pub fn larger<T: PartialOrd>(a: T, b: T) -> T {
        if a > b { a } else { b }
    }
}

#[metamorphic(dmo = "Neg(step)", rel = "after2(point).0 + after(point).0 == 2*point.0")]
pub fn shift(point: &mut (i32, i32), step: i32) {
    point.0 += step;
}

#[derive(Debug, PartialEq)]
pub struct Bill {
    tip: f64,
    total: f64,
}

#[metamorphic]
pub fn split(amount: f64) -> Result<Bill, String> {
    if amount < 0.0 {
        return Err("negative".to_owned());
    }
    Ok(Bill { tip: 0.15 * amount, total: 1.15 * amount + 2.0 })
}

#[metamorphic(dmo = "PeriT(x, 2.0*std::f64::consts::PI)", rel = "eq(f)")]
pub fn sine(x: f64) -> f64 {
    x.sin()
}
