use mr_runtime::metamorphic;

#[metamorphic(dmo = "Inc(f)", rel = "gt(f)")]
fn case_1(f: f64) -> f64 {
    f
}

#[metamorphic(dmo = "Inc(n)", rel = "gt(f)")]
fn case_2(n: u8) {
    println!("{n}");
}

#[metamorphic(dmo = "Inc(n)", rel = "gt(f)")]
unsafe fn case_3(n: u8) -> u8 {
    n
}

#[metamorphic(dmo = "Inc(n)", rel = "gt(f)")]
fn case_4<T>(n: T) -> T {
    n
}

#[metamorphic(dmo = "Inc(n)", rel = "gt(f)")]
fn case_5(n: impl Into<f64>) -> f64 {
    n.into()
}

#[metamorphic(dmo = "Inc(n)", rel = "gt(f)", types(U = u8))]
fn case_6(n: u8) -> u8 {
    n
}

fn main() {}
