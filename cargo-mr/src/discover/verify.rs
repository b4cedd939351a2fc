//! Building the candidates as attributes, and keeping those that cannot be broken.
//!
//! Every candidate is screened. Only those that are about to be offered get the full check, which costs far more.

use anyhow::Result;
use mr_analysis::discovery::Candidate;

use super::check::{Evidence, Judgement, Rigour, judge};
use super::trial::{Trial, TrialBuilder};
use super::{Discovery, Settings, Verified};
use crate::workspace::{CompileError, Function, Test};
use crate::{jobs, text, ui};

/// A candidate that has held so far.
pub struct Holding {
    pub candidate: Candidate,
    pub evidence: Evidence,
    test: Test,
}

fn trial<'a>(function: &'a Function, candidate: &Candidate) -> Trial<'a> {
    Trial { function, arguments: Some(candidate.arguments()), inherited: None }
}

/// Gives each function's candidates that hold, and adds the near misses to its discovery.
pub fn screen_all(
    builder: &mut TrialBuilder,
    discoveries: &mut [Discovery],
    settings: &Settings,
) -> Result<Vec<Vec<Holding>>> {
    let candidates = || {
        discoveries.iter().enumerate().flat_map(|(at, it)| it.candidates.iter().zip(std::iter::repeat(at)))
    };
    let forms =
        candidates().flat_map(|(it, owner)| it.forms().zip(std::iter::repeat(discoveries[owner].function)));
    let trials: Vec<Trial> = forms.map(|(form, function)| trial(function, form)).collect();
    let spinner = ui::spinner(format!("building {}", text::count(candidates().count(), "candidate")));
    let mut tests = builder.build(&trials)?.into_iter();
    drop(spinner);
    let pending: Vec<(usize, Forms)> =
        candidates().map(|(it, owner)| (owner, it.forms().cloned().zip(&mut tests).collect())).collect();

    let screen = |(owner, forms): &(usize, Forms)| best_form(forms, &discoveries[*owner], settings);
    let mut results = jobs::map_with_progress("verifying", &pending, screen);
    jobs::confirm(
        pending.iter().zip(&mut results),
        |it| !matches!(it, Some((_, Judgement::Holds(_)))),
        screen,
    );

    let mut holding: Vec<Vec<Holding>> = discoveries.iter().map(|_| Vec::new()).collect();
    let mut refused = vec![Vec::new(); discoveries.len()];
    for ((owner, mut forms), result) in pending.into_iter().zip(results) {
        let (form, judgement) = result.unwrap_or((0, Judgement::Fails));
        match (forms.swap_remove(form), judgement) {
            ((candidate, Ok(test)), Judgement::Holds(evidence)) => {
                holding[owner].push(Holding { candidate, evidence, test })
            }
            ((candidate, _), Judgement::NearMiss(result)) => {
                discoveries[owner].near_misses.push(Verified { candidate, result })
            }
            ((candidate, test), _) => refused[owner].extend(test.err().map(|error| (candidate, error))),
        }
    }
    for (discovery, refused) in discoveries.iter_mut().zip(refused) {
        discovery.notes.extend(refused.first().map(|(candidate, error)| {
            let count = text::count(refused.len(), "candidate");
            format!("{count} did not compile, such as `{}`: {}", candidate.claim(), error.message)
        }));
    }
    Ok(holding)
}

/// A candidate and its fallbacks, each with its test.
type Forms = Vec<(Candidate, Result<Test, CompileError>)>;

/// The first form that holds. Else the first near miss of a law, or the last of a formula.
fn best_form(forms: &Forms, discovery: &Discovery, settings: &Settings) -> Option<(usize, Judgement)> {
    let mut near_miss = None;
    for (index, (form, test)) in forms.iter().enumerate() {
        let Ok(test) = test else { continue };
        // No fallback is left for a relation that fails later, so one that is sure to be offered is settled now.
        let is_settled_now = index + 1 < forms.len() && (form.law.is_some() || settings.keeps_all());
        let rigour = if is_settled_now { Rigour::Full } else { Rigour::Screening };
        match judge((form, test), rigour, discovery.pace, settings) {
            holds @ Judgement::Holds(_) => return Some((index, holds)),
            miss @ Judgement::NearMiss(_) if near_miss.is_none() || form.law.is_none() => {
                near_miss = Some((index, miss))
            }
            _ => {}
        }
    }
    near_miss
}

/// Gives each of `chosen` the full check, and takes out those that fail it. One that holds only within bounds gets
/// them as its `when`, and is checked again. `spare` builds that, since the other tests must go on working.
pub fn confirm(
    pool: &mut [Option<Holding>],
    chosen: &[usize],
    discovery: &mut Discovery,
    spare: &mut TrialBuilder,
    settings: &Settings,
) -> Result<()> {
    let open: Vec<(usize, Holding)> = chosen.iter().filter_map(|&at| Some((at, pool[at].take()?))).collect();
    let mut bounded = Vec::new();
    for (at, holding, judgement) in check_fully(open, discovery, settings) {
        match judgement {
            Judgement::Holds(evidence) => pool[at] = Some(Holding { evidence, ..holding }),
            Judgement::HoldsWithin(bounds) => bounded.push((at, holding.within(&bounds))),
            Judgement::NearMiss(result) => {
                discovery.near_misses.push(Verified { candidate: holding.candidate, result })
            }
            Judgement::Fails => {}
        }
    }
    let trials: Vec<Trial> = bounded.iter().map(|(_, it)| trial(discovery.function, &it.candidate)).collect();
    let built = bounded.into_iter().zip(spare.build(&trials)?);
    let built = built.filter_map(|((at, holding), test)| Some((at, Holding { test: test.ok()?, ..holding })));
    for (at, holding, judgement) in check_fully(built.collect(), discovery, settings) {
        if let Judgement::Holds(evidence) = judgement {
            pool[at] = Some(Holding { evidence, ..holding });
        }
    }
    Ok(())
}

fn check_fully(
    open: Vec<(usize, Holding)>,
    discovery: &Discovery,
    settings: &Settings,
) -> impl Iterator<Item = (usize, Holding, Judgement)> + use<> {
    let check =
        |(_, it): &(usize, Holding)| judge((&it.candidate, &it.test), Rigour::Full, discovery.pace, settings);
    let mut results = jobs::map_with_progress("trying to break", &open, check);
    jobs::confirm(
        open.iter().zip(&mut results),
        |it| matches!(it, Judgement::NearMiss(_) | Judgement::Fails),
        check,
    );
    open.into_iter().zip(results).map(|((at, holding), judgement)| (at, holding, judgement))
}

impl Holding {
    fn within(mut self, bounds: &str) -> Self {
        let when = &mut self.candidate.when;
        *when = Some(when.as_ref().map_or(bounds.to_owned(), |when| format!("{when} && {bounds}")));
        self
    }
}
