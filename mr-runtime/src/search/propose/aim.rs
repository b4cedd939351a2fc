//! Finds sources whose *follow-up* lands on a value that matters.
//!
//! No operator needs an inverse for this. One drawn number is moved, the follow-up's arguments are watched, and the
//! line through the two points gives the source that hits the target. That serves `Inc_Double(n)`, a random step and
//! `f(x + y)` alike. Every group run on the way is a real one, and counts.

use super::{Proposal, Proposer};
use crate::base::float::tidy;
use crate::exec::{Case, Execution, Executor, Mode, Outcome, Start};
use crate::generate::nudge::Nudge;
use crate::tape::constants::Constants;
use crate::tape::{Choice, ChoiceKind, Slot};

/// Proposes one round in each turn: a fresh group, the same with one number moved, and then a group for each target.
pub(in crate::search) struct Aim {
    round: u64,
    rounds: u64,
    stage: Stage,
    /// The group proposed last.
    observed: Option<Execution>,
}

/// How far a round has come.
enum Stage {
    Ready,
    Drawn,
    /// The number at `at` in `base` was moved to `to`. `before` has the numbers in the follow-ups of `base`.
    Moved {
        base: Case,
        before: Vec<Choice>,
        at: usize,
        slot: Slot,
        to: Choice,
    },
    Hitting(std::vec::IntoIter<Case>),
}

/// A value for a follow-up to land on.
#[derive(Clone, Copy)]
struct Target {
    value: Choice,
    /// Whether the source may leave its window for it.
    distant: bool,
}

impl Aim {
    pub(in crate::search) const FEWEST_ROUNDS: u64 = 6;

    pub(in crate::search) fn new(executor: &Executor) -> Aim {
        let compared = executor.source.constants.numbers.iter().filter(|(_, how)| how.is_compared()).count();
        let rounds =
            if executor.sampling.uniform { 0 } else { Aim::FEWEST_ROUNDS + 12 * compared.min(8) as u64 };
        Aim { round: 0, rounds, stage: Stage::Ready, observed: None }
    }

    /// How many turns it has use for.
    pub(in crate::search) fn rounds(&self) -> u64 {
        self.rounds
    }

    /// Takes the round one step further. `None` ends it.
    fn advance(&mut self, executor: &mut Executor) -> Option<Proposal> {
        let reading = Mode { nudge: Nudge::Read, ..Mode::default() };
        match std::mem::replace(&mut self.stage, Stage::Ready) {
            Stage::Ready => {
                self.stage = Stage::Drawn;
                Some(Proposal::Group(Start::Fresh { draw: u64::MAX, example: 0 }, reading))
            }
            Stage::Drawn => {
                let drawn = self.observed.take()?;
                let (before, base, slots) = (follow_up_numbers(&drawn)?, drawn.case(), &drawn.tape.slots);
                let numbers: Vec<usize> =
                    (0..slots.len()).filter(|&at| slots[at].kind == ChoiceKind::Number).collect();
                let at = match numbers.len() {
                    0 => return None,
                    few @ 1..=4 => numbers[self.round as usize % few],
                    many => numbers[executor.source.roll(many)],
                };
                let to = moved(base.choices[at], &slots[at])?;
                let start = Start::Replay(with_choice(&base, at, to));
                self.stage = Stage::Moved { base, before, at, slot: slots[at], to };
                Some(Proposal::Group(start, reading))
            }
            Stage::Moved { base, before, at, slot, to } => {
                let after =
                    follow_up_numbers(&self.observed.take()?).filter(|it| it.len() == before.len())?;
                let from = base.choices[at];
                let (unmoved, moved): (Vec<_>, Vec<_>) =
                    before.into_iter().zip(after).partition(|(a, b)| a == b);
                // An argument that only copies the source is hit by ordinary draws.
                let mutated: Vec<_> = moved.into_iter().filter(|&pair| pair != (from, to)).collect();
                if mutated.is_empty() {
                    return None;
                }
                let (y0, y1) = mutated[executor.source.roll(mutated.len())];
                let others = unmoved.into_iter().map(|(value, _)| value);
                let hits = targets(&executor.source.constants, self.round, others).into_iter().filter_map(
                    |target| {
                        let source = solve((from, y0), (to, y1), target.value)?;
                        let is_near = source.float().abs() <= 4.0 * target.value.float().abs();
                        let may_draw = slot.covers(source.float())
                            || (target.distant && !slot.window.bounded && is_near);
                        may_draw.then(|| with_choice(&base, at, source))
                    },
                );
                self.stage = Stage::Hitting(hits.collect::<Vec<_>>().into_iter());
                self.advance(executor)
            }
            Stage::Hitting(mut hits) => {
                let case = hits.next()?;
                self.stage = Stage::Hitting(hits);
                Some(Proposal::Group(Start::Replay(case), Mode::default()))
            }
        }
    }
}

