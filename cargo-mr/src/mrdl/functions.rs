//! The functions and constants of MRDL. MT4WS has the standard ones of its expression parser, JEP 2.4.

use std::f64::consts;

use anyhow::{Result, bail, ensure};
use mr_syntax::formula::Function;
use mr_syntax::operator::Arithmetic;

use super::expression::{Expression, within_limit};

/// The highest power, and the highest `k` of `binom(n, k)`, that is written out as a product.
const MAX_FACTORS: u32 = 16;
const MAX_DECIMAL_PLACES: u32 = 15;

/// The functions that a method of `f64` has the same name and meaning as.
const AS_IN_RUST: &str =
    "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh ln exp sqrt abs floor ceil";
/// MRDL's name, and then Rust's.
const RENAMED: [(&str, &str); 3] = [("log", "log10"), ("pow", "powf"), ("round", "round_ties_even")];

fn methods() -> impl Iterator<Item = (&'static str, Function)> {
    let names = AS_IN_RUST.split(' ').map(|name| (name, name)).chain(RENAMED);
    names.map(|(name, method)| (name, method.parse().expect("a formula can call each of these")))
}

/// MRDL's name for a method of `f64`, if it has one.
pub fn name_of(function: Function) -> Option<&'static str> {
    methods().find(|(_, method)| *method == function).map(|(name, _)| name)
}

pub fn constant(name: &str) -> Option<f64> {
    match name {
        "pi" => Some(consts::PI),
        "e" => Some(consts::E),
        _ => None,
    }
}

/// What a call of the function with this MRDL name stands for.
pub fn call(name: &str, arguments: &[Expression]) -> Result<Expression> {
    within_limit(match (name, arguments) {
        ("pow", [base, exponent]) => power(base, exponent)?,
        ("mod", [left, right]) => left.clone().join(Arithmetic::Rem, right.clone()),
        ("sum", [first, others @ ..]) => {
            others.iter().fold(first.clone(), |sum, next| sum.join(Arithmetic::Add, next.clone()))
        }
        ("round", [value, places]) => {
            let scale = Expression::Int(10_u64.pow(small(places, MAX_DECIMAL_PLACES, name)?));
            method(name, &[value.clone() * scale.clone()])? / scale
        }
        ("binom", [n, k]) => {
            let k = u64::from(small(k, MAX_FACTORS, name)?);
            let factor = |less| if less == 0 { n.clone() } else { n.clone() - Expression::Int(less) };
            (0..k).map(factor).fold(Expression::ONE, |product, next| product * next)
                / Expression::Int((1..=k).product())
        }
        ("mod" | "binom", _) => bail!("`{name}` takes 2 arguments"),
        ("sum", _) => bail!("`sum` takes at least 1 argument"),
        ("rand" | "str", _) => bail!("an attribute has nothing like `{name}`"),
        _ => method(name, arguments)?,
    })
}

/// A small whole power is a product, which keeps integers exact.
pub fn power(base: &Expression, exponent: &Expression) -> Result<Expression> {
    within_limit(match exponent.as_whole() {
        Some(times @ 1..=MAX_FACTORS) => {
            (1..times).fold(base.clone(), |product, _| product.join(Arithmetic::Mul, base.clone()))
        }
        _ => method("pow", &[base.clone(), exponent.clone()])?,
    })
}

fn method(name: &str, arguments: &[Expression]) -> Result<Expression> {
    let Some((_, function)) = methods().find(|(known, _)| *known == name) else {
        bail!("it calls `{name}`, which is no function of MRDL");
    };
    ensure!(
        arguments.len() == function.arity,
        "`{name}` takes {}",
        crate::text::count(function.arity, "argument")
    );
    Ok(Expression::Call(function, arguments.to_vec()))
}

/// The second argument of the function `name`.
fn small(argument: &Expression, most: u32, name: &str) -> Result<u32> {
    match argument.as_whole() {
        Some(number) if number <= most => Ok(number),
        _ => bail!("the second argument of `{name}` must be a written number from 0 to {most}"),
    }
}
