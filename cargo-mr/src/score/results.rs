//! Adds up what became of the mutants, over all functions and programs.

use std::collections::{BTreeMap, BTreeSet};

use mr_runtime::wire::Purpose;

use super::baseline::Baseline;
use super::example::example;
use super::model::{
    Difference, FunctionScore, Kill, MutantOutcome, NotMutated, Scores, Statement, StatementReach, TestScore,
    Totals, lines_by_file, share,
};
use super::prepare::Instrumentation;
use super::selection::Shard;
use super::set_cover::smallest_cover;
use super::suite::{MutantRun, Suite};

/// The scores so far, over all functions and programs.
#[derive(Default)]
pub struct Results {
    functions: Vec<FunctionScore>,
    /// The function that is being scored, as far as it has got.
    unfinished: Option<FunctionScore>,
    not_mutated: BTreeSet<NotMutated>,
}

impl Results {
    pub(super) fn add(&mut self, score: FunctionScore) {
        self.functions.push(score);
        self.unfinished = None;
    }

    pub(super) fn set_unfinished(&mut self, score: FunctionScore) {
        self.unfinished = Some(score);
    }

    pub fn unfinished(&self) -> Option<&FunctionScore> {
        self.unfinished.as_ref()
    }

    /// Notes what has no mutants in the code that `suite` runs.
    pub(super) fn add_omissions(&mut self, source: &Instrumentation, suite: &Suite) {
        let function = suite.function;
        if suite.units.is_empty() {
            let (what, why) = (format!("`{}`", function.name), "a macro writes or includes it".to_owned());
            let file = function.path.display().to_string();
            self.not_mutated.insert(NotMutated { file, line: function.line, what, why });
        }
        self.not_mutated.extend(suite.units.iter().flat_map(|&unit| source.not_mutated(&source.units[unit])));
    }

    /// The totals count a mutant or a statement once, with the best that any function's tests made of it.
    pub fn scores(&self, seeds: &[u64], shard: Option<Shard>) -> Scores {
        let mut functions: Vec<FunctionScore> =
            self.functions.iter().chain(&self.unfinished).cloned().collect();
        functions.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        let (mut outcomes, mut covered) = (BTreeMap::new(), BTreeMap::new());
        for function in &functions {
            for MutantOutcome { mutant, status, cause, .. } in &function.outcomes {
                let best = outcomes.entry(mutant.id).or_insert((*status, *cause));
                *best = (*status, *cause).min(*best);
            }
            for statement in &function.statements {
                *covered.entry((&statement.file, statement.offset)).or_default() |= statement.covered;
            }
        }
        Scores {
            seeds: seeds.to_vec(),
            shard,
            interrupted: false,
            total: Totals::new(outcomes.into_values(), covered.into_values()),
            not_mutated: self.not_mutated.iter().cloned().collect(),
            functions,
        }
    }
}

/// The score of the function of `suite`.
pub fn function_score(source: &Instrumentation, suite: &Suite, runs: &[MutantRun]) -> FunctionScore {
    let (statements, points) = statements(source, suite);
    let outcomes: Vec<MutantOutcome> = runs.iter().map(|it| outcome(source, suite, it)).collect();
    let totals =
        Totals::new(outcomes.iter().map(|it| (it.status, it.cause)), statements.iter().map(|it| it.covered));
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
    let function = suite.function;
    let doubt = suite.doubt().filter(|_| outcomes.iter().any(|outcome| outcome.doubt.is_some()));
    FunctionScore {
        name: function.name.clone(),
        module: function.module.clone(),
        file: function.path.display().to_string(),
        line: function.line,
        totals,
        relation_score: share(rows.iter().flatten().collect::<BTreeSet<_>>().len(), totals.killable()),
        smallest_set: smallest_cover(&rows).into_iter().map(|row| relations[row].name.clone()).collect(),
        relations,
        special_values,
        statements,
        outcomes,
        notes: Vec::from_iter(doubt.map(|doubt| format!("no mutant is set apart as equivalent: {doubt}"))),
    }
}

/// The statements of a suite's units, and the point of each.
fn statements(source: &Instrumentation, suite: &Suite) -> (Vec<Statement>, Vec<usize>) {
    let mut found = Vec::new();
    for (_, unit) in source.live_units().filter(|(id, unit)| suite.units.contains(id) && !unit.is_excluded) {
        for (number, probe) in unit.mutations.statements.iter().enumerate() {
            let (file, point) = (source.file_of(unit), unit.statement_point(number));
            let covered = suite.baselines.iter().any(|baseline| baseline.runs(point));
            found.push((Statement { file, line: probe.line, offset: probe.range.start, covered }, point));
        }
    }
    found.into_iter().unzip()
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
        causes: kills.clone().filter(|kill| kill.counts()).map(|kill| kill.cause).collect(),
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
            example: match tests().any(|(test, _)| !test.histories.is_empty()) {
                // No `example` can give a history, so its steps are shown as they are.
                true => {
                    let input =
                        |(name, text): &(String, String)| format!("{name}: {}", text.replace('\n', " "));
                    difference.inputs.iter().map(input).collect::<Vec<_>>().join(", ")
                }
                false => example(&source.index, suite.function, &difference.inputs),
            },
            original: difference.original.text(),
            mutant: difference.mutant.text(),
        }),
        doubt: run.doubt.clone(),
    }
}
