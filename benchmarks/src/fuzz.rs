//! The time that `cargo mr fuzz` takes to find the faults in `deep/`, beside bolero with libFuzzer.

use crate::build_cost::children_seconds;
use crate::{cargo, print_heading, print_row};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

const FAULTS: [&str; 5] = ["dense_set", "leap_day", "large_code", "narrow_cast", "red_black"];
const SEEDS: u64 = 3;
/// A fault counts if it is found within this much CPU time.
const SECONDS: u64 = 10;
/// Our `--time` is on the clock, so our runs end at a count of groups.
const GROUPS: u64 = 200_000;

/// What `cargo bolero test --engine libfuzzer --sanitizer NONE` builds with.
const BOLERO_FLAGS: &str = "--cfg fuzzing --cfg fuzzing_libfuzzer -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-pc-table -Cllvm-args=-sanitizer-coverage-trace-compares \
    -Cllvm-args=-sanitizer-coverage-stack-depth";

/// The groups up to the fault, if a run found it.
type Search<'a> = &'a dyn Fn(&str, u64) -> Result<Option<u64>>;

pub fn measure() -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("deep");
    let (command, program) = (cargo_mr()?, bolero_tests(&folder)?);
    let ours = |arguments: &[&str]| -> Result<Value> {
        _ = std::fs::remove_dir_all(folder.join("target/mr/corpus"));
        let mut fuzz = Command::new(&command);
        fuzz.args(["fuzz", "--features=mr-runtime", "--jobs=1", "--json"]).args(arguments);
        let output = fuzz.current_dir(&folder).env_remove("CARGO_TARGET_DIR").output()?;
        ensure!(output.status.code() != Some(2), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(serde_json::from_slice(&output.stdout)?)
    };
    // The first run builds, and the second shows what the command costs with no search.
    ours(&["--runs=1"])?;
    let (_, idle) = timed(|| ours(&[FAULTS[0], "--runs=1"]))?;
    let with_ours: Search = &|fault, seed| {
        let document = ours(&[fault, &format!("--seed={seed}"), &format!("--runs={GROUPS}")])?;
        let relation = &document["relations"][0];
        let groups = ["checked", "skipped"].iter().filter_map(|key| relation[key].as_u64()).sum::<u64>();
        Ok((relation["verdict"] == "violated").then_some(groups + 1))
    };
    let with_bolero: Search = &|fault, seed| bolero(&program, fault, seed);

    print_heading(
        &format!(
            "Of {SEEDS} runs, those that found the fault in {SECONDS} CPU seconds; their median groups and CPU seconds"
        ),
        &FAULTS,
    );
    for (name, search) in [("cargo mr fuzz", with_ours), ("bolero with libFuzzer", with_bolero)] {
        print_row(name, &FAULTS.iter().map(|fault| cell(search, fault)).collect::<Result<Vec<_>>>()?);
    }
    println!(
        "\nOur times include shrinking, and {idle:.2} s in which cargo checks that the tests are built."
    );
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let before = children_seconds()?;
    Ok((work()?, children_seconds()? - before))
}

fn cell(search: Search, fault: &str) -> Result<String> {
    let runs = (1..=SEEDS).map(|seed| timed(|| search(fault, seed))).collect::<Result<Vec<_>>>()?;
    let in_time = runs.into_iter().filter(|(_, time)| *time <= SECONDS as f64);
    let (mut groups, mut times): (Vec<u64>, Vec<f64>) =
        in_time.filter_map(|(groups, time)| Some((groups?, time))).unzip();
    groups.sort_unstable();
    times.sort_by(f64::total_cmp);
    let middle = groups.len() / 2;
    Ok(groups
        .get(middle)
        .map_or("0".into(), |count| format!("{}; {count}; {:.2}", groups.len(), times[middle])))
}

/// The search runs in the test program, so a debug build of the command is as good as any. `CARGO_MR` names another.
fn cargo_mr() -> Result<PathBuf> {
    if let Some(given) = std::env::var_os("CARGO_MR") {
        return Ok(given.into());
    }
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "-q", "-p", "cargo-mr"]).current_dir(&checkout).env_remove("CARGO_TARGET_DIR");
    ensure!(cargo.status()?.success(), "cargo-mr does not build");
    Ok(checkout.join("target/debug/cargo-mr"))
}

fn bolero_tests(folder: &Path) -> Result<PathBuf> {
    let host = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    let flags = format!("build.rustflags='{BOLERO_FLAGS}'");
    let engine = "env.BOLERO_FUZZER='libfuzzer'";
    let arguments = [
        "--lib",
        "--features=bolero",
        "--profile=fuzz",
        "--target",
        &host,
        "--config",
        &flags,
        "--config",
        engine,
    ];
    Ok(cargo::build_tests(folder, &arguments)?.program)
}

fn bolero(program: &Path, fault: &str, seed: u64) -> Result<Option<u64>> {
    let folder = tempfile::tempdir()?;
    let options =
        format!("-seed={seed} -use_value_profile=1 -max_len=65536 -len_control=0 -print_final_stats=1");
    let mut shell = cargo::seeded("sh", seed);
    shell.arg("-c").arg(format!(
        "ulimit -c 0; ulimit -t {SECONDS}; exec \"$0\" --exact --nocapture with_bolero::{fault}"
    ));
    let output = shell.arg(program).env("BOLERO_LIBFUZZER_ARGS", options).current_dir(&folder).output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    ensure!(log.contains("INITED") || log.contains("violated"), "libFuzzer did not start:\n{log}");
    if !log.contains("violated") {
        return Ok(None);
    }
    let count = log.lines().find_map(|line| line.strip_prefix("stat::number_of_executed_units:"));
    Ok(Some(count.context("libFuzzer gave no count")?.trim().parse()?))
}
