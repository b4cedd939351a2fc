use mr_runtime::{Domain, Draw, Source, metamorphic};

#[metamorphic(source(n = (0..9u32).filter_map(|n| n > 1)), dmo = "Inc(n)", rel = "gt(f)", __ungated)]
fn filter_map_with_no_option(n: u32) -> u32 {
    n
}

#[derive(Clone, Debug, Draw)]
struct Plain(u8);

#[metamorphic(source(xs = vec(any(), 3).sorted()), dmo = "Reverse(xs)", rel = "eq(f)", __ungated)]
fn no_order(xs: &[Plain]) -> usize {
    xs.len()
}

#[metamorphic(source(xs = vec(any(), 3).distinct()), dmo = "Reverse(xs)", rel = "eq(f)", __ungated)]
fn no_equality(xs: &[Plain]) -> usize {
    xs.len()
}

struct Digits;

impl Domain<u8> for Digits {
    fn draw(&self, source: &mut Source) -> u8 {
        source.range(0..10)
    }
}

#[metamorphic(domain(n = Digits), dmo = "Inc(n)", rel = "gt(f)", __ungated)]
fn domain_of_another_type(n: u32) -> u32 {
    n
}

#[metamorphic(domain(day = 1..31), rel = "f", __ungated)]
fn numbers_for_a_date(day: chrono::NaiveDate) -> bool {
    day.leap_year()
}

#[metamorphic(dmo = Inc(now), rel = "gt(f)", __ungated)]
fn step_of_an_instant(now: std::time::SystemTime) -> std::time::SystemTime {
    now
}

fn main() {}
