//! Plain loops over lists.
//!
//! Every user compiles this crate. A `collect`, or an `extend` from an adapter, makes the compiler generate about twenty
//! functions of the standard library, and each of these makes one. See docs/architecture.md.

use syn::punctuated::Punctuated;

pub fn mapped<I: IntoIterator, T>(items: I, mut map: impl FnMut(I::Item) -> T) -> Vec<T> {
    let mut list = Vec::new();
    for item in items {
        list.push(map(item));
    }
    list
}

/// syn's own iterator is a boxed trait object, with all of its methods.
pub fn each<T, P>(list: &mut Punctuated<T, P>, mut visit: impl FnMut(&mut T)) {
    for at in 0..list.len() {
        visit(&mut list[at]);
    }
}

pub fn joined(texts: &[String], separator: &str) -> String {
    let mut all = String::new();
    for (at, text) in texts.iter().enumerate() {
        all += if at == 0 { "" } else { separator };
        all += text;
    }
    all
}

pub fn holds(texts: &[String], wanted: &str) -> bool {
    texts.iter().any(|text| text == wanted)
}

pub fn lacks(text: &str, is_unwanted: fn(char) -> bool) -> bool {
    !text.contains(is_unwanted)
}

/// The pieces between the characters that `is_gap` picks, empty ones too.
pub fn pieces(text: &str, is_gap: fn(char) -> bool) -> Vec<&str> {
    mapped(text.split(is_gap), |piece| piece)
}
