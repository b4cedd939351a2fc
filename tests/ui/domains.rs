use mr_runtime::metamorphic;

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", domain(width = 5..1))]
fn case_1(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", domain(width = (1..5).map(|n| n * 2)))]
fn case_2(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", domain(width = one_off([1, 2])))]
fn case_3(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", domain(width = one_of(1, 2)))]
fn case_4(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", domain(width = one_of([])))]
fn case_5(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", source(width = 0..width))]
fn case_6(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", source(width = like(height)))]
fn case_7(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", domain(hieght = 1..5))]
fn case_8(width: f64, height: f64) -> f64 {
    width * height
}

fn main() {}
