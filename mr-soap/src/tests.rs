//! Calls to a server on loopback that gives one canned answer.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpListener;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::Duration;

use mr_runtime::{Draw, metamorphic};

use crate::http::Endpoint;
use crate::request::{SOAP_11, SOAP_12};
use crate::*;

const SHOP: Namespace = Namespace("urn:shop?a=\"1\"&b");

#[derive(Clone, Debug, PartialEq, Draw)]
struct Order {
    id: Option<String>,
    note: String,
    coupon: Option<i64>,
    weights: Vec<Option<f64>>,
    payments: Vec<Payment>,
    price: Price,
    next: Option<Box<Order>>,
}

record!(Order {
    id: SHOP.attribute("id"),
    note: SHOP.element("note"),
    coupon: Place::nillable("coupon"),
    weights: Place::list(SHOP.element("weights"), "kg"),
    payments: Place::CHOICE,
    price: "price",
    next: "next",
});

#[derive(Clone, Debug, PartialEq, Draw)]
enum Payment {
    Due(NaiveDate),
    Paid(Option<DateTime<Utc>>),
    Daily(NaiveTime),
}

choice!(Payment { Due: "due", Paid: Place::nillable("paid"), Daily: "daily" });

#[derive(Clone, Debug, PartialEq, Draw)]
struct Price {
    amount: Decimal,
    net: bool,
}

record!(Price { amount: Place::CONTENT, net: Place::attribute("net") });

#[metamorphic(rel = "f == order", cases = 300, seed = 1, tol(exact))]
fn read_back(order: Order) -> Order {
    let root = node::Node::named(SHOP.element("root").name(), Vec::new()).with("order", &order);
    let text = mr_runtime::__private::or_skip(root.document());
    place::Found::of(&mr_xml::tree(text.as_bytes()).unwrap()).get("order").unwrap()
}

#[metamorphic(source(code = pattern(r"[A-Z]{2}\d+(-x|é)?").lengths(30..=31)), cases = 200, seed = 1)]
#[metamorphic(rel = "f.0 && (30..=31).contains(&f.1)")]
fn drawn_code(code: String) -> (bool, usize) {
    let digits = code[2..].trim_end_matches(['-', 'x', 'é']);
    (digits.bytes().all(|it| it.is_ascii_digit()), code.chars().count())
}

#[test]
fn values_are_spelt_as_in_xml_schema() {
    assert_eq!([f64::NEG_INFINITY, f64::NAN, 1e300].map(|it| it.to_text()), ["-INF", "NaN", "1e300"]);
    assert_eq!((value(" +7\n"), value("1"), value("INF")), (7, true, f32::INFINITY));
    assert_eq!(value::<DateTime<Utc>>("2024-02-28T24:00:00+01:30").to_text(), "2024-02-28T22:30:00Z");
    assert_eq!(value::<DateTime<Utc>>("2024-02-28T10:00:00.25").to_text(), "2024-02-28T10:00:00.250Z");
    assert_eq!(value::<NaiveDate>("2024-03-01+14:00").to_text(), "2024-03-01");
    let fits = ["99.90", "0.05", "100.5", "0.005"].map(|text| digits(3, 2)(&value(text)));
    assert_eq!(fits, [true, true, false, false]);
    assert_eq!([12, 123].map(|it| matches("1|12")(&it)), [true, false]);
    assert_eq!([above("0")(&0.0), above("0")(&0.1)], [false, true]);
}

fn listen() -> (TcpListener, Endpoint) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://me:secret@{}/shop?key=secret", listener.local_addr().unwrap());
    (listener, Endpoint::parse(&address).unwrap())
}

/// Gives what the server read, and what the client made of `answer`.
fn exchange(request: Request, answer: &str) -> (String, Result<Response, String>) {
    let (listener, endpoint) = listen();
    thread::scope(|scope| {
        let server = scope.spawn(|| {
            let (mut stream, mut read) = (BufReader::new(listener.accept().unwrap().0), String::new());
            while stream.read_line(&mut read).unwrap() > 2 {}
            let length = read.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
            stream.by_ref().take(length.parse().unwrap()).read_to_string(&mut read).unwrap();
            stream.get_mut().write_all(answer.as_bytes()).unwrap();
            read
        });
        let response = request.send_to(&endpoint);
        (server.join().unwrap(), response)
    })
}

fn answer(status: u16, version: &str, body: &str) -> String {
    format!("HTTP/1.1 {status} X\r\n\r\n<e:Envelope xmlns:e='{version}'><e:Body>{body}</e:Body></e:Envelope>")
}

fn response(answer: &str) -> Result<Response, String> {
    exchange(Request::soap11(""), answer).1
}

