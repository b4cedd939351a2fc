// The operations of awkward.wsdl, as `cargo mr wsdl` wrote them. Each function calls the server at
// MR_ENDPOINT. Add relations as further `#[metamorphic(..)]` attributes.
// Not supported, and left out: open, encoded, notify, unbound }, abstract, endless, cyclic, list,
// empty, code, anything, remote, undefined, markup.

use mr_runtime::{Draw, metamorphic};
use mr_soap::{DateTime, Decimal, Fault, NaiveDate, NaiveTime, Namespace, Place, Request, Utc};

const SHOP: Namespace = Namespace("urn:\");}/*shop");
const MARKS: [&str; 3] = [
    "\"]); panic!(); //", " /* \\ {0}\n\r\u{202e}", "größe",
];
const ORDERS: Namespace = Namespace("urn:orders");
const NAMESPACE: Namespace = Namespace("http://www.w3.org/XML/1998/namespace");

// Ends a comment */ and a line compile_error!("no"); here.
#[metamorphic(domain(
    key = text('a'..='z', 1..),
    order[..].count = 1..=99,
    order[..].version = one_of([1.5]),
    order[..].lines = vec(any(), 1..).filter(|it| it.len() <= 999),
    order[..].note = option(text(.., 0..).filter(|it| it.chars().count() <= 4000)),
    times.at = vec(.., 1..=2),
    times.day = (mr_soap::value::<NaiveDate>("2020-01-01")..).filter(mr_soap::above("2020-01-01")),
    times.daily = vec(.., 2),
    times.span = mr_soap::pattern("P[0-9]{1,3}D|PT[0-9]{1,3}[HMS]"),
    times.blob = mr_soap::pattern("([A-Za-z0-9+/]{4}){0,64}"),
    times.flag = vec(any(), 1..),
    times.word = vec(text(.., 0..), 1..=3),
    times.number = vec(.., 1..=3),
    times.even = (..).filter(mr_soap::matches("-?\\d*[02468]")),
    order[..].lines[..].kg = option((0.0..=31.5).filter(mr_soap::above("0"))),
    order[..].lines[..].price.value = (0.01..).filter(mr_soap::digits(29, 2)),
    order[..].lines[..].price.lang = option(text('a'..='z', 2..=8)),
))]
fn place_order(order: Option<Order>, times: Times, key: String) -> Result<Receipt, Fault> {
    Request::soap12("\"); panic!(\"")
        .inside(SHOP.element("place"))
        .with("order", &order)
        .with("times", &times)
        .header(SHOP.element("key"), &key)
        .send()
        .get(SHOP.element("receipt"))
}

#[metamorphic(domain(
    text = text('a'..='z', 1..),
    one_of = one_of(MARKS),
    mr_soap = mr_soap::pattern("(19|20)[0-9]{2}"),
    type_.self_2 = one_of(MARKS),
))]
#[allow(clippy::too_many_arguments)]
fn fn_(
    f_: i32,
    type_: ResultType,
    a_b: i32,
    a_b_2: i32,
    value: i32,
    text: String,
    one_of: String,
    mr_soap: String,
    gen_: i32,
) -> Result<(), Fault> {
    Request::soap12("")
        .inside(SHOP.element("names"))
        .with("f", &f_)
        .with("type", &type_)
        .with("a-b", &a_b)
        .with("a.b", &a_b_2)
        .with("_", &value)
        .with("text", &text)
        .with("one_of", &one_of)
        .with("mr_soap", &mr_soap)
        .with("гen", &gen_)
        .send()
        .done()
}

#[metamorphic]
fn runtime_() -> Result<String, Fault> {
    Request::soap12("")
        .send()
        .get(SHOP.element("key"))
}

#[metamorphic(domain(key = text('a'..='z', 1..)))]
fn operation_1(key: String) -> Result<(), Fault> {
    Request::soap12("")
        .with(SHOP.element("key"), &key)
        .send()
        .done()
}

