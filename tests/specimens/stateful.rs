//! Functions that the watching test steers through `SPECIMEN`, as an edit of the code would.

use mr_runtime::metamorphic;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

static MODE: LazyLock<String> = LazyLock::new(|| std::env::var("SPECIMEN").unwrap_or_default());

fn most() -> i32 {
    if *MODE == "narrowed" { 10 } else { 1000 }
}

#[metamorphic(domain(n = 0..most()), when = "n % 2 == 0", dmo = "Inc(n)", rel = "eq(f + 1)", name = steps)]
#[metamorphic(domain(n = 0..most()), dmo = "Inc(n)", rel = "ge(0)", name = steps_stay_positive)]
fn editable(n: i32) -> i32 {
    if *MODE == "mended" { n } else { n.min(500) }
}

#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)")]
fn flaky(n: u32) -> u32 {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    n + u32::from(CALLS.fetch_add(1, Ordering::Relaxed) == 21)
}

#[metamorphic(dmo = "Reverse(words)", rel = "eq(f)")]
fn hungry(words: &[&str], xs: Vec<f64>) -> usize {
    words.len() + xs.len()
}

/// It is run after `hungry` in the same process, and fails so that the harness shows the figure.
#[test]
fn peak_memory() {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    panic!("\n{}", status.lines().find(|line| line.starts_with("VmHWM")).unwrap_or_default());
}

#[test]
fn ordinary_panic() {
    std::thread::sleep(std::time::Duration::from_millis(5));
    panic!("an ordinary test fails");
}

#[metamorphic(domain(n = 0..9))]
fn no_relation(n: u8) -> u8 {
    n
}

macro_rules! crowd {
    ($($name:ident)*) => {$(
        #[metamorphic(dmo = "Inc(n)", rel = "eq(f)", name = a)]
        #[metamorphic(dmo = "Dec(n)", rel = "eq(f)", name = b)]
        #[metamorphic(dmo = "Neg(n)", rel = "eq(f)", name = c)]
        #[metamorphic(dmo = "Half(n)", rel = "eq(f)", name = d)]
        #[metamorphic(dmo = "Double(n)", rel = "eq(f)", name = e)]
        fn $name(n: i32) -> i32 {
            n
        }
    )*};
}
crowd!(crowd_0 crowd_1 crowd_2 crowd_3 crowd_4 crowd_5 crowd_6 crowd_7 crowd_8 crowd_9);
