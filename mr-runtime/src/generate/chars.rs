//! Characters from a range or a list.

use super::{Generator, Source};
use crate::base::random::{index, scrambled};
use crate::tape::constants::{Constants, Hints};
use crate::tape::style::{Odds, Tactic};
use crate::tape::{Choice, ChoiceKind, Slot};
use crate::value::{Nesting, Shape, ShapeKind, Window};

/// Characters that code tends to get wrong: white space, quotes, case mappings that change length, a combining mark,
/// wide ones, and one of each length in UTF-8.
const AWKWARD: &str =
    " \n\t\r\0aAzZ09-_.,/\\\"'<&%+:\u{7f}\u{a0}éÉßİıſΣςǅя\u{301}\u{200d}\u{2003}\u{feff}中한٣ﬁ😀\u{10ffff}";

const SURROGATES: u32 = 0xd800;
const SURROGATE_COUNT: u32 = 0x800;

/// The place of a character among all characters, which is its code point with the surrogates closed up.
pub(crate) fn rank(character: char) -> u32 {
    let code = character as u32;
    if code < SURROGATES { code } else { code - SURROGATE_COUNT }
}

/// The character with this rank.
pub(crate) fn ranked(rank: u32) -> char {
    char::from_u32(if rank < SURROGATES { rank } else { rank + SURROGATE_COUNT }).unwrap_or(char::MAX)
}

/// A range or a list of characters.
pub struct Chars {
    /// The ranks of the first and the last.
    least: u32,
    most: u32,
    /// Sorted, and empty for a whole range.
    listed: Box<[char]>,
    /// With no domain, most draws are ASCII.
    everyday: bool,
    simplest: char,
    specials: Box<[char]>,
    constants: Box<[char]>,
}

impl Chars {
    pub(crate) fn between(least: u32, most: u32, everyday: bool) -> Chars {
        let simplest = if (least..=most).contains(&rank('a')) { 'a' } else { ranked(least) };
        Chars {
            least,
            most,
            listed: Box::default(),
            everyday,
            simplest,
            specials: Box::default(),
            constants: Box::default(),
        }
    }

    pub(crate) fn all(everyday: bool) -> Chars {
        Chars::between(0, rank(char::MAX), everyday)
    }

    pub(crate) fn among(characters: &[char]) -> Option<Chars> {
        let (simplest, mut listed) = (*characters.first()?, characters.to_vec());
        listed.sort_unstable();
        listed.dedup();
        let range = Chars::between(rank(listed[0]), rank(listed[listed.len() - 1]), false);
        Some(Chars { listed: listed.into(), simplest, ..range })
    }

    pub(crate) fn allows(&self, character: char) -> bool {
        let rank = rank(character);
        self.least <= rank
            && rank <= self.most
            && (self.listed.is_empty() || self.listed.binary_search(&character).is_ok())
    }

    pub(crate) fn dictated(&self, source: &mut Source) -> Option<char> {
        let read = |choice: Choice| {
            let rank = u32::try_from(choice.int()?).ok().filter(|&rank| rank <= self.most)?;
            Some(ranked(rank)).filter(|&character| self.allows(character))
        };
        source.dictated(self.simplest, read, |_| true)
    }

    fn window(&self) -> Window {
        let (low, high) = if self.everyday { (32, 126) } else { (self.least, self.most) };
        Window { low: low.into(), high: high.into(), bounded: !self.everyday }
    }

    pub(crate) fn record(&self, source: &mut Source, character: char) {
        let slot = Slot {
            kind: ChoiceKind::Char,
            simplest: Choice::Int(rank(self.simplest).into()),
            window: self.window(),
        };
        source.record(Choice::Int(rank(character).into()), slot);
    }

    fn uniform(&self, bits: u64) -> char {
        if self.everyday {
            match bits >> 4 & 15 {
                0..=6 => (b'a' + index(bits, 26) as u8) as char,
                7..=14 => (b' ' + index(bits, 95) as u8) as char,
                _ => ranked(0xa1 + index(bits, if bits >> 63 == 0 { 0x45f } else { 0x1_f000 }) as u32),
            }
        } else if self.listed.is_empty() {
            ranked(self.least + index(bits, (self.most - self.least + 1) as usize) as u32)
        } else {
            self.listed[index(bits, self.listed.len())]
        }
    }

    /// Comes up with a character, and does not record it.
    pub(crate) fn fresh(&self, odds: &Odds, source: &mut Source) -> char {
        let bits = source.bits();
        let wanted = match odds[(bits & 15) as usize] {
            Tactic::Uniform => return self.uniform(bits),
            Tactic::Constant | Tactic::Near if !self.constants.is_empty() => {
                return self.constants[index(bits, self.constants.len())];
            }
            Tactic::Sweep if !self.constants.is_empty() && bits & 16 == 0 => {
                return self.constants[index(bits, self.constants.len())];
            }
            Tactic::Special | Tactic::Constant | Tactic::Sweep => {
                return self.specials[index(bits, self.specials.len())];
            }
            // A small alphabet: a few draws that the whole group shares.
            Tactic::Small | Tactic::Echo => {
                let extra = (source.memory.shared_bits >> 8 & 3).count_ones();
                let letter = index(bits, 2 + extra as usize);
                if source.memory.shared_bits & 0xc00 != 0 && self.allows((b'a' + letter as u8) as char) {
                    return (b'a' + letter as u8) as char;
                }
                let shared = scrambled(source.memory.shared_bits ^ letter as u64);
                return if shared & 3 == 0 {
                    self.specials[index(shared, self.specials.len())]
                } else {
                    self.uniform(shared)
                };
            }
            // Words.
            Tactic::Round | Tactic::Near => match bits >> 4 & 15 {
                0..=2 => b' ',
                3 => b'A' + index(bits, 26) as u8,
                _ => b'a' + index(bits, 26) as u8,
            },
            Tactic::LogUniform | Tactic::Rising => b'0' + index(bits, 10) as u8,
        } as char;
        if self.allows(wanted) { wanted } else { self.uniform(bits) }
    }
}

impl Generator<char> for Chars {
    fn draw(&self, source: &mut Source) -> char {
        let dictated = if source.uses_tape() { self.dictated(source) } else { None };
        let character = dictated.unwrap_or_else(|| self.fresh(source.odds, source));
        self.record(source, character);
        character
    }

    fn contains(&self, character: &char) -> bool {
        self.allows(*character)
    }

    fn prepare(&mut self, hints: Hints) {
        let specials = [ranked(self.least), ranked(self.most)].into_iter().chain(AWKWARD.chars());
        self.specials = specials.filter(|&character| self.allows(character)).collect();
        let mut constants = Vec::new();
        for text in &hints.constants.texts {
            if let Ok(only) = text.parse() {
                // A lone character may be the end of a range, and says more than one letter of a word does.
                constants.extend([
                    only,
                    only,
                    only,
                    ranked(rank(only).saturating_sub(1)),
                    ranked(rank(only) + 1),
                ]);
            } else {
                let new: Vec<_> = text.chars().filter(|character| !constants.contains(character)).collect();
                constants.extend(new);
            }
        }
        constants.retain(|&character| self.allows(character));
        self.constants = constants.into();
    }

    fn shape(&self, _: &Constants, _: &mut Nesting) -> Shape {
        Shape::of::<char>(ShapeKind::Char(self.window()))
    }
}
