//! Building and sending a request.

use std::time::Duration;

use mr_runtime::__private::or_skip;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::http::Endpoint;
use crate::node::Node;
use crate::place::Name;
use crate::{Field, Place, Response};

pub(crate) const SOAP_11: &str = "http://schemas.xmlsoap.org/soap/envelope/";
pub(crate) const SOAP_12: &str = "http://www.w3.org/2003/05/soap-envelope";

/// What cannot stand between the quotes of an HTTP header, beside all that is not ASCII.
const UNQUOTABLE: &AsciiSet = &CONTROLS.add(b'"').add(b'\\');

/// One call of an operation.
#[must_use = "nothing is sent before `send`"]
pub struct Request {
    /// The namespace of the envelope.
    version: &'static str,
    action: &'static str,
    header: Node,
    wrapper: Option<Name>,
    parameters: Node,
    timeout: Duration,
}

impl Request {
    /// A request in SOAP 1.1, with this `soapAction`.
    pub fn soap11(action: &'static str) -> Self {
        let (header, parameters) = Default::default();
        Self { version: SOAP_11, action, header, wrapper: None, parameters, timeout: Duration::from_secs(60) }
    }

    /// A request in SOAP 1.2, with this `soapAction`.
    pub fn soap12(action: &'static str) -> Self {
        Self { version: SOAP_12, ..Self::soap11(action) }
    }

    /// Adds a value to the envelope's header.
    pub fn header(self, place: impl Into<Place>, value: &impl Field) -> Self {
        Self { header: self.header.with(place, value), ..self }
    }

    /// Puts the parameters inside this element, and not straight into the body.
    pub fn inside(self, element: impl Into<Place>) -> Self {
        Self { wrapper: Some(element.into().name()), ..self }
    }

    /// Adds a parameter.
    pub fn with(self, place: impl Into<Place>, value: &impl Field) -> Self {
        Self { parameters: self.parameters.with(place, value), ..self }
    }

    /// Waits so long for the whole answer. The default is 60 s.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sends the request to `MR_ENDPOINT`, with no proxy, no redirect and no second try.
    ///
    /// Text that XML cannot carry, such as NUL, is not sent. The call unwinds, and the relation skips that group.
    ///
    /// # Panics
    ///
    /// If the variable is not set, the server cannot be reached, or it answers with neither a result nor a fault.
    #[track_caller]
    pub fn send(self) -> Response {
        match Endpoint::of_environment().and_then(|endpoint| self.send_to(&endpoint)) {
            Ok(response) => response,
            Err(message) => panic!("{message}"),
        }
    }

    pub(crate) fn send_to(self, endpoint: &Endpoint) -> Result<Response, String> {
        let action = format!("\"{}\"", utf8_percent_encode(self.action, UNQUOTABLE));
        let headers = match (self.version, self.action) {
            (SOAP_11, _) => {
                vec![("Content-Type", "text/xml; charset=utf-8".to_owned()), ("SOAPAction", action)]
            }
            (_, "") => vec![("Content-Type", "application/soap+xml; charset=utf-8".to_owned())],
            _ => vec![("Content-Type", format!("application/soap+xml; charset=utf-8; action={action}"))],
        };
        let timeout = self.timeout;
        let answer = endpoint.post(&headers, &or_skip(self.envelope().document()), timeout)?;
        Response::of(answer).map_err(|cause| format!("{} {cause}", endpoint.description()))
    }

    fn envelope(self) -> Node {
        let part = |local, children| Node::named(Name { namespace: self.version, local }, children);
        let body = match self.wrapper {
            Some(name) => vec![Node { name, ..self.parameters }],
            None => self.parameters.children,
        };
        let header = (!self.header.children.is_empty()).then(|| part("Header", self.header.children));
        part("Envelope", header.into_iter().chain([part("Body", body)]).collect())
    }
}
