use mr_runtime::metamorphic;

fn main() {
    #[metamorphic(dmo = "Inc(n)", rel = "gt(f)", __ungated)]
    fn inner(n: u8) -> u8 {
        n
    }
    inner(Plain::associated(1));
}

struct Plain;

impl Plain {
    #[metamorphic(dmo = "Inc(n)", rel = "gt(f)", __ungated)]
    fn associated(n: u8) -> u8 {
        n
    }
}
