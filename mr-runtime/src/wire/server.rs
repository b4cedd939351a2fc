//! The test program's end: it reads queries, and has the engine answer them.

use super::resize::resized;
use super::{
    Call, CallRole, Constants, Decode, Description, Encode, Group, MARKER, Message, Query, Request, Resize,
    RunResult, RunVerdict, Scope, Stage, Style, Tape, TestRun, VERSION, Verdict,
};
use crate::base::skip::Skip;
use crate::exec::{
    self, Case, Conditions, Execution, Executor, Log, Mode, Outcome, Phase, Sampling, Start, Test, Token,
    with_executor,
};
use crate::number::Scalar;
use crate::report;
use crate::search::{Budget, Conclusion, Findings, Plan, judge, judge_examples, search};
use crate::tape::Choice;
use crate::tape::Fit;
use crate::tape::constants::Compared;
use std::io::{self, Write};

/// Messages are gathered, since a write for each would cost more than a cheap group does.
#[derive(Default)]
pub(super) struct Outbox(String);

impl Outbox {
    pub(super) fn send(&mut self, message: Message) {
        self.0.push_str(MARKER);
        message.encode(&mut self.0);
        self.0.push('\n');
        if self.0.len() > 1 << 16 {
            self.flush();
        }
    }

    fn send_group(&mut self, group: Group, request: &Request) {
        self.send(Message::Group(group));
        if request.flush {
            self.flush();
        }
    }

