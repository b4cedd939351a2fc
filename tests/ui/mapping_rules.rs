use mr_runtime::metamorphic;

#[metamorphic(dmo = "Swap(width, height)")]
fn case_1(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)")]
fn case_2(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Neg(width)")]
fn case_3(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Double(width)")]
fn case_4(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Dec_Half(width)")]
fn case_5(width: f64, height: f64) -> f64 {
    width * height
}

fn main() {}
