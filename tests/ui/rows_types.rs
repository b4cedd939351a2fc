use mr_runtime::metamorphic;

#[metamorphic(dmo = Inc(n[..]), rel = eq(f), __ungated)]
fn operator_on_no_sequence(n: u8) -> u8 {
    n
}

#[metamorphic(dmo = Double(prices[..].0), rel = eq(f), __ungated)]
fn field_in_a_map(prices: std::collections::BTreeMap<u8, (u8, u8)>) -> usize {
    prices.len()
}

#[metamorphic(domain(n[..] = 1..9), dmo = Inc(n), rel = eq(f), __ungated)]
fn domain_of_no_sequence(n: u8) -> u8 {
    n
}

#[metamorphic(dmo = Shuffle((xs, n)), rel = eq(f), __ungated)]
fn joint_with_no_sequence(xs: &[u8], n: u8) -> bool {
    xs.contains(&n)
}

#[metamorphic(dmo = Inc(points[..].2), rel = eq(f), __ungated)]
fn unknown_field(points: &[(u8, u8)]) -> usize {
    points.len()
}

fn main() {}
