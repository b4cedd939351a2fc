//! The CPU time of building a user's tests, against proptest.

use crate::{cargo, print_heading, print_row};
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

const RELATIONS: usize = 200;

const OURS: &str = r#"
#[cfg_attr(test, mr_runtime::metamorphic(source(a = 1..100, b = 1..100), dmo = "Inc_Double(a)", rel = "eq(2*f + 2*b)"))]
pub fn AREA(a: f64, b: f64) -> f64 { a * b }
"#;

const THEIRS: &str = "
pub fn AREA(a: f64, b: f64) -> f64 { a * b }
#[cfg(test)]
proptest::proptest! {
    #[test]
    fn test_AREA(a in 1.0..100.0, b in 1.0..100.0) {
        let (got, wanted) = (AREA((a + 1.0) * 2.0, b), 2.0 * AREA(a, b) + 2.0 * b);
        proptest::prop_assert!((got - wanted).abs() <= 1e-9 * wanted.abs());
    }
}
";

/// The user and system time of all finished child processes.
fn children_seconds() -> Result<f64> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat").context("this part needs Linux")?;
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    Ok(fields.skip(13).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? / TICKS_PER_SECOND)
}

/// The number of dependencies, and the seconds for a cold build and then for many relations.
fn costs(dependency: &str, relation: &str) -> Result<(usize, [f64; 2])> {
    let folder = tempfile::tempdir()?;
    // A dependency from a registry or git is not built incrementally, and one from a path should not be either.
    let manifest = format!(
        "[workspace]\n[package]\nname = \"user\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n\
         [profile.dev.package.\"*\"]\nincremental = false\n[dev-dependencies]\n{dependency}\n"
    );
    fs::write(folder.path().join("Cargo.toml"), manifest)?;
    let (mut dependencies, mut seconds) = (0, [0.0; 2]);
    for (count, spent) in [1, RELATIONS].into_iter().zip(&mut seconds) {
        let code: String =
            (0..count).map(|number| relation.replace("AREA", &format!("area_{number}"))).collect();
        fs::write(folder.path().join("lib.rs"), code)?;
        let before = children_seconds()?;
        dependencies = cargo::build_tests(folder.path(), &["--lib"])?.dependencies;
        *spent = children_seconds()? - before;
    }
    Ok((dependencies, seconds))
}

pub fn measure() -> Result<()> {
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("mr-runtime");
    let (ours, theirs) =
        (costs(&format!("mr-runtime = {{ path = {runtime:?} }}"), OURS)?, costs("proptest = \"1\"", THEIRS)?);
    print_heading(
        "The cost of `cargo test --no-run`",
        &["crates", "CPU seconds, cold", &format!("then for {RELATIONS} relations")],
    );
    for (name, (crates, [cold, many])) in [("mr-runtime", ours), ("proptest", theirs)] {
        print_row(name, &[crates.to_string(), format!("{cold:.1}"), format!("{many:.1}")]);
    }
    print_row(
        "ratio",
        &[
            String::new(),
            format!("{:.2}", ours.1[0] / theirs.1[0]),
            format!("{:.2}", ours.1[1] / theirs.1[1]),
        ],
    );
    Ok(())
}
