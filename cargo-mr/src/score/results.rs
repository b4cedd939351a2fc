//! Numbers the mutants, and adds up what became of them over all functions and programs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Settings;
use super::baseline::Baseline;
use super::example::example;
use super::model::{
    Difference, FunctionScore, Kill, Mutant, MutantOutcome, MutantStatus, NotMutated, Scores, Statement,
    StatementReach, TestScore, Totals, lines_by_file, share,
};
use super::prepare::Instrumentation;
use super::set_cover::smallest_cover;
use super::suite::{BuiltMutant, MutantRun, Suite};
use super::switch::Arm;
use crate::protocol::Role;

/// A file, and a byte offset into it.
type FileOffset = (String, usize);

/// The scores so far, over all functions and programs.
#[derive(Default)]
pub struct Results {
    /// By a site and its new code, since several programs may hold one library.
    ids: HashMap<(FileOffset, usize, String), usize>,
    statuses: BTreeMap<usize, MutantStatus>,
    covered: BTreeMap<FileOffset, bool>,
    functions: Vec<FunctionScore>,
    not_mutated: BTreeSet<NotMutated>,
}

impl Results {
    /// The mutants of a program that has compiled, in source order.
    pub fn number(&mut self, source: &Instrumentation) -> Vec<BuiltMutant> {
        let mut built = Vec::new();
        for (number, unit) in source.live_units() {
            let mut changes = Vec::new();
            for (position, site) in unit.mutations.sites.iter().enumerate() {
                let point = unit.site_point(position);
                let arms = (1..).map(|number| Arm { point, number });
                changes.extend(site.changes.iter().zip(arms).map(|(change, arm)| (site, change, arm)));
            }
            changes.sort_by_key(|(_, change, _)| change.start);
            for (site, change, arm) in changes {
                let (file, next) = (source.file_of(unit), self.ids.len());
                let key = ((file.clone(), site.range.start), site.range.end, change.code.clone());
                let mutant = Mutant {
                    id: *self.ids.entry(key).or_insert(next),
                    file,
                    line: change.start.line,
                    column: change.start.column + 1,
                    function: unit.title.clone(),
                    operator: change.operator,
                    original: change.original.clone(),
                    replacement: change.replacement.clone(),
                };
                built.push(BuiltMutant { mutant, unit: number, arm, thresholds: change.thresholds.clone() });
            }
        }
        built
    }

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
        let totals = Totals::new(
            &runs.iter().map(|it| it.status).collect::<Vec<_>>(),
            &statements.iter().map(|statement| statement.covered).collect::<Vec<_>>(),
        );
        let (mut relations, mut special_values, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for (column, baseline) in suite.baselines.iter().enumerate() {
            let kills = runs.iter().filter_map(|it| it.kills[column].as_ref());
            let score = test_score(baseline, kills.clone(), totals.killable(), &statements, &points);
            if baseline.test.role == Role::Relation {
                rows.push(
                    kills.filter(|kill| kill.counts()).map(|kill| kill.mutant).collect::<BTreeSet<_>>(),
                );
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
        for unit in suite.units.iter().map(|&unit| &source.units[unit]).filter(|unit| unit.skipped.is_none())
        {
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
            total: Totals::new(
                &Vec::from_iter(self.statuses.into_values()),
                &Vec::from_iter(self.covered.into_values()),
            ),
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
    let kills = || {
        let kills = suite.baselines.iter().zip(&run.kills);
        kills
            .filter_map(|(baseline, kill)| Some((baseline.test, kill.as_ref().filter(|kill| kill.counts())?)))
    };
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
