//! Values that are one piece of text.

use std::any::type_name;

use mr_xml::{Parsed, excerpt};

use crate::Content;
use crate::node::Node;
use crate::place::Found;

/// A value of one of XML Schema's simple types.
pub trait Simple: Sized {
    /// The value as XML Schema spells it.
    fn to_text(&self) -> String;

    /// `None` if the text is no value of this type.
    fn from_text(text: &str) -> Option<Self>;
}

fn read<T: Simple>(found: Found) -> Parsed<T> {
    let (element, text) = (found.element, found.text()?);
    let misfit = || format!("`{}` in <{}> is no `{}`", excerpt(text), element.name, type_name::<T>());
    T::from_text(text).ok_or_else(|| element.fault(misfit()))
}

// One `impl` for every `Simple` would clash with that for `Box`.
macro_rules! contents {
    ($($simple:ty),*) => {$(
        impl Content for $simple {
            fn node(&self) -> Node {
                Node { text: self.to_text(), ..Node::default() }
            }

            fn read(found: Found) -> Parsed<Self> {
                read(found)
            }
        }
    )*};
}
contents!(String, bool, i8, i16, i32, i64, i128, u8, u16, u32, u64, u128, f32, f64);
#[cfg(feature = "rust_decimal")]
contents!(crate::Decimal);
#[cfg(feature = "chrono")]
contents!(crate::NaiveDate, crate::NaiveTime, crate::DateTime<crate::Utc>);

impl Simple for String {
    fn to_text(&self) -> String {
        self.clone()
    }

    fn from_text(text: &str) -> Option<Self> {
        Some(text.to_owned())
    }
}

impl Simple for bool {
    fn to_text(&self) -> String {
        self.to_string()
    }

    fn from_text(text: &str) -> Option<Self> {
        match text.trim() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        }
    }
}

macro_rules! numbers {
    ($($number:ty)* => $to_text:expr) => {$(
        impl Simple for $number {
            fn to_text(&self) -> String {
                $to_text(self)
            }

            fn from_text(text: &str) -> Option<Self> {
                text.trim().parse().ok()
            }
        }
    )*};
}
numbers!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 => Self::to_string);
numbers!(f32 f64 => |float| format!("{float:?}").replace("inf", "INF"));

/// The value that a schema spells as `text`, for the bound of a range or for `one_of`.
///
/// # Panics
///
/// If the text is no value of this type.
#[track_caller]
pub fn value<T: Simple>(text: &str) -> T {
    match T::from_text(text) {
        Some(value) => value,
        None => panic!("`{text}` is no `{}`", type_name::<T>()),
    }
}

/// For `filter`: the values that are greater than this one.
pub fn above<T: Simple + PartialOrd>(bound: &str) -> impl Fn(&T) -> bool + use<T> {
    let bound = value(bound);
    move |value| *value > bound
}
