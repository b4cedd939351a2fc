//! Plain loops over lists.
//!
//! Every user compiles this crate. A `collect`, or an `extend` from an adapter, makes the compiler generate about twenty
//! functions of the standard library, and a `sort` far more. Each of these makes one. See docs/architecture.md.

use std::cmp::Ordering;

pub(crate) fn mapped<I: IntoIterator, T>(items: I, mut map: impl FnMut(I::Item) -> T) -> Vec<T> {
    let mut list = Vec::new();
    for item in items {
        list.push(map(item));
    }
    list
}

/// The places below `count` that pass the test.
pub(crate) fn places(count: usize, test: &dyn Fn(usize) -> bool) -> Vec<usize> {
    let mut places = Vec::new();
    for place in 0..count {
        if test(place) {
            places.push(place);
        }
    }
    places
}

/// The places of a short list, in this order. Equal ones keep theirs.
pub(crate) fn sorted(places: &[usize], order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sorted = Vec::new();
    for &place in places {
        sorted.insert(sorted.partition_point(|&earlier| order(earlier, place).is_le()), place);
    }
    sorted
}

pub(crate) fn joined(texts: &[String], separator: &str) -> String {
    let mut all = String::new();
    for (at, text) in texts.iter().enumerate() {
        all += if at == 0 { "" } else { separator };
        all += text;
    }
    all
}

/// The pieces between the characters that `is_gap` picks, empty ones too.
pub(crate) fn pieces(text: &str, is_gap: fn(char) -> bool) -> Vec<&str> {
    mapped(text.split(is_gap), |piece| piece)
}

pub(crate) fn replaced(text: &str, is_old: fn(char) -> bool, new: &str) -> String {
    joined(&mapped(pieces(text, is_old), String::from), new)
}

// These two are on the passing path, where in a debug build they cost a third of what `collect` does.
pub(crate) fn characters(text: &str) -> Vec<char> {
    let mut characters = vec!['\0'; text.len()];
    let (slots, mut count) = (characters.as_mut_slice(), 0);
    for character in text.chars() {
        slots[count] = character;
        count += 1;
    }
    characters.truncate(count);
    characters
}

pub(crate) fn spelt(characters: &[char]) -> String {
    let (mut text, mut at) = (String::with_capacity(2 * characters.len()), 0);
    while at < characters.len() {
        text.push(characters[at]);
        at += 1;
    }
    text
}
