//! Values as XML: what one element holds, and how many elements a field has.

use mr_xml::Parsed;

use crate::Place;
use crate::node::Node;
use crate::place::Found;

/// What one element holds: a [`Simple`](crate::Simple) value, a [`record!`](crate::record) or a
/// [`choice!`](crate::choice).
pub trait Content: Sized {
    #[doc(hidden)]
    fn node(&self) -> Node;

    #[doc(hidden)]
    fn read(found: Found) -> Parsed<Self>;

    #[doc(hidden)]
    fn alternatives() -> Vec<Place> {
        Vec::new()
    }
}

impl<T: Content> Content for Box<T> {
    fn node(&self) -> Node {
        T::node(self)
    }

    fn read(found: Found) -> Parsed<Self> {
        T::read(found).map(Box::new)
    }

    fn alternatives() -> Vec<Place> {
        T::alternatives()
    }
}

/// A parameter, a result or a field of a record. The type says how often its element stands.
///
/// | type | element |
/// |---|---|
/// | `T` | exactly one |
/// | `Option<T>` | one that may be absent or nil |
/// | `Vec<T>` | any number |
/// | `Vec<Option<T>>` | any number, each of which may be nil |
pub trait Field: Sized {
    #[doc(hidden)]
    fn nodes(&self) -> Vec<Node>;

    /// `None` if there are too few or too many.
    #[doc(hidden)]
    fn from_found(found: &[Found]) -> Option<Parsed<Self>>;

    #[doc(hidden)]
    fn alternatives() -> Vec<Place>;
}

fn nillable<T: Content>(found: &Found) -> Parsed<Option<T>> {
    // A choice has no element of its own. It is its alternative that is nil.
    let is_nil = found.is_nil() && <T as Content>::alternatives().is_empty();
    (!is_nil).then(|| T::read(*found)).transpose()
}

fn present<T: Content>(found: &Found) -> Parsed<T> {
    nillable(found)?.ok_or_else(|| found.element.fault(format!("<{}> is nil", found.element.name)))
}

impl<T: Content> Field for T {
    fn nodes(&self) -> Vec<Node> {
        vec![self.node()]
    }

    fn from_found(found: &[Found]) -> Option<Parsed<Self>> {
        if let [only] = found { Some(present(only)) } else { None }
    }

    fn alternatives() -> Vec<Place> {
        <T as Content>::alternatives()
    }
}

impl<T: Content> Field for Option<T> {
    fn nodes(&self) -> Vec<Node> {
        self.iter().map(T::node).collect()
    }

    fn from_found(found: &[Found]) -> Option<Parsed<Self>> {
        (found.len() <= 1).then(|| found.first().map_or(Ok(None), nillable))
    }

    fn alternatives() -> Vec<Place> {
        <T as Content>::alternatives()
    }
}

impl<T: Content> Field for Vec<T> {
    fn nodes(&self) -> Vec<Node> {
        self.iter().map(T::node).collect()
    }

    fn from_found(found: &[Found]) -> Option<Parsed<Self>> {
        Some(found.iter().map(present).collect())
    }

    fn alternatives() -> Vec<Place> {
        <T as Content>::alternatives()
    }
}

impl<T: Content> Field for Vec<Option<T>> {
    fn nodes(&self) -> Vec<Node> {
        self.iter().map(|item| item.as_ref().map_or_else(Node::nil, T::node)).collect()
    }

    fn from_found(found: &[Found]) -> Option<Parsed<Self>> {
        Some(found.iter().map(nillable).collect())
    }

    fn alternatives() -> Vec<Place> {
        <T as Content>::alternatives()
    }
}

/// Makes a struct [`Content`], given the [`Place`] of each field in the schema's order.
///
/// ```
/// # use mr_soap::Place;
/// struct Stay {
///     minutes: u32,
///     id: Option<String>,
/// }
///
/// mr_soap::record!(Stay { minutes: "minutes", id: Place::attribute("id") });
/// ```
#[macro_export]
macro_rules! record {
    ($record:ident { $($field:ident: $place:expr),* $(,)? }) => {
        impl $crate::Content for $record {
            fn node(&self) -> $crate::__private::Node {
                $crate::__private::Node::default()$(.with($place, &self.$field))*
            }

            fn read(_found: $crate::__private::Found) -> $crate::__private::Parsed<Self> {
                Ok(Self { $($field: _found.get($place)?),* })
            }
        }
    };
}

/// Makes an enum [`Content`], given the element of each variant. It stands at [`Place::CHOICE`].
///
/// ```
/// enum Payment {
///     Card(String),
///     Cash(u32),
/// }
///
/// mr_soap::choice!(Payment { Card: "card", Cash: "cash" });
/// ```
#[macro_export]
macro_rules! choice {
    ($choice:ident { $($variant:ident: $place:expr),+ $(,)? }) => {
        impl $crate::Content for $choice {
            fn node(&self) -> $crate::__private::Node {
                match self {
                    $(Self::$variant(value) => $crate::__private::Node::alternative($place, value),)+
                }
            }

            fn read(found: $crate::__private::Found) -> $crate::__private::Parsed<Self> {
                $(if found.is_at($place) {
                    return found.alternative().map(Self::$variant);
                })+
                unreachable!("a choice stands at `Place::CHOICE`")
            }

            fn alternatives() -> Vec<$crate::Place> {
                vec![$($crate::Place::from($place)),+]
            }
        }
    };
}
