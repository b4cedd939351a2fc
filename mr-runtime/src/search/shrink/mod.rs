//! Makes a failing group simpler by editing its tape. Every candidate is run as a whole group, so it stays inside the
//! domain and the preconditions.

mod lengths;
mod numbers;
mod structure;

use super::judge;
use crate::exec::{Case, Executor, Mode, Outcome, Start};
use crate::tape::{Choice, ChoiceKind, Tape};
use std::cmp::Ordering;
use std::time::{Duration, Instant};

/// How much shrinking may cost.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    candidates: usize,
    /// The lengths of all candidates together, which is what a long collection costs.
    choices: usize,
    time: Option<Duration>,
}

impl Budget {
    pub(crate) const COUNTED: Budget = Budget { candidates: 10_000, choices: 5_000_000, time: None };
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
    best: Tape,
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
    let oracle = &mut |choices| {
        let execution = judge(executor, &Start::Replay(Case { choices, ..*case }), Mode::default());
        let answer = match execution.outcome {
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
    let mut shrinker = Shrinker { oracle, best, left: budget, started: Instant::now(), improved: true };
    shrinker.walk_foreign_trees();
    while std::mem::take(&mut shrinker.improved) && !shrinker.is_spent() {
        shrinker.hoist_subtrees();
        shrinker.delete_items();
        shrinker.shorten_linked_lists();
        shrinker.reset_blocks();
        shrinker.lower_equal_numbers();
        shrinker.lower_each_number();
        // These cost the square of the tape's length, so they wait until the others are done.
        if !shrinker.improved {
            shrinker.delete_with_counts();
            shrinker.shift_pairs();
            shrinker.swap_items();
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

impl Shrinker<'_> {
    fn is_spent(&self) -> bool {
        self.left.candidates == 0
            || self.left.choices == 0
            || self.left.time.is_some_and(|time| self.started.elapsed() > time)
    }

    /// Whether the choice at this place is a number or a character that is not yet its simplest.
    fn is_unsettled(&self, at: usize) -> bool {
        let slot = &self.best.slots[at];
        matches!(slot.kind, ChoiceKind::Number | ChoiceKind::Char | ChoiceKind::Encoded)
            && self.best.choices[at] != slot.simplest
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
        match self.run(choices) {
            (Answer::Fails, tape) if order(&tape, &self.best).is_lt() => {
                (self.best, self.improved) = (tape, true);
                Answer::Fails
            }
            (Answer::Unknown, _) => Answer::Unknown,
            _ => Answer::Holds,
        }
    }

    fn accepts(&mut self, edit: impl FnOnce(&mut Vec<Choice>)) -> bool {
        self.attempt(edit) == Answer::Fails
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::{AnyGenerator, Draw, Source};
    use crate::tape::constants::{Constants, Hints};

    /// Draws until `fails`, shrinks, and gives the result. `None` from `fails` skips the value.
    fn shrunk<T: Draw>(seed: u64, fails: impl Fn(&T) -> Option<bool>) -> T {
        let (mut source, mut domain) = (Source::new(seed, Constants::default()), T::__domain());
        domain.prepare(Hints::for_any_parameter(&Constants::default()));
        let found = (0..).find_map(|draw| {
            source.start_recorded(draw, false);
            let (value, tape) = (domain.draw(&mut source), source.finish().tape);
            (fails(&value) == Some(true)).then_some(tape.choices)
        });
        let oracle = &mut |choices: Vec<Choice>| {
            source.start_replay(&choices);
            let answer = fails(&domain.draw(&mut source))
                .map_or(Answer::Unknown, |fails| if fails { Answer::Fails } else { Answer::Holds });
            (answer, source.finish().tape)
        };
        let Shrunk { choices, finished } = simplest(oracle, found.unwrap(), Budget::COUNTED);
        assert!(finished);
        source.start_replay(&choices);
        domain.draw(&mut source)
    }

    #[test]
    fn a_threshold_is_found_exactly_from_any_start() {
        for seed in 0..60 {
            let edge = 3 + 14 * seed as i32;
            assert_eq!(shrunk(seed, |n: &i32| Some(n.abs() >= edge)), edge);
            assert_eq!(shrunk(seed, |x: &f64| Some(*x < -f64::from(edge) - 0.25)), -f64::from(edge + 1));
            assert_eq!(shrunk(seed, |n: &i32| (n % 7 == 3).then_some(*n >= edge)), edge);
        }
    }

    #[test]
    fn a_fraction_keeps_only_the_places_that_it_needs() {
        for seed in 0..20 {
            assert_eq!(shrunk(seed, |x: &f64| Some(*x > 2.12 && *x < 2.9)), 2.2);
            assert_eq!(shrunk(seed, |x: &f32| Some(*x > 2.12 && *x < 2.9)), 2.2);
        }
    }

    #[test]
    fn linked_numbers_shrink_together() {
        for seed in 0..30 {
            assert_eq!(shrunk(seed, |&(a, b): &(u32, u32)| Some(a == b + 1 && a >= 10)), (10, 9));
            assert_eq!(shrunk(seed, |&(a, b): &(i64, i64)| Some(a == b && a > 40)), (41, 41));
            assert_eq!(shrunk(seed, |&(a, b): &(u32, u32)| Some(a + b > 300)), (0, 301));
        }
    }

    #[test]
    fn collections_lose_all_that_does_not_matter() {
        for seed in 0..30 {
            assert_eq!(shrunk(seed, |xs: &Vec<i32>| Some(!xs.is_sorted())), [0, -1]);
            assert_eq!(shrunk(seed, |rows: &Vec<Vec<u8>>| Some(rows.concat().contains(&7))), [[7]]);
            assert_eq!(shrunk(seed, |text: &String| Some(text.contains(' ') && text.len() > 1)), "a ");
            assert_eq!(
                shrunk(seed, |(xs, at): &(Vec<u8>, u8)| xs.get(usize::from(*at)).map(|&x| x > 9)),
                (vec![10], 0)
            );
            let paired = |(xs, ys): &(Vec<u8>, Vec<u8>)| {
                (xs.len() == ys.len()).then(|| xs.iter().zip(ys).any(|(x, y)| x < y))
            };
            assert_eq!(shrunk(seed, paired), (vec![0], vec![1]));
        }
    }
}
