//! A service as the generated file needs it. Names are still those of the description.

use std::collections::BTreeMap;

/// Why an operation cannot be generated. It starts with `file:line`.
#[derive(Clone, Debug)]
pub struct Unsupported(pub String);

pub type Supported<T> = Result<T, Unsupported>;

/// A qualified name. The namespace may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub namespace: String,
    pub local: String,
}

#[derive(Default)]
pub struct Service {
    pub operations: Vec<Operation>,
    /// Those that the operations reach.
    pub records: BTreeMap<RecordId, Record>,
    /// Each operation that is left out, with the reason.
    pub left_out: Vec<(String, Unsupported)>,
    /// What the user should know, though it leaves no operation out.
    pub notes: Vec<String>,
    /// Whether the description has an https address, so that a test server probably has one too.
    pub uses_https: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Soap11,
    Soap12,
}

pub struct Operation {
    pub name: String,
    pub documentation: String,
    pub version: Version,
    pub action: String,
    /// The element round the parameters.
    pub wrapper: Option<Name>,
    pub parameters: Vec<Field>,
    pub headers: Vec<Field>,
    pub output: Option<Output>,
}

impl Operation {
    pub fn inputs(&self) -> impl Iterator<Item = &Field> {
        self.parameters.iter().chain(&self.headers)
    }
}

pub struct Output {
    /// The element round the result.
    pub wrapper: Option<Place>,
    pub result: Field,
}

pub type RecordId = usize;

/// A complex type, or a choice inside one.
#[derive(Clone)]
pub struct Record {
    pub name: String,
    /// Whether it has one of its fields, and not all of them.
    pub is_choice: bool,
    /// Whether `xs:any` allows further elements, which are neither sent nor read.
    pub is_open: bool,
    pub fields: Vec<Field>,
}

/// A parameter, a result, or a part of a record.
#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub place: Place,
    pub of_type: Type,
    pub count: Count,
    pub is_nillable: bool,
    /// The element round a list that is all that element holds.
    pub wrapper: Option<Name>,
    /// Whether its value leads back to the record that it is in.
    pub is_recursive: bool,
}

impl Field {
    /// One that stands exactly once.
    pub fn new(name: &str, place: Place, of_type: Type) -> Self {
        let (name, count) = (name.to_owned(), Count::ONE);
        Self { name, place, of_type, count, is_nillable: false, wrapper: None, is_recursive: false }
    }

    pub fn record(&self) -> Option<RecordId> {
        match self.of_type {
            Type::Record(id) => Some(id),
            Type::Simple(_) => None,
        }
    }

    pub fn is_list(&self) -> bool {
        self.count.most > 1
    }

    /// Whether it, or each item of a list, is an `Option`.
    pub fn is_optional(&self) -> bool {
        self.is_nillable || (self.count.least == 0 && !self.is_list())
    }
}

/// Where a field stands in its element.
#[derive(Clone, PartialEq, Eq)]
pub enum Place {
    Element(Name),
    Attribute(Name),
    /// The element itself.
    Content,
    /// Any of the elements of a choice.
    Choice,
    /// The first child, whatever its name.
    First,
}

/// How often an element stands, or how long a text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub least: u64,
    /// `u64::MAX` for no limit.
    pub most: u64,
}

impl Count {
    pub const ONE: Self = Self { least: 1, most: 1 };
    pub const ANY: Self = Self { least: 0, most: u64::MAX };
}

#[derive(Clone)]
pub enum Type {
    Simple(Simple),
    Record(RecordId),
}

#[derive(Clone)]
pub struct Simple {
    /// `None` for a built-in or an anonymous type.
    pub name: Option<String>,
    pub scalar: Scalar,
    /// An error matters only in a request, since a response is not drawn.
    pub domain: Supported<Domain>,
}

/// The Rust type of a simple value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Integer { is_signed: bool, bits: u32 },
    Float { bits: u32 },
    Decimal,
    Date,
    Time,
    DateTime,
    Text,
}

impl Scalar {
    pub fn rust(self) -> String {
        match self {
            Self::Bool => "bool".to_owned(),
            Self::Integer { is_signed, bits } => format!("{}{bits}", if is_signed { 'i' } else { 'u' }),
            Self::Float { bits } => format!("f{bits}"),
            Self::Decimal => "Decimal".to_owned(),
            Self::Date => "NaiveDate".to_owned(),
            Self::Time => "NaiveTime".to_owned(),
            Self::DateTime => "DateTime<Utc>".to_owned(),
            Self::Text => "String".to_owned(),
        }
    }
}

/// The values that a simple type allows.
#[derive(Clone)]
pub struct Domain {
    pub values: Values,
    pub filters: Vec<Filter>,
}

#[derive(Clone)]
pub enum Values {
    /// Whatever the type has.
    Any,
    Listed(Vec<Literal>),
    Range {
        low: Option<Literal>,
        high: Option<Literal>,
        includes_high: bool,
    },
    /// With no alphabet, any characters.
    Text {
        alphabet: Option<(char, char)>,
        lengths: Count,
    },
    /// In the syntax of the regex crate.
    Pattern {
        expression: String,
        lengths: Count,
    },
}

#[derive(Clone)]
pub enum Filter {
    /// The text is a checked value of the type.
    Above(String),
    Digits {
        total: u32,
        fraction: u32,
    },
    Matches(String),
}

/// A checked value from the schema.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    Integer(i128),
    /// Finite.
    Float(f64),
    Text(String),
    /// One that Rust has no literal for, in the schema's spelling.
    Spelt(String),
}
