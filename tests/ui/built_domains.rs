use mr_runtime::metamorphic;

#[metamorphic(domain(a = 0..b, b = 0..c, c = a..9), dmo = "Inc(a)", rel = "gt(f)")]
fn cycle(a: u32, b: u32, c: u32) -> u32 {
    a + b + c
}

#[metamorphic(domain(span.1 = span.0..9), dmo = "Inc(span.1)", rel = "gt(f)")]
fn reads_itself(span: (u32, u32)) -> u32 {
    span.1
}

#[metamorphic(source(b = 0..f + a), example(a = b), dmo = "Inc(a)", rel = "gt(f)")]
fn reads_too_early(a: u32, b: u32) -> u32 {
    a + b
}

#[metamorphic(domain(n = (0..9u32).filter_map(|n| n.checked_sub(1))), dmo = "Inc(n)", rel = "gt(f)")]
fn filter_map_as_a_limit(n: u32) -> u32 {
    n
}

#[metamorphic(domain(a = any().sorted(), b = vec(0..9, 3).sort(), c = (0..9).or(1, 2)), dmo = "Inc(c)", rel = "gt(f)")]
fn misplaced_methods(a: &[u8], b: &[u8], c: usize) -> usize {
    a.len() + b.len() + c
}

fn main() {}
