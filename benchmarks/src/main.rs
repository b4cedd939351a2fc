//! Measures mr-runtime beside a hand loop, quickcheck, proptest and Hegel, and on a corpus of published crates.
//! docs/performance.md has the method.

mod build_cost;
mod cargo;
mod corpus;
mod detection;
mod fuzz;
mod peers;
mod score_cost;
mod speed;

use anyhow::{Result, bail};

/// Each tool's name, and the module of its tests. Ours are in `mr_<function>`.
const TOOLS: [(&str, &str); 4] = [
    ("mr-runtime", "mr_"),
    ("a hand loop on rand", "by_hand::"),
    ("quickcheck", "with_quickcheck::"),
    ("proptest", "with_proptest::"),
];

fn print_heading(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| | {} |\n|---|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn print_row(name: &str, cells: &[String]) {
    println!("| {name} | {} |", cells.join(" | "));
}

fn main() -> Result<()> {
    let mut parts: Vec<String> = std::env::args().skip(1).collect();
    if parts.is_empty() {
        parts = ["speed", "detection", "peers", "build", "score", "fuzz", "corpus"].map(String::from).into();
    }
    let mut parts = parts.into_iter();
    while let Some(part) = parts.next() {
        match part.as_str() {
            "speed" => speed::measure()?,
            "detection" => detection::measure()?,
            "peers" => peers::measure()?,
            "build" => build_cost::measure()?,
            "score" => score_cost::measure()?,
            "fuzz" => fuzz::measure()?,
            "corpus" => corpus::measure(&corpus::Options::parse(&mut parts)?)?,
            _ => {
                bail!(
                    "unknown part `{part}`; the parts are speed, detection, peers, build, score, fuzz and, last, corpus"
                )
            }
        }
    }
    Ok(())
}
