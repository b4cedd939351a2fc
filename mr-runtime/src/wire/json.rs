//! Writes the little JSON that the protocol needs, so that users do not build a library for it.

use crate::base::lists::{joined, mapped};
use crate::tape::Choice;
use std::fmt::{Display, Write};

pub(super) struct Object(String);

impl Object {
    pub(super) fn new() -> Object {
        Object(String::with_capacity(128))
    }

    pub(super) fn of_kind(kind: &str) -> Object {
        let mut object = Object::new();
        for piece in &["{\"kind\":\"", kind, "\""] {
            object.0.push_str(piece);
        }
        object
    }

    /// `value` is JSON already.
    pub(super) fn with(mut self, key: &str, value: &dyn Display) -> Object {
        let lead = if self.0.is_empty() { '{' } else { ',' };
        _ = write!(self.0, "{lead}\"{key}\":{value}");
        self
    }

    pub(super) fn with_text(self, key: &str, value: &str) -> Object {
        self.with(key, &text(value))
    }

    pub(super) fn with_members(self, members: &str) -> Object {
        Object(self.0 + "," + members)
    }

    pub(super) fn finish(self) -> String {
        self.0 + "}"
    }
}

pub(super) fn text(text: &str) -> String {
    let mut json = String::from('"');
    let mut rest = text;
    while let Some(at) = rest.as_bytes().iter().position(|&byte| byte < b' ' || byte == b'"' || byte == b'\\')
    {
        _ = write!(json, "{}\\u{:04x}", &rest[..at], rest.as_bytes()[at]);
        rest = &rest[at + 1..];
    }
    json + rest + "\""
}

pub(super) fn number(number: f64) -> String {
    if number.is_finite() { format!("{number:?}") } else { "null".into() }
}

pub(super) fn list(items: &[String]) -> String {
    format!("[{}]", joined(items, ","))
}

pub(super) fn texts(items: &[String]) -> String {
    list(&mapped(items, |item| text(item)))
}

pub(super) fn spaced(choices: &[Choice]) -> String {
    let mut json = String::from('"');
    for choice in choices {
        _ = write!(json, "{}{choice}", if json.len() == 1 { "" } else { " " });
    }
    json + "\""
}
