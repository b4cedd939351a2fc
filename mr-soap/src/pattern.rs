//! Text that a regular expression describes.

use std::ops::RangeInclusive;

use mr_runtime::{Domain, Source};
use regex_automata::meta::Regex;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};

use crate::Simple;

/// How many more repeats than the fewest are drawn, unless the lengths need more.
const MORE_REPEATS: usize = 16;

/// The domain of the strings that an expression matches as a whole.
pub struct Pattern {
    expression: Hir,
    matcher: Regex,
    lengths: RangeInclusive<usize>,
}

/// The strings that `expression` matches as a whole. The syntax is that of the `regex` crate.
///
/// Characters are drawn from printable ASCII where the expression allows any.
///
/// # Panics
///
/// If the expression is malformed.
pub fn pattern(expression: &str) -> Pattern {
    let expression = regex_syntax::parse(expression).unwrap_or_else(|error| panic!("{error}"));
    let whole = Hir::concat(vec![Hir::look(Look::Start), expression.clone(), Hir::look(Look::End)]);
    let builder = Regex::builder().configure(Regex::config().nfa_size_limit(None)).build_from_hir(&whole);
    let matcher = builder.unwrap_or_else(|error| panic!("{error}"));
    Pattern { expression, matcher, lengths: 0..=usize::MAX }
}

/// For `filter`: the values whose text the expression matches as a whole.
pub fn matches<T: Simple>(expression: &str) -> impl Fn(&T) -> bool + use<T> {
    let pattern = pattern(expression);
    move |value| pattern.contains(&value.to_text())
}

impl Pattern {
    /// Only the strings of so many characters.
    pub fn lengths(self, lengths: RangeInclusive<usize>) -> Self {
        Self { lengths, ..self }
    }

    fn extend(&self, text: &mut String, part: &Hir, source: &mut Source) {
        match part.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(bytes) => *text += &String::from_utf8_lossy(&bytes.0),
            HirKind::Class(Class::Unicode(class)) => text.extend(character(class, source)),
            HirKind::Class(Class::Bytes(class)) => {
                text.extend(class.to_unicode_class().and_then(|class| character(&class, source)));
            }
            HirKind::Capture(group) => self.extend(text, &group.sub, source),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.extend(text, part, source)),
            HirKind::Alternation(parts) => self.extend(text, &parts[source.range(0..parts.len())], source),
            HirKind::Repetition(repeated) => {
                let (fewest, most) =
                    (repeated.min as usize, repeated.max.map_or(usize::MAX, |it| it as usize));
                // One repeat must be able to fill the shortest length, and none need pass the longest.
                let written = text.chars().count();
                let missing = self.lengths.start().saturating_sub(written);
                let room = self.lengths.end().saturating_sub(written);
                let most = most.min(fewest.max(missing) + MORE_REPEATS).min(room).max(fewest);
                for _ in 0..source.range(fewest..=most) {
                    self.extend(text, &repeated.sub, source);
                }
            }
        }
    }
}

/// Servers disagree on which other characters are letters or digits.
fn character(class: &ClassUnicode, source: &mut Source) -> Option<char> {
    let mut ascii = ClassUnicode::new([ClassUnicodeRange::new(' ', '~')]);
    ascii.intersect(class);
    let ranges = if ascii.ranges().is_empty() { class.ranges() } else { ascii.ranges() };
    let range = (!ranges.is_empty()).then(|| source.pick(ranges))?;
    Some(source.range(range.start()..=range.end()))
}

impl Domain<String> for Pattern {
    fn draw(&self, source: &mut Source) -> String {
        let mut text = String::new();
        self.extend(&mut text, &self.expression, source);
        text
    }

    fn contains(&self, text: &String) -> bool {
        self.lengths.contains(&text.chars().count()) && self.matcher.is_match(text.as_str())
    }
}
