//! What the report holds of one test.

use anyhow::Result;
use mr_runtime::wire::{Description, Purpose};
use serde::Serialize;

use super::attributes::Attributes;
use super::evidence::Evidence;
use super::groups::KeptGroups;
use super::run::{ExampleOutcome, Run};
use super::samples::{self, Sample};
use super::spread::{self, Spread};
use super::status::TestStatus;
use super::{notation, replay};
use crate::regions::PlottedMap;
use crate::text;
use crate::workspace::{Function, Test, Workspace};

/// How much of a message the page's search looks at, in characters.
const LONGEST_SEARCHED: usize = 20_000;

/// A relation, or the test of a known output.
#[derive(Serialize)]
pub struct TestReport {
    pub name: String,
    pub test: String,
    #[serde(rename = "role", serialize_with = "purpose_name")]
    pub purpose: Purpose,
    notation: String,
    pub verdict: TestStatus,
    pub checked: u64,
    pub excused: u64,
    pub skipped: Vec<Skipped>,
    /// What `cargo test` would print, or else what went wrong.
    message: Option<String>,
    pub replay: Option<String>,
    #[serde(skip)]
    pub subject: Test,
    #[serde(skip)]
    pub attribute: String,
    #[serde(skip)]
    pub evidence: Evidence,
    #[serde(skip)]
    pub examples: Vec<ExampleOutcome>,
    #[serde(skip)]
    pub samples: Vec<Sample>,
    /// How many groups the samples and the spreads come from.
    #[serde(skip)]
    pub sampled: usize,
    #[serde(skip)]
    pub spreads: Vec<Spread>,
    #[serde(skip)]
    pub region: Option<PlottedMap>,
    #[serde(skip)]
    pub notes: Vec<String>,
    #[serde(skip)]
    pub groups: Option<Result<KeptGroups>>,
}

#[derive(Serialize)]
pub struct Skipped {
    pub cause: String,
    pub groups: u64,
}

impl TestReport {
    pub(super) fn of(
        workspace: &Workspace,
        function: &Function,
        source: &Attributes,
        test: &Test,
        mut run: Run,
    ) -> Self {
        let message = run.message.as_mut().filter(|_| run.replay.is_some());
        let replay = message.and_then(|message| replay::complete(message, workspace, test));
        Self {
            name: test.name.clone(),
            test: test.test.clone(),
            purpose: test.purpose,
            notation: notation::of(test),
            verdict: run.verdict,
            checked: run.checked,
            excused: run.excused,
            subject: test.clone(),
            attribute: source.text(test),
            evidence: Evidence::of(test, &run),
            samples: samples::choose(function, test, &run.samples),
            sampled: run.samples.len(),
            spreads: spread::of(&run.samples, &test.histories),
            skipped: run.skipped.into_iter().map(|(cause, groups)| Skipped { cause, groups }).collect(),
            examples: run.examples,
            region: None,
            message: run.message,
            replay,
            notes: run.notes,
            groups: None,
        }
    }

    /// What the test states: a relation's notation, or the example that has a known output.
    pub(super) fn claim(&self) -> String {
        let Description { examples, dmo, rel, .. } = &*self.subject;
        match examples.first() {
            Some(example) if self.purpose == Purpose::Special => example.clone(),
            _ if rel.contains("after2(") && !self.notation.contains(dmo) => {
                notation::with_dmo(&self.notation, dmo)
            }
            _ => self.notation.clone(),
        }
    }

    pub(super) fn searched_message(&self) -> Option<String> {
        self.message.as_ref().map(|message| text::excerpt(message, LONGEST_SEARCHED))
    }

    /// Each parameter that is built for every call, with the `fixture` or `history` that builds it.
    pub(super) fn built(&self) -> impl Iterator<Item = &(String, String)> {
        let histories = self.subject.source.iter().filter(|(name, _)| self.subject.histories.contains(name));
        self.subject.fixtures.iter().chain(histories)
    }

    /// The relation's class, in words.
    pub(super) fn group_in_words(&self) -> String {
        let calls = |count: usize, kind: &str| match count {
            1 => format!("one {kind} call"),
            _ => format!("several {kind} calls"),
        };
        let (sources, follow_ups) = (self.subject.sources, self.subject.follow_ups);
        if follow_ups == 0 && sources <= 1 {
            return "A group is one call, with no follow-up.".to_owned();
        }
        let chance =
            if self.subject.deterministic { "" } else { " Part of the follow-up is drawn at random." };
        format!("A group is {} and {}.{chance}", calls(sources, "source"), calls(follow_ups, "follow-up"))
    }
}

fn purpose_name<S: serde::Serializer>(purpose: &Purpose, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(match purpose {
        Purpose::Relation => "relation",
        Purpose::Special => "special",
        Purpose::Discover => "discover",
    })
}
