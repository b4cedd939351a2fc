//! The server of docs/protocol.md.

use crate::program::Specimens;
use mr_runtime::value::{Path, Value};
use mr_runtime::wire::{
    Calls, Choice, Decode, Encode, MARKER, Message, Query, Request, Scope, Style, Tape, TestRun, VERSION,
    Verdict,
};
use std::io::Write;
use std::process::Stdio;

const AREA: &str = "reports::mr_area::inc_double_a_eq";

fn ask(test: &str, queries: &str) -> Vec<Message> {
    let (specimens, mode) = (Specimens::new(), format!("{VERSION}:serve"));
    let mut command = specimens
        .command(&format!("--exact {test} --nocapture --include-ignored"), &[("MR_PROTOCOL", &mode)]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    server.stdin.take().unwrap().write_all(queries.as_bytes()).unwrap();
    let printed = String::from_utf8(server.wait_with_output().unwrap().stdout).unwrap();
    printed
        .lines()
        .filter_map(|line| line.strip_prefix(MARKER))
        .map(|line| Message::from_line(line).unwrap())
        .collect()
}

#[test]
fn a_test_describes_itself_and_judges_tapes() {
    let tapes = [[2.0, 3.0], [30.0, 1.0], [500.0, 1.0]].map(|sides| Tape(sides.map(Choice::Float).into()));
    let query = Query::Run { tapes: tapes.into(), request: Request { text: true, ..Request::default() } };
    let answers = ask(AREA, &query.to_line());
    let [Message::Test(test), Message::Group(a), Message::Group(b), Message::Group(c), Message::Done] =
        &answers[..]
    else {
        panic!("{answers:?}")
    };
    assert_eq!(test.source, ["a", "b"].map(|name| (name.to_owned(), "1..100".to_owned())));
    assert_eq!((test.line, test.function.line), (5, 6));
    assert_eq!([a.verdict, b.verdict, c.verdict], [Verdict::Held, Verdict::Violated, Verdict::Skipped]);
    assert_eq!(a.calls[1].arguments, ["6.0", "3.0"]);
}

#[test]
fn a_bad_query_gets_an_error_and_the_next_an_answer() {
    let answers =
        ask(AREA, &format!("Dance \nRun 2 1 f1.0 \n{}", Query::Test(TestRun::new(1, 99)).to_line()));
    let [_, Message::Error(_), Message::Error(_), Message::Result(result), Message::Done] = &answers[..]
    else {
        panic!("{answers:?}")
    };
    assert_eq!(result.keep, "example(a = 25.0, b = 1.0)");
}

#[test]
fn shapes_turn_each_tape_into_values_and_back() {
    let request = Request { calls: Calls::None, text: true, paths: true, ..Request::default() };
    let queries = [Query::Shapes(Style::Mixed, Scope::Source), Query::Draw { seed: 1, count: 300, request }];
    let answers = ask("shapes::mr_everything::discover", &queries.map(|query| query.to_line()).concat());
    let [_, Message::Shapes(inputs), Message::Done, groups @ .., Message::Done] = &answers[..] else {
        panic!("{answers:?}")
    };
    assert_eq!(groups.len(), 300);
    for group in groups {
        let Message::Group(group) = group else { panic!("{group:?}") };
        let (mut choices, mut paths, mut written) = (&group.tape.0[..], &group.paths[..], Vec::new());
        for (input, (name, text)) in inputs.iter().zip(&group.inputs) {
            let value = input.shape.read(&Path::root(name.clone()), &mut choices, &mut paths).unwrap();
            input.shape.write(&value, &mut written).unwrap();
            if name == "plain" {
                assert_eq!(value, Value::parse(text));
            }
        }
        assert!(group.inputs.is_empty() || Tape(written) == group.tape, "{group:?}");
    }
}

#[test]
fn another_version_is_refused() {
    Specimens::new()
        .run("reports::mr_area", &[("MR_PROTOCOL", "1:describe")])
        .has(0, 1)
        .says(&[&format!("speaks version {VERSION}; update mr-runtime and cargo-mr together")]);
}
