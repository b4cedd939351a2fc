//! The arithmetic inside an `expDescription`.

use std::fmt;

use anyhow::{Result, bail, ensure};
use mr_syntax::formula::Formula;
use mr_syntax::operator::Arithmetic;

/// With these two, no expression can overflow our stack or the compiler's.
const MAX_TERMS: usize = 256;
const MAX_DEPTH: usize = 32;
const MAX_POWER: u32 = 16;

/// A formula over inputs and outputs. One that is read from a file has no symbols and no calls.
pub type Expression = Formula<Var>;

/// An input or an output, or a field of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Var {
    /// `amount` or `self.width`.
    pub path: String,
    /// MRDL marks this with a trailing underscore.
    pub follow_up: bool,
}

impl Var {
    /// `self`, for `self.width`.
    pub fn root(&self) -> &str {
        self.path.split('.').next().unwrap_or_default()
    }
}

/// The source's value of an input or an output.
pub fn source(path: &str) -> Expression {
    Expression::Variable(Var { path: path.to_owned(), follow_up: false })
}

/// The follow-up's value of an input or an output.
pub fn follow_up(path: &str) -> Expression {
    Expression::Variable(Var { path: path.to_owned(), follow_up: true })
}

pub fn has_follow_up(expression: &Expression) -> bool {
    expression.mentions(|var| var.follow_up)
}

/// A power as a product, since neither Rust nor every reader of MRDL has `^`.
pub fn power(base: &Expression, exponent: &Expression) -> Result<Expression> {
    let Some(times @ 1..=MAX_POWER) = exponent.as_whole() else {
        bail!("a power must be a whole number from 1 to {MAX_POWER}");
    };
    within_limit((1..times).fold(base.clone(), |product, _| product.join(Arithmetic::Mul, base.clone())))
}

fn within_limit(expression: Expression) -> Result<Expression> {
    ensure!(expression.leaves().len() <= MAX_TERMS, "it has more than {MAX_TERMS} terms");
    Ok(expression)
}

/// Reads MRDL's arithmetic, which is not Rust's: it has `^`, a leading `+` and numbers such as `.5`.
pub fn parse(text: &str) -> Result<Expression> {
    let mut parser = Parser { rest: text, depth: 0 };
    let expression = parser.sum()?;
    match parser.rest.trim_start().chars().next() {
        Some(found) => bail!("found `{}` where an operator belongs", found.escape_debug()),
        None => Ok(expression),
    }
}

impl fmt::Display for Var {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.path, if self.follow_up { "_" } else { "" })
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, symbol: char) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn chain(
        &mut self,
        ops: &[Arithmetic],
        operand: fn(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        let mut left = operand(self)?;
        while let Some(op) = ops.iter().find(|op| self.eat(op.sign())) {
            left = within_limit(left.join(*op, operand(self)?))?;
        }
        Ok(left)
    }

    fn sum(&mut self) -> Result<Expression> {
        self.chain(&[Arithmetic::Add, Arithmetic::Sub], |parser| {
            parser.chain(&[Arithmetic::Mul, Arithmetic::Div, Arithmetic::Rem], Self::signed)
        })
    }

    fn signed(&mut self) -> Result<Expression> {
        self.depth += 1;
        ensure!(self.depth <= MAX_DEPTH, "it is nested more than {MAX_DEPTH} deep");
        let expression = if self.eat('-') {
            -self.signed()?
        } else if self.eat('+') {
            self.signed()?
        } else {
            let base = self.atom()?;
            if self.eat('^') { power(&base, &self.signed()?)? } else { base }
        };
        self.depth -= 1;
        Ok(expression)
    }

    fn atom(&mut self) -> Result<Expression> {
        if self.eat('(') {
            let inner = self.sum()?;
            ensure!(self.eat(')'), "a `(` is not closed");
            return Ok(inner);
        }
        self.rest = self.rest.trim_start();
        match self.rest.chars().next() {
            Some('0'..='9' | '.') => number(self.word(true)),
            Some(first) if first.is_alphabetic() || first == '_' => {
                let word = self.word(false);
                ensure!(!self.eat('('), "it calls `{word}`");
                name(word)
            }
            Some(found) => bail!("found `{}` where a number or a name belongs", found.escape_debug()),
            None => bail!("a number or a name is missing at the end"),
        }
    }

    fn word(&mut self, is_number: bool) -> &'a str {
        let text = self.rest;
        let goes_on = |at: usize, next: char| {
            let signs_exponent = is_number && "+-".contains(next) && text[..at].ends_with(['e', 'E']);
            next.is_alphanumeric() || "._".contains(next) || signs_exponent
        };
        let end = text.char_indices().find(|&(at, next)| !goes_on(at, next)).map_or(text.len(), |(at, _)| at);
        self.rest = &text[end..];
        &text[..end]
    }
}

