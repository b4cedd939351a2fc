//! Finding what the documents define, by its qualified name.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use mr_xml::{Element, excerpt};
use xml::common::{is_name_char, is_name_start_char};

use super::documents::{Documents, Remote, schemas};
use super::model::{Name, Supported, Unsupported};
use super::{WSDL, XSD};

/// An element, with the file and the schema or description that it is in.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub element: &'a Element,
    file: &'a Path,
    /// The `<schema>` or `<definitions>` round it.
    top: &'a Element,
    /// The namespace that an included schema with none of its own takes.
    adopted: Option<&'a str>,
}

impl<'a> Node<'a> {
    pub fn tag(self) -> &'a str {
        &self.element.name
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.element.attribute(name, Some(""))
    }

    pub fn is_true(self, attribute: &str) -> bool {
        matches!(self.attribute(attribute), Some("true" | "1"))
    }

    pub fn label(self) -> &'a str {
        self.attribute("name").unwrap_or_default()
    }

    /// Its children of any namespace.
    pub fn all_children(self) -> impl Iterator<Item = Self> {
        self.element.children.iter().map(move |element| Self { element, ..self })
    }

    /// Its children of its own namespace, without annotations.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.all_children()
            .filter(move |it| it.element.namespace == self.element.namespace && it.tag() != "annotation")
    }

    pub fn children_called(self, tag: &'a str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.tag() == tag)
    }

    pub fn child(self, tag: &'a str) -> Option<Self> {
        self.children_called(tag).next()
    }

    /// The namespace of what is defined here.
    pub fn target(self) -> &'a str {
        self.top.attribute("targetNamespace", Some("")).or(self.adopted).unwrap_or_default()
    }

    /// Tells this node from all others.
    pub fn identity(self) -> *const Element {
        self.element
    }

    pub fn unsupported(self, cause: impl std::fmt::Display) -> Unsupported {
        Unsupported(format!("{}:{}: {cause}", self.file.display(), self.element.line))
    }

    /// The qualified name in an attribute, such as `type="xs:int"`.
    pub fn reference(self, attribute: &str) -> Supported<Name> {
        let missing = || self.unsupported(format_args!("<{}> has no `{attribute}`", self.tag()));
        let text = self.attribute(attribute).ok_or_else(missing)?;
        let (prefix, local) = text.split_once(':').unwrap_or(("", text));
        let unbound = || self.unsupported(format_args!("the prefix of `{}` is not declared", excerpt(text)));
        let namespace = match self.element.namespace_of(prefix).ok_or_else(unbound)? {
            "" => self.adopted.unwrap_or_default(),
            namespace => namespace,
        };
        Ok(Name { namespace: namespace.to_owned(), local: local.to_owned() })
    }

    /// Its `name` as that of an element or attribute in a message.
    pub fn name_in(self, namespace: &str) -> Supported<Name> {
        let local = self.label();
        if !local.starts_with(is_name_start_char) || !local.chars().all(|it| is_name_char(it) && it != ':') {
            return Err(self.unsupported(format_args!("`{}` is no name for an XML element", excerpt(local))));
        }
        Ok(Name { namespace: namespace.to_owned(), local: local.to_owned() })
    }

    /// The name of an element or attribute that is declared inside a type.
    pub fn local_name(self) -> Supported<Name> {
        let default = self.top.attribute(&format!("{}FormDefault", self.tag()), Some(""));
        let is_qualified = self.attribute("form").or(default) == Some("qualified");
        self.name_in(if is_qualified { self.target() } else { "" })
    }
}

/// The top-level definitions of all the documents.
pub struct Index<'a> {
    /// In the order of the files.
    all: Vec<Node<'a>>,
    named: HashMap<(&'a str, Name), Node<'a>>,
    /// The elements that others may stand in for.
    replaceable: HashSet<Name>,
    pub remote: &'a [Remote],
}

impl<'a> Index<'a> {
    pub fn of(documents: &'a Documents) -> Self {
        let mut all = Vec::new();
        for document in &documents.all {
            let description = Some(&document.root).filter(|root| root.namespace == WSDL);
            for top in description.into_iter().chain(schemas(&document.root)) {
                let adopted =
                    document.adopted.as_deref().filter(|_| top.attribute("targetNamespace", None).is_none());
                all.extend(Node { element: top, file: &document.path, top, adopted }.children());
            }
        }
        let key = |node: &Node<'a>| {
            let kind = if matches!(node.tag(), "simpleType" | "complexType") { "type" } else { node.tag() };
            (kind, Name { namespace: node.target().to_owned(), local: node.label().to_owned() })
        };
        // Of two with one name, the first wins.
        let named = all.iter().rev().map(|node| (key(node), *node)).collect();
        let replaceable = all.iter().filter_map(|node| node.reference("substitutionGroup").ok()).collect();
        Self { all, named, replaceable, remote: &documents.remote }
    }

    /// The definitions with this tag.
    pub fn all(&self, tag: &'a str) -> impl Iterator<Item = Node<'a>> {
        self.all.iter().copied().filter(move |node| node.tag() == tag)
    }

    /// The definition of this `kind` that an attribute of `node` names.
    pub fn follow(&self, node: Node, attribute: &str, kind: &'a str) -> Supported<Node<'a>> {
        let name = node.reference(attribute)?;
        if let Some(found) = self.named.get(&(kind, name.clone())) {
            return Ok(*found);
        }
        let local = excerpt(&name.local);
        Err(node.unsupported(match self.remote.iter().find(|it| it.namespace == name.namespace) {
            _ if name.namespace == XSD => format!("`xs:{local}` is not supported"),
            _ if name.namespace == "http://schemas.xmlsoap.org/soap/encoding/" => {
                format!("`{local}` of the SOAP encoding is not supported")
            }
            Some(remote) => format!(
                "`{local}` is imported from {}, which is not fetched; save that file, and import it by its path",
                excerpt(&remote.location)
            ),
            None => format!("no {kind} `{local}` is defined in the namespace `{}`", excerpt(&name.namespace)),
        }))
    }

    pub fn is_replaceable(&self, element: &Name) -> bool {
        self.replaceable.contains(element)
    }
}
