//! What scoring finds. These types are the JSON of `cargo mr score`, which docs/score.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::selection::Shard;
use crate::text;

/// The scores of all the selected functions.
#[derive(Clone, Debug, Serialize)]
pub struct Scores {
    pub seeds: Vec<u64>,
    pub shard: Option<Shard>,
    /// Whether the command was stopped, so that this is only what was done by then.
    pub interrupted: bool,
    /// Counts a mutant or statement once, however many functions reach it.
    #[serde(flatten)]
    pub total: Totals,
    pub functions: Vec<FunctionScore>,
    pub not_mutated: Vec<NotMutated>,
}

/// Counts of mutants, with the score and the statement coverage as shares from 0 to 1.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Totals {
    pub mutants: usize,
    pub equivalent: usize,
    pub killed: usize,
    pub causes: Causes,
    pub score: f64,
    pub raw_score: f64,
    pub coverage: f64,
}

impl Totals {
    /// `covered` says of each statement whether it was run.
    pub fn new(
        outcomes: impl IntoIterator<Item = (MutantStatus, Option<KillCause>)>,
        covered: impl IntoIterator<Item = bool>,
    ) -> Self {
        let (statuses, causes): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
        let covered = Vec::from_iter(covered);
        let count = |wanted| statuses.iter().filter(|&&status| status == wanted).count();
        let (mutants, equivalent, killed) =
            (statuses.len(), count(MutantStatus::Equivalent), count(MutantStatus::Killed));
        Self {
            mutants,
            equivalent,
            killed,
            causes: causes.into_iter().flatten().collect(),
            score: share(killed, mutants - equivalent),
            raw_score: share(killed, mutants),
            coverage: share(covered.iter().filter(|&&covered| covered).count(), covered.len()),
        }
    }

    /// The mutants that the score is out of.
    pub fn killable(&self) -> usize {
        self.mutants - self.equivalent
    }
}

/// Kills by their cause. Only a violation is the work of a relation: any test that runs the code finds the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Causes {
    pub violation: usize,
    pub panic: usize,
    /// Hangs and crashes.
    pub other: usize,
}

impl FromIterator<KillCause> for Causes {
    fn from_iter<I: IntoIterator<Item = KillCause>>(all: I) -> Self {
        let mut causes = Self::default();
        for cause in all {
            *match cause {
                KillCause::Violation => &mut causes.violation,
                KillCause::Panic => &mut causes.panic,
                _ => &mut causes.other,
            } += 1;
        }
        causes
    }
}

/// `18 by a violation, 1 by a panic`
impl fmt::Display for Causes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} by a violation, {} by a panic", self.violation, self.panic)?;
        if self.other > 0 { write!(out, ", {} by a hang or a crash", self.other) } else { Ok(()) }
    }
}

/// A share of nothing is 0, so that checking nothing never looks good.
pub fn share(part: usize, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

/// An annotated function, together with the functions that it reaches.
#[derive(Clone, Debug, Serialize)]
pub struct FunctionScore {
    pub name: String,
    pub module: String,
    /// Every `file` is relative to the workspace's root.
    pub file: String,
    pub line: usize,
    #[serde(flatten)]
    pub totals: Totals,
    /// The score without the special values.
    pub relation_score: f64,
    pub smallest_set: Vec<String>,
    pub relations: Vec<TestScore>,
    pub special_values: Vec<TestScore>,
    pub statements: Vec<Statement>,
    pub outcomes: Vec<MutantOutcome>,
    /// What limited the measurement, in words.
    pub notes: Vec<String>,
}

impl FunctionScore {
    /// The relations, then the special values.
    pub fn tests(&self) -> impl Iterator<Item = &TestScore> {
        self.relations.iter().chain(&self.special_values)
    }

    /// The mutants that live and are not likely equivalent.
    pub fn survivors(&self) -> impl Iterator<Item = &MutantOutcome> {
        self.outcomes
            .iter()
            .filter(|outcome| matches!(outcome.status, MutantStatus::Survived | MutantStatus::Unreached))
    }

    /// The lines, by file, with a statement that no test runs.
    pub fn uncovered_lines(&self) -> BTreeMap<String, Vec<usize>> {
        lines_by_file(self.statements.iter().filter(|statement| !statement.covered))
    }
}

pub(super) fn lines_by_file<'a>(
    statements: impl Iterator<Item = &'a Statement>,
) -> BTreeMap<String, Vec<usize>> {
    let mut lines: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (file, line) in statements.map(|statement| (&statement.file, statement.line)).collect::<BTreeSet<_>>()
    {
        lines.entry(file.clone()).or_default().push(line);
    }
    lines
}

