//! The way from a parameter to one of its parts.

use std::borrow::Cow;
use std::fmt;

/// Names a part of a value, and displays as Rust would reach it: `self.width`, `xs.len()`, `rows[2].0`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub Vec<Step>);

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A parameter or an entry of `vars`. Also the name of an operator, such as `Shuffle`, for what it draws.
    Root(Cow<'static, str>),
    /// `.width`, or `.0` for a field with no name.
    Field(Cow<'static, str>),
    /// `[2]`
    Index(usize),
    /// `[..]`, which stands for every item.
    Each,
    /// `["vat"]`, with the `Debug` text of the key.
    Key(String),
    /// `.len()`
    Length,
}

impl Path {
    /// `xs[3].price` becomes `xs[..].price`.
    pub fn without_indices(&self) -> Path {
        let general = |step: &Step| if matches!(step, Step::Index(_)) { Step::Each } else { step.clone() };
        Path(self.0.iter().map(general).collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|step| match step {
            Step::Root(name) => write!(out, "{name}"),
            Step::Field(name) => write!(out, ".{name}"),
            Step::Index(index) => write!(out, "[{index}]"),
            Step::Each => write!(out, "[..]"),
            Step::Key(key) => write!(out, "[{key}]"),
            Step::Length => write!(out, ".len()"),
        })
    }
}
