use mr_runtime::metamorphic;

#[derive(Debug)]
struct Page {
    rows: Vec<u8>,
}

#[metamorphic(__ungated, dmo = "Inc(n)", rel = "f2?.rows == f.rows", name = no_option)]
#[metamorphic(dmo = "Inc(n)", rel = "eq(unordered(f))", name = no_items)]
fn page(n: u8) -> Page {
    Page { rows: vec![n] }
}

#[metamorphic(__ungated, dmo = "Inc(n)", rel = "eq(unordered(f))")]
fn text(n: u8) -> Option<String> {
    Some(n.to_string())
}

fn main() {}
