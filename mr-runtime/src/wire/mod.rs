//! The test program's side of docs/protocol.md.

mod json;
mod request;

use crate::base::lists::mapped;
use crate::base::skip::Skip;
use crate::exec::{
    Call, Case, Conditions, Executor, Fit, Log, Mode, Outcome, Phase, Purpose, Start, Test, Token,
    with_executor,
};
use crate::report;
use crate::search::{Budget, Conclusion, Findings, Plan, judge, search};
use crate::tape::constants::{Compared, Constants};
use crate::tape::{Role, Tape};
use json::{Object, list, number, text, texts};
use request::{Request, Verb};
use std::io::{self, Write};

const VERSION: &str = "1";

/// Messages are gathered, since a write for each would cost more than a cheap group does.
#[derive(Default)]
struct Outbox(String);

impl Outbox {
    fn send(&mut self, message: Object) {
        self.0.push_str("@mr ");
        self.0.push_str(&message.finish());
        self.0.push('\n');
        if self.0.len() > 1 << 16 {
            self.flush();
        }
    }

    fn flush(&mut self) {
        // The harness or the function may have left a line unfinished.
        let mut out = io::stdout().lock();
        if out
            .write_all(b"\n")
            .and_then(|()| out.write_all(self.0.as_bytes()))
            .and_then(|()| out.flush())
            .is_err()
        {
            // The client is gone.
            std::process::exit(0);
        }
        self.0.clear();
    }
}

/// The lock is taken for each line, in case the function reads the standard input too.
fn next_line() -> Option<String> {
    let mut line = String::new();
    (io::stdin().read_line(&mut line).ok()? > 0).then_some(line)
}

pub(crate) fn speak(test: &'static Test, mode: &str) -> Result<(), String> {
    let serves = match mode.strip_prefix(VERSION) {
        Some(":describe") => false,
        Some(":serve") => true,
        _ => {
            return Err(format!(
                "MR_PROTOCOL is `{mode}`, and this mr-runtime speaks version {VERSION}; update mr-runtime and cargo-mr together"
            ));
        }
    };
    let mut outbox = Outbox::default();
    outbox.send(description(test));
    outbox.flush();
    if !serves {
        return Ok(());
    }

    while let Some(line) = next_line() {
        let ending = Request::read(&line, next_line).and_then(|request| answer(test, &request, &mut outbox));
        outbox.send(match ending {
            Ok(()) => Object::of_kind("done"),
            Err(message) => Object::of_kind("error").with_text("message", &message),
        });
        outbox.flush();
    }
    Ok(())
}

fn description(test: &Test) -> Object {
    let function = test.function;
    let parameter =
        |(name, of): &(&str, &str)| Object::new().with_text("name", name).with_text("type", of).finish();
    let described = Object::new()
        .with_text("name", function.name)
        .with_text("module", function.module)
        .with_text("file", function.file)
        .with("line", &function.line)
        .with_text("output", function.output)
        .with("parameters", &list(&mapped(function.parameters, parameter)));
    let role = match test.purpose {
        Purpose::Relation => "relation",
        Purpose::Special => "special",
        Purpose::Discover => "discover",
    };
    Object::of_kind("test")
        .with("version", &VERSION)
        .with_text("test", &test.path())
        .with("function", &described.finish())
        .with_text("name", test.name)
        .with_text("role", role)
        .with("line", &test.line)
        .with_members(test.settings)
}

fn answer(test: &'static Test, request: &Request, outbox: &mut Outbox) -> Result<(), String> {
    let mut constants = Constants::default();
    for &constant in &request.constants {
        constants.add_number(constant, Compared { directly: 0, indirectly: u64::MAX });
    }
    let conditions = Conditions { sampling: request.manner, constants, watch: None };
    let executed = with_executor(test, conditions, |executor| match &request.verb {
        Verb::Constants => outbox.send(constants_of(executor)),
        Verb::Test { cases, shrink } => {
            let plan = Plan {
                seed: request.seed,
                groups: *cases,
                time_limit: None,
                shrink: shrink.then_some(Budget::COUNTED),
                last_failure: None,
                track_ranges: false,
            };
            outbox.send(result(executor, &plan));
        }
        Verb::Draw { count } => {
            executor.source.reseed(request.seed);
            for draw in 0..*count {
                send_group(executor, Start::Fresh { draw, example: 0 }, request, outbox);
            }
        }
        Verb::Run { tapes } => {
            for choices in tapes {
                let case = Case { choices: choices.clone(), ..Case::default() };
                send_group(executor, Start::Replay(case), request, outbox);
            }
        }
    });
    match (executed, &request.verb) {
        (Err(cause), Verb::Test { .. }) => {
            let counts =
                Object::of_kind("result").with("checked", &0).with("excused", &0).with("skipped", &"[]");
            outbox
                .send(counts.with_text("verdict", "error").with_text("report", &report::error(test, &cause)));
            Ok(())
        }
        (executed, _) => executed,
    }
}

