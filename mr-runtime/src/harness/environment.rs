//! The environment variables and arguments that a test obeys.

use crate::exec::{Settings, Test, Token};
use crate::report::TOKEN_FILE;
use crate::search::{Budget, LongInputs, Plan};
use crate::wire::{Seeding, Variables};
use std::env;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

const DEFAULT_GROUPS: u64 = 10_000;
const TIME_LIMIT: Duration = Duration::from_millis(250);
/// Long enough that a busy machine checks the same groups as an idle one.
const TIME_LIMIT_OF_FIXED_SEED: Duration = Duration::from_secs(10);

/// How the user asked for the tests to be run.
pub(super) struct Environment {
    seeding: Seeding,
    cases: Option<u64>,
    replay: Option<Token>,
    /// The one package that the token is for, if `@package` follows it.
    replay_package: Option<String>,
    /// Whether the harness shows what a passing test prints.
    pub(super) shows_output: bool,
    /// nextest passes `--nocapture` to every test, which should not pay for tracking each number.
    in_nextest: bool,
}

fn variable(name: &str) -> Option<String> {
    Variables::of_this_process().text(name)
}

fn has_argument(wanted: &str) -> bool {
    env::args_os().any(|argument| argument == *wanted)
}

/// Whether the test harness gathers standard output and standard error into one text.
pub(super) fn is_captured() -> bool {
    !has_argument("--nocapture")
        && !has_argument("--no-capture")
        && variable("RUST_TEST_NOCAPTURE").is_none_or(|value| value == "0")
}

fn replay_text() -> Result<Option<String>, String> {
    let text = variable("MR_REPLAY");
    let Some(file) = text.as_ref().and_then(|text| text.strip_prefix(TOKEN_FILE)) else { return Ok(text) };
    let read = std::fs::read_to_string(file).map(|token| Some(token.trim().to_owned()));
    read.map_err(|cause| format!("MR_REPLAY names the file {file}, which cannot be read: {cause}"))
}

impl Environment {
    pub(super) fn read() -> Result<Environment, String> {
        let text = replay_text()?;
        let mut parts = text.iter().flat_map(|text| text.splitn(2, '@'));
        let replay = parts.next().map(|text| {
            text.parse().map_err(|cause| {
                format!("MR_REPLAY is no replay token: {cause}; copy it whole from a failure's `replay` line")
            })
        });
        Ok(Environment {
            seeding: Variables::of_this_process().seeding()?,
            cases: Variables::of_this_process().cases()?,
            replay: replay.transpose()?,
            replay_package: parts.next().map(String::from),
            in_nextest: variable("NEXTEST").is_some(),
            shows_output: !is_captured() || has_argument("--show-output"),
        })
    }

    /// The token that this test is to replay. It is an error to name a test and give it the token of another.
    pub(super) fn token_for(&self, test: &Test) -> Result<Option<&Token>, &'static str> {
        let is_elsewhere = self.replay_package.as_deref().is_some_and(|it| Some(it) != test.function.package);
        match &self.replay {
            _ if is_elsewhere => Ok(None),
            Some(token) if token.is_for(test) => Ok(Some(token)),
            // nextest names every test that it starts.
            Some(_) if has_argument(&test.path()) && !self.in_nextest => {
                Err("MR_REPLAY is the token of another test, or this one has been renamed since")
            }
            _ => Ok(None),
        }
    }

    pub(super) fn fixed_seed(&self, test: &Test, settings: Settings) -> Option<u64> {
        self.seeding.fixed_seed(settings.seed, test.identity())
    }

    pub(super) fn plan(&self, test: &Test, settings: Settings) -> Plan {
        let (fixed, cases) = (self.fixed_seed(test, settings), self.cases.or(settings.cases));
        Plan {
            seed: fixed.unwrap_or_else(|| RandomState::new().hash_one(test.identity()) % 1_000_000_000),
            groups: cases.unwrap_or(DEFAULT_GROUPS),
            time_limit: cases.is_none().then_some(if fixed.is_some() {
                TIME_LIMIT_OF_FIXED_SEED
            } else {
                TIME_LIMIT
            }),
            needs_evidence: true,
            long_inputs: LongInputs::Timed,
            shrink: Some(Budget::TIMED),
            last_failure: None,
            track_ranges: self.shows_output && !self.in_nextest,
            trace: None,
        }
    }
}
