//! What might be true of some groups, and whether it is.

use mr_runtime::value::Value;

use crate::discovery::{Candidate, Form, Input, Law};

/// A claim must hold in this many groups in which it could have failed.
const FEWEST_TELLING: usize = 6;
/// A simple law is passed on as a likely near miss if it holds this many times as often as it fails.
const RARELY: usize = 10;

/// One source with its further calls. Outputs are taken out of their `Some` or `Ok`.
pub(super) struct Group {
    pub input: Input,
    /// The values of the law's own `vars`.
    pub vars: Vec<Value>,
    /// That of the source first. Empty if a call panicked, or if only some calls gave `None` or `Err`.
    pub outputs: Vec<Value>,
    /// Whether every call gave the function's most usual output, which suits most claims.
    pub is_dull: bool,
}

impl Group {
    pub fn f(&self) -> &Value {
        &self.outputs[0]
    }

    pub fn f2(&self) -> &Value {
        &self.outputs[1]
    }

    /// Whether the follow-up ended in another way than the source.
    pub fn differs(&self) -> bool {
        self.outputs.is_empty() || self.f() != self.f2()
    }
}

/// How the follow-up of a law is made, as its attribute says it.
#[derive(Clone, Default)]
pub struct Change {
    /// Words for the test's name.
    pub title: String,
    /// Empty if the `rel` makes its own calls.
    pub dmo: String,
    pub vars: Option<String>,
    pub when: Option<String>,
}

impl Change {
    pub fn candidate(&self, law: Law, rel: &str) -> Candidate {
        let title = if self.title.is_empty() { law.name() } else { &self.title };
        let candidate = Candidate::law(law, title, self.dmo.clone(), rel.to_owned());
        Candidate { vars: self.vars.clone(), when: self.when.clone(), ..candidate }
    }

    pub fn by(dmo: String) -> Self {
        Self { title: dmo.replace("self.", ""), dmo, ..Self::default() }
    }
}

/// Whether a claim holds in a group. `None` if it holds there for a trivial reason.
type Check<'a> = Box<dyn Fn(&Group) -> Option<bool> + 'a>;

/// One `rel`, with its meaning on values.
pub(super) struct Claim<'a> {
    law: Law,
    rel: String,
    form: Form,
    check: Check<'a>,
}

/// How a claim fared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Holds,
    NearlyHolds,
    /// Or too few groups tell.
    Fails,
}

impl Standing {
    /// `held` counts only the groups in which the law could have failed.
    pub fn of(law: Law, held: usize, failed: usize) -> Self {
        match failed {
            _ if held < FEWEST_TELLING.max(RARELY * failed) => Standing::Fails,
            0 => Standing::Holds,
            _ if law.is_simple() => Standing::NearlyHolds,
            _ => Standing::Fails,
        }
    }
}

impl<'a> Claim<'a> {
    pub fn new(law: Law, rel: impl Into<String>, check: impl Fn(&Group) -> bool + 'a) -> Self {
        Self::partial(law, rel, move |group| Some(check(group)))
    }

    /// A claim that some groups satisfy for a trivial reason, for which `check` gives `None`.
    pub fn partial(law: Law, rel: impl Into<String>, check: impl Fn(&Group) -> Option<bool> + 'a) -> Self {
        let form =
            if matches!(law, Law::Containment | Law::Sorted) { Form::Inequality } else { Form::Equality };
        Self { law, rel: rel.into(), form, check: Box::new(check) }
    }

    /// Marks it as one that only bounds the output.
    pub fn inequality(self) -> Self {
        Self { form: Form::Inequality, ..self }
    }

    pub fn standing(&self, groups: &[Group]) -> Standing {
        let (mut held, mut failed) = (0, 0);
        for group in groups {
            match if group.outputs.is_empty() { Some(false) } else { (self.check)(group) } {
                Some(true) if !group.is_dull => held += 1,
                Some(false) if !self.law.is_simple() || RARELY * failed > groups.len() => {
                    return Standing::Fails;
                }
                Some(false) => failed += 1,
                _ => {}
            }
        }
        Standing::of(self.law, held, failed)
    }

    fn candidate(&self, change: &Change) -> Candidate {
        Candidate { form: self.form, ..change.candidate(self.law, &self.rel) }
    }
}

/// What to propose of `claims`, which come strongest first.
pub(super) struct Choice {
    /// The first that holds, with the next as its fallback.
    pub holding: Option<Candidate>,
    /// The first that nearly holds, if it is stronger.
    pub near_miss: Option<Candidate>,
}

pub(super) fn choose(change: &Change, groups: &[Group], claims: &[Claim]) -> Choice {
    let mut choice = Choice { holding: None, near_miss: None };
    for claim in claims {
        match (claim.standing(groups), &mut choice.holding) {
            (Standing::Holds, None) => choice.holding = Some(claim.candidate(change)),
            (Standing::Holds, Some(first)) => {
                first.fallback = Some(Box::new(claim.candidate(change)));
                break;
            }
            (Standing::NearlyHolds, None) if choice.near_miss.is_none() => {
                choice.near_miss = Some(claim.candidate(change));
            }
            _ => {}
        }
    }
    choice
}
