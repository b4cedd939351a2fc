//! Builds mutants for relations that are not in the source, so that `cargo mr discover` can choose among them.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result};
use mr_runtime::wire::LongInputs;

use super::baseline::Baseline;
use super::kill_table::{Entrant, KillTable};
use super::numbering::MutantIds;
use super::prepare::{Instrumentation, Reachable};
use super::{Settings, build, read_sources};
use crate::jobs;
use crate::source::reach::Certainty;
use crate::workspace::scratch::Scratch;
use crate::workspace::{Function, Test, Workspace};

/// A function, and the relations to try in the place of its own.
pub struct Tryout<'a> {
    pub function: &'a Function,
    pub relations: Vec<TriedRelation>,
}

/// One relation of a [`Tryout`].
pub struct TriedRelation {
    /// The arguments of its attribute, apart from the name.
    pub arguments: String,
    /// How many draws it takes to get a group that is not skipped.
    pub draws_a_group: u64,
}

fn name(relation: usize) -> String {
    format!("tried_{relation}")
}

/// Hands `each` the index of a tryout with its empty table, or with the reason why its relations cannot run confined.
/// `timeout` is for one relation on one mutant. After an error, the remaining tryouts are left out.
pub fn try_out(
    workspace: &Workspace,
    tryouts: &[Tryout],
    (seed, timeout): (u64, Duration),
    mut each: impl FnMut(usize, Result<KillTable>),
) -> Result<()> {
    if tryouts.is_empty() {
        return Ok(());
    }
    let settings = Settings {
        cases: Some(Test::FEWEST_CASES),
        timeout: Some(timeout),
        long_inputs: LongInputs::None,
        ..Settings::new(seed)
    };
    let functions: Vec<Function> = tryouts.iter().map(|it| it.function.clone()).collect();
    let mut scratch = Scratch::open(workspace, "score")?.confined()?;
    for mut source in read_sources(workspace, &functions, &settings.mutants)? {
        let mut indices = Vec::new();
        for target in 0..source.targets.len() {
            let is_target = |it: &Function| it.is_same(&source.targets[target].function);
            let index = functions.iter().position(is_target).expect("each target is one of the functions");
            let named = |(at, it): (usize, &TriedRelation)| format!("name = {}, {}", name(at), it.arguments);
            let relations: Vec<String> = tryouts[index].relations.iter().enumerate().map(named).collect();
            source.replace_relations(workspace, target, &relations)?;
            indices.push(index);
        }
        if source.is_largely_guessed() {
            source.add_probes();
            let copies = build(&mut scratch, &mut source, "finding what runs in")?;
            let own = |target: usize| {
                let entrants =
                    entrants(&source, target, &copies[target], &tryouts[indices[target]], &settings);
                own_units(&source, &source.reachable[target], &entrants.unwrap_or_default())
            };
            let own: Vec<_> = (0..copies.len()).map(own).collect();
            source.keep_only(&own);
        }
        source.add_mutants(&settings.mutants);
        let copies = build(&mut scratch, &mut source, "building the mutants of")?;
        let mutants = MutantIds::default().number(&source);
        for (target, (copy, &index)) in copies.iter().zip(&indices).enumerate() {
            let table = entrants(&source, target, copy, &tryouts[index], &settings).map(|entrants| {
                let code = &source.reachable[target];
                let units = own_units(&source, code, &entrants);
                let own = mutants.iter().filter(|it| units.contains(&it.unit)).collect();
                KillTable::new(own, entrants, seed, code.keeps_state)
            });
            each(index, table);
        }
    }
    Ok(())
}

/// Runs each relation on the original. One that fails there is left out, unless it is the first: if that needs a
/// server, so do all.
fn entrants<'a>(
    source: &Instrumentation,
    target: usize,
    copy: &'a Function,
    tryout: &Tryout,
    settings: &Settings,
) -> Result<Vec<(Entrant, Baseline<'a>)>> {
    let entry = source.reachable[target].unit.map_or(0, |unit| source.units[unit].first_point);
    let measure = |&relation: &usize| {
        let test = copy.tests.iter().find(|test| test.name == name(relation));
        let baseline = Baseline::measure(test.context("a relation made no test")?, entry, settings)?;
        Ok((Entrant { relation, draws_a_group: tryout.relations[relation].draws_a_group }, baseline))
    };
    let mut entrants = vec![measure(&0)?];
    let others: Vec<Result<_>> = jobs::map(&Vec::from_iter(1..tryout.relations.len()), measure);
    entrants.extend(others.into_iter().flatten());
    Ok(entrants)
}

/// The units that the function surely calls, and those that it was seen to.
fn own_units(
    source: &Instrumentation,
    code: &Reachable,
    entrants: &[(Entrant, Baseline)],
) -> BTreeSet<usize> {
    let is_entered = |unit: usize| entrants.iter().any(|(_, it)| it.runs(source.units[unit].first_point));
    let own = code.units.iter().filter(|&(&unit, &it)| it == Certainty::Certain || is_entered(unit));
    own.map(|(&unit, _)| unit).collect()
}
