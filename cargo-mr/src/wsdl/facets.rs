//! From what a schema says of a simple type to the domain that is drawn.

use anyhow::{Context, Result, bail, ensure};
use mr_xml::excerpt;
use oxsdatatypes as xsd;

use super::model::{Count, Domain, Filter, Literal, Scalar, Values};
use super::pattern::translate;

/// The most characters or items that a request is made to have.
pub const MOST_REQUIRED: u64 = 1 << 16;

pub struct Facets {
    pub scalar: Scalar,
    pub form: Form,
    pub low: Option<Bound>,
    pub high: Option<Bound>,
    pub lengths: Count,
    pub listed: Vec<String>,
    /// In the syntax of XML Schema. The last is that of the most derived type.
    pub patterns: Vec<String>,
    pub total_digits: Option<u32>,
    pub fraction_digits: Option<u32>,
}

pub struct Bound {
    pub text: String,
    pub is_included: bool,
}

/// How a built-in type that becomes a `String` is drawn. It need not give every valid value.
#[derive(Clone, Copy)]
pub enum Form {
    Any,
    Alphabet(char, char),
    Pattern(&'static str),
    /// Repeats of an expression that spells so many bytes. Lengths count bytes.
    Bytes {
        each: u64,
        expression: &'static str,
    },
    Undrawable(&'static str),
}

const EMPTY: &str = "its facets allow no value";

impl Facets {
    pub fn of(scalar: Scalar) -> Self {
        let (listed, patterns) = Default::default();
        let (form, lengths) = (Form::Any, Count::ANY);
        Self {
            scalar,
            form,
            low: None,
            high: None,
            lengths,
            listed,
            patterns,
            total_digits: None,
            fraction_digits: None,
        }
    }

    pub fn domain(&self) -> Result<Domain> {
        if !self.listed.is_empty() {
            let listed = self.listed.iter().map(|text| self.literal(text)).collect::<Result<_>>()?;
            return Ok(Domain { values: Values::Listed(listed), filters: Vec::new() });
        }
        let mut patterns = self.patterns.iter().map(|it| translate(it)).collect::<Result<Vec<_>>>()?;
        let mut filters = Vec::new();
        let values = match self.scalar {
            Scalar::Bool => Values::Any,
            Scalar::Text => self.texts(&mut patterns)?,
            Scalar::Integer { is_signed, bits } => self.integers(is_signed, bits)?,
            _ => self.range(&mut filters)?,
        };
        if self.scalar == Scalar::Decimal && self.total_digits.or(self.fraction_digits).is_some() {
            // A `Decimal` has no more.
            let [total, fraction] =
                [self.total_digits, self.fraction_digits].map(|it| it.unwrap_or(29).min(29));
            filters.push(Filter::Digits { total, fraction });
        }
        filters.extend(patterns.into_iter().map(Filter::Matches));
        Ok(Domain { values, filters })
    }

    fn literal(&self, exact: &str) -> Result<Literal> {
        let text = exact.trim();
        let spelt = |is_valid: bool| is_valid.then(|| Literal::Spelt(text.to_owned()));
        let literal = match self.scalar {
            Scalar::Text => Some(Literal::Text(exact.to_owned())),
            Scalar::Bool => text.parse::<xsd::Boolean>().ok().map(|it| Literal::Bool(it.into())),
            Scalar::Integer { is_signed, bits } => {
                let (least, most) = limits(is_signed, bits);
                text.parse().ok().filter(|it| (least..=most).contains(it)).map(Literal::Integer)
            }
            Scalar::Float { .. } => match text.parse::<xsd::Double>().map(f64::from) {
                Ok(float) if float.is_finite() => Some(Literal::Float(float)),
                parsed => spelt(parsed.is_ok()),
            },
            Scalar::Decimal => match text.parse::<xsd::Decimal>().ok().zip(text.parse::<f64>().ok()) {
                // A literal of the attribute language is exact, so it serves if it has the same digits.
                Some((decimal, float)) if float.to_string() == decimal.to_string() => {
                    Some(Literal::Float(float))
                }
                parsed => spelt(parsed.is_some()),
            },
            Scalar::Date => spelt(text.parse::<xsd::Date>().is_ok()),
            Scalar::Time => spelt(text.parse::<xsd::Time>().is_ok()),
            Scalar::DateTime => spelt(text.parse::<xsd::DateTime>().is_ok()),
        };
        literal.with_context(|| format!("`{}` in its facets is no `{}`", excerpt(text), self.scalar.rust()))
    }

    /// Takes from `patterns` the one that it draws from.
    fn texts(&self, patterns: &mut Vec<String>) -> Result<Values> {
        let lengths = self.lengths;
        ensure!(lengths.least <= lengths.most, EMPTY);
        ensure!(lengths.least <= MOST_REQUIRED, "it must be longer than the limit of {MOST_REQUIRED}");
        ensure!(self.low.is_none() && self.high.is_none(), "a range of its type cannot be drawn");
        Ok(match (self.form, patterns.pop()) {
            (Form::Bytes { each, expression }, own) => {
                patterns.extend(own);
                let (least, most) = (lengths.least.div_ceil(each), lengths.most / each);
                ensure!(least <= most, "binary data of this length cannot be drawn");
                let most = most.min(least + 64);
                Values::Pattern {
                    expression: format!("({expression}){{{least},{most}}}"),
                    lengths: Count::ANY,
                }
            }
            (Form::Undrawable(what), _) => bail!("{what} cannot be drawn"),
            (_, Some(expression)) => Values::Pattern { expression, lengths },
            (Form::Pattern(expression), None) => {
                Values::Pattern { expression: expression.to_owned(), lengths }
            }
            (Form::Alphabet(first, last), None) => Values::Text { alphabet: Some((first, last)), lengths },
            (Form::Any, None) => Values::Text { alphabet: None, lengths },
        })
    }

    fn integers(&self, is_signed: bool, bits: u32) -> Result<Values> {
        let (least, most) = limits(is_signed, bits);
        let widest =
            self.total_digits.and_then(|digits| 10i128.checked_pow(digits)).map_or(i128::MAX, |it| it - 1);
        let end = |bound: &Option<Bound>, inward: i128| -> Result<Option<i128>> {
            let Some(Bound { text, is_included }) = bound else { return Ok(None) };
            let end: i128 =
                text.parse().ok().with_context(|| format!("`{}` is no integer", excerpt(text)))?;
            Ok(Some(if *is_included { end } else { end.saturating_add(inward) }))
        };
        let low = end(&self.low, 1)?.unwrap_or(least).max(least).max(-widest);
        let high = end(&self.high, -1)?.unwrap_or(most).min(most).min(widest);
        ensure!(low <= high, EMPTY);
        // An end that the type has anyway is left open, so that ordinary numbers are drawn.
        let high = (high < most).then_some(Literal::Integer(high));
        let low = (low > least || (!is_signed && high.is_some())).then_some(Literal::Integer(low));
        Ok(range(low, high, true))
    }

    fn range(&self, filters: &mut Vec<Filter>) -> Result<Values> {
        let number = |bound: &Bound| bound.text.parse::<f64>().ok();
        // Such an end is the limit of somebody's type.
        let is_near = |bound: &&Bound| number(bound).is_none_or(|it| it.abs() < 1e20);
        let [low, high] = [&self.low, &self.high].map(|bound| bound.as_ref().filter(is_near));
        let is_far_side =
            |bound: &Option<Bound>, sign: f64| bound.iter().filter_map(number).any(|it| it * sign >= 1e20);
        ensure!(
            !is_far_side(&self.low, 1.0) && !is_far_side(&self.high, -1.0),
            "its range is too far from 0"
        );
        if let (Some(low), Some(high)) = (low, high)
            && let (Some(least), Some(most)) = (number(low), number(high))
        {
            ensure!(least < most || (least == most && low.is_included && high.is_included), EMPTY);
        }
        filters.extend(low.filter(|it| !it.is_included).map(|it| Filter::Above(it.text.clone())));
        let literal = |bound: Option<&Bound>| bound.map(|it| self.literal(&it.text)).transpose();
        Ok(range(literal(low)?, literal(high)?, high.is_some_and(|it| it.is_included)))
    }
}

fn range(low: Option<Literal>, high: Option<Literal>, includes_high: bool) -> Values {
    if low.is_none() && high.is_none() { Values::Any } else { Values::Range { low, high, includes_high } }
}

fn limits(is_signed: bool, bits: u32) -> (i128, i128) {
    if is_signed { (-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) }
}
