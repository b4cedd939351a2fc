//! The checking command, run as a student or an instructor would.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Gives the exit status and everything that was printed.
fn course(arguments: &[&str]) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_mr-course")).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Checks the solution of lesson 3 after one edit.
fn edited(folder: &str, edit: impl Fn(String) -> String) -> (i32, String) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("operators.rs"), edit(fs::read_to_string("solutions/operators.rs").unwrap()))
        .unwrap();
    course(&["--from", folder.to_str().unwrap(), "3"])
}

#[test]
fn every_solution_passes() {
    let (status, output) = course(&["--from", "solutions"]);
    assert_eq!((status, output.matches(" solved: ").count()), (0, 8), "{output}");
}

#[test]
fn no_untouched_exercise_passes() {
    let (status, output) = course(&[]);
    let unsolved = output.matches("there is no relation").count() + output.matches("miss the fault").count();
    assert_eq!((status, unsolved), (1, 8), "{output}");
}

#[test]
fn a_false_relation_is_no_catch() {
    let (status, output) = edited("false", |text| text.replace("eq(4*f)", "eq(2*f)"));
    assert_eq!(status, 1);
    assert!(output.contains("`twice_the_size` fails on the correct program"), "{output}");
    assert!(output.contains("follow-up"), "{output}");
}

#[test]
fn a_known_output_is_no_catch() {
    let known = "#[metamorphic(example(length = 1, width = 2, height = 3, f = 22))]\n// The program.";
    let (status, output) = edited("known", |_| {
        fs::read_to_string("exercises/operators.rs").unwrap().replace("// The program.", known)
    });
    assert_eq!(status, 1);
    assert!(output.contains("miss the fault"), "{output}");
}

#[test]
fn a_compile_error_points_into_the_students_file() {
    let (status, output) = edited("typo", |text| text.replace("Inc(length)", "Inc(lenght)"));
    assert_eq!(status, 1);
    assert!(output.contains("does not compile") && output.contains("typo/operators.rs:"), "{output}");
}

#[test]
fn a_changed_program_is_refused() {
    let (status, output) = edited("changed", |text| text.replace("2 * (base", "3 * (base"));
    assert_eq!(status, 1);
    assert!(output.contains("the program was changed"), "{output}");
}

#[test]
fn a_file_saved_on_windows_is_solved_and_the_fault_is_told() {
    let (status, output) = edited("windows", |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(status, 0, "{output}");
    assert!(output.contains("Every example has a square base"), "{output}");
}

#[test]
fn a_missing_folder_or_lesson_is_a_usage_error() {
    let (status, output) = course(&["--from", "nowhere", "1"]);
    assert_eq!(status, 2);
    assert!(output.contains("cannot read nowhere"), "{output}");
    assert_eq!(course(&["9"]).0, 2);
}