fn constants_of(executor: &Executor) -> Object {
    let constants = &executor.source.constants;
    Object::of_kind("constants")
        .with("numbers", &list(&mapped(&constants.numbers, |(constant, _)| number(constant.float()))))
        .with("texts", &texts(&constants.texts))
}

fn send_group(executor: &mut Executor, start: Start, request: &Request, outbox: &mut Outbox) {
    let mode = Mode { log: request.text, labels: request.labels, calls: request.calls, ..Mode::default() };
    let execution = judge(executor, &start, mode);
    let outcome =
        if execution.fit == Fit::Altered { Outcome::Skipped(Skip::SourceOutside) } else { execution.outcome };
    outbox.send(group(&outcome, &execution.tape, request.text.then_some(&execution.log), request.labels));
    if request.flush {
        outbox.flush();
    }
}

fn group(outcome: &Outcome, tape: &Tape, log: Option<&Log>, labels: bool) -> Object {
    let group = Object::of_kind("group");
    let mut group = match outcome {
        Outcome::Held | Outcome::Stopped => group.with_text("verdict", "held"),
        Outcome::Excused(_) => group.with_text("verdict", "excused"),
        Outcome::Skipped(skip) => group.with_text("verdict", "skipped").with_text("cause", skip.cause()),
        Outcome::Violated | Outcome::TimedOut(_) => group.with_text("verdict", "violated"),
        Outcome::Panicked(_, panic) => {
            group.with_text("verdict", "panicked").with_text("message", &panic.to_string())
        }
    };
    group = group.with("tape", &json::spaced(&tape.choices));
    if let Some(log) = log {
        let calls = mapped(&log.calls, |call| {
            Object::new()
                .with_text("role", if call.role == Call::Source { "source" } else { "follow-up" })
                .with("arguments", &texts(&call.arguments))
                .with("output", &call.output.as_deref().map_or("null".into(), text))
                .with(
                    "states",
                    &list(&mapped(&call.states, |(name, state)| list(&[text(name), text(state)]))),
                )
                .finish()
        });
        group = group
            .with("inputs", &list(&mapped(&log.inputs, |input| list(&[text(input.name), text(&input.text)]))))
            .with("calls", &list(&calls));
        if let Some(keep) = report::keep(log) {
            group = group.with_text("keep", &keep);
        }
    }
    if labels { group.with("choices", &choices(tape)) } else { group }
}

fn choices(tape: &Tape) -> String {
    list(&mapped(0..tape.paths.len(), |at| {
        let slot = &tape.slots[at];
        let kind = match (slot.role, slot.simplest) {
            (Role::Number, crate::tape::Choice::Float(_)) => "float",
            (Role::Number, _) => "int",
            (Role::Char, _) => "char",
            (Role::Length, _) => "length",
            (Role::Option | Role::Opaque, _) => "option",
        };
        Object::new()
            .with_text("label", &tape.paths[at].to_string())
            .with_text("kind", kind)
            .with("low", &number(slot.window.0))
            .with("high", &number(slot.window.1))
            .with("bounded", &slot.bounded)
            .with("options", &texts(&tape.options[at]))
            .finish()
    }))
}

fn result(executor: &mut Executor, plan: &Plan) -> Object {
    let test = executor.test;
    let Findings { conclusion, tally, .. } = search(executor, plan);
    let skipped = mapped(&tally.skips(), |(skip, count)| list(&[text(skip.cause()), count.to_string()]));
    let result = Object::of_kind("result")
        .with("checked", &tally.checked)
        .with("excused", &tally.excused())
        .with("skipped", &list(&skipped));
    match conclusion {
        Conclusion::Held => result.with_text("verdict", "held"),
        Conclusion::Unchecked(why) => result
            .with_text("verdict", "unchecked")
            .with_text("report", &report::unchecked(test, why, &tally, plan.seed)),
        Conclusion::Failed(failure) => {
            let verdict = match failure.outcome {
                Outcome::Panicked(Phase::Call, _) => "panicked",
                Outcome::Panicked(..) => "error",
                _ => "violated",
            };
            let tape = Tape { choices: failure.case.choices.clone(), ..Tape::default() };
            let result = result
                .with_text("verdict", verdict)
                .with_text("report", &report::failure(test, &failure))
                .with_text("replay", &Token::new(test, failure.case.clone()).to_string())
                .with("group", &group(&failure.outcome, &tape, Some(&failure.log), false).finish());
            match report::keep(&failure.log) {
                Some(keep) => result.with_text("keep", &keep),
                None => result,
            }
        }
    }
}
