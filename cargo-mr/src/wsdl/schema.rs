//! Reading elements and complex types as fields and records.

use std::collections::HashMap;

use mr_xml::{Element, MAX_DEPTH, excerpt};
use xml::namespace::NS_XML_URI;

use super::XSD;
use super::facets::Facets;
use super::index::{Index, Node};
use super::model::{Count, Field, Place, Record, RecordId, Simple, Supported, Type};
use super::simple::{self, built_in, facets_of, simple_type};

/// The most records in a service, and the most parts in one record.
pub const MOST_PARTS: usize = 4096;

/// The records that have been met. Each is read when it is first asked for, so types may hold each other.
pub struct Schema<'a> {
    pub index: &'a Index<'a>,
    slots: Vec<Slot<'a>>,
    ids: HashMap<*const Element, RecordId>,
}

struct Slot<'a> {
    name: String,
    node: Node<'a>,
    read: Option<Supported<Record>>,
}

/// The reading of one record.
struct Walk {
    name: String,
    /// Groups can multiply each other, so the parts that are met are counted.
    parts: usize,
    is_open: bool,
}

impl<'a> Schema<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self { index, slots: Vec::new(), ids: HashMap::new() }
    }

    pub fn record(&mut self, id: RecordId) -> Supported<Record> {
        if let Some(read) = &self.slots[id].read {
            return read.clone();
        }
        let (name, node) = (self.slots[id].name.clone(), self.slots[id].node);
        let read = self.read_record(name, node);
        self.slots[id].read.insert(read).clone()
    }

    /// Where a record is defined.
    pub fn node(&self, id: RecordId) -> Node<'a> {
        self.slots[id].node
    }

    /// The record that `node` stands for. It is `read` already unless it is a complex type.
    pub fn add(&mut self, name: &str, node: Node<'a>, read: Option<Record>) -> Supported<RecordId> {
        if let Some(id) = self.ids.get(&node.identity()) {
            return Ok(*id);
        }
        if self.slots.len() == MOST_PARTS {
            return Err(node.unsupported(format_args!("the service has more than {MOST_PARTS} records")));
        }
        self.ids.insert(node.identity(), self.slots.len());
        self.slots.push(Slot { name: name.to_owned(), node, read: read.map(Ok) });
        Ok(self.slots.len() - 1)
    }

    fn read_record(&mut self, name: String, node: Node<'a>) -> Supported<Record> {
        if node.is_true("abstract") {
            return Err(
                node.unsupported(format_args!("the abstract type `{}` is not supported", excerpt(&name)))
            );
        }
        let mut walk = Walk { name, parts: 0, is_open: false };
        let fields = self.parts(node, &mut walk, 0)?;
        let mut names = Vec::new();
        for field in &fields {
            let alternatives = match (&field.place, field.record()) {
                (Place::Choice, Some(choice)) => self.record(choice)?.fields,
                (Place::Element(_), _) => vec![field.clone()],
                _ => Vec::new(),
            };
            names.extend(alternatives.into_iter().map(|it| it.name));
        }
        names.sort();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(
                node.unsupported(format_args!("two elements of one type are called `{}`", excerpt(&pair[0])))
            );
        }
        Ok(Record { name: walk.name, is_choice: false, is_open: walk.is_open, fields })
    }

    /// The fields that the children of `node` give.
    fn parts(&mut self, node: Node<'a>, walk: &mut Walk, depth: usize) -> Supported<Vec<Field>> {
        if node.is_true("mixed") {
            return Err(node.unsupported("mixed content is not supported"));
        }
        let mut fields = Vec::new();
        for child in node.children() {
            fields.extend(self.part(child, walk, depth + 1)?);
        }
        Ok(fields)
    }

    fn part(&mut self, node: Node<'a>, walk: &mut Walk, depth: usize) -> Supported<Vec<Field>> {
        walk.parts += 1;
        if depth > MAX_DEPTH || walk.parts > MOST_PARTS {
            let limits = format!("more than {MOST_PARTS} parts, or they nest more than {MAX_DEPTH} deep");
            return Err(node.unsupported(format_args!("`{}` has {limits}", excerpt(&walk.name))));
        }
        let count = occurrences(node)?;
        if count.most == 0 {
            return Ok(Vec::new());
        }
        let fields = match node.tag() {
            "element" => vec![self.element(node)?],
            "attribute" => vec![self.attribute(node)?],
            "sequence" | "all" | "complexContent" | "simpleContent" => self.parts(node, walk, depth)?,
            tag @ ("group" | "attributeGroup") => {
                self.parts(self.index.follow(node, "ref", tag)?, walk, depth)?
            }
            "choice" => self.choice(node, count, walk, depth)?,
            "extension" | "restriction" => self.derived(node, walk, depth)?,
            "any" if count.least == 0 => {
                walk.is_open = true;
                Vec::new()
            }
            "anyAttribute" => Vec::new(),
            tag => return Err(node.unsupported(format_args!("`xs:{}` is not supported", excerpt(tag)))),
        };
        repeated(fields, count)
            .ok_or_else(|| node.unsupported("an optional or repeated group of elements is not supported"))
    }

    /// An extension adds to its base. A restriction states its elements again, and only the attributes that change.
    fn derived(&mut self, node: Node<'a>, walk: &mut Walk, depth: usize) -> Supported<Vec<Field>> {
        let base = node.reference("base")?;
        let mut fields = match built_in(node, "base")? {
            Some(facets) => vec![Field::new("value", Place::Content, simple(node, None, facets))],
            None if base.namespace == XSD && base.local == "anyType" => Vec::new(),
            None => match self.index.follow(node, "base", "type")? {
                base if base.tag() == "complexType" => self.parts(base, walk, depth)?,
                base => vec![Field::new("value", Place::Content, self.defined(base, base.label(), None)?)],
            },
        };
        let own = self.parts(node, walk, depth)?;
        if node.tag() == "restriction" {
            let is_inherited = |field: &Field| matches!(field.place, Place::Attribute(_) | Place::Content);
            fields.retain(|field| is_inherited(field) && own.iter().all(|it| it.place != field.place));
        }
        fields.extend(own);
        fields.retain(|field| field.count.most > 0);
        Ok(fields)
    }

    fn choice(
        &mut self,
        node: Node<'a>,
        count: Count,
        walk: &mut Walk,
        depth: usize,
    ) -> Supported<Vec<Field>> {
        if node.children().count() < 2 {
            return self.parts(node, walk, depth);
        }
        let (mut alternatives, mut least) = (Vec::new(), 1);
        for child in node.children() {
            let fields = self.part(child, walk, depth + 1)?;
            let is_plain = |field: &Field| {
                let repeats_with_the_choice = count.most == u64::MAX && field.count.least <= 1;
                matches!(field.place, Place::Element(_)) && (!field.is_list() || repeats_with_the_choice)
            };
            if fields.len() > 1 || !fields.iter().all(is_plain) {
                return Err(child.unsupported("a choice is supported only between single elements"));
            }
            least = fields.first().map_or(0, |field| field.count.least.min(least));
            alternatives.extend(fields.into_iter().map(|field| Field { count: Count::ONE, ..field }));
        }
        if alternatives.is_empty() {
            return Ok(Vec::new());
        }
        let name = format!("{} choice", walk.name);
        let id = self.add(
            &name,
            node,
            Some(Record { name: name.clone(), is_choice: true, is_open: false, fields: alternatives }),
        )?;
        Ok(vec![Field {
            count: Count { least, most: 1 },
            ..Field::new("choice", Place::Choice, Type::Record(id))
        }])
    }

    /// An element inside a type, as if it stood once.
    fn element(&mut self, node: Node<'a>) -> Supported<Field> {
        if node.attribute("ref").is_some() {
            return self.global_element(node, "ref");
        }
        let field = Field::new(node.label(), Place::Element(node.local_name()?), self.type_of(node)?);
        Ok(Field { is_nillable: node.is_true("nillable"), ..field })
    }

    /// The top-level element that an attribute of `node` names.
    pub fn global_element(&mut self, node: Node<'a>, attribute: &str) -> Supported<Field> {
        let element = self.index.follow(node, attribute, "element")?;
        let name = element.name_in(element.target())?;
        if element.is_true("abstract") || self.index.is_replaceable(&name) {
            return Err(node.unsupported("a substitution group is not supported"));
        }
        let field = Field::new(element.label(), Place::Element(name), self.type_of(element)?);
        Ok(Field { is_nillable: element.is_true("nillable"), ..field })
    }

    fn attribute(&mut self, node: Node<'a>) -> Supported<Field> {
        let (name, of_type) = match node.attribute("ref").map(|_| node.reference("ref")).transpose()? {
            None => (node.local_name()?, self.type_of(node)?),
            Some(name) if name.namespace == NS_XML_URI && name.local == "lang" => {
                (name, simple(node, None, facets_of("language").expect("it is built in")))
            }
            Some(_) => {
                let global = self.index.follow(node, "ref", "attribute")?;
                (global.name_in(global.target())?, self.type_of(global)?)
            }
        };
        if let Type::Record(_) = of_type {
            return Err(node.unsupported("an attribute cannot have a complex type"));
        }
        let count = match node.attribute("use") {
            Some("required") => Count::ONE,
            Some("prohibited") => Count { least: 0, most: 0 },
            _ => Count { least: 0, most: 1 },
        };
        Ok(Field { count, ..Field::new(&name.local.clone(), Place::Attribute(name), of_type) })
    }

    /// The type of an element, an attribute or a message's part.
    pub fn type_of(&mut self, node: Node<'a>) -> Supported<Type> {
        let fixed = node.element.exact_attribute("fixed", Some(""));
        if let Some(inner) = node.child("complexType").or(node.child("simpleType")) {
            return self.defined(inner, node.label(), fixed);
        }
        let facets = match (node.attribute("type"), node.tag()) {
            (Some(_), _) => built_in(node, "type")?,
            (None, "attribute") => facets_of("anySimpleType"),
            (None, _) => {
                return Err(node.unsupported(format_args!("`{}` has no type", excerpt(node.label()))));
            }
        };
        match facets {
            Some(facets) => Ok(simple(node, fixed, facets)),
            None => {
                let named = self.index.follow(node, "type", "type")?;
                self.defined(named, named.label(), fixed)
            }
        }
    }

    /// The type that a `<complexType>` or `<simpleType>` defines.
    fn defined(&mut self, node: Node<'a>, name: &str, fixed: Option<&str>) -> Supported<Type> {
        match node.tag() {
            "complexType" => self.add(name, node, None).map(Type::Record),
            _ => Ok(simple(node, fixed, simple_type(self.index, node, 0)?)),
        }
    }
}

