//! Writes a value as words on one line, and reads it back.
//!
//! Each word is followed by a space. Both ends know the type, so fields go in order and with no names.

use crate::tape::Choice;
use crate::value::{CollectionKind, Field, Path, Precision, Shape, ShapeKind, Step, VariantShape, Window};
use std::borrow::Cow;
use std::fmt::Write;

/// A type that can be sent.
pub trait Encode {
    fn encode(&self, line: &mut String);

    /// The value alone, with its line break.
    #[cfg(feature = "client")]
    fn to_line(&self) -> String {
        let mut line = String::new();
        self.encode(&mut line);
        line + "\n"
    }
}

/// A type that can be received.
pub trait Decode: Sized {
    /// Takes a value from the start of `line`.
    fn decode(line: &mut &str) -> Option<Self>;

    /// Reads a line that holds one value and nothing else.
    fn from_line(line: &str) -> Result<Self, String> {
        let mut rest = line;
        Self::decode(&mut rest)
            .filter(|_| matches!(rest, "" | "\n"))
            .ok_or_else(|| format!("cannot read the line `{:.300}`", line.trim_end()))
    }
}

pub(super) fn word<'a>(line: &mut &'a str) -> Option<&'a str> {
    let word;
    (word, *line) = line.split_once(' ')?;
    Some(word)
}