impl Proposer for Aim {
    fn next(&mut self, executor: &mut Executor) -> Option<Proposal> {
        if self.round == self.rounds {
            return None;
        }
        let proposal = self.advance(executor);
        self.round += u64::from(proposal.is_none());
        proposal
    }

    fn observe(&mut self, execution: Execution) {
        self.observed = Some(execution);
    }
}

fn with_choice(case: &Case, at: usize, choice: Choice) -> Case {
    let mut case = case.clone();
    case.choices[at] = choice;
    case
}

/// The numbers in the arguments of all follow-ups. A group that rounding had to excuse is a poor one to start from.
fn follow_up_numbers(execution: &Execution) -> Option<Vec<Choice>> {
    match &execution.numbers_by_call[..] {
        _ if matches!(execution.outcome, Outcome::Excused(_)) => None,
        [] | [_] => None,
        [_source, follow_ups @ ..] => Some(follow_ups.concat()),
    }
}

/// A round's share of the constants that the body compares with, and of zero, the other constants and the follow-up's
/// other numbers.
fn targets(constants: &Constants, round: u64, other_numbers: impl Iterator<Item = Choice>) -> Vec<Target> {
    let (mut compared, mut rest) = (Vec::new(), vec![Target { value: Choice::Int(0), distant: false }]);
    for (number, how) in &constants.numbers {
        let value =
            if number.is_whole() { Choice::Int(number.floor()) } else { Choice::Float(number.float()) };
        let targets = if how.is_compared() { &mut compared } else { &mut rest };
        targets.push(Target { value, distant: how.directly != 0 });
    }
    rest.extend(other_numbers.take(4).map(|value| Target { value, distant: false }));
    let share = |among: &[Target], count: usize| -> Vec<Target> {
        among.iter().cycle().skip(round as usize / 2 * count).take(count.min(among.len())).copied().collect()
    };
    [share(&compared, 6), share(&rest, 3)].concat()
}

/// The source at which the line through two points reaches `target`.
fn solve((x0, y0): (Choice, Choice), (x1, y1): (Choice, Choice), target: Choice) -> Option<Choice> {
    if let (Choice::Int(x0), Choice::Int(y0), Choice::Int(x1), Choice::Int(y1), Choice::Int(target)) =
        (x0, y0, x1, y1, target)
    {
        let step = || target.checked_sub(y0)?.checked_mul(x1 - x0)?.checked_div_euclid(y1.checked_sub(y0)?);
        return step().and_then(|step| x0.checked_add(step)).map(Choice::Int);
    }
    let slope = tidy((y1.float() - y0.float()) / (x1.float() - x0.float()), 9);
    let offset = y0.float() - slope * x0.float();
    // What is left of the offset below the size of the terms is rounding.
    let offset = if offset.abs() < 1e-9 * y0.float().abs() { 0.0 } else { offset };
    let solved = (target.float() - offset) / slope;
    let tidied = tidy((target.float() - tidy(offset, 9)) / slope, 9);
    match x0 {
        _ if !solved.is_finite() => None,
        Choice::Int(_) => Some(Choice::Int(solved.round() as i128)),
        _ if tidied == 0.0 || tidied.abs() > 1e-6 * target.float().abs().max(offset.abs()) => {
            Some(Choice::Float(tidied))
        }
        _ => None,
    }
}

/// A number a small step away, inside its window.
fn moved(choice: Choice, slot: &Slot) -> Option<Choice> {
    let step = match choice {
        // Two, so that a half stays whole.
        Choice::Int(_) => 2.0,
        Choice::Float(value) => 2f64.powi(
            ((slot.window.high / 64.0 - slot.window.low / 64.0).min(value.abs().max(1.0))).log2().floor()
                as i32,
        ),
    };
    let step = *[step, -step].iter().find(|step| slot.covers(choice.float() + **step))?;
    match choice {
        Choice::Int(value) => value.checked_add(step as i128).map(Choice::Int),
        Choice::Float(value) => Some(Choice::Float(value + step)),
    }
}
