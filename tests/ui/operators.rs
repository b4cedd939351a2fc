use mr_runtime::metamorphic;

#[metamorphic(dmo = Inc_Duoble(width), rel = gt(f))]
fn case_1(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Revers(width)", rel = "gt(f)")]
fn case_2(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "widen(width)", rel = "gt(f)")]
fn case_3(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Swap(width)", rel = "eq(f)")]
fn case_4(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "PeriT(width)", rel = "eq(f)")]
fn case_5(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc", rel = "eq(f)")]
fn case_6(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = Inc(width, 2), rel = gt(f))]
fn case_7(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = Inc(widht), rel = gt(f))]
fn case_8(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(depth)", rel = "gt(f)")]
fn case_9(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = (Inc(width), Double(width)), rel = gt(f))]
fn case_10(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "width + 1", rel = "gt(f)")]
fn case_11(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "(width, height) = (1, 2)", rel = "gt(f)")]
fn case_12(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(vars(k: u8), dmo = "Inc(k)", rel = "gt(f)")]
fn case_13(width: f64, height: f64) -> f64 {
    width * height
}

fn main() {}