/// Implements both traits for structs and enums, given the names of their fields. A field that is left out here is a
/// compile error. The direction says which of the traits a test program can do without.
macro_rules! codec {
    (to_client: $($types:tt)*) => { codec!([all(), feature = "client"] $($types)*); };
    (to_server: $($types:tt)*) => { codec!([feature = "client", all()] $($types)*); };
    ([$encodes:meta, $decodes:meta]) => {};
    ([$encodes:meta, $decodes:meta] struct $name:ident { $($field:ident),* } $($rest:tt)*) => {
        #[cfg($encodes)]
        impl $crate::wire::Encode for $name {
            fn encode(&self, line: &mut String) {
                let Self { $($field),* } = self;
                $($crate::wire::Encode::encode($field, line);)*
            }
        }

        #[cfg($decodes)]
        impl $crate::wire::Decode for $name {
            fn decode(line: &mut &str) -> Option<Self> {
                Some(Self { $($field: $crate::wire::Decode::decode(line)?),* })
            }
        }

        codec!([$encodes, $decodes] $($rest)*);
    };
    (
        [$encodes:meta, $decodes:meta]
        enum $name:ident { $($(#[$only:meta])? $variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* }
        $($rest:tt)*
    ) => {
        #[cfg($encodes)]
        impl $crate::wire::Encode for $name {
            fn encode(&self, line: &mut String) {
                match self {$(
                    $(#[$only])?
                    Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        line.push_str(concat!(stringify!($variant), " "));
                        $($($crate::wire::Encode::encode($item, line);)*)?
                        $($($crate::wire::Encode::encode($field, line);)*)?
                    }
                )*}
            }
        }

        #[cfg($decodes)]
        impl $crate::wire::Decode for $name {
            fn decode(line: &mut &str) -> Option<Self> {
                match $crate::wire::codec::word(line)? {
                    $($(#[$only])? stringify!($variant) => {
                        $($(let $item = $crate::wire::Decode::decode(line)?;)*)?
                        $($(let $field = $crate::wire::Decode::decode(line)?;)*)?
                        Some(Self::$variant $(($($item),*))? $({ $($field),* })?)
                    })*
                    _ => None,
                }
            }
        }

        codec!([$encodes, $decodes] $($rest)*);
    };
}
pub(super) use codec;

macro_rules! words {
    ($($type:ty: $format:literal),*) => {$(
        impl Encode for $type {
            fn encode(&self, line: &mut String) {
                _ = write!(line, $format, self);
            }
        }

        impl Decode for $type {
            fn decode(line: &mut &str) -> Option<Self> {
                word(line)?.parse().ok()
            }
        }
    )*};
}
words!(bool: "{} ", u64: "{} ", usize: "{} ", f64: "{:?} ", Choice: "{} ");

/// Text is its length in bytes, then itself. A line break is written `\n`, and a backslash is doubled.
impl Encode for str {
    fn encode(&self, line: &mut String) {
        if self.contains('\n') || self.contains('\\') {
            let escaped = self.replace('\\', r"\\").replace('\n', r"\n");
            _ = write!(line, "{} {escaped} ", escaped.len());
        } else {
            _ = write!(line, "{} {self} ", self.len());
        }
    }
}

impl Decode for String {
    fn decode(line: &mut &str) -> Option<Self> {
        let length = usize::decode(line)?;
        let (text, rest) = line.split_at_checked(length)?;
        *line = rest.strip_prefix(' ')?;
        if !text.contains('\\') {
            return Some(text.to_owned());
        }
        Some(text.split(r"\\").map(|piece| piece.replace(r"\n", "\n")).collect::<Vec<_>>().join(r"\"))
    }
}

impl Encode for String {
    fn encode(&self, line: &mut String) {
        str::encode(self, line);
    }
}

impl Encode for Cow<'static, str> {
    fn encode(&self, line: &mut String) {
        str::encode(self, line);
    }
}

#[cfg(feature = "client")]
impl Decode for Cow<'static, str> {
    fn decode(line: &mut &str) -> Option<Self> {
        String::decode(line).map(Cow::Owned)
    }
}

impl<T: Encode> Encode for Box<T> {
    fn encode(&self, line: &mut String) {
        T::encode(self, line);
    }
}

impl<T: Decode> Decode for Box<T> {
    fn decode(line: &mut &str) -> Option<Self> {
        T::decode(line).map(Box::new)
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, line: &mut String) {
        self.len().encode(line);
        for item in self {
            item.encode(line);
        }
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(line: &mut &str) -> Option<Self> {
        let mut items = Vec::new();
        for _ in 0..usize::decode(line)? {
            items.push(T::decode(line)?);
        }
        Some(items)
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, line: &mut String) {
        self.is_some().encode(line);
        if let Some(inside) = self {
            inside.encode(line);
        }
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(line: &mut &str) -> Option<Self> {
        if bool::decode(line)? { T::decode(line).map(Some) } else { Some(None) }
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    fn encode(&self, line: &mut String) {
        self.0.encode(line);
        self.1.encode(line);
    }
}

impl<A: Decode, B: Decode> Decode for (A, B) {
    fn decode(line: &mut &str) -> Option<Self> {
        Some((A::decode(line)?, B::decode(line)?))
    }
}

impl Encode for Path {
    fn encode(&self, line: &mut String) {
        self.0.encode(line);
    }
}

#[cfg(feature = "client")]
impl Decode for Path {
    fn decode(line: &mut &str) -> Option<Self> {
        Vec::decode(line).map(Path)
    }
}

codec! { to_client:
    enum Step { Root(name), Field(name), Index(index), Each, Key(key), Length }
    struct Shape { type_name, kind }
    enum ShapeKind {
        Number(precision, window), Char(window), OneOf(options), Collection { kind, lengths, item },
        Array { length, item }, Tuple(fields), Variants(variants), Mapped(inner), Overwritten { whole, path, field },
        Recursive, Opaque
    }
    enum Precision { Integer, Double, Single }
    struct Window { low, high, bounded }
    enum CollectionKind { List, Text, Set, Map }
    struct VariantShape { name, fields }
    struct Field { name, shape }
}

#[cfg(all(test, feature = "client"))]
mod tests {
    use super::*;
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    type Sent = Vec<(Option<String>, Choice)>;

    #[test]
    fn any_value_reads_back_from_one_line_and_no_part_of_that_line_does() {
        let mut rng = SmallRng::seed_from_u64(1);
        let characters = ['\\', 'n', '\n', '\r', ' ', '7', '面'];
        for _ in 0..300 {
            let text = (0..rng.random_range(0..8)).map(|_| characters[rng.random_range(0..7)]).collect();
            let float = Some(f64::from_bits(rng.random())).filter(|it| !it.is_nan()).unwrap_or(f64::INFINITY);
            let sent: Sent = vec![(Some(text), Choice::Float(float)), (None, Choice::Int(rng.random()))];
            let line = sent.to_line();
            assert_eq!(line.find('\n'), Some(line.len() - 1));
            assert_eq!(Sent::from_line(&line), Ok(sent));
            assert!(line.trim_end().char_indices().all(|(end, _)| Sent::from_line(&line[..end]).is_err()));
        }
    }
}
