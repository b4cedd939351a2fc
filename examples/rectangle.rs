//! The 25 relations that the μMT paper derives for a rectangle's area (its Table 3).
//!
//! The paper prints the last four inequalities with no `when`. Each is false without it: `Inc_Half` makes a side
//! shorter only if it was longer than 1.

use mr_runtime::metamorphic;

#[metamorphic(valid = "a > 0 && b > 0")]
#[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
#[metamorphic(dmo = "Inc(a)", rel = "eq(f + b)")]
#[metamorphic(dmo = "Inc(a)", rel = "gt(f)")]
#[metamorphic(dmo = "Dec(a)", rel = "eq(f - b)")]
#[metamorphic(dmo = "Dec(a)", rel = "lt(f)")]
#[metamorphic(dmo = "Double(a)", rel = "eq(2*f)")]
#[metamorphic(dmo = "Double(a)", rel = "gt(f)")]
#[metamorphic(dmo = "Half(a)", rel = "eq(0.5*f)")]
#[metamorphic(dmo = "Half(a)", rel = "lt(f)")]
#[metamorphic(dmo = "Inc_Double(a)", rel = "eq(2*f + 2*b)")]
#[metamorphic(dmo = "Inc_Double(a)", rel = "gt(f)")]
#[metamorphic(dmo = "Double_Inc(a)", rel = "eq(2*f + b)")]
#[metamorphic(dmo = "Double_Inc(a)", rel = "gt(f)")]
#[metamorphic(dmo = "Dec_Half(a)", rel = "eq(0.5*f - 0.5*b)")]
#[metamorphic(dmo = "Dec_Half(a)", rel = "lt(f)")]
#[metamorphic(dmo = "Half_Dec(a)", rel = "eq(0.5*f - b)")]
#[metamorphic(dmo = "Half_Dec(a)", rel = "lt(f)")]
#[metamorphic(dmo = "Inc_Half(a)", rel = "eq(0.5*f + 0.5*b)")]
#[metamorphic(dmo = "Inc_Half(a)", rel = "lt(f)", when = "a > 1")]
#[metamorphic(dmo = "Half_Inc(a)", rel = "eq(0.5*f + b)")]
#[metamorphic(dmo = "Half_Inc(a)", rel = "lt(f)", when = "a > 2")]
#[metamorphic(dmo = "Dec_Double(a)", rel = "eq(2*f - 2*b)")]
#[metamorphic(dmo = "Dec_Double(a)", rel = "gt(f)", when = "a > 2")]
#[metamorphic(dmo = "Double_Dec(a)", rel = "eq(2*f - b)")]
#[metamorphic(dmo = "Double_Dec(a)", rel = "gt(f)", when = "a > 1")]
fn area(a: f64, b: f64) -> f64 {
    a * b
}

fn main() {
    println!("area(3, 4) = {}", area(3.0, 4.0));
}
