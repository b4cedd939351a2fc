//! A tariff with a fault at one weight. Parcels of up to 20 kg should cost 1.5 a kilogram.

use mr_runtime::metamorphic;

#[metamorphic(domain(kg = 0..=20), dmo = "Half(kg)", rel = "eq(f/2)")]
fn shipping(kg: f64) -> f64 {
    // The fault: this should be `<=`.
    if kg < 20.0 { 1.5 * kg } else { 2.0 * kg }
}
