use mr_runtime::metamorphic;

#[metamorphic(dom = "Inc(width)", relation = "gt(f)")]
fn case_1(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(colour = 1)]
fn case_2(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = Inc(width), Inc(height), rel = gt(f))]
fn case_3(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", rel = "ge(f)")]
fn case_4(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", domain = 1..5, cases(3), when)]
fn case_5(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", cases = 0, name = "two words", types(T), crate = 5)]
fn case_6(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", tol(absolute = 1))]
fn case_7(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", tol(1e-6))]
fn case_8(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", tol(abs = 1, abs = 2))]
fn case_9(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(domain(width = 1..5))]
#[metamorphic(domain(width = 2..6))]
fn case_10(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(name = lonely)]
fn case_11(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", name = same)]
#[metamorphic(dmo = "Inc(height)", rel = "gt(f)", name = same)]
fn case_12(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)")]
#[metamorphic(dmo = "Inc(width)", rel = "gt(f)")]
fn case_13(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", vars(k = 1..5))]
fn case_14(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", vars(k = like(2*width)))]
fn case_15(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", vars(height: u8))]
fn case_16(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", domain(2*width = 1..5))]
fn case_17(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", example(width = 1, width = 2, f.0 = 3))]
fn case_18(width: f64, height: f64) -> f64 {
    width * height
}

fn main() {}
