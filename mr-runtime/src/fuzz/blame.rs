//! Tells a fault in the function from a domain that its attribute leaves out.
//!
//! Nobody promised that `a + b` suits every `i32`. So where the search has gone beyond the windows, a number that ran out
//! of room is no fault, and nor is a panic of the attribute's own expressions. Any other failure is.

use crate::exec::{Case, Execution, Executor, Log, Mode, Outcome, Phase, Start, Test};
use crate::tape::script::Reach;

/// Floats that agree to this share may differ only by the rounding of many or of large terms.
const ROUNDING: f64 = 1e-3;

/// A group that failed.
pub(crate) struct Suspect {
    pub(crate) outcome: Outcome,
    pub(crate) case: Case,
    pub(crate) missing_domain: Option<MissingDomain>,
}

/// What went wrong beyond the windows.
#[derive(Clone)]
pub(crate) struct MissingDomain {
    pub(crate) what: String,
    /// The same for all groups that go wrong in this way.
    pub(crate) place: String,
}

impl Suspect {
    /// A fresh group goes no further than those of `cargo test` do, so its failure always counts.
    pub(super) fn of(executor: &mut Executor, execution: Execution, is_fresh: bool) -> Suspect {
        let missing_domain = if is_fresh { None } else { missing_domain(executor, &execution) };
        Suspect { case: execution.case(), outcome: execution.outcome, missing_domain }
    }
}

/// Why a group's failure is no fault, if it is none.
pub(crate) fn missing_domain(executor: &mut Executor, execution: &Execution) -> Option<MissingDomain> {
    let reach = Some(execution.tape.reach()).filter(|&reach| reach != Reach::WINDOW)?;
    match &execution.outcome {
        Outcome::Panicked(phase, panic) => {
            let who = match phase {
                Phase::Call | Phase::Step if panic.is_overflow() => "the function overflowed",
                Phase::Call | Phase::Step => return None,
                Phase::Precondition => "`when` or `valid` panicked",
                Phase::Mutation => "`dmo` panicked",
                Phase::Relation => "`rel` panicked",
                _ => "a domain or `Draw` panicked",
            };
            let place = panic.location.clone().unwrap_or_else(|| who.into());
            Some(MissingDomain { what: format!("{who}: {panic}"), place })
        }
        Outcome::Violated => {
            let log = executor.run(&Start::Replay(execution.case()), Mode::logged()).log;
            let what = limit_of_floats(executor.test, &log, reach)?;
            Some(MissingDomain { what: what.into(), place: what.into() })
        }
        _ => None,
    }
}

fn limit_of_floats(test: &Test, log: &Log, reach: Reach) -> Option<&'static str> {
    if log.has_no_number() {
        return Some("a float became infinite or NaN");
    }
    let failed = log.comparisons.last()?;
    let parts = failed.difference.as_ref().and_then(|difference| difference.parts.as_ref());
    let (left, right) = parts.map_or((&failed.left, &failed.right), |(left, right)| (left, right));
    if [left, right].iter().all(|text| !text.contains(['.', 'e'])) {
        return None;
    }
    let (left, right): (f64, f64) = (left.parse().ok()?, right.parse().ok()?);
    let (digits, tiniest) = match test.function.output.contains("f32") {
        true => (f32::MANTISSA_DIGITS, f32::MIN_POSITIVE.into()),
        false => (f64::MANTISSA_DIGITS, f64::MIN_POSITIVE),
    };
    let is_near = (left - right).abs() <= (ROUNDING * left.abs().max(right.abs())).max(tiniest);
    (is_near || reach.bits > digits as usize).then_some("a float ran out of digits")
}
