use mr_runtime::metamorphic;

#[metamorphic(dmo = "Inc(width", rel = "gt(f)")]
fn case_1(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f +)")]
fn case_2(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "", rel = "gt(f)")]
fn case_3(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = (), rel = gt(f))]
fn case_4(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = Inc(width), rel = (f2 = f))]
fn case_5(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt((((((((((((((((((((((((((((((((((f))))))))))))))))))))))))))))))))))")]
fn case_6(width: f64, height: f64) -> f64 {
    width * height
}

fn main() {}
