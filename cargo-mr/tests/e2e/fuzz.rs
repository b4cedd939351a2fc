//! `cargo mr fuzz`. Runs are seeded and counted, in one process, so each goes the same way on any machine.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};

use crate::harness::{Fixture, Run, manifest};

const GATE: &str = "pub fn is_code(n: u64) -> bool { n.wrapping_add(99) == 0x1234_5678_9abc }\n\
                    pub fn is_mark(it: char) -> bool { it == '𝄞' }\n\
                    pub fn is_word(text: &str) -> bool { text == \"xylophone\" }\n";

/// A build with coverage compiles every dependency again, so the tests take turns with one crate.
fn fixture() -> MutexGuard<'static, Fixture> {
    static FIXTURE: LazyLock<Mutex<Fixture>> = LazyLock::new(|| {
        let fixture = Fixture::new("fuzzed", include_str!("../data/fuzzed.rs"));
        fixture
            .write("Cargo.toml", format!("[workspace]\n{}gate = {{ path = \"gate\" }}\n", manifest("fuzzed")))
            .write("gate/Cargo.toml", "[package]\nname = \"gate\"\nedition = \"2024\"\n")
            .write("gate/src/lib.rs", GATE);
        Mutex::new(fixture)
    });
    let fixture = FIXTURE.lock().unwrap_or_else(PoisonError::into_inner);
    let _ = fs::remove_dir_all(corpus());
    fixture
}

fn corpus() -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("target/mr/corpus/fuzzed")
}

/// The profile `dev` spares the time that optimising would take.
fn fuzz(fixture: &Fixture, arguments: &str) -> Run {
    let mut command = fixture.mr_command();
    command.args(["fuzz", "--profile=dev", "--jobs=1"]).args(arguments.split(' '));
    Run::of(command.env("LITTER", fixture.root.join("litter")))
}

fn relation<'a>(document: &'a Value, function: &str) -> &'a Value {
    document["relations"].as_array().unwrap().iter().find(|it| it["function"] == function).unwrap()
}

#[test]
fn deep_faults_are_found_and_shrunk() {
    let document = fuzz(&fixture(), "faulty --runs=100000 --keep-going --json").expect(1).json();
    let inputs = |function| {
        assert_eq!(relation(&document, function)["verdict"], "violated", "{function}");
        &relation(&document, function)["failure"]["inputs"]
    };
    assert_eq!(inputs("narrow")["n"].as_str().unwrap().parse::<u32>().unwrap() % 65_536, 65_535);
    assert!(inputs("coded").to_string().contains(&(0x1234_5678_9abc_u64 - 99).to_string()));
    assert_eq!(*inputs("worded"), json!({ "text": "\"xylophone\"" }));
    assert_eq!(*inputs("marked"), json!({ "text": "\"𝄞\"" }));
    assert_eq!(inputs("counted")["items"].as_str().unwrap().matches('0').count() % 256, 255);
    assert_eq!(inputs("size")["tree"].as_str().unwrap().matches("Node").count(), 12);
}

#[test]
fn a_violation_replays_under_cargo_test_and_comes_first_in_the_next_run() {
    let fixture = fixture();
    let run = fuzz(&fixture, "worded --runs=100000").expect(1);
    let run = run
        .says("metamorphic relation violated")
        .says("keep        example(text = String::from(\"xylophone\"");
    let (token, command) = run.stdout.split_once("MR_REPLAY=").unwrap().1.split_once(" cargo ").unwrap();
    let arguments = command.lines().next().unwrap().split(' ');
    Run::of(fixture.command(env!("CARGO")).args(arguments).env("MR_REPLAY", token))
        .expect(101)
        .says("xylophone");

    // A damaged line costs only itself.
    let file = fs::read_dir(corpus()).unwrap().next().unwrap().unwrap().path();
    fs::write(&file, [b"3 i1 \xff\n".to_vec(), fs::read(&file).unwrap()].concat()).unwrap();
    fuzz(&fixture, "worded --runs=1").expect(1).says("xylophone");
    let text = fs::read_to_string(&file).unwrap();
    assert_eq!(
        HashSet::<&str>::from_iter(text.lines()).len(),
        text.lines().count(),
        "a tape is stored twice"
    );
}

#[test]
fn trouble_outside_the_window_is_listed_and_fails_nothing() {
    let document = fuzz(&fixture(), "sound --runs=15000 --memory-limit=256 --json").expect(0).json();
    assert_eq!(relation(&document, "bounded")["missing_domains"], json!([]));
    assert!(relation(&document, "bounded")["checked"].as_u64().unwrap() > 5000);
    for (function, what) in [
        ("sum", "the function overflowed: attempt to add with overflow"),
        ("fee", "a float ran out of digits"),
        ("buffer", "ran out of memory"),
        ("widened", "`rel` panicked"),
    ] {
        let listed = &relation(&document, function)["missing_domains"][0];
        assert!(listed["what"].as_str().is_some_and(|it| it.contains(what)), "{function}: {listed}");
        assert_ne!(listed["inputs"], json!({}));
    }
}

#[test]
fn trouble_inside_the_window_fails_and_names_its_input() {
    fuzz(&fixture(), "broken --runs=5000 --timeout=2 --keep-going")
        .expect(1)
        .says("a metamorphic test crashed: Inc(n)")
        .says("the test aborted")
        .says("keep        example(n = 7")
        .says("a metamorphic test hung")
        .says("inputs      n = 13")
        .says("attempt to add with overflow")
        .says("checked too little")
        .says("5,000: `when` was false")
        .says("4 failed");
}

#[test]
#[cfg(unix)]
fn an_interrupt_prints_what_was_found() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::process::Stdio;

    let fixture = fixture();
    let mut command = fixture.mr_command();
    command.args(["fuzz", "sum", "--profile=dev", "--jobs=1", "--time=600", "--json"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // The first save of the corpus shows that the search is under way.
    while !corpus().exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    let document: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &document["interrupted"]), (Some(130), &json!(true)));
    assert!(relation(&document, "sum")["checked"].as_u64().unwrap() > 0);
}

#[test]
fn fuzzed_code_is_confined() {
    let fixture = fixture();
    fuzz(&fixture, "litters --runs=50").expect(0).says("no fault found");
    assert!(!fixture.root.join("litter").exists());
}
