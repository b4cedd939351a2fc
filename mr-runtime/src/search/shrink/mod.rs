//! Makes a failing group simpler by editing its tape. Every candidate is run as a whole group, so it stays inside the
//! domain and the preconditions.

mod counts;
mod lengths;
mod linked;
mod moves;
mod numbers;
mod structure;
#[cfg(test)]
mod tests;
mod trees;

use super::{judge, long};
use crate::exec::{Case, Executor, Mode, Outcome, Start};
use crate::tape::{Choice, ChoiceKind, Tape, hash};
use std::cmp::Ordering;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// Passes that try something at every place are kept for tapes up to this length.
const SHORT: usize = 500;

/// The same for those that try every pair of places.
const TINY: usize = 40;

/// How much shrinking may cost.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    candidates: usize,
    /// The lengths of all candidates together, which is what a long collection costs.
    choices: usize,
    time: Option<Duration>,
}

impl Budget {
    pub(crate) const COUNTED: Budget = Budget { candidates: 10_000, choices: 10_000_000, time: None };
    pub(crate) const TIMED: Budget = Budget { time: Some(Duration::from_secs(10)), ..Budget::COUNTED };
}

/// What a candidate did.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Fails,
    Holds,
    /// The candidate was skipped, so it says nothing about its neighbours.
    Unknown,
}

/// Runs choices, and gives the answer with the tape that they really made.
type Oracle<'a> = &'a mut dyn FnMut(Vec<Choice>) -> (Answer, Tape);

/// Holds the simplest failing tape so far. Each pass is a method that tries edits of it.
struct Shrinker<'a> {
    oracle: Oracle<'a>,
    /// Its lists are in the order of their places.
    best: Tape,
    /// The answers to the candidates that were turned down, by their hashes. Passes and rounds overlap a great deal.
    refused: HashMap<u64, Answer>,
    left: Budget,
    started: Instant,
    improved: bool,
}

/// The simplest failing choices that were found.
pub(super) struct Shrunk {
    pub(super) choices: Vec<Choice>,
    /// Whether shrinking ended within its budget.
    pub(super) finished: bool,
}

pub(super) fn shrink(executor: &mut Executor, failure: &Outcome, case: &Case, budget: Budget) -> Shrunk {
    // Whether the first failure is one that its length excuses. If not, it must not turn into one.
    let mut starts_excused = None;
    let oracle = &mut |choices| {
        let execution = judge(executor, &Start::Replay(Case { choices, ..*case }), Mode::default());
        let is_excused = starts_excused != Some(true)
            && execution.outcome.fails_like(failure)
            && long::excuse(executor, &execution).is_some();
        let answer = match execution.outcome {
            _ if !*starts_excused.get_or_insert(is_excused) && is_excused => Answer::Unknown,
            outcome if outcome.fails_like(failure) => Answer::Fails,
            Outcome::Skipped(_) => Answer::Unknown,
            _ => Answer::Holds,
        };
        (answer, execution.tape)
    };
    simplest(oracle, case.choices.clone(), budget)
}

fn simplest(oracle: Oracle, choices: Vec<Choice>, budget: Budget) -> Shrunk {
    let (_, best) = oracle(choices);
    let mut shrinker = Shrinker {
        oracle,
        best: Tape::default(),
        refused: HashMap::new(),
        left: budget,
        started: Instant::now(),
        improved: false,
    };
    shrinker.adopt(best);
    shrinker.walk_foreign_trees();
    while std::mem::take(&mut shrinker.improved) && !shrinker.is_spent() {
        let length = shrinker.best.choices.len();
        shrinker.hoist_subtrees();
        shrinker.delete_items();
        shrinker.shorten_linked_lists();
        shrinker.delete_counted_items();
        shrinker.reset_blocks();
        shrinker.lower_equal_numbers();
        shrinker.lower_together();
        shrinker.lower_each_number();
        // The rest cost the square of the tape's length, so they wait until it stops falling. They do not wait for the
        // numbers to settle, since two that are linked can lower each other by a little in every round.
        if shrinker.best.choices.len() == length {
            shrinker.shift_pairs();
        }
        if shrinker.best.choices.len() == length && shrinker.is_short() {
            shrinker.merge_lists();
            shrinker.delete_with_indices();
            shrinker.delete_with_counts();
            shrinker.reset_subtrees();
            shrinker.cut_options();
        }
        if !shrinker.improved && shrinker.is_short() {
            shrinker.delete_runs();
            shrinker.leap_over_gaps();
            shrinker.move_items();
            shrinker.swap_items();
            shrinker.swap_subtrees();
            shrinker.advance_empty_branches();
        }
    }
    Shrunk { finished: !shrinker.is_spent(), choices: shrinker.best.choices }
}