/// `node` is a simple type, or the declaration that names a built-in one.
fn simple(node: Node, fixed: Option<&str>, mut facets: Facets) -> Type {
    if let Some(fixed) = fixed {
        facets.listed = vec![fixed.to_owned()];
    }
    let name = node.attribute("name").filter(|_| node.tag() == "simpleType").map(str::to_owned);
    let domain = facets.domain().map_err(|cause| node.unsupported(cause));
    Type::Simple(Simple { name, scalar: facets.scalar, domain })
}

fn occurrences(node: Node) -> Supported<Count> {
    let read = |attribute| match node.attribute(attribute) {
        None => Ok(1),
        Some("unbounded") => Ok(u64::MAX),
        Some(text) => simple::count(node, text),
    };
    let count = Count { least: read("minOccurs")?, most: read("maxOccurs")? };
    if count.most > 0 && count.least > count.most.min(MOST_PARTS as u64) {
        return Err(node.unsupported(format_args!("`minOccurs` is above `maxOccurs`, or above {MOST_PARTS}")));
    }
    Ok(count)
}

/// The fields of a group that stands `count` times. `None` if they would have to come and go together.
fn repeated(mut fields: Vec<Field>, count: Count) -> Option<Vec<Field>> {
    match &mut fields[..] {
        [] => {}
        _ if count == Count::ONE => {}
        [only] if only.count.least <= 1 => {
            only.count = Count {
                least: only.count.least * count.least,
                most: only.count.most.saturating_mul(count.most),
            };
        }
        all if count.most == 1 && all.iter().all(|field| field.count.least == 0) => {}
        _ => return None,
    }
    Some(fields)
}
