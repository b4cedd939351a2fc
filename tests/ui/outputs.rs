use mr_runtime::metamorphic;

#[metamorphic(dmo = "Inc(n)", rel = "eq(f)", when = "n.checked_sub(1)? > 0")]
#[metamorphic(dmo = "Inc(n)", rel = "f2? == (f + 1)?")]
#[metamorphic(dmo = "Inc(n)", rel = "le(unordered(f))")]
#[metamorphic(dmo = "Inc(n)", rel = "unordered(f).len() == f2.len()")]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f)", tol(abs = f/10))]
#[metamorphic(dmo = "Inc(n)", rel = "gt(f)", tol(abs = 0.1))]
#[metamorphic(dmo = "Inc(n)", rel = "{ f2 == f }", tol(rel = 0.1))]
fn misplaced(n: u8) -> Option<u8> {
    Some(n)
}

fn main() {}
