//! Each mistake gives one error, and none from the code that is generated around it.

use mr_runtime::{Draw, metamorphic};

#[derive(Clone, Debug, PartialEq, Draw)]
struct Parcel {
    kg: f64,
}

#[metamorphic(dmo = "Inc(kg)", rel = "eq(2*f + rate)", __ungated)]
#[metamorphic(dmo = "Inc(kg)", rel = "eq(-(f.lenght() * 2) + f)", __ungated)]
#[metamorphic(dmo = "kg = kg * factor + 1", rel = "ge(f)", __ungated)]
#[metamorphic(dmo = "Inc(kg)", when = "kg / step + 1 > 3", rel = "ge(f)", __ungated)]
#[metamorphic(dmo = "Inc(kg)", when = "kg > LEAST", rel = "gt(f)", __ungated)]
#[metamorphic(rel = "f(kg + EXTRA) > f", __ungated)]
#[metamorphic(dmo = "Inc(kg)", rel = "eq(expected)", __ungated)]
#[metamorphic(dmo = "Inc(kg)", rel = "eq(tariff(2*kg) - f)", __ungated)]
fn fee(kg: u32) -> u32 {
    kg
}

#[metamorphic(dmo = "Inc(parcel.kg)", rel = "f2.kg == f.pounds * 2 + 1", __ungated)]
#[metamorphic(dmo = "Add(parcel.grams, 2)", rel = "eq(f)", __ungated)]
#[metamorphic(dmo = "parcel.tons = 2", rel = "eq(f)", __ungated)]
#[metamorphic(dmo = "Inc(parcel.kg)", rel = "f2.kg > (2 * parcel.stone).abs()", __ungated)]
fn packed(parcel: Parcel) -> Parcel {
    parcel
}

#[metamorphic(dmo = "Add(weights, tare)", rel = "le(f + weights[last + 1])", __ungated)]
#[metamorphic(dmo = "Append(weights, 2*item)", rel = "ge(f)", __ungated)]
fn total(weights: Vec<f64>) -> f64 {
    weights.iter().sum()
}

fn main() {}
