//! The laws that only the compiler can try: those across functions, and those on types that it alone can look into.
//!
//! `neighbours` finds the functions around one, as `callable` describes them. From their signatures, `pairs` and `state`
//! write trial attributes. All of those are built at once, and `screen` keeps the few that seem to hold. `seeds` finds
//! inputs for a parser. `outline` serves the search for laws on values, which needs no build.

mod callable;
mod neighbours;
mod outline;
mod pairs;
mod plan;
mod screen;
mod seeds;
mod state;
mod term;
#[cfg(test)]
mod tests;

use anyhow::Result;
use mr_analysis::discovery::laws::{Seed, Standing};
use mr_analysis::discovery::{Candidate, Law};
use mr_runtime::value::Value;

use super::caller::Caller;
use super::prepare::Job;
use super::search::{ALWAYS_REFUSED, NO_OPERATOR};
use super::trial::{Trial, TrialBuilder};
use super::{Discovery, Settings};
use crate::workspace::{Test, Workspace};
use crate::{jobs, text, ui};
pub use outline::{mentions_type, outline, output_type};
use plan::Plan;

/// Adds to the candidates of each function that was searched, and takes out the laws that do not compile.
pub fn propose(
    workspace: &Workspace,
    builder: &mut TrialBuilder,
    discoveries: &mut [Discovery],
    jobs: &[(Job, Test)],
    settings: &Settings,
) {
    let mut plans = plan::plans(workspace, discoveries, jobs, settings);
    // Nobody has said that the neighbours are safe to call.
    let mut confined = None;
    if plans.iter().any(Plan::calls_others) {
        match builder.confined() {
            Ok(builder) => confined = Some(builder),
            Err(error) => give_up(&mut plans, discoveries, &error),
        }
    }
    if let Err(error) = carry_out(confined.as_mut().unwrap_or(builder), &mut plans, discoveries, settings) {
        give_up(&mut plans, discoveries, &error);
    }
}

fn give_up(plans: &mut [Plan], discoveries: &mut [Discovery], error: &anyhow::Error) {
    for plan in plans.iter_mut().filter(|plan| plan.calls_others()) {
        let cause = format!("{error:#}");
        let cause = cause.lines().next().unwrap_or_default();
        discoveries[plan.job.owner].notes.push(format!("no law across functions was tried: {cause}"));
        (plan.suggested, plan.probes) = Default::default();
    }
}

fn carry_out(
    builder: &mut TrialBuilder,
    plans: &mut [Plan],
    discoveries: &mut [Discovery],
    settings: &Settings,
) -> Result<()> {
    let trials = |plan: &Plan| -> Vec<Trial> {
        let discovery = &discoveries[plan.job.owner];
        let trial = |arguments, inherited| Trial { function: discovery.function, arguments, inherited };
        let forms = plan.doubtful.iter().chain(&plan.suggested).flat_map(Candidate::forms);
        let probes =
            plan.probes.iter().map(|probe| trial(Some(probe.arguments()), discovery.inherited.clone()));
        let plain_call = plan.seeds.as_ref().map(|_| trial(None, discovery.inherited.clone()));
        forms.map(|form| trial(Some(form.arguments()), None)).chain(probes).chain(plain_call).collect()
    };
    let trials: Vec<Trial> = plans.iter().flat_map(trials).collect();
    let spinner = ui::spinner(format!("building {}", text::count(trials.len(), "law")));
    let mut tests = builder.build(&trials)?.into_iter().map(Result::ok);
    drop(spinner);
    for plan in plans {
        take_results(plan, &mut tests, &mut discoveries[plan.job.owner], settings);
    }
    Ok(())
}

