//! A first look at the laws that signatures suggest, most of which are false.

use mr_analysis::discovery::laws::{Standing, usual};
use mr_analysis::discovery::{Candidate, Law};
use mr_runtime::value::Value;
use mr_runtime::wire::{Group, Request, Verdict};

use crate::discover::Settings;
use crate::discover::connection::source_output;
use crate::driver::{Launch, Session};
use crate::workspace::Test;

/// A law that fails in many of the first groups gets no more.
const FIRST_GROUPS: usize = 40;
const MORE_GROUPS: usize = 400;
/// A parser refuses most draws, so more are made until this many groups are not skipped.
const ENOUGH: usize = 200;
const MOST_BATCHES: u64 = 8;

/// Some groups of a trial, or none if it hangs or crashes.
pub fn groups(test: &Test, settings: &Settings) -> Vec<Group> {
    let mut session = Session::new(test, Launch::with_timeout(settings.timeout));
    session.unbuffered = true;
    let (request, start) = (Request { text: true, ..Request::default() }, std::time::Instant::now());
    let mut groups: Vec<Group> = Vec::new();
    for batch in 0..MOST_BATCHES {
        let count = if batch == 0 { FIRST_GROUPS } else { MORE_GROUPS };
        let Ok(drawn) = session.draw(settings.search.seed.wrapping_add(batch), count, &request) else {
            return Vec::new();
        };
        groups.extend(drawn.into_iter().filter(|group| group.verdict != Verdict::Skipped));
        let violated = groups.iter().filter(|group| group.verdict == Verdict::Violated).count();
        let is_false = 4 * violated > groups.len().max(FIRST_GROUPS);
        if is_false || groups.len() >= ENOUGH || start.elapsed() > settings.time_limit / 10 {
            break;
        }
    }
    groups
}

fn standing(law: Law, groups: &[Group]) -> Standing {
    let outputs: Vec<Option<Value>> = groups.iter().map(source_output).collect();
    let usual = usual(outputs.iter().flatten().filter(|it| it.unwrapped().is_some()));
    let is_telling = |group: &Group, output: &Value| {
        // Two functions that seldom change their input agree, and undo each other, most of the time.
        let is_argument =
            |inner: &Value| group.calls[0].arguments.iter().any(|it| Value::parse(it) == *inner);
        (Some(output) != usual || *output == Value::Bool(true))
            && output.unwrapped().is_some_and(|it| !is_argument(it))
    };
    let has_held = |group: &Group| matches!(group.verdict, Verdict::Held | Verdict::Excused);
    let telling = groups
        .iter()
        .zip(&outputs)
        .filter(|(group, output)| has_held(group) && output.as_ref().is_some_and(|it| is_telling(group, it)));
    Standing::of(law, telling.count(), groups.iter().filter(|it| !has_held(it)).count())
}

/// The forms of a law that hold on their groups, or else those that nearly do, and which of the two.
pub fn surviving(law: &Candidate, groups: &[Vec<Group>]) -> Option<(Candidate, Standing)> {
    let standings: Vec<Standing> = groups.iter().filter_map(|it| Some(standing(law.law?, it))).collect();
    let forms = |wanted: Standing| {
        let forms = law.forms().zip(&standings).filter(|(_, it)| **it == wanted);
        Candidate::first_of(forms.map(|(form, _)| form.clone()).collect::<Vec<_>>().into_iter())
            .map(|law| (law, wanted))
    };
    forms(Standing::Holds).or_else(|| forms(Standing::NearlyHolds))
}
