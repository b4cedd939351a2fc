//! The forms that say which values an input takes, in `domain`, `source` and `vars`.

use syn::{Expr, ExprMethodCall, ExprRange, Ident, RangeLimits, Result};

use crate::errors::{both, collect_all, fail, nearest, operand_count, unknown};
use crate::literal::Literal;
use crate::print;
use crate::tokens::{as_call, bare};

/// The forms that are written as calls: each name, with operands for a message to show.
const CALLS: [(&str, &str); 8] = [
    ("any", ""),
    ("one_of", "[1, 2, 3]"),
    ("vec", "1..100, 0..20"),
    ("text", "'a'..='z', 0..20"),
    ("option", "1..100"),
    ("each", "1..100"),
    ("strategy", "s"),
    ("arbitrary", ""),
];

/// The forms that are written as methods of a domain, in the same way.
const METHODS: [(&str, &str); 6] = [
    ("or", "200..300"),
    ("map", "|n| 2 * n"),
    ("filter", "|n| n % 2 == 0"),
    ("filter_map", "Percent::new"),
    ("sorted", ""),
    ("distinct", ""),
];

/// A checked domain. It borrows the expression that it was read from.
#[derive(Clone)]
pub struct Domain<'e> {
    pub expr: &'e Expr,
    pub form: Form<'e>,
}

/// The kinds of domain.
#[derive(Clone)]
pub enum Form<'e> {
    Range(Range<'e>),
    /// A domain for each part of a tuple.
    Tuple(Vec<Domain<'e>>),
    /// `input.map(function)`.
    Map {
        input: Box<Domain<'e>>,
        function: &'e Expr,
    },
    /// `input.filter_map(function)`.
    FilterMap {
        input: Box<Domain<'e>>,
        function: &'e Expr,
    },
    /// `input.filter(predicate)`.
    Filter {
        input: Box<Domain<'e>>,
        predicate: &'e Expr,
    },
    /// All the domains of a chain such as `a.or(b).or(c)`.
    Or(Vec<Domain<'e>>),
    Any,
    /// An array that is not empty, or any other expression that lists values.
    OneOf(&'e Expr),
    Vec {
        items: Box<Domain<'e>>,
        lengths: Lengths<'e>,
        arrangement: Arrangement,
    },
    /// With no alphabet, which is written `any()`, it has any characters.
    Text {
        alphabet: Option<&'e Expr>,
        lengths: Lengths<'e>,
        arrangement: Arrangement,
    },
    Option(Box<Domain<'e>>),
    /// The same domain for every item.
    Each(Box<Domain<'e>>),
    /// A strategy of proptest.
    Strategy(&'e Expr),
    Arbitrary,
    /// Any other Rust: one value, a range that has a name, or a value that implements `Domain`.
    Value,
}

/// Whether `sorted()` and `distinct()` follow a `vec` or a `text`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Arrangement {
    pub is_sorted: bool,
    pub is_distinct: bool,
}

/// A range that is written with `..` or `..=`.
#[derive(Clone, Copy)]
pub struct Range<'e> {
    pub expr: &'e ExprRange,
    pub start: Option<&'e Expr>,
    pub end: Option<&'e Expr>,
    pub includes_end: bool,
}

/// The lengths of a `vec` or a `text`.
#[derive(Clone, Copy)]
pub struct Lengths<'e> {
    pub expr: &'e Expr,
    /// `None` for one length, or a range that has a name.
    pub range: Option<Range<'e>>,
}

/// What a domain must be able to do where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Give values, as in `source(..)` and `vars(..)`.
    Draw,
    /// Give values, and tell which lie outside it, as in `domain(..)`.
    Limit,
}

impl<'e> Domain<'e> {
    pub fn parse(expr: &'e Expr, purpose: Purpose) -> Result<Self> {
        let form = match (bare(expr), as_call(expr)) {
            (Expr::Range(range), _) => Form::Range(Range::parse(range)?),
            (Expr::Tuple(tuple), _) if !tuple.elems.is_empty() => {
                Form::Tuple(collect_all(tuple.elems.iter().map(|part| Self::parse(part, purpose)))?)
            }
            (Expr::MethodCall(call), _) => Form::of_method(call, purpose)?,
            (_, Some((name, operands))) => Form::of_call(expr, name, &operands, purpose)?,
            _ => Form::Value,
        };
        Ok(Self { expr, form })
    }

    /// Its text, for messages.
    pub fn text(&self) -> String {
        print::expression(bare(self.expr))
    }

    /// The expressions in it that are Rust, without those of the domains inside it.
    pub fn own_operands(&self) -> Vec<&'e Expr> {
        match self.form {
            Form::Range(_) | Form::Value => vec![self.expr],
            Form::Map { function: operand, .. }
            | Form::FilterMap { function: operand, .. }
            | Form::Filter { predicate: operand, .. }
            | Form::OneOf(operand)
            | Form::Strategy(operand) => vec![operand],
            Form::Vec { lengths, .. } => vec![lengths.expr],
            Form::Text { alphabet, lengths, .. } => alphabet.into_iter().chain([lengths.expr]).collect(),
            Form::Tuple(_) | Form::Or(_) | Form::Any | Form::Option(_) | Form::Each(_) | Form::Arbitrary => {
                Vec::new()
            }
        }
    }

    /// The same at any depth.
    pub fn operands(&self) -> Vec<&'e Expr> {
        let inside = match &self.form {
            Form::Tuple(parts) | Form::Or(parts) => &parts[..],
            Form::Map { input: inner, .. }
            | Form::FilterMap { input: inner, .. }
            | Form::Filter { input: inner, .. }
            | Form::Vec { items: inner, .. }
            | Form::Option(inner)
            | Form::Each(inner) => std::slice::from_ref(&**inner),
            _ => &[],
        };
        inside.iter().flat_map(Self::operands).chain(self.own_operands()).collect()
    }
}