#[test]
fn inputs_stay_text_in_the_request() {
    let request =
        Request::soap11("a\"\r\nHost: é").header(SHOP.element("key"), &7).inside(SHOP.element("find"));
    let request = request.with("name", &"</name>&\r]]>".to_owned()).with("page", &None::<u8>);
    let (sent, response) = exchange(request, &answer(200, SOAP_11, "<r><n> 4 </n><extra/></r>"));
    assert!(sent.contains("soapaction: \"a%22%0D%0AHost: %C3%A9\"\r\n"), "{sent}");
    assert!(sent.contains("content-type: text/xml; charset=utf-8\r\n"), "{sent}");
    let parts = "<soap:Header><n1:key>7</n1:key></soap:Header>\
        <soap:Body><n1:find><name>&lt;/name&gt;&amp;&#xD;]]&gt;</name></n1:find></soap:Body>";
    assert!(sent.contains(parts), "{sent}");
    assert_eq!(response.unwrap().inside(Place::FIRST).get("n"), Ok(4));

    let (sent, response) = exchange(Request::soap12("urn:go"), "HTTP/1.1 202 X\r\n\r\n");
    assert!(
        sent.contains("application/soap+xml; charset=utf-8; action=\"urn:go\"") && sent.contains(SOAP_12)
    );
    assert_eq!(response.unwrap().done(), Ok(()));
}

const FAULT: &str = "<e:Fault><faultcode>e:Client</faultcode><faultstring>too long</faultstring>\
    <detail><most>9</most></detail></e:Fault>";

#[test]
fn a_fault_is_an_error() {
    let fault = |code: &str| Fault { code: code.into(), reason: "too long".into(), detail: "9".into() };
    assert_eq!(response(&answer(500, SOAP_11, FAULT)).unwrap().get::<u8>("n"), Err(fault("Client")));
    let newer = "<e:Fault><e:Code><e:Value>e:Sender</e:Value><e:Subcode><e:Value>s:Size</e:Value></e:Subcode></e:Code>\
        <e:Reason><e:Text>too long</e:Text><e:Text>zu lang</e:Text></e:Reason><e:Detail>9</e:Detail></e:Fault>";
    assert_eq!(response(&answer(400, SOAP_12, newer)).unwrap().done(), Err(fault("Sender.Size")));
}

#[test]
fn an_outage_is_never_a_fault() {
    let (elsewhere, _) = listen();
    let moved = format!("HTTP/1.1 307 X\r\nLocation: http://{}/\r\n\r\n", elsewhere.local_addr().unwrap());
    let cases = [
        (&*answer(503, SOAP_11, FAULT), "answered with HTTP 503"),
        (&answer(500, SOAP_11, "<r/>"), "answered with HTTP 500"),
        ("HTTP/1.1 404 X\r\n\r\n", "answered with HTTP 404"),
        ("HTTP/1.1 200 X\r\n\r\n<html>Log in</html>", "no SOAP <Envelope>"),
        ("HTTP/1.1 200 X\r\n\r\n<!DOCTYPE a [<!ENTITY b 'c'>]><a/>", "entities"),
        ("HTTP/1.1 200 X\r\nContent-Length: 99\r\n\r\n<a", "cannot reach"),
        ("", "cannot reach"),
        (&moved, "no other address is called"),
    ];
    for (answer, cause) in cases {
        let message = response(answer).err().unwrap();
        assert!(
            message.contains(cause) && message.contains("/shop)") && !message.contains("secret"),
            "{message}"
        );
    }
    elsewhere.set_nonblocking(true).unwrap();
    assert_eq!(elsewhere.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    let (_silent, endpoint) = listen();
    let waited = Request::soap11("").timeout(Duration::from_millis(20)).send_to(&endpoint);
    assert!(waited.err().unwrap().contains("did not answer within 20ms"));
    for (address, cause) in [(" ", "is not set"), ("127.0.0.1:8000", "no http"), ("file:///a", "no http")] {
        assert!(Endpoint::parse(address).err().unwrap().contains(cause), "{address}");
    }
}

#[test]
fn a_response_of_another_form_is_a_panic() {
    let nil = "<r xmlns:i='http://www.w3.org/2001/XMLSchema-instance'><n i:nil='1'/></r>";
    let cases = [
        ("<other/>", "<Body> has no <r>"),
        ("<r/>", "<r> has no <n>"),
        ("<r><n>1</n><n>1</n></r>", "<r> has more than one <n>"),
        ("<r><n>256</n></r>", "`256` in <n> is no `u8`"),
        ("<r><n>1<m/></n></r>", "<n> holds only text"),
        (nil, "<n> is nil"),
    ];
    for (body, cause) in cases {
        let response = response(&answer(200, SOAP_11, body)).unwrap().inside("r");
        let panic = catch_unwind(AssertUnwindSafe(|| response.get::<u8>("n"))).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains(cause), "{body}");
    }
}
