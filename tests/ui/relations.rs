use mr_runtime::metamorphic;

#[metamorphic(dmo = "Inc(width)", rel = "f == width*height")]
fn case_1(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(rel = "width > 0")]
fn case_2(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(rel = "gt(f)")]
fn case_3(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "eqq(f)")]
fn case_4(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = Inc(width), rel = eq(f, f2))]
fn case_5(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = Inc(width), rel = eq(f + heigth))]
fn case_6(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(rel = f(width + 1) > f)]
fn case_7(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(rel = f(Inc(other)) > f, vars(other = like(width)))]
fn case_8(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", when = f > 0)]
fn case_9(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", valid = f(width, 1) > 0)]
fn case_10(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = Inc(width), rel = after2(width) > f)]
fn case_11(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(rel = "f == f")]
#[metamorphic(rel = "f(width, height) <= (f)")]
fn case_12(width: f64, height: f64) -> f64 {
    width * height
}

fn main() {}
