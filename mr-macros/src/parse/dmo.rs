//! The data mutation operators.

use super::{syntax_error, unquoted};
use crate::errors::{Errors, fail, nearest};
use crate::spelling;
use crate::tokens::{as_call, as_ident, bare};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::Parse;
use syn::{Expr, Ident, Member, Result};

#[derive(Clone)]
pub struct Dmo {
    pub tokens: TokenStream,
    pub text: String,
    pub mutations: Vec<Mutation>,
}

/// A parameter or a part of one.
#[derive(Clone)]
pub struct Target {
    pub root: Ident,
    pub steps: Vec<Access>,
    pub text: String,
    tokens: TokenStream,
}

#[derive(Clone)]
pub enum Access {
    Field(Member),
    Index(Box<Expr>),
}

#[derive(Clone)]
pub struct Mutation {
    pub target: Target,
    pub change: Change,
}

#[derive(Clone)]
pub enum Change {
    /// Half of a `Swap`.
    TakeFrom(Target),
    Chain(Vec<Step>),
    Add(Expr),
    /// `PeriT`, which adds too, but has other mapping rules.
    Period(Expr),
    Scale(Expr),
    Reverse,
    Shuffle,
    Rotate,
    Upper,
    Lower,
    Append(Expr),
    Prepend(Expr),
    Repeat(Expr),
    Assign(Expr),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Inc,
    Dec,
    Double,
    Half,
    Neg,
}

const STEPS: [(&str, Step); 5] = [
    ("Inc", Step::Inc),
    ("Dec", Step::Dec),
    ("Double", Step::Double),
    ("Half", Step::Half),
    ("Neg", Step::Neg),
];

pub enum Operator {
    Swap,
    /// Takes any number of targets.
    Alone(Change),
    /// Takes a target and a value, shown in its form.
    With(fn(Expr) -> Change, &'static str),
}

const OTHER_NAMES: [&str; 12] = [
    "Swap", "PeriT", "Add", "Scale", "Reverse", "Shuffle", "Rotate", "Append", "Prepend", "Repeat", "Upper",
    "Lower",
];

impl Operator {
    pub fn named(name: &str) -> Option<Operator> {
        let step = |word| STEPS.iter().find(|(name, _)| *name == word).map(|&(_, step)| step);
        Some(match name {
            "Swap" => Operator::Swap,
            "Reverse" => Operator::Alone(Change::Reverse),
            "Shuffle" => Operator::Alone(Change::Shuffle),
            "Rotate" => Operator::Alone(Change::Rotate),
            "Upper" => Operator::Alone(Change::Upper),
            "Lower" => Operator::Alone(Change::Lower),
            "PeriT" => Operator::With(Change::Period, "PeriT(x, period)"),
            "Add" => Operator::With(Change::Add, "Add(x, amount)"),
            "Scale" => Operator::With(Change::Scale, "Scale(x, factor)"),
            "Append" => Operator::With(Change::Append, "Append(xs, item)"),
            "Prepend" => Operator::With(Change::Prepend, "Prepend(xs, item)"),
            "Repeat" => Operator::With(Change::Repeat, "Repeat(xs, times)"),
            _ => Operator::Alone(Change::Chain(
                name.split('_').map(step).collect::<Option<Vec<_>>>().filter(|steps| steps.len() <= 32)?,
            )),
        })
    }

    /// The operator that a misspelt name most likely meant.
    pub fn nearest(name: &str) -> Option<String> {
        let words = spelling::snake_case(name);
        let step = |word: &str| {
            let names = STEPS.map(|(name, _)| name);
            nearest(word, names)
                .or_else(|| names.into_iter().find(|name| word.starts_with(&name[..3].to_lowercase())))
        };
        let chain: Option<Vec<&str>> = words.split('_').map(step).collect();
        nearest(name, OTHER_NAMES).map(Into::into).or(chain.map(|steps| steps.join("_")))
    }
}

impl Target {
    pub fn read(expr: &Expr) -> Option<Target> {
        let (mut target, step) = match bare(expr) {
            Expr::Field(field) => (Target::read(&field.base)?, Access::Field(field.member.clone())),
            Expr::Index(index) => (Target::read(&index.expr)?, Access::Index(index.index.clone())),
            Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Deref(_)) => {
                return Target::read(&unary.expr);
            }
            _ => {
                let root = as_ident(expr)?.clone();
                return Some(Target {
                    text: root.to_string(),
                    tokens: root.to_token_stream(),
                    root,
                    steps: Vec::new(),
                });
            }
        };
        target.text += &match &step {
            Access::Field(member) => format!(".{}", member.to_token_stream()),
            Access::Index(index) => format!("[{}]", spelling::expression(index)),
        };
        target.steps.push(step);
        Some(Target { tokens: expr.to_token_stream(), ..target })
    }

