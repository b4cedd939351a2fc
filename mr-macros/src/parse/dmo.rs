//! The data mutation operators.

use super::{syntax_error, unquoted};
use crate::errors::{Errors, fail, nearest};
use crate::lists::{joined, mapped, pieces};
use crate::spelling;
use crate::tokens::{as_call, as_ident, bare, copy};
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::rc::Rc;

use syn::{Expr, Ident, Result};

pub struct Dmo {
    pub tokens: TokenStream,
    pub text: String,
    pub mutations: Vec<Mutation>,
}

/// A parameter or a part of one.
pub struct Target {
    pub root: Ident,
    pub steps: Vec<Access>,
    pub text: String,
    tokens: TokenStream,
}

pub enum Access {
    /// The name or number of a field.
    Field(TokenStream),
    Index(Box<Expr>),
}

pub struct Mutation {
    pub target: Target,
    pub change: Change,
}

#[derive(Clone)]
pub enum Change {
    /// Half of a `Swap`.
    TakeFrom(Rc<Target>),
    Chain(Vec<Step>),
    Add(Rc<Expr>),
    /// `PeriT`, which adds too, but has other mapping rules.
    Period(Rc<Expr>),
    Scale(Rc<Expr>),
    Reverse,
    Shuffle,
    Rotate,
    Upper,
    Lower,
    Append(Rc<Expr>),
    Prepend(Rc<Expr>),
    Repeat(Rc<Expr>),
    Assign(Rc<Expr>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Inc,
    Dec,
    Double,
    Half,
    Neg,
}

const STEPS: [Step; 5] = [Step::Inc, Step::Dec, Step::Double, Step::Half, Step::Neg];
const STEP_NAMES: [&str; 5] = ["Inc", "Dec", "Double", "Half", "Neg"];

fn chain(name: &str) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    for word in pieces(name, |c| c == '_') {
        steps.push(STEPS[STEP_NAMES.iter().position(|name| *name == word)?]);
    }
    (steps.len() <= 32).then_some(steps)
}

pub enum Operator {
    Swap,
    /// Takes any number of targets.
    Alone(Change),
    /// Takes a target and a value, shown in its form.
    With(fn(Rc<Expr>) -> Change, &'static str),
}

const OTHER_NAMES: [&str; 12] = [
    "Swap", "PeriT", "Add", "Scale", "Reverse", "Shuffle", "Rotate", "Append", "Prepend", "Repeat", "Upper",
    "Lower",
];

impl Operator {
    pub fn named(name: &str) -> Option<Operator> {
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
            _ => Operator::Alone(Change::Chain(chain(name)?)),
        })
    }

    /// The operator that a misspelt name most likely meant.
    pub fn nearest(name: &str) -> Option<String> {
        if let Some(near) = nearest(name, &OTHER_NAMES) {
            return Some(near.into());
        }
        let mut steps = Vec::new();
        for word in pieces(&spelling::snake_case(name), |c| c == '_') {
            let begun = STEP_NAMES.iter().find(|name| word.starts_with(name[..3].to_lowercase().as_str()));
            steps.push(nearest(word, &STEP_NAMES).or(begun.copied())?.to_owned());
        }
        Some(joined(&steps, "_"))
    }
}

impl Target {
    pub fn read(expr: &Expr) -> Option<Target> {
        let (mut target, step) = match bare(expr) {
            Expr::Field(field) => (Target::read(&field.base)?, Access::Field(field.member.to_token_stream())),
            Expr::Index(index) => (Target::read(&index.expr)?, Access::Index(Box::new(copy(&index.index)))),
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
            Access::Field(member) => format!(".{member}"),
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
    let written =
        super::expressions(tokens.clone()).map_err(|error| syntax_error("dmo", &value, &text, &error))?;
    let (mut entries, mut text) = (mapped(&written, |entry| entry), text);
    if let [only @ (Expr::Paren(_) | Expr::Tuple(_) | Expr::Group(_))] = &written[..] {
        entries = if let Expr::Tuple(tuple) = bare(only) {
            mapped(&tuple.elems, |entry| entry)
        } else {
            vec![bare(only)]
        };
        text = joined(&mapped(&entries, |entry| spelling::expression(*entry)), ", ");
    }
    if entries.is_empty() {
        return fail(&value, "`dmo` is empty; name an operator, as in `dmo = \"Inc(a)\"`");
    }
    let (mut errors, mut all) = (Errors::default(), Vec::new());
    for entry in entries {
        all.append(&mut errors.keep(mutations(entry)).unwrap_or_default());
    }
    errors.finish()?;
    Ok(Dmo { tokens, text, mutations: all })
}

fn target(operator: &str, operand: &Expr) -> Result<Target> {
    if let Some(target) = Target::read(operand) {
        return Ok(target);
    }
    let text = spelling::expression(operand);
    let mend = match operator {
        "Inc" | "Dec" if matches!(bare(operand), Expr::Lit(_)) => {
            "; for a given amount, write `Add(x, amount)`"
        }
        _ => "; for any other change, assign it: `x = ..`",
    };
    fail(
        operand,
        &format!("`{operator}` changes a parameter or a field of one, and `{text}` is neither{mend}"),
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
        return Ok(vec![Mutation { target, change: Change::Assign(Rc::new(copy(&assignment.right))) }]);
    }
    let (ident, operands) = match (as_call(entry), as_ident(entry)) {
        (Some(call), _) => call,
        (None, Some(ident)) => (ident, Vec::new()),
        _ => {
            return fail(
                entry,
                &format!(
                    "`{}` is no mutation; write an operator such as `Inc(a)`, or an assignment such as `a = a + 2`",
                    spelling::expression(entry)
                ),
            );
        }
    };
    let name = ident.to_string();
    let Some(operator) = Operator::named(&name) else {
        return fail(ident, &unknown_operator(&name, &operands));
    };
    let miscounted = |form: &str| {
        fail(
            entry,
            &format!(
                "`{name}` is given {} operand{}; write `{form}`",
                operands.len(),
                if operands.len() == 1 { "" } else { "s" }
            ),
        )
    };
    let mut mutations = Vec::new();
    let mut add =
        |operand, change| target(&name, operand).map(|target| mutations.push(Mutation { target, change }));
    match (operator, &operands[..]) {
        (Operator::Swap, &[left, right]) => {
            let (first, second) = (target(&name, left)?, target(&name, right)?);
            add(left, Change::TakeFrom(Rc::new(second)))?;
            add(right, Change::TakeFrom(Rc::new(first)))?;
        }
        (Operator::Swap, _) => return miscounted("Swap(a, b)"),
        (Operator::Alone(_), []) => return miscounted(&format!("{name}(x)")),
        (Operator::Alone(change), _) => {
            for operand in &operands {
                add(operand, change.clone())?;
            }
        }
        (Operator::With(change, _), &[first, value]) => add(first, change(Rc::new(copy(value))))?,
        (Operator::With(_, form), _) => return miscounted(form),
    }
    Ok(mutations)
}

fn unknown_operator(name: &str, operands: &[&Expr]) -> String {
    if let Some(near) = Operator::nearest(name) {
        return format!("unknown operator `{name}`; did you mean `{near}`?");
    }
    let operand = if let [first, ..] = operands { spelling::expression(*first) } else { "x".into() };
    format!(
        "unknown operator `{name}`; to use a function of your own, assign it: `{operand} = {name}({operand})`\n\
         the operators are Inc, Dec, Double, Half, Neg, chains of those such as Inc_Double, {}",
        joined(&mapped(&OTHER_NAMES, |name| (*name).to_owned()), ", ")
    )
}