impl<'e> Form<'e> {
    fn of_method(call: &'e ExprMethodCall, purpose: Purpose) -> Result<Self> {
        let (name, operands) = (call.method.to_string(), Vec::from_iter(&call.args));
        let receiver = |purpose| Domain::parse(&call.receiver, purpose).map(Box::new);
        let drawn = || both(only_draws(&call.method, purpose), receiver(Purpose::Draw)).map(|((), it)| it);
        match (name.as_str(), &operands[..]) {
            ("map", &[function]) => Ok(Self::Map { input: drawn()?, function }),
            ("filter_map", &[function]) => Ok(Self::FilterMap { input: drawn()?, function }),
            ("filter", &[predicate]) => Ok(Self::Filter { input: receiver(purpose)?, predicate }),
            ("or", &[other]) => {
                let (first, other) = both(receiver(purpose), Domain::parse(other, purpose))?;
                let mut all = if let Self::Or(earlier) = first.form { earlier } else { vec![*first] };
                all.push(other);
                Ok(Self::Or(all))
            }
            ("sorted" | "distinct", []) => receiver(purpose)?.form.arranged(&call.method),
            _ => {
                // On a range or a value, any other method is Rust's.
                let form = receiver(Purpose::Draw).map_or(Self::Value, |receiver| receiver.form);
                match METHODS.iter().find(|(known, _)| *known == name) {
                    Some((_, sample)) if !matches!(form, Self::Value) => {
                        let count = operand_count(&name, operands.len());
                        fail(&call.method, format!("{count}; write it as `.{name}({sample})`"))
                    }
                    None if form.is_ours() => {
                        fail(&call.method, unknown("domain method", &name, &METHODS.map(|(name, _)| name)))
                    }
                    _ => Ok(Self::Value),
                }
            }
        }
    }

    /// Whether it is no Rust expression, so that no method of Rust's can follow it.
    fn is_ours(&self) -> bool {
        match self {
            Self::Range(_) | Self::Tuple(_) | Self::Value => false,
            Self::Map { input, .. } | Self::FilterMap { input, .. } | Self::Filter { input, .. } => {
                input.form.is_ours()
            }
            Self::Or(all) => all[0].form.is_ours(),
            _ => true,
        }
    }

    /// Adds `sorted()` or `distinct()`.
    fn arranged(mut self, method: &Ident) -> Result<Self> {
        match &mut self {
            Self::Vec { arrangement, .. } | Self::Text { arrangement, .. } if method == "sorted" => {
                arrangement.is_sorted = true;
            }
            Self::Vec { arrangement, .. } | Self::Text { arrangement, .. } => arrangement.is_distinct = true,
            Self::Value => {}
            _ => {
                let sample = format!("`vec(1..100, 0..20).{method}()`");
                return fail(
                    method,
                    format!("`{method}()` comes straight after `vec(..)` or `text(..)`, as in {sample}"),
                );
            }
        }
        Ok(self)
    }

