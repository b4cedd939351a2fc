//! The bugs that are found and the failures that are shrunk in one CPU second, beside proptest and Hegel.

use crate::build_cost::children_seconds;
use crate::{cargo, print_heading, print_row};
use anyhow::{Result, ensure};
use std::path::Path;

const SECONDS: u64 = 1;
const SEEDS: u64 = 3;

/// Each tool's name, and what stands before and after a problem's name in that of its test.
type Tool = (&'static str, &'static str, &'static str);
const TOOLS: [Tool; 3] = [
    ("mr-runtime", "ours::mr_", "::run"),
    ("proptest", "with_proptest::", ""),
    ("Hegel", "with_hegel::", ""),
];

/// Each property of the Etna benchmark, and the bugs that break it.
const BUGS: [(&str, &str); 4] = [
    ("bst_edits", "insert_1 insert_2 insert_3 delete_4 delete_5"),
    ("bst_union", "union_6 union_7 union_8"),
    (
        "rbt_edits",
        "insert_1 insert_2 insert_3 delete_4 delete_5 miscolor_insert miscolor_delete miscolor_bal_left \
         miscolor_bal_right miscolor_join_1 miscolor_join_2 no_balance_insert_1 no_balance_insert_2 swap_cd swap_bc",
    ),
    (
        "stlc_step",
        "shift_var_none shift_var_all shift_var_leq shift_abs_no_incr subst_var_all subst_var_none \
         subst_abs_no_incr subst_abs_no_shift subst_top_no_shift subst_top_no_shift_back",
    ),
];

/// Each problem of the Shrinking Challenge, and its smallest failing inputs.
const MINIMA: [(&str, &[&str]); 10] = [
    ("reverse", &["[0, 1]", "[1, 0]", "[0, -1]", "[-1, 0]"]),
    ("bound5", &["[-32768, -1]"]),
    ("calculator", &["Div(Int(0), Add(Int(0), Int(0)))", "Div(Int(0), Div(Int(0), Int(1)))"]),
    ("length_list", &["[900]"]),
    ("difference_zero", &["(10, 10)"]),
    ("difference_one", &["(10, 9)"]),
    ("deletion", &["([0, 0], 0)"]),
    (
        "distinct",
        &["[0, 1, -1]", "[0, -1, 1]", "[0, 1, 2]", "[1, 0, -1]", "[-1, 0, 1]", "[1, -1, 0]", "[-1, 1, 0]"],
    ),
    ("coupling", &["[1, 0]"]),
    ("nested_lists", &["[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]"]),
];

pub fn measure() -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("peers");
    let program = cargo::build_tests(&folder, &["--test", "peers"])?.program;
    find_bugs(&program)?;
    shrink(&program)
}

fn find_bugs(program: &Path) -> Result<()> {
    for (property, _) in BUGS {
        ensure!(
            last_failure(program, TOOLS[0], property, 1, Some("none"))?.is_none(),
            "`{property}` is false"
        );
    }
    let columns = ["on every seed", "on some seed", "runs that found theirs", "CPU s", "missed on some seed"];
    print_heading(&format!("Of 33 bugs, those found in {SECONDS} CPU s, on {SEEDS} seeds"), &columns);
    for tool in TOOLS {
        let (before, mut finds, mut missed) = (children_seconds()?, Vec::new(), Vec::new());
        for (property, bugs) in BUGS {
            for bug in
                bugs.split(' ').map(|bug| format!("{} {bug}", property.split('_').next().unwrap_or_default()))
            {
                let runs = (1..=SEEDS).map(|seed| last_failure(program, tool, property, seed, Some(&bug)));
                let found = runs.collect::<Result<Vec<_>>>()?.iter().flatten().count() as u64;
                finds.push(found);
                missed.extend((found < SEEDS).then_some(bug));
            }
        }
        let at_least = |seeds| finds.iter().filter(|&&found| found >= seeds).count().to_string();
        let (runs, seconds) = (finds.iter().sum::<u64>(), children_seconds()? - before);
        print_row(
            tool.0,
            &[at_least(SEEDS), at_least(1), runs.to_string(), format!("{seconds:.1}"), missed.join(", ")],
        );
    }
    Ok(())
}

fn shrink(program: &Path) -> Result<()> {
    let title = format!(
        "Of {SEEDS} runs, those that reached a smallest input in {SECONDS} CPU s, and those that failed at all"
    );
    print_heading(&title, &TOOLS.map(|tool| tool.0));
    for (problem, minima) in MINIMA {
        let cell = |&tool: &Tool| {
            let runs = (1..=SEEDS).map(|seed| last_failure(program, tool, problem, seed, None));
            let inputs: Vec<String> = runs.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
            Ok(format!(
                "{} of {}",
                inputs.iter().filter(|input| minima.contains(&input.as_str())).count(),
                inputs.len()
            ))
        };
        print_row(problem, &TOOLS.iter().map(cell).collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

/// The last input on which the property failed, before the test ended or its time was up.
fn last_failure(
    program: &Path,
    (_, before, after): Tool,
    problem: &str,
    seed: u64,
    bug: Option<&str>,
) -> Result<Option<String>> {
    let (mut shell, folder) = (cargo::seeded("sh", seed), tempfile::tempdir()?);
    shell
        .arg("-c")
        .arg(format!("ulimit -c 0; ulimit -t {SECONDS}; exec \"$0\" --exact {before}{problem}{after}"));
    let output = shell
        .arg(program)
        .env_remove("BUG")
        .envs(bug.map(|bug| ("BUG", bug)))
        .current_dir(&folder)
        .output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    ensure!(text.contains("running 1 test"), "`{before}{problem}{after}` did not run:\n{text}");
    Ok(text.lines().rev().find_map(|line| line.strip_prefix("fails on ")).map(String::from))
}
