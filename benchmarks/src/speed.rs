//! Instructions for one group, counted by callgrind.

use crate::{TOOLS, cargo, print_heading, print_row};
use anyhow::{Context, Result, ensure};
use std::path::Path;

const WORKLOADS: [&str; 4] = ["area", "gcd", "sum", "chars"];
const FEW: u64 = 1000;

fn instructions(program: &Path, test: &str, groups: u64) -> Result<u64> {
    let profile = tempfile::NamedTempFile::new()?;
    let mut valgrind = cargo::seeded("valgrind", 1);
    valgrind.arg("--tool=callgrind").arg(format!("--callgrind-out-file={}", profile.path().display()));
    let output = valgrind
        .arg(program)
        .arg(test)
        .env("MR_CASES", groups.to_string())
        .output()
        .context("this part needs valgrind")?;
    ensure!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "`{test}` did not pass");
    let log = String::from_utf8(output.stderr)?;
    Ok(log
        .lines()
        .find_map(|line| line.split_once("Collected :"))
        .context("callgrind gave no count")?
        .1
        .trim()
        .parse()?)
}

pub fn measure() -> Result<()> {
    for profile in ["dev", "release"] {
        let program = cargo::own_tests("workloads", profile)?;
        print_heading(&format!("Instructions for one group, in the {profile} profile"), &WORKLOADS);
        for (name, module) in TOOLS {
            // proptest costs the same for each group, and 10,000 of them would take minutes under callgrind.
            let more = if name == "proptest" { 500 } else { 10_000 };
            let per_group = |workload: &&str| {
                let test = format!("{module}{workload}");
                Ok(((instructions(&program, &test, FEW + more)? - instructions(&program, &test, FEW)?)
                    / more)
                    .to_string())
            };
            print_row(name, &WORKLOADS.iter().map(per_group).collect::<Result<Vec<_>>>()?);
        }
    }
    Ok(())
}
