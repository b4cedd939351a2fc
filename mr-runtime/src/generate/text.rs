//! Strings: words, digits, small alphabets, the function's own texts, and near copies of each other.

use super::chars::Chars;
use super::ints::Ints;
use super::sequence::{LENGTH, check_replayed_length};
use super::{AnyGenerator, Generator, Parts, Source};
use crate::tape::List;
use crate::tape::constants::{Constants, Hints};
use crate::tape::style::{Odds, Style, Tactic};
use crate::value::{CollectionKind, Nesting, Shape, ShapeKind, Step};

/// The generator of every kind of string, as a list of characters.
pub(crate) struct Text {
    chars: Chars,
    lengths: Ints,
    /// The constants that the alphabet can spell, then what `Upper`, `Lower` and `Reverse` turn into them.
    phrases: Vec<Vec<char>>,
    /// How many of the phrases are as the function names them.
    exact_phrases: usize,
    /// The function's numbers, spelt out.
    numerals: Vec<Vec<char>>,
}

impl Text {
    pub(crate) fn new(chars: Chars, lengths: Ints) -> Text {
        Text { chars, lengths, phrases: Vec::new(), exact_phrases: 0, numerals: Vec::new() }
    }

    /// Characters that are drawn one by one.
    fn run(&self, length: usize, odds: &Odds, source: &mut Source) -> Vec<char> {
        (0..length).map(|_| self.chars.fresh(odds, source)).collect()
    }

    fn fresh(&self, source: &mut Source) -> Vec<char> {
        if let Some(length) = self.lengths.stretched(source) {
            return self.long(length as usize, source);
        }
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
                0 | 1 => &[Tactic::Round; 16],
                2 => &[Tactic::LogUniform; 16],
                3 => &[Tactic::Special; 16],
                4 => Style::Constants.odds(),
                _ => Style::Mixed.odds(),
            },
            _ => source.odds,
        };
        let length = self.lengths.fresh(source) as usize;
        self.run(length, odds, source)
    }

    /// A text of this many characters, which may start with constants. Words and digits have as many bytes.
    fn long(&self, length: usize, source: &mut Source) -> Vec<char> {
        let mut text = Vec::new();
        if self.exact_phrases > 0 {
            let pieces = [0, 0, 1, length / 4][source.roll(4)];
            (0..pieces).for_each(|_| text.append(&mut self.spliced(source)));
            text.truncate(length);
        }
        let kinds = [source.odds, source.odds, Style::Round.odds(), &[Tactic::LogUniform; 16]];
        text.append(&mut self.run(length - text.len(), kinds[source.roll(kinds.len())], source));
        text
    }

    /// Constants with a little other text between them.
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
                    let odds = [&[Tactic::Round; 16], &[Tactic::LogUniform; 16], Style::Mixed.odds()]
                        [source.roll(3)];
                    text.append(&mut self.run(1 + source.roll(3), odds, source));
                }
            }
        }
        // A constant is drawn whole, even if it is longer than strings are by default.
        self.fitted(text, if pieces == 1 { self.lengths.most } else { self.lengths.high }, source)
    }

    /// An earlier text of the group with up to two edits, or a new one for later texts to echo.
    fn echoed(&self, source: &mut Source) -> Vec<char> {
        let odds = [Style::Uniform.odds(), Style::Small.odds(), Style::Round.odds()][source.roll(3)];
        if source.originals().texts.is_empty() || source.roll(4) == 0 {
            let text = self.run(self.lengths.fresh(source) as usize, odds, source);
            source.originals().texts.truncate(4);
            source.originals().texts.push(text.clone());
            return text;
        }
        let count = source.originals().texts.len();
        let earlier = source.roll(count);
        let mut text = source.originals().texts[earlier].clone();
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
        text.retain(|&character| self.chars.allows(character));
        self.fitted(text, self.lengths.high, source)
    }

    /// Cuts or pads a text to a length that may be drawn.
    fn fitted(&self, mut text: Vec<char>, longest: i128, source: &mut Source) -> Vec<char> {
        text.truncate(usize::try_from(longest).unwrap_or(usize::MAX));
        let missing = (self.lengths.low as usize).saturating_sub(text.len());
        text.append(&mut self.run(missing, Style::Round.odds(), source));
        text
    }

    fn dictated(&self, source: &mut Source) -> Vec<char> {
        let length = self.lengths.dictated(source).unwrap_or_else(|| self.lengths.fresh(source));
        check_replayed_length(length, &self.lengths, source);
        let character =
            |_| self.chars.dictated(source).unwrap_or_else(|| self.chars.fresh(source.odds, source));
        (0..length).map(character).collect()
    }

    pub(super) fn record(&self, text: &[char], source: &mut Source) {
        let length_at = source.position();
        source.within(|| Step::Length, |source| self.lengths.record(source, text.len() as i128));
        for (at, &character) in text.iter().enumerate() {
            source.within(|| Step::Index(at), |source| self.chars.record(source, character));
        }
        let edges = (length_at + 1..=source.position()).collect();
        source.record_list(List { length_at, edges, shortest: self.lengths.least as usize });
    }

    /// The texts that the alphabet can spell.
    fn spelt(&self, texts: impl Iterator<Item = String>) -> Vec<Vec<char>> {
        let allowed = |text: &String| text.chars().all(|character| self.chars.allows(character));
        texts.filter(allowed).map(|text| text.chars().collect()).collect()
    }
}

impl Generator<Vec<char>> for Text {
    fn draw(&self, source: &mut Source) -> Vec<char> {
        let text = if source.uses_tape() && source.is_dictated() {
            self.dictated(source)
        } else {
            self.fresh(source)
        };
        if source.is_recording() {
            self.record(&text, source);
        }
        text
    }

    fn contains(&self, text: &Vec<char>) -> bool {
        self.lengths.allows(text.len() as i128) && text.iter().all(|&character| self.chars.allows(character))
    }

    fn parts(&mut self) -> Parts<'_> {
        vec![(LENGTH, &mut self.lengths)]
    }

    fn prepare(&mut self, hints: Hints) {
        self.chars.prepare(hints);
        self.lengths.prepare(hints);
        let texts = &hints.constants.texts;
        let exact = self.spelt(texts.iter().cloned());
        let turned = self.spelt(texts.iter().flat_map(|text| {
            let turned = [text.to_uppercase(), text.to_lowercase(), text.chars().rev().collect()];
            turned.into_iter().filter(move |turned| turned != text)
        }));
        self.exact_phrases = if exact.is_empty() { turned.len() } else { exact.len() };
        self.phrases = [exact, turned].concat();
        self.numerals = self.spelt(hints.numbers().iter().map(|(number, _)| format!("{number:?}")));
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        let item = Box::new(self.chars.shape(constants, nesting));
        let lengths = self.lengths.window();
        Shape::of::<Vec<char>>(ShapeKind::Collection { kind: CollectionKind::List, lengths, item })
    }
}
