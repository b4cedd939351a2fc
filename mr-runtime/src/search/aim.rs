//! Finds sources whose *follow-up* lands on a value that matters.
//!
//! No operator needs an inverse for this. One drawn number is moved, the follow-up's arguments are watched, and the
//! line through the two points gives the source that hits the target. That serves `Inc_Double(n)`, a random step and
//! `f(x + y)` alike. Every group run on the way is a real one, and counts.

use crate::base::float::tidy;
use crate::base::lists::{mapped, places};
use crate::exec::judge::{Care, Case, Runner, Start};
use crate::generate::nudge::Nudge;
use crate::search::{Search, Stop};
use crate::tape::{Choice, Role, Slot};

const TARGETS_PER_ROUND: usize = 6;

const READING: Care = Care { log: false, nudge: Nudge::Read, calls: crate::exec::group::Calls::All };

#[derive(Clone, Copy)]
struct Target {
    value: Choice,
    /// Whether the source may leave its window for it.
    distant: bool,
}

/// The numbers in the arguments of all follow-ups.
fn follow_up_numbers(runner: &Runner) -> Option<Vec<Choice>> {
    let (read, ends) = (&runner.group.nudger.read, &runner.group.read_by_call);
    (ends.len() > 1).then(|| read[ends[0]..].to_vec())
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

fn moved(choice: Choice, slot: &Slot) -> Option<Choice> {
    let step = match choice {
        // Two, so that a half stays whole.
        Choice::Int(_) => 2.0,
        Choice::Float(value) => 2f64
            .powi(((slot.window.1 / 64.0 - slot.window.0 / 64.0).min(value.abs().max(1.0))).log2().floor()
                as i32),
    };
    let step = *[step, -step].iter().find(|step| slot.covers(choice.float() + **step))?;
    match choice {
        Choice::Int(value) => value.checked_add(step as i128).map(Choice::Int),
        Choice::Float(value) => Some(Choice::Float(value + step)),
    }
}

impl Search<'_, '_> {
    /// How many rounds the constants of this function are worth.
    pub(crate) fn rounds_to_aim(&self) -> u64 {
        let constants = &self.runner.group.source.constants.numbers;
        6 + 12 * places(constants.len(), &|at| constants[at].1.is_compared()).len().min(8) as u64
    }

    fn targets(&mut self, round: u64, others: &[Choice]) -> Vec<Target> {
        let constants = &self.runner.group.source.constants.numbers;
        let (mut compared, mut rest) = (Vec::new(), vec![Target { value: Choice::Int(0), distant: false }]);
        for (number, how) in constants {
            let value =
                if number.is_whole() { Choice::Int(number.floor()) } else { Choice::Float(number.float()) };
            if how.is_compared() { &mut compared } else { &mut rest }
                .push(Target { value, distant: how.directly != 0 });
        }
        for &value in &others[..others.len().min(4)] {
            rest.push(Target { value, distant: false });
        }
        let mut targets = Vec::new();
        for &(among, count) in &[(&compared, TARGETS_PER_ROUND), (&rest, 3)] {
            for turn in 0..count.min(among.len()) {
                targets.push(among[(round as usize / 2 * count + turn) % among.len()]);
            }
        }
        targets
    }

    pub(crate) fn aim(&mut self, round: u64) -> Result<(), Stop> {
        self.take(Start::Fresh { draw: u64::MAX, example: 0 }, READING)?;
        let (Some(before), case) = (follow_up_numbers(self.runner), self.runner.case(false)) else {
            return Ok(());
        };
        let slots = self.runner.group.source.tape.slots.clone();
        let numbers = places(slots.len(), &|at| slots[at].role == Role::Number);
        if numbers.is_empty() || self.runner.group.source.memory.speculative {
            return Ok(());
        }
        let at = numbers[if numbers.len() <= 4 {
            round as usize % numbers.len()
        } else {
            self.runner.group.source.roll(numbers.len())
        }];
        let with = |choice| {
            let mut case: Case = case.clone();
            case.choices[at] = choice;
            case
        };
        let Some(other) = moved(case.choices[at], &slots[at]) else { return Ok(()) };
        self.take(Start::Replay(&with(other)), READING)?;
        let Some(after) = follow_up_numbers(self.runner).filter(|after| after.len() == before.len()) else {
            return Ok(());
        };
        // An argument that only copies the source is hit by ordinary draws.
        let mutated = places(before.len(), &|place| {
            before[place] != after[place] && (before[place] != case.choices[at] || after[place] != other)
        });
        if mutated.is_empty() {
            return Ok(());
        }
        let place = mutated[self.runner.group.source.roll(mutated.len())];
        let others =
            mapped(&places(before.len(), &|place| before[place] == after[place]), |&place| before[place]);
        for target in &self.targets(round, &others) {
            let Some(source) = solve((case.choices[at], before[place]), (other, after[place]), target.value)
            else {
                continue;
            };
            if slots[at].covers(source.float())
                || (target.distant
                    && !slots[at].bounded
                    && source.float().abs() <= 4.0 * target.value.float().abs())
            {
                self.take(Start::Replay(&with(source)), Care::default())?;
            }
        }
        Ok(())
    }
}
