//! The edits that try to make a comparison in the code come out the other way.

use super::Mutation;
use super::numbers::holds_value;
use crate::generate::chars::rank;
use crate::tape::{Choice, ChoiceKind, List};

/// Two values that the code compared and found to differ.
#[derive(Clone)]
pub(crate) enum Clue {
    /// Integers of this many bits, whose sign is not known.
    Numbers([u64; 2], u32),
    /// Strings or slices of bytes. A text that the function only names has an empty one beside it.
    Bytes([Vec<u8>; 2]),
}

/// The value of the lowest `bits` bits, read with a sign.
fn signed(value: u64, bits: u32) -> i128 {
    let spare = 64 - bits.clamp(1, 64);
    ((value << spare) as i64 >> spare).into()
}

/// The choice that makes the character with this code.
fn character(code: u64) -> Option<Choice> {
    Some(Choice::Int(rank(char::from_u32(code.try_into().ok()?)?).into()))
}

impl Mutation<'_> {
    pub(super) fn follow_clue(&mut self) -> Option<()> {
        let side = self.dice.below(2);
        match self.dice.pick(self.clues)? {
            Clue::Bytes(pair) => {
                let side = if pair[1 - side].is_empty() { 1 - side } else { side };
                let list = self.list()?;
                self.rewrite(list, &pair[side], &pair[1 - side])
                    .or_else(|| self.insert(list, &pair[1 - side]))
            }
            &Clue::Numbers(pair, bits) => {
                let (seen, wanted) = (pair[side], pair[1 - side]);
                let found = match self.dice.below(4) {
                    0 => None,
                    1 => self.respell(seen, wanted, bits).or_else(|| self.respell(wanted, seen, bits)),
                    _ => self.substitute(seen, wanted, bits).or_else(|| self.substitute(wanted, seen, bits)),
                };
                found.or_else(|| self.shift(signed(wanted.wrapping_sub(seen), bits)))
            }
        }
    }

    /// For an input, or a length, that reached the comparison as it is.
    fn substitute(&mut self, seen: u64, wanted: u64, bits: u32) -> Option<()> {
        let (tape, from, seen_character) = (self.tape, self.place(), character(seen));
        let is_seen = |&at: &usize| {
            if tape.slots[at].kind == ChoiceKind::Char {
                return Some(tape.choices[at]) == seen_character;
            }
            tape.choices[at].int().is_some_and(|int| int == seen.into() || int == signed(seen, bits))
                && (holds_value(&tape.slots[at]) || tape.slots[at].kind == ChoiceKind::Length)
        };
        let at = (from..tape.choices.len()).chain(0..from).find(is_seen)?;
        if tape.slots[at].kind == ChoiceKind::Char {
            self.script.choices[at] = Some(character(wanted.wrapping_add(self.dice.jitter() as u64))?);
            return Some(());
        }
        let wanted = if tape.slots[at].window.low < 0.0 { signed(wanted, bits) } else { wanted.into() };
        let wanted = wanted + self.dice.jitter();
        if let Some(list) = tape.lists.iter().find(|list| list.length_at == at) {
            return self.resize(list, wanted.try_into().ok()?);
        }
        self.script.choices[at] = Some(Choice::Int(wanted));
        Some(())
    }

    /// For a number that was computed from an input. The gap may be in other units, so it is scaled at times.
    fn shift(&mut self, gap: i128) -> Option<()> {
        let at = self.number_place()?;
        let step = match self.dice.below(4) {
            0 => gap / self.dice.size(1 << 20) as i128,
            1 => gap * self.dice.size(1 << 30) as i128,
            _ => gap + self.dice.jitter(),
        };
        self.script.choices[at] = Some(Choice::Int(self.tape.choices[at].int()?.saturating_add(step)));
        Some(())
    }

    /// For a number that was read from bytes or from digits.
    fn respell(&mut self, seen: u64, wanted: u64, bits: u32) -> Option<()> {
        let (list, width) = (self.list()?, (bits as usize / 8).min(8));
        let [seen, wanted] = [seen, wanted].map(|number| {
            let (little, big) = (number.to_le_bytes(), number.to_be_bytes());
            [
                little[..width].to_vec(),
                big[8 - width..].to_vec(),
                signed(number, bits).to_string().into_bytes(),
            ]
        });
        seen.iter().zip(&wanted).find_map(|(seen, wanted)| self.rewrite(list, seen, wanted))
    }

    /// Replaces a run of bytes or characters that the list holds.
    fn rewrite(&mut self, list: &List, seen: &[u8], wanted: &[u8]) -> Option<()> {
        let (seen, wanted) = (self.spelt(list, seen)?, self.spelt(list, wanted)?);
        let items = &self.tape.choices[list.edges[0]..list.edges[list.len()]];
        let from = self.dice.below(items.len());
        let at = (from..items.len()).chain(0..from).find(|&at| items[at..].starts_with(&seen))?;
        self.splice(list, at..at + seen.len(), wanted.len(), wanted.into_iter().map(Some).collect())
    }

    /// Puts bytes or characters into a list, or in its place.
    fn insert(&mut self, list: &List, wanted: &[u8]) -> Option<()> {
        let (wanted, at) = (self.spelt(list, wanted)?, self.dice.below(list.len() + 1));
        let replaced = [0..list.len(), 0..0, at..at, at..list.len().min(at + wanted.len())];
        let replaced = self.dice.pick(&replaced)?.clone();
        self.splice(list, replaced, wanted.len(), wanted.into_iter().map(Some).collect())
    }

    /// Bytes as items of this list, if it can be one of bytes or of characters.
    fn spelt(&self, list: &List, bytes: &[u8]) -> Option<Vec<Choice>> {
        let slots = &self.tape.slots[list.edges[0]..list.edges[list.len()]];
        match slots.first().filter(|_| slots.len() == list.len())?.kind {
            ChoiceKind::Char => {
                Some(str::from_utf8(bytes).ok()?.chars().map(|it| Choice::Int(rank(it).into())).collect())
            }
            ChoiceKind::Number => Some(bytes.iter().map(|&byte| Choice::Int(byte.into())).collect()),
            _ => None,
        }
    }
}
