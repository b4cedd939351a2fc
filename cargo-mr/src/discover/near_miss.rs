//! Telling a relation that a bug spoils from one that is merely false.

use mr_analysis::discovery::{Candidate, Form, Law};
use mr_runtime::wire::{CallRole, Group, Request, Resize, Style, Verdict};

use super::Verified;
use super::connection::call_text;
use crate::driver::Session;
use crate::text::shorten;
use crate::workspace::Test;

/// The usual draws favour the body's literals, so a fault at one value fails in a few percent of them.
const LEAST_SUPPORT: f64 = 0.95;
/// A formula that fails on more of the uniform or the long draws than this has met a threshold, and not a slip.
const MOST_EXCEPTIONS: f64 = 0.01;
const LONG_DRAWS: usize = 100;

/// How a near miss fails: rarely, and on this counterexample.
pub struct Miss {
    pub held: u64,
    pub groups: u64,
    /// The calls of the simplest counterexample.
    pub calls: Vec<(CallRole, String)>,
}

/// A group that a relation fails on.
pub struct Counterexample {
    pub group: Group,
    /// How many groups held before it.
    pub held: u64,
}

impl Miss {
    /// `None` unless the relation is a simple law with rare exceptions, which `draws` fresh draws are to show.
    pub fn measure(
        (candidate, test): (&Candidate, &Test),
        counterexample: &Counterexample,
        session: &mut Session,
        (seed, draws): (u64, usize),
    ) -> Option<Self> {
        if !is_simple(candidate) {
            return None;
        }
        let mut tally = |request: Request, draws| {
            let groups = session.draw(seed, draws, &request).ok()?;
            let count =
                |wanted: [Verdict; 2]| groups.iter().filter(|it| wanted.contains(&it.verdict)).count() as u64;
            Some((count([Verdict::Held, Verdict::Excused]), count([Verdict::Violated, Verdict::Panicked])))
        };
        let is_rare = |(held, failed): (u64, u64)| failed as f64 <= MOST_EXCEPTIONS * (held + failed) as f64;
        let uniform = tally(Request { style: Style::Uniform, ..Request::default() }, draws / 2)?;
        if candidate.law.is_none() && !is_rare(uniform) {
            return None;
        }
        // A round trip that fails on all long inputs is a bug. A lesser law may just end where the text is cut.
        if candidate.law.is_none_or(|law| law > Law::Idempotence)
            && !is_rare(tally(Request { resize: Resize::Long, ..Request::default() }, LONG_DRAWS)?)
            && is_rare(tally(Request::default(), LONG_DRAWS)?)
        {
            return None;
        }
        let usual = tally(Request::default(), draws / 2)?;
        let (held, failed) = (uniform.0 + usual.0, uniform.1 + usual.1);
        let (held, failed) = if failed == 0 { (held.max(counterexample.held), 1) } else { (held, failed) };
        let miss = Self { held, groups: held + failed, calls: calls(test, &counterexample.group) };
        (miss.support() > LEAST_SUPPORT).then_some(miss)
    }

    pub fn support(&self) -> f64 {
        self.held as f64 / self.groups as f64
    }
}

/// A piece that fails is more likely to have a wrong edge than to show a bug, and a long formula to be a wrong guess.
pub fn is_simple(candidate: &Candidate) -> bool {
    candidate.law.map_or(candidate.is_plain, |law| law.is_simple() && law != Law::Associativity)
}

/// Drops the near misses that say nothing new, and puts the plainest first.
pub fn weed(misses: &mut Vec<Verified<Miss>>, holding: &[&Candidate]) {
    let missed: Vec<Candidate> = misses.iter().map(|it| it.candidate.clone()).collect();
    misses.retain(|Verified { candidate, .. }| {
        // Where the exceptions obey a rule of their own, they are meant.
        let explains = |other: &&Candidate| {
            candidate.law.is_none()
                && other.piece_of().is_some_and(|(dmo, _)| dmo == candidate.dmo)
                && other.rel != candidate.rel
                && candidate.form == Form::Equality
        };
        !holding.iter().copied().chain(&missed).any(|other| other.implies(candidate))
            && !holding.iter().any(explains)
    });
    mr_analysis::discovery::rank(misses);
    misses.sort_by_key(|it| (it.candidate.law.is_none(), it.candidate.form, it.candidate.complexity));
}

fn calls(test: &Test, group: &Group) -> Vec<(CallRole, String)> {
    let ending = |output: &Option<String>| match output {
        Some(output) => format!("= {}", shorten(output)),
        None => format!("panicked: {}", shorten(&group.message)),
    };
    let texts = group
        .calls
        .iter()
        .map(|it| (it.role, format!("{} {}", call_text(test, &it.arguments), ending(&it.output))));
    texts.collect()
}
