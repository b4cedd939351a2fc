//! The function under study, as the search sees it.

/// Something that can draw inputs and call the function.
pub trait Subject {
    /// Draws `count` sources, and gives those that satisfy the function's settings.
    fn draw(&mut self, seed: u64, count: usize, style: Style) -> Result<Vec<Observation>, Stopped>;

    /// Gives the outcomes for each input, as in [`Observation::outcomes`].
    fn run(&mut self, inputs: &[Input], role: Role) -> Result<Vec<Vec<Outcome>>, Stopped>;
}

/// The subject can answer no more, and knows why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Uniform,
    /// With bounds, constants and other special values, as `cargo test` draws.
    Mixed,
}

/// A source must satisfy `source` and `when`; a follow-up need not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    FollowUp,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    pub input: Input,
    /// Empty if the input is not allowed. Otherwise the call's outcome comes first. With a
    /// [`Pattern`](super::Pattern), that of its `dmo` and those of its further calls follow.
    pub outcomes: Vec<Outcome>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// One number for each [`View`].
    Returned(Vec<f64>),
    /// `None` or `Err`.
    Refused,
    Panicked,
}

impl Outcome {
    pub(super) fn is_finite(&self) -> bool {
        matches!(self, Outcome::Returned(numbers) if numbers.iter().all(|it| it.is_finite()))
    }
}

/// One datum for each [`Slot`].
pub type Input = Vec<Datum>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Int(i128),
    Float(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Number(Scalar),
    /// The index of a [`Case`], and the scalars that build the value.
    Case(usize, Vec<Scalar>),
    /// The scalars that build each item.
    Items(Vec<Vec<Scalar>>),
}

impl Scalar {
    pub fn as_f64(self) -> f64 {
        match self {
            Scalar::Int(number) => number as f64,
            Scalar::Float(number) => number,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub slots: Vec<Slot>,
    pub views: Vec<View>,
    /// What relations call the source output.
    pub output: String,
    /// The numbers in the function's body.
    pub literals: Vec<f64>,
}

/// A parameter, a field of one, or an entry of `vars`.
#[derive(Clone, Debug)]
pub struct Slot {
    /// `a`, `self.width`, `row[2]`
    pub path: String,
    pub kind: SlotKind,
    /// Whether a `dmo` may change it.
    pub mutable: bool,
}

#[derive(Clone, Debug)]
pub enum SlotKind {
    Number(Range),
    /// A `bool`, an enum, or one of a few listed values.
    Category(Vec<Case>),
    Sequence(Element),
}

/// Where uniform draws of a number fall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    pub precision: Precision,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Case {
    Bool(bool),
    Number(f64),
    /// What `matches!` takes: `Class::First`, `'a'`.
    Pattern(String),
    /// The `Debug` text, for a value whose type cannot be named.
    Debug(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    /// With the name of its type, if that is known.
    Number(Range, Option<String>),
    /// A code point.
    Char,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    Integer,
    Double,
    Single,
}

/// A number that is read from each output.
#[derive(Clone, Debug)]
pub struct View {
    /// What follows the output's name to give it: nothing, `.total`, `.len()`.
    pub access: String,
    pub kind: ViewKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewKind {
    Number(Precision),
    /// A weighted mean of a list's numbers. A linear rule for each element is one for the mean too.
    Elements(Precision),
    /// 0 or 1.
    Truth,
    /// A hash, which can only show that two outputs are equal.
    Identity,
}

impl View {
    pub(super) fn precision(&self) -> Precision {
        match self.kind {
            ViewKind::Number(precision) => precision,
            ViewKind::Elements(precision) => precision.max(Precision::Double),
            ViewKind::Truth | ViewKind::Identity => Precision::Integer,
        }
    }
}

impl Slot {
    /// The number that stands for the datum in a formula: its value, or a sequence's length.
    pub(super) fn number(&self, datum: &Datum) -> Option<f64> {
        match (datum, &self.kind) {
            (Datum::Number(scalar), _) => Some(scalar.as_f64()),
            (Datum::Items(items), _) => Some(items.len() as f64),
            (Datum::Case(index, _), SlotKind::Category(cases)) => match cases.get(*index) {
                Some(Case::Number(number)) => Some(*number),
                _ => None,
            },
            (Datum::Case(..), _) => None,
        }
    }

    /// Whether [`number`](Self::number) always gives one.
    pub(super) fn is_numeric(&self) -> bool {
        match &self.kind {
            SlotKind::Category(cases) => cases.iter().all(|case| matches!(case, Case::Number(_))),
            _ => true,
        }
    }

    pub(super) fn number_text(&self) -> String {
        match self.kind {
            SlotKind::Sequence(Element::Char) => format!("{}.chars().count()", self.path),
            SlotKind::Sequence(_) => format!("{}.len()", self.path),
            _ => self.path.clone(),
        }
    }

    pub(super) fn range(&self) -> Option<Range> {
        if let SlotKind::Number(range) = self.kind { Some(range) } else { None }
    }

    /// Whether it is a number with many values. One with few, such as a mode, acts more like an enum.
    pub(super) fn is_quantity(&self) -> bool {
        self.range()
            .is_some_and(|range| range.precision != Precision::Integer || range.high - range.low > 12.0)
    }

    pub(super) fn precision(&self) -> Precision {
        self.range().map_or(Precision::Integer, |range| range.precision)
    }

    /// A datum like `old` whose [`number`](Self::number) is as near to `number` as can be.
    pub(super) fn with_number(&self, old: &Datum, number: f64) -> Option<Datum> {
        match old {
            _ if !number.is_finite() => None,
            Datum::Number(_) => Some(Datum::Number(self.precision().scalar(number))),
            Datum::Items(items) if (0.0..=4096.0).contains(&number) => {
                Some(Datum::Items(items.iter().cycle().take(number.round() as usize).cloned().collect()))
            }
            _ => None,
        }
    }
}

impl Precision {
    pub(super) fn scalar(self, number: f64) -> Scalar {
        match self {
            Precision::Integer => Scalar::Int(number.round() as i128),
            Precision::Double => Scalar::Float(number),
            Precision::Single => Scalar::Float(f64::from(number as f32)),
        }
    }
}
