//! The CPU time of building a user's tests, against proptest.

use crate::{cargo, print_heading, print_row};
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

const RELATIONS: usize = 200;
/// CPU time varies by a tenth from one build to the next, so the tools take turns and the median counts.
const ROUNDS: usize = 5;

/// One relation on numbers and one on a slice. `NAME` stands for the function's name.
type Relations = [&'static str; 2];

const OURS: Relations = [
    r#"
#[cfg_attr(test, mr_runtime::metamorphic(source(a = 1..100, b = 1..100), dmo = "Inc_Double(a)", rel = "eq(2*f + 2*b)"))]
pub fn NAME(a: f64, b: f64) -> f64 { a * b }
"#,
    r#"
#[cfg_attr(test, mr_runtime::metamorphic(source(xs = vec(1..100, 0..64)), dmo = "Reverse(xs)", rel = "eq(f)"))]
pub fn NAME(xs: &[f64]) -> f64 { xs.iter().sum() }
"#,
];

const THEIRS: Relations = [
    "
pub fn NAME(a: f64, b: f64) -> f64 { a * b }
#[cfg(test)]
proptest::proptest! {
    #[test]
    fn test_NAME(a in 1.0..100.0, b in 1.0..100.0) {
        let (got, wanted) = (NAME((a + 1.0) * 2.0, b), 2.0 * NAME(a, b) + 2.0 * b);
        proptest::prop_assert!((got - wanted).abs() <= 1e-9 * wanted.abs());
    }
}
",
    "
pub fn NAME(xs: &[f64]) -> f64 { xs.iter().sum() }
#[cfg(test)]
proptest::proptest! {
    #[test]
    fn test_NAME(xs in proptest::collection::vec(1.0..100.0, 0..64)) {
        let mut reversed = xs.clone();
        reversed.reverse();
        let (got, wanted) = (NAME(&reversed), NAME(&xs));
        proptest::prop_assert!((got - wanted).abs() <= 1e-9 * wanted.abs());
    }
}
",
];

/// Cargo builds a dependency from a path with the incremental cache, and one from a registry or git without.
const AS_FROM_A_REGISTRY: &str = "[profile.dev.package.\"*\"]\nincremental = false";

struct Costs {
    dependencies: usize,
    /// For a cold build, and then for many relations of each kind.
    seconds: Vec<f64>,
}

/// The user and system time of all finished child processes.
pub fn children_seconds() -> Result<f64> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat").context("this part needs Linux")?;
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    Ok(fields.skip(13).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? / TICKS_PER_SECOND)
}

fn costs(dependency: &str, [on_numbers, on_slice]: Relations) -> Result<Costs> {
    let folder = tempfile::tempdir()?;
    let manifest = format!(
        "[workspace]\n[package]\nname = \"user\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n\
         [dev-dependencies]\n{dependency}\n"
    );
    fs::write(folder.path().join("Cargo.toml"), manifest)?;
    let mut costs = Costs { dependencies: 0, seconds: Vec::new() };
    let builds = [("area", on_numbers, 1), ("area", on_numbers, RELATIONS), ("sum", on_slice, RELATIONS)];
    for (name, relation, count) in builds {
        let code: String =
            (0..count).map(|number| relation.replace("NAME", &format!("{name}_{number}"))).collect();
        fs::write(folder.path().join("lib.rs"), code)?;
        let before = children_seconds()?;
        costs.dependencies = cargo::build_tests(folder.path(), &["--lib"])?.dependencies;
        costs.seconds.push(children_seconds()? - before);
    }
    Ok(costs)
}

/// The least, the median and the most.
fn spread(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    [values[0], values[values.len() / 2], values[values.len() - 1]]
}

fn print_seconds(name: &str, rounds: &[Costs]) {
    let median = |build: usize| format!("{:.1}", spread(rounds.iter().map(|costs| costs.seconds[build]))[1]);
    print_row(name, &[rounds[0].dependencies.to_string(), median(0), median(1), median(2)]);
}

fn print_ratios(name: &str, ours: &[Costs], theirs: &[Costs]) {
    let ratio = |build: usize| {
        let ratios =
            ours.iter().zip(theirs).map(|(ours, theirs)| ours.seconds[build] / theirs.seconds[build]);
        let [least, median, most] = spread(ratios);
        format!("{median:.2} ({least:.2} to {most:.2})")
    };
    print_row(name, &[String::new(), ratio(0), ratio(1), ratio(2)]);
}

pub fn measure() -> Result<()> {
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("mr-runtime");
    let by_path = format!("mr-runtime = {{ path = {runtime:?} }}");
    let (mut ours, mut theirs, mut ours_by_path) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.push(costs(&format!("{by_path}\n{AS_FROM_A_REGISTRY}"), OURS)?);
        theirs.push(costs("proptest = \"1\"", THEIRS)?);
        ours_by_path.push(costs(&by_path, OURS)?);
    }
    print_heading(
        "CPU seconds for `cargo test --no-run`, as the median of several rounds",
        &["crates", "from nothing", &format!("{RELATIONS} on numbers"), &format!("{RELATIONS} on a slice")],
    );
    print_seconds("mr-runtime", &ours);
    print_seconds("proptest", &theirs);
    print_ratios("ratio", &ours, &theirs);
    print_ratios("ratio, with mr-runtime from a path", &ours_by_path, &theirs);
    Ok(())
}
