//! What a generated `#[test]` does. Only this module fails a test.

mod cache;
mod environment;

use crate::base::skip::Skip;
use crate::exec::{Conditions, Executor, Mode, Outcome, Purpose, Start, Test, Token, Watch, with_executor};
use crate::report;
use crate::search::{Conclusion, Failure, Origin, judge, search};
use crate::tape::Fit;
use environment::{Environment, has_argument};
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

/// `Ok` holds what to print, if anything, and `Err` the report of a failed test.
type Ending = Result<Option<String>, String>;

impl Test {
    pub fn run(&'static self) {
        self.end(|| self.check(None));
    }

    /// For a test with `timeout_ms`.
    pub fn run_watched(&'static self) {
        self.end(|| self.check_on_another_thread());
    }

    fn end(&'static self, check: impl FnOnce() -> Ending) {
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
        let ending = Environment::read().and_then(|environment| {
            with_executor(self, Conditions { watch, ..Conditions::default() }, |executor| match &environment
                .replay
            {
                Some(token) if token.is_for(self) => replay(executor, token),
                Some(_) if has_argument(&self.path()) => Err(report::error(
                    self,
                    "MR_REPLAY is the token of another test, or this one has been renamed since",
                )),
                _ => search_and_report(executor, &environment),
            })
        });
        ending.map_err(|cause| report::error(self, &cause))?
    }

    fn check_on_another_thread(&'static self) -> Ending {
        let watch = Arc::new(Watch::default());
        let shared = Arc::clone(&watch);
        let worker = std::thread::Builder::new()
            .name(self.path())
            .stack_size(16 << 20)
            .spawn(move || self.check(Some(shared)))
            .map_err(|cause| report::error(self, &format!("no thread for `timeout_ms`: {cause}")))?;
        loop {
            std::thread::sleep(Duration::from_millis(5));
            if worker.is_finished() {
                return worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
            if let Some(hung) = watch.hung() {
                let (outcome, origin) = (Outcome::TimedOut(hung.limit_ms), Origin::Unknown);
                let failure =
                    Failure { outcome, case: hung.case, log: hung.log, origin, remarks: Vec::new() };
                return Err(report::failure(self, &failure));
            }
        }
    }
}

fn search_and_report(executor: &mut Executor, environment: &Environment) -> Ending {
    let test = executor.test;
    let mut plan = environment.plan(test, executor.settings);
    // A fixed seed must give one verdict, whatever earlier runs left behind.
    let uses_cache = environment.fixed_seed(test, executor.settings).is_none();
    if uses_cache {
        plan.last_failure = cache::load(test);
    }
    let findings = search(executor, &plan);
    match &findings.conclusion {
        Conclusion::Failed(failure) => {
            if uses_cache {
                cache::store(test, &failure.case);
            }
            Err(report::failure(test, failure))
        }
        Conclusion::Unchecked(why) => Err(report::unchecked(test, *why, &findings.tally, plan.seed)),
        Conclusion::Held => {
            if plan.last_failure.is_some() {
                cache::forget(test);
            }
            if let Some(limit) = plan.time_limit.filter(|_| findings.out_of_time && !uses_cache) {
                // `eprintln!` would be captured, and the test passes.
                _ = writeln!(
                    std::io::stderr(),
                    "note: {} stopped at its limit of {} s, after {} of {} groups; set `cases` so that a fixed seed \
                     checks the same groups on every machine",
                    test.path(),
                    limit.as_secs(),
                    findings.tally.checked,
                    plan.groups,
                );
            }
            Ok(environment.shows_output.then(|| report::summary(test, &findings, plan.seed)))
        }
    }
}

fn replay(executor: &mut Executor, token: &Token) -> Ending {
    let test = executor.test;
    let stale = |cause: &str| {
        Err(report::error(
            test,
            &format!("MR_REPLAY no longer fits this test: {cause}; run it again without the token"),
        ))
    };
    if !token.fits_types_of(test) {
        return stale("its parameters, `vars` or examples have changed");
    }
    let execution = judge(executor, &Start::Replay(token.case.clone()), Mode::logged());
    match execution.outcome {
        Outcome::Skipped(skip) if skip != Skip::Undrawable && execution.fit != Fit::Altered => {
            stale(skip.cause())
        }
        _ if execution.fit != Fit::Exact => stale("its inputs lie outside the domain or the source"),
        outcome if outcome.is_failure() => {
            let (case, log) = (token.case.clone(), execution.log);
            Err(report::failure(
                test,
                &Failure { outcome, case, log, origin: Origin::Token, remarks: Vec::new() },
            ))
        }
        _ => Ok(Some(format!("{}: the replayed group holds", test.path()))),
    }
}
