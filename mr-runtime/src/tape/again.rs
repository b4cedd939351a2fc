//! Makes earlier choices of a group again.

use super::Choice;
use super::source::Source;
use super::style::Style;
use std::any::TypeId;
use std::mem::replace;
use std::ops::Range;

/// A value that later ones of its type may equal.
pub(super) struct Recalled {
    of_type: TypeId,
    name: &'static str,
    choices: Vec<Choice>,
}

impl Source {
    /// Draws a value that is often one of the group's earlier ones, and by preference one with this name. State is
    /// mostly reached through keys, and two uniform keys would hardly ever meet.
    pub(crate) fn draw_or_recall<T: 'static>(
        &mut self,
        name: &'static str,
        may_be_uniform: bool,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if self.is_dictated() {
            return draw(self);
        }
        let of_type = TypeId::of::<T>();
        // One group has few repeats, and so fills its state. Another has few values, and so keeps meeting them.
        let of_eight = [1, 4, 6, 7][(self.memory.shared_bits >> 16 & 3) as usize];
        let may_recall = !(may_be_uniform && self.style == Style::Uniform);
        if may_recall
            && self.roll(8) < of_eight
            && let Some(script) = self.script_of_earlier(of_type, name)
        {
            return self.imitate(script, draw);
        }
        let (value, choices) = self.capture(draw);
        self.originals().recalled.push(Recalled { of_type, name, choices });
        value
    }

    fn script_of_earlier(&mut self, of_type: TypeId, name: &str) -> Option<Vec<Option<Choice>>> {
        const TRIES: usize = 8;
        let count = self.originals().recalled.len();
        let (mut found, any_name) = (None, self.roll(4) == 0);
        for _ in 0..TRIES.min(4 * count) {
            let at = self.roll(count);
            let earlier = &self.originals.recalled[at];
            if earlier.of_type == of_type {
                found = Some(at);
                if any_name || earlier.name == name {
                    break;
                }
            }
        }
        Some(self.originals.recalled[found?].choices.iter().copied().map(Some).collect())
    }

    /// Makes the choices at these places of the tape again, and records none, until [`Source::resume`].
    pub(crate) fn rewind(&mut self, places: Range<usize>) -> Paused {
        let choices = self.tape.choices[places].iter().copied().collect();
        Paused {
            replayed: self.replayed.replace(choices),
            recording: replace(&mut self.recording, false),
            altered: self.altered,
        }
    }

    pub(crate) fn resume(&mut self, Paused { replayed, recording, altered }: Paused) {
        (self.replayed, self.recording, self.altered) = (replayed, recording, altered);
    }
}

/// Where a source stood when it was rewound.
pub(crate) struct Paused {
    replayed: Option<std::collections::VecDeque<Choice>>,
    recording: bool,
    altered: bool,
}
