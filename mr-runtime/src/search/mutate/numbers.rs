//! The edits that change numbers, characters and options, and leave every choice in its place.

use super::Mutation;
use crate::base::float::tidy;
use crate::tape::{Choice, ChoiceKind, Slot};

impl Mutation<'_> {
    pub(super) fn change_value(&mut self) -> Option<()> {
        let at = self.place();
        let slot = &self.tape.slots[at];
        self.script.choices[at] = match (slot.kind, self.tape.choices[at]) {
            (ChoiceKind::Length, _) => return None,
            (ChoiceKind::Option, _) => {
                Some(Choice::Int(self.dice.below(slot.window.high as usize + 1) as i128))
            }
            (ChoiceKind::Opaque, _) => None,
            _ if self.dice.one_in(6) => None,
            _ if self.dice.one_in(4) => self.copy_for(slot),
            (ChoiceKind::Char, Choice::Int(rank)) => Some(Choice::Int(self.other_char(rank))),
            (_, Choice::Int(int)) => Some(Choice::Int(self.other_int(int, slot))),
            (_, Choice::Float(float)) => self.other_float(float, slot).map(Choice::Float),
        };
        Some(())
    }

    /// Changes a number wherever it occurs, so that what was equal stays so.
    pub(super) fn change_equal_numbers(&mut self) -> Option<()> {
        let at = self.number_place()?;
        let (old, slot) = (self.tape.choices[at], &self.tape.slots[at]);
        let new = Some(Choice::Int(self.other_int(old.int()?, slot)));
        for (choice, other) in self.script.choices.iter_mut().zip(&self.tape.slots) {
            if *choice == Some(old) && other.kind == slot.kind {
                *choice = new;
            }
        }
        Some(())
    }

    /// The place of a number or a character.
    pub(super) fn number_place(&mut self) -> Option<usize> {
        let (from, slots) = (self.place(), &self.tape.slots);
        (from..slots.len()).chain(0..from).find(|&at| holds_value(&slots[at]))
    }

    /// Another value of the group or of the donor, or its neighbour.
    fn copy_for(&mut self, slot: &Slot) -> Option<Choice> {
        let tape = if self.dice.one_in(4) { self.donor } else { self.tape };
        let mut places = (0..4).map(|_| self.dice.below(tape.slots.len()));
        let at = places.find(|&at| tape.slots.get(at).is_some_and(|other| other.kind == slot.kind))?;
        match tape.choices[at] {
            Choice::Int(int) => Some(Choice::Int(int.saturating_add(self.dice.jitter()))),
            // A float that suits one domain may be too tiny for another.
            float => (tape.slots[at].window == slot.window).then_some(float),
        }
    }

    fn other_char(&mut self, rank: i128) -> i128 {
        match self.dice.below(8) {
            0..4 => self.dice.of_bits(7),
            4 => rank + self.dice.sign() * self.dice.size(32) as i128,
            5 => self.dice.of_bits(13),
            6 => self.dice.of_bits(17),
            _ => self.dice.below(char::MAX as usize) as i128,
        }
    }

    /// How many bits a number in this slot may have.
    pub(super) fn bits_for(&self, slot: &Slot) -> usize {
        let own = slot.window.low.abs().max(slot.window.high).max(1.0).log2() as usize + 1;
        if slot.window.bounded { own } else { own.max(self.script.reach.bits) }.min(127)
    }

    pub(super) fn other_int(&mut self, int: i128, slot: &Slot) -> i128 {
        // The slot does not know the type, and most are narrow.
        let width = self.bits_for(slot).min([16, 31, 32, 32, 63, 64, 64, 127][self.dice.below(8)]);
        let bits = if self.dice.one_in(4) { width } else { self.dice.below(width + 1) };
        let (step, sign) = (self.dice.sign(), if slot.window.low < 0.0 { self.dice.sign() } else { 1 });
        match self.dice.below(12) {
            0 | 1 => int.saturating_add(step),
            2 => int.saturating_add(step * self.dice.size(64) as i128),
            3 => int.saturating_add(step << bits.min(126)),
            4 => int.saturating_add(step * self.dice.of_bits(bits)),
            5 => [int.saturating_neg(), int.saturating_mul(2), int / 2, int ^ 1 << bits.min(126)]
                [self.dice.below(4)],
            6 => slot.simplest.int().unwrap_or(0).saturating_add(self.dice.below(4) as i128),
            7 | 8 => (sign * (i128::MAX >> (127 - bits))).saturating_add(sign * self.dice.below(3) as i128),
            9 => sign * 10i128.pow(bits as u32 * 3 / 10) + self.dice.jitter(),
            _ => sign * self.dice.of_bits(bits),
        }
    }

    /// Floats keep to their window and to few digits, as fresh draws do. Correct code loses a step to rounding at a tiny
    /// value, or an ulp from a bound.
    fn other_float(&mut self, float: f64, slot: &Slot) -> Option<f64> {
        let radius = slot.window.high / 2.0 - slot.window.low / 2.0;
        let step = radius * self.dice.sign() as f64 / self.dice.size(4096) as f64;
        let other = match self.dice.below(8) {
            0 => -float,
            1 => float.round(),
            2 => float * 2.0,
            3 => float / 2.0,
            _ => float + step,
        };
        let other = tidy(other, 5) + 0.0;
        let is_clear_of = |mark: f64| other == mark || (other - mark).abs() > radius * 1e-5;
        (slot.covers(other) && [0.0, slot.window.low, slot.window.high].into_iter().all(is_clear_of))
            .then_some(other)
    }

    /// Makes the numbers of a list or a tree rise, as those of a sorted list, a search tree or a heap do.
    pub(super) fn put_in_order(&mut self) -> Option<()> {
        let at = (!self.tape.choices.is_empty()).then(|| self.number_place())??;
        self.order_around(at)
    }

    /// The same for the numbers that are like the one at this place.
    pub(super) fn order_around(&mut self, at: usize) -> Option<()> {
        let tape = self.tape;
        let spans =
            tape.lists.iter().map(super::lists::span).chain(tape.nodes.iter().map(|it| it.choices.clone()));
        let whole = spans.filter(|span| span.contains(&at)).max_by_key(|span| span.len())?;
        let is_alike = |&other: &usize| is_like(&tape.slots[other], &tape.slots[at]);
        let mut places: Vec<usize> = whole.clone().filter(is_alike).collect();
        if !self.dice.one_in(6) {
            self.sort_as_in_search_tree(&mut places);
        }
        let mut values: Vec<Choice> = places.iter().map(|&at| tape.choices[at]).collect();
        values.sort_by(|a, b| a.float().total_cmp(&b.float()));
        // With a step of 2 there is room between any two.
        let (step, mut least) = ([0, 1, 1, 2, 2, 2][self.dice.below(6)], i128::MIN);
        for (&at, mut value) in places.iter().zip(values) {
            if let Choice::Int(int) = &mut value {
                *int = least.max(*int);
                least = int.saturating_add(step);
            }
            self.script.choices[at] = Some(value);
        }
        // A number outside that named one of them, as a key to look up does, goes on naming it.
        for outside in (whole.end..tape.choices.len()).chain(0..whole.start).filter(is_alike).take(8) {
            if let Some(&named) = self.dice.find(&places, |&at| tape.choices[at] == tape.choices[outside]) {
                self.script.choices[outside] = self.script.choices[named];
            }
        }
        (places.len() > 1).then_some(())
    }
}

/// Whether a choice is a number or a character, and so has no say in what the next choices mean.
pub(super) fn holds_value(slot: &Slot) -> bool {
    !matches!(slot.kind, ChoiceKind::Length | ChoiceKind::Option | ChoiceKind::Opaque)
}

/// Whether both choices may well come from one generator.
pub(super) fn is_like(slot: &Slot, other: &Slot) -> bool {
    slot.kind == other.kind && slot.window == other.window && slot.simplest == other.simplest
}
