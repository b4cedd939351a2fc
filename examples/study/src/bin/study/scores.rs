//! The JSON of `cargo mr score`, gathered by program.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::lab::Lab;
use crate::programs::Program;

#[derive(Deserialize)]
pub struct Scores {
    functions: Vec<Function>,
}

#[derive(Deserialize)]
pub struct Function {
    name: String,
    module: String,
    pub relations: Vec<Relation>,
    statements: Vec<Line>,
    outcomes: Vec<Outcome>,
}

#[derive(Deserialize)]
pub struct Relation {
    pub name: String,
    kills: Vec<Kill>,
    reaches: Vec<Reach>,
}

#[derive(Deserialize)]
struct Kill {
    mutant: usize,
    groups: Vec<Option<u64>>,
}

#[derive(Deserialize)]
struct Reach {
    statement: usize,
    groups: Vec<Option<u64>>,
}

#[derive(Deserialize)]
struct Line {
    line: u32,
}

#[derive(Deserialize)]
struct Outcome {
    id: usize,
    status: Status,
    #[serde(flatten)]
    mutant: Mutant,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Status {
    Killed,
    Survived,
    Unreached,
    Equivalent,
}

/// This tells a mutant in every experiment, as none of them moves a line of a program.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mutant {
    line: u32,
    column: u32,
    original: String,
    replacement: String,
}

/// The first so many groups of one of a run's seeds.
#[derive(Clone, Copy)]
pub struct Trial {
    pub seed: usize,
    pub groups: u64,
}

impl Trial {
    pub const WHOLE: Trial = Trial { seed: 0, groups: u64::MAX };

    fn includes(self, first_groups: &[Option<u64>]) -> bool {
        first_groups[self.seed].is_some_and(|group| group <= self.groups)
    }
}

/// Some functions of one program.
pub struct Subject<'a>(pub Vec<&'a Function>);

impl Scores {
    pub fn whole(&self, program: &Program) -> Subject<'_> {
        Subject(self.functions.iter().filter(|it| it.module.ends_with(program.module)).collect())
    }

    pub fn main_function(&self, program: &Program) -> Subject<'_> {
        Subject(self.functions.iter().filter(|it| it.name == program.function).collect())
    }

    /// Otherwise a mutant that was never made would be counted as a survivor.
    pub fn check_mutants(&self, reference: &Scores) -> Result<()> {
        for function in &self.functions {
            let theirs = Subject(reference.functions.iter().filter(|it| it.name == function.name).collect());
            let same = theirs.mutants() == Subject(vec![function]).mutants();
            ensure!(same, "`{}` has other mutants than in the run with default settings", function.name);
        }
        Ok(())
    }
}

impl<'a> Subject<'a> {
    pub fn relations(&self) -> usize {
        self.0.iter().map(|function| function.relations.len()).sum()
    }

    pub fn mutants(&self) -> BTreeSet<&'a Mutant> {
        self.outcomes().map(|outcome| &outcome.mutant).collect()
    }

    /// Those that are not likely equivalent.
    pub fn killable(&self) -> BTreeSet<&'a Mutant> {
        self.outcomes().filter(|it| it.status != Status::Equivalent).map(|it| &it.mutant).collect()
    }

    /// How many of `killable` the chosen relations kill.
    pub fn kills(&self, killable: &BTreeSet<&Mutant>, trial: Trial, chosen: impl Fn(&str) -> bool) -> usize {
        let mutants: BTreeMap<usize, &Mutant> = self.outcomes().map(|it| (it.id, &it.mutant)).collect();
        let relations = self.0.iter().flat_map(|it| &it.relations).filter(|it| chosen(&it.name));
        let kills = relations.flat_map(|it| &it.kills).filter(|kill| trial.includes(&kill.groups));
        kills.map(|kill| mutants[&kill.mutant]).collect::<BTreeSet<_>>().intersection(killable).count()
    }

    pub fn score(&self, killable: &BTreeSet<&Mutant>, trial: Trial, chosen: impl Fn(&str) -> bool) -> f64 {
        self.kills(killable, trial, chosen) as f64 / killable.len() as f64
    }

    pub fn coverage(&self, trial: Trial) -> f64 {
        // Two functions may share a statement, which is then known by its line and its place in that line.
        let mut covered = BTreeMap::new();
        for function in &self.0 {
            let reaches = function.relations.iter().flat_map(|it| &it.reaches);
            let reached: BTreeSet<_> =
                reaches.filter(|it| trial.includes(&it.groups)).map(|it| it.statement).collect();
            for (index, Line { line }) in function.statements.iter().enumerate() {
                let place = function.statements[..index].iter().filter(|it| it.line == *line).count();
                *covered.entry((line, place)).or_insert(false) |= reached.contains(&index);
            }
        }
        covered.values().filter(|&&is_covered| is_covered).count() as f64 / covered.len() as f64
    }

    fn outcomes(&self) -> impl Iterator<Item = &'a Outcome> {
        self.0.iter().flat_map(|function| &function.outcomes)
    }
}

/// The run with default settings. It decides which mutants are likely equivalent for all the others.
#[derive(Default)]
pub struct Reference(Option<Scores>);

impl Reference {
    pub fn get(&mut self) -> Result<&Scores> {
        let scores = match self.0.take() {
            Some(scores) => scores,
            None => Lab::of_programs("scores", |program| program.source.into())?.cargo_mr(&["score"])?,
        };
        Ok(self.0.insert(scores))
    }
}

#[test]
fn a_trial_counts_what_its_seed_did_within_its_groups() {
    let outcome = |id, status| serde_json::json!({"id": id, "status": status, "line": id, "column": 1, "original": "a", "replacement": "b"});
    let function = serde_json::json!({
        "name": "f", "module": "m", "statements": [{"line": 1}, {"line": 1}],
        "outcomes": [outcome(4, "killed"), outcome(5, "survived"), outcome(6, "equivalent")],
        "relations": [{"name": "r", "kills": [{"mutant": 4, "groups": [10, null]}],
                       "reaches": [{"statement": 1, "groups": [10, 1]}]}],
    });
    let function: Function = serde_json::from_value(function).unwrap();
    let subject = Subject(vec![&function]);
    let figures = [(0, 9), (0, 10), (1, 10)].map(|(seed, groups)| {
        let trial = Trial { seed, groups };
        (subject.score(&subject.killable(), trial, |_| true), subject.coverage(trial))
    });
    assert_eq!(figures, [(0.0, 0.0), (0.5, 0.5), (0.0, 0.5)]);
}
