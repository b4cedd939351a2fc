//! The test program's side of docs/protocol.md.

mod json;
mod request;

use crate::base::lists::mapped;
use crate::base::skip::Skip;
use crate::exec::describe::{Purpose, Test};
use crate::exec::judge::{Account, Care, Case, Outcome, Runner, Start};
use crate::exec::token::Token;
use crate::exec::{Call, Phase};
use crate::search::{Conclusion, Plan, Search};
use crate::tape::constants::{Compared, Constants};
use crate::tape::{Role, Tape};
use crate::{harness::execute, report, search::shrink::Budget};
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
    let executed = execute(test, request.manner, constants, &mut |runner| match &request.verb {
        Verb::Constants => outbox.send(constants_of(runner)),
        Verb::Test { cases, shrink } => {
            let plan = Plan {
                seed: request.seed,
                groups: *cases,
                time_limit: None,
                shrink: shrink.then_some(Budget::COUNTED),
            };
            outbox.send(result(runner, &plan));
        }
        Verb::Draw { count } => {
            runner.group.source.reseed(request.seed);
            for draw in 0..*count {
                send_group(runner, Start::Fresh { draw, example: 0 }, request, outbox);
            }
        }
        Verb::Run { tapes } => {
            for choices in tapes {
                send_group(
                    runner,
                    Start::Replay(&Case { choices: choices.clone(), ..Case::default() }),
                    request,
                    outbox,
                );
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

fn constants_of(runner: &Runner) -> Object {
    let constants = &runner.group.source.constants;
    Object::of_kind("constants")
        .with("numbers", &list(&mapped(&constants.numbers, |(constant, _)| number(constant.float()))))
        .with("texts", &texts(&constants.texts))
}

fn send_group(runner: &mut Runner, start: Start, request: &Request, outbox: &mut Outbox) {
    runner.group.source.path = request.labels.then(Default::default);
    let mut outcome =
        runner.judge(start, Care { log: request.text, calls: request.calls, ..Care::default() });
    if runner.group.source.misfit {
        outcome = Outcome::Skipped(Skip::SourceOutside);
    }
    let account = request.text.then(|| runner.take_account());
    outbox.send(group(
        &runner.discounting_tiny_inputs(outcome),
        &runner.group.source.tape,
        account.as_ref(),
        request.labels,
    ));
    if request.flush {
        outbox.flush();
    }
}

fn group(outcome: &Outcome, tape: &Tape, account: Option<&Account>, labels: bool) -> Object {
    let group = Object::of_kind("group");
    let mut group = match outcome {
        Outcome::Held | Outcome::Stopped => group.with_text("verdict", "held"),
        Outcome::Excused(_) => group.with_text("verdict", "excused"),
        Outcome::Skipped(skip) => group.with_text("verdict", "skipped").with_text("cause", skip.cause()),
        Outcome::Violated | Outcome::TimedOut(_) => group.with_text("verdict", "violated"),
        Outcome::Panicked(_, panic) => {
            group.with_text("verdict", "panicked").with_text("message", &report::panic_text(panic))
        }
    };
    group = group.with("tape", &json::spaced(&tape.choices));
    if let Some(Account { log, .. }) = account {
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

fn result(runner: &mut Runner, plan: &Plan) -> Object {
    let test = runner.test;
    let mut search = Search::new(runner, plan);
    let (conclusion, tally) = (search.run(), &search.tally);
    let skipped = mapped(&tally.skips(), |(skip, count)| list(&[text(skip.cause()), count.to_string()]));
    let result = Object::of_kind("result")
        .with("checked", &tally.checked)
        .with("excused", &tally.excused())
        .with("skipped", &list(&skipped));
    match conclusion {
        Conclusion::Held => result.with_text("verdict", "held"),
        Conclusion::Unchecked(why) => result
            .with_text("verdict", "unchecked")
            .with_text("report", &report::unchecked(test, why, tally, plan.seed)),
        Conclusion::Failed(failure) => {
            let verdict = match failure.outcome {
                Outcome::Panicked(Phase::Call, _) => "panicked",
                Outcome::Panicked(..) => "error",
                _ => "violated",
            };
            let tape = Tape { choices: failure.case.choices.clone(), ..Tape::default() };
            let result = result
                .with_text("verdict", verdict)
                .with_text(
                    "report",
                    &report::failure(test, &failure, report::Origin::Search(tally, plan.seed)),
                )
                .with_text("replay", &Token::new(test, failure.case.clone()).to_string())
                .with("group", &group(&failure.outcome, &tape, Some(&failure.account), false).finish());
            match report::keep(&failure.account.log) {
                Some(keep) => result.with_text("keep", &keep),
                None => result,
            }
        }
    }
}
