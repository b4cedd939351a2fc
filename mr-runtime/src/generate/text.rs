//! Strings: words, digits, small alphabets, the function's own texts, and near copies of each other.
//!
//! Each function is `#[inline]` so that it is compiled only for a user who draws text.

use super::chars::Chars;
use super::ints::Ints;
use super::sequence::{LENGTH, note_list};
use super::{Generate, Part, Source};
use crate::base::lists::{characters, mapped};
use crate::tape::constants::Hints;
use crate::tape::style::{Kind, Odds, Style};

pub(crate) struct Text {
    chars: Chars,
    lengths: Ints,
    /// The constants that the alphabet can spell, then what `Upper`, `Lower` and `Reverse` turn into them.
    phrases: Vec<Vec<char>>,
    exact_phrases: usize,
    numerals: Vec<Vec<char>>,
}

impl Text {
    #[inline]
    pub(crate) fn new(chars: Chars, lengths: Ints) -> Text {
        Text { chars, lengths, phrases: Vec::new(), exact_phrases: 0, numerals: Vec::new() }
    }

    #[inline]
    fn run(&self, length: usize, odds: &Odds, source: &mut Source) -> Vec<char> {
        let mut text = vec!['\0'; length];
        let (slots, mut at) = (text.as_mut_slice(), 0);
        while at < length {
            slots[at] = self.chars.fresh(odds, source);
            at += 1;
        }
        text
    }

    #[inline]
    fn fresh(&self, source: &mut Source) -> Vec<char> {
        let (bits, has_phrases) = (source.bits(), self.exact_phrases > 0);
        let odds = match source.style {
            Style::Sweep(step)
                if has_phrases
                    && (step as usize) < 3 * self.phrases.len()
                    && (step % 3 == 0 || bits & 1 == 0) =>
            {
                return self.fitted(self.phrases[step as usize / 3].clone(), self.lengths.most, source);
            }
            Style::Constants if has_phrases || !self.numerals.is_empty() => return self.spliced(source),
            Style::Mixed | Style::Sweep(_) if has_phrases && bits & 0x30 == 0 => return self.spliced(source),
            Style::Echo => return self.echoed(source),
            Style::Mixed | Style::Sweep(_) => match bits & 7 {
                0 | 1 => &[Kind::Round; 16],
                2 => &[Kind::LogUniform; 16],
                3 => &[Kind::Special; 16],
                4 => Style::Constants.odds(),
                _ => Style::Mixed.odds(),
            },
            _ => source.odds,
        };
        let length = self.lengths.fresh(source) as usize;
        self.run(length, odds, source)
    }

    /// Constants with a little other text between them.
    #[inline]
    fn spliced(&self, source: &mut Source) -> Vec<char> {
        let (pieces, mut text) = ([1, 1, 2, 2, 3, 3, 4, 6][source.roll(8)], Vec::new());
        for _ in 0..pieces {
            match source.roll(8) {
                0..=3 if self.exact_phrases > 0 => {
                    text.extend_from_slice(&self.phrases[source.roll(self.exact_phrases)])
                }
                4 if self.exact_phrases > 0 => {
                    text.extend_from_slice(&self.phrases[source.roll(self.phrases.len())])
                }
                0 | 5 if !self.numerals.is_empty() => {
                    text.extend_from_slice(&self.numerals[source.roll(self.numerals.len())])
                }
                _ => {
                    let odds =
                        [&[Kind::Round; 16], &[Kind::LogUniform; 16], Style::Mixed.odds()][source.roll(3)];
                    text.append(&mut self.run(1 + source.roll(3), odds, source));
                }
            }
        }
        // A constant is drawn whole, even if it is longer than strings are by default.
        self.fitted(text, if pieces == 1 { self.lengths.most } else { self.lengths.high }, source)
    }

