use mr_runtime::metamorphic;

struct Conn;

#[metamorphic(__ungated, dmo = "Inc(n)", rel = "gt(f)")]
#[metamorphic(rel = "f(conn, n + 1) == f + 1", valid = "n < 9")]
fn price(conn: &Conn, n: u32) -> u32 {
    let _ = conn;
    n
}

struct Shop;

#[metamorphic]
impl Shop {
    #[metamorphic(__ungated, dmo = "self.sell(n)", rel = "eq(f)")]
    fn sell(&mut self, n: u32) {
        let _ = n;
    }
}

#[metamorphic(__ungated, source(conn = Conn), dmo = "Inc(n)", rel = "gt(f)")]
fn with_a_source(conn: &Conn, n: u32) -> u32 {
    let _ = conn;
    n
}

fn main() {}