/// A relation, or the test of a special value.
#[derive(Clone, Debug, Serialize)]
pub struct TestScore {
    pub name: String,
    pub test: String,
    pub line: usize,
    pub dmo: String,
    pub rel: String,
    pub cases: u64,
    pub killed: usize,
    pub causes: Causes,
    pub score: f64,
    pub coverage: f64,
    pub covered_lines: BTreeMap<String, Vec<usize>>,
    pub kills: Vec<Kill>,
    pub reaches: Vec<StatementReach>,
}

/// For each seed, the number of the first group in which something happened, counting from 1.
pub type FirstGroups = Vec<Option<u64>>;

/// How one test killed one mutant.
#[derive(Clone, Debug, Serialize)]
pub struct Kill {
    /// The [`Mutant::id`].
    pub mutant: usize,
    pub cause: KillCause,
    pub groups: FirstGroups,
}

impl Kill {
    /// Whether it counts towards the score, which is that of the first seed.
    pub fn counts(&self) -> bool {
        self.groups[0].is_some()
    }
}

/// How soon one test ran one statement.
#[derive(Clone, Debug, Serialize)]
pub struct StatementReach {
    /// An index into [`FunctionScore::statements`].
    pub statement: usize,
    pub groups: FirstGroups,
}

/// A statement, and whether any test ran it.
#[derive(Clone, Debug, Serialize)]
pub struct Statement {
    pub file: String,
    pub line: usize,
    /// Its place in the file, which tells it from another on its line.
    #[serde(skip)]
    pub offset: usize,
    pub covered: bool,
}

/// One small change to the source.
#[derive(Clone, Debug, Serialize)]
pub struct Mutant {
    pub id: usize,
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The function whose body is changed.
    pub function: String,
    pub operator: MutationOperator,
    pub original: String,
    /// Empty for a deleted statement.
    pub replacement: String,
}

/// The change, on one line.
impl fmt::Display for Mutant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.operator {
            MutationOperator::DeleteStatement => {
                write!(out, "delete `{}`", text::fit(&self.original, 60, ".."))
            }
            _ => write!(out, "`{}` -> `{}`", self.original, self.replacement),
        }
    }
}

/// What one function's tests made of a mutant.
#[derive(Clone, Debug, Serialize)]
pub struct MutantOutcome {
    #[serde(flatten)]
    pub mutant: Mutant,
    pub status: MutantStatus,
    pub cause: Option<KillCause>,
    /// The names of relations and special values.
    pub killed_by: Vec<String>,
    pub difference: Option<Difference>,
    /// For a mutant that lives and was not seen to differ, why it is not set apart as equivalent.
    pub doubt: Option<String>,
}

/// What became of a mutant. Where the functions that reach it disagree, the total takes the earliest of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MutantStatus {
    Killed,
    Survived,
    Unreached,
    Equivalent,
}

impl fmt::Display for MutantStatus {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// How a test failed on a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum KillCause {
    Violation,
    Panic,
    Hang,
    StackOverflow,
    Memory,
    Abort,
}

impl fmt::Display for KillCause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Violation => "violation",
            Self::Panic => "panic",
            Self::Hang => "hang",
            Self::StackOverflow => "stack overflow",
            Self::Memory => "out of memory",
            Self::Abort => "abort",
        })
    }
}

/// The kinds of change that make mutants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MutationOperator {
    Arithmetic,
    Relational,
    Logical,
    InsertNegation,
    InsertComplement,
    DeleteNegation,
    OffByOne,
    DeleteOperand,
    DeleteStatement,
    Literal,
}

/// An input on which a mutant and the original differ.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    pub example: String,
    pub original: String,
    pub mutant: String,
}

/// Code that has no mutants, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct NotMutated {
    pub file: String,
    pub line: usize,
    pub what: String,
    pub why: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_equivalent_mutants_leave_the_denominator() {
        use MutantStatus::*;
        let totals = Totals::new(
            [Killed, Killed, Survived, Unreached, Equivalent].map(|it| (it, None)),
            [true, false],
        );
        assert_eq!((totals.score, totals.raw_score, totals.coverage), (0.5, 0.4, 0.5));
        assert_eq!(Totals::new([(Equivalent, None)], []).score, 0.0);
    }
}
