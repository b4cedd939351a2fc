//! Calling the function through its test program, and noticing when it misbehaves.

use std::time::{Duration, Instant};

use mr_analysis::discovery::{Input, Outputs, Role, Signature, Stopped, Subject, View};
use mr_runtime::value::Value;
use mr_runtime::wire::{Calls, Group, Request, RunVerdict, Scope, Style, Tape, TestRun, Verdict};

use super::inputs::Parts;
use super::names::TypeNames;
use super::{Problem, ProblemKind, Settings};
use crate::driver::{Failure, GroupFailure, Launch, Session};
use crate::text::shorten;
use crate::workspace::Test;

/// The first look at a function ends with this many groups, or sooner if it is slow or most draws are skipped.
const SURVEY_GROUPS: usize = 400;
const SURVEY_TIME: Duration = Duration::from_secs(4);
const SURVEY_DRAWS: usize = 20_000;
const REPEATED: usize = 100;

/// A session whose failures are worded as a [`Problem`].
struct Line<'a> {
    session: Session,
    test: &'a Test,
}

/// The function, as a [`Subject`].
pub struct Caller<'a> {
    line: Line<'a>,
    parts: Parts,
    pub signature: Signature,
    follow_up_scope: Scope,
    deadline: Instant,
    /// How long one group takes.
    pub pace: Duration,
    /// Why the search was stopped, unless its time ran out.
    pub problem: Option<Problem>,
    /// The first call that panicked on an input of the search's making, with its message.
    pub panic: Option<String>,
    /// A call whose output was NaN or infinite.
    pub non_finite: Option<String>,
    /// How many groups were passed over because the `dmo` changed nothing.
    pub unchanged: usize,
}

/// `area(a = 1.0, b = 2.0)`
pub fn call_text(test: &Test, arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let named = test.function.parameters.iter().zip(arguments);
    let arguments: Vec<String> =
        named.map(|(it, value)| format!("{} = {}", it.name, shorten(value.as_ref()))).collect();
    format!("{}({})", test.function.name, arguments.join(", "))
}

pub fn launch(timeout: Duration) -> Launch {
    // A loop that hangs may also allocate without end.
    Launch { timeout, memory_limit: Some(4 << 30), ..Launch::default() }
}

fn source_output(group: &Group) -> Option<Value> {
    group.calls.first()?.output.as_deref().map(Value::parse)
}

