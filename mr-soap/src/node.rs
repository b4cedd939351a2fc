//! An element of a request, and its text as XML.

use std::fmt::Write;

use xml::common::is_xml10_char;
use xml::escape::escape_str_attribute;
use xml::namespace::NS_XML_URI;

use crate::place::Name;
use crate::{Field, Place};

pub(crate) const NIL: Name = Name { namespace: "http://www.w3.org/2001/XMLSchema-instance", local: "nil" };

/// An element that is being built. A value makes it, and the value's [`Place`] then names it.
#[derive(Default)]
pub struct Node {
    pub(crate) name: Name,
    pub(crate) attributes: Vec<(Name, String)>,
    pub(crate) text: String,
    pub(crate) children: Vec<Node>,
}

impl Node {
    pub(crate) fn named(name: Name, children: Vec<Node>) -> Self {
        Self { name, children, ..Self::default() }
    }

    pub(crate) fn nil() -> Self {
        Self { attributes: vec![(NIL, "true".to_owned())], ..Self::default() }
    }

    pub fn with(mut self, place: impl Into<Place>, value: &impl Field) -> Self {
        place.into().put(value, &mut self);
        self
    }

    /// The one element of a choice.
    pub fn alternative(place: impl Into<Place>, value: &impl Field) -> Self {
        Self::default().with(place, value).children.pop().expect("an alternative is one element")
    }

    /// The document that has this root. `None` if it holds a character that XML cannot carry, such as NUL.
    pub(crate) fn document(&self) -> Option<String> {
        let mut namespaces = Vec::new();
        self.collect_namespaces(&mut namespaces);
        let declare =
            |namespace| format!(" xmlns:{}=\"{}\"", prefix(namespace, &namespaces), escaped(namespace));
        let declarations: String = namespaces.iter().copied().map(declare).collect();
        let mut text = r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned();
        self.write(&declarations, &namespaces, &mut text).ok()?;
        text.chars().all(is_xml10_char).then_some(text)
    }

    fn collect_namespaces(&self, namespaces: &mut Vec<&'static str>) {
        for name in [&self.name].into_iter().chain(self.attributes.iter().map(|(name, _)| name)) {
            if !["", NS_XML_URI].contains(&name.namespace) && !namespaces.contains(&name.namespace) {
                namespaces.push(name.namespace);
            }
        }
        self.children.iter().for_each(|child| child.collect_namespaces(namespaces));
    }

    fn write(&self, declarations: &str, namespaces: &[&str], out: &mut String) -> std::fmt::Result {
        let spelt = |name: &Name| match name.namespace {
            "" => name.local.to_owned(),
            namespace => format!("{}:{}", prefix(namespace, namespaces), name.local),
        };
        write!(out, "<{}{declarations}", spelt(&self.name))?;
        for (name, value) in &self.attributes {
            write!(out, " {}=\"{}\"", spelt(name), escaped(value))?;
        }
        write!(out, ">{}", escaped(&self.text))?;
        self.children.iter().try_for_each(|child| child.write("", namespaces, out))?;
        write!(out, "</{}>", spelt(&self.name))
    }
}

/// The first namespace is the envelope's. Some servers know the usual prefixes by sight.
fn prefix(namespace: &str, namespaces: &[&str]) -> String {
    match namespaces.iter().position(|it| *it == namespace) {
        None => "xml".to_owned(),
        Some(0) => "soap".to_owned(),
        Some(_) if namespace == NIL.namespace => "xsi".to_owned(),
        Some(number) => format!("n{number}"),
    }
}

/// A parser would change a plain carriage return, and in an attribute a tab or a line feed too.
fn escaped(text: &str) -> String {
    escape_str_attribute(text).replace('\t', "&#x9;")
}
