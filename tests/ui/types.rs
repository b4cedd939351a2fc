use mr_runtime::metamorphic;

#[derive(Clone, Debug)]
struct Handle(u8);

#[metamorphic(dmo = "Inc(n)", rel = "gt(f)", __ungated)]
fn undrawable(handle: Handle, n: u8) -> u8 {
    handle.0 + n
}

#[metamorphic(dmo = Inc(n), rel = eq(f + "one"), __ungated)]
fn no_operator(n: u8) -> u8 {
    n
}

#[metamorphic(dmo = Inc(n), rel = ge(f), __ungated)]
fn no_comparison(n: u8) -> Handle {
    Handle(n)
}

#[metamorphic(dmo = Inc(n), rel = f2.lenght() > 0, __ungated)]
fn no_method(n: u8) -> String {
    n.to_string()
}

#[metamorphic(dmo = (n = "two"), rel = eq(f), __ungated)]
fn no_conversion(n: u8) -> u8 {
    n
}

#[metamorphic(dmo = Reverse(n), rel = eq(f), __ungated)]
fn no_sequence(n: u8) -> u8 {
    n
}

#[metamorphic(when = year / 100 == 19, dmo = Inc(year), rel = gt(f), __ungated)]
fn integer_division(year: u32) -> u32 {
    year
}

#[metamorphic(domain(xs = 1..9), dmo = Reverse(xs), rel = eq(f), __ungated)]
fn range_of_lists(xs: &[u8]) -> usize {
    xs.len()
}

fn main() {}
