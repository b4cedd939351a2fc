//! A document as a tree of elements, which can be checked strictly as it is walked.

use std::rc::Rc;

use xml::attribute::OwnedAttribute;
use xml::common::Position;
use xml::namespace::Namespace;
use xml::reader::{ParserConfig, XmlEvent};

use crate::{MAX_DEPTH, Malformed, Parsed, excerpt};

/// An element, named without its prefix.
pub struct Element {
    pub name: String,
    /// Empty if it has none.
    pub namespace: String,
    pub line: u64,
    pub children: Vec<Element>,
    /// All the text directly inside it, with its white space.
    pub text: String,
    attributes: Vec<OwnedAttribute>,
    /// The prefixes in force, which most elements share with their parent.
    prefixes: Rc<Namespace>,
}

/// The root element of a document.
pub fn tree(bytes: &[u8]) -> Parsed<Element> {
    let mut reader = ParserConfig::new()
        .cdata_to_characters(true)
        .whitespace_to_characters(true)
        .allow_multiple_root_elements(false)
        // The byte-order mark wins over a declaration that an editor left as it was.
        .ignore_invalid_encoding_declarations(true)
        .max_entity_expansion_depth(0)
        .create_reader(bytes);
    let (mut open, mut root): (Vec<Element>, _) = (Vec::new(), None);
    loop {
        let event = reader.next().map_err(|error| {
            let position = error.position();
            let cause = excerpt(error.to_string().trim_start_matches(&position.to_string()).trim());
            Malformed { line: position.row + 1, cause: format!("malformed XML: {cause}") }
        })?;
        let line = reader.position().row + 1;
        let fault = |cause: &str| Malformed { line, cause: cause.to_owned() };
        match event {
            XmlEvent::Doctype { syntax } if syntax.contains("<!ENTITY") => {
                return Err(fault(
                    "the DOCTYPE declares entities, which are never expanded; write their text in place",
                ));
            }
            XmlEvent::StartElement { .. } if open.len() == MAX_DEPTH => {
                return Err(fault(&format!("elements are nested more than {MAX_DEPTH} deep")));
            }
            XmlEvent::StartElement { name, attributes, namespace } => {
                let inherited = open.last().map(|parent| &parent.prefixes).filter(|it| ***it == namespace);
                let prefixes = inherited.cloned().unwrap_or_else(|| Rc::new(namespace));
                let (name, namespace) = (name.local_name, name.namespace.unwrap_or_default());
                let (children, text) = (Vec::new(), String::new());
                open.push(Element { name, namespace, line, children, text, attributes, prefixes });
            }
            XmlEvent::Characters(text) => open.last_mut().into_iter().for_each(|it| it.text += &text),
            XmlEvent::EndElement { .. } => match (open.pop(), open.last_mut()) {
                (closed, Some(parent)) => parent.children.extend(closed),
                (closed, None) => root = closed,
            },
            XmlEvent::EndDocument => return root.ok_or_else(|| fault("the file has no element")),
            _ => {}
        }
    }
}

impl Element {
    pub fn fault(&self, cause: impl ToString) -> Malformed {
        Malformed { line: self.line, cause: cause.to_string() }
    }

    /// An attribute's value, without the white space round it. With no `namespace`, any will do.
    pub fn attribute(&self, name: &str, namespace: Option<&str>) -> Option<&str> {
        self.exact_attribute(name, namespace).map(str::trim)
    }

    /// The same with its white space. The namespace of an attribute that has none is `""`.
    pub fn exact_attribute(&self, name: &str, namespace: Option<&str>) -> Option<&str> {
        let is_it = |it: &&OwnedAttribute| {
            let own = it.name.namespace_ref().unwrap_or_default();
            it.name.local_name == name && namespace.is_none_or(|wanted| wanted == own)
        };
        self.attributes.iter().find(is_it).map(|it| &*it.value)
    }

    /// The namespace that a prefix stands for here. The prefix `""` gives the default one.
    pub fn namespace_of(&self, prefix: &str) -> Option<&str> {
        self.prefixes.get(prefix).or(prefix.is_empty().then_some(""))
    }

    /// Anything but the `allowed` elements is an error, so that nothing is passed over in silence.
    pub fn children(&self, allowed: &[&str]) -> Parsed<&[Element]> {
        let expected = || format!("<{}>", allowed.join(">, <"));
        if let Some(stray) = self.children.iter().find(|child| !allowed.contains(&&*child.name)) {
            let name = excerpt(&stray.name);
            return Err(stray.fault(format!(
                "<{name}> does not belong in <{}>, which holds {}",
                self.name,
                expected()
            )));
        }
        match self.text.trim() {
            "" => Ok(&self.children),
            text => Err(self.fault(format!(
                "<{}> holds {}, not the text `{}`",
                self.name,
                expected(),
                excerpt(text)
            ))),
        }
    }

    /// The one child of each name, in any order.
    pub fn parts<const N: usize>(&self, names: [&str; N]) -> Parsed<[&Element; N]> {
        let children = self.children(&names)?;
        let mut parts = [self; N];
        for (part, name) in parts.iter_mut().zip(names) {
            let mut found = children.iter().filter(|child| child.name == name);
            *part = found.next().ok_or_else(|| self.fault(format!("<{}> has no <{name}>", self.name)))?;
            if let Some(second) = found.next() {
                return Err(second.fault(format!("<{}> has a second <{name}>", self.name)));
            }
        }
        Ok(parts)
    }

    pub fn text(&self) -> Parsed<&str> {
        match self.children.first() {
            Some(child) => Err(child.fault(format!("<{}> holds only text", self.name))),
            None => Ok(self.text.trim()),
        }
    }

    /// Whether the text is `first`, given that it must be one of the two.
    pub fn either(&self, first: &str, second: &str) -> Parsed<bool> {
        match self.text()? {
            text if text.eq_ignore_ascii_case(first) => Ok(true),
            text if text.eq_ignore_ascii_case(second) => Ok(false),
            text => {
                Err(self.fault(format!("<{}> is {first} or {second}, not `{}`", self.name, excerpt(text))))
            }
        }
    }
}
