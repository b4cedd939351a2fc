use mr_runtime::metamorphic;

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", name = wider)]
#[metamorphic(compose(wider))]
fn case_1(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", name = wider)]
#[metamorphic(compose(widr, wider))]
fn case_2(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(compose(first, second))]
fn case_3(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "gt(f)", name = wider)]
#[metamorphic(compose(wider, wider))]
fn case_4(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(rel = "f(height, width) == f", name = turn)]
#[metamorphic(compose(turn, turn))]
fn case_5(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(dmo = "Inc(width)", rel = "eq(f(width + 1, height))", name = wider)]
#[metamorphic(compose(wider, wider))]
fn case_6(width: f64, height: f64) -> f64 {
    width * height
}

#[metamorphic(compose(again, again), name = again)]
fn case_7(width: f64, height: f64) -> f64 {
    width * height
}

fn main() {}
