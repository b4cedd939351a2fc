//! Choices among a few options, such as the variants of an enum.

use super::source::Source;
use super::style::Style;
use super::{Choice, ChoiceKind, Slot};
use crate::base::random::{index, scrambled};
use crate::value::Window;

impl Source {
    /// Records an index below `count`, which is `fresh` unless another is dictated.
    pub(crate) fn choose(&mut self, count: usize, fresh: usize) -> usize {
        if !self.uses_tape {
            return fresh;
        }
        let may_grow =
            !self.recursion.should_end() || self.reach.is_some_and(|reach| self.recursion.is_within(reach));
        let read = |choice: Choice| usize::try_from(choice.int()?).ok().filter(|&index| index < count);
        let chosen = self.dictated(0, read, |_| may_grow).unwrap_or(fresh);
        let window = Window { low: 0.0, high: count as f64 - 1.0, bounded: true };
        let slot = Slot { kind: ChoiceKind::Option, simplest: Choice::Int(0), window };
        self.record(Choice::Int(chosen as i128), slot);
        chosen
    }

    /// Chooses an index below `count`, each as likely as any other.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        let fresh = self.roll(count);
        self.choose(count, fresh)
    }

    /// Like `below`, but the first option ends a recursion, the sweep tries each in turn, and a group may have a mix of
    /// its own.
    pub(crate) fn option(&mut self, count: usize) -> usize {
        // Only so many, since a generator may loop until it gets another option.
        const MOST_SWEPT: usize = 64;
        let fresh = match self.style {
            _ if self.recursion.should_end() => 0,
            Style::Sweep(step) if step % 3 == 0 && self.memory.options_swept < MOST_SWEPT => {
                self.memory.options_swept += 1;
                step as usize / 3 % count
            }
            Style::Uniform => self.roll(count),
            _ if self.recursion.is_deep() => self.roll(count),
            _ => self.mixed_option(count),
        };
        self.choose(count, fresh)
    }

    /// With an even mix of `Insert` and `Clear`, a list of steps would hardly ever fill a set. So a group may favour one
    /// option, and shun some others. None is ruled out, since a generator may wait for it.
    fn mixed_option(&mut self, count: usize) -> usize {
        const TRIES: usize = 4;
        let mix = scrambled(self.memory.shared_bits ^ count as u64);
        let (favoured_of_eight, shuns) = ([0, 0, 4, 7][(mix & 3) as usize], mix & 4 != 0);
        if self.roll(8) < favoured_of_eight {
            return index(mix, count);
        }
        let is_shunned = |option: usize| shuns && mix >> (40 + option % 24) & 1 == 1;
        let found = (0..TRIES).map(|_| self.roll(count)).find(|&option| !is_shunned(option));
        found.unwrap_or_else(|| self.roll(count))
    }
}
