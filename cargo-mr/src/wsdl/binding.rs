//! Reading one operation of a SOAP binding, with its messages.

use mr_xml::excerpt;

use super::index::Node;
use super::model::{Field, Operation, Output, Place, Record, Supported, Type, Version};
use super::schema::Schema;

const SOAP_11: &str = "http://schemas.xmlsoap.org/wsdl/soap/";
const SOAP_12: &str = "http://schemas.xmlsoap.org/wsdl/soap12/";

/// The children of `node` that a SOAP binding defines, and that have this tag.
pub fn soap<'a>(node: Node<'a>, tag: &'a str) -> impl Iterator<Item = Node<'a>> {
    node.all_children()
        .filter(move |it| [SOAP_11, SOAP_12].contains(&&*it.element.namespace) && it.tag() == tag)
}

/// The version of SOAP that a `<binding>` speaks over HTTP.
pub fn version(binding: Node) -> Supported<Version> {
    let name = excerpt(binding.label());
    let not_soap = || binding.unsupported(format_args!("the binding `{name}` is not SOAP"));
    let protocol = soap(binding, "binding").next().ok_or_else(not_soap)?;
    let transport = protocol.attribute("transport").unwrap_or("/http").trim_end_matches('/');
    if !transport.to_lowercase().ends_with("/http") {
        return Err(protocol.unsupported(format_args!("the transport `{}` is not HTTP", excerpt(transport))));
    }
    Ok(if protocol.element.namespace == SOAP_11 { Version::Soap11 } else { Version::Soap12 })
}

/// `declared` is the `<operation>` of the port type.
pub fn operation<'a>(schema: &mut Schema<'a>, binding: Node<'a>, declared: Node<'a>) -> Supported<Operation> {
    let version = version(binding)?;
    let bound = match Vec::from_iter(
        binding.children_called("operation").filter(|it| it.label() == declared.label()),
    )[..]
    {
        [only] => only,
        [] => return Err(binding.unsupported("the binding does not have this operation")),
        [_, second, ..] => return Err(second.unsupported("several operations of one name are not supported")),
    };
    let details = soap(bound, "operation").next();
    let style = details.into_iter().chain(soap(binding, "binding")).find_map(|it| it.attribute("style"));
    let is_rpc = style == Some("rpc");

    let first = declared.children().find(|it| matches!(it.tag(), "input" | "output"));
    let input = first.filter(|it| it.tag() == "input");
    let input =
        input.ok_or_else(|| declared.unsupported("the server speaks first, which is not supported"))?;
    let request = Message::read(schema, input, bound, is_rpc)?;
    let mut headers = Vec::new();
    for header in soap(request.bound, "header") {
        let message = schema.index.follow(header, "message", "message")?;
        let part = message.children_called("part").find(|it| Some(it.label()) == header.attribute("part"));
        let part = part.ok_or_else(|| header.unsupported("the header names no part of its message"))?;
        check_literal(header)?;
        headers.push(field(schema, part, false)?);
    }
    let (wrapper, parameters) = match request.unwrapped(schema)? {
        Some((Place::Element(name), record)) => (Some(name), record.fields),
        _ if is_rpc => (Some(declared.name_in(request.namespace)?), request.parts),
        _ => (None, request.parts),
    };
    let response = declared.child("output").map(|it| Message::read(schema, it, bound, is_rpc)).transpose()?;
    Ok(Operation {
        name: declared.label().to_owned(),
        documentation: declared.child("documentation").map(|it| it.element.text.clone()).unwrap_or_default(),
        version,
        action: details.and_then(|it| it.attribute("soapAction")).unwrap_or_default().to_owned(),
        wrapper,
        parameters,
        headers,
        output: response.map(|it| it.output(schema, declared.label())).transpose()?.flatten(),
    })
}

/// The body of a request or a response.
struct Message<'a> {
    /// The `<input>` or `<output>` of the binding.
    bound: Node<'a>,
    is_rpc: bool,
    /// That of the element which the rpc style puts round the parts.
    namespace: &'a str,
    parts: Vec<Field>,
}

impl<'a> Message<'a> {
    /// `declared` is the `<input>` or `<output>` of the port type, and `operation` is that of the binding.
    fn read(
        schema: &mut Schema<'a>,
        declared: Node<'a>,
        operation: Node<'a>,
        is_rpc: bool,
    ) -> Supported<Self> {
        let missing = || operation.unsupported(format_args!("the binding has no <{}>", declared.tag()));
        let bound = operation.child(declared.tag()).ok_or_else(missing)?;
        let no_body = || bound.unsupported("it has no <soap:body>; attachments are not supported");
        let body = soap(bound, "body").next().ok_or_else(no_body)?;
        check_literal(body)?;
        let message = schema.index.follow(declared, "message", "message")?;
        let is_header = |part: &Node| {
            let is_this =
                |header: &Node| header.reference("message").ok() == declared.reference("message").ok();
            soap(bound, "header").filter(is_this).any(|header| header.attribute("part") == Some(part.label()))
        };
        let is_in_body = |part: &Node| match body.attribute("parts") {
            Some(listed) => listed.split_whitespace().any(|name| name == part.label()),
            None => !is_header(part),
        };
        let parts =
            message.children_called("part").filter(is_in_body).map(|part| field(schema, part, is_rpc));
        let namespace = body.attribute("namespace").unwrap_or(declared.target());
        Ok(Self { bound, is_rpc, namespace, parts: parts.collect::<Supported<_>>()? })
    }

    /// In the document style, the one element of the body and its fields.
    fn unwrapped(&self, schema: &mut Schema) -> Supported<Option<(Place, Record)>> {
        match &self.parts[..] {
            [Field { place, of_type: Type::Record(id), .. }] if !self.is_rpc => {
                Ok(Some((place.clone(), schema.record(*id)?)))
            }
            _ => Ok(None),
        }
    }

    fn output(mut self, schema: &mut Schema<'a>, operation: &str) -> Supported<Option<Output>> {
        let (wrapper, mut fields) = match self.unwrapped(schema)? {
            Some((place, Record { fields, is_open, .. }))
                if fields.len() == 1 || (fields.is_empty() && !is_open) =>
            {
                (Some(place), fields)
            }
            // The element is the record, which is there even if the schema lets it be nil.
            Some(_) => (None, vec![Field { is_nillable: false, ..self.parts.remove(0) }]),
            None => (self.is_rpc.then_some(Place::First), self.parts),
        };
        if fields.len() > 1 {
            let name = format!("{operation} response");
            let id = schema.add(
                &name,
                self.bound,
                Some(Record { name: name.clone(), is_choice: false, is_open: false, fields }),
            )?;
            fields = vec![Field::new(&name, Place::Content, Type::Record(id))];
        }
        Ok(fields.pop().map(|result| Output { wrapper, result }))
    }
}

fn check_literal(node: Node) -> Supported<()> {
    match node.attribute("use") {
        None | Some("literal") => Ok(()),
        Some(other) => Err(node.unsupported(format_args!("`use=\"{}\"` is not supported", excerpt(other)))),
    }
}

fn field<'a>(schema: &mut Schema<'a>, part: Node<'a>, is_rpc: bool) -> Supported<Field> {
    match part.attribute("element") {
        Some(_) => schema.global_element(part, "element"),
        None if is_rpc => {
            Ok(Field::new(part.label(), Place::Element(part.name_in("")?), schema.type_of(part)?))
        }
        None => Err(part.unsupported("outside the body of the rpc style, a part must name an `element`")),
    }
}
