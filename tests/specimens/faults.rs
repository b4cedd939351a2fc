//! Planted faults, each of which the default settings must find.

use mr_runtime::{Draw, metamorphic};

const ALLOWANCE: u64 = 7 * 86_400;
const BANDS: [(f64, f64); 2] = [(18_250.0, 0.1), (61_300.0, 0.3)];

#[metamorphic(domain(kg = 0..80), when = "kg <= 31.5", dmo = "Half(kg)", rel = "eq(f)")]
fn at_a_float_threshold(kg: f64) -> f64 {
    if kg < 31.5 { 4.0 } else { 9.0 }
}

#[metamorphic(valid = "seconds <= 604_800", dmo = "Dec(seconds)", rel = "eq(f)")]
fn at_a_named_constant_outside_the_window(seconds: u64) -> u8 {
    u8::from(seconds >= ALLOWANCE)
}

#[metamorphic(dmo = "Inc(income)", rel = "ge(f)")]
fn at_a_row_of_a_table(income: f64) -> f64 {
    let band = BANDS.iter().rev().find(|(from, _)| income >= *from);
    band.map_or(0.0, |(from, rate)| (income - from) * rate)
}

#[metamorphic(source(n = 0..90_000), dmo = "Double_Inc(n)", rel = "eq(2*f + 1)")]
fn where_only_a_follow_up_lands(n: u32) -> u32 {
    if n == 131_313 { 0 } else { n }
}

#[metamorphic(source(x = 0..50), vars(step: f64 = 100..200), dmo = "Add(x, step)", rel = "eq(f + step)")]
fn where_only_a_random_step_lands(x: f64) -> f64 {
    if x == 163.25 { 0.0 } else { x }
}

#[metamorphic(dmo = "Inc(c)", rel = "eq(f + 1)")]
fn at_three_constants_together(a: i32, b: i32, c: i32) -> i32 {
    if a == 417 && b == -83 && c == 29 { 0 } else { c }
}

#[metamorphic(dmo = "Neg(code)", rel = "eq(-f)")]
fn in_a_match_pattern(code: i64) -> i64 {
    match code {
        40_400..40_403 => 0,
        _ => code,
    }
}

#[metamorphic(dmo = "Double(code)", rel = "eq(2*f)")]
fn in_a_negative_pattern(code: i64) -> i64 {
    #![deny(unreachable_patterns)]
    match code {
        -70_701 => 0,
        _ => code,
    }
}

fn is_next(a: u64, b: u64) -> bool {
    a + 1 == b
}

#[metamorphic(source(a = 5000..1 << 40, b = 5000..1 << 40), dmo = "Swap(a, b)", rel = "eq(f)")]
fn at_adjacent_arguments(a: u64, b: u64) -> u64 {
    if is_next(a, b) { a } else { a + b }
}

#[metamorphic(source(n = 100_000..1 << 50), dmo = "Double(n)", rel = "eq(f + 1)")]
fn just_below_a_power_of_two(n: u64) -> u32 {
    (n + 1).ilog2()
}

fn is_hidden(a: f64, b: f64) -> bool {
    (212.0..412.0).contains(&a) && (-731.0..-531.0).contains(&b)
}

#[metamorphic(dmo = "Neg(a)", rel = "eq(-f)")]
fn in_a_block_of_one_percent(a: f64, b: f64) -> f64 {
    if is_hidden(a, b) { 0.0 } else { a * b }
}

#[metamorphic(dmo = "Upper(country)", rel = "eq(f)")]
fn at_a_string_constant(country: &str, kg: u8) -> u8 {
    if country == "New Zealand" { kg } else { 0 }
}

#[metamorphic(dmo = "Append(path, '/')", rel = "eq(f)")]
fn at_two_texts_in_one_string(path: &str) -> bool {
    path.starts_with("/api/") && path.ends_with(".json")
}

#[metamorphic(dmo = "Upper(text)", rel = "eq(f)")]
fn beyond_ascii(text: &str) -> usize {
    text.chars().count()
}

#[metamorphic(dmo = "Append(a, 'x')", rel = "eq(f)", when = "a.len() > 8")]
fn at_equal_strings(a: &str, b: &str) -> bool {
    a == b
}

#[metamorphic(source(xs = vec(any(), 0..9)), dmo = "Reverse(xs)", rel = "eq(xs.len() - 1 - f)")]
fn at_a_repeated_largest_element(xs: &[i64]) -> Option<usize> {
    (0..xs.len()).max_by_key(|&at| xs[at])
}

#[derive(Clone, Debug, Draw)]
struct Parcel {
    grams: u32,
    express: bool,
}

#[metamorphic]
impl Parcel {
    const HEAVY: u32 = 22_680;

    #[metamorphic(dmo = "Inc(self.grams)", rel = "ge(f)")]
    fn at_a_field(&self) -> u32 {
        if self.express && self.grams == Self::HEAVY { 0 } else { self.grams }
    }
}

#[metamorphic(dmo = "Scale(x, 3)", rel = "eq(3*f)", domain(x = 1e-12..1e-9))]
fn in_tiny_outputs(x: f64) -> f64 {
    x + 1e-15
}

#[metamorphic(dmo = "Neg(x)", rel = "eq(f)", valid = "x != 0")]
fn at_a_jump(x: f64) -> f64 {
    f64::from(!(-2.5..2.5).contains(&x))
}

#[metamorphic(dmo = "Inc(x)", rel = "eq(f + 1)")]
fn at_one_point_in_f32(x: f32) -> f32 {
    if x == 0.0 { 0.01 } else { x }
}

#[metamorphic(source(xs = vec(0..1, 4..12)), dmo = "Add(xs, 1e9)", rel = "eq(f)")]
fn in_an_unstable_formula(xs: &[f64]) -> f64 {
    let count = xs.len() as f64;
    xs.iter().map(|x| x * x).sum::<f64>() / count - (xs.iter().sum::<f64>() / count).powi(2)
}