/// `tests` are those of the plan's trials, in order, with `None` for one that does not compile.
fn take_results(
    plan: &mut Plan,
    tests: &mut impl Iterator<Item = Option<Test>>,
    discovery: &mut Discovery,
    settings: &Settings,
) {
    for law in &plan.doubtful {
        let compiled: Vec<Candidate> =
            law.forms().filter(|_| tests.next().flatten().is_some()).cloned().collect();
        if let Some(at) = discovery.candidates.iter().position(|it| it == law) {
            discovery.candidates.splice(at..=at, Candidate::first_of(compiled.into_iter()));
        }
    }
    let count = plan.suggested.iter().flat_map(Candidate::forms).count() + plan.probes.len();
    let to_run: Vec<Option<Test>> = tests.take(count).collect();
    let run = |test: &Option<Test>| test.as_ref().map(|it| screen::groups(it, settings)).unwrap_or_default();
    let all_groups = jobs::map_with_progress("trying laws", &to_run, run);

    let (mut groups, mut found, mut settled) = (&all_groups[..], Vec::new(), Vec::new());
    for law in &plan.suggested {
        let own = groups.split_off(..law.forms().count()).unwrap_or_default();
        let Some((survivor, standing)) = screen::surviving(law, own) else { continue };
        let is_made = Plan::makes_its_source(law);
        if let Some(seeds) = plan.seeds.as_mut().filter(|_| is_made) {
            seeds.add(&own[0]);
        }
        // One round trip each way says enough: `parse` and `from_str` are mostly the same inverse.
        let way = (law.law == Some(Law::RoundTrip)).then_some(is_made);
        if way.is_none_or(|way| !settled.contains(&way)) {
            settled.extend(way.filter(|_| standing == Standing::Holds));
            found.push(survivor);
        }
    }
    let mut effects = state::laws(&plan.probes, groups);
    effects.iter_mut().for_each(|law| law.inherit(&discovery.inherited));
    found.extend(effects);
    discovery.notes.retain(|note| found.is_empty() || note != NO_OPERATOR);
    discovery.candidates.splice(..0, found);
    if plan.seeds.is_some() {
        search_from_seeds(plan, tests.next().flatten(), discovery, settings);
    }
}

/// Searches a parser for laws again, on texts that it accepts, and has all of its laws start from some of those.
fn search_from_seeds(plan: &Plan, test: Option<Test>, discovery: &mut Discovery, settings: &Settings) {
    let (Some(seeds), Some(test)) = (plan.seeds.as_ref().filter(|it| !it.texts.is_empty()), test) else {
        return;
    };
    let Ok(mut caller) = Caller::new(&test, &plan.job.names, settings) else { return };
    let Some(operand) = caller.operand(&seeds.parameter) else { return };
    let values: Vec<Seed> =
        seeds.texts.iter().map(|text| Seed { operand, value: Value::Str(text.clone()) }).collect();
    for mut law in caller.laws(&plan.job.names, &values, &settings.search) {
        law.inherit(&discovery.inherited);
        if discovery.candidates.iter().all(|known| known.law.is_none() || known.claim() != law.claim()) {
            discovery.candidates.push(law);
        }
    }
    let (listed, inverse) =
        (seeds.source(), discovery.candidates.iter().find(|it| Plan::makes_its_source(it)).cloned());
    for law in discovery.candidates.iter_mut().filter(|it| it.law.is_some() && it.settings.is_empty()) {
        match &inverse {
            // An inverse writes no end of texts. A law across functions must meet others too.
            Some(inverse) if law.vars.is_none() && !law.dmo.is_empty() => {
                let forms: Vec<Candidate> = law.forms().cloned().collect();
                let forms = forms.into_iter().map(|mut form| {
                    (form.vars, form.settings) = (inverse.vars.clone(), inverse.settings.clone());
                    form
                });
                *law = Candidate::first_of(forms).expect("a law has a form");
            }
            _ => law.add_settings(listed.as_slice()),
        }
    }
    discovery.notes.retain(|note| !note.starts_with(ALWAYS_REFUSED));
    discovery.notes.push("it refuses most drawn texts, so its laws start from texts in its docs and tests, or from its inverse".to_owned());
}