impl Line<'_> {
    fn draw(&mut self, seed: u64, count: usize, style: Style) -> Result<Vec<Group>, Problem> {
        let request = Request { style, text: true, paths: true, ..Request::default() };
        self.session.draw(seed, count, &request).map_err(|error| self.blame(error))
    }

    fn run(&mut self, tapes: &[Tape], scope: Scope) -> Result<Vec<Group>, Problem> {
        let request = Request { scope, text: true, ..Request::default() };
        self.session.run(tapes, &request).map_err(|error| self.blame(error))
    }

    fn blame(&self, failure: impl Into<GroupFailure>) -> Problem {
        let GroupFailure { failure, culprit } = failure.into();
        let call = match culprit {
            Some(group) => call_text(self.test, group.inputs.iter().map(|(_, value)| value)),
            None => self.test.function.name.clone(),
        };
        let call = if self.test.dmo.is_empty() { call } else { format!("{call}, or a follow-up of it,") };
        let mend = "keep such inputs out with `domain` or `valid`";
        match failure {
            Failure::Hung(limit) => ProblemKind::Hangs.because(format!(
                "it hangs: {call} gave no answer within {limit:?}; {mend}, or raise --timeout"
            )),
            Failure::Crashed { cause, .. } => {
                ProblemKind::Crashes.because(format!("it crashes: {call} {cause}; {mend}"))
            }
            other => ProblemKind::Unusable.because(other.to_string()),
        }
    }

    /// Groups that are not skipped.
    fn survey(&mut self, seed: u64) -> Result<(Vec<Group>, Duration), Problem> {
        let (start, mut groups, mut draws, mut cause) = (Instant::now(), Vec::new(), 0, String::new());
        for round in 0.. {
            let (count, style) =
                (8 << round.min(6), if round % 2 == 0 { Style::Mixed } else { Style::Uniform });
            for group in self.draw(seed.wrapping_add(round), count, style)? {
                match group.verdict {
                    Verdict::Panicked if group.calls.len() <= 1 => return Err(self.panic(seed, &group)),
                    _ if group.calls.is_empty() => cause = group.cause,
                    _ => groups.push(group),
                }
            }
            draws += count;
            let answered =
                groups.iter().filter(|it| source_output(it).is_some_and(|it| it.unwrapped().is_some()));
            if answered.count() >= SURVEY_GROUPS || draws >= SURVEY_DRAWS || start.elapsed() > SURVEY_TIME {
                break;
            }
        }
        if groups.is_empty() {
            let message = format!("none of {draws} draws gave an input ({cause}); narrow them with `domain`");
            return Err(ProblemKind::Unusable.because(message));
        }
        let pace = start.elapsed() / groups.len() as u32;
        Ok((groups, pace))
    }

    fn panic(&mut self, seed: u64, found: &Group) -> Problem {
        let shrunk = self.session.test(&TestRun::new(seed, 2000)).ok();
        let shrunk = shrunk.filter(|it| it.verdict == RunVerdict::Panicked).and_then(|it| it.group);
        let group = shrunk.as_ref().unwrap_or(found);
        let Some(call) = group.calls.last().filter(|call| call.output.is_none()) else {
            return ProblemKind::Unusable
                .because(format!("an expression of its attribute panics: {}", group.message));
        };
        let (call, message) = (call_text(self.test, &call.arguments), shorten(&group.message));
        ProblemKind::Panics.because(format!(
            "it panics: {call}: {message}; mend that, or keep such inputs out with `domain` or `valid`"
        ))
    }

    /// Without `source`, a tape may mean something else: the index of a `one_of` becomes the number itself.
    fn reads_alike_in_domain(&mut self, groups: &[Group]) -> Result<bool, Problem> {
        if self.test.source.is_empty() {
            return Ok(true);
        }
        let tapes: Vec<Tape> = groups.iter().map(|group| group.tape.clone()).collect();
        let request = Request { scope: Scope::Domain, calls: Calls::None, text: true, ..Request::default() };
        let again = self.session.run(&tapes, &request).map_err(|error| self.blame(error))?;
        Ok(groups
            .iter()
            .zip(again)
            .all(|(first, again)| again.verdict != Verdict::Skipped && first.inputs == again.inputs))
    }

    fn check_repeatable(&mut self, groups: &[Group]) -> Result<(), Problem> {
        let tapes: Vec<Tape> = groups.iter().map(|group| group.tape.clone()).collect();
        for (first, again) in groups.iter().zip(self.run(&tapes, Scope::Source)?) {
            if let (Some(before), Some(after)) = (source_output(first), source_output(&again))
                && before.fingerprint() != after.fingerprint()
            {
                let call = call_text(self.test, &first.calls[0].arguments);
                let (before, after) = (shorten(&before.to_string()), shorten(&after.to_string()));
                return Err(ProblemKind::NotDeterministic.because(format!(
                    "it is not deterministic: {call} gave {before}, and then {after}; \
                     make whatever varies a parameter"
                )));
            }
        }
        Ok(())
    }
}

