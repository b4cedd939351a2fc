//! Numbers the mutants, and adds up what became of them over all functions and programs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Settings;
use super::cover::smallest_cover;
use super::example::example;
use super::judge::{Bench, Judged, Planted};
use super::model::{
    Difference, FunctionScore, Kill, Mutant, NotMutated, Outcome, Reach, Scores, Statement, Status, Tally,
    TestScore, lines_by_file, share,
};
use super::prepare::{Prepared, Subject};
use super::switch::Arm;
use super::trial::{Baseline, Killed};
use crate::protocol::Role;
use crate::source::reach;
use crate::workspace::Function;

/// A file, and an offset into it.
type Place = (String, usize);

#[derive(Default)]
pub struct Ledger {
    /// By a site and its new code, since several programs may hold one library.
    ids: HashMap<(Place, usize, String), usize>,
    statuses: BTreeMap<usize, Status>,
    covered: BTreeMap<Place, bool>,
    functions: Vec<FunctionScore>,
    not_mutated: BTreeSet<NotMutated>,
}

impl Ledger {
    /// The mutants of a program that has compiled, in source order.
    pub fn number(&mut self, prepared: &Prepared) -> Vec<Planted> {
        let mut planted = Vec::new();
        for (number, unit) in prepared.units.iter().enumerate().filter(|(_, unit)| unit.untouched.is_none()) {
            let mut changes = Vec::new();
            for (position, site) in unit.plan.sites.iter().enumerate() {
                let point = unit.site_point(position);
                changes.extend(
                    site.changes
                        .iter()
                        .zip(1..)
                        .map(|(change, number)| (site, change, Arm { point, number })),
                );
            }
            changes.sort_by_key(|(_, change, _)| change.start);
            for (site, change, arm) in changes {
                let (file, next) = (prepared.file_of(unit), self.ids.len());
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
                planted.push(Planted {
                    mutant,
                    unit: number,
                    arm,
                    thresholds: reach::finite(&change.thresholds),
                });
            }
        }
        planted
    }

    pub fn add(
        &mut self,
        prepared: &Prepared,
        function: &Function,
        subject: &Subject,
        bench: &Bench,
        judged: &[Judged],
    ) {
        let file = function.path.display().to_string();
        if subject.unit.is_none() {
            let (what, why) = (format!("`{}`", function.name), "a macro writes or includes it".to_owned());
            self.not_mutated.insert(NotMutated { file: file.clone(), line: function.line, what, why });
        }
        self.not_mutated
            .extend(bench.units.iter().flat_map(|&unit| prepared.not_mutated(&prepared.units[unit])));
        for it in judged {
            let status = self.statuses.entry(it.planted.mutant.id).or_insert(it.status);
            *status = it.status.min(*status);
        }

        let (statements, points) = self.statements(prepared, bench);
        let tally = Tally::new(
            &judged.iter().map(|it| it.status).collect::<Vec<_>>(),
            &statements.iter().map(|statement| statement.covered).collect::<Vec<_>>(),
        );
        let (mut relations, mut special_values, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for (column, baseline) in bench.baselines.iter().enumerate() {
            let kills =
                judged.iter().filter_map(|it| Some((it.planted.mutant.id, it.kills[column].as_ref()?)));
            let score = test_score(baseline, kills.clone(), tally.killable(), &statements, &points);
            if baseline.test.role == Role::Relation {
                rows.push(kills.filter(|(_, kill)| kill.counts()).map(|(id, _)| id).collect::<BTreeSet<_>>());
                relations.push(score);
            } else {
                special_values.push(score);
            }
        }
        let doubt = bench.reference.as_ref().and_then(|reference| reference.doubt.as_ref());
        self.functions.push(FunctionScore {
            name: function.name.clone(),
            module: function.module.clone(),
            file,
            line: function.line,
            tally,
            relation_score: share(rows.iter().flatten().collect::<BTreeSet<_>>().len(), tally.killable()),
            smallest_set: smallest_cover(&rows).into_iter().map(|row| relations[row].name.clone()).collect(),
            relations,
            special_values,
            statements,
            outcomes: judged.iter().map(|it| outcome(prepared, function, bench, it)).collect(),
            notes: doubt
                .iter()
                .map(|doubt| format!("no mutant is set apart as equivalent: {doubt}"))
                .collect(),
        });
    }

    /// The statements of a bench's units, and the point of each.
    fn statements(&mut self, prepared: &Prepared, bench: &Bench) -> (Vec<Statement>, Vec<usize>) {
        let mut found = Vec::new();
        for unit in
            bench.units.iter().map(|&unit| &prepared.units[unit]).filter(|unit| unit.untouched.is_none())
        {
            for (number, probe) in unit.plan.statements.iter().enumerate() {
                let (file, point) = (prepared.file_of(unit), unit.statement_point(number));
                let covered = bench.baselines.iter().any(|baseline| baseline.runs(point));
                *self.covered.entry((file.clone(), probe.range.start)).or_default() |= covered;
                found.push((Statement { file, line: probe.line, covered }, point));
            }
        }
        found.into_iter().unzip()
    }

    pub fn close(mut self, settings: &Settings) -> Scores {
        self.functions.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Scores {
            seeds: settings.seeds.clone(),
            shard: settings.shard,
            total: Tally::new(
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
    kills: impl Iterator<Item = (usize, &'a Killed)> + Clone,
    killable: usize,
    statements: &[Statement],
    points: &[usize],
) -> TestScore {
    let test = baseline.test;
    let killed = kills.clone().filter(|(_, kill)| kill.counts()).count();
    let run = || statements.iter().zip(points).filter(|&(_, &point)| baseline.runs(point)).map(|(it, _)| it);
    let reach = |(statement, point)| Some(Reach { statement, groups: baseline.reached.get(point)?.clone() });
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
        kills: kills
            .map(|(mutant, kill)| Kill { mutant, cause: kill.cause, groups: kill.groups.clone() })
            .collect(),
        reaches: points.iter().enumerate().filter_map(reach).collect(),
    }
}

fn outcome(prepared: &Prepared, function: &Function, bench: &Bench, judged: &Judged) -> Outcome {
    let kills = || {
        let kills = bench.baselines.iter().zip(&judged.kills);
        kills
            .filter_map(|(baseline, kill)| Some((baseline.test, kill.as_ref().filter(|kill| kill.counts())?)))
    };
    Outcome {
        mutant: judged.planted.mutant.clone(),
        status: judged.status,
        cause: kills().map(|(_, kill)| kill.cause).min(),
        killed_by: kills().map(|(test, _)| test.name.clone()).collect(),
        difference: judged.witness.as_ref().map(|witness| Difference {
            example: example(&prepared.index, function, &witness.inputs),
            original: witness.original.text(),
            mutant: witness.mutant.text(),
        }),
    }
}
