//! The server of docs/protocol.md.

use crate::program::Specimens;
use serde_json::{Value, json};
use std::io::Write;
use std::process::Stdio;

fn ask(test: &str, requests: &str) -> Vec<Value> {
    let specimens = Specimens::new();
    let mut command =
        specimens.command(&format!("--exact {test} --nocapture"), &[("MR_PROTOCOL", "1:serve")]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    server.stdin.take().unwrap().write_all(requests.as_bytes()).unwrap();
    let printed = String::from_utf8(server.wait_with_output().unwrap().stdout).unwrap();
    printed
        .lines()
        .filter_map(|line| line.strip_prefix("@mr "))
        .map(|message| serde_json::from_str(message).unwrap())
        .collect()
}

#[test]
fn a_test_describes_itself_and_judges_tapes() {
    let answers =
        ask("reports::mr_area::inc_double_a_eq", "run count=3 text=1\nf2.0 f3.0\nf30.0 f1.0\nf500.0 f1.0\n");
    assert_eq!(answers[0]["source"], json!([["a", "1..100"], ["b", "1..100"]]));
    assert_eq!((&answers[0]["line"], &answers[0]["function"]["line"]), (&json!(5), &json!(6)));
    let verdicts: Vec<_> = answers[1..4].iter().map(|group| &group["verdict"]).collect();
    assert_eq!(verdicts, ["held", "violated", "skipped"]);
    assert_eq!(answers[1]["calls"][1]["arguments"], json!(["6.0", "3.0"]));
}

#[test]
fn a_bad_request_gets_an_error_and_the_next_an_answer() {
    let answers = ask(
        "reports::mr_area::inc_double_a_eq",
        "dance\ndraw count=x\nrun count=2\nf1.0 what\nf1.0\ntest seed=1 cases=99\n",
    );
    let kinds: Vec<_> = answers.iter().map(|answer| &answer["kind"]).collect();
    assert_eq!(kinds, ["test", "error", "error", "error", "result", "done"]);
    assert_eq!(answers[4]["keep"], "example(a = 25.0, b = 1.0)");
}

#[test]
fn another_version_is_refused() {
    Specimens::new()
        .run("reports::mr_area", &[("MR_PROTOCOL", "2:describe")])
        .has(0, 1)
        .says(&["speaks version 1"]);
}