    fn of_call(call: &Expr, ident: &Ident, operands: &[&'e Expr], purpose: Purpose) -> Result<Self> {
        let name = ident.to_string();
        let inner = |expr| Domain::parse(expr, purpose).map(Box::new);
        match (name.as_str(), operands) {
            ("any", []) => Ok(Self::Any),
            ("one_of", &[values]) => match bare(values) {
                Expr::Array(array) if array.elems.is_empty() => {
                    fail(values, "`one_of([])` has no values to draw")
                }
                _ => Ok(Self::OneOf(values)),
            },
            ("vec", &[items, lengths]) => both(inner(items), Lengths::parse(lengths))
                .map(|(items, lengths)| Self::Vec { items, lengths, arrangement: Arrangement::default() }),
            ("text", &[alphabet, lengths]) => {
                let is_any = as_call(alphabet).is_some_and(|(name, _)| name == "any");
                let (alphabet, lengths) = ((!is_any).then_some(alphabet), Lengths::parse(lengths)?);
                Ok(Self::Text { alphabet, lengths, arrangement: Arrangement::default() })
            }
            ("option", &[value]) => inner(value).map(Self::Option),
            ("each", &[items]) => inner(items).map(Self::Each),
            ("strategy", &[strategy]) => only_draws(ident, purpose).map(|()| Self::Strategy(strategy)),
            ("arbitrary", []) => only_draws(ident, purpose).map(|()| Self::Arbitrary),
            ("history", [_, ..]) => fail(
                ident,
                "`history` gives a whole input, and stands alone in `source` or `vars`, as in `source(x = history(..))`. For a function of your own, write `self::history`",
            ),
            ("like", _) => fail(ident, "`like` stands alone in `vars`, as in `vars(y = like(x))`"),
            _ => {
                if let Some((_, sample)) = CALLS.iter().find(|(known, _)| *known == name) {
                    let count = operand_count(&name, operands.len());
                    return fail(call, format!("{count}; write it as `{name}({sample})`"));
                }
                let Some(near) = nearest(&name, &CALLS.map(|(name, _)| name)).map(str::to_owned) else {
                    return Ok(Self::Value);
                };
                let advice = format!("For a function of your own, write `self::{name}`");
                fail(ident, format!("unknown domain `{name}`; did you mean `{near}`? {advice}"))
            }
        }
    }
}

/// Refuses a form that can only give values, where it would have to limit them.
fn only_draws(name: &Ident, purpose: Purpose) -> Result<()> {
    match purpose {
        Purpose::Draw => Ok(()),
        Purpose::Limit => fail(
            name,
            format!(
                "`{name}` cannot tell which values lie outside it, and `domain` binds every call; put it in `source(..)`"
            ),
        ),
    }
}

impl<'e> Range<'e> {
    /// Refuses a range whose literal ends show that it is empty.
    fn parse(expr: &'e ExprRange) -> Result<Self> {
        let (start, end) = (expr.start.as_deref(), expr.end.as_deref());
        let includes_end = matches!(expr.limits, RangeLimits::Closed(_));
        let nearest = |end: Option<&Expr>| Some(Literal::parse(end?)?.nearest);
        // Integers above 2^53 may differ where their nearest floats do not.
        if let (Some(low), Some(high)) = (nearest(start), nearest(end))
            && (low > high || (low == high && !includes_end && low.abs() < 1e15))
        {
            return fail(expr, format!("the range `{}` is empty", print::expression(expr)));
        }
        Ok(Self { expr, start, end, includes_end })
    }

    /// Both ends, if they are exact literals with no suffix and the first is the smaller.
    pub fn literal_ends(&self) -> Option<[Literal; 2]> {
        let exact = |end: Option<&Expr>| Literal::untyped(end?).filter(|end| end.exact.is_some());
        let (low, high) = (exact(self.start)?, exact(self.end)?);
        (low.nearest < high.nearest).then_some([low, high])
    }
}

impl<'e> Lengths<'e> {
    fn parse(expr: &'e Expr) -> Result<Self> {
        let range = match bare(expr) {
            Expr::Range(range) => Some(Range::parse(range)?),
            _ => None,
        };
        Ok(Self { expr, range })
    }
}

#[test]
fn every_fault_in_a_domain_is_reported() {
    let errors = |text, purpose| -> Vec<String> {
        let errors = Domain::parse(&syn::parse_str(text).unwrap(), purpose).err();
        errors.into_iter().flatten().map(|error| error.to_string()).collect()
    };
    assert!(errors("(vec(option(1..=1), 3), sizes(), (0..9).map(Some))", Purpose::Draw).is_empty());
    assert_eq!(
        errors("vec(5..1, 2..2)", Purpose::Draw),
        ["the range `5..1` is empty", "the range `2..2` is empty"]
    );
    assert!(errors("each(arbitrary())", Purpose::Limit)[0].starts_with("`arbitrary` cannot tell"));
}
