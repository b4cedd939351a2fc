//! The forms that say which values an input takes, in `domain`, `source` and `vars`.

use syn::{Expr, ExprRange, Ident, RangeLimits, Result};

use crate::errors::{both, collect_all, fail, nearest, operand_count};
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
    Any,
    /// An array that is not empty, or any other expression that lists values.
    OneOf(&'e Expr),
    Vec {
        items: Box<Domain<'e>>,
        lengths: Lengths<'e>,
    },
    /// With no alphabet, which is written `any()`, it has any characters.
    Text {
        alphabet: Option<&'e Expr>,
        lengths: Lengths<'e>,
    },
    Option(Box<Domain<'e>>),
    /// The same domain for every item.
    Each(Box<Domain<'e>>),
    /// A strategy of proptest.
    Strategy(&'e Expr),
    Arbitrary,
    /// Any other Rust: one value, or a range that has a name.
    Value,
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
            (Expr::MethodCall(call), _) if call.method == "map" && call.args.len() == 1 => {
                let ((), input) =
                    both(only_draws(&call.method, purpose), Self::parse(&call.receiver, Purpose::Draw))?;
                Form::Map { input: Box::new(input), function: &call.args[0] }
            }
            (_, Some((name, operands))) => Form::of_call(expr, name, &operands, purpose)?,
            _ => Form::Value,
        };
        Ok(Self { expr, form })
    }

    /// Its text, for messages.
    pub fn text(&self) -> String {
        print::expression(bare(self.expr))
    }
}

impl<'e> Form<'e> {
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
                .map(|(items, lengths)| Self::Vec { items, lengths }),
            ("text", &[alphabet, lengths]) => {
                let is_any = as_call(alphabet).is_some_and(|(name, _)| name == "any");
                Ok(Self::Text { alphabet: (!is_any).then_some(alphabet), lengths: Lengths::parse(lengths)? })
            }
            ("option", &[value]) => inner(value).map(Self::Option),
            ("each", &[items]) => inner(items).map(Self::Each),
            ("strategy", &[strategy]) => only_draws(ident, purpose).map(|()| Self::Strategy(strategy)),
            ("arbitrary", []) => only_draws(ident, purpose).map(|()| Self::Arbitrary),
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
