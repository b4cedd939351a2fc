//! Running a function's groups for discovery, and noticing when it misbehaves.

use std::time::{Duration, Instant};

use mr_runtime::value::Value;
use mr_runtime::wire::{Calls, Group, Request, RunVerdict, Scope, Style, Tape, TestRun, Verdict};

use super::{Problem, ProblemKind};
use crate::driver::{Failure, GroupFailure, Session};
use crate::text::shorten;
use crate::workspace::Test;

/// The first look at a function ends with this many groups, or sooner if it is slow or most draws are skipped.
const SURVEY_GROUPS: usize = 400;
const SURVEY_TIME: Duration = Duration::from_secs(4);
const SURVEY_DRAWS: usize = 20_000;

/// A session whose failures are worded as a [`Problem`].
pub struct Connection<'a> {
    pub session: Session,
    pub test: &'a Test,
}

/// `area(a = 1.0, b = 2.0)`
pub fn call_text(test: &Test, arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let named = test.function.parameters.iter().zip(arguments);
    let arguments: Vec<String> =
        named.map(|(it, value)| format!("{} = {}", it.name, shorten(value.as_ref()))).collect();
    format!("{}({})", test.function.name, arguments.join(", "))
}

/// The value of each parameter. `inputs` are in the order of their draws, and hold `vars` but no fixtures.
fn arguments<'a>(test: &'a Test, inputs: &'a [(String, String)]) -> impl Iterator<Item = &'a str> {
    test.function.parameters.iter().map(move |parameter| {
        let named = inputs.iter().chain(&test.fixtures).find(|(name, _)| *name == parameter.name);
        named.map_or("..", |(_, value)| value)
    })
}

pub fn source_output(group: &Group) -> Option<Value> {
    group.calls.first()?.output.as_deref().map(Value::parse)
}

impl Connection<'_> {
    pub fn draw(&mut self, seed: u64, count: usize, style: Style) -> Result<Vec<Group>, Problem> {
        let request = Request { style, text: true, paths: true, ..Request::default() };
        self.session.draw(seed, count, &request).map_err(|error| self.blame(error))
    }

    pub fn run(&mut self, tapes: &[Tape], scope: Scope) -> Result<Vec<Group>, Problem> {
        let request = Request { scope, text: true, ..Request::default() };
        self.session.run(tapes, &request).map_err(|error| self.blame(error))
    }

    pub fn blame(&self, failure: impl Into<GroupFailure>) -> Problem {
        let GroupFailure { failure, culprit } = failure.into();
        let call = match culprit {
            Some(group) => call_text(self.test, arguments(self.test, &group.inputs)),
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
    pub fn survey(&mut self, seed: u64) -> Result<(Vec<Group>, Duration), Problem> {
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
    pub fn reads_alike_in_domain(&mut self, groups: &[Group]) -> Result<bool, Problem> {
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

    pub fn check_repeatable(&mut self, groups: &[Group]) -> Result<(), Problem> {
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
