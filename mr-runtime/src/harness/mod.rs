//! What a generated `#[test]` does. Only this module fails a test.

mod cache;
mod environment;
mod invocation;
mod stall;

use crate::base::skip::Skip;
use crate::exec::{Conditions, Executor, Mode, Outcome, Purpose, Start, Test, Token, Watch, with_executor};
use crate::report;
use crate::search::{Conclusion, Failure, Origin, judge, search};
use crate::tape::Fit;
use environment::{Environment, is_captured};
use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

/// For the threads that run the user's code in the place of the test's own.
const STACK_SIZE: usize = 16 << 20;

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
        let refused = |cause: &str| report::error(self, cause);
        let environment = Environment::read().map_err(|cause| refused(&cause))?;
        let token = environment.token_for(self).map_err(refused)?;
        let ending = stall::watched(self, |progress| {
            with_executor(self, Conditions { watch, progress, ..Conditions::default() }, |executor| {
                // A token that was left in the environment must not turn the test into a check of one group.
                if let Some(token) = token {
                    replay(executor, token)?;
                    println!("{}: the replayed group holds, so the ordinary run follows", self.path());
                }
                search_and_report(executor, &environment)
            })
        });
        ending.map_err(|cause| refused(&cause))?
    }

    fn check_on_another_thread(&'static self) -> Ending {
        let watch = Arc::new(Watch::default());
        let shared = Arc::clone(&watch);
        let worker = std::thread::Builder::new()
            .name(self.path())
            .stack_size(STACK_SIZE)
            .spawn(move || self.check(Some(shared)))
            .map_err(|cause| report::error(self, &format!("no thread for `timeout_ms`: {cause}")))?;
        loop {
            std::thread::sleep(Duration::from_millis(5));
            if worker.is_finished() {
                return worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
            if let Some(hung) = watch.hung() {
                let failure =
                    Failure::new(Outcome::TimedOut(hung.limit_ms), hung.case, hung.log, Origin::Unknown);
                return Err(report::failure(self, &failure, invocation::of_this_run().as_ref()));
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
            Err(report_failure(executor, failure))
        }
        Conclusion::Unchecked(why) => Err(report::unchecked(test, why, &findings.tally, plan.seed)),
        Conclusion::Held => {
            if plan.last_failure.is_some() {
                cache::forget(test);
            }
            let notes = [
                report::cut_short(test, &findings, &plan, !uses_cache),
                report::left_behind(test, &findings),
                report::too_many_constants(test, &executor.source.constants),
            ];
            for note in notes.into_iter().flatten() {
                // `eprintln!` would be captured, and the test passes.
                _ = writeln!(std::io::stderr(), "{note}");
            }
            Ok(environment.shows_output.then(|| report::summary(test, &findings, plan.seed)))
        }
    }
}

/// Runs the failing group last and under a line, so that what it prints stands apart from what all the others did.
fn report_failure(executor: &mut Executor, failure: &Failure) -> String {
    const MARK: &str = "(what the failing group prints, if anything, starts here)";
    if !matches!(failure.outcome, Outcome::TimedOut(_)) {
        println!("{MARK}");
        if !is_captured() && !std::io::stdout().is_terminal() {
            eprintln!("{MARK}");
        }
        executor.run(&Start::Replay(failure.case.clone()), Mode::default());
    }
    report::failure(executor.test, failure, invocation::of_this_run().as_ref())
}

/// `Ok` if the token's group holds.
fn replay(executor: &mut Executor, token: &Token) -> Result<(), String> {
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
    executor.source.replays_token = true;
    let execution = judge(executor, &Start::Replay(token.case.clone()), Mode::logged());
    match execution.outcome {
        Outcome::Skipped(skip) if skip != Skip::Undrawable && execution.fit != Fit::Altered => {
            stale(skip.cause())
        }
        _ if execution.fit != Fit::Exact => stale("its inputs lie outside the domain or the source"),
        outcome if outcome.is_failure() => {
            let failure = Failure::new(outcome, token.case.clone(), execution.log, Origin::Token);
            let failure = failure.with_variation(executor);
            Err(report_failure(executor, &failure))
        }
        _ => Ok(()),
    }
}
