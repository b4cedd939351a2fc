use mr_runtime::metamorphic;

#[metamorphic(dmo = "Inc(n)", rel = "gt(f)")]
struct Square(f64);

impl Square {
    #[metamorphic(dmo = "Double(self.0)", rel = "eq(4*f)")]
    fn area(&self) -> f64 {
        self.0 * self.0
    }
}

#[metamorphic]
impl Square {
    fn side(&self) -> f64 {
        self.0
    }
}

trait Shape {
    #[metamorphic(dmo = "Inc(n)", rel = "gt(f)")]
    fn corners(n: u8) -> u8;
}

// The items are still there, so using them adds no error.
fn used() -> f64 {
    Square(1.0).area() + Square(1.0).side()
}

fn main() {}
