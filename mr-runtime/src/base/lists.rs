//! Plain loops over lists.
//!
//! Every user compiles this crate. A `collect`, or an `extend` from an adapter, makes the compiler generate about twenty
//! functions of the standard library, and a `sort` far more. Each of these makes one. See docs/architecture.md.

pub(crate) fn mapped<I: IntoIterator, T>(items: I, mut map: impl FnMut(I::Item) -> T) -> Vec<T> {
    let mut list = Vec::new();
    for item in items {
        list.push(map(item));
    }
    list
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
