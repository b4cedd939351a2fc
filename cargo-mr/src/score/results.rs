//! Adds up what became of the mutants, over all functions and programs.

use std::collections::{BTreeMap, BTreeSet};

use mr_runtime::wire::Purpose;

use super::Settings;
use super::baseline::Baseline;
use super::example::example;
use super::model::{
    Difference, FunctionScore, Kill, MutantOutcome, MutantStatus, NotMutated, Scores, Statement,
    StatementReach, TestScore, Totals, lines_by_file, share,
};
use super::prepare::Instrumentation;
use super::set_cover::smallest_cover;
use super::suite::{MutantRun, Suite};

/// The scores so far, over all functions and programs.
#[derive(Default)]
pub struct Results {
    statuses: BTreeMap<usize, MutantStatus>,
    /// Whether each statement was run, by its file and offset.
    covered: BTreeMap<(String, usize), bool>,
    functions: Vec<FunctionScore>,
    not_mutated: BTreeSet<NotMutated>,
}

impl Results {
    /// Adds the score of the function of `suite`.
    pub fn add(&mut self, source: &Instrumentation, suite: &Suite, runs: &[MutantRun]) {
        let function = suite.function;
        let file = function.path.display().to_string();
        if suite.units.is_empty() {
            let (what, why) = (format!("`{}`", function.name), "a macro writes or includes it".to_owned());
            self.not_mutated.insert(NotMutated { file: file.clone(), line: function.line, what, why });
        }
        self.not_mutated.extend(suite.units.iter().flat_map(|&unit| source.not_mutated(&source.units[unit])));
        for it in runs {
            let status = self.statuses.entry(it.built.mutant.id).or_insert(it.status);
            *status = it.status.min(*status);
        }

        let (statements, points) = self.statements(source, suite);
        let totals = Totals::new(runs.iter().map(|it| it.status), statements.iter().map(|it| it.covered));
        let (mut relations, mut special_values, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for (column, baseline) in suite.baselines.iter().enumerate() {
            let kills = runs.iter().filter_map(|it| it.kills[column].as_ref());
            let score = test_score(baseline, kills.clone(), totals.killable(), &statements, &points);
            if baseline.test.purpose == Purpose::Relation {
                rows.push(BTreeSet::from_iter(kills.filter(|kill| kill.counts()).map(|kill| kill.mutant)));
                relations.push(score);
            } else {
                special_values.push(score);
            }
        }
        let doubt = suite.check.as_ref().and_then(|check| check.doubt.as_ref());
        let note = doubt.map(|doubt| format!("no mutant is set apart as equivalent: {doubt}"));
        self.functions.push(FunctionScore {
            name: function.name.clone(),
            module: function.module.clone(),
            file,
            line: function.line,
            totals,
            relation_score: share(rows.iter().flatten().collect::<BTreeSet<_>>().len(), totals.killable()),
            smallest_set: smallest_cover(&rows).into_iter().map(|row| relations[row].name.clone()).collect(),
            relations,
            special_values,
            statements,
            outcomes: runs.iter().map(|it| outcome(source, suite, it)).collect(),
            notes: Vec::from_iter(note),
        });
    }

    /// The statements of a suite's units, and the point of each.
    fn statements(&mut self, source: &Instrumentation, suite: &Suite) -> (Vec<Statement>, Vec<usize>) {
        let mut found = Vec::new();
        for (_, unit) in source.live_units().filter(|(id, _)| suite.units.contains(id)) {
            for (number, probe) in unit.mutations.statements.iter().enumerate() {
                let (file, point) = (source.file_of(unit), unit.statement_point(number));
                let covered = suite.baselines.iter().any(|baseline| baseline.runs(point));
                *self.covered.entry((file.clone(), probe.range.start)).or_default() |= covered;
                found.push((Statement { file, line: probe.line, covered }, point));
            }
        }
        found.into_iter().unzip()
    }

    pub fn finish(mut self, settings: &Settings) -> Scores {
        self.functions.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Scores {
            seeds: settings.seeds.clone(),
            shard: settings.shard,
            total: Totals::new(self.statuses.into_values(), self.covered.into_values()),
            functions: self.functions,
            not_mutated: self.not_mutated.into_iter().collect(),
        }
    }
}

fn test_score<'a>(
    baseline: &Baseline,
    kills: impl Iterator<Item = &'a Kill> + Clone,
    killable: usize,
    statements: &[Statement],
    points: &[usize],
) -> TestScore {
    let test = baseline.test;
    let killed = kills.clone().filter(|kill| kill.counts()).count();
    let run = || statements.iter().zip(points).filter(|&(_, &point)| baseline.runs(point)).map(|(it, _)| it);
    let reach =
        |(statement, point)| Some(StatementReach { statement, groups: baseline.reached.get(point)?.clone() });
    TestScore {
        name: test.name.clone(),
        test: test.test.clone(),
        line: test.line,
        dmo: test.dmo.clone(),
        rel: test.rel.clone(),
        cases: baseline.cases,
        killed,
        score: share(killed, killable),
        coverage: share(run().count(), statements.len()),
        covered_lines: lines_by_file(run()),
        kills: kills.cloned().collect(),
        reaches: points.iter().enumerate().filter_map(reach).collect(),
    }
}

fn outcome(source: &Instrumentation, suite: &Suite, run: &MutantRun) -> MutantOutcome {
    let tests = || suite.baselines.iter().map(|baseline| baseline.test).zip(&run.kills);
    let kills = || tests().filter_map(|(test, kill)| Some((test, kill.as_ref().filter(|it| it.counts())?)));
    MutantOutcome {
        mutant: run.built.mutant.clone(),
        status: run.status,
        cause: kills().map(|(_, kill)| kill.cause).min(),
        killed_by: kills().map(|(test, _)| test.name.clone()).collect(),
        difference: run.difference.as_ref().map(|difference| Difference {
            example: example(&source.index, suite.function, &difference.inputs),
            original: difference.original.text(),
            mutant: difference.mutant.text(),
        }),
    }
}
