//! What a generated `#[test]` does. Only this module fails a test.

mod cache;
pub(crate) mod environment;

use crate::base::skip::Skip;
use crate::compare::Tolerance;
use crate::exec::describe::{Purpose, Test};
use crate::exec::judge::{Account, Care, Case, Outcome, Runner, Start};
use crate::exec::panics::{Unwound, catch};
use crate::exec::token::Token;
use crate::exec::watch::Watch;
use crate::exec::{Job, Limits, Manner, Run};
use crate::harness::environment::{Environment, has_argument};
use crate::report::{self, Origin};
use crate::search::spread::Spread;
use crate::search::{Conclusion, Failure, Search};
use crate::tape::constants::Constants;
use std::sync::Arc;
use std::time::Duration;

/// `Ok` holds what to print, if anything, and `Err` the report of a failed test.
type Ending = Result<Option<String>, String>;

/// Sets up a test's inputs and gives its group to `job`. An error is a fault in the attribute.
pub(crate) fn execute(
    test: &'static Test,
    manner: Manner,
    constants: Constants,
    job: Job,
) -> Result<(), String> {
    execute_watched(test, manner, constants, None, job)
}

fn execute_watched(
    test: &'static Test,
    manner: Manner,
    constants: Constants,
    watch: Option<Arc<Watch>>,
    job: Job,
) -> Result<(), String> {
    let mut run =
        Run { constants, tolerance: Tolerance::Default, test, manner, limits: Limits::default(), watch, job };
    let result = catch(|| {
        (test.function.constants)(&mut run.constants);
        (test.body)(&mut run);
    });
    result.map_err(|unwound| match unwound {
        Unwound::Refused(message) => message,
        Unwound::Skipped(skip) => format!("a setting cannot be worked out: {}", skip.cause()),
        Unwound::Panicked(panic) => format!("a domain or setting panicked: {}", report::panic_text(&panic)),
    })
}

impl Test {
    pub fn run(&'static self) {
        self.end(&|| self.check(None));
    }

    /// For a test with `timeout_ms`. It is `#[inline]` so that no other user compiles the code for threads.
    #[inline]
    pub fn run_watched(&'static self) {
        self.end(&|| self.check_on_another_thread());
    }

    fn end(&'static self, check: &dyn Fn() -> Ending) {
        let ending = match std::env::var("MR_PROTOCOL") {
            Ok(mode) if !mode.is_empty() => crate::wire::speak(self, &mode).map(|()| None),
            _ if self.purpose == Purpose::Discover => Ok(Some(format!(
                "`{0}` has no relation yet; `cargo mr discover {0}` looks for some",
                self.function.name
            ))),
            _ => check(),
        };
        match ending {
            Ok(None) => {}
            Ok(Some(line)) => println!("{line}"),
            Err(report) => {
                // The report says it all, so the test fails without a second message or a backtrace of ours.
                eprintln!("{report}");
                std::panic::resume_unwind(Box::new(report));
            }
        }
    }

    fn check(&'static self, watch: Option<Arc<Watch>>) -> Ending {
        let environment = Environment::read().map_err(|cause| report::error(self, &cause))?;
        let mut ending = Ok(None);
        let job = &mut |runner: &mut Runner| ending = conduct(runner, &environment);
        execute_watched(self, Manner::default(), Constants::default(), watch, job)
            .map_err(|cause| report::error(self, &cause))?;
        ending
    }

    #[inline]
    fn check_on_another_thread(&'static self) -> Ending {
        let watch = Arc::new(Watch::default());
        let shared = watch.clone();
        let worker = std::thread::Builder::new().name(self.path()).stack_size(16 << 20);
        let worker = worker
            .spawn(move || self.check(Some(shared)))
            .map_err(|cause| report::error(self, &format!("no thread for `timeout_ms`: {cause}")))?;
        loop {
            std::thread::sleep(Duration::from_millis(5));
            if worker.is_finished() {
                return worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
            if let Some((limit, log, case)) = watch.hung() {
                let account = Account { log, ..Account::default() };
                let failure =
                    Failure { outcome: Outcome::TimedOut(limit), case, account, remarks: Vec::new() };
                return Err(report::failure(self, &failure, Origin::Unknown));
            }
        }
    }
}

fn conduct(runner: &mut Runner, environment: &Environment) -> Ending {
    let test = runner.test;
    match &environment.replay {
        Some(token) if token.is_for(test) => return replay(runner, token),
        Some(_) if has_argument(&test.path()) => {
            return Err(report::error(
                test,
                "MR_REPLAY is the token of another test, or this one has been renamed since",
            ));
        }
        _ => {}
    }
    let plan = environment.plan(test, runner.limits);
    let caches = environment.fixed_seed(test, runner.limits).is_none();
    let cached = caches.then(|| cache::load(test)).flatten();
    let still_fails = cached.as_ref().and_then(|case| {
        cache::could_be_drawn(runner, case).then_some(())?;
        let outcome = runner.judge(Start::Replay(case), Care::default());
        outcome.is_failure().then(|| (outcome, case.clone()))
    });
    let mut search = Search::new(runner, &plan);
    search.spread = (environment.shows_output && !environment.in_nextest).then(Spread::default);
    let from_cache = still_fails.is_some();
    let conclusion = match still_fails {
        Some((outcome, case)) => search.failure(outcome, case),
        None => search.run(),
    };
    match conclusion {
        Conclusion::Failed(failure) => {
            if caches {
                cache::store(test, &failure.case);
            }
            Err(report::failure(
                test,
                &failure,
                if from_cache { Origin::Cache } else { Origin::Search(&search.tally, plan.seed) },
            ))
        }
        Conclusion::Unchecked(why) => Err(report::unchecked(test, why, &search.tally, plan.seed)),
        Conclusion::Held => {
            if cached.is_some() {
                cache::forget(test);
            }
            if search.tally.out_of_time && !caches {
                report::note_time_limit(test, &search.tally);
            }
            let ranges = search.spread.as_ref().map(Spread::text).unwrap_or_default();
            Ok(environment.shows_output.then(|| report::summary(test, &search.tally, plan.seed, &ranges)))
        }
    }
}

fn replay(runner: &mut Runner, token: &Token) -> Ending {
    let test = runner.test;
    let stale = |cause: &str| {
        Err(report::error(
            test,
            &format!("MR_REPLAY no longer fits this test: {cause}; run it again without the token"),
        ))
    };
    if !token.fits_types_of(test) {
        return stale("its parameters, `vars` or examples have changed");
    }
    let case: &Case = &token.case;
    match runner.judge(Start::Replay(case), Care::LOGGED) {
        Outcome::Skipped(skip) if skip != Skip::Undrawable && !runner.group.source.misfit => {
            stale(skip.cause())
        }
        _ if !runner.group.source.fitted() => stale("its inputs lie outside the domain or the source"),
        outcome if outcome.is_failure() => {
            let failure =
                Failure { outcome, case: case.clone(), account: runner.take_account(), remarks: Vec::new() };
            Err(report::failure(test, &failure, Origin::Token))
        }
        _ => Ok(Some(format!("{}: the replayed group holds", test.path()))),
    }
}
