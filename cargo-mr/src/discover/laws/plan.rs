//! Deciding which trial attributes a function gets.

use std::collections::BTreeMap;

use mr_analysis::discovery::{Candidate, Law};

use super::neighbours::Neighbourhood;
use super::seeds::Seeds;
use super::state::Probe;
use super::{pairs, state};
use crate::discover::connection::Connection;
use crate::discover::prepare::Job;
use crate::discover::{Discovery, Settings};
use crate::driver::{Launch, Session};
use crate::files::relative_to;
use crate::source::index::Index;
use crate::workspace::{Test, Workspace};

/// The trials of one function.
pub struct Plan<'a> {
    pub job: &'a Job,
    /// Laws that hold on values, but may need a trait or a field that the function's own types lack.
    pub doubtful: Vec<Candidate>,
    /// Laws that signatures suggest.
    pub suggested: Vec<Candidate>,
    pub probes: Vec<Probe>,
    pub seeds: Option<Seeds>,
}

impl Plan<'_> {
    pub fn calls_others(&self) -> bool {
        !self.suggested.is_empty() || !self.probes.is_empty()
    }

    /// Whether the law's input is what an inverse function wrote.
    pub fn makes_its_source(law: &Candidate) -> bool {
        law.law == Some(Law::RoundTrip) && law.vars.is_some()
    }
}

/// A plan for each function whose own operators were searched, if its source can be read.
pub fn plans<'a>(
    workspace: &Workspace,
    discoveries: &[Discovery],
    jobs: &'a [(Job, Test)],
    settings: &Settings,
) -> Vec<Plan<'a>> {
    let mut indexes = BTreeMap::new();
    let plan = |(job, test): &'a (Job, Test)| {
        let discovery =
            Some(&discoveries[job.owner]).filter(|it| it.problem.is_none() && job.pattern.is_none())?;
        let (function, target) = (discovery.function, &discovery.function.program.target);
        let index = indexes.entry(target.src_path.clone()).or_insert_with(|| {
            let mut index = Index::default();
            index
                .add_crate(&target.name.replace('-', "_"), target.src_path.as_std_path())
                .ok()
                .map(|()| index)
        });
        let index = index.as_ref()?;
        let id = index.functions.iter().position(|it| {
            (it.line(), &*it.name) == (function.line, function.short_name().trim_start_matches("r#"))
                && relative_to(workspace.root(), &index.files[it.file].path) == function.path
        });
        let package = workspace.metadata.packages.iter().find(|it| it.name == function.program.package)?;
        let has_source = discovery.inherited.is_some() || !test.source.is_empty();
        let around = id.and_then(|id| Neighbourhood::new(index, id, &test.output, has_source));
        let seeds =
            around.as_ref().and_then(|it| Seeds::literals(it, package.manifest_path.parent()?.as_std_path()));
        let seeds = seeds.and_then(|literals| {
            let session = Session::new(test, Launch::with_timeout(settings.timeout));
            literals.accepted(&mut Connection { session, test }, settings.search.seed)
        });
        Some(plan(job, test, discovery, around.as_ref(), seeds))
    };
    jobs.iter().filter_map(plan).collect()
}

fn plan<'a>(
    job: &'a Job,
    test: &Test,
    discovery: &Discovery,
    around: Option<&Neighbourhood>,
    seeds: Option<Seeds>,
) -> Plan<'a> {
    let found: Vec<Candidate> = discovery.candidates.iter().filter(|it| it.law.is_some()).cloned().collect();
    let Some(around) = around else {
        return Plan { job, doubtful: found, suggested: Vec::new(), probes: Vec::new(), seeds };
    };
    let mut suggested = pairs::laws(around);
    if !around.has_source && test.fixtures.is_empty() {
        suggested.extend(pairs::algebra(around, &found));
    }

    let seeded = seeds.as_ref().and_then(Seeds::source);
    for law in &mut suggested {
        law.inherit(&discovery.inherited);
        // The seeds are texts that this function accepts. They cannot show that the other one accepts no more.
        let is_equal = law.law == Some(Law::Agreement) && law.rel.starts_with(&format!("{} == ", around.f));
        if is_equal && seeded.is_some() {
            law.rel = around.own.if_present(&around.f, &law.rel);
        }
        if !Plan::makes_its_source(law) {
            law.add_settings(seeded.as_slice());
        }
    }
    let own = &around.own;
    let is_standard =
        own.types().chain(&own.output).all(|it| it.kind.is_standard()) && own.is_absent != Some("is_err");
    Plan {
        job,
        doubtful: if is_standard { Vec::new() } else { found },
        suggested,
        probes: state::probes(around),
        seeds,
    }
}
