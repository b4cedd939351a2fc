//! Telling a result from a fault, and both from an outage.

use std::fmt;

use mr_xml::{Element, Malformed, Parsed, printable};

use crate::http::Answer;
use crate::place::Found;
use crate::request::{SOAP_11, SOAP_12};
use crate::{Field, Place};

/// A SOAP fault, which is how a service refuses a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Without a prefix, and with subcodes after dots: `Client`, or `Sender.TooLong` in SOAP 1.2.
    pub code: String,
    /// What the service says, for people.
    pub reason: String,
    /// The text inside the fault's detail.
    pub detail: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.code, self.reason)
    }
}

impl std::error::Error for Fault {}

impl Fault {
    fn of(fault: &Element) -> Self {
        let part = |names: [&str; 2]| fault.children.iter().find(|it| names.contains(&&*it.name));
        let words = |names| part(names).map(texts).unwrap_or_default();
        let codes = words(["faultcode", "Code"]).into_iter().filter_map(|code| code.rsplit(':').next());
        Self {
            code: Vec::from_iter(codes).join("."),
            // SOAP 1.2 may give the reason in several languages.
            reason: words(["faultstring", "Reason"]).first().copied().unwrap_or_default().to_owned(),
            detail: words(["detail", "Detail"]).join(" "),
        }
    }
}

/// The texts at any depth, in order.
fn texts(element: &Element) -> Vec<&str> {
    let own = Some(element.text.trim()).filter(|text| !text.is_empty());
    own.into_iter().chain(element.children.iter().flat_map(texts)).collect()
}

/// A result or a fault.
#[must_use = "it may be a fault"]
pub struct Response {
    /// The envelope's body. A one-way operation sends none.
    body: Result<Option<Element>, Fault>,
    wrapper: Option<Place>,
    answer: Answer,
}

impl Response {
    /// An error says what the endpoint did instead.
    pub(crate) fn of(answer: Answer) -> Result<Self, String> {
        let status = answer.status;
        let body = (!answer.body.trim_ascii().is_empty()).then(|| body_of(&answer.body)).transpose();
        let is_fault = |it: &&Element| it.name == "Fault" && [SOAP_11, SOAP_12].contains(&&*it.namespace);
        let fault = body.iter().flatten().flat_map(|body| &body.children).find(is_fault).map(Fault::of);
        let body = match (status, fault, body) {
            // A gateway may word its 502 or 503 as a fault, and that is an outage all the same.
            (200 | 400 | 500, Some(fault), _) => Err(fault),
            (200..=299, None, Ok(body)) => Ok(body),
            (200..=299, None, Err(Malformed { line, cause })) => {
                return Err(format!("did not answer in SOAP (line {line}: {cause}){}", shown(&answer)));
            }
            _ => return Err(format!("answered with HTTP {status}{}", shown(&answer))),
        };
        Ok(Self { body, wrapper: None, answer })
    }

    /// Looks for the result inside this element, and not straight in the body.
    pub fn inside(self, element: impl Into<Place>) -> Self {
        Self { wrapper: Some(element.into()), ..self }
    }

    /// The result, which stands at this place.
    ///
    /// # Panics
    ///
    /// If it is missing, or is not of this type.
    #[track_caller]
    pub fn get<T: Field>(self, place: impl Into<Place>) -> Result<T, Fault> {
        let Some(body) = self.body? else { panic!("the response is empty (HTTP {})", self.answer.status) };
        let parent = self.wrapper.map_or(Ok(Found::of(&body)), |wrapper| Found::of(&body).inside(wrapper));
        match parent.and_then(|parent| parent.get(place)) {
            Ok(result) => Ok(result),
            Err(Malformed { cause, .. }) => {
                panic!("the response does not match the WSDL: {cause}{}", shown(&self.answer))
            }
        }
    }

    /// Ends a call that has no result.
    pub fn done(self) -> Result<(), Fault> {
        self.body.map(drop)
    }
}

fn body_of(document: &[u8]) -> Parsed<Element> {
    let envelope = mr_xml::tree(document)?;
    if envelope.name != "Envelope" || ![SOAP_11, SOAP_12].contains(&&*envelope.namespace) {
        return Err(envelope.fault("the root is no SOAP <Envelope>"));
    }
    let missing = envelope.fault("the <Envelope> has no <Body>");
    envelope.children.into_iter().find(|child| child.name == "Body").ok_or(missing)
}

/// The start of the answer, on a line of its own.
fn shown(answer: &Answer) -> String {
    const MOST: usize = 1000;
    let start = String::from_utf8_lossy(&answer.body[..answer.body.len().min(MOST)]);
    let rest = if answer.body.len() > MOST { ".." } else { "" };
    if start.trim().is_empty() { String::new() } else { format!("\n{}{rest}", printable(start.trim())) }
}