pub fn number(word: &str) -> Result<Expression> {
    match (word.parse(), word.parse::<f64>()) {
        (Ok(whole), _) => Ok(Expression::Int(whole)),
        (_, Ok(float)) if float.is_finite() => Ok(Expression::Float(float)),
        _ => bail!("`{word}` is not a finite number"),
    }
}

fn name(word: &str) -> Result<Expression> {
    if let Ok(truth) = word.parse() {
        return Ok(Expression::Bool(truth));
    }
    let path = word.strip_suffix('_').unwrap_or(word);
    let is_name = |part: &str| {
        syn::parse::Parser::parse_str(<syn::Ident as syn::ext::IdentExt>::parse_any, part).is_ok()
    };
    let is_part = |part: &str| is_name(part) || part.parse::<u16>().is_ok();
    ensure!(path.split('.').all(is_part), "`{word}` is not a name");
    Ok(Expression::Variable(Var { path: path.to_owned(), follow_up: path != word }))
}

#[cfg(test)]
pub(super) mod tests {
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    pub fn any_expression(rng: &mut SmallRng, depth: u32) -> Expression {
        match rng.random_range(0..if depth == 0 { 3 } else { 8 }) {
            0 => Expression::Int(rng.random::<u64>() >> rng.random_range(0..64)),
            1 => Expression::Float(rng.random::<f64>() * 10f64.powi(rng.random_range(-30..30))),
            2 => {
                let path = ["a", "größe", "self.width", "p.0", "e"][rng.random_range(0..5)].to_owned();
                Expression::Variable(Var { path, follow_up: rng.random() })
            }
            3 => -any_expression(rng, depth - 1),
            _ => {
                let op =
                    [Arithmetic::Add, Arithmetic::Sub, Arithmetic::Mul, Arithmetic::Div, Arithmetic::Rem]
                        [rng.random_range(0..5)];
                any_expression(rng, depth - 1).join(op, any_expression(rng, depth - 1))
            }
        }
    }

    #[test]
    fn any_expression_reads_back_and_no_part_of_one_panics() {
        let mut rng = SmallRng::seed_from_u64(1);
        for _ in 0..2000 {
            let expression = any_expression(&mut rng, 4);
            let text = expression.to_string();
            assert_eq!(parse(&text).unwrap(), expression, "{text}");
            let _ = parse(&text.chars().skip(rng.random_range(0..=text.len())).collect::<String>());
        }
    }

    #[test]
    fn arithmetic_has_its_usual_precedence() {
        for (text, value) in [("1 - 2 - 3", -4.0), ("-2^2", -4.0), ("2*3^2 + .5", 18.5), ("1e-1*+10", 1.0)] {
            assert_eq!(parse(text).unwrap().constant_value(), Some(value), "{text}");
        }
    }

    #[test]
    fn only_arithmetic_is_accepted() {
        let (deep, long) = ("(".repeat(100_000), "1+".repeat(100_000) + "1");
        let code =
            ["exit(1)", "a.abs()", "std::f64::MAX", "{ 1 }", "a\")] fn x(", "panic!()", "a; b", "a // b"];
        let nonsense = ["", "a b", "1..2", "1e999", "2a", "a.", "_", "a^b", "((a^16)^16)^16", &deep, &long];
        for text in code.iter().chain(&nonsense) {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
