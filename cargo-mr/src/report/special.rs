//! The table of special values against relations, after Singh, Kang and Singh.
//!
//! A special value is an `example(..)`. Its row has the test of its known output, and each relation with that value
//! as the source.

use mr_runtime::wire::Purpose;
use serde::Serialize;

use super::run::ExampleOutcome;
use super::status::TestStatus;
use super::test::TestReport;

/// The table of one function.
#[derive(Serialize)]
#[serde(transparent)]
pub struct SpecialValues {
    pub rows: Vec<Row>,
}

/// One special value.
#[derive(Serialize)]
pub struct Row {
    /// As it is written: `example(kg = 0, f = 0)`.
    example: String,
    /// `None` if it gives no output.
    pub known_output: Option<TestStatus>,
    /// One for each relation of the function.
    pub relations: Vec<Cell>,
}

/// What one relation made of one special value.
#[derive(Serialize)]
pub struct Cell {
    pub name: String,
    /// `None` if the example is another relation's own, or could not be run.
    pub outcome: Option<ExampleOutcome>,
}

impl SpecialValues {
    pub fn of(tests: &[TestReport]) -> Self {
        let mut rows: Vec<Row> = Vec::new();
        for example in tests.iter().flat_map(|test| &test.subject.examples) {
            if rows.iter().all(|row| row.example != *example) {
                rows.push(Row::of(example, tests));
            }
        }
        Self { rows }
    }

    /// The relations' names. There are none if there is no table to show.
    pub fn columns(&self) -> Vec<&str> {
        self.rows.iter().take(1).flat_map(|row| &row.relations).map(|cell| cell.name.as_str()).collect()
    }

    /// The special values on which some test fails.
    pub fn failed(&self) -> usize {
        self.rows.iter().filter(|row| row.has_failure()).count()
    }
}

impl Row {
    fn of(example: &str, tests: &[TestReport]) -> Self {
        let position = |test: &TestReport| test.subject.examples.iter().position(|it| it == example);
        let with = |purpose| tests.iter().filter(move |test| test.purpose == purpose);
        let cell = |test: &TestReport| Cell {
            name: test.name.clone(),
            outcome: position(test).and_then(|position| test.examples.get(position).cloned()),
        };
        Self {
            example: example.to_owned(),
            known_output: with(Purpose::Special)
                .find(|test| position(test).is_some())
                .map(|test| test.verdict),
            relations: with(Purpose::Relation).map(cell).collect(),
        }
    }

    /// `kg = 0, f = 0`
    pub fn values(&self) -> &str {
        let inner = self.example.strip_prefix("example(").and_then(|rest| rest.strip_suffix(')'));
        inner.unwrap_or(&self.example)
    }

    fn has_failure(&self) -> bool {
        let mut outcomes = self.relations.iter().filter_map(|cell| cell.outcome.as_ref());
        self.known_output.is_some_and(|verdict| verdict != TestStatus::Held)
            || outcomes.any(|outcome| outcome.verdict.failure().is_some())
    }
}