    /// Whether it is the same place in every group.
    pub fn is_fixed(&self) -> bool {
        self.steps
            .iter()
            .all(|step| !matches!(step, Access::Index(index) if !matches!(bare(index), Expr::Lit(_))))
    }
}

impl ToTokens for Target {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

pub fn read(value: TokenStream) -> Result<Dmo> {
    let (tokens, text) = unquoted("dmo", value.clone())?;
    let mut entries = super::list(tokens.clone(), Expr::parse)
        .map_err(|error| syntax_error("dmo", &value, &text, &error))?;
    let mut text = text;
    if let [only] = &entries[..]
        && matches!(only, Expr::Paren(_) | Expr::Tuple(_) | Expr::Group(_))
    {
        entries = if let Expr::Tuple(tuple) = bare(only) {
            tuple.elems.iter().cloned().collect()
        } else {
            vec![bare(only).clone()]
        };
        text = entries.iter().map(spelling::expression).collect::<Vec<_>>().join(", ");
    }
    if entries.is_empty() {
        return fail(value, "`dmo` is empty; name an operator, as in `dmo = \"Inc(a)\"`");
    }
    let mut errors = Errors::default();
    let mutations = entries.iter().filter_map(|entry| errors.keep(mutations(entry))).flatten().collect();
    errors.finish().map(|()| Dmo { tokens, text, mutations })
}

fn target(operator: &str, operand: &Expr) -> Result<Target> {
    let text = spelling::expression(operand);
    let mend = match operator {
        "Inc" | "Dec" if matches!(bare(operand), Expr::Lit(_)) => {
            "; for a given amount, write `Add(x, amount)`"
        }
        _ => "; for any other change, assign it: `x = ..`",
    };
    Target::read(operand).map_or_else(
        || {
            fail(
                operand,
                format!("`{operator}` changes a parameter or a field of one, and `{text}` is neither{mend}"),
            )
        },
        Ok,
    )
}

/// One entry of a `dmo`, or an operator among the arguments of `f(..)`.
pub fn mutations(entry: &Expr) -> Result<Vec<Mutation>> {
    if let Expr::Assign(assignment) = bare(entry) {
        let Some(target) = Target::read(&assignment.left) else {
            return fail(
                &assignment.left,
                "assign to one parameter or field at a time, as in `a = b, b = a + b`; each reads the source values",
            );
        };
        return Ok(vec![Mutation { target, change: Change::Assign((*assignment.right).clone()) }]);
    }
    let (ident, operands) = match (as_call(entry), as_ident(entry)) {
        (Some(call), _) => call,
        (None, Some(ident)) => (ident, Vec::new()),
        _ => {
            return fail(
                entry,
                format!(
                    "`{}` is no mutation; write an operator such as `Inc(a)`, or an assignment such as `a = a + 2`",
                    spelling::expression(entry)
                ),
            );
        }
    };
    let name = ident.to_string();
    let Some(operator) = Operator::named(&name) else {
        return fail(ident, unknown_operator(&name, &operands));
    };
    let miscounted = |form: &str| {
        fail(
            entry,
            format!(
                "`{name}` is given {} operand{}; write `{form}`",
                operands.len(),
                if operands.len() == 1 { "" } else { "s" }
            ),
        )
    };
    match (operator, &operands[..]) {
        (Operator::Swap, [left, right]) => {
            let (left, right) = (target(&name, left)?, target(&name, right)?);
            Ok([(left.clone(), right.clone()), (right, left)]
                .map(|(target, other)| Mutation { target, change: Change::TakeFrom(other) })
                .into())
        }
        (Operator::Swap, _) => miscounted("Swap(a, b)"),
        (Operator::Alone(_), []) => miscounted(&format!("{name}(x)")),
        (Operator::Alone(change), _) => operands
            .iter()
            .map(|operand| Ok(Mutation { target: target(&name, operand)?, change: change.clone() }))
            .collect(),
        (Operator::With(change, _), [first, value]) => {
            Ok(vec![Mutation { target: target(&name, first)?, change: change((*value).clone()) }])
        }
        (Operator::With(_, form), _) => miscounted(form),
    }
}

fn unknown_operator(name: &str, operands: &[&Expr]) -> String {
    if let Some(near) = Operator::nearest(name) {
        return format!("unknown operator `{name}`; did you mean `{near}`?");
    }
    let operand = operands.first().map_or("x".into(), spelling::expression);
    format!(
        "unknown operator `{name}`; to use a function of your own, assign it: `{operand} = {name}({operand})`\n\
         the operators are Inc, Dec, Double, Half, Neg, chains of those such as Inc_Double, {}",
        OTHER_NAMES.join(", ")
    )
}
