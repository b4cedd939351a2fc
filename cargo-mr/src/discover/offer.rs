//! From the candidates that hold to the relations that are offered.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use mr_analysis::discovery::{Candidate, Form, rank};

use super::check::Rigour;
use super::choice::{self, Contender};
use super::trial::TrialBuilder;
use super::verify::{self, Holding};
use super::{Discovery, Settings, near_miss};
use crate::score::{self, KillTable, TriedRelation, Tryout};
use crate::workspace::Workspace;

/// With fewer mutants than this, the work is done in code that has none, such as another crate's.
const FEWEST_MUTANTS: usize = 6;
/// A function that takes longer than this for a group would take minutes on its mutants.
const SLOWEST_PACE: Duration = Duration::from_millis(3);

/// Fills each discovery with the relations to offer, out of its pool.
pub fn offer_all(
    workspace: &Workspace,
    discoveries: &mut [Discovery],
    mut pools: Vec<Vec<Holding>>,
    settings: &Settings,
) -> Result<()> {
    pools.iter_mut().for_each(|pool| pool.sort_by_key(|it| choice::preference(&it.candidate)));
    let (mut owners, mut tryouts) = (Vec::new(), Vec::new());
    for (owner, (discovery, pool)) in discoveries.iter_mut().zip(&pools).enumerate() {
        if pool.is_empty() || settings.keeps_all() || !settings.mutants {
            continue;
        }
        if discovery.pace > SLOWEST_PACE {
            without_mutants(discovery, "it is too slow for them");
            continue;
        }
        let tried = |it: &Holding| TriedRelation {
            arguments: it.candidate.arguments(),
            draws_a_group: it.evidence.draws_a_group,
        };
        tryouts.push(Tryout { function: discovery.function, relations: pool.iter().map(tried).collect() });
        owners.push(owner);
    }
    let mut offers: Vec<Offer> = pools.into_iter().map(|pool| Offer::new(pool, settings)).collect();
    let mut spare = TrialBuilder::new(workspace);

    let mut waiting = BTreeSet::from_iter(owners.iter().copied());
    let limits = (settings.search.seed, settings.timeout);
    let outcome = score::try_out(workspace, &tryouts, limits, |index, table| {
        let owner = owners[index];
        let discovery = &mut discoveries[owner];
        waiting.remove(&owner);
        match table {
            Ok(table) if table.mutants() < FEWEST_MUTANTS => {
                without_mutants(discovery, "it has too few of them")
            }
            Ok(table) => {
                if let Err(error) = offers[owner].rank_by(table, discovery, &mut spare) {
                    without_mutants(discovery, &first_line(&error));
                }
            }
            Err(_) => without_mutants(
                discovery,
                "it fails when confined, as code that needs a server or a file does",
            ),
        }
    });
    if let Err(error) = outcome {
        waiting.into_iter().for_each(|owner| without_mutants(&mut discoveries[owner], &first_line(&error)));
    }
    for (offer, discovery) in offers.into_iter().zip(discoveries) {
        offer.finish(discovery, &mut spare)?;
    }
    Ok(())
}

fn without_mutants(discovery: &mut Discovery, cause: &str) {
    discovery.if_any = Some(format!("its relations are ranked without mutants: {cause}"));
}

fn first_line(error: &anyhow::Error) -> String {
    format!("{error:#}").lines().next().unwrap_or_default().trim_end_matches(':').to_owned()
}

/// The choice for one function.
struct Offer<'a> {
    /// In the order of preference. One that has been broken is `None`.
    pool: Vec<Option<Holding>>,
    /// What each of the pool kills, if mutants have run.
    kills: Option<Vec<BTreeSet<usize>>>,
    settings: &'a Settings,
}

impl<'a> Offer<'a> {
    fn new(pool: Vec<Holding>, settings: &'a Settings) -> Self {
        Self { pool: pool.into_iter().map(Some).collect(), kills: None, settings }
    }

    fn rank_by(
        &mut self,
        mut table: KillTable,
        discovery: &mut Discovery,
        spare: &mut TrialBuilder,
    ) -> Result<()> {
        table.fill(&discovery.function.name, Instant::now() + self.settings.time_limit)?;
        let kills: Vec<_> = (0..self.pool.len()).map(|relation| table.kills(relation)).collect();
        // If none kills anything, the mutants cannot tell them apart.
        self.kills = kills.iter().any(|it| !it.is_empty()).then_some(kills);
        let chosen = self.settle(discovery, spare)?;
        if !chosen.is_empty() {
            discovery.strength = Some(table.strength(&chosen, Instant::now() + self.settings.time_limit)?);
        }
        Ok(())
    }

    fn finish(mut self, discovery: &mut Discovery, spare: &mut TrialBuilder) -> Result<()> {
        let mut chosen = self.settle(discovery, spare)?;
        discovery.omitted = self.contenders().len() - chosen.len();
        let holding: Vec<&Candidate> = self.pool.iter().flatten().map(|it| &it.candidate).collect();
        near_miss::weed(&mut discovery.near_misses, &holding);
        chosen.sort_unstable();
        for Holding { candidate, evidence, .. } in chosen.into_iter().filter_map(|at| self.pool[at].take()) {
            discovery.add_relation(candidate, evidence.groups);
        }
        rank(&mut discovery.relations);
        Ok(())
    }

    /// Chooses, and chooses again for as long as one of the chosen can be broken.
    fn settle(&mut self, discovery: &mut Discovery, spare: &mut TrialBuilder) -> Result<Vec<usize>> {
        loop {
            let chosen = self.choose();
            let is_open =
                |at: &usize| self.pool[*at].as_ref().is_some_and(|it| it.evidence.rigour != Rigour::Full);
            let open: Vec<usize> = chosen.iter().copied().filter(is_open).collect();
            if open.is_empty() {
                return Ok(chosen);
            }
            verify::confirm(&mut self.pool, &open, discovery, spare, self.settings)?;
        }
    }

    fn choose(&self) -> Vec<usize> {
        let (places, contenders): (Vec<usize>, Vec<Contender>) = self.contenders().into_iter().unzip();
        let chosen = match self.kills {
            _ if self.settings.keeps_all() => return places,
            Some(_) => choice::by_strength(&contenders),
            None => choice::by_preference(&contenders),
        };
        chosen.into_iter().map(|index| places[index]).collect()
    }

    /// Those that no other implies, each with its place in the pool.
    fn contenders(&self) -> Vec<(usize, Contender<'_>)> {
        let holding =
            || self.pool.iter().enumerate().filter_map(|(at, it)| Some((at, &it.as_ref()?.candidate)));
        let says_more = |candidate: &Candidate| {
            (self.settings.search.all && candidate.form == Form::Inequality)
                || !holding().any(|(_, other)| other.implies(candidate))
        };
        let kills = |at: usize| self.kills.as_ref().map(|kills| kills[at].clone()).unwrap_or_default();
        let contenders = holding().filter(|(_, candidate)| says_more(candidate));
        contenders.map(|(at, candidate)| (at, Contender { candidate, kills: kills(at) })).collect()
    }
}
