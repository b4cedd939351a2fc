use mr_runtime::metamorphic;

#[metamorphic(dmo = Upper(n), rel = eq(f))]
fn no_text(n: u8) -> u8 {
    n
}

#[metamorphic(domain(xs = vec(1..9, "few")), dmo = Reverse(xs), rel = eq(f))]
fn no_lengths(xs: &[u8]) -> usize {
    xs.len()
}

#[metamorphic(domain(s = text(true, 1..9)), dmo = Reverse(s), rel = eq(f))]
fn no_alphabet(s: &str) -> usize {
    s.len()
}

#[metamorphic(domain(n = 'a'..'z'), dmo = Inc(n), rel = eq(f))]
fn range_of_another_type(n: u8) -> u8 {
    n
}