    pub(super) fn flush(&mut self) {
        // The harness or the function may have left a line unfinished.
        let mut out = io::stdout().lock();
        if write!(out, "\n{}", self.0).and_then(|()| out.flush()).is_err() {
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

/// Describes `test`, and if `mode` asks for it, answers queries until the standard input closes.
pub(crate) fn speak(test: &'static Test, mode: &str) -> Result<(), String> {
    let serves = match mode.strip_prefix(&VERSION.to_string()) {
        Some(":describe") => false,
        Some(":serve") => true,
        _ => {
            return Err(format!(
                "MR_PROTOCOL is `{mode}`, and this mr-runtime speaks version {VERSION}; update mr-runtime and cargo-mr together"
            ));
        }
    };
    let mut outbox = Outbox::default();
    outbox.send(Message::Test(Box::new(Description::of(test))));
    outbox.flush();
    while serves && let Some(line) = next_line() {
        let ending = Query::from_line(&line).and_then(|query| answer(test, &query, &mut outbox));
        outbox.send(ending.map_or_else(Message::Error, |()| Message::Done));
        outbox.flush();
    }
    Ok(())
}

fn conditions(query: &Query) -> Conditions {
    let (style, scope, numbers) = match query {
        Query::Constants | Query::Examples { .. } => Default::default(),
        #[cfg(feature = "fuzz")]
        Query::Fuzz(_) => Default::default(),
        Query::Shapes(style, scope) => (*style, *scope, &[][..]),
        Query::Draw { request, .. } | Query::Run { request, .. } => {
            (request.style, request.scope, &request.constants[..])
        }
        Query::Test(run) => (run.style, Scope::Source, &[][..]),
    };
    let mut conditions = Conditions {
        sampling: Sampling { uniform: style == Style::Uniform, whole_domain: scope == Scope::Domain },
        wants_shapes: matches!(query, Query::Shapes(..)),
        tight: matches!(query, Query::Draw { request, .. } | Query::Run { request, .. } if request.tight),
        ..Conditions::default()
    };
    for &float in numbers {
        // A whole number suits integer inputs exactly.
        let whole = float as i128;
        let number = if whole as f64 == float { whole.number() } else { float.number() };
        conditions.constants.add_number(number, Compared { directly: 0, indirectly: u64::MAX });
    }
    conditions
}

fn answer(test: &'static Test, query: &Query, outbox: &mut Outbox) -> Result<(), String> {
    let test = match query {
        Query::Test(TestRun { sibling: Some(name), .. }) => (test.function.all_tests)()
            .iter()
            .find(|sibling| sibling.name == name)
            .ok_or_else(|| format!("`{}` has no test `{name}`", test.function.name))?,
        _ => test,
    };
    let answered = with_executor(test, conditions(query), |executor| match query {
        Query::Constants => {
            let constants = &executor.source.constants;
            let numbers = constants.numbers.iter().map(|(number, _)| number.float());
            let numbers = numbers.filter(|number| number.is_finite()).collect();
            outbox.send(Message::Constants(Constants { numbers, texts: constants.texts.clone() }));
        }
        Query::Shapes(..) => outbox.send(Message::Shapes(std::mem::take(&mut executor.shapes))),
        Query::Draw { seed, count, request } => {
            executor.source.reseed(*seed);
            for draw in 0..*count as u64 {
                let mut start = Start::Fresh { draw, example: 0 };
                if request.resize != Resize::Nothing {
                    let usual = executor.run(&start, Mode::no_calls()).tape;
                    let choices = resized(usual, request, &mut executor.source);
                    start = Start::Replay(Case { choices, ..Case::default() });
                }
                outbox.send_group(run_group(executor, start, request), request);
            }
        }
        Query::Run { tapes, request } => {
            for Tape(choices) in tapes {
                let case = Case { choices: choices.clone(), ..Case::default() };
                let mut group = run_group(executor, Start::Replay(case), request);
                if request.outputs_only {
                    group.tape.0.clear();
                }
                outbox.send_group(group, request);
            }
        }
        Query::Examples { seed, cases } => judge_examples(executor, *seed, *cases, |outcome| {
            outbox.send(Message::Group(group(&outcome, Vec::new(), Log::default())));
            outbox.flush();
        }),
        Query::Test(run) => outbox.send(Message::Result(Box::new(run_test(executor, run)))),
        #[cfg(feature = "fuzz")]
        Query::Fuzz(query) => super::fuzz_server::answer(executor, query),
    });
    // Under `cargo test` a fault in the attribute is a failed test, so here it is a result.
    if let (Err(cause), Query::Test(_)) = (&answered, query) {
        let result = RunResult { report: report::error(test, cause), ..RunResult::default() };
        outbox.send(Message::Result(Box::new(result)));
        return Ok(());
    }
    answered
}

fn run_group(executor: &mut Executor, start: Start, request: &Request) -> Group {
    let log = request.text || request.outputs_only;
    let mode = Mode { log, paths: request.paths, calls: request.calls, ..Mode::default() };
    let mut execution = judge(executor, &start, mode);
    // A resized number may be too large for its type. Its stand-in makes as good an input.
    if execution.fit == Fit::Altered && request.resize == Resize::Nothing {
        execution.outcome = Outcome::Skipped(Skip::SourceOutside);
    }
    if request.outputs_only {
        execution.log.inputs.clear();
        execution.log.calls.iter_mut().for_each(|call| call.arguments.clear());
    }
    Group { paths: execution.tape.paths, ..group(&execution.outcome, execution.tape.choices, execution.log) }
}

fn group(outcome: &Outcome, choices: Vec<Choice>, log: Log) -> Group {
    let (mut cause, mut message) = (String::new(), String::new());
    let verdict = match outcome {
        Outcome::Held | Outcome::Stopped => Verdict::Held,
        Outcome::Excused(_) => Verdict::Excused,
        Outcome::Violated | Outcome::TimedOut(_) => Verdict::Violated,
        Outcome::Skipped(skip) => {
            cause = skip.cause().into();
            Verdict::Skipped
        }
        Outcome::Panicked(_, panic) => {
            message = panic.to_string();
            Verdict::Panicked
        }
    };
    let (mut inputs, mut calls) = (Vec::new(), Vec::new());
    for input in log.inputs {
        inputs.push((input.name.into(), input.text));
    }
    for call in log.calls {
        calls.push(Call {
            role: if call.role == exec::Call::Source { CallRole::Source } else { CallRole::FollowUp },
            arguments: call.arguments,
            output: call.output,
            all_states: call.all_states,
            states: call.states.into_iter().map(|(name, state)| (name.into(), state)).collect(),
        });
    }
    Group { verdict, cause, message, tape: Tape(choices), inputs, calls, paths: Vec::new() }
}

fn run_test(executor: &mut Executor, run: &TestRun) -> RunResult {
    let test = executor.test;
    let plan = Plan {
        seed: run.seed,
        groups: run.cases,
        time_limit: None,
        needs_evidence: run.needs_evidence,
        long_inputs: run.long_inputs,
        shrink: run.shrink.then_some(Budget::COUNTED),
        last_failure: None,
        track_ranges: false,
        trace: run.trace.then_some(send_traced),
    };
    let Findings { conclusion, tally, .. } = search(executor, &plan);
    let counts = RunResult {
        checked: tally.checked,
        excused: tally.excused,
        skipped: tally.skips().iter().map(|(skip, count)| (skip.cause().into(), *count)).collect(),
        ..RunResult::default()
    };
    match conclusion {
        Conclusion::Held => RunResult { verdict: RunVerdict::Held, ..counts },
        Conclusion::Unchecked(why) => {
            let report = report::unchecked(test, &why, &tally, run.seed);
            RunResult { verdict: RunVerdict::Unchecked, report, ..counts }
        }
        Conclusion::Failed(failure) => RunResult {
            verdict: verdict_of_failure(&failure.outcome),
            report: report::failure(test, &failure, None),
            replay: Token::new(test, failure.case.clone()).to_string(),
            keep: report::keep(&failure.log).unwrap_or_default(),
            group: Some(group(&failure.outcome, failure.case.choices, failure.log)),
            ..counts
        },
    }
}

/// Each is sent at once, so that a hang or a crash loses none.
fn send_traced(Execution { outcome, tape, log, .. }: &Execution, stage: Stage) {
    if log.calls.is_empty() && matches!(outcome, Outcome::Skipped(_)) {
        return;
    }
    let mut outbox = Outbox::default();
    outbox.send(Message::Traced(stage, group(outcome, tape.choices.clone(), log.clone())));
    outbox.flush();
}

pub(super) fn verdict_of_failure(outcome: &Outcome) -> RunVerdict {
    match outcome {
        Outcome::Panicked(Phase::Call | Phase::Step, _) => RunVerdict::Panicked,
        Outcome::Panicked(..) => RunVerdict::Error,
        _ => RunVerdict::Violated,
    }
}
