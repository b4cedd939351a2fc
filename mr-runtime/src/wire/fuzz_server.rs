//! The test program's end of `cargo mr fuzz`.

use super::fuzz::{Drawn, Event, Finding, JOURNAL, Progress, Query, Reach, Turn};
use super::server::{Outbox, verdict_of_failure};
use super::{Message, Tape};
use crate::base::random::scrambled;
use crate::base::skip::refuse;
use crate::exec::{Executor, InputLog, Mode, Start, Token};
use crate::fuzz::{self, Fuzzer, Journal, Motive, Suspect};
use crate::report::{self, Invocation};
use crate::search::mutate::Dice;
use crate::search::{Budget, Failure, Origin, Tally, judge};
use crate::tape;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The longest silence while groups keep ending.
const PULSE: Duration = Duration::from_millis(100);

/// What lasts from one query to the next.
#[derive(Default)]
struct State {
    fuzzer: Option<Fuzzer>,
    last: Option<Found>,
}

/// A suspect, with what its report says besides.
struct Found {
    suspect: Suspect,
    origin: Origin,
    invocation: Invocation,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

pub(super) fn answer(executor: &mut Executor, query: &Query) {
    let journal = PathBuf::from(std::env::var_os(JOURNAL).unwrap_or_default());
    STATE.with_borrow_mut(|state| match query {
        Query::Search(turn) => search(executor, state, turn, &journal),
        Query::Shrink => {
            state.last = state.last.take().map(|found| tell_of(executor, found, Some(Budget::TIMED)));
        }
        Query::Retrace => retrace(executor, &journal),
    });
}

/// Sends at once, since the next group may end the process.
fn tell(events: impl IntoIterator<Item = Event>) {
    let mut outbox = Outbox::default();
    events.into_iter().for_each(|event| outbox.send(Message::Fuzz(event)));
    outbox.flush();
}

fn search(executor: &mut Executor, state: &mut State, asked: &Turn, journal: &Path) {
    let unwritable = |error| -> ! { refuse(format!("cannot write {}: {error}", journal.display())) };
    if !mr_coverage::is_instrumented() {
        refuse("the program was built with no coverage callbacks".into());
    }
    let fuzzer = state.fuzzer.get_or_insert_with(|| {
        Fuzzer::new(executor, Journal::create(journal).unwrap_or_else(|error| unwritable(error)))
    });
    let mut last_pulse = Instant::now();
    let mut turn = fuzz::Turn {
        dice: Dice::new(scrambled(asked.seed ^ executor.test.identity()).wrapping_add(asked.number)),
        executor,
        limit: asked.limit,
        groups: asked.groups,
        deadline: asked.milliseconds.map(|time| last_pulse + Duration::from_millis(time)),
        tally: Tally::default(),
        pulse: &mut |now| {
            if now - last_pulse > PULSE {
                last_pulse = now;
                tell([Event::Alive]);
            }
        },
    };
    let stored = asked.stored.iter().map(|tape| (Motive::Stored, &tape.0[..]));
    let imports = Vec::from_iter(asked.shared.iter().map(|tape| (Motive::Shared, &tape.0[..])).chain(stored));
    let suspect = fuzzer.take_turn(&mut turn, &imports).unwrap_or_else(|error| unwritable(error));

    let (tally, (edges, kept)) = (turn.tally, fuzzer.extent());
    let skipped = tally.skips().iter().map(|(skip, count)| (skip.cause().into(), *count)).collect();
    let has_imported = suspect.as_ref().is_none_or(|suspect| suspect.missing_domain.is_some());
    let progress =
        Progress { checked: tally.checked, skipped, changed: tally.changed, has_imported, edges, kept };
    let news = fuzzer.take_news().into_iter().map(|choices| Event::Kept(Tape(choices)));
    tell(news.chain([Event::Progress(progress)]));
    if let Some(suspect) = suspect {
        let (checked, skipped) = (asked.checked + tally.checked, asked.skipped + tally.skipped());
        let origin = Origin::Search { checked, skipped, seed: asked.seed };
        let invocation = Invocation { words: asked.cargo_test.clone(), may_span_packages: false };
        state.last = Some(tell_of(executor, Found { suspect, origin, invocation }, None));
    }
}

/// Shrinks a suspect if there is a budget, sends it, and gives it back.
fn tell_of(executor: &mut Executor, found: Found, budget: Option<Budget>) -> Found {
    let Suspect { outcome, case, missing_domain } = found.suspect;
    let failure = Failure::simplified(executor, outcome, case, found.origin, budget);
    // Shrinking may bring a group back inside the windows, where it is a fault.
    let missing_domain = missing_domain.and_then(|missing| {
        let again = judge(executor, &Start::Replay(failure.case.clone()), Mode::default());
        if again.outcome.is_failure() { fuzz::missing_domain(executor, &again) } else { Some(missing) }
    });
    tell([Event::Finding(Box::new(Finding {
        verdict: verdict_of_failure(&failure.outcome),
        missing_domain: missing_domain.clone().map(|missing| (missing.what, missing.place)),
        report: report::failure(executor.test, &failure, Some(&found.invocation)),
        replay: Token::new(executor.test, failure.case.clone()).to_string(),
        keep: report::keep(&failure.log),
        inputs: failure.log.inputs.into_iter().map(|input| (input.name.into(), input.text)).collect(),
        tape: Tape(failure.case.choices.clone()),
    }))]);
    Found { suspect: Suspect { outcome: failure.outcome, case: failure.case, missing_domain }, ..found }
}

fn retrace(executor: &mut Executor, journal: &Path) {
    fn tell_input(InputLog { name, text, code }: &InputLog, reach: Reach) {
        tell([Event::Drawn(Drawn { name: name.to_string(), text: text.clone(), code: code.clone(), reach })]);
    }
    for trial in Journal::read(journal) {
        let on_input: fn(&InputLog, &tape::Tape) = match trial.is_fresh() {
            true => |input, _| tell_input(input, Reach::WINDOW),
            false => |input, tape| tell_input(input, tape.reach()),
        };
        tell([Event::Started]);
        let start = trial.start(executor);
        judge(executor, &start, Mode { on_input: Some(on_input), ..Mode::default() });
    }
}
