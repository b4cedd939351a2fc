//! How many of 100 runs with default settings find each planted fault.

use crate::{TOOLS, cargo, print_heading, print_row};
use anyhow::Result;

const FAULTS: [(&str, &str); 5] = [
    ("float_edge", "`<` for `<=` at 20.0"),
    ("integer_edge", "the same at 300"),
    ("equal_pair", "only at a == b"),
    ("exact_zero", "only at 0.0"),
    ("small_block", "a 1% block"),
];

pub fn measure() -> Result<()> {
    let program = cargo::own_tests("detection", "dev")?;
    let runs = (1..=100).map(|seed| Ok(String::from_utf8(cargo::seeded(&program, seed).output()?.stdout)?));
    let runs: Vec<String> = runs.collect::<Result<_>>()?;
    print_heading("Runs out of 100 that found the fault", &FAULTS.map(|(_, title)| title));
    for (name, module) in TOOLS {
        let found = FAULTS.map(|(fault, _)| {
            let start = format!("test {module}{fault}");
            let has_failed =
                |run: &&String| run.lines().any(|line| line.starts_with(&start) && line.ends_with("FAILED"));
            runs.iter().filter(has_failed).count().to_string()
        });
        print_row(name, &found);
    }
    Ok(())
}
