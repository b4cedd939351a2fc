//! How the time of `cargo mr regions` grows with the samples, for a cheap function in a debug build.

#[path = "../tests/e2e/harness.rs"]
mod harness;

use std::time::Instant;

const LIBRARY: &str = r#"
#[mr_runtime::metamorphic(source(a = 0.0..100.0, b = 1.0..100.0), dmo = "Double(b)", rel = "eq(2*f)")]
pub fn area(a: f64, b: f64) -> f64 {
    if (20.0..23.5).contains(&a) { a + b } else { a * b }
}
"#;

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let fixture = harness::Fixture::new("regions_speed", LIBRARY);
    fixture.cargo(&["test", "--no-run"]).expect(0);
    println!("samples   time     times the row above");
    let mut before = None;
    for samples in ["250000", "500000", "1000000", "2000000"] {
        let started = Instant::now();
        fixture.mr(&["regions", "--samples", samples]).expect(0).says("a in 20.0..23.5, any b");
        let time = started.elapsed();
        let ratio = before.replace(time).map(|before| format!("{:.1}", time.div_duration_f64(before)));
        println!("{samples:<8}  {time:<7.2?}  {}", ratio.unwrap_or_default());
    }
}
