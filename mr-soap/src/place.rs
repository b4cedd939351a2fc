//! Where a value stands inside an element, for writing and for reading.

use mr_xml::{Element, Parsed};

use crate::Field;
use crate::node::{NIL, Node};

/// An XML namespace, which gives the places of its elements and attributes.
#[derive(Clone, Copy, Debug)]
pub struct Namespace(pub &'static str);

impl Namespace {
    /// The child element of this name.
    pub fn element(self, name: &'static str) -> Place {
        Place::of(Kind::Element(Name { namespace: self.0, local: name }))
    }

    /// The attribute of this name.
    pub fn attribute(self, name: &'static str) -> Place {
        Place::of(Kind::Attribute(Name { namespace: self.0, local: name }))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Name {
    pub namespace: &'static str,
    pub local: &'static str,
}

/// Where a value stands inside an element. A plain `"name"` is a child element with no namespace.
///
/// A response is read by names alone, whatever their namespace and order.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    kind: Kind,
    /// The element round a list.
    wrapper: Option<Name>,
    is_nil_when_absent: bool,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Element(Name),
    Attribute(Name),
    Content,
    Choice,
    First,
}

impl From<&'static str> for Place {
    fn from(name: &'static str) -> Self {
        Namespace("").element(name)
    }
}

impl Place {
    /// The element itself: its text, or all its children as one record.
    pub const CONTENT: Self = Self::of(Kind::Content);
    /// The child elements that a [`choice!`](crate::choice) names.
    pub const CHOICE: Self = Self::of(Kind::Choice);
    /// The first child element of a response. The rpc style leaves its name to the server.
    pub const FIRST: Self = Self::of(Kind::First);

    const fn of(kind: Kind) -> Self {
        Self { kind, wrapper: None, is_nil_when_absent: false }
    }

    /// The attribute of this name, with no namespace.
    pub fn attribute(name: &'static str) -> Self {
        Namespace("").attribute(name)
    }

    /// The items of a list inside the element `wrapper`. If a response has no wrapper, the list is empty.
    pub fn list(wrapper: impl Into<Place>, items: impl Into<Place>) -> Self {
        Self { wrapper: Some(wrapper.into().name()), ..items.into() }
    }

    /// An element that cannot be left out, so that `None` is sent as `xsi:nil`.
    pub fn nillable(element: impl Into<Place>) -> Self {
        Self { is_nil_when_absent: true, ..element.into() }
    }

    pub(crate) fn name(&self) -> Name {
        match self.kind {
            Kind::Element(name) | Kind::Attribute(name) => name,
            Kind::Content | Kind::Choice | Kind::First => Name::default(),
        }
    }

    pub(crate) fn put(&self, value: &impl Field, parent: &mut Node) {
        let mut nodes = value.nodes();
        if nodes.is_empty() && self.is_nil_when_absent {
            nodes.push(Node::nil());
        }
        match self.kind {
            Kind::Attribute(name) => parent.attributes.extend(nodes.drain(..).map(|node| (name, node.text))),
            Kind::Content => parent.text.extend(nodes.drain(..).map(|node| node.text)),
            Kind::Element(name) => nodes.iter_mut().for_each(|node| node.name = name),
            Kind::Choice | Kind::First => {}
        }
        match self.wrapper {
            Some(wrapper) => parent.children.push(Node::named(wrapper, nodes)),
            None => parent.children.append(&mut nodes),
        }
    }

    /// All that stands here. `alternatives` are the names of a choice's elements.
    fn find<'a>(&self, parent: &'a Element, alternatives: &[Place]) -> Vec<Found<'a>> {
        let children = |parent: &'a Element| parent.children.iter().map(Found::of);
        let within = |parent: &'a Element| -> Vec<Found<'a>> {
            match self.kind {
                Kind::Element(_) => children(parent).filter(|child| child.is_at(*self)).collect(),
                Kind::Choice => {
                    children(parent).filter(|child| alternatives.iter().any(|it| child.is_at(*it))).collect()
                }
                Kind::First => children(parent).take(1).collect(),
                Kind::Content => vec![Found::of(parent)],
                Kind::Attribute(Name { namespace, local }) => {
                    let text = parent.exact_attribute(local, Some(namespace));
                    Vec::from_iter(text.map(|text| Found { element: parent, attribute: Some(text) }))
                }
            }
        };
        match self.wrapper {
            Some(name) => {
                parent.children.iter().filter(|it| it.name == name.local).flat_map(within).collect()
            }
            None => within(parent),
        }
    }

    fn description(&self) -> String {
        match self.kind {
            Kind::Element(name) => format!("<{}>", name.local),
            Kind::Attribute(name) => format!("attribute `{}`", name.local),
            Kind::Content => "content".to_owned(),
            Kind::Choice => "element of its choice".to_owned(),
            Kind::First => "element".to_owned(),
        }
    }
}

/// An element of a response, or one of its attributes.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub(crate) element: &'a Element,
    /// The attribute's value.
    attribute: Option<&'a str>,
}

impl<'a> Found<'a> {
    pub(crate) fn of(element: &'a Element) -> Self {
        Self { element, attribute: None }
    }

    pub(crate) fn is_nil(&self) -> bool {
        let nil = self.element.attribute(NIL.local, Some(NIL.namespace));
        self.attribute.is_none() && matches!(nil, Some("true" | "1"))
    }

    /// With its white space. An element that holds others has none.
    pub(crate) fn text(&self) -> Parsed<&'a str> {
        self.attribute.map_or_else(|| self.element.text().map(|_| &*self.element.text), Ok)
    }

    pub fn is_at(&self, place: impl Into<Place>) -> bool {
        self.element.name == place.into().name().local
    }

    /// The value at a place inside this element.
    pub fn get<T: Field>(&self, place: impl Into<Place>) -> Parsed<T> {
        let place = place.into();
        let found = place.find(self.element, &T::alternatives());
        T::from_found(&found).unwrap_or_else(|| Err(self.miscount(place, found.len())))
    }

    /// The one element at a place inside this one.
    pub(crate) fn inside(&self, place: Place) -> Parsed<Self> {
        match place.find(self.element, &[])[..] {
            [only] => Ok(only),
            ref found => Err(self.miscount(place, found.len())),
        }
    }

    /// This element as the value of a choice's alternative.
    pub fn alternative<T: Field>(self) -> Parsed<T> {
        T::from_found(&[self]).expect("every field can hold one element")
    }

    fn miscount(&self, place: Place, count: usize) -> mr_xml::Malformed {
        let amount = if count == 0 { "no" } else { "more than one" };
        self.element.fault(format!("<{}> has {amount} {}", self.element.name, place.description()))
    }
}
