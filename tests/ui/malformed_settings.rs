use mr_runtime::metamorphic;

#[metamorphic(valid, source, example, tol, seed, timeout_ms, block_on, output)]
fn without_values(n: u8) -> u8 {
    n
}

#[metamorphic(dmo, rel, compose)]
fn relation_without_values(n: u8) -> u8 {
    n
}

#[metamorphic(domain(n))]
fn without_a_domain(n: u8) -> u8 {
    n
}

#[metamorphic(source(= 1..9))]
fn without_a_name(n: u8) -> u8 {
    n
}

#[metamorphic(dmo = "Double(n + 1)", rel = "gt(f)")]
fn operand_is_no_target(n: u8) -> u8 {
    n
}

fn main() {}