/// Shorter first, and then by the first choice that differs.
fn order(left: &Tape, right: &Tape) -> Ordering {
    left.choices.len().cmp(&right.choices.len()).then_with(|| {
        let first = (0..left.choices.len()).find(|&at| left.choices[at] != right.choices[at]);
        first.map_or(Ordering::Equal, |at| {
            let complexity = |tape: &Tape| numbers::complexity(tape.choices[at], tape.slots[at].simplest);
            complexity(left).cmp(&complexity(right))
        })
    })
}

/// Whether the choice at this place is a number or a character that is not yet its simplest.
fn is_unsettled(tape: &Tape, at: usize) -> bool {
    let slot = &tape.slots[at];
    matches!(slot.kind, ChoiceKind::Number | ChoiceKind::Char | ChoiceKind::Encoded)
        && tape.choices[at] != slot.simplest
}

fn is_unsettled_option(tape: &Tape, at: usize) -> bool {
    tape.slots[at].kind == ChoiceKind::Option && tape.choices[at] != tape.slots[at].simplest
}

impl Shrinker<'_> {
    fn adopt(&mut self, mut tape: Tape) {
        tape.lists.sort_by_key(|list| list.length_at);
        (self.best, self.improved) = (tape, true);
    }

    fn is_short(&self) -> bool {
        self.best.choices.len() <= SHORT
    }

    /// After how many misses in a row a pass moves on. A long tape has few candidates to spend.
    fn patience(&self) -> usize {
        (100_000 / (1 + self.best.choices.len())).clamp(4, 48)
    }

    fn is_spent(&self) -> bool {
        self.left.candidates == 0
            || self.left.choices == 0
            || self.left.time.is_some_and(|time| self.started.elapsed() > time)
    }

    fn run(&mut self, choices: Vec<Choice>) -> (Answer, Tape) {
        if self.is_spent() {
            return (Answer::Holds, Tape::default());
        }
        self.left.candidates -= 1;
        self.left.choices = self.left.choices.saturating_sub(choices.len());
        (self.oracle)(choices)
    }

    /// Keeps the edited tape if it fails and is simpler. Only then is the answer `Fails`.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<Choice>)) -> Answer {
        if self.is_spent() {
            return Answer::Holds;
        }
        let mut choices = self.best.choices.clone();
        edit(&mut choices);
        if choices == self.best.choices {
            return Answer::Holds;
        }
        let hash = hash(choices.iter().copied());
        if let Some(&answer) = self.refused.get(&hash) {
            // Making a candidate costs something too.
            self.left.choices = self.left.choices.saturating_sub(choices.len() / 16);
            return answer;
        }
        let answer = match self.run(choices) {
            (Answer::Fails, tape) if order(&tape, &self.best).is_lt() => {
                self.adopt(tape);
                return Answer::Fails;
            }
            (Answer::Unknown, _) => Answer::Unknown,
            _ => Answer::Holds,
        };
        self.refused.insert(hash, answer);
        answer
    }

    fn accepts(&mut self, edit: impl FnOnce(&mut Vec<Choice>)) -> bool {
        self.attempt(edit) == Answer::Fails
    }
}