    #[inline]
    fn echoed(&self, source: &mut Source) -> Vec<char> {
        source.forget_other_groups();
        let odds = [Style::Uniform.odds(), Style::Small.odds(), Style::Round.odds()][source.roll(3)];
        if source.texts.is_empty() || source.roll(4) == 0 {
            let text = self.run(self.lengths.fresh(source) as usize, odds, source);
            source.texts.truncate(4);
            source.texts.push(text.clone());
            return text;
        }
        let earlier = source.roll(source.texts.len());
        let mut text = source.texts[earlier].clone();
        for _ in 0..source.roll(3) {
            let (at, other) = (source.roll(text.len() + 1), self.chars.fresh(odds, source));
            match source.roll(7) {
                0 if at < text.len() => text[at] = other,
                1 if at < text.len() => _ = text.remove(at),
                2 if at + 1 < text.len() => text.swap(at, at + 1),
                3 if at < text.len() => text[at] = text[at].to_ascii_uppercase(),
                4 => text.truncate(at),
                5 => text = text[at..].to_vec(),
                _ => text.insert(at, other),
            }
        }
        self.fitted(self.chars.allowed_among(&text), self.lengths.high, source)
    }

    #[inline]
    fn fitted(&self, mut text: Vec<char>, longest: i128, source: &mut Source) -> Vec<char> {
        text.truncate(usize::try_from(longest).unwrap_or(usize::MAX));
        let missing = (self.lengths.low as usize).saturating_sub(text.len());
        text.append(&mut self.run(missing, Style::Round.odds(), source));
        text
    }

    #[inline]
    fn fed(&self, source: &mut Source) -> Vec<char> {
        let length = self.lengths.fed(source).unwrap_or_else(|| self.lengths.fresh(source));
        super::sequence::check_replayed_length(length, &self.lengths);
        mapped(0..length as usize, |_| {
            self.chars.fed(source).unwrap_or_else(|| self.chars.fresh(source.odds, source))
        })
    }

    #[inline]
    fn record(&self, text: &[char], source: &mut Source) {
        let length_at = source.tape.choices.len();
        source.within(|| format!(".{LENGTH}"), |source| self.lengths.record(source, text.len() as i128));
        for (at, &character) in text.iter().enumerate() {
            source.within(|| format!("[{at}]"), |source| self.chars.record(source, character));
        }
        note_list(source, length_at, mapped(0..text.len() + 1, |at| length_at + 1 + at), &self.lengths);
    }
}

impl Part for Text {
    #[inline]
    fn parts(&mut self) -> Vec<(&'static str, &mut dyn Part)> {
        vec![(LENGTH, &mut self.lengths)]
    }

    #[inline]
    fn prepare(&mut self, hints: Hints) {
        self.chars.prepare(hints);
        self.lengths.prepare(hints);
        let add = |list: &mut Vec<Vec<char>>, text: Vec<char>| {
            if self.chars.allowed_among(&text).len() == text.len() {
                list.push(text);
            }
        };
        (self.phrases, self.numerals) = (Vec::new(), Vec::new());
        for text in &hints.constants.texts {
            add(&mut self.phrases, characters(text));
        }
        self.exact_phrases = self.phrases.len();
        for text in &hints.constants.texts {
            let (exact, mut reversed) = (characters(text), characters(text));
            reversed.reverse();
            for turned in &[characters(&text.to_uppercase()), characters(&text.to_lowercase()), reversed] {
                if *turned != exact {
                    add(&mut self.phrases, turned.clone());
                }
            }
        }
        if self.exact_phrases == 0 {
            self.exact_phrases = self.phrases.len();
        }
        for (number, _) in &hints.numbers() {
            add(&mut self.numerals, characters(&format!("{number:?}")));
        }
    }
}

impl Generate<Vec<char>> for Text {
    #[inline]
    fn draw(&self, source: &mut Source) -> Vec<char> {
        let text = if source.careful && source.is_fed() { self.fed(source) } else { self.fresh(source) };
        if source.recording {
            self.record(&text, source);
        }
        text
    }

    #[inline]
    fn contains(&self, text: &Vec<char>) -> bool {
        self.lengths.allows(text.len() as i128) && text.iter().all(|&character| self.chars.allows(character))
    }
}
