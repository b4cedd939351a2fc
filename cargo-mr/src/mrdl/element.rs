//! An XML file as a tree of elements, which is checked strictly as it is walked.

use xml::attribute::OwnedAttribute;
use xml::common::Position;
use xml::reader::{ParserConfig, XmlEvent};

const MAX_DEPTH: usize = 16;

/// Why a file is not MRDL, and where.
#[derive(Debug)]
pub struct Malformed {
    pub line: u64,
    pub cause: String,
}

pub type Parsed<T> = Result<T, Malformed>;

/// The start of a text from the file, fit for a terminal.
pub fn excerpt(text: &str) -> String {
    let printable = text.replace(char::is_control, " ");
    crate::text::fit(&printable, 80, "..")
}

/// An element, named without its prefix.
pub struct Element {
    pub name: String,
    pub line: u64,
    attributes: Vec<OwnedAttribute>,
    children: Vec<Element>,
    text: String,
}

/// The root element of a file.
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
            XmlEvent::StartElement { name, attributes, .. } => {
                let (children, text) = (Vec::new(), String::new());
                open.push(Element { name: name.local_name, line, attributes, children, text });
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

    pub fn attribute(&self, name: &str, namespace: Option<&str>) -> Option<&str> {
        let is_it = |it: &&OwnedAttribute| {
            it.name.local_name == name && (namespace.is_none() || it.name.namespace_ref() == namespace)
        };
        self.attributes.iter().find(is_it).map(|it| it.value.trim())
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
