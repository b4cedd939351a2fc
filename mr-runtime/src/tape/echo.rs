//! Draws a compound value as a copy or near copy of an earlier one, which chance alone would hardly give.

use super::again::Recalled;
use super::source::Source;
use super::style::Style;
use super::{Choice, ChoiceKind, Slot, Tape};
use crate::base::random::index;
use std::any::TypeId;

/// The values of a group that later ones may copy.
#[derive(Default)]
pub(crate) struct Originals {
    /// The choices behind each compound value, with its type.
    values: Vec<(TypeId, Vec<Choice>)>,
    pub(crate) texts: Vec<Vec<char>>,
    /// The last date, time or span, in nanoseconds.
    pub(crate) moment: Option<i128>,
    pub(super) recalled: Vec<Recalled>,
}

impl Source {
    /// Those of this group. Few groups use them, so they are cleared here and not when a group starts.
    pub(crate) fn originals(&mut self) -> &mut Originals {
        if std::mem::take(&mut self.memory.stale_originals) {
            self.originals = Originals::default();
        }
        &mut self.originals
    }

    /// Draws a compound value. In the echo style it is often equal or similar to an earlier one of its type.
    pub(crate) fn draw_or_echo<T: 'static>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        if !matches!(self.style, Style::Echo) || self.is_dictated() || self.recursion.is_under_way() {
            return draw(self);
        }
        if let Some(script) = self.script_of_echo(TypeId::of::<T>()) {
            return self.imitate(script, draw);
        }
        let (value, choices) = self.capture(draw);
        self.originals.values.truncate(16);
        self.originals.values.push((TypeId::of::<T>(), choices));
        value
    }

    /// The choices of an earlier value, at times with one left out. `None` asks for a new value.
    fn script_of_echo(&mut self, of_type: TypeId) -> Option<Vec<Option<Choice>>> {
        let bits = self.bits();
        let earlier: Vec<_> = self.originals().values.iter().filter(|(of, _)| *of == of_type).collect();
        if earlier.is_empty() || bits & 3 == 0 {
            return None;
        }
        let mut script: Vec<_> = earlier[index(bits, earlier.len())].1.iter().copied().map(Some).collect();
        if bits & 4 == 0 && !script.is_empty() {
            let changed = self.roll(script.len());
            script[changed] = None;
        }
        Some(script)
    }

    /// Draws a value, and also gives the choices that made it.
    pub(crate) fn capture<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> (T, Vec<Choice>) {
        let (was_recording, start) = (self.recording, self.position());
        (self.recording, self.uses_tape) = (true, true);
        let value = draw(self);
        let choices = self.tape.choices[start..].to_vec();
        if !was_recording {
            self.tape = Tape::default();
            (self.recording, self.uses_tape) = (false, false);
        }
        (value, choices)
    }

    /// Draws a value, and also gives a script that repeats only its lengths.
    pub(crate) fn capture_lengths<T>(
        &mut self,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<Option<Choice>>) {
        let (captured, _) = self.capture(|source| {
            let start = source.position();
            let value = draw(source);
            let (choices, slots) = (&source.tape.choices[start..], &source.tape.slots[start..]);
            let is_length = |slot: &Slot| slot.kind == ChoiceKind::Length;
            let count = slots.iter().rposition(is_length).map_or(0, |last| last + 1);
            let script =
                choices[..count].iter().zip(slots).map(|(&choice, slot)| is_length(slot).then_some(choice));
            (value, script.collect())
        });
        captured
    }

    /// Draws a value from these choices as far as they fit, and afresh where one is `None`.
    pub(crate) fn imitate<T>(&mut self, script: Vec<Option<Choice>>, draw: impl FnOnce(&mut Self) -> T) -> T {
        let used_tape = std::mem::replace(&mut self.uses_tape, true);
        self.script = script.into();
        let value = draw(self);
        self.script.clear();
        self.uses_tape = used_tape;
        value
    }
}
