//! Characters from a range or a list.
//!
//! Each function is `#[inline]` so that it is compiled only for a user who draws text.

use super::{Generate, Part, Source};
use crate::base::lists::characters;
use crate::base::random::{index, random, scrambled};
use crate::tape::constants::Hints;
use crate::tape::source::Fed;
use crate::tape::style::{Kind, Odds};
use crate::tape::{Choice, Role, Slot};

/// Characters that code tends to get wrong: white space, quotes, case mappings that change length, a combining mark,
/// wide ones, and one of each length in UTF-8.
const AWKWARD: &str =
    " \n\t\r\0aAzZ09-_.,/\\\"'<&%+:\u{7f}\u{a0}éÉßİıſΣςǅя\u{301}\u{200d}\u{2003}\u{feff}中한٣ﬁ😀\u{10ffff}";

const SURROGATES: u32 = 0xd800;
const SURROGATE_COUNT: u32 = 0x800;

/// The place of a character among all characters, which is its code point with the surrogates closed up.
#[inline]
pub(crate) fn rank(character: char) -> u32 {
    let code = character as u32;
    if code < SURROGATES { code } else { code - SURROGATE_COUNT }
}

#[inline(always)]
fn ranked(rank: u32) -> char {
    if rank < 256 {
        return rank as u8 as char;
    }
    match char::from_u32(if rank < SURROGATES { rank } else { rank + SURROGATE_COUNT }) {
        Some(character) => character,
        None => char::MAX,
    }
}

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
    #[inline]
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

    #[inline]
    pub(crate) fn all(everyday: bool) -> Chars {
        Chars::between(0, rank(char::MAX), everyday)
    }

    #[inline]
    pub(crate) fn among(characters: &[char]) -> Option<Chars> {
        let (simplest, mut listed) = (*characters.first()?, Vec::new());
        for &character in characters {
            if let Err(at) = listed.binary_search(&character) {
                listed.insert(at, character);
            }
        }
        let range = Chars::between(rank(listed[0]), rank(listed[listed.len() - 1]), false);
        Some(Chars { listed: listed.into(), simplest, ..range })
    }

    #[inline]
    pub(crate) fn allows(&self, character: char) -> bool {
        let rank = rank(character);
        self.least <= rank
            && rank <= self.most
            && (self.listed.is_empty() || self.listed.binary_search(&character).is_ok())
    }

    #[inline]
    pub(crate) fn allowed_among(&self, characters: &[char]) -> Vec<char> {
        let mut allowed = Vec::new();
        for &character in characters {
            if self.allows(character) {
                allowed.push(character);
            }
        }
        allowed
    }

    #[inline]
    pub(crate) fn fed(&self, source: &mut Source) -> Option<char> {
        let allowed = |choice| match choice {
            Choice::Int(rank)
                if (0..=self.most.into()).contains(&rank) && self.allows(ranked(rank as u32)) =>
            {
                Some(ranked(rank as u32))
            }
            _ => None,
        };
        match source.fed() {
            Fed::Replayed(choice) => choice.and_then(allowed).or_else(|| {
                source.misfit = true;
                Some(self.simplest)
            }),
            Fed::Scripted(choice) => allowed(choice),
            Fed::Fresh => None,
        }
    }

    #[inline]
    pub(crate) fn record(&self, source: &mut Source, character: char) {
        let window = if self.everyday { (32.0, 126.0) } else { (self.least.into(), self.most.into()) };
        let slot = Slot {
            role: Role::Char,
            simplest: Choice::Int(rank(self.simplest).into()),
            window,
            bounded: !self.everyday,
        };
        source.record(Choice::Int(rank(character).into()), slot);
    }

    #[inline(always)]
    fn uniform(&self, bits: u64) -> char {
        if self.everyday {
            match bits >> 4 & 15 {
                0..=6 => (b'a' + index!(bits, 26) as u8) as char,
                7..=14 => (b' ' + index!(bits, 95) as u8) as char,
                _ => ranked(0xa1 + index!(bits, if bits >> 63 == 0 { 0x45f } else { 0x1_f000 }) as u32),
            }
        } else if self.listed.is_empty() {
            ranked(self.least + index!(bits, self.most - self.least + 1) as u32)
        } else {
            self.listed[index!(bits, self.listed.len())]
        }
    }

    #[inline]
    pub(crate) fn fresh(&self, odds: &Odds, source: &mut Source) -> char {
        let bits = random!(source.state);
        let wanted = match odds[(bits & 15) as usize] {
            Kind::Uniform => return self.uniform(bits),
            Kind::Constant | Kind::Near if !self.constants.is_empty() => {
                return self.constants[index!(bits, self.constants.len())];
            }
            Kind::Sweep if !self.constants.is_empty() && bits & 16 == 0 => {
                return self.constants[index!(bits, self.constants.len())];
            }
            Kind::Special | Kind::Constant | Kind::Sweep => {
                return self.specials[index!(bits, self.specials.len())];
            }
            // A small alphabet: a few draws that the whole group shares.
            Kind::Small | Kind::Echo => {
                let letter = index!(bits, 2 + (source.memory.mood >> 8 & 1) + (source.memory.mood >> 9 & 1));
                if source.memory.mood & 0xc00 != 0 && self.allows((b'a' + letter as u8) as char) {
                    return (b'a' + letter as u8) as char;
                }
                let shared = scrambled(source.memory.mood ^ letter as u64);
                return if shared & 3 == 0 {
                    self.specials[index!(shared, self.specials.len())]
                } else {
                    self.uniform(shared)
                };
            }
            // Words.
            Kind::Round | Kind::Near => match bits >> 4 & 15 {
                0..=2 => b' ',
                3 => b'A' + index!(bits, 26) as u8,
                _ => b'a' + index!(bits, 26) as u8,
            },
            Kind::LogUniform | Kind::Rising => b'0' + index!(bits, 10) as u8,
        } as char;
        if self.allows(wanted) { wanted } else { self.uniform(bits) }
    }
}

impl Part for Chars {
    #[inline]
    fn prepare(&mut self, hints: Hints) {
        let mut specials = characters(AWKWARD);
        specials.insert(0, ranked(self.most));
        specials.insert(0, ranked(self.least));
        self.specials = self.allowed_among(&specials).into();
        let mut constants = Vec::new();
        for text in &hints.constants.texts {
            let (text, known) = (characters(text), constants.len());
            if let [only] = text[..] {
                // A lone character may be the end of a range, and says more than one letter of a word does.
                constants.extend_from_slice(&[
                    only,
                    only,
                    only,
                    ranked(rank(only).saturating_sub(1)),
                    ranked(rank(only) + 1),
                ]);
                continue;
            }
            for character in &text {
                if !constants[..known].contains(character) {
                    constants.push(*character);
                }
            }
        }
        self.constants = self.allowed_among(&constants).into();
    }
}

impl Generate<char> for Chars {
    #[inline]
    fn draw(&self, source: &mut Source) -> char {
        let fed = if source.careful { self.fed(source) } else { None };
        let character = fed.unwrap_or_else(|| self.fresh(source.odds, source));
        self.record(source, character);
        character
    }

    #[inline]
    fn contains(&self, character: &char) -> bool {
        self.allows(*character)
    }
}
