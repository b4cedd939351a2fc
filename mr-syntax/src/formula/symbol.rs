//! Constants that are written by name.

use std::f64::consts;
use std::sync::Arc;

/// The constants of `f64::consts` that are known by name.
const STANDARD: [(&str, f64); 15] = [
    ("PI", consts::PI),
    ("TAU", consts::TAU),
    ("E", consts::E),
    ("FRAC_PI_2", consts::FRAC_PI_2),
    ("FRAC_PI_3", consts::FRAC_PI_3),
    ("FRAC_PI_4", consts::FRAC_PI_4),
    ("FRAC_PI_6", consts::FRAC_PI_6),
    ("SQRT_2", consts::SQRT_2),
    ("FRAC_1_SQRT_2", consts::FRAC_1_SQRT_2),
    ("LN_2", consts::LN_2),
    ("LN_10", consts::LN_10),
    ("LOG10_2", consts::LOG10_2),
    ("LOG2_10", consts::LOG2_10),
    ("LOG10_E", consts::LOG10_E),
    ("LOG2_E", consts::LOG2_E),
];

/// The value of a standard constant, such as `PI`.
pub fn standard_value(name: &str) -> Option<f64> {
    STANDARD.into_iter().find(|&(known, _)| known == name).map(|(_, value)| value)
}

/// The standard constant that has exactly this value.
pub fn standard_name(value: f64) -> Option<&'static str> {
    STANDARD.into_iter().find(|&(_, known)| known == value).map(|(name, _)| name)
}

/// A constant, with the Rust that stands for it in an attribute.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    text: Arc<str>,
    value: f64,
}

impl Symbol {
    pub fn new(text: impl Into<Arc<str>>, value: f64) -> Self {
        Self { text: text.into(), value }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn value(&self) -> f64 {
        self.value
    }
}