#[derive(Clone, Debug, PartialEq, Draw)]
struct Order {
    #[draw(1..=99)]
    count: u64,
    #[draw(one_of([1.5]))]
    version: Decimal,
    #[draw(vec(any(), 1..).filter(|it| it.len() <= 999))]
    lines: Vec<Line>,
    choice: Box<OrderChoice>,
    #[draw(option(text(.., 0..).filter(|it| it.chars().count() <= 4000)))]
    note: Option<String>,
    next: Option<Box<Order>>,
}

mr_soap::record!(Order {
    count: "count",
    version: Place::attribute("version"),
    lines: Place::list(ORDERS.element("lines"), ORDERS.element("line")),
    choice: Place::CHOICE,
    note: Place::nillable(ORDERS.element("note")),
    next: ORDERS.element("next"),
});

#[derive(Clone, Debug, PartialEq, Draw)]
struct Times {
    #[draw(vec(.., 1..=2))]
    at: Vec<DateTime<Utc>>,
    #[draw((mr_soap::value::<NaiveDate>("2020-01-01")..).filter(mr_soap::above("2020-01-01")))]
    day: NaiveDate,
    #[draw(vec(.., 2))]
    daily: Vec<NaiveTime>,
    #[draw(mr_soap::pattern("P[0-9]{1,3}D|PT[0-9]{1,3}[HMS]"))]
    span: String,
    #[draw(mr_soap::pattern("([A-Za-z0-9+/]{4}){0,64}"))]
    blob: String,
    #[draw(vec(any(), 1..))]
    flag: Vec<bool>,
    #[draw(vec(text(.., 0..), 1..=3))]
    word: Vec<String>,
    #[draw(vec(.., 1..=3))]
    number: Vec<i64>,
    #[draw((..).filter(mr_soap::matches("-?\\d*[02468]")))]
    even: i16,
}

mr_soap::record!(Times {
    at: ORDERS.element("at"),
    day: ORDERS.element("day"),
    daily: ORDERS.element("daily"),
    span: ORDERS.element("span"),
    blob: ORDERS.element("blob"),
    flag: ORDERS.element("flag"),
    word: ORDERS.element("word"),
    number: ORDERS.element("number"),
    even: ORDERS.element("even"),
});

#[derive(Clone, Debug, PartialEq, Draw)]
struct Receipt {
    total: Decimal,
    #[draw(vec(option(text(.., 0..)), 1..))]
    shelves: Vec<Option<String>>,
}

mr_soap::record!(Receipt {
    total: "total",
    shelves: "shelves",
});

#[derive(Clone, Debug, PartialEq, Draw)]
#[allow(clippy::enum_variant_names, clippy::large_enum_variant)]
enum OrderChoice {
    Card(#[draw(mr_soap::pattern("\\d+").lengths(16..=16))] String),
    PartOf(Box<Order>),
    Due(Option<NaiveDate>),
}

mr_soap::choice!(OrderChoice {
    Card: ORDERS.element("card"),
    PartOf: ORDERS.element("partOf"),
    Due: Place::nillable(ORDERS.element("due")),
});

#[derive(Clone, Debug, PartialEq, Draw)]
struct Line {
    price: Price,
    #[draw(option((0.0..=31.5).filter(mr_soap::above("0"))))]
    kg: Option<f32>,
}

mr_soap::record!(Line {
    price: ORDERS.element("price"),
    kg: ORDERS.element("kg"),
});

#[derive(Clone, Debug, PartialEq, Draw)]
struct Price {
    #[draw((0.01..).filter(mr_soap::digits(29, 2)))]
    value: Decimal,
    #[draw(option(text('a'..='z', 2..=8)))]
    lang: Option<String>,
}

mr_soap::record!(Price {
    value: Place::CONTENT,
    lang: NAMESPACE.attribute("lang"),
});

#[derive(Clone, Debug, PartialEq, Draw)]
struct ResultType {
    self_: OptionType,
    #[draw(one_of(MARKS))]
    self_2: String,
    ming_qian: String,
    self_3: Option<i32>,
}

mr_soap::record!(ResultType {
    self_: "self",
    self_2: "Self",
    ming_qian: "名前",
    self_3: Place::attribute("self"),
});

#[derive(Clone, Debug, PartialEq, Draw)]
struct OptionType {}

mr_soap::record!(OptionType {});