impl<'a> Caller<'a> {
    /// Takes a first look at the function, and fails if it cannot be searched.
    pub fn new(test: &'a Test, names: &TypeNames, settings: &Settings) -> Result<Self, Problem> {
        let mut line = Line { session: Session::new(test, launch(settings.timeout)), test };
        line.session.unbuffered = true;
        let literals = line.session.constants().map_err(|failure| line.blame(failure))?.numbers;
        let shapes =
            line.session.shapes(Style::Mixed, Scope::Source).map_err(|failure| line.blame(failure))?;
        let (groups, pace) = line.survey(settings.search.seed)?;
        let some = &groups[..groups.len().min(REPEATED)];
        line.check_repeatable(some)?;
        let follow_up_scope = if line.reads_alike_in_domain(some)? { Scope::Domain } else { Scope::Source };
        line.session.unbuffered = pace > Duration::from_millis(2);

        let parts = Parts::new(&shapes);
        let outputs: Vec<Value> = groups.iter().filter_map(source_output).collect();
        let non_finite = groups.iter().filter_map(|group| {
            let output = source_output(group).filter(|output| !output.is_finite())?;
            Some(format!("{} = {}", call_text(test, &group.calls[0].arguments), shorten(&output.to_string())))
        });
        Ok(Self {
            signature: Signature {
                slots: parts.slots(&groups, &test.function, names),
                views: View::all(&outputs, &test.function.output),
                output: test.output.clone(),
                literals,
            },
            parts,
            non_finite: non_finite.min_by_key(String::len),
            deadline: Instant::now() + settings.time_limit,
            line,
            follow_up_scope,
            pace,
            problem: None,
            panic: None,
            unchanged: 0,
        })
    }

    /// The last line that the function printed.
    pub fn printed(&self) -> Option<String> {
        self.line.session.printed().tail().lines().last().map(shorten)
    }

    fn attempt(
        &mut self,
        ask: impl Fn(&mut Line) -> Result<Vec<Group>, Problem>,
    ) -> Result<Vec<Group>, Stopped> {
        if Instant::now() > self.deadline {
            return Err(Stopped);
        }
        ask(&mut self.line).map_err(|problem| self.problem = Some(problem)).map_err(|()| Stopped)
    }

    fn outputs(&mut self, group: &Group) -> Outputs {
        if let [source, follow_up, ..] = &group.calls[..]
            && source.arguments == follow_up.arguments
        {
            self.unchanged += 1;
            return Vec::new();
        }
        if group.verdict == Verdict::Panicked
            && let Some(call) = group.calls.last().filter(|call| call.output.is_none())
        {
            let describe =
                || format!("{}: {}", call_text(self.line.test, &call.arguments), shorten(&group.message));
            self.panic.get_or_insert_with(describe);
            // With a `dmo` of its own, the test has not made all of its calls.
            return if self.line.test.dmo.is_empty() { vec![None] } else { Vec::new() };
        }
        if matches!(group.verdict, Verdict::Skipped | Verdict::Panicked) {
            return Vec::new();
        }
        let outputs = group.calls.iter().filter_map(|call| call.output.as_deref());
        outputs.map(|output| Some(Value::parse(output))).collect()
    }
}

impl Subject for Caller<'_> {
    fn draw(&mut self, seed: u64, count: usize, style: Style) -> Result<Vec<(Input, Outputs)>, Stopped> {
        let groups = self.attempt(|line| line.draw(seed, count, style))?;
        let observe = |group: &Group| {
            let outputs = Some(self.outputs(group)).filter(|outputs| !outputs.is_empty())?;
            Some((self.parts.input(group)?, outputs))
        };
        Ok(groups.iter().filter_map(observe).collect())
    }

    fn run(&mut self, inputs: &[Input], role: Role) -> Result<Vec<Outputs>, Stopped> {
        let tapes =
            inputs.iter().enumerate().filter_map(|(index, input)| Some((index, self.parts.tape(input)?)));
        let (indices, tapes): (Vec<usize>, Vec<Tape>) = tapes.unzip();
        let mut outputs = vec![Vec::new(); inputs.len()];
        if !tapes.is_empty() {
            let scope = if role == Role::Source { Scope::Source } else { self.follow_up_scope };
            for (index, group) in indices.into_iter().zip(self.attempt(|line| line.run(&tapes, scope))?) {
                outputs[index] = self.outputs(&group);
            }
        }
        Ok(outputs)
    }
}
